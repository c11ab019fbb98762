// A memory's text, with its forgotten parts struck out. It only ever becomes text nodes.
import { Fragment, h, type VNode } from "preact";
import type { Memory } from "../api/types.js";

type Worded = Pick<Memory, "text" | "hidden">;

interface Piece {
  text: string;
  isHidden: boolean;
}

function pieces({ text, hidden = [] }: Worded): Piece[] {
  // The server counts in bytes of UTF-8.
  const bytes = new TextEncoder().encode(text);
  const slice = (start: number, end?: number): string => new TextDecoder().decode(bytes.subarray(start, end));
  const found: Piece[] = [];
  let done = 0;
  for (const { start, end } of hidden.toSorted((one, other) => one.start - other.start)) {
    found.push({ text: slice(done, start), isHidden: false }, { text: slice(start, end), isHidden: true });
    done = end;
  }
  found.push({ text: slice(done), isHidden: false });
  return found.filter((piece) => piece.text);
}

export function forgottenWords(memory: Worded): string {
  const forgotten = pieces(memory).filter((piece) => piece.isHidden);
  return forgotten.map((piece) => piece.text.trim()).join(" … ");
}

/** `marked` is a passage to highlight. */
export function Words({ memory, marked }: { memory: Worded; marked?: string }): VNode {
  function show({ text, isHidden }: Piece): VNode | string {
    if (isHidden) return <del title="Forgotten">{text}</del>;
    const start = marked ? text.indexOf(marked) : -1;
    if (!marked || start < 0) return text;
    return (
      <Fragment>
        {text.slice(0, start)}
        <mark>{marked}</mark>
        {text.slice(start + marked.length)}
      </Fragment>
    );
  }
  return <Fragment>{pieces(memory).map(show)}</Fragment>;
}

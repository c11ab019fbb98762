// A memory in a list. Its text only ever becomes a text node.
import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import type { Memory, Said } from "../api/types.js";
import { capital, clip, day, KINDS, percent, who } from "../format.js";
import { Meter } from "../parts/controls.js";
import { linkWith } from "../route.js";

const SHOWN_CHARACTERS = 420;

type Listed = Said & Partial<Memory>;

export function MemoryLink({ memory }: { memory: Pick<Said, "id" | "text"> }): VNode {
  return (
    <a class="said" dir="auto" href={linkWith({ memory: memory.id })}>
      {clip(memory.text, SHOWN_CHARACTERS)}
    </a>
  );
}

export function Badges({ memory }: { memory: Listed }): VNode {
  const marks = [
    memory.status !== "current" && memory.status,
    memory.pinned && "pinned",
    memory.forgotten_at && "forgotten",
    memory.fact?.merged_into && "repeat",
  ];
  return (
    <Fragment>
      {marks.map(
        (mark) =>
          mark && (
            <span key={mark} class={`badge ${mark}`}>
              {capital(mark)}
            </span>
          ),
      )}
    </Fragment>
  );
}

export function period({ valid_from, valid_to }: Pick<Memory, "valid_from" | "valid_to">): string {
  return valid_to ? `${day(valid_from)} – ${day(valid_to)}` : `Since ${day(valid_from)}`;
}

export function Meta({ memory }: { memory: Listed }): VNode {
  const { fact, kind, valid_from, valid_to = null, metadata } = memory;
  const source = kind === "note" && typeof metadata.path === "string" ? metadata.path : who(memory);
  return (
    <p class="meta">
      <span class={`key ${kind}`}>{fact && fact.category !== "other" ? capital(fact.category) : KINDS[kind].one}</span>
      <bdi>{source}</bdi>
      {memory.agent && <bdi>{memory.agent}</bdi>}
      <span>{fact && valid_from ? period({ valid_from, valid_to }) : day(memory.time)}</span>
      <Badges memory={memory} />
    </p>
  );
}

export function Gauge({ label, share }: { label: string; share: number }): VNode {
  return (
    <p class="gauge">
      <span>
        {label} <b>{percent(share)}</b>
      </span>
      <Meter share={share} />
    </p>
  );
}

/** `aside` takes the place of its strength. */
export function MemoryRow(props: { memory: Listed; aside?: VNode | false; children?: ComponentChildren }): VNode {
  const { memory, aside, children } = props;
  return (
    <li class="row">
      <div>
        <MemoryLink memory={memory} />
        <Meta memory={memory} />
        {children}
      </div>
      {aside ?? (memory.strength !== undefined && <Gauge label="Strength" share={memory.strength} />)}
    </li>
  );
}

export function MemoryList({ memories, isBare }: { memories: Listed[]; isBare?: boolean }): VNode {
  return (
    <ul class="rows">
      {memories.map((memory) => (
        <MemoryRow key={memory.id} memory={memory} aside={isBare ? false : undefined} />
      ))}
    </ul>
  );
}

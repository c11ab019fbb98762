import { h, type VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ConversationEntry, InSpace, Memory } from "../../api/types.js";
import { clip, kindOf, moment, who } from "../../format.js";
import { Badges, MemoryLink, SpaceBadge } from "../../memory/row.js";
import { Words } from "../../memory/words.js";
import { linkToMemory } from "../../route.js";

const FOLDED_CHARACTERS = 600;

/** The passages of the last search's hits, by id. They stay out of the address, which the browser's history keeps. */
export const passages = new Map<string, string>();

interface Props {
  entry: ConversationEntry;
  hit?: string;
  isRight: boolean;
}

/** A message with the facts that came from it. */
export function Turn({ entry: { memory, facts }, hit, isRight }: Props): VNode {
  const isMessage = memory.kind === "episode";
  const side = isRight || !isMessage ? "right" : "left";
  const isHit = memory.id === hit || facts.some((fact) => fact.memory.id === hit);
  return (
    <li class={`entry ${side}`} data-id={memory.id}>
      <div class={`turn ${isMessage ? side : "learned"}${isHit ? " hit" : ""}`} aria-current={isHit}>
        <p class="meta">
          {isMessage ? (
            <bdi class="speaker">{who(memory)}</bdi>
          ) : (
            <span class={`key ${memory.kind}`}>{kindOf(memory)}</span>
          )}
          <span>{moment(memory.time)}</span>
          <Badges memory={memory} />
          <a href={linkToMemory(memory.id)}>Details</a>
        </p>
        <Text memory={memory} isHit={isHit} />
      </div>
      {facts.map((fact) => (
        <Learned key={fact.memory.id} fact={fact} />
      ))}
    </li>
  );
}

function Text({ memory, isHit }: { memory: Memory; isHit: boolean }): VNode {
  const [isUnfolded, setUnfolded] = useState(isHit);
  const box = useRef<HTMLDivElement>(null);
  const folded = clip(memory.text, FOLDED_CHARACTERS);
  const isLong = folded !== memory.text;
  function toggle(): void {
    // Folding from far down would leave the reader among later messages.
    if (isUnfolded) requestAnimationFrame(() => box.current?.scrollIntoView({ block: "nearest" }));
    setUnfolded(!isUnfolded);
  }
  return (
    <div ref={box}>
      <p class="said" dir="auto">
        <Words
          memory={isUnfolded ? memory : { ...memory, text: folded }}
          marked={isHit && isLong ? passages.get(memory.id) : undefined}
        />
      </p>
      {isLong && (
        <button type="button" class="link" aria-expanded={isUnfolded} onClick={toggle}>
          {isUnfolded ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

function Learned({ fact: { memory, space } }: { fact: InSpace }): VNode {
  return (
    <div class="turn learned">
      <p class="meta">
        <span class="key fact">Fact</span>
        <Badges memory={memory} />
        <SpaceBadge space={space} />
      </p>
      <MemoryLink memory={memory} space={space} />
    </div>
  );
}

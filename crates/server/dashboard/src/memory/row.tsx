// A memory in a list. Its text only ever becomes a text node.
import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import type { Memory, Said } from "../api/types.js";
import { capital, clip, day, kindOf, percent, who } from "../format.js";
import { Meter } from "../parts/controls.js";
import { linkToMemory } from "../route.js";
import { useSession } from "../session.js";
import { Words } from "./words.js";

const SHOWN_CHARACTERS = 420;

type Listed = Said & Partial<Memory>;

interface LinkProps {
  memory: Pick<Memory, "id" | "text" | "hidden">;
  /** Its space, if that may be another. */
  space?: string;
  /** Where it leads instead of to the memory. */
  href?: string;
}

export function MemoryLink({ memory, space, href }: LinkProps): VNode {
  const session = useSession();
  return (
    <a class="said" dir="auto" href={href ?? linkToMemory(memory.id, space ?? session.space)}>
      <Words memory={{ text: clip(memory.text, SHOWN_CHARACTERS), hidden: memory.hidden }} />
    </a>
  );
}

/** Names a space, unless it is the one that is shown. */
export function SpaceBadge({ space }: { space?: string }): VNode | null {
  const session = useSession();
  if (!space || space === session.space) return null;
  return <bdi class="badge">{space === session.personal ? "Personal" : `in ${space}`}</bdi>;
}

export function Badges({ memory }: { memory: Listed }): VNode {
  const marks = [
    memory.status !== "current" && memory.status,
    memory.pinned && "pinned",
    memory.forgotten_at && "forgotten",
    !memory.forgotten_at && memory.hidden && "partly forgotten",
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

export function Meta({ memory, children }: { memory: Listed; children?: ComponentChildren }): VNode {
  const { fact, kind, valid_from, valid_to = null, metadata } = memory;
  const source = kind === "note" && typeof metadata.path === "string" ? metadata.path : who(memory);
  return (
    <p class="meta">
      <span class={`key ${kind}`}>{fact && fact.category !== "other" ? capital(fact.category) : kindOf(memory)}</span>
      <bdi>{source}</bdi>
      {memory.agent && <bdi>{memory.agent}</bdi>}
      <span>{fact && valid_from ? period({ valid_from, valid_to }) : day(memory.time)}</span>
      <Badges memory={memory} />
      {children}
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

interface RowProps extends LinkProps {
  memory: Listed;
  /** It is on the team's server, so it cannot be opened here. */
  isTeams?: boolean;
  /** Takes the place of its strength. */
  aside?: VNode | false;
  children?: ComponentChildren;
}

export function MemoryRow({ memory, space, href, isTeams, aside, children }: RowProps): VNode {
  return (
    <li class="row">
      <div>
        {isTeams ? <bdi class="said">{memory.text}</bdi> : <MemoryLink memory={memory} space={space} href={href} />}
        <Meta memory={memory}>
          {isTeams ? <span class="badge">Team</span> : <SpaceBadge space={space} />}
          {href && <a href={linkToMemory(memory.id)}>Details</a>}
        </Meta>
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

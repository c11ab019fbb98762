import { Fragment, h, type VNode } from "preact";
import { call, Failure } from "../api/client.js";
import { useCall, useLoad } from "../api/load.js";
import type { Fact, Memory, Version } from "../api/types.js";
import { capital, moment } from "../format.js";
import { Loaded } from "../parts/states.js";
import { useSession } from "../session.js";
import { Badges, MemoryLink, MemoryList, period } from "./row.js";

const ORIGINS: Record<string, string> = {
  told: "It was told outright.",
  extracted: "The language rules found it in a message.",
  proposed: "The LLM found it in a message.",
  promoted: "It is a whole message that seemed worth keeping.",
  accepted: "The assistant proposed it, and the user accepted.",
};

export function Sources({ fact }: { fact: Fact }): VNode {
  const { space, revision } = useSession();
  const sources = useLoad([space, revision, fact.sources], async (signal) => {
    const unlessErased = (cause: unknown): never[] => {
      if (Failure.of(cause).code === "not_found") return [];
      throw cause;
    };
    return (
      await Promise.all(fact.sources.map((id) => call(space, "show", { id }, signal).catch(unlessErased)))
    ).flat();
  });
  return (
    <section>
      <h3>Sources</h3>
      <p class="muted small">{ORIGINS[fact.origin]}</p>
      <Loaded from={sources}>{(memories) => memories.length > 0 && <MemoryList memories={memories} isBare />}</Loaded>
    </section>
  );
}

/** For a fact, the statements before and after it. For a message, the facts that came from it. */
export function History({ memory }: { memory: Memory }): VNode {
  return (
    <Loaded from={useCall("history", { id: memory.id })}>
      {({ versions, truncated }) =>
        (versions.length > 1 || memory.events.length > 0) && (
          <section>
            <h3>History</h3>
            <ol class="chain">
              {versions.map((version) => (
                <Step key={version.memory.id} version={version} isOpen={version.memory.id === memory.id} />
              ))}
            </ol>
            {truncated && <p class="muted small">It goes on beyond these.</p>}
          </section>
        )
      }
    </Loaded>
  );
}

function Step({ version: { memory, effects }, isOpen }: { version: Version; isOpen: boolean }): VNode {
  return (
    <li aria-current={isOpen}>
      <MemoryLink memory={memory} />
      <p class="meta">
        <span>{memory.fact ? period(memory) : moment(memory.time)}</span>
        <Badges memory={memory} />
      </p>
      {effects.map(({ kind, on, reason }) => (
        <p key={on} class="muted small">
          {capital(kind)} an earlier fact: {reason}
        </p>
      ))}
      {memory.events.map(({ action, at, by }) => (
        <p key={action + at} class="muted small">
          {capital(action)} {moment(at)}
          {by && (
            <Fragment>
              {" "}
              by <bdi>{by}</bdi>
            </Fragment>
          )}
        </p>
      ))}
    </li>
  );
}

import { Fragment, h, type VNode } from "preact";
import { useCall } from "../api/load.js";
import type { Memory, Version } from "../api/types.js";
import { capital, moment } from "../format.js";
import { Loaded } from "../parts/states.js";
import { Badges, MemoryLink, period } from "./row.js";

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
          {capital(action.replaceAll("_", " "))} {moment(at)}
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

import { Fragment, h, type VNode } from "preact";
import { useGet } from "../../api/load.js";
import type { AgentTurn, TurnMemory } from "../../api/types.js";
import { clip, hostName, memories, moment } from "../../format.js";
import { MemoryRow, SpaceBadge } from "../../memory/row.js";
import { SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded } from "../../parts/states.js";
import { linkToMessage } from "../../route.js";
import { useIsAdminOfAll } from "../../session.js";

const PROMPT_CHARACTERS = 280;
const WITHOUT_PROMPT = {
  start: "A conversation starts",
  machine: "A prompt that the host wrote",
  withheld: "A prompt that was not captured",
  captured: "A prompt that was private, has been removed, or is still being answered",
};

export function Turns(): VNode {
  if (useIsAdminOfAll()) return <Recent />;
  return (
    <Empty icon="turns" title="Turns are kept where the agent runs">
      <p>
        Run <code>heirloom ui</code> on your own machine to see yours. Those of the server’s machine are shown to an
        admin of all spaces.
      </p>
    </Empty>
  );
}

function Recent(): VNode {
  return (
    <Loaded from={useGet("turns")}>
      {({ turns }) =>
        turns.length ? (
          turns.map((turn) => <Turn key={`${turn.thread} ${turn.time}`} turn={turn} />)
        ) : (
          <Empty icon="turns" title="No turns lately">
            <p>
              No hook of Claude Code or Codex on this machine has worked with <SpaceName /> in the last 30 days.{" "}
              <code>heirloom doctor</code> checks that they are set up.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}

function Turn({ turn: { thread, agent, time, kind, prompt, given, learned } }: { turn: AgentTurn }): VNode {
  return (
    <article class="card agent-turn">
      <header>
        <h2 dir="auto">
          {prompt?.memory ? (
            <a class="said" href={linkToMessage(prompt.space, thread, prompt.id)}>
              {clip(prompt.memory.text, PROMPT_CHARACTERS)}
            </a>
          ) : (
            <span class="muted">{WITHOUT_PROMPT[kind]}</span>
          )}
        </h2>
        <p class="meta">
          <span>{moment(time)}</span>
          <bdi>{hostName(agent)}</bdi>
          <SpaceBadge space={prompt?.space} />
          {given.length === 0 && <span>Given nothing</span>}
        </p>
      </header>
      {given.length > 0 && (
        <details open={kind !== "start"}>
          <summary>Given {memories(given.length)}</summary>
          <List entries={given} />
        </details>
      )}
      {learned.length > 0 && (
        <details open>
          <summary>Learned</summary>
          <List entries={learned} />
        </details>
      )}
    </article>
  );
}

function List({ entries }: { entries: TurnMemory[] }): VNode {
  return (
    <ul class="rows">
      {entries.map(({ id, space, on_server, in_exchange, memory }) => (
        <Fragment key={`${space} ${id}`}>
          {memory ? (
            <MemoryRow memory={memory} space={space} isTeams={on_server} aside={false}>
              {in_exchange && memory.thread && !on_server && (
                <a class="small" href={linkToMessage(space, memory.thread, id)}>
                  Given with {memory.role === "user" ? "its answer" : "the request that it answers"}
                </a>
              )}
            </MemoryRow>
          ) : (
            <li class="row muted">
              {on_server
                ? "A memory that the team’s server does not show now"
                : "A memory that was erased or moved since"}
            </li>
          )}
        </Fragment>
      ))}
    </ul>
  );
}

import { Fragment, h, type VNode } from "preact";
import { usePages } from "../api/load.js";
import type { Memory, Thread } from "../api/types.js";
import { clock, count, day, endOfDay, KINDS, moment, who } from "../format.js";
import { Badges, MemoryLink, MemoryList } from "../memory/row.js";
import { Empty, Loaded, More } from "../parts/states.js";
import { adjust, linkWith, type Route } from "../route.js";

export function Timeline({ params: { thread, agent, until } }: Pick<Route, "params">): VNode {
  const filter = { agent, until: endOfDay(until) };
  const threads = usePages("threads", { filter, limit: 30 }, (page) => page.threads);
  return (
    <Fragment>
      <div class="filters">
        <label class="inline">
          Up to
          <input
            type="date"
            max="9999-12-30"
            value={until ?? ""}
            onChange={(event) => adjust({ until: event.currentTarget.value })}
          />
        </label>
        {agent && (
          <span>
            Only with <bdi>{agent}</bdi>. <a href={linkWith({ agent: "" })}>Show all agents</a>
          </span>
        )}
      </div>
      <div class="timeline">
        <nav class="threads" aria-label="Conversations">
          <a class="thread" href={linkWith({ thread: "" })} aria-current={!thread}>
            <span>Everything, the latest first</span>
          </a>
          <Loaded from={threads}>
            {(list) =>
              [...Map.groupBy(list, (one) => day(one.last_time))].map(([date, ofDay]) => (
                <Fragment key={date}>
                  <h2 class="eyebrow">{date}</h2>
                  {ofDay.map((one) => (
                    <ThreadLink key={one.thread} thread={one} isOpen={one.thread === thread} />
                  ))}
                </Fragment>
              ))
            }
          </Loaded>
          <More of={threads} label="Earlier conversations" />
        </nav>
        {thread ? <Conversation key={thread} thread={thread} /> : <Everything filter={filter} />}
      </div>
    </Fragment>
  );
}

function ThreadLink({ thread, isOpen }: { thread: Thread; isOpen: boolean }): VNode {
  return (
    <a class="thread" href={linkWith({ thread: thread.thread })} aria-current={isOpen}>
      <span dir="auto">{thread.opening}</span>
      <small>
        {[clock(thread.last_time), count(thread.messages, "message"), thread.agent].filter(Boolean).join(" · ")}
      </small>
    </a>
  );
}

function Everything({ filter }: { filter: object }): VNode {
  const memories = usePages("list", { filter, limit: 40 }, (page) => page.memories);
  return (
    <section class="card" aria-label="All memories">
      <Loaded from={memories}>
        {(list) =>
          list.length ? (
            <MemoryList memories={list} isBare />
          ) : (
            <Empty icon="timeline" title="Nothing was said">
              <p>
                Conversations appear once an agent is connected with <code>heirloom setup</code>, or after{" "}
                <code>heirloom import</code>.
              </p>
            </Empty>
          )
        }
      </Loaded>
      <More of={memories} />
    </section>
  );
}

function Conversation({ thread }: { thread: string }): VNode {
  const memories = usePages("list", { filter: { thread }, all: true, limit: 100 }, (page) => page.memories);
  return (
    <section class="card conversation">
      <header>
        <h2 dir="auto">{thread}</h2>
      </header>
      <More of={memories} label="Earlier messages" />
      <Loaded from={memories}>
        {(list) =>
          list.length ? (
            <ol>
              {list.toReversed().map((memory) => (
                <Turn key={memory.id} memory={memory} />
              ))}
            </ol>
          ) : (
            <Empty icon="timeline" title="This conversation holds nothing">
              <p>It may have been erased, or belong to another space.</p>
            </Empty>
          )
        }
      </Loaded>
    </section>
  );
}

function Turn({ memory }: { memory: Memory }): VNode {
  const isMessage = memory.kind === "episode";
  return (
    <li class={`turn ${isMessage ? memory.role : "learned"}`}>
      <p class="meta">
        {isMessage ? (
          <bdi class="speaker">{who(memory)}</bdi>
        ) : (
          <span class={`key ${memory.kind}`}>{KINDS[memory.kind].one}</span>
        )}
        {isMessage && <span>{moment(memory.time)}</span>}
        <Badges memory={memory} />
      </p>
      <MemoryLink memory={memory} />
    </li>
  );
}

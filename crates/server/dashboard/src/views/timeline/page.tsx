import { Fragment, h, type VNode } from "preact";
import { useRef } from "preact/hooks";
import { usePages } from "../../api/load.js";
import type { Thread } from "../../api/types.js";
import { clock, count, day, endOfDay } from "../../format.js";
import { MemoryList } from "../../memory/row.js";
import { HowToFill, SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded, More } from "../../parts/states.js";
import { adjust, linkTo, linkWith, type Route } from "../../route.js";
import { useSession } from "../../session.js";
import { Conversation } from "./conversation.js";

interface Filter {
  agent?: string;
  until?: string;
}

const linkToThread = (thread: string): string => linkWith({ thread, hit: "", at: "" });

export function Timeline({ params: { thread, agent, until, hit, at } }: Pick<Route, "params">): VNode {
  const filter = { agent, until: endOfDay(until) };
  // Scrolling puts the place into the address. A link that takes it out again opens the conversation afresh.
  const opened = useRef({ times: 0, at });
  if (opened.current.at && !at) opened.current.times++;
  opened.current.at = at;
  const key = JSON.stringify([thread, until, hit, opened.current.times]);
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
            onChange={(event) => adjust({ until: event.currentTarget.value, hit: "", at: "" })}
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
          <a class="thread" href={linkToThread("")} aria-current={!thread}>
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
        {thread ? (
          <Conversation key={key} thread={thread} until={filter.until} hit={hit} at={at} />
        ) : (
          <Everything filter={filter} />
        )}
      </div>
    </Fragment>
  );
}

function ThreadLink({ thread, isOpen }: { thread: Thread; isOpen: boolean }): VNode {
  return (
    <a class="thread" href={linkToThread(thread.thread)} aria-current={isOpen}>
      <span dir="auto">{thread.title}</span>
      <small>
        {[clock(thread.last_time), count(thread.messages, "message"), thread.agent].filter(Boolean).join(" · ")}
      </small>
    </a>
  );
}

function Everything({ filter }: { filter: Filter }): VNode {
  const memories = usePages("list", { filter, limit: 40 }, (page) => page.memories);
  return (
    <section class="card" aria-label="All memories">
      <Loaded from={memories}>
        {(list) => (list.length ? <MemoryList memories={list} isBare /> : <NothingSaid {...filter} />)}
      </Loaded>
      <More of={memories} />
    </section>
  );
}

function NothingSaid({ agent, until }: Filter): VNode {
  if (useSession().isEmpty) {
    return (
      <Empty icon="timeline" title="Nothing has been said yet">
        <HowToFill />
      </Empty>
    );
  }
  if (!agent && !until) {
    return (
      <Empty icon="timeline" title="Everything is hidden">
        <p>
          All that <SpaceName /> holds has ended or is <a href={linkTo("forgotten")}>forgotten</a>.
        </p>
      </Empty>
    );
  }
  return (
    <Empty
      icon="timeline"
      title={`Nothing was said${agent ? " with this agent" : ""}${until ? ` up to ${day(until)}` : ""}`}
    >
      <p>
        <SpaceName /> has other memories. <a href={linkWith({ agent: "", until: "" })}>Show them all</a>
      </p>
    </Empty>
  );
}

import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client.js";
import { useLoad } from "../../api/load.js";
import type { ConversationPage } from "../../api/types.js";
import { day, number, who } from "../../format.js";
import { SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded, More } from "../../parts/states.js";
import { linkWith } from "../../route.js";
import { useSession } from "../../session.js";
import { usePlace } from "./place.js";
import { Turn } from "./turn.js";

const STEP = 100;
const LONGEST_PAGE = 1000;

interface Props {
  thread: string;
  until?: string;
  /** The id of the message to mark. */
  hit?: string;
  /** The id of the message that was at the top. */
  at?: string;
}

interface Range {
  start: number;
  end: number;
}

export function Conversation({ thread, until, hit, at }: Props): VNode {
  const { space, revision } = useSession();
  const [around] = useState(at ?? hit);
  const [range, setRange] = useState<Range | undefined>(undefined);

  async function load(signal: AbortSignal): Promise<ConversationPage> {
    const read = (part: object): Promise<ConversationPage> =>
      call(space, "conversation", { thread, until, ...part }, signal);
    if (!range) return read({ around, limit: STEP });
    const from = (start: number): Promise<ConversationPage> =>
      read({ start, limit: Math.min(range.end - start, LONGEST_PAGE) });
    const page = await from(range.start);
    for (let start = range.start + LONGEST_PAGE; start < range.end; start += LONGEST_PAGE) {
      page.entries.push(...(await from(start)).entries);
    }
    return page;
  }
  const page = useLoad([space, thread, until], load, [revision, range]);
  const opensAtEnd = Boolean(until) || Boolean(page.value?.start);
  const { scroller, onScroll } = usePlace(page.value, { at, opensAtEnd });
  const { title, start = 0, total = 0, entries = [] } = page.value ?? {};
  const end = start + entries.length;
  // Where several people talk, the choice must not depend on who speaks first in the part that is shown.
  const onRight = entries.flatMap(({ memory }) => (memory.role === "user" ? who(memory) : [])).sort()[0];
  const earlier = (): void => setRange({ start: Math.max(0, start - STEP), end });
  const later = (): void => setRange({ start, end: end + STEP });
  return (
    <section class="card conversation">
      <header>
        <h2 dir="auto">{page.value && (title ?? thread)}</h2>
        <p role="status">
          {entries.length < total && `${number(start + 1)}–${number(end)} of ${number(total)}`}
          {until && total > 0 && ` up to ${day(until)}`}
        </p>
      </header>
      <div class="scroller" ref={scroller} onScroll={onScroll}>
        <Loaded from={page}>
          {() =>
            total > 0 ? (
              <Fragment>
                <More of={{ more: start > 0 ? earlier : undefined }} label="Earlier messages" />
                <ol>
                  {entries.map((entry) => (
                    <Turn
                      key={entry.memory.id}
                      entry={entry}
                      hit={hit}
                      isRight={entry.memory.role === "user" && who(entry.memory) === onRight}
                    />
                  ))}
                </ol>
                <More of={{ more: end < total ? later : undefined }} label="Later messages" />
              </Fragment>
            ) : (
              <NothingSaid until={title ? until : undefined} />
            )
          }
        </Loaded>
      </div>
    </section>
  );
}

function NothingSaid({ until }: { until?: string }): VNode {
  return until ? (
    <Empty icon="timeline" title={`This conversation began after ${day(until)}`}>
      <p>
        <a href={linkWith({ until: "" })}>Show all dates</a>
      </p>
    </Empty>
  ) : (
    <Empty icon="timeline" title="This conversation is not here">
      <p>
        <SpaceName /> has nothing of it. It may have been erased, or belong to another space.
      </p>
    </Empty>
  );
}

import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCall } from "../../api/load.js";
import type { Hit } from "../../api/types.js";
import { count } from "../../format.js";
import { Gauge, MemoryRow } from "../../memory/row.js";
import { submitting, useAsk, useDraft } from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";
import { HowToFill, SpaceName, usePersonal } from "../../parts/spaces.js";
import { Empty, Loaded, More, Warnings } from "../../parts/states.js";
import { linkTo, linkToMessage, linkWith, type Route } from "../../route.js";
import { useSession } from "../../session.js";
import { passages } from "../timeline/turn.js";
import { Explanation } from "./explanation.js";
import { Filters, NO_FILTERS, parseMetadata } from "./filters.js";

const FIRST_HITS = 20;
const MOST_HITS = 100;
/** Search by meaning always finds a nearest memory. Under this score, that is no sign of an answer. */
const LEAST_SCORE = 0.3;

export function Search({ params }: Pick<Route, "params">): VNode {
  const [query, setQuery] = useDraft(params.q ?? "");
  const ask = useAsk("q", params.q);
  const { isEmpty } = useSession();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <Fragment>
      <form class="ask" onSubmit={submitting(() => ask(query.trim()))}>
        <Icon name="search" />
        <input
          id="query"
          ref={field}
          type="search"
          aria-label="Search memories"
          placeholder="Ask a question, or type a few words"
          autocomplete="off"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      <Filters params={params} />
      {isEmpty ? (
        <Empty icon="search" title="Nothing to search">
          <HowToFill />
        </Empty>
      ) : !parseMetadata(params.metadata) ? (
        <Empty icon="search" title="The metadata filter cannot be read">
          <p role="status">
            Write it as <code>key=value</code>, with commas between several.
          </p>
        </Empty>
      ) : params.q ? (
        <Results key={params.q} params={params} />
      ) : (
        <Empty icon="search" title="Ask as you would ask a person">
          <p>
            Names, dates and identifiers all help. Searching here does not strengthen what it finds. Press <kbd>/</kbd>{" "}
            to search from any view.
          </p>
        </Empty>
      )}
    </Fragment>
  );
}

function Results({ params: { q, kind, role, metadata, method, history } }: Pick<Route, "params">): VNode {
  const [k, setK] = useState(FIRST_HITS);
  const [showsNearest, setShowsNearest] = useState(false);
  const filter = { kinds: kind ? [kind] : [], roles: role ? [role] : [], metadata: parseMetadata(metadata) };
  const found = useCall("recall", {
    query: q,
    k,
    method,
    filter,
    history: Boolean(history),
    peek: true,
    explain: true,
  });
  return (
    <Loaded from={found}>
      {({ hits, warnings, method: used }) => {
        const fits = (hits[0]?.score ?? 0) >= LEAST_SCORE;
        return (
          <Fragment>
            <Warnings warnings={warnings} />
            {fits ? (
              <p class="spread muted small">
                <span role="status">
                  {count(hits.length, "hit")}
                  {used === "keyword" && ", by words alone"}
                </span>
                <a href={linkTo("preview", { prompt: q })}>What would an agent be given for this?</a>
              </p>
            ) : (
              <NothingFits query={q} isFiltered={Boolean(kind || role || metadata || method)}>
                {hits.length > 0 && !showsNearest && (
                  <button type="button" onClick={() => setShowsNearest(true)}>
                    Show the nearest anyway
                  </button>
                )}
              </NothingFits>
            )}
            {hits.length > 0 && (fits || showsNearest) && (
              <Fragment>
                <Hits hits={hits} />
                <More of={{ more: hits.length === FIRST_HITS ? () => setK(MOST_HITS) : undefined }} />
              </Fragment>
            )}
          </Fragment>
        );
      }}
    </Loaded>
  );
}

function NothingFits(props: { query?: string; isFiltered: boolean; children: ComponentChildren }): VNode {
  const personal = usePersonal();
  return (
    <Empty icon="search" title="Nothing fits">
      <p role="status">
        No memory in <SpaceName /> bears on that. Try other words
        {props.isFiltered && (
          <Fragment>
            , or <a href={linkWith(NO_FILTERS)}>search without filters</a>
          </Fragment>
        )}
        {personal && (
          <Fragment>
            , or <a href={linkTo("search", { space: personal, q: props.query })}>your personal space</a>
          </Fragment>
        )}
        .
      </p>
      {props.children}
    </Empty>
  );
}

/** A message opens at its place in its conversation. Any other hit opens by itself. */
function Hits({ hits }: { hits: Hit[] }): VNode {
  const { space } = useSession();
  useLayoutEffect(() => {
    passages.clear();
    for (const { id, text } of hits) passages.set(id, text);
  }, [hits]);
  return (
    <ol class="rows card">
      {hits.map((hit, at) => (
        <MemoryRow
          key={hit.id}
          memory={hit}
          href={hit.kind === "episode" && hit.thread ? linkToMessage(space, hit.thread, hit.id) : undefined}
          aside={<Gauge label="Score" share={hit.score} />}
        >
          <Explanation hit={hit} place={at + 1} />
        </MemoryRow>
      ))}
    </ol>
  );
}

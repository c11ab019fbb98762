import { Fragment, h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCall } from "../../api/load.js";
import { ALL_KINDS, count, KINDS } from "../../format.js";
import { Gauge, MemoryRow } from "../../memory/row.js";
import { Choice, submitting, Toggle, useDraft } from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";
import { Empty, Loaded, More, Warnings } from "../../parts/states.js";
import { go, linkTo, type Route } from "../../route.js";
import { Explanation } from "./explanation.js";

const FIRST_HITS = 20;
const MOST_HITS = 100;
const KIND_OPTIONS = [["", "Everything"], ...ALL_KINDS.map((kind) => [kind, KINDS[kind].many])];
const METHOD_OPTIONS = [
  ["", "Words and meaning"],
  ["keyword", "Words"],
  ["vector", "Meaning"],
];

export function Search({ params }: Pick<Route, "params">): VNode {
  const [query, setQuery] = useDraft(params.q ?? "");
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <Fragment>
      <form class="ask" onSubmit={submitting(() => go({ q: query.trim() }))}>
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
      <div class="filters">
        <Choice label="In" param="kind" value={params.kind} options={KIND_OPTIONS} />
        <Choice label="By" param="method" value={params.method} options={METHOD_OPTIONS} />
        <Toggle label="Include what was replaced" param="history" value={params.history} />
      </div>
      {params.q ? (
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

function Results({ params: { q, kind, method, history } }: Pick<Route, "params">): VNode {
  const [k, setK] = useState(FIRST_HITS);
  const filter = { kinds: kind ? [kind] : [] };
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
      {({ hits, warnings, method }) => (
        <Fragment>
          <Warnings warnings={warnings} />
          <p class="spread muted small">
            <span role="status">
              {count(hits.length, "hit")}
              {method === "keyword" && ", by words alone"}
            </span>
            <a href={linkTo("preview", { prompt: q })}>What would an agent be given for this?</a>
          </p>
          {hits.length ? (
            <ol class="rows card">
              {hits.map((hit, at) => (
                <MemoryRow key={hit.id} memory={hit} aside={<Gauge label="Score" share={hit.score} />}>
                  <Explanation hit={hit} place={at + 1} />
                </MemoryRow>
              ))}
            </ol>
          ) : (
            <Empty icon="search" title="Nothing matches">
              <p>Try other words, or loosen the filters.</p>
            </Empty>
          )}
          <More of={{ more: hits.length === FIRST_HITS ? () => setK(MOST_HITS) : undefined }} />
        </Fragment>
      )}
    </Loaded>
  );
}

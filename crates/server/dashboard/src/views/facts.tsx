import { Fragment, h, type VNode } from "preact";
import { useCall, usePages } from "../api/load.js";
import { count, DAY_MS, day, endOfDay, isoDay, noonOf } from "../format.js";
import { AddStatement } from "../memory/add.js";
import { MemoryList } from "../memory/row.js";
import { Toggle, useDraft } from "../parts/controls.js";
import { SpaceName, usePersonal } from "../parts/spaces.js";
import { Empty, Loaded, More } from "../parts/states.js";
import { adjust, linkTo, linkWith, type Route } from "../route.js";
import { useMay } from "../session.js";

export function Facts({ params }: Pick<Route, "params">): VNode {
  const asOf = endOfDay(params.on);
  const facts = usePages("facts", { as_of: asOf, all: Boolean(params.all), limit: 50 }, (page) => page.facts);
  const personal = usePersonal();
  return (
    <Fragment>
      <DayControl on={asOf && params.on} />
      <AddStatement kind="fact">
        <Toggle label="Include what no longer holds" param="all" value={params.all} />
        <a class="last" href={linkTo("search", { kind: "fact" })}>
          Search the facts
        </a>
      </AddStatement>
      <Loaded from={facts}>
        {(list) =>
          list.length || facts.more ? (
            <section class="card">
              <header>
                <h2>{asOf ? `As things stood on ${day(asOf)}` : "As things stand"}</h2>
                <p role="status">{`${facts.more ? "The latest " : ""}${count(list.length, "fact")}`}</p>
              </header>
              <MemoryList memories={list} />
              <More of={facts} />
            </section>
          ) : (
            <NoFacts asOf={asOf} />
          )
        }
      </Loaded>
      {personal && (
        <p class="muted centered">
          Facts about you are in <a href={linkTo("facts", { space: personal })}>your personal space</a>.
        </p>
      )}
    </Fragment>
  );
}

function NoFacts({ asOf }: { asOf?: string }): VNode {
  const mayAdd = useMay("write");
  const hasAny = useCall("list", { filter: { kinds: ["fact"] }, all: true, limit: 1 });
  return (
    <Loaded from={hasAny}>
      {({ memories }) => {
        if (!memories.length) {
          return (
            <Empty icon="facts" title="No facts yet">
              <p>
                <SpaceName /> has none.{" "}
                {mayAdd
                  ? "Facts come from what you tell an agent, such as where you live or how you like your tests run."
                  : "Your token can read facts, but not add them."}
              </p>
            </Empty>
          );
        }
        return asOf ? (
          <Empty icon="facts" title={`No fact held on ${day(asOf)}`}>
            <p>
              <SpaceName /> has facts of other times. <a href={linkWith({ on: "" })}>Show today’s</a>
            </p>
          </Empty>
        ) : (
          <Empty icon="facts" title="No fact holds now">
            <p>
              Those of <SpaceName /> have ended or are <a href={linkTo("forgotten")}>forgotten</a>.
            </p>
          </Empty>
        );
      }}
    </Loaded>
  );
}

/** A date, and a slider over the days since the first memory. Today is the same as no date. */
function DayControl({ on }: { on?: string }): VNode {
  const today = isoDay(Date.now());
  const [draft, setDraft] = useDraft(on ?? today);
  const first = useCall("growth").value?.days[0]?.day ?? today;
  const daysFromToday = (date: string): number => Math.round((noonOf(date) - noonOf(today)) / DAY_MS);
  const dateAt = (days: string): string => isoDay(noonOf(today) + Number(days) * DAY_MS);
  const choose = (date: string): void => adjust({ on: date === today ? "" : date });
  return (
    <div class="card padded day-control">
      <label class="inline">
        As of
        <input
          type="date"
          max="9999-12-30"
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onChange={(event) => event.currentTarget.value && choose(event.currentTarget.value)}
        />
      </label>
      <input
        type="range"
        aria-label="Day"
        aria-valuetext={endOfDay(draft) && day(noonOf(draft))}
        min={Math.min(daysFromToday(first), -1)}
        max={0}
        value={daysFromToday(draft) || 0}
        onInput={(event) => setDraft(dateAt(event.currentTarget.value))}
        onChange={(event) => choose(dateAt(event.currentTarget.value))}
      />
      <button type="button" onClick={() => choose(today)}>
        Today
      </button>
    </div>
  );
}

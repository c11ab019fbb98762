import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useChange } from "../api/change.js";
import { useCall, usePages } from "../api/load.js";
import { count, DAY_MS, day, endOfDay, isoDay, noonOf } from "../format.js";
import { MemoryList } from "../memory/row.js";
import { StatementForm } from "../memory/statement-form.js";
import { Toggle, useDraft } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { Empty, Loaded, More } from "../parts/states.js";
import { adjust, linkTo, type Route } from "../route.js";
import { useMay } from "../session.js";

const OUTCOMES = {
  stored: "Remembered.",
  duplicate: "That was already known.",
  replaced: "Remembered. It replaces an earlier fact.",
  review: "Remembered. It may conflict with another fact, so the pair is in Review.",
};

export function Facts({ params }: Pick<Route, "params">): VNode {
  const asOf = endOfDay(params.on);
  const facts = usePages("facts", { as_of: asOf, all: Boolean(params.all), limit: 50 }, (page) => page.facts);
  const [isAdding, setAdding] = useState(false);
  const { change } = useChange();
  async function add(text: string): Promise<void> {
    if (await change("remember", { text }, ({ outcome }) => ({ text: OUTCOMES[outcome] }))) setAdding(false);
  }
  return (
    <Fragment>
      <DayControl on={asOf && params.on} />
      <div class="filters">
        <Toggle label="Include what no longer holds" param="all" value={params.all} />
        <a class="last" href={linkTo("search", { kind: "fact" })}>
          Search the facts
        </a>
        {useMay("write") && (
          <button type="button" onClick={() => setAdding(true)}>
            <Icon name="plus" />
            Add a fact
          </button>
        )}
      </div>
      {isAdding && <StatementForm label="What to remember" save={add} close={() => setAdding(false)} />}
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
            <Empty icon="facts" title={asOf ? `Nothing was known on ${day(asOf)}` : "No facts yet"}>
              <p>Facts come from what you tell an agent, such as where you live or how you like your tests run.</p>
            </Empty>
          )
        }
      </Loaded>
    </Fragment>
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

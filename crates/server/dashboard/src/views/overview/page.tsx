import { Fragment, h, type VNode } from "preact";
import { useCall } from "../../api/load.js";
import type { Stats } from "../../api/types.js";
import { number } from "../../format.js";
import { MemoryList } from "../../memory/row.js";
import { HowToFill } from "../../parts/spaces.js";
import { Empty, Loaded } from "../../parts/states.js";
import { linkTo } from "../../route.js";
import { Growth } from "./growth.js";
import { Health } from "./health.js";
import { Agents, Strength } from "./strength.js";

export function Overview(): VNode {
  const [stats, growth, facts] = [useCall("stats"), useCall("growth"), useCall("facts", { limit: 4 })];
  return (
    <Loaded from={stats}>
      {(stats) =>
        stats.total + stats.hidden === 0 ? (
          <Fragment>
            <Welcome />
            <Health model={stats.model} />
          </Fragment>
        ) : (
          <Fragment>
            <Totals stats={stats} />
            <div class="columns">
              <Growth growth={growth} />
              <Strength stats={stats} />
            </div>
            <div class="columns">
              <section class="card">
                <header>
                  <h2>Lately learned</h2>
                  <a href={linkTo("facts")}>All facts</a>
                </header>
                <Loaded from={facts}>
                  {({ facts }) =>
                    facts.length ? (
                      <MemoryList memories={facts} />
                    ) : (
                      <p class="row muted">No fact holds in this space.</p>
                    )
                  }
                </Loaded>
              </section>
              <div class="stack">
                <Agents stats={stats} />
                <Health model={stats.model} />
              </div>
            </div>
          </Fragment>
        )
      }
    </Loaded>
  );
}

function Totals({ stats: { total, kinds, hidden, strength } }: { stats: Stats }): VNode {
  const totals: [string, number, string][] = [
    ["Memories", total, hidden ? `${number(hidden)} more hidden or replaced` : "None hidden or replaced"],
    ["Messages", kinds.episode ?? 0, "Kept word for word"],
    ["Facts", kinds.fact ?? 0, `${number(strength.kinds.fact?.strong ?? 0)} of them strong`],
    ["Recalls", strength.all.recalls, "Times a memory was asked for"],
  ];
  return (
    <dl class="card totals">
      {totals.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{number(value)}</dd>
          <dd class="muted small">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

function Welcome(): VNode {
  return (
    <Empty icon="facts" title="Nothing is remembered here yet">
      <HowToFill />
    </Empty>
  );
}

import { h, type VNode } from "preact";
import type { Loading } from "../../api/load.js";
import type { GrowthDay, Kind } from "../../api/types.js";
import { ALL_KINDS, DAY_MS, day, isoDay, KINDS, noonOf, number } from "../../format.js";
import { Chart, type Series } from "../../parts/chart.js";
import { Loaded } from "../../parts/states.js";

const MOST_POINTS = 180;
const LEAST_DAYS = 8;

export function Growth({ growth }: { growth: Loading<{ days: GrowthDay[] }> }): VNode {
  const kinds = ALL_KINDS.filter((kind) => growth.value?.days.some(({ kinds }) => kinds[kind]));
  return (
    <section class="card">
      <header>
        <h2>Growth</h2>
        <p class="legend">
          {kinds.map((kind) => (
            <span key={kind} class={`key ${kind}`}>
              {KINDS[kind].many}
            </span>
          ))}
        </p>
      </header>
      <div class="padded">
        <Loaded from={growth}>
          {({ days }) => {
            if (!days[0]) return <p class="muted">All that was said is hidden.</p>;
            const series = kinds.map((kind) => runningTotal(days, kind));
            const ends = series.map(({ label, points }) => `${label}: ${number(points.at(-1)?.y ?? 0)}`);
            const label = `Memories since ${day(noonOf(days[0].day))}. ${ends.join(". ")}.`;
            return <Chart label={label} scale="count" value={number} series={series} />;
          }}
        </Loaded>
      </div>
    </section>
  );
}

/** The count so far on evenly spaced days, from before the first memory until today. */
function runningTotal(days: GrowthDay[], kind: Kind): Series {
  const counts = days.map(({ day, kinds }) => ({ time: noonOf(day), count: kinds[kind] ?? 0 }));
  const end = Math.max(noonOf(isoDay(Date.now())), counts.at(-1)?.time ?? 0);
  const length = Math.max(LEAST_DAYS, Math.round((end - (counts[0]?.time ?? end)) / DAY_MS) + 1);
  const step = Math.ceil(length / MOST_POINTS);
  const points: Series["points"] = [];
  for (let left = Math.ceil(length / step), at = 0, y = 0; left >= 0; left--) {
    const x = end - left * step * DAY_MS;
    // Half a day of slack, since a change to summer time moves noon.
    for (let next = counts[at]; next && next.time < x + DAY_MS / 2; next = counts[++at]) y += next.count;
    points.push({ x, y });
  }
  return { label: KINDS[kind].many, color: kind, points };
}

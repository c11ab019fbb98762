import { Fragment, h, type VNode } from "preact";
import { useCall } from "../api/load.js";
import type { Memory, Point, Replies } from "../api/types.js";
import { day, percent } from "../format.js";
import { Chart, type Series } from "../parts/chart.js";
import { Loaded } from "../parts/states.js";

export function Curve({ memory }: { memory: Memory }): VNode {
  return (
    <section>
      <h3>Forgetting curve</h3>
      <Loaded from={useCall("forecast", { id: memory.id })}>
        {(forecast) => (
          <Fragment>
            <p class="muted small">{outlook(memory, forecast)}</p>
            {forecast.points.some(({ strength }) => strength < 1) && (
              <Chart label="Strength since its last use" scale="share" value={percent} series={series(forecast)} />
            )}
          </Fragment>
        )}
      </Loaded>
    </section>
  );
}

function outlook(memory: Memory, { now, fades_at }: Replies["forecast"]): string {
  const strength = `Its strength is ${percent(now.strength)}.`;
  if (!fades_at) return `${strength} ${memory.pinned ? "It is pinned, so it does not fade." : "It does not fade."}`;
  return Date.parse(fades_at) > Date.parse(now.time)
    ? `${strength} Unless it is used again, it will have faded by ${day(fades_at)}.`
    : `${strength} It faded on ${day(fades_at)}, but a search still finds it.`;
}

function series({ points, now }: Replies["forecast"]): Series[] {
  const plot = ({ time, strength }: Point): Series["points"][number] => ({ x: Date.parse(time), y: strength });
  const [all, today] = [points.map(plot), plot(now)];
  return [
    { label: "Now", color: "fact", points: [today], look: "dot" },
    { label: "Strength", color: "accent", points: all.filter(({ x }) => x <= today.x) },
    { label: "If unused", color: "accent", points: all.filter(({ x }) => x >= today.x), look: "dashed" },
  ];
}

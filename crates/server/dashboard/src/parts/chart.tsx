import type { ChartConfiguration, ChartDataset, Chart as Library } from "chart.js";
import { h, type VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useLoad } from "../api/load.js";
import { DAY_MS, day, month, shortDay } from "../format.js";
import { styleOf, useTheme } from "../theme.js";
import { Loaded } from "./states.js";

export interface Series {
  label: string;
  /** The name of a variable in the style sheet. */
  color: string;
  /** `x` is a time in milliseconds. */
  points: { x: number; y: number }[];
  look?: "dashed" | "dot";
}

interface Props {
  /** What it shows, for those who cannot see it. */
  label: string;
  series: Series[];
  value: (y: number) => string;
  /** Shares run from 0 to 1. Counts are stacked. */
  scale: "share" | "count";
}

/** Areas over time. */
export function Chart(props: Props): VNode {
  const library = useLoad("chart", async () => {
    // This build sets a global.
    await Promise.all([import("chart.js"), document.fonts.ready]);
    return (globalThis as unknown as { Chart: typeof Library }).Chart;
  });
  return <Loaded from={library}>{(loaded) => <Canvas {...props} Chart={loaded} />}</Loaded>;
}

function Canvas({ Chart, ...props }: Props & { Chart: typeof Library }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  useEffect(() => {
    if (!canvas.current) return;
    Chart.defaults.font.family = styleOf("sans");
    Chart.defaults.color = styleOf("muted");
    const chart = new Chart(canvas.current, configuration(props));
    return () => chart.destroy();
  }, [theme, JSON.stringify(props.series)]);
  return (
    <div class={`chart ${props.scale}`} role="img" aria-label={props.label}>
      <canvas ref={canvas} />
    </div>
  );
}

function configuration({ series, value, scale }: Props): ChartConfiguration<"line"> {
  const times = series.flatMap(({ points }) => points.map(({ x }) => x));
  const [min, max] = [Math.min(...times), Math.max(...times)];
  const tick = max - min > 360 * DAY_MS ? month : shortDay;
  const isStacked = scale === "count";
  const dataset = ({ label, color, points, look }: Series, at: number): ChartDataset<"line"> => ({
    label,
    data: points,
    borderColor: styleOf(color),
    backgroundColor: styleOf(color) + (look === "dashed" ? "12" : "30"),
    pointBackgroundColor: styleOf(color),
    borderWidth: 2,
    borderDash: look === "dashed" ? [4, 4] : [],
    pointRadius: look === "dot" ? 4 : 0,
    fill: isStacked && at > 0 ? "-1" : "origin",
    cubicInterpolationMode: "monotone",
    clip: false,
  });
  return {
    type: "line",
    data: { datasets: series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: isStacked ? "index" : "nearest", axis: "x", intersect: false },
      scales: {
        x: {
          type: "linear",
          min,
          max,
          grid: { display: false },
          border: { color: styleOf("line") },
          afterBuildTicks: (axis) => {
            axis.ticks = [0, 1, 2, 3, 4].map((step) => ({ value: min + ((max - min) * step) / 4 }));
          },
          ticks: { maxRotation: 0, align: "inner", callback: (x) => tick(Number(x)) },
        },
        y: {
          stacked: isStacked,
          min: 0,
          max: isStacked ? undefined : 1,
          grid: { color: styleOf("line"), drawTicks: false },
          border: { display: false },
          ticks: { padding: 8, maxTicksLimit: 5, precision: isStacked ? 0 : 2, callback: (y) => value(Number(y)) },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => day(item?.parsed.x ?? min),
            label: (item) => `${item.dataset.label}: ${value(item.parsed.y ?? 0)}`,
          },
        },
      },
    },
  };
}

import { h, type VNode } from "preact";
import type { Hit } from "../../api/types.js";
import { Meter } from "../../parts/controls.js";

/** The ranking has dozens of signals. Each goes under the first heading that matches its name, else under `OTHER`. */
const HEADINGS: [string, RegExp][] = [
  ["Related entities", /^graph/],
  ["Its match as a whole", /^its own match/],
  ["The conversation around it", /nearby|further off|before|after|^thread/],
  ["Its meaning", /meaning|similar/],
  ["The kind of answer it gives", /^tells/],
  ["Who said it", /speaker|user|assistant/],
  ["Its date", /\bdate/],
  ["Its standing", /strength|importance|^updates/],
  ["Its words", /^(all the |its own )?words|phrase|identifier/],
];
const OTHER = "The sort of text it is";
const LEAST_POINTS = 0.005;

interface Part {
  name: string;
  points: number;
}

const sum = (parts: Part[]): number => parts.reduce((total, { points }) => total + points, 0);
const signed = (points: number): string => `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(2)}`;
const notable = <T extends Part>(parts: T[]): T[] =>
  parts.filter(({ points }) => Math.abs(points) >= LEAST_POINTS).sort((one, other) => other.points - one.points);

export function Explanation({ hit, place }: { hit: Hit; place: number }): VNode | null {
  const byName = Map.groupBy(hit.explanation ?? [], ({ feature }) => feature);
  const signals = [...byName].map(([name, parts]) => ({
    name,
    points: parts.reduce((total, { value, weight }) => total + value * weight, 0),
  }));
  const grouped = Map.groupBy(signals, ({ name }) => HEADINGS.find(([, names]) => names.test(name))?.[0] ?? OTHER);
  const groups = notable([...grouped].map(([name, parts]) => ({ name, points: sum(parts), parts: notable(parts) })));
  if (!groups.length) return null;
  const largest = Math.max(...groups.map(({ points }) => Math.abs(points)));
  const leading = groups.filter(({ points }) => points > 0).slice(0, 3);
  return (
    <details class="why">
      <summary>
        <b>Why no. {place}</b>{" "}
        {leading.map(({ name, points }) => `${name.toLowerCase()} ${signed(points)}`).join(" · ")}
      </summary>
      <table>
        <tbody>
          {groups.map(({ name, points, parts }) => (
            <tr key={name} class={points < 0 ? "against" : ""}>
              <th scope="row">{name}</th>
              <td class="bar">
                <Meter share={Math.abs(points) / largest} />
              </td>
              <td class="points">{signed(points)}</td>
              <td class="signals">{parts.map((part) => `${part.name}\u00a0${signed(part.points)}`).join(", ")}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={2}>
              Points in all
            </th>
            <td class="points">{sum(signals).toFixed(2)}</td>
            <td class="signals">Hits are ranked by this sum.</td>
          </tr>
        </tfoot>
      </table>
    </details>
  );
}

// A picture of thousands of entities shows nothing, so these pick the part to draw.
import type { Edge } from "../../api/types.js";

const MOST_ENTITIES = 70;
const MOST_EDGES = 120;
const EDGES_PER_TURN = 5;

/** How many edges each entity has. */
export function degrees(edges: Edge[]): Map<string, number> {
  const found = new Map<string, number>();
  for (const name of edges.flatMap(ends)) found.set(name, (found.get(name) ?? 0) + 1);
  return found;
}

export function ends({ subject, object }: Edge): string[] {
  return [subject, object];
}

/** The edges that join well connected entities come first. A hub's later edges count less, to leave room for others. */
export function byConnection(edges: Edge[], degree: Map<string, number>): Edge[] {
  const size = (name: string): number => Math.log1p(degree.get(name) ?? 0);
  const weighed = edges.map((edge) => ({ edge, weight: size(edge.subject) * size(edge.object) }));
  const heaviestFirst = (one: { weight: number }, other: { weight: number }): number => other.weight - one.weight;
  const taken = new Map<string, number>();
  for (const entry of weighed.sort(heaviestFirst)) {
    const hub = ends(entry.edge).reduce((one, other) => (size(one) < size(other) ? other : one));
    const place = (taken.get(hub) ?? 0) + 1;
    taken.set(hub, place);
    entry.weight /= Math.sqrt(Math.ceil(place / EDGES_PER_TURN));
  }
  return weighed.sort(heaviestFirst).map(({ edge }) => edge);
}

/** As many of the edges as can be read in one picture, the first ones first. */
export function drawable(edges: Edge[]): Edge[] {
  const [names, chosen] = [new Set<string>(), [] as Edge[]];
  for (const edge of edges) {
    if (chosen.length === MOST_EDGES) break;
    if (names.size + ends(edge).filter((name) => !names.has(name)).length > MOST_ENTITIES) continue;
    names.add(edge.subject).add(edge.object);
    chosen.push(edge);
  }
  return chosen;
}

export const holds = (edge: Edge): boolean => edge.status === "current" || edge.status === "disputed";
export const predicate = (edge: Edge): string => edge.predicate.replaceAll("_", " ");

// The graph as text: for the keyboard, for screen readers, and for all that the picture leaves out.
import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Edge, Graph } from "../../api/types.js";
import { number } from "../../format.js";
import { More } from "../../parts/states.js";
import { linkWith } from "../../route.js";
import { holds, predicate } from "./choose.js";

const PAGE = 50;

export function Entities({ graph, degree }: { graph: Graph; degree: Map<string, number> }): VNode {
  const edgesOf = (name: string): number => degree.get(name) ?? 0;
  const sorted = useMemo(
    () => graph.entities.toSorted((one, other) => edgesOf(other.name) - edgesOf(one.name)),
    [graph],
  );
  const beyond = (name: string): VNode => (
    <a href={linkWith({ entity: name })}>Look for this name in the rest of the graph</a>
  );
  return (
    <Finder
      label="Find an entity"
      entries={sorted}
      words={({ name, aliases }) => [name, ...aliases]}
      beyond={graph.truncated ? beyond : undefined}
    >
      {({ name }) => (
        <li key={name} class="spread">
          <EntityLink name={name} />
          <span class="muted small">{number(edgesOf(name))}</span>
        </li>
      )}
    </Finder>
  );
}

export function Relations({ edges }: { edges: Edge[] }): VNode {
  return (
    <Finder label="Find a relation" entries={edges} words={(edge) => [edge.subject, predicate(edge), edge.object]}>
      {(edge) => (
        <li key={edge.number} class="spread">
          <span>
            <EntityLink name={edge.subject} /> <span class="muted">{predicate(edge)}</span>{" "}
            <EntityLink name={edge.object} /> {!holds(edge) && <span class="badge">Ended</span>}
          </span>
          <a class="small fact-link" href={linkWith({ memory: edge.fact })}>
            Fact
          </a>
        </li>
      )}
    </Finder>
  );
}

function EntityLink({ name }: { name: string }): VNode {
  return (
    <a class="said" dir="auto" href={linkWith({ entity: name })}>
      {name}
    </a>
  );
}

interface FinderProps<T> {
  label: string;
  entries: T[];
  words: (entry: T) => string[];
  /** Where else to look for what was typed. */
  beyond?: (typed: string) => VNode;
  children: (entry: T) => ComponentChildren;
}

function Finder<T>({ label, entries, words, beyond, children }: FinderProps<T>): VNode {
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState(PAGE);
  const wanted = typed.trim().toLowerCase();
  const found = wanted ? entries.filter((entry) => words(entry).join(" ").toLowerCase().includes(wanted)) : entries;
  return (
    <div class="finder">
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <div>
        <ul>{found.slice(0, shown).map(children)}</ul>
        <p role="status" class="muted small">
          {found.length === 0 && "Nothing matches. "}
          {wanted && beyond?.(typed.trim())}
        </p>
        <More of={{ more: found.length > shown ? () => setShown(shown + PAGE) : undefined }} />
      </div>
    </div>
  );
}

import { Fragment, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { call, unlessMissing } from "../../api/client.js";
import { useLoad } from "../../api/load.js";
import type { Graph } from "../../api/types.js";
import { count, number } from "../../format.js";
import { Choice, Toggle } from "../../parts/controls.js";
import { SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded } from "../../parts/states.js";
import { linkWith, type Route } from "../../route.js";
import { useSession } from "../../session.js";
import { byConnection, degrees, drawable } from "./choose.js";
import { Entities, Relations } from "./lists.js";
import { Picture } from "./picture.js";

/** The most edges that are read of the whole graph, and around one entity. */
const MOST_IN_ALL = 20_000;
const MOST_AROUND = 2_000;
const DEPTHS = [
  ["", "1 step"],
  ["2", "2 steps"],
  ["3", "3 steps"],
];

export function GraphPage({ params: { entity, depth, history } }: Pick<Route, "params">): VNode {
  const request = {
    entity,
    depth: Number(depth) || 1,
    history: Boolean(history),
    limit: entity ? MOST_AROUND : MOST_IN_ALL,
  };
  return (
    <Fragment>
      <div class="filters">
        {entity && <a href={linkWith({ entity: "" })}>← The whole graph</a>}
        {entity && <Choice label="Reach" param="depth" value={depth} options={DEPTHS} />}
        <Toggle label="Include relations that have ended" param="history" value={history} />
      </div>
      <Part key={entity ?? ""} request={request} />
    </Fragment>
  );
}

function Part({ request }: { request: { entity?: string; history: boolean } }): VNode {
  const { space, revision } = useSession();
  // An entity goes with its last fact.
  const graph = useLoad([space, request], (signal) => unlessMissing(call(space, "graph", request, signal)), revision);
  return (
    <Loaded from={graph}>
      {(graph) =>
        graph?.edges.length ? <Explorer graph={graph} entity={request.entity} /> : <NoRelations {...request} />
      }
    </Loaded>
  );
}

function NoRelations({ entity, history }: { entity?: string; history: boolean }): VNode {
  return entity ? (
    <Empty icon="graph" title="This entity has no relations">
      <p>
        No fact {history ? "" : "that holds "}in <SpaceName /> relates it to anything.{" "}
        <a href={linkWith({ entity: "" })}>Show the whole graph</a>
      </p>
    </Empty>
  ) : (
    <Empty icon="graph" title={history ? "No relations yet" : "No relations hold"}>
      <p>
        <SpaceName /> has none. They come from facts such as “My sister Ines lives in Ghent”.
      </p>
    </Empty>
  );
}

function Explorer({ graph, entity }: { graph: Graph; entity?: string }): VNode {
  const degree = useMemo(() => degrees(graph.edges), [graph]);
  const edges = useMemo(() => drawable(entity ? graph.edges : byConnection(graph.edges, degree)), [graph]);
  const isMeant = (name: string): boolean => name.toLowerCase() === entity?.toLowerCase();
  const focus = graph.entities.find(({ name, aliases }) => [name, ...aliases].some(isMeant))?.name ?? entity;
  const all = `${graph.truncated ? "over " : ""}${count(degree.size, "entity", "entities")}`;
  return (
    <div class="card explorer">
      <section>
        <header>
          <h2 dir="auto">{focus ?? "The whole graph"}</h2>
          <p role="status">
            {edges.length < graph.edges.length
              ? `${number(degrees(edges).size)} of ${all}, ${focus ? "the nearest" : "around the best connected"}`
              : `${all}, ${count(edges.length, "relation")}`}
          </p>
        </header>
        <Picture edges={edges} focus={focus} />
      </section>
      {focus ? <Relations edges={graph.edges} /> : <Entities graph={graph} degree={degree} />}
    </div>
  );
}

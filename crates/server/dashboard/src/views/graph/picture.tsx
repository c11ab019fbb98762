import type cytoscape from "cytoscape";
import { h, type VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useLoad } from "../../api/load.js";
import type { Edge } from "../../api/types.js";
import { clip } from "../../format.js";
import { Icon } from "../../parts/icon.js";
import { Failed } from "../../parts/states.js";
import { go } from "../../route.js";
import { styleOf, useTheme } from "../../theme.js";
import { degrees, holds, predicate } from "./choose.js";
import { layOut } from "./layout.js";

/** With more edges than this, one is named only under the pointer. */
const MOST_NAMED_EDGES = 40;
const LABEL_SIZE = 13;
const PADDING = 24;
const CLOSEST_FIT = 1.15;

export function Picture({ edges, focus }: { edges: Edge[]; focus?: string }): VNode {
  const container = useRef<HTMLDivElement>(null);
  const picture = useRef<cytoscape.Core | undefined>(undefined);
  const library = useLoad("graph", async () => (await Promise.all([import("cytoscape"), document.fonts.ready]))[0]);
  const theme = useTheme();

  useEffect(() => {
    const drawn = library.value?.default({
      container: container.current,
      elements: elements(edges, focus),
      style: style(),
      layout: { name: "preset" },
      minZoom: 0.1,
      maxZoom: 3,
      autounselectify: true,
    });
    picture.current = drawn;
    if (drawn) activate(drawn);
    return () => drawn?.destroy();
  }, [library.value, focus, JSON.stringify(edges)]);
  useEffect(() => void picture.current?.style(style()), [theme]);

  function zoom(factor: number): void {
    const drawn = picture.current;
    drawn?.zoom({ level: drawn.zoom() * factor, renderedPosition: { x: drawn.width() / 2, y: drawn.height() / 2 } });
  }
  if (library.failure) return <Failed failure={library.failure} retry={() => location.reload()} />;
  return (
    <div class="picture">
      <div ref={container} role="img" aria-label="A picture of the graph. The list beside it has the same content." />
      <div class="zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoom(1.4)}>
          <Icon name="plus" />
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / 1.4)}>
          <Icon name="minus" />
        </button>
        <button type="button" aria-label="Show all" onClick={() => picture.current && fit(picture.current)}>
          <Icon name="fit" />
        </button>
      </div>
    </div>
  );
}

function elements(edges: Edge[], focus?: string): cytoscape.ElementDefinition[] {
  const degree = [...degrees(edges)].sort(([, one], [, other]) => other - one);
  // Ids are numbers, since the library reads some strings as selectors.
  const ids = new Map(degree.map(([name], at) => [name, `n${at}`]));
  return [
    ...degree.map(([name, count]) => ({
      data: { id: ids.get(name), name, label: clip(name, 24), size: Math.min(40, 7 + 6 * Math.sqrt(count)) },
      classes: name === focus ? "focus" : "",
    })),
    ...edges.map((edge) => ({
      data: { source: ids.get(edge.subject), target: ids.get(edge.object), label: predicate(edge), fact: edge.fact },
      classes: [holds(edge) ? "" : "ended", edges.length > MOST_NAMED_EDGES ? "" : "named"].join(" "),
    })),
  ];
}

function activate(drawn: cytoscape.Core): void {
  layOut(drawn);
  fit(drawn);
  // Labels stop growing, so that zooming in parts those that overlap.
  drawn.on("zoom", () => drawn.nodes().style("font-size", LABEL_SIZE / Math.max(1, drawn.zoom())));
  drawn.on("tap", "node", ({ target }) => go({ entity: target.data("name") }));
  drawn.on("tap", "edge", ({ target }) => go({ memory: target.data("fact") }));
  drawn.on("mouseover mouseout", "node, edge", ({ target, type }) => {
    (target.isNode() ? target.connectedEdges() : target).toggleClass("lit", type === "mouseover");
    drawn.container()?.classList.toggle("pointing", type === "mouseover");
  });
}

function fit(drawn: cytoscape.Core): void {
  drawn.fit(undefined, PADDING);
  drawn.zoom(Math.min(drawn.zoom(), CLOSEST_FIT)).center();
}

function style(): cytoscape.StylesheetJson {
  const text = {
    "font-family": "Inter, sans-serif",
    "text-outline-color": styleOf("surface"),
    "text-outline-width": 2.5,
  };
  const line = (color: string): cytoscape.Css.Edge => ({ "line-color": color, "target-arrow-color": color });
  return [
    {
      selector: "node",
      style: {
        ...text,
        label: "data(label)",
        width: "data(size)",
        height: "data(size)",
        color: styleOf("text"),
        "background-color": styleOf("episode"),
        "font-size": LABEL_SIZE,
        "text-valign": "bottom",
        "text-margin-y": 5,
      },
    },
    { selector: "node.focus", style: { "background-color": styleOf("fact"), "font-weight": 600 } },
    {
      selector: "edge",
      style: {
        ...text,
        ...line(styleOf("edge")),
        width: 1.2,
        color: styleOf("muted"),
        "font-size": 11,
        "curve-style": "bezier",
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.8,
        "text-rotation": "autorotate",
      },
    },
    { selector: "edge.ended", style: { "line-style": "dashed" } },
    { selector: "edge.named, edge.lit", style: { label: "data(label)" } },
    { selector: "edge.lit", style: { ...line(styleOf("accent")), width: 2 } },
  ];
}

import type cytoscape from "cytoscape";

const RING = 110;
/** So many nodes fit the frame with their labels at full size. */
const ROOMY = 40;
const MARGIN = 130;
/** A few nodes are not pulled into the corners. */
const MOST_STRETCH = 1.7;

/** Lets forces settle the nodes, starting from trees, which have no crossings and are the same every time. */
export function layOut(drawn: cytoscape.Core): void {
  for (const component of drawn.elements().components()) spreadAsTree(component);
  const forces: cytoscape.CoseLayoutOptions = {
    name: "cose",
    animate: false,
    randomize: false,
    nodeDimensionsIncludeLabels: true,
    numIter: 250,
    initialTemp: 30,
    componentSpacing: 60,
    idealEdgeLength: () => 60,
    nodeRepulsion: () => 40_000,
  };
  drawn.layout(forces).run();
  const { w, h } = drawn.nodes().boundingBox({ includeLabels: false });
  const room = Math.max(1, Math.sqrt(drawn.nodes().length / ROOMY));
  const stretch = (frame: number, size: number): number => Math.min(MOST_STRETCH, ((frame - MARGIN) * room) / size);
  const [wider, higher] = [stretch(drawn.width(), w), stretch(drawn.height(), h)];
  drawn.nodes().positions((node) => ({ x: node.position("x") * wider, y: node.position("y") * higher }));
}

/** The best connected node is in the middle, and each other gets an arc as wide as what hangs from it. */
function spreadAsTree(component: cytoscape.Collection): void {
  type Node = cytoscape.NodeSingular;
  const root = component.nodes().max((node) => node.degree(false)).ele;
  const children = new Map<Node, Node[]>();
  component.bfs({
    root,
    visit: (node, _edge, parent) => {
      children.set(node, []);
      if (parent) children.get(parent)?.push(node);
    },
  });
  const leaves = (node: Node): number => children.get(node)?.reduce((all, child) => all + leaves(child), 0) || 1;
  const arcOfLeaf = (2 * Math.PI) / leaves(root);
  const place = (node: Node, depth: number, from: number): void => {
    const angle = from + (arcOfLeaf * leaves(node)) / 2;
    node.position({ x: RING * depth * Math.cos(angle), y: RING * depth * Math.sin(angle) });
    let next = from;
    for (const child of children.get(node) ?? []) {
      place(child, depth + 1, next);
      next += arcOfLeaf * leaves(child);
    }
  };
  place(root, 0, 0);
}

import type { VNode } from "preact";
import type { IconName } from "../parts/icon.js";
import type { Route } from "../route.js";
import { Facts } from "./facts.js";
import { Forgotten } from "./forgotten.js";
import { GraphPage } from "./graph/page.js";
import { Overview } from "./overview/page.js";
import { Preview } from "./preview.js";
import { Review } from "./review.js";
import { Search } from "./search/page.js";
import { Timeline } from "./timeline.js";

export interface View {
  name: IconName;
  title: string;
  summary: string;
  Page: (props: Pick<Route, "params">) => VNode;
}

export const VIEWS: [View, ...View[]] = [
  { name: "overview", title: "Overview", summary: "What this space holds, and how it is doing.", Page: Overview },
  { name: "search", title: "Search", summary: "Find a memory, and see why it ranks where it does.", Page: Search },
  { name: "preview", title: "Agent’s view", summary: "Exactly what a model is given from this space.", Page: Preview },
  { name: "timeline", title: "Timeline", summary: "Conversations, and what was learned from them.", Page: Timeline },
  { name: "facts", title: "Facts", summary: "What holds now, and what held on any day before.", Page: Facts },
  { name: "review", title: "Review", summary: "Facts that may conflict. Both hold until you decide.", Page: Review },
  { name: "graph", title: "Graph", summary: "People, places and things, and how they relate.", Page: GraphPage },
  {
    name: "forgotten",
    title: "Forgotten",
    summary: "Hidden from agents, and kept until you erase it.",
    Page: Forgotten,
  },
];

export function viewNamed(name: string): View {
  return VIEWS.find((view) => view.name === name) ?? VIEWS[0];
}

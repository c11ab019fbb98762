import type { VNode } from "preact";
import type { IconName } from "../parts/icon.js";
import type { Route } from "../route.js";
import { Preview } from "./agents/preview.js";
import { Rules } from "./agents/rules.js";
import { Shared } from "./agents/shared.js";
import { Turns } from "./agents/turns.js";
import { Facts } from "./facts.js";
import { Forgotten } from "./forgotten.js";
import { GraphPage } from "./graph/page.js";
import { Overview } from "./overview/page.js";
import { Review } from "./review.js";
import { Search } from "./search/page.js";
import { Timeline } from "./timeline/page.js";

export interface View {
  name: IconName;
  title: string;
  summary: string;
  /** The heading over this view and those after it. */
  group?: string;
  Page: (props: Pick<Route, "params">) => VNode;
}

export const VIEWS: [View, ...View[]] = [
  { name: "overview", title: "Overview", summary: "What this space holds, and how it is doing.", Page: Overview },
  { name: "search", title: "Search", summary: "Find a memory, and see why it ranks where it does.", Page: Search },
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
  {
    name: "preview",
    group: "Agents",
    title: "Agent’s view",
    summary: "What the hooks would give a new conversation.",
    Page: Preview,
  },
  { name: "rules", title: "Rules", summary: "How agents are told to work here. Rules never fade.", Page: Rules },
  {
    name: "turns",
    title: "Last turns",
    summary: "What your agents were really given, and what they learned.",
    Page: Turns,
  },
  { name: "shared", title: "Shared", summary: "What has gone from this space to your team.", Page: Shared },
];

export function viewNamed(name: string): View {
  return VIEWS.find((view) => view.name === name) ?? VIEWS[0];
}

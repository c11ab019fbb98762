// The parts of the API's replies that the dashboard reads. /openapi.json has them all.

export type Kind = "episode" | "fact" | "note" | "working";
export type Status = "current" | "replaced" | "past" | "disputed";
export type Access = "read" | "write" | "admin";
export type ByKind<T> = Partial<Record<Kind, T>>;

/** What a memory and a hit share. */
export interface Said {
  id: string;
  kind: Kind;
  text: string;
  role: "user" | "assistant" | "system" | "tool";
  speaker: string | null;
  agent: string | null;
  thread: string | null;
  time: string;
  status: Status;
  tags: string[];
  metadata: Record<string, unknown>;
}

export interface Memory extends Said {
  strength?: number;
  valid_from: string;
  valid_to: string | null;
  pinned: boolean;
  expires_at: string | null;
  forgotten_at: string | null;
  author: string | null;
  recalls: number;
  injections: number;
  events: { at: string; action: string; by: string | null }[];
  fact?: Fact;
}

export interface Fact {
  category: string;
  confidence: number;
  origin: string;
  sources: string[];
  replaced_by: string | null;
  merged_into: string | null;
}

export interface Hit extends Said {
  score: number;
  explanation?: { feature: string; value: number; weight: number }[];
}

export interface Thread {
  thread: string;
  messages: number;
  last_time: string;
  opening: string;
  agent: string | null;
}

export interface Version {
  memory: Memory;
  effects: { kind: string; on: string; reason: string }[];
}

export interface Doubt {
  earlier: Memory;
  later: Memory;
  reason: string;
}

export interface Edge {
  number: number;
  subject: string;
  predicate: string;
  object: string;
  fact: string;
  status: Status;
}

export interface Graph {
  entities: { name: string; aliases: string[] }[];
  edges: Edge[];
  truncated: boolean;
}

export type Bands = Record<"count" | "strong" | "medium" | "weak" | "fading" | "recalls", number>;

export interface Stats {
  total: number;
  hidden: number;
  kinds: ByKind<number>;
  strength: { all: Bands; kinds: ByKind<Bands>; agents: Record<string, Bands> };
  model: string | null;
}

export interface Jobs {
  pending_jobs: number;
  failing_jobs: { kind: string; cause: string; count: number }[];
}

export interface GrowthDay {
  day: string;
  kinds: ByKind<number>;
}

export interface Point {
  time: string;
  strength: number;
}

export interface Hooks {
  last_run: string | null;
  paused: boolean;
  waiting: number;
  refused: number;
  faults: { time: string; times: number; cause: string }[];
}

export interface Token {
  person: string;
  access: Access;
  spaces: string[];
  all_spaces: boolean;
}

export interface SpaceSummary {
  name: string;
  memories: number;
}

interface Warned {
  warnings: string[];
}

/** The reply of each call on a space. */
export interface Replies {
  stats: Stats;
  jobs: Jobs;
  growth: { days: GrowthDay[] };
  recall: Warned & { hits: Hit[]; method: string };
  context: Warned & { text: string; hits: Hit[] };
  profile: { text: string; facts: Memory[]; speaker: string | null; others: string[] };
  threads: { threads: Thread[]; next: string | null };
  list: { memories: Memory[]; next: string | null };
  facts: { facts: Memory[]; next: string | null };
  show: Memory;
  history: { versions: Version[]; truncated: boolean };
  forecast: { points: Point[]; now: Point; fades_at: string | null };
  review: { pairs: Doubt[]; more: boolean };
  graph: Graph;
  remember: { id: string; outcome: "stored" | "duplicate" | "replaced" | "review" };
  supersede: { id: string };
  settle: Warned;
  pin: Warned;
  unpin: Warned;
  forget: Warned;
  restore: Warned;
  erase: Warned & { erased: number; sources: string[]; covered: { id: string; kind: Kind; text: string }[] };
}

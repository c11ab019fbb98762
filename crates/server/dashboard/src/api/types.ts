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
  /** Its forgotten parts, in bytes of UTF-8. */
  hidden?: { start: number; end: number }[];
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
  ended_at?: string;
  merged_into: string | null;
  disputed_with: string[];
}

export interface InSpace {
  space: string;
  memory: Memory;
}

export interface Selection {
  ids?: string[];
  about?: string;
  related?: string[];
}

/** One form of a statement. */
export interface Covered extends Pick<Said, "id" | "kind" | "role" | "time" | "text" | "status"> {
  reason: "selected" | "repeat" | "source" | "echo" | "derived" | "related";
  partial: boolean;
  /** Only if it is another than the one that was asked. */
  space?: string;
}

/** What forgetting, restoring or erasing covers. */
export interface Reach extends Warned {
  covered: Covered[];
  related: Covered[];
  still_replaced: string[];
}

export interface Changed extends Reach {
  ids: string[];
}

export interface Hit extends Said {
  score: number;
  explanation?: { feature: string; value: number; weight: number }[];
}

export interface Thread {
  thread: string;
  messages: number;
  last_time: string;
  title: string;
  agent: string | null;
}

export interface ConversationEntry {
  memory: Memory;
  facts: InSpace[];
}

export interface ConversationPage {
  title: string | null;
  entries: ConversationEntry[];
  start: number;
  total: number;
}

export interface GivenHit {
  space: string;
  on_server?: boolean;
  hit: Said & { reason?: string };
}

export interface PreviewBlock {
  text: string;
  reason: string;
  hits: GivenHit[];
}

export interface Rule extends InSpace {
  on_server: boolean;
  repeated_in: string[];
  contradicted_in: string[];
}

export interface TurnMemory {
  id: string;
  space: string;
  on_server: boolean;
  in_exchange: boolean;
  memory: Memory | null;
}

export interface AgentTurn {
  thread: string;
  agent: string;
  time: string;
  kind: "start" | "captured" | "machine" | "withheld";
  prompt: TurnMemory | null;
  given: TurnMemory[];
  learned: TurnMemory[];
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
  /** The spaces that are the holder's own. */
  owns: string[];
  all_spaces: boolean;
}

export interface SpaceSummary {
  name: string;
  memories: number;
}

export interface SpaceList {
  spaces: SpaceSummary[];
  personal: string | null;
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
  preview: Warned & { spaces: string[]; start: PreviewBlock; prompt: PreviewBlock | null };
  profile: { text: string; facts: Memory[]; speaker: string | null; others: string[] };
  threads: { threads: Thread[]; next: string | null };
  list: { memories: Memory[]; next: string | null };
  facts: { facts: Memory[]; next: string | null };
  conversation: ConversationPage;
  show: Memory;
  forms: { forms: Covered[] };
  history: { versions: Version[]; truncated: boolean };
  forecast: { points: Point[]; now: Point; fades_at: string | null };
  review: { pairs: Doubt[]; more: boolean };
  graph: Graph;
  remember: Partial<Warned> & { id: string; outcome: "stored" | "duplicate" | "replaced" | "review" };
  correct: Warned & { id: string };
  settle: Changed;
  pin: Changed;
  unpin: Changed;
  forget: Changed;
  restore: Changed;
  erase: Reach & { erased: number; spaces: string[] };
}

/** The reply of each route of a space that takes nothing. */
export interface Readings {
  rules: Warned & { rules: Rule[] };
  turns: { turns: AgentTurn[] };
  shared: { terms: string[]; offered: boolean; copies: { original: string; copy: Memory }[] };
}

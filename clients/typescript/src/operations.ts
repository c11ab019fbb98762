// Made by tools/generate.ts: run `scripts/test-clients --update` after changing the API.

import { Caller } from "./caller.js";
import type { CallOptions, ChatMessage, Schemas } from "./types.js";

export class ClientOperations extends Caller {
  /** List the spaces that the token may read. */
  spaces(options: CallOptions & { cursor?: string; limit?: number } = {}): Promise<Schemas["SpaceList"]> {
    return this.call("GET", "/v1/spaces", { ...options });
  }

  /** Describe the caller's own token. */
  whoami(options: CallOptions = {}): Promise<Schemas["Identity"]> {
    return this.call("GET", "/v1/whoami", { ...options });
  }

  /** List the tokens. It takes an admin of all spaces. */
  tokens(options: CallOptions & { cursor?: string; limit?: number } = {}): Promise<Schemas["TokenList"]> {
    return this.call("GET", "/v1/tokens", { ...options });
  }

  /** Make a token. It takes an admin of all spaces. */
  createToken(
    person: Schemas["NewToken"]["person"],
    access: Schemas["NewToken"]["access"],
    options: CallOptions & Omit<Schemas["NewToken"], "person" | "access"> = {},
  ): Promise<Schemas["IssuedToken"]> {
    return this.call("POST", "/v1/tokens", { ...options, person, access });
  }

  /** Revoke a token. It takes an admin of all spaces. */
  revokeToken(id: string, options: CallOptions = {}): Promise<Schemas["TokenInfo"]> {
    return this.call("DELETE", "/v1/tokens/{id}", { ...options, id });
  }

  /** Erase a person's own spaces, what they wrote in teams' spaces, their tokens and their name. It takes an admin of all spaces. */
  eraseAccount(
    person: Schemas["EraseAccount"]["person"],
    options: CallOptions & Omit<Schemas["EraseAccount"], "person"> = {},
  ): Promise<Schemas["ErasedAccount"]> {
    return this.call("POST", "/v1/accounts/erase", { ...options, person });
  }
}

export class SpaceOperations extends Caller {
  /** Record messages. */
  record(
    messages: readonly ChatMessage[],
    options: CallOptions & Omit<Schemas["Messages"], "messages"> = {},
  ): Promise<Schemas["Recorded"]> {
    return this.call("POST", "/messages", { ...options, messages });
  }

  /** List memories, the last said first. */
  memories(options: CallOptions & Schemas["List"] = {}): Promise<Schemas["Page"]> {
    return this.call("POST", "/list", { ...options });
  }

  /** Store a fact or a working item. */
  remember(
    text: Schemas["Remember"]["text"],
    options: CallOptions & Omit<Schemas["Remember"], "text"> = {},
  ): Promise<Schemas["Remembered"]> {
    return this.call("POST", "/remember", { ...options, text });
  }

  /** Find the memories that best answer a query. */
  recall(
    query: Schemas["Recall"]["query"],
    options: CallOptions & Omit<Schemas["Recall"], "query"> = {},
  ): Promise<Schemas["Recalled"]> {
    return this.call("POST", "/recall", { ...options, query });
  }

  /** Pack the memories that bear on a prompt into a block for a model. */
  context(
    prompt: Schemas["Context"]["prompt"],
    options: CallOptions & Omit<Schemas["Context"], "prompt"> = {},
  ): Promise<Schemas["ContextBlock"]> {
    return this.call("POST", "/context", { ...options, prompt });
  }

  /** Have the LLM answer a question, citing memories. */
  reflect(
    question: Schemas["Reflect"]["question"],
    options: CallOptions & Omit<Schemas["Reflect"], "question"> = {},
  ): Promise<Schemas["Reflection"]> {
    return this.call("POST", "/reflect", { ...options, question });
  }

  /** Pack what is known of one person into a block for a model. */
  profile(options: CallOptions & Schemas["Profile"] = {}): Promise<Schemas["ProfileBlock"]> {
    return this.call("POST", "/profile", { ...options });
  }

  /** Show one memory. */
  show(id: Schemas["Show"]["id"], options: CallOptions = {}): Promise<Schemas["Memory"]> {
    return this.call("POST", "/show", { ...options, id });
  }

  /** List facts. */
  facts(options: CallOptions & Schemas["Facts"] = {}): Promise<Schemas["FactList"]> {
    return this.call("POST", "/facts", { ...options });
  }

  /** Replace a fact outright. */
  supersede(
    id: Schemas["Supersede"]["id"],
    text: Schemas["Supersede"]["text"],
    options: CallOptions & Omit<Schemas["Supersede"], "id" | "text"> = {},
  ): Promise<Schemas["Remembered"]> {
    return this.call("POST", "/supersede", { ...options, id, text });
  }

  /** Show the facts before and after a memory, with reasons. */
  history(id: Schemas["Show"]["id"], options: CallOptions = {}): Promise<Schemas["History"]> {
    return this.call("POST", "/history", { ...options, id });
  }

  /** List the pairs of facts that may contradict each other. */
  review(options: CallOptions & Schemas["Review"] = {}): Promise<Schemas["Doubts"]> {
    return this.call("POST", "/review", { ...options });
  }

  /** Settle a doubtful pair, or undo a replacement or a merge. */
  settle(
    id: Schemas["Settle"]["id"],
    decision: Schemas["Settle"]["decision"],
    options: CallOptions & Omit<Schemas["Settle"], "id" | "decision"> = {},
  ): Promise<Schemas["Changed"]> {
    return this.call("POST", "/settle", { ...options, id, decision });
  }

  /** Keep memories from fading. */
  pin(options: CallOptions & Schemas["Selection"] = {}): Promise<Schemas["Changed"]> {
    return this.call("POST", "/pin", { ...options });
  }

  /** Let memories fade again. */
  unpin(options: CallOptions & Schemas["Selection"] = {}): Promise<Schemas["Changed"]> {
    return this.call("POST", "/unpin", { ...options });
  }

  /** Hide memories. */
  forget(options: CallOptions & Schemas["Selection"] = {}): Promise<Schemas["Changed"]> {
    return this.call("POST", "/forget", { ...options });
  }

  /** Bring back hidden memories. */
  restore(options: CallOptions & Schemas["Selection"] = {}): Promise<Schemas["Changed"]> {
    return this.call("POST", "/restore", { ...options });
  }

  /** Destroy memories. */
  erase(options: CallOptions & Schemas["Selection"] = {}): Promise<Schemas["Erased"]> {
    return this.call("POST", "/erase", { ...options });
  }

  /** Forget what has faded, or undo that. */
  prune(options: CallOptions & Schemas["Prune"] = {}): Promise<Schemas["Pruned"]> {
    return this.call("POST", "/prune", { ...options });
  }

  /** Read the graph, or the part around an entity. */
  graph(options: CallOptions & Schemas["Explore"] = {}): Promise<Schemas["Graph"]> {
    return this.call("POST", "/graph", { ...options });
  }

  /** Count memories and jobs. */
  stats(options: CallOptions = {}): Promise<Schemas["Stats"]> {
    return this.call("POST", "/stats", { ...options });
  }

  /** Count pending and failing jobs. */
  jobs(options: CallOptions = {}): Promise<Schemas["Jobs"]> {
    return this.call("POST", "/jobs", { ...options });
  }

  /** Finish all jobs and tidy up. */
  sleep(options: CallOptions & Schemas["Sleep"] = {}): Promise<Schemas["Slept"]> {
    return this.call("POST", "/sleep", { ...options });
  }

  /** Say whose space it is. */
  owner(options: CallOptions = {}): Promise<Schemas["Owner"]> {
    return this.call("POST", "/owner", { ...options });
  }

  /** Give the space to one person, or to a team. */
  setOwner(options: CallOptions & Schemas["SetOwner"] = {}): Promise<Schemas["Owner"]> {
    return this.call("POST", "/owner/set", { ...options });
  }

  /** State a relation. */
  relate(
    subject: Schemas["Relate"]["subject"],
    predicate: Schemas["Relate"]["predicate"],
    object: Schemas["Relate"]["object"],
    options: CallOptions & Omit<Schemas["Relate"], "subject" | "predicate" | "object"> = {},
  ): Promise<Schemas["Related"]> {
    return this.call("POST", "/graph/relate", { ...options, subject, predicate, object });
  }

  /** Say that a relation no longer holds. */
  endRelation(
    subject: Schemas["EndRelation"]["subject"],
    predicate: Schemas["EndRelation"]["predicate"],
    object: Schemas["EndRelation"]["object"],
    options: CallOptions & Omit<Schemas["EndRelation"], "subject" | "predicate" | "object"> = {},
  ): Promise<Schemas["EndedRelation"]> {
    return this.call("POST", "/graph/end", { ...options, subject, predicate, object });
  }

  /** Find the paths between two entities. */
  paths(
    from: Schemas["FindPaths"]["from"],
    to: Schemas["FindPaths"]["to"],
    options: CallOptions & Omit<Schemas["FindPaths"], "from" | "to"> = {},
  ): Promise<Schemas["Paths"]> {
    return this.call("POST", "/graph/paths", { ...options, from, to });
  }

  /** Make a name stand for an entity. */
  mergeEntities(
    keep: Schemas["MergeEntities"]["keep"],
    alias: Schemas["MergeEntities"]["alias"],
    options: CallOptions = {},
  ): Promise<Schemas["Regrouped"]> {
    return this.call("POST", "/graph/merge", { ...options, keep, alias });
  }

  /** Undo a merge of entities. */
  splitEntity(alias: Schemas["SplitEntity"]["alias"], options: CallOptions = {}): Promise<Schemas["Regrouped"]> {
    return this.call("POST", "/graph/split", { ...options, alias });
  }
}

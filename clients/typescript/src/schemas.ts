// Made by tools/generate.ts: run `scripts/test-clients --update` after changing the API.

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
  schemas: {
    /**
     * @description What a caller must be allowed. Each level includes those before it.
     * @enum {string}
     */
    Access: "read" | "write" | "admin";
    /**
     * @description What can be done to a memory.
     * @enum {string}
     */
    Action:
      | "forgotten"
      | "restored"
      | "pruned"
      | "unpruned"
      | "pinned"
      | "unpinned"
      | "reviewed"
      | "judged"
      | "displaced"
      | "withdrawn"
      | "reinstated"
      | "edited"
      | "partly_erased";
    /** @description A prompt, or the start of a conversation. */
    AgentTurn: {
      /** @description The host. */
      agent: string;
      /** @description What the model was given. */
      given: components["schemas"]["TurnMemory"][];
      /** @description `start`, `captured`, `machine` for a prompt that the host wrote, or `withheld` during a pause. */
      kind: string;
      /** @description The facts that came from the prompt. */
      learned: components["schemas"]["TurnMemory"][];
      prompt?: components["schemas"]["TurnMemory"] | null;
      /** @description The conversation. */
      thread: string;
      /** @description When it began. */
      time: components["schemas"]["Time"];
    };
    /** @description Some memories, by strength and by use. */
    Bands: {
      /**
       * Format: int64
       * @description How many there are.
       */
      count: number;
      /**
       * Format: int64
       * @description Under 0.1.
       */
      fading: number;
      /**
       * Format: double
       * @description Their mean strength.
       */
      mean: number;
      /**
       * Format: int64
       * @description From 0.3 to 0.8.
       */
      medium: number;
      /**
       * Format: int32
       * @description How often the one most asked for was.
       */
      most_recalls: number;
      /**
       * Format: int64
       * @description How often they were asked for, in all.
       */
      recalls: number;
      /**
       * Format: int64
       * @description How many have a strength of 0.8 or more.
       */
      strong: number;
      /**
       * Format: int64
       * @description From 0.1 to 0.3.
       */
      weak: number;
    };
    /**
     * @description What sort of thing a fact says.
     * @enum {string}
     */
    Category:
      | "preference"
      | "decision"
      | "attribute"
      | "relationship"
      | "event"
      | "plan"
      | "instruction"
      | "health"
      | "identity"
      | "other";
    /** @description The memories that a call changed or, in a dry run, would. Those that were already as asked are left out. */
    Changed: {
      /**
       * @description The spaces that have the same statements, and that the caller's token does not reach.
       * @default []
       */
      beyond?: string[];
      /**
       * @description The first thousand of those that a selection covered, each with the reason.
       * @default []
       */
      covered?: components["schemas"]["Covered"][];
      /**
       * @description Their ids.
       * @default []
       */
      ids?: components["schemas"]["Id"][];
      /**
       * @description What `about` may also mean, and did not cover.
       * @default []
       */
      related?: components["schemas"]["Covered"][];
      /**
       * @description The facts that forgotten ones had replaced. They stay so until that is undone.
       * @default []
       */
      still_replaced?: components["schemas"]["Id"][];
      /**
       * @description What the caller should know.
       * @default []
       */
      warnings?: string[];
    };
    /** @description The groups of entities that are connected, in either direction. */
    Components: {
      /** @description The names in each group, the largest group first. */
      components: string[][];
      /** @description Whether the limit left edges out, so that groups may be missing or belong together. */
      truncated: boolean;
    };
    /** @description A request for the memories that bear on a prompt. */
    Context: {
      as_of?: components["schemas"]["TimeInput"] | null;
      /**
       * @description The block's size in tokens, at four characters each.
       * @default 800
       */
      budget?: number;
      /** @description Memories that the model already has. */
      exclude?: components["schemas"]["Id"][];
      /** @description Which memories to search. */
      filter?: components["schemas"]["Filter"];
      /** @description Reads without reinforcing. */
      peek?: boolean;
      /** @description What the model is about to answer. */
      prompt: string;
      /** @description The conversation that the prompt is in. Only there are its working items shown. */
      thread?: string | null;
    };
    /** @description Text to put in front of a model. */
    ContextBlock: {
      /** @description The hits that it shows, each with its text as shown. */
      hits: components["schemas"]["Hit"][];
      /** @description What the prompt was taken for. */
      kind?: components["schemas"]["PromptKind"];
      /** @description Why it gives what it gives, or nothing. Each hit has its own reason too. */
      reason?: string;
      /** @description The block. It is empty when nothing is relevant. */
      text: string;
      /** @description Why the search may be worse than usual. */
      warnings: string[];
    };
    /** @description One signal's part in a hit's rank. */
    Contribution: {
      /** @description If it is the hit's own share of a signal that also covers the messages around it, the name of that signal. */
      counted_as?: string | null;
      /** @description The signal, in words. The set of signals changes between versions. */
      feature: string;
      /**
       * Format: double
       * @description How strong it is for this hit.
       */
      value: number;
      /**
       * Format: double
       * @description What a unit of it adds to the rank.
       */
      weight: number;
    };
    /** @description A request for a part of a conversation. Without `start` or `around`, it is the last part. */
    Conversation: {
      around?: components["schemas"]["Id"] | null;
      /**
       * @description The most entries to return.
       * @default 100
       */
      limit?: number;
      /** @description How many entries to skip. */
      start?: number | null;
      /** @description Its name. */
      thread: string;
      until?: components["schemas"]["TimeInput"] | null;
    };
    /** @description A message, or another memory of the conversation that did not come from one of its messages. */
    ConversationEntry: {
      /** @description The facts that came from it, also those that went to the personal space. */
      facts: components["schemas"]["FactInSpace"][];
      /** @description The message. */
      memory: components["schemas"]["Memory"];
    };
    /** @description A part of a conversation. Like `show`, it includes what was forgotten, marked as such. */
    ConversationPage: {
      /** @description The first said first. */
      entries: components["schemas"]["ConversationEntry"][];
      /** @description How many entries come before these. */
      start: number;
      /** @description Its title, unless all of its messages are hidden. */
      title?: string | null;
      /** @description How many entries it has in all. */
      total: number;
    };
    /** @description The answer to a correction. */
    Corrected: {
      /** @description The fact that holds now. */
      id: components["schemas"]["Id"];
      /** @description What the caller should know. */
      warnings: string[];
    };
    /** @description A fact in other words. */
    Correction: {
      /** @description The fact's id. */
      id: string;
      /** @description What holds instead. */
      text: string;
    };
    /**
     * @description Why a selection covers a memory.
     * @enum {string}
     */
    Cover: "selected" | "repeat" | "source" | "echo" | "derived" | "related";
    /** @description A memory that a selection covers. */
    Covered: {
      /** @description Its id. */
      id: components["schemas"]["Id"];
      /** @description What sort of thing it is. */
      kind: components["schemas"]["Kind"];
      /** @description Only some of its words are covered, and the rest stays. */
      partial?: boolean;
      /** @description Why it is covered. */
      reason: components["schemas"]["Cover"];
      /** @description Who it came from. */
      role: components["schemas"]["Role"];
      /** @description The space that it is in, if that is another. */
      space?: string | null;
      /** @description Whether it still holds. */
      status?: components["schemas"]["Status"];
      /** @description The first 200 characters of its text or, if it is `partial`, all of the covered words. */
      text: string;
      /** @description When it was said. */
      time: components["schemas"]["Time"];
    };
    /**
     * @description What the user can decide about two facts.
     * @enum {string}
     */
    Decision: "keep" | "both" | "same" | "reopen";
    /** @description Where a space goes. */
    Destination: {
      /** @description The other space's name. The token needs admin access to it too. */
      to: string;
    };
    /** @description Two facts that may contradict each other. */
    Doubt: {
      /** @description The one that was said first. */
      earlier: components["schemas"]["Memory"];
      /** @description The other. */
      later: components["schemas"]["Memory"];
      /** @description Why neither replaced the other. */
      reason: string;
    };
    /** @description The answer to [`Review`]. */
    Doubts: {
      /** @description There are more than these. */
      more: boolean;
      /** @description The last said first. */
      pairs: components["schemas"]["Doubt"][];
    };
    /** @description A relation between two entities. It holds as long as the fact that states it. */
    Edge: {
      /**
       * Format: double
       * @description The fact's confidence, from 0 to 1.
       */
      confidence: number;
      /** @description The id of the fact that states it. */
      fact: components["schemas"]["Id"];
      /**
       * Format: int64
       * @description Its number in the space, which is never reused.
       */
      number: number;
      /** @description The name of the entity that it reaches. */
      object: string;
      /** @description What the one is to the other, such as `lives_in`. */
      predicate: string;
      /** @description Whether it still holds. */
      status: components["schemas"]["Status"];
      /** @description The name of the entity that it leaves. */
      subject: string;
      /** @description When it began to hold. */
      valid_from: components["schemas"]["Time"];
      valid_to?: components["schemas"]["Time"] | null;
    };
    /**
     * @description What a fact that was told as a relation does to the graph.
     * @enum {string}
     */
    EdgeChange: "add" | "replace" | "end";
    /** @description What a statement does to an earlier one. */
    Effect: {
      /** @description What it does. */
      kind: components["schemas"]["EffectKind"];
      /** @description The earlier statement. */
      on: components["schemas"]["Id"];
      /** @description Why, in words. */
      reason: string;
    };
    /**
     * @description What a statement can do to an earlier one.
     * @enum {string}
     */
    EffectKind: "repeats" | "refines" | "updates" | "replaces" | "disputes";
    /** @description The feeling that something was said with. */
    Emotion: {
      /**
       * Format: double
       * @description From 0 to 1.
       */
      intensity: number;
      /** @description Such as `joy` or `frustration`. */
      name: string;
    };
    /** @description A relation that no longer holds. */
    EndRelation: {
      at?: components["schemas"]["TimeInput"] | null;
      /** @description Another entity's name. */
      object: string;
      /** @description Such as `lives_in`. */
      predicate: string;
      /** @description Who says it. */
      speaker?: string | null;
      /** @description An entity's name. "I" is the speaker. */
      subject: string;
    };
    /** @description The answer to [`EndRelation`]. */
    EndedRelation: {
      /** @description The edges that ended. */
      ended: components["schemas"]["Edge"][];
      /** @description The fact that says so. Forgetting it brings the edges back. */
      fact: components["schemas"]["Id"];
    };
    /** @description A person, place or thing that facts relate. */
    Entity: {
      /** @description Its other names, among them those of entities that were merged into it. */
      aliases: string[];
      /**
       * Format: int64
       * @description How often the facts that were read name it.
       */
      mentions: number;
      /** @description Its name, as first spelled. */
      name: string;
      /**
       * Format: int64
       * @description Its number in the space, which is never reused.
       */
      number: number;
    };
    /** @description A request to erase one person's account. */
    EraseAccount: {
      /** @description Only says what would go. */
      dry_run?: boolean;
      /** @description The name on their tokens, or that of their space. */
      person: string;
    };
    /** @description The answer to an erasure. */
    Erased: {
      /** @description The spaces that have the same statements, and that the caller's token does not reach. */
      beyond?: string[];
      /** @description In a dry run, the first thousand memories that would go or lose words. */
      covered?: components["schemas"]["Covered"][];
      /**
       * Format: int64
       * @description How many memories are gone or have lost words or, in a dry run, would.
       */
      erased: number;
      /** @description What `about` may also mean. It is erased only when the selection names it as `related`. */
      related?: components["schemas"]["Covered"][];
      /** @description False if the store's files may still hold their bytes. */
      scrubbed: boolean;
      /** @description The messages in the spaces `beyond` that still hold the words of an erased fact. */
      sources?: components["schemas"]["Id"][];
      /** @description The other spaces in which memories are gone or have lost words. */
      spaces?: string[];
      /** @description The facts that erased ones had replaced. They stay so until that is undone. */
      still_replaced?: components["schemas"]["Id"][];
      /** @description What may be left, and what to do. */
      warnings: string[];
    };
    /** @description What went with an account or, in a dry run, would. */
    ErasedAccount: {
      /**
       * Format: int64
       * @description How many memories are gone or have lost words, there and in teams' spaces.
       */
      erased: number;
      /** @description The spaces in which they wrote for someone else. Those memories stay, without an author. */
      kept: string[];
      /** @description False if the store's files may still hold the bytes. */
      scrubbed: boolean;
      /** @description Their own spaces, which are gone. */
      spaces: string[];
      /**
       * Format: int64
       * @description How many tokens were revoked and lost their name.
       */
      tokens: number;
      /** @description What may be left, and what to do. */
      warnings: string[];
    };
    /** @description What went wrong, and what to do about it. */
    Error: {
      /** @description The kind of error. */
      code: components["schemas"]["ErrorCode"];
      /** @description The field of the request that is at fault. */
      field?: string | null;
      /** @description The next step. */
      hint?: string | null;
      /** @description The cause. */
      message: string;
    };
    /**
     * @description The kind of an error. Codes are stable; messages are not.
     * @enum {string}
     */
    ErrorCode:
      | "invalid_input"
      | "too_large"
      | "not_found"
      | "conflict"
      | "unauthorized"
      | "forbidden"
      | "busy"
      | "unavailable"
      | "newer_format"
      | "not_a_store"
      | "corrupt"
      | "io"
      | "model_unavailable"
      | "internal";
    /** @description Something that was done to a memory. */
    Event: {
      /** @description What. */
      action: components["schemas"]["Action"];
      /** @description When. */
      at: components["schemas"]["Time"];
      /** @description The person whose token did it. */
      by?: string | null;
    };
    /** @description A request for the graph, or for the part around one entity. */
    Explore: {
      /** @default null */
      as_of?: components["schemas"]["TimeInput"] | null;
      /**
       * @description How many edges away from it to go, in either direction.
       * @default 1
       */
      depth?: number;
      /**
       * @description The entity to start from, by any of its names. Without one, the whole graph is read.
       * @default null
       */
      entity?: string | null;
      /**
       * @description Which facts' edges to read.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description Also the edges that no longer hold.
       * @default false
       */
      history?: boolean;
      /**
       * @description The most edges to read.
       * @default 50000
       */
      limit?: number;
    };
    /** @description What a fact has beyond other memories. */
    Fact: {
      /**
       * @description It may say that something has changed.
       * @default false
       */
      announces_change?: boolean;
      /**
       * @description What sort of thing it says.
       * @default other
       */
      category?: components["schemas"]["Category"];
      /**
       * Format: double
       * @description From 0 to 1.
       * @default 0
       */
      confidence?: number;
      /**
       * @description The facts that may contradict it.
       * @default []
       */
      disputed_with?: components["schemas"]["Id"][];
      /** @default null */
      due?: components["schemas"]["Time"] | null;
      /** @default null */
      edge?: components["schemas"]["EdgeChange"] | null;
      /** @default null */
      emotion?: components["schemas"]["Emotion"] | null;
      /** @default null */
      ended_at?: components["schemas"]["Time"] | null;
      /**
       * @description It holds until it is replaced, and does not fade: who someone is, their health, their rules and the like.
       * @default false
       */
      enduring?: boolean;
      /** @default null */
      merged_into?: components["schemas"]["Id"] | null;
      /**
       * @description The value, where known.
       * @default null
       */
      object?: string | null;
      /**
       * @description How it came to be a fact.
       * @default told
       */
      origin?: components["schemas"]["Origin"];
      /**
       * @description Its words as they were said, if its text is a translation.
       * @default null
       */
      original?: string | null;
      /**
       * @description What it says of the subject, where known.
       * @default null
       */
      predicate?: string | null;
      /**
       * @description For a short answer, the question with which its text begins. Those words are not the speaker's.
       * @default null
       */
      question?: string | null;
      /** @default null */
      repeated_at?: components["schemas"]["Time"] | null;
      /**
       * Format: int32
       * @description How often it was said again.
       * @default 0
       */
      repeats?: number;
      /** @default null */
      replaced_by?: components["schemas"]["Id"] | null;
      /**
       * @description Whether it is about the person or the project.
       * @default unknown
       */
      scope?: components["schemas"]["Scope"];
      /**
       * @description It tells of health, money, faith or the like, so it is given only where a request needs it.
       * @default false
       */
      sensitive?: boolean;
      /**
       * @description The first twenty messages that state it, beginning with the one that it came from.
       * @default []
       */
      sources?: components["schemas"]["Id"][];
      /**
       * @description It is forgotten, and what it replaces stays replaced.
       * @default false
       */
      still_replaces?: boolean;
      /**
       * @description Who or what it is about, where known.
       * @default null
       */
      subject?: string | null;
      /**
       * @description The subjects of the requests that it bears on, such as `food` or `git`. The names may change.
       * @default []
       */
      topics?: string[];
    };
    /** @description A fact, and where it is kept. */
    FactInSpace: {
      /** @description The fact. */
      memory: components["schemas"]["Memory"];
      /** @description The name of its space. */
      space: string;
    };
    /** @description A page of facts. */
    FactList: {
      /** @description The last said first. */
      facts: components["schemas"]["Memory"][];
      /** @description The cursor of the next page, if there is one. */
      next?: string | null;
    };
    /** @description A request for a page of facts, the last said first. */
    Facts: {
      /**
       * @description Also those that no longer hold.
       * @default false
       */
      all?: boolean;
      /** @default null */
      as_of?: components["schemas"]["TimeInput"] | null;
      /**
       * @description The `next` of the page before.
       * @default null
       */
      cursor?: string | null;
      /**
       * @description Which facts. Its `kinds` are ignored.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description The most to return. A page may be shorter without being the last.
       * @default 1000
       */
      limit?: number;
    };
    /** @description Jobs that failed for one cause. They are tried again. */
    FailingJobs: {
      /** @description Why they last failed. */
      cause: string;
      /**
       * Format: int64
       * @description How many.
       */
      count: number;
      /** @description What they are to do, such as `embed`. */
      kind: string;
    };
    /** @description The body of every error. */
    Failure: {
      /** @description What went wrong. */
      error: components["schemas"]["Error"];
    };
    /** @description Narrows a read or a deletion. A memory must meet every condition that is set. */
    Filter: {
      /**
       * @description With this agent.
       * @default null
       */
      agent?: string | null;
      /**
       * @description Written with this person's token.
       * @default null
       */
      author?: string | null;
      /**
       * @description Of any of these kinds.
       * @default []
       */
      kinds?: components["schemas"]["Kind"][];
      /**
       * @description With each of these keys in its metadata, or in that of a fact's message. A value is a string, a number or a
       *     boolean, compared as text, or a list of them of which any may match.
       */
      metadata?: Record<string, unknown>;
      /**
       * @description From any of these roles. A fact has the role `user`.
       * @default []
       */
      roles?: components["schemas"]["Role"][];
      /** @default null */
      since?: components["schemas"]["TimeInput"] | null;
      /**
       * @description Said by this speaker.
       * @default null
       */
      speaker?: string | null;
      /**
       * @description With all of these tags.
       * @default []
       */
      tags?: string[];
      /**
       * @description In this thread.
       * @default null
       */
      thread?: string | null;
      /** @default null */
      until?: components["schemas"]["TimeInput"] | null;
    };
    /** @description A request for the paths between two entities. */
    FindPaths: {
      as_of?: components["schemas"]["TimeInput"] | null;
      /**
       * @description The most edges in a path.
       * @default 3
       */
      depth?: number;
      /** @description Which facts' edges to follow. */
      filter?: components["schemas"]["Filter"];
      /** @description Where they start. */
      from: string;
      /**
       * @description The most paths to return.
       * @default 20
       */
      limit?: number;
      /** @description Where they end. */
      to: string;
      /** @description Also follows edges against their direction. */
      undirected?: boolean;
    };
    /** @description A memory's forgetting curve. */
    Forecast: {
      fades_at?: components["schemas"]["Time"] | null;
      /** @description The point for the time of reading, which is also among the others. */
      now: components["schemas"]["ForecastPoint"];
      /** @description From its last use until it has faded, and at least two weeks from now. */
      points: components["schemas"]["ForecastPoint"][];
    };
    /** @description A memory's strength at one time. */
    ForecastPoint: {
      /**
       * Format: double
       * @description From 0 to 1.
       */
      strength: number;
      /** @description When. */
      time: components["schemas"]["Time"];
    };
    /** @description The forms of what a memory states. */
    Forms: {
      /** @description The first thousand, with the memory itself and with hidden ones, in the spaces that the caller may read. */
      forms: components["schemas"]["Covered"][];
    };
    /** @description A memory in a block. */
    GivenHit: {
      /** @description The memory, with its text as shown. */
      hit: components["schemas"]["Hit"];
      /** @description It is from the team's server. */
      on_server: boolean;
      /** @description The name of its space. */
      space: string;
    };
    /** @description A space's graph, or a part of it. */
    Graph: {
      /** @description By number or, around an entity, the nearest first. */
      edges: components["schemas"]["Edge"][];
      /** @description The entities that the edges join, by number. */
      entities: components["schemas"]["Entity"][];
      /** @description Whether the limit left edges out. */
      truncated: boolean;
    };
    /** @description Counts that describe a graph. */
    GraphStats: {
      /**
       * Format: int64
       * @description The groups that the edges that hold form.
       */
      components: number;
      /**
       * Format: int64
       * @description The edges that hold.
       */
      edges: number;
      /**
       * Format: int64
       * @description The edges that no longer hold.
       */
      ended_edges: number;
      /**
       * Format: int64
       * @description The entities, also those whose edges have all ended.
       */
      entities: number;
      /**
       * Format: int64
       * @description How many entities the largest has.
       */
      largest_component: number;
      /** @description Whether the limit left edges out of these counts. */
      truncated: boolean;
    };
    /** @description How the memories that a read can find spread over time. */
    Growth: {
      /** @description The days on which any was said, the earliest first. */
      days: components["schemas"]["GrowthDay"][];
    };
    /** @description What was said on one day. */
    GrowthDay: {
      /** @description The day on the speaker's calendar, such as `2026-03-01`. */
      day: string;
      /** @description How many memories, by kind. */
      kinds: {
        [key: string]: number;
      };
    };
    /** @description The server is well. */
    Health: {
      /** @description `ok` or, in `/health`, which also has the fields that other systems' clients read, `healthy`. */
      status: string;
      /** @description Heirloom's version. */
      version: string;
    };
    /** @description A forgotten part of a message. */
    HiddenPart: {
      /** @description When it was forgotten. */
      at: components["schemas"]["Time"];
      /** @description The byte after its last. */
      end: number;
      /** @description Its first byte in the text. */
      start: number;
    };
    /** @description A memory, and the facts before and after it. */
    History: {
      /** @description It goes on past the 200 nearest versions. */
      truncated: boolean;
      /** @description In the order in which they were said. */
      versions: components["schemas"]["Version"][];
    };
    /** @description A memory that was found. */
    Hit: {
      /** @description The agent that took part. */
      agent?: string | null;
      /** @description In a block: the assistant's answer to it, as shown. */
      answer?: string | null;
      /** @description On request, what its rank is made of, the largest part first. */
      explanation?: components["schemas"]["Contribution"][];
      /** @description The memory's id. */
      id: components["schemas"]["Id"];
      /** @description What sort of thing it is. */
      kind: components["schemas"]["Kind"];
      /** @description Whatever else the caller gave. */
      metadata: Record<string, unknown>;
      /** @description In a block: the question or request that it answers, as shown. */
      question?: string | null;
      /** @description In a block: why it was given. */
      reason?: string | null;
      /** @description The caller's id of the message that it is, or came from. */
      ref?: string | null;
      /** @description Who it came from. */
      role: components["schemas"]["Role"];
      /** @description In a block: it is the user's own standing instruction, and is presented as such. */
      rule?: boolean;
      /**
       * Format: double
       * @description How well it fits, from 0 to 1. It never rises down the list.
       */
      score: number;
      /** @description The name of whoever said it. */
      speaker?: string | null;
      /** @description Whether it still holds. */
      status: components["schemas"]["Status"];
      /** @description Its labels. */
      tags: string[];
      /** @description Its text or, of a long one, the passage that matched. */
      text: string;
      /** @description The conversation. */
      thread?: string | null;
      /** @description When it was said. */
      time: components["schemas"]["Time"];
      /** @description It states a fact of low confidence. */
      uncertain?: boolean;
    };
    /** @description Something that went wrong in a hook. */
    HookFault: {
      /** @description What. */
      cause: string;
      /** @description When it last happened. */
      time: components["schemas"]["Time"];
      /**
       * Format: int32
       * @description How often.
       */
      times: number;
    };
    /** @description How the hooks on the server's own machine fare. */
    HookHealth: {
      /** @description The last failures, the latest first. */
      faults: components["schemas"]["HookFault"][];
      last_run?: components["schemas"]["Time"] | null;
      /** @description Capture is paused. */
      paused: boolean;
      /** @description How many the store refused. */
      refused: number;
      /** @description How many captures wait for the store to take them. */
      waiting: number;
    };
    /**
     * Format: uuid
     * @description A memory's id: a UUID derived from its identity, so that a copy or a rebuild keeps it.
     */
    Id: string;
    /** @description Who is asking. */
    Identity: {
      token?: components["schemas"]["TokenInfo"] | null;
    };
    /** @description What an import did. */
    Imported: {
      /**
       * Format: int64
       * @description How many of the skipped records were broken.
       */
      broken: number;
      /**
       * Format: int64
       * @description How many the space already had.
       */
      duplicates: number;
      /** @description The first hundred broken records. */
      errors: components["schemas"]["Problem"][];
      /**
       * Format: int64
       * @description How many records were not stored: broken, blank or erased before.
       */
      skipped: number;
      /**
       * Format: int64
       * @description How many memories were new.
       */
      stored: number;
      /** @description The first hundred records that were read, but perhaps not as meant. */
      warnings: components["schemas"]["Problem"][];
    };
    /** @description A new token. */
    IssuedToken: components["schemas"]["TokenInfo"] & {
      /** @description The secret. Only its hash is stored, so it cannot be shown again. */
      token: string;
    };
    /** @description The slow work that a space still owes. */
    Jobs: {
      /** @description Those that have failed at least once, by cause. */
      failing_jobs: components["schemas"]["FailingJobs"][];
      /**
       * Format: int64
       * @description How many there are.
       */
      pending_jobs: number;
    };
    /**
     * @description What sort of thing a memory is.
     * @enum {string}
     */
    Kind: "episode" | "fact" | "note" | "working";
    /** @description What some work did to a space's facts. */
    Learned: {
      /**
       * Format: int64
       * @description How many came into dispute.
       */
      disputed: number;
      /**
       * Format: int64
       * @description How many statements were found in messages.
       */
      extracted: number;
      /**
       * Format: int64
       * @description How many facts turned out to repeat others.
       */
      merged: number;
      /**
       * Format: int64
       * @description How many whole messages became facts.
       */
      promoted: number;
      /**
       * Format: int64
       * @description How many were changed or ended by later ones.
       */
      replaced: number;
    };
    /** @description A request for a page of memories, the last said first. */
    List: {
      /**
       * @description Also those that were forgotten or replaced, or have expired.
       * @default false
       */
      all?: boolean;
      /**
       * @description The `next` of the page before.
       * @default null
       */
      cursor?: string | null;
      /**
       * @description Which memories.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description Only those that were forgotten.
       * @default false
       */
      forgotten?: boolean;
      /**
       * @description The most to return.
       * @default 50
       */
      limit?: number;
    };
    /** @description A stored memory. */
    Memory: {
      /** @description The agent that took part. */
      agent?: string | null;
      /** @description The person whose token wrote it. */
      author?: string | null;
      /** @description What was done to it, oldest first. */
      events: components["schemas"]["Event"][];
      expires_at?: components["schemas"]["Time"] | null;
      fact?: components["schemas"]["Fact"] | null;
      forgotten_at?: components["schemas"]["Time"] | null;
      /** @description The parts of its text that were forgotten. Only a read that shows hidden memories has them. */
      hidden?: components["schemas"]["HiddenPart"][];
      /** @description Heirloom's id. */
      id: components["schemas"]["Id"];
      /**
       * Format: double
       * @description From 0 to 1.
       */
      importance: number;
      /**
       * Format: int32
       * @description How often it was put in front of a model unasked.
       */
      injections: number;
      /** @description What sort of thing it is. */
      kind: components["schemas"]["Kind"];
      last_recalled_at?: components["schemas"]["Time"] | null;
      /** @description Whatever else the caller gave. */
      metadata: Record<string, unknown>;
      /** @description "I" in it is the person whose space this is, whoever wrote it. */
      of_owner?: boolean;
      /** @description It does not fade. */
      pinned: boolean;
      /**
       * Format: int32
       * @description How often someone asked for it.
       */
      recalls: number;
      /** @description When Heirloom learned it. */
      recorded_at: components["schemas"]["Time"];
      /** @description The caller's id of the message that it is, or came from. */
      ref?: string | null;
      /** @description Who it came from. */
      role: components["schemas"]["Role"];
      /** @description Who named `ref`. */
      source?: string | null;
      /** @description The name of whoever said it. */
      speaker?: string | null;
      /** @description Whether it still holds. */
      status: components["schemas"]["Status"];
      /**
       * Format: double
       * @description How vivid it is at the time of reading, from 0 to 1. It is computed, so an export does not have it.
       */
      strength?: number | null;
      /** @description Labels to filter by. */
      tags: string[];
      /** @description Its text, with secrets masked. */
      text: string;
      /** @description The conversation. */
      thread?: string | null;
      /** @description It is volunteered only within its own thread. */
      thread_only: boolean;
      /** @description When it was said. */
      time: components["schemas"]["Time"];
      /** @description When it began to hold: when it was said, unless it names another time. */
      valid_from: components["schemas"]["Time"];
      valid_to?: components["schemas"]["Time"] | null;
    };
    /** @description A decision that a name stands for an entity. */
    MergeEntities: {
      /** @description Another entity, or a name that is new. */
      alias: string;
      /** @description The entity that keeps its name. It must exist. */
      keep: string;
    };
    /** @description The answer to a merge. */
    Merged: {
      /**
       * Format: int64
       * @description How many both spaces had.
       */
      duplicates: number;
      /**
       * Format: int64
       * @description How many memories moved.
       */
      moved: number;
      /** @description What became of its notebooks. */
      warnings?: string[];
    };
    /** @description One message, with `text` or `content`, or one item of a chat SDK's. Unknown fields join its metadata. */
    Message: {
      /** @description The agent that took part. */
      agent?: string | null;
      /** @description In place of `text`: a string, or a list of blocks of which the text is kept. */
      content?: string | unknown[] | null;
      /** @description The caller's own id, unique within the thread. It comes back as `ref`. */
      id?: string | number | null;
      /**
       * Format: double
       * @description From 0 to 1.
       */
      importance?: number | null;
      /** @description Anything else. It is kept and returned, not searched. */
      metadata?: Record<string, unknown> | null;
      /** @description Who it came from. Other programs' words, such as `human` and `model`, are understood. */
      role?: components["schemas"]["Role"] | (string | null);
      /** @description Who named the ids, such as `hook`. Sources that give one message different ids store it once. */
      source?: string | null;
      /** @description The name of whoever said it. */
      speaker?: string | null;
      /** @description Labels to filter by. */
      tags?: string[] | null;
      /** @description What was said. */
      text?: string | null;
      /** @description The conversation. */
      thread?: string | number | null;
      time?: components["schemas"]["TimeInput"] | null;
    };
    /** @description A conversation to record. */
    Messages: {
      /** @description The agent that took part, for the messages that name none. */
      agent?: string | null;
      /** @description At most 10,000, in Heirloom's form or as OpenAI's, Anthropic's or LangChain's SDK gives them. */
      messages: components["schemas"]["Message"][];
      /** @description Metadata to add to each message. Its own keys win. */
      metadata?: Record<string, unknown>;
      /** @description The user's name, for their messages that name no speaker. */
      speaker?: string | null;
      /** @description Labels to add to each message. */
      tags?: string[];
      /** @description The conversation. With it, the whole history may be sent at each turn, and only what is new is stored. */
      thread?: string | null;
    };
    /**
     * @description Which signals recall uses.
     * @enum {string}
     */
    Method: "hybrid" | "keyword" | "vector" | "agentic";
    /** @description A request for a token. Give either `spaces` or `all_spaces`. */
    NewToken: {
      /** @description What they may do. */
      access: components["schemas"]["Access"];
      /** @description Every space, now and later. With admin access, it also manages tokens. */
      all_spaces?: boolean;
      /** @description Its spaces are the holder's own. A space that is named after them is so without this. */
      owner?: boolean;
      /** @description Who holds it. Their writes are recorded under this name. */
      person: string;
      /** @description Where they may do it. These spaces need not exist yet. */
      spaces?: string[];
    };
    /** @description The request of a call that takes nothing. */
    Nothing: Record<string, unknown>;
    /**
     * @description How something came to be a fact.
     * @enum {string}
     */
    Origin: "told" | "extracted" | "proposed" | "promoted" | "accepted";
    /**
     * @description What became of a statement.
     * @enum {string}
     */
    Outcome: "stored" | "duplicate" | "replaced" | "review";
    /** @description Whose a space is. */
    Owner: {
      /** @description That person's name, if it is known. */
      person?: string | null;
      /** @description What any token writes without a `speaker` is about one person. */
      personal: boolean;
      /** @description This is settled. Otherwise it is inferred from the tokens that use the space, and may change with them. */
      settled: boolean;
    };
    /** @description A page of memories. */
    Page: {
      /** @description The last said first. */
      memories: components["schemas"]["Memory"][];
      /** @description The cursor of the next page, if there is one. */
      next?: string | null;
    };
    /** @description Which part of a list to give. */
    Paging: {
      /** @description The `next` of the page before. */
      cursor?: string | null;
      /** @description The most to return. Without it, all. */
      limit?: number | null;
    };
    /** @description The paths that were found. */
    Paths: {
      /** @description The shortest first. None visits an entity twice. */
      paths: components["schemas"]["Edge"][][];
      /** @description Whether a bound ended the search, so that there may be more. */
      truncated: boolean;
    };
    /** @description What the hooks would give. */
    Preview: {
      prompt?: components["schemas"]["PreviewBlock"] | null;
      /** @description The spaces of this store that were read. */
      spaces: string[];
      /** @description When the conversation starts. */
      start: components["schemas"]["PreviewBlock"];
      /** @description What could not be read. */
      warnings: string[];
    };
    /** @description One hook's answer. */
    PreviewBlock: {
      /** @description The memories in it. */
      hits: components["schemas"]["GivenHit"][];
      /** @description Why a prompt is given that. */
      reason: string;
      /** @description The text for the model, which may be empty. */
      text: string;
    };
    /** @description A new conversation with an agent. */
    PreviewRequest: {
      /** @description The most tokens to give with the prompt. Without it, as many as the hooks are set to. */
      budget?: number | null;
      /** @description `claude-code`, which is the default, or `codex`. A rule that the host's own files state is not given. */
      host?: string | null;
      /** @description Its first prompt. */
      prompt?: string | null;
    };
    /** @description Something wrong with one record. */
    Problem: {
      /** @description What is wrong. */
      cause: string;
      /** @description The file inside the folder or archive that was imported. */
      file?: string | null;
      /**
       * Format: int64
       * @description Where the record is, counted from 1. It is 0 if the problem is with a whole file.
       */
      line: number;
    };
    /** @description A request for a person's profile. */
    Profile: {
      /**
       * @description Its size in tokens, at four characters each.
       * @default 400
       */
      budget?: number;
      /**
       * @description Whose. Without a name it is the space's owner, else the token's holder, else the only or the unnamed speaker.
       * @default null
       */
      speaker?: string | null;
      /**
       * @description The conversation that it is for. Only there is what was said "for now" shown.
       * @default null
       */
      thread?: string | null;
    };
    /** @description A person's profile. */
    ProfileBlock: {
      /** @description The facts that it shows, in its order. */
      facts: components["schemas"]["Memory"][];
      /**
       * Format: int64
       * @description How many more were considered, and did not fit the budget.
       */
      left_out: number;
      /** @description Up to twenty other people who have facts in the space. */
      others: string[];
      /** @description Whose it is, if they have a name. */
      speaker?: string | null;
      /** @description The block to put in front of a model. It is empty when there is nothing to say. */
      text: string;
    };
    /**
     * @description What sort of prompt a block is for.
     * @enum {string}
     */
    PromptKind: "chore" | "request" | "question";
    /** @description A request to forget what has faded. */
    Prune: {
      /**
       * Format: double
       * @description Memories weaker than this are forgotten.
       * @default 0.05
       */
      below?: number;
      /**
       * @description Only says what would be done.
       * @default false
       */
      dry_run?: boolean;
      /**
       * @description Which memories to consider.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description Brings back what earlier prunes forgot, instead.
       * @default false
       */
      undo?: boolean;
    };
    /** @description What a prune did, or would do. */
    Pruned: {
      /**
       * Format: int64
       * @description How many memories were forgotten or, with `undo`, brought back.
       */
      count: number;
      /** @description The first twenty of them. */
      examples: components["schemas"]["Memory"][];
    };
    /** @description A search. */
    Recall: {
      as_of?: components["schemas"]["TimeInput"] | null;
      /** @description Says why each hit ranks where it does. */
      explain?: boolean;
      /** @description Which memories to search. */
      filter?: components["schemas"]["Filter"];
      /** @description Also finds what was replaced or has expired. */
      history?: boolean;
      /**
       * @description The most hits to return.
       * @default 10
       */
      k?: number;
      /** @description Which signals to use. */
      method?: components["schemas"]["Method"];
      /** @description Reads without reinforcing. */
      peek?: boolean;
      /** @description Any text. It has no syntax. */
      query: string;
    };
    /** @description What a search found. */
    Recalled: {
      /** @description Best first. */
      hits: components["schemas"]["Hit"][];
      /** @description The method that was used: `keyword` if no model could help. */
      method: components["schemas"]["Method"];
      /** @description Why the search may be worse than usual. */
      warnings: string[];
    };
    /** @description What became of some messages. */
    Recorded: {
      /**
       * Format: int64
       * @description How many the space already had.
       */
      duplicates: number;
      /**
       * Format: int64
       * @description How many came with a known id and a new text, which took the old one's place.
       */
      edited?: number;
      /** @description For each message in order, the id that it is stored under, or null if it was skipped. */
      ids: (components["schemas"]["Id"] | null)[];
      /**
       * Format: int64
       * @description How many said nothing, or had been erased.
       */
      skipped: number;
      /**
       * Format: int64
       * @description How many were new.
       */
      stored: number;
      /** @description What the caller should know, such as an id that came again with another text. */
      warnings: string[];
    };
    /** @description A question for the LLM to answer from memory. */
    Reflect: {
      as_of?: components["schemas"]["TimeInput"] | null;
      /** @description Which memories to answer from. */
      filter?: components["schemas"]["Filter"];
      /** @description Any text. */
      question: string;
    };
    /** @description The answer to [`Reflect`]. It is a model's wording, and is never stored. */
    Reflection: {
      /** @description The answer. Null if no memory was found to answer from. */
      answer?: string | null;
      /** @description The memories that it cites. */
      citations: components["schemas"]["Hit"][];
      /** @description Why it may be worse than usual. */
      warnings: string[];
    };
    /** @description The answer to a merge or a split. */
    Regrouped: {
      /** @description That name. */
      alias: string;
      /** @description False if all was already as asked. */
      changed: boolean;
      /**
       * Format: int64
       * @description How many ends of edges moved, hidden ones too.
       */
      edges: number;
      /** @description The entity that gained or lost a name. */
      entity: string;
    };
    /** @description A relation to state. */
    Relate: {
      at?: components["schemas"]["TimeInput"] | null;
      /** @description Another entity's name. */
      object: string;
      /** @description Its fact never fades. */
      pin?: boolean;
      /** @description Such as `lives_in`. */
      predicate: string;
      /** @description Ends the subject's edges that have this predicate and another object. */
      replace?: boolean;
      /** @description Who says it. */
      speaker?: string | null;
      /** @description An entity's name. "I" is the speaker. */
      subject: string;
    };
    /** @description The answer to [`Relate`]. */
    Related: {
      /** @description The edge that states the relation. */
      edge: components["schemas"]["Edge"];
      /** @description The edges that it ended. */
      ended: components["schemas"]["Edge"][];
      /** @description What became of the statement. */
      outcome: components["schemas"]["Outcome"];
    };
    /** @description Something to remember, as a fact or as a working item. */
    Remember: {
      /** @description The agent that took part. */
      agent?: string | null;
      at?: components["schemas"]["TimeInput"] | null;
      /**
       * Format: double
       * @description From 0 to 1.
       */
      importance?: number | null;
      /** @description Anything else. It is kept and returned, not searched. */
      metadata?: Record<string, unknown>;
      /** @description It never fades. */
      pin?: boolean;
      /** @description Who "I" is. */
      speaker?: string | null;
      /** @description Labels to filter by. */
      tags?: string[];
      /** @description A short statement. */
      text: string;
      /** @description The conversation. */
      thread?: string | null;
      /**
       * Format: int64
       * @description It expires this long after it was said.
       */
      ttl_seconds?: number | null;
      /** @description A scratch memory of `thread` instead of a fact. It expires, and newer ones push it out. */
      working?: boolean;
    };
    /** @description The answer to [`Remember`]. */
    Remembered: {
      /** @description The facts that it may contradict. */
      disputed_with?: components["schemas"]["Id"][];
      /** @description The memory that holds the statement. */
      id: components["schemas"]["Id"];
      /** @description What became of it. */
      outcome: components["schemas"]["Outcome"];
      /** @description The earlier facts that it changed or ended. */
      replaced?: components["schemas"]["Id"][];
      replaced_by?: components["schemas"]["Id"] | null;
      /** @description What the caller should know. */
      warnings?: string[];
    };
    /** @description The answer to a rename. */
    Renamed: {
      /** @description The space's name now. */
      name: string;
    };
    /** @description A request for the pairs of facts that may contradict each other. */
    Review: {
      /**
       * @description The most to return.
       * @default 50
       */
      limit?: number;
    };
    /**
     * @description Who a message came from.
     * @enum {string}
     */
    Role: "user" | "assistant" | "system" | "tool";
    /** @description A fact that tells an agent how to work. */
    Rule: {
      /** @description The hosts that are not given it, because their own files say the opposite. */
      contradicted_in: string[];
      /** @description The fact. */
      memory: components["schemas"]["Memory"];
      /** @description It is from the team's server. */
      on_server: boolean;
      /** @description The hosts that are not given it, because their own files say it. */
      repeated_in: string[];
      /** @description The name of its space. */
      space: string;
    };
    /** @description The rules of a space and, for a project, of the personal space and the team. */
    RuleList: {
      /** @description By space, the newest first. */
      rules: components["schemas"]["Rule"][];
      /** @description What could not be read. */
      warnings: string[];
    };
    /**
     * @description What a statement is about.
     * @enum {string}
     */
    Scope: "person" | "project" | "unknown";
    /**
     * @description Some memories: by id, by `about` and `filter`, or all of a space. Exactly one of the three must be given.
     *
     *     Forgetting, restoring and erasing reach every form of what is selected: a message's facts, a fact's sentence, the
     *     assistant's echoes and the digests that quote them.
     */
    Selection: {
      /**
       * @description The facts and sentences that hold every word of this.
       * @default null
       */
      about?: string | null;
      /**
       * @description The whole space.
       * @default false
       */
      all?: boolean;
      /**
       * @description Only says what would be covered.
       * @default false
       */
      dry_run?: boolean;
      /**
       * @description All memories that meet this. It also narrows `about`.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description Ids, or their first six or more digits.
       * @default []
       */
      ids?: string[];
      /**
       * @description With `about`: the ids of those memories, of the `related` ones in a preview, that are covered too.
       * @default []
       */
      related?: string[];
    };
    /** @description Says whose a space is. */
    SetOwner: {
      /**
       * @description The person that it belongs to, by the name that their tokens have or will have.
       * @default null
       */
      person?: string | null;
      /**
       * @description It is a team's, so each token's holder has facts of their own. Give this or `person`.
       * @default false
       */
      team?: boolean;
    };
    /** @description The user's decision about a fact. It goes before the rules, and a later decision goes before it. */
    Settle: {
      /** @description What holds. */
      decision: components["schemas"]["Decision"];
      /** @description The id of the fact, or of the message that states it. */
      id: string;
      /** @description The other fact. Without it, all that this one is replaced by, merged into or in dispute with. */
      other?: string | null;
    };
    /** @description A memory on a team's server. */
    SharedCopy: {
      /** @description The copy, as the team sees it. */
      copy: components["schemas"]["Memory"];
      /** @description The id of the memory here that it is a copy of. */
      original: components["schemas"]["Id"];
    };
    /** @description What of a space a team can see. */
    Sharing: {
      /** @description The server's copies, the latest first. */
      copies: components["schemas"]["SharedCopy"][];
      /** @description Whether this space is offered to that server. */
      offered: boolean;
      /** @description What this machine shares and with which server, in sentences. Empty if it shares with none. */
      terms: string[];
    };
    /** @description A request for one memory. */
    Show: {
      /** @description Its id, or the first six or more digits. */
      id: string;
    };
    /** @description A request for upkeep. */
    Sleep: {
      /**
       * @description Changes nothing, and says what the reader would make of the next 2,000 messages.
       * @default false
       */
      dry_run?: boolean;
    };
    /** @description What upkeep did. */
    Slept: {
      /**
       * Format: int64
       * @description How many working items have expired since the last sleep.
       */
      expired?: number;
      /** @description What it did to the facts. */
      facts?: components["schemas"]["Learned"];
      /**
       * Format: int64
       * @description How many jobs were finished.
       */
      jobs_done: number;
      /**
       * Format: int64
       * @description How many links were made from facts to the entities that they mention.
       */
      linked: number;
      /**
       * Format: int64
       * @description How many jobs are still owed.
       */
      pending_jobs: number;
      /** @description What could not be done, and why. */
      warnings: string[];
    };
    /** @description The spaces that the caller may read. */
    SpaceList: {
      /** @description The cursor of the next page, if there is one. */
      next?: string | null;
      /** @description The space that hooks on the server's machine read beside a project's, if the caller may read it. */
      personal?: string | null;
      /** @description By name. */
      spaces: components["schemas"]["SpaceSummary"][];
    };
    /** @description A space, in a list of them. */
    SpaceSummary: {
      /**
       * Format: int64
       * @description How many memories it holds, hidden ones too.
       */
      memories: number;
      /** @description Its name. */
      name: string;
    };
    /** @description A request to undo a merge. */
    SplitEntity: {
      /** @description The name that was merged into another. */
      alias: string;
    };
    /** @description Counts that describe a space. */
    Stats: {
      /** @description The pending jobs that have failed at least once, by cause. */
      failing_jobs: components["schemas"]["FailingJobs"][];
      /**
       * Format: int64
       * @description Those that were forgotten or replaced, or have expired.
       */
      hidden: number;
      /** @description The same, by kind. */
      kinds: {
        [key: string]: number;
      };
      /** @description The embedding model in use. */
      model?: string | null;
      /** @description Other models whose vectors the space still holds. */
      other_models: string[];
      /**
       * Format: int64
       * @description Slow work that is still owed.
       */
      pending_jobs: number;
      /** @description The same, by strength. */
      strength: components["schemas"]["Strengths"];
      /**
       * Format: int64
       * @description The memories that a read can find.
       */
      total: number;
    };
    /**
     * @description Whether a memory still holds.
     * @enum {string}
     */
    Status: "current" | "replaced" | "past" | "disputed";
    /** @description How strong the memories that a read can find are. */
    Strengths: {
      /** @description By the agent that took part. Memories without one are under the empty name. */
      agents: {
        [key: string]: components["schemas"]["Bands"];
      };
      /** @description All of them. */
      all: components["schemas"]["Bands"];
      /** @description By kind. */
      kinds: {
        [key: string]: components["schemas"]["Bands"];
      };
    };
    /** @description A request to replace a fact, whatever the rules would say. */
    Supersede: {
      at?: components["schemas"]["TimeInput"] | null;
      /** @description An agent worded the text, so it is not to be presented as the user's own rule. */
      by_agent?: boolean;
      /** @description The id of the fact, or of the message that states it. */
      id: string;
      /** @description What holds instead. */
      text: string;
    };
    /** @description A page of conversations. */
    ThreadList: {
      /** @description The cursor of the next page, if there is one. */
      next?: string | null;
      /** @description The last active first. */
      threads: components["schemas"]["ThreadSummary"][];
    };
    /** @description One conversation. Only the messages that a read can find count. */
    ThreadSummary: {
      /** @description The agent that took part in that message. */
      agent?: string | null;
      /** @description When the last was said. */
      last_time: components["schemas"]["Time"];
      /**
       * Format: int64
       * @description How many messages it has.
       */
      messages: number;
      /** @description The first 200 characters of the user's first message or, if they wrote none, of the first of all. */
      opening: string;
      /** @description Its name. */
      thread: string;
      /** @description The title that its host or its file gave it, or else the start of `opening`. */
      title?: string;
    };
    /** @description A request for a page of conversations, the last active first. */
    Threads: {
      /**
       * @description The `next` of the page before.
       * @default null
       */
      cursor?: string | null;
      /**
       * @description Which messages count. Its `kinds` are ignored.
       * @default {
       *       "agent": null,
       *       "author": null,
       *       "kinds": [],
       *       "since": null,
       *       "speaker": null,
       *       "tags": [],
       *       "thread": null,
       *       "until": null
       *     }
       */
      filter?: components["schemas"]["Filter"];
      /**
       * @description The most to return.
       * @default 50
       */
      limit?: number;
    };
    /** Format: date-time */
    Time: string;
    /** @description RFC 3339, Unix time, or another spelling that leaves no doubt, such as a bare date. */
    TimeInput: Date | string | number;
    /** @description A token, without its secret. */
    TokenInfo: {
      /** @description What they may do. */
      access: components["schemas"]["Access"];
      /** @description It reaches every space. */
      all_spaces: boolean;
      /** @description When it was made. */
      created_at: components["schemas"]["Time"];
      /** @description Names it in lists, and to revoke it. It is no part of the secret. */
      id: string;
      /** @description Those of them that are the holder's own. They may export these, and with write access erase them. */
      owns?: string[];
      /** @description Who holds it. */
      person: string;
      revoked_at?: components["schemas"]["Time"] | null;
      /** @description Where they may do it. */
      spaces: string[];
    };
    /** @description All tokens, revoked ones too. */
    TokenList: {
      /** @description The cursor of the next page, if there is one. */
      next?: string | null;
      /** @description The oldest first. */
      tokens: components["schemas"]["TokenInfo"][];
    };
    /** @description The last turns that the hooks on the server's machine saw. */
    TurnList: {
      /** @description At most 40, the latest first. */
      turns: components["schemas"]["AgentTurn"][];
    };
    /** @description A memory that had a part in a turn. */
    TurnMemory: {
      /** @description Its id. */
      id: components["schemas"]["Id"];
      /** @description It was given with its answer, or with the request that it answers. */
      in_exchange: boolean;
      memory?: components["schemas"]["Memory"] | null;
      /** @description It is from the team's server. */
      on_server: boolean;
      /** @description The name of its space. */
      space: string;
    };
    /** @description One statement in a history. */
    Version: {
      /** @description What it does to earlier ones. */
      effects: components["schemas"]["Effect"][];
      /** @description The statement, with what was done to it. */
      memory: components["schemas"]["Memory"];
    };
    /** @description The digest of a conversation that took place elsewhere. It replaces the same person's earlier one. */
    WorkDigest: {
      /** @description The agent that took part. */
      agent?: string | null;
      /** @description The request, what was done, and the outcome. */
      text: string;
      /** @description The conversation. */
      thread: string;
      time?: components["schemas"]["TimeInput"] | null;
    };
  };
  responses: never;
  parameters: never;
  requestBodies: never;
  headers: never;
  pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

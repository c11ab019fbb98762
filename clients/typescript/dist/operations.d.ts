import { Caller } from "./caller.js";
import type { CallOptions, ChatMessage, Schemas } from "./types.js";
export declare class ClientOperations extends Caller {
    /** List the spaces that the token may read. */
    spaces(options?: CallOptions & {
        cursor?: string;
        limit?: number;
    }): Promise<Schemas["SpaceList"]>;
    /** Describe the caller's own token. */
    whoami(options?: CallOptions): Promise<Schemas["Identity"]>;
    /** List the tokens. It takes an admin of all spaces. */
    tokens(options?: CallOptions & {
        cursor?: string;
        limit?: number;
    }): Promise<Schemas["TokenList"]>;
    /** Make a token. It takes an admin of all spaces. */
    createToken(person: Schemas["NewToken"]["person"], access: Schemas["NewToken"]["access"], options?: CallOptions & Omit<Schemas["NewToken"], "person" | "access">): Promise<Schemas["IssuedToken"]>;
    /** Revoke a token. It takes an admin of all spaces. */
    revokeToken(id: string, options?: CallOptions): Promise<Schemas["TokenInfo"]>;
    /** Erase a person's own spaces, what they wrote in teams' spaces, their tokens and their name. It takes an admin of all spaces. */
    eraseAccount(person: Schemas["EraseAccount"]["person"], options?: CallOptions & Omit<Schemas["EraseAccount"], "person">): Promise<Schemas["ErasedAccount"]>;
}
export declare class SpaceOperations extends Caller {
    /** Record messages. */
    record(messages: readonly ChatMessage[], options?: CallOptions & Omit<Schemas["Messages"], "messages">): Promise<Schemas["Recorded"]>;
    /** List memories, the last said first. */
    memories(options?: CallOptions & Schemas["List"]): Promise<Schemas["Page"]>;
    /** Store a fact or a working item. */
    remember(text: Schemas["Remember"]["text"], options?: CallOptions & Omit<Schemas["Remember"], "text">): Promise<Schemas["Remembered"]>;
    /** Find the memories that best answer a query. */
    recall(query: Schemas["Recall"]["query"], options?: CallOptions & Omit<Schemas["Recall"], "query">): Promise<Schemas["Recalled"]>;
    /** Pack the memories that bear on a prompt into a block for a model. */
    context(prompt: Schemas["Context"]["prompt"], options?: CallOptions & Omit<Schemas["Context"], "prompt">): Promise<Schemas["ContextBlock"]>;
    /** Have the LLM answer a question, citing memories. */
    reflect(question: Schemas["Reflect"]["question"], options?: CallOptions & Omit<Schemas["Reflect"], "question">): Promise<Schemas["Reflection"]>;
    /** Pack what is known of one person into a block for a model. */
    profile(options?: CallOptions & Schemas["Profile"]): Promise<Schemas["ProfileBlock"]>;
    /** Show one memory. */
    show(id: Schemas["Show"]["id"], options?: CallOptions): Promise<Schemas["Memory"]>;
    /** List facts. */
    facts(options?: CallOptions & Schemas["Facts"]): Promise<Schemas["FactList"]>;
    /** Replace a fact outright. */
    supersede(id: Schemas["Supersede"]["id"], text: Schemas["Supersede"]["text"], options?: CallOptions & Omit<Schemas["Supersede"], "id" | "text">): Promise<Schemas["Remembered"]>;
    /** Show the facts before and after a memory, with reasons. */
    history(id: Schemas["Show"]["id"], options?: CallOptions): Promise<Schemas["History"]>;
    /** List the pairs of facts that may contradict each other. */
    review(options?: CallOptions & Schemas["Review"]): Promise<Schemas["Doubts"]>;
    /** Settle a doubtful pair, or undo a replacement or a merge. */
    settle(id: Schemas["Settle"]["id"], decision: Schemas["Settle"]["decision"], options?: CallOptions & Omit<Schemas["Settle"], "id" | "decision">): Promise<Schemas["Changed"]>;
    /** Keep memories from fading. */
    pin(options?: CallOptions & Schemas["Selection"]): Promise<Schemas["Changed"]>;
    /** Let memories fade again. */
    unpin(options?: CallOptions & Schemas["Selection"]): Promise<Schemas["Changed"]>;
    /** Hide memories. */
    forget(options?: CallOptions & Schemas["Selection"]): Promise<Schemas["Changed"]>;
    /** Bring back hidden memories. */
    restore(options?: CallOptions & Schemas["Selection"]): Promise<Schemas["Changed"]>;
    /** Destroy memories. */
    erase(options?: CallOptions & Schemas["Selection"]): Promise<Schemas["Erased"]>;
    /** Forget what has faded, or undo that. */
    prune(options?: CallOptions & Schemas["Prune"]): Promise<Schemas["Pruned"]>;
    /** Read the graph, or the part around an entity. */
    graph(options?: CallOptions & Schemas["Explore"]): Promise<Schemas["Graph"]>;
    /** Count memories and jobs. */
    stats(options?: CallOptions): Promise<Schemas["Stats"]>;
    /** Count pending and failing jobs. */
    jobs(options?: CallOptions): Promise<Schemas["Jobs"]>;
    /** Finish all jobs and tidy up. */
    sleep(options?: CallOptions & Schemas["Sleep"]): Promise<Schemas["Slept"]>;
    /** Say whose space it is. */
    owner(options?: CallOptions): Promise<Schemas["Owner"]>;
    /** Give the space to one person, or to a team. */
    setOwner(options?: CallOptions & Schemas["SetOwner"]): Promise<Schemas["Owner"]>;
    /** State a relation. */
    relate(subject: Schemas["Relate"]["subject"], predicate: Schemas["Relate"]["predicate"], object: Schemas["Relate"]["object"], options?: CallOptions & Omit<Schemas["Relate"], "subject" | "predicate" | "object">): Promise<Schemas["Related"]>;
    /** Say that a relation no longer holds. */
    endRelation(subject: Schemas["EndRelation"]["subject"], predicate: Schemas["EndRelation"]["predicate"], object: Schemas["EndRelation"]["object"], options?: CallOptions & Omit<Schemas["EndRelation"], "subject" | "predicate" | "object">): Promise<Schemas["EndedRelation"]>;
    /** Find the paths between two entities. */
    paths(from: Schemas["FindPaths"]["from"], to: Schemas["FindPaths"]["to"], options?: CallOptions & Omit<Schemas["FindPaths"], "from" | "to">): Promise<Schemas["Paths"]>;
    /** Make a name stand for an entity. */
    mergeEntities(keep: Schemas["MergeEntities"]["keep"], alias: Schemas["MergeEntities"]["alias"], options?: CallOptions): Promise<Schemas["Regrouped"]>;
    /** Undo a merge of entities. */
    splitEntity(alias: Schemas["SplitEntity"]["alias"], options?: CallOptions): Promise<Schemas["Regrouped"]>;
}

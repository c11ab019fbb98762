// Made by tools/generate.ts: run `scripts/test-clients --update` after changing the API.
import { Caller } from "./caller.js";
export class ClientOperations extends Caller {
    /** List the spaces that the token may read. */
    spaces(options = {}) {
        return this.call("GET", "/v1/spaces", { ...options });
    }
    /** Describe the caller's own token. */
    whoami(options = {}) {
        return this.call("GET", "/v1/whoami", { ...options });
    }
    /** List the tokens. It takes an admin of all spaces. */
    tokens(options = {}) {
        return this.call("GET", "/v1/tokens", { ...options });
    }
    /** Make a token. It takes an admin of all spaces. */
    createToken(person, access, options = {}) {
        return this.call("POST", "/v1/tokens", { ...options, person, access });
    }
    /** Revoke a token. It takes an admin of all spaces. */
    revokeToken(id, options = {}) {
        return this.call("DELETE", "/v1/tokens/{id}", { ...options, id });
    }
    /** Erase a person's own spaces, what they wrote in teams' spaces, their tokens and their name. It takes an admin of all spaces. */
    eraseAccount(person, options = {}) {
        return this.call("POST", "/v1/accounts/erase", { ...options, person });
    }
}
export class SpaceOperations extends Caller {
    /** Record messages. */
    record(messages, options = {}) {
        return this.call("POST", "/messages", { ...options, messages });
    }
    /** List memories, the last said first. */
    memories(options = {}) {
        return this.call("POST", "/list", { ...options });
    }
    /** Store a fact or a working item. */
    remember(text, options = {}) {
        return this.call("POST", "/remember", { ...options, text });
    }
    /** Find the memories that best answer a query. */
    recall(query, options = {}) {
        return this.call("POST", "/recall", { ...options, query });
    }
    /** Pack the memories that bear on a prompt into a block for a model. */
    context(prompt, options = {}) {
        return this.call("POST", "/context", { ...options, prompt });
    }
    /** Have the LLM answer a question, citing memories. */
    reflect(question, options = {}) {
        return this.call("POST", "/reflect", { ...options, question });
    }
    /** Pack what is known of one person into a block for a model. */
    profile(options = {}) {
        return this.call("POST", "/profile", { ...options });
    }
    /** Show one memory. */
    show(id, options = {}) {
        return this.call("POST", "/show", { ...options, id });
    }
    /** List facts. */
    facts(options = {}) {
        return this.call("POST", "/facts", { ...options });
    }
    /** Replace a fact outright. */
    supersede(id, text, options = {}) {
        return this.call("POST", "/supersede", { ...options, id, text });
    }
    /** Show the facts before and after a memory, with reasons. */
    history(id, options = {}) {
        return this.call("POST", "/history", { ...options, id });
    }
    /** List the pairs of facts that may contradict each other. */
    review(options = {}) {
        return this.call("POST", "/review", { ...options });
    }
    /** Settle a doubtful pair, or undo a replacement or a merge. */
    settle(id, decision, options = {}) {
        return this.call("POST", "/settle", { ...options, id, decision });
    }
    /** Keep memories from fading. */
    pin(options = {}) {
        return this.call("POST", "/pin", { ...options });
    }
    /** Let memories fade again. */
    unpin(options = {}) {
        return this.call("POST", "/unpin", { ...options });
    }
    /** Hide memories. */
    forget(options = {}) {
        return this.call("POST", "/forget", { ...options });
    }
    /** Bring back hidden memories. */
    restore(options = {}) {
        return this.call("POST", "/restore", { ...options });
    }
    /** Destroy memories. */
    erase(options = {}) {
        return this.call("POST", "/erase", { ...options });
    }
    /** Forget what has faded, or undo that. */
    prune(options = {}) {
        return this.call("POST", "/prune", { ...options });
    }
    /** Read the graph, or the part around an entity. */
    graph(options = {}) {
        return this.call("POST", "/graph", { ...options });
    }
    /** Count memories and jobs. */
    stats(options = {}) {
        return this.call("POST", "/stats", { ...options });
    }
    /** Count pending and failing jobs. */
    jobs(options = {}) {
        return this.call("POST", "/jobs", { ...options });
    }
    /** Finish all jobs and tidy up. */
    sleep(options = {}) {
        return this.call("POST", "/sleep", { ...options });
    }
    /** Say whose space it is. */
    owner(options = {}) {
        return this.call("POST", "/owner", { ...options });
    }
    /** Give the space to one person, or to a team. */
    setOwner(options = {}) {
        return this.call("POST", "/owner/set", { ...options });
    }
    /** State a relation. */
    relate(subject, predicate, object, options = {}) {
        return this.call("POST", "/graph/relate", { ...options, subject, predicate, object });
    }
    /** Say that a relation no longer holds. */
    endRelation(subject, predicate, object, options = {}) {
        return this.call("POST", "/graph/end", { ...options, subject, predicate, object });
    }
    /** Find the paths between two entities. */
    paths(from, to, options = {}) {
        return this.call("POST", "/graph/paths", { ...options, from, to });
    }
    /** Make a name stand for an entity. */
    mergeEntities(keep, alias, options = {}) {
        return this.call("POST", "/graph/merge", { ...options, keep, alias });
    }
    /** Undo a merge of entities. */
    splitEntity(alias, options = {}) {
        return this.call("POST", "/graph/split", { ...options, alias });
    }
}

"""The calls. Made by generate.py: run `scripts/test-clients --update` after changing the API."""

from collections.abc import Iterable, Sequence
from typing import Any

from . import types as t
from ._calls import Call, operation
from ._json import ChatMessage, chat_messages


class ServerOperations:
    @operation
    def spaces(self, *, cursor: str | None = None, limit: int | None = None) -> Call[t.SpaceList]:
        """List the spaces that the token may read.

        cursor: The `next` of the page before.
        limit: The most to return. Without it, all.
        """
        return Call("list_spaces", "GET", "/v1/spaces", {"cursor": cursor, "limit": limit})

    @operation
    def whoami(self) -> Call[t.Identity]:
        """Describe the caller's own token."""
        return Call("whoami", "GET", "/v1/whoami", {})

    @operation
    def tokens(self, *, cursor: str | None = None, limit: int | None = None) -> Call[t.TokenList]:
        """List the tokens. It takes an admin of all spaces.

        cursor: The `next` of the page before.
        limit: The most to return. Without it, all.
        """
        return Call("list_tokens", "GET", "/v1/tokens", {"cursor": cursor, "limit": limit})

    @operation
    def create_token(
        self,
        person: str,
        access: t.Access,
        *,
        all_spaces: bool | None = None,
        owner: bool | None = None,
        spaces: Sequence[str] | None = None,
    ) -> Call[t.IssuedToken]:
        """Make a token. It takes an admin of all spaces.

        person: Who holds it. Their writes are recorded under this name.
        access: What they may do.
        all_spaces: Every space, now and later. With admin access, it also manages tokens.
        owner: Its spaces are the holder's own. A space that is named after them is so without this.
        spaces: Where they may do it. These spaces need not exist yet.
        """
        return Call(
            "create_token",
            "POST",
            "/v1/tokens",
            {"access": access, "all_spaces": all_spaces, "owner": owner, "person": person, "spaces": spaces},
        )

    @operation
    def revoke_token(self, id: str) -> Call[t.TokenInfo]:
        """Revoke a token. It takes an admin of all spaces."""
        return Call("revoke_token", "DELETE", "/v1/tokens/{id}", {"id": id})

    @operation
    def erase_account(self, person: str, *, dry_run: bool | None = None) -> Call[t.ErasedAccount]:
        """Erase a person's own spaces, what they wrote in teams' spaces, their tokens and their name. It takes an
        admin of all spaces.

        person: The name on their tokens, or that of their space.
        dry_run: Only says what would go.
        """
        return Call("erase_account", "POST", "/v1/accounts/erase", {"dry_run": dry_run, "person": person})


class SpaceOperations:
    @operation
    def record(
        self,
        messages: Iterable[ChatMessage],
        *,
        agent: str | None = None,
        metadata: dict[str, Any] | None = None,
        speaker: str | None = None,
        tags: Sequence[str] | None = None,
        thread: str | None = None,
    ) -> Call[t.Recorded]:
        """Record messages.

        messages: At most 10,000, in Heirloom's form or as OpenAI's, Anthropic's or LangChain's SDK gives them.
        agent: The agent that took part, for the messages that name none.
        metadata: Metadata to add to each message. Its own keys win.
        speaker: The user's name, for their messages that name no speaker.
        tags: Labels to add to each message.
        thread: The conversation. With it, the whole history may be sent at each turn, and only what is new is
        stored.
        """
        return Call(
            "messages",
            "POST",
            "/messages",
            {
                "agent": agent,
                "messages": chat_messages(messages),
                "metadata": metadata,
                "speaker": speaker,
                "tags": tags,
                "thread": thread,
            },
        )

    @operation
    def remember(
        self,
        text: str,
        *,
        agent: str | None = None,
        at: t.TimeInput | None = None,
        importance: float | None = None,
        metadata: dict[str, Any] | None = None,
        pin: bool | None = None,
        speaker: str | None = None,
        tags: Sequence[str] | None = None,
        thread: str | None = None,
        ttl_seconds: int | None = None,
        working: bool | None = None,
    ) -> Call[t.Remembered]:
        """Store a fact or a working item.

        text: A short statement.
        agent: The agent that took part.
        at: When it was said. Without it, now.
        importance: From 0 to 1.
        metadata: Anything else. It is kept and returned, not searched.
        pin: It never fades.
        speaker: Who "I" is.
        tags: Labels to filter by.
        thread: The conversation.
        ttl_seconds: It expires this long after it was said.
        working: A scratch memory of `thread` instead of a fact. It expires, and newer ones push it out.
        """
        return Call(
            "remember",
            "POST",
            "/remember",
            {
                "agent": agent,
                "at": at,
                "importance": importance,
                "metadata": metadata,
                "pin": pin,
                "speaker": speaker,
                "tags": tags,
                "text": text,
                "thread": thread,
                "ttl_seconds": ttl_seconds,
                "working": working,
            },
        )

    @operation
    def recall(
        self,
        query: str,
        *,
        as_of: t.TimeInput | None = None,
        explain: bool | None = None,
        filter: t.Filter | None = None,
        history: bool | None = None,
        k: int | None = None,
        method: t.Method | None = None,
        peek: bool | None = None,
    ) -> Call[t.Recalled]:
        """Find the memories that best answer a query.

        query: Any text. It has no syntax.
        as_of: Answers as things stood at this time.
        explain: Says why each hit ranks where it does.
        filter: Which memories to search.
        history: Also finds what was replaced or has expired.
        k: The most hits to return.
        method: Which signals to use.
        peek: Reads without reinforcing.
        """
        return Call(
            "recall",
            "POST",
            "/recall",
            {
                "as_of": as_of,
                "explain": explain,
                "filter": filter,
                "history": history,
                "k": k,
                "method": method,
                "peek": peek,
                "query": query,
            },
        )

    @operation
    def context(
        self,
        prompt: str,
        *,
        as_of: t.TimeInput | None = None,
        budget: int | None = None,
        exclude: Sequence[t.Id] | None = None,
        filter: t.Filter | None = None,
        peek: bool | None = None,
        thread: str | None = None,
    ) -> Call[t.ContextBlock]:
        """Pack the memories that bear on a prompt into a block for a model.

        prompt: What the model is about to answer.
        as_of: Answers as things stood at this time.
        budget: The block's size in tokens, at four characters each.
        exclude: Memories that the model already has.
        filter: Which memories to search.
        peek: Reads without reinforcing.
        thread: The conversation that the prompt is in. Only there are its working items shown.
        """
        return Call(
            "context",
            "POST",
            "/context",
            {
                "as_of": as_of,
                "budget": budget,
                "exclude": exclude,
                "filter": filter,
                "peek": peek,
                "prompt": prompt,
                "thread": thread,
            },
        )

    @operation
    def reflect(
        self, question: str, *, as_of: t.TimeInput | None = None, filter: t.Filter | None = None
    ) -> Call[t.Reflection]:
        """Have the LLM answer a question, citing memories.

        question: Any text.
        as_of: Answers as things stood at this time.
        filter: Which memories to answer from.
        """
        return Call("reflect", "POST", "/reflect", {"as_of": as_of, "filter": filter, "question": question})

    @operation
    def profile(
        self, *, budget: int | None = None, speaker: str | None = None, thread: str | None = None
    ) -> Call[t.ProfileBlock]:
        """Pack what is known of one person into a block for a model.

        budget: Its size in tokens, at four characters each.
        speaker: Whose. Without a name it is the space's owner, else the token's holder, else the only or the
        unnamed speaker.
        thread: The conversation that it is for. Only there is what was said "for now" shown.
        """
        return Call("profile", "POST", "/profile", {"budget": budget, "speaker": speaker, "thread": thread})

    @operation
    def memories(
        self,
        *,
        all: bool | None = None,
        cursor: str | None = None,
        filter: t.Filter | None = None,
        forgotten: bool | None = None,
        limit: int | None = None,
    ) -> Call[t.Page]:
        """List memories, the last said first.

        all: Also those that were forgotten or replaced, or have expired.
        cursor: The `next` of the page before.
        filter: Which memories.
        forgotten: Only those that were forgotten.
        limit: The most to return.
        """
        return Call(
            "list",
            "POST",
            "/list",
            {"all": all, "cursor": cursor, "filter": filter, "forgotten": forgotten, "limit": limit},
        )

    @operation
    def show(self, id: str) -> Call[t.Memory]:
        """Show one memory.

        id: Its id, or the first six or more digits.
        """
        return Call("show", "POST", "/show", {"id": id})

    @operation
    def facts(
        self,
        *,
        all: bool | None = None,
        as_of: t.TimeInput | None = None,
        cursor: str | None = None,
        filter: t.Filter | None = None,
        limit: int | None = None,
    ) -> Call[t.FactList]:
        """List facts.

        all: Also those that no longer hold.
        as_of: Answers as things stood at this time.
        cursor: The `next` of the page before.
        filter: Which facts. Its `kinds` are ignored.
        limit: The most to return. A page may be shorter without being the last.
        """
        return Call(
            "facts", "POST", "/facts", {"all": all, "as_of": as_of, "cursor": cursor, "filter": filter, "limit": limit}
        )

    @operation
    def supersede(
        self, id: str, text: str, *, at: t.TimeInput | None = None, by_agent: bool | None = None
    ) -> Call[t.Remembered]:
        """Replace a fact outright.

        id: The id of the fact, or of the message that states it.
        text: What holds instead.
        at: Since when. Without it, now.
        by_agent: An agent worded the text, so it is not to be presented as the user's own rule.
        """
        return Call("supersede", "POST", "/supersede", {"at": at, "by_agent": by_agent, "id": id, "text": text})

    @operation
    def history(self, id: str) -> Call[t.History]:
        """Show the facts before and after a memory, with reasons.

        id: Its id, or the first six or more digits.
        """
        return Call("history", "POST", "/history", {"id": id})

    @operation
    def review(self, *, limit: int | None = None) -> Call[t.Doubts]:
        """List the pairs of facts that may contradict each other.

        limit: The most to return.
        """
        return Call("review", "POST", "/review", {"limit": limit})

    @operation
    def settle(self, id: str, decision: t.Decision, *, other: str | None = None) -> Call[t.Changed]:
        """Settle a doubtful pair, or undo a replacement or a merge.

        id: The id of the fact, or of the message that states it.
        decision: What holds.
        other: The other fact. Without it, all that this one is replaced by, merged into or in dispute with.
        """
        return Call("settle", "POST", "/settle", {"decision": decision, "id": id, "other": other})

    @operation
    def pin(
        self,
        *,
        about: str | None = None,
        all: bool | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        ids: Sequence[str] | None = None,
        related: Sequence[str] | None = None,
    ) -> Call[t.Changed]:
        """Keep memories from fading.

        about: The facts and sentences that hold every word of this.
        all: The whole space.
        dry_run: Only says what would be covered.
        filter: All memories that meet this. It also narrows `about`.
        ids: Ids, or their first six or more digits.
        related: With `about`: the ids of those memories, of the `related` ones in a preview, that are covered
        too.
        """
        return Call(
            "pin",
            "POST",
            "/pin",
            {"about": about, "all": all, "dry_run": dry_run, "filter": filter, "ids": ids, "related": related},
        )

    @operation
    def unpin(
        self,
        *,
        about: str | None = None,
        all: bool | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        ids: Sequence[str] | None = None,
        related: Sequence[str] | None = None,
    ) -> Call[t.Changed]:
        """Let memories fade again.

        about: The facts and sentences that hold every word of this.
        all: The whole space.
        dry_run: Only says what would be covered.
        filter: All memories that meet this. It also narrows `about`.
        ids: Ids, or their first six or more digits.
        related: With `about`: the ids of those memories, of the `related` ones in a preview, that are covered
        too.
        """
        return Call(
            "unpin",
            "POST",
            "/unpin",
            {"about": about, "all": all, "dry_run": dry_run, "filter": filter, "ids": ids, "related": related},
        )

    @operation
    def forget(
        self,
        *,
        about: str | None = None,
        all: bool | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        ids: Sequence[str] | None = None,
        related: Sequence[str] | None = None,
    ) -> Call[t.Changed]:
        """Hide memories.

        about: The facts and sentences that hold every word of this.
        all: The whole space.
        dry_run: Only says what would be covered.
        filter: All memories that meet this. It also narrows `about`.
        ids: Ids, or their first six or more digits.
        related: With `about`: the ids of those memories, of the `related` ones in a preview, that are covered
        too.
        """
        return Call(
            "forget",
            "POST",
            "/forget",
            {"about": about, "all": all, "dry_run": dry_run, "filter": filter, "ids": ids, "related": related},
        )

    @operation
    def restore(
        self,
        *,
        about: str | None = None,
        all: bool | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        ids: Sequence[str] | None = None,
        related: Sequence[str] | None = None,
    ) -> Call[t.Changed]:
        """Bring back hidden memories.

        about: The facts and sentences that hold every word of this.
        all: The whole space.
        dry_run: Only says what would be covered.
        filter: All memories that meet this. It also narrows `about`.
        ids: Ids, or their first six or more digits.
        related: With `about`: the ids of those memories, of the `related` ones in a preview, that are covered
        too.
        """
        return Call(
            "restore",
            "POST",
            "/restore",
            {"about": about, "all": all, "dry_run": dry_run, "filter": filter, "ids": ids, "related": related},
        )

    @operation
    def erase(
        self,
        *,
        about: str | None = None,
        all: bool | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        ids: Sequence[str] | None = None,
        related: Sequence[str] | None = None,
    ) -> Call[t.Erased]:
        """Destroy memories.

        about: The facts and sentences that hold every word of this.
        all: The whole space.
        dry_run: Only says what would be covered.
        filter: All memories that meet this. It also narrows `about`.
        ids: Ids, or their first six or more digits.
        related: With `about`: the ids of those memories, of the `related` ones in a preview, that are covered
        too.
        """
        return Call(
            "erase",
            "POST",
            "/erase",
            {"about": about, "all": all, "dry_run": dry_run, "filter": filter, "ids": ids, "related": related},
        )

    @operation
    def prune(
        self,
        *,
        below: float | None = None,
        dry_run: bool | None = None,
        filter: t.Filter | None = None,
        undo: bool | None = None,
    ) -> Call[t.Pruned]:
        """Forget what has faded, or undo that.

        below: Memories weaker than this are forgotten.
        dry_run: Only says what would be done.
        filter: Which memories to consider.
        undo: Brings back what earlier prunes forgot, instead.
        """
        return Call("prune", "POST", "/prune", {"below": below, "dry_run": dry_run, "filter": filter, "undo": undo})

    @operation
    def graph(
        self,
        *,
        as_of: t.TimeInput | None = None,
        depth: int | None = None,
        entity: str | None = None,
        filter: t.Filter | None = None,
        history: bool | None = None,
        limit: int | None = None,
    ) -> Call[t.Graph]:
        """Read the graph, or the part around an entity.

        as_of: Answers as things stood at this time.
        depth: How many edges away from it to go, in either direction.
        entity: The entity to start from, by any of its names. Without one, the whole graph is read.
        filter: Which facts' edges to read.
        history: Also the edges that no longer hold.
        limit: The most edges to read.
        """
        return Call(
            "graph",
            "POST",
            "/graph",
            {"as_of": as_of, "depth": depth, "entity": entity, "filter": filter, "history": history, "limit": limit},
        )

    @operation
    def relate(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        at: t.TimeInput | None = None,
        pin: bool | None = None,
        replace: bool | None = None,
        speaker: str | None = None,
    ) -> Call[t.Related]:
        """State a relation.

        subject: An entity's name. "I" is the speaker.
        predicate: Such as `lives_in`.
        object: Another entity's name.
        at: When it was said. Without it, now.
        pin: Its fact never fades.
        replace: Ends the subject's edges that have this predicate and another object.
        speaker: Who says it.
        """
        return Call(
            "graph_relate",
            "POST",
            "/graph/relate",
            {
                "at": at,
                "object": object,
                "pin": pin,
                "predicate": predicate,
                "replace": replace,
                "speaker": speaker,
                "subject": subject,
            },
        )

    @operation
    def end_relation(
        self, subject: str, predicate: str, object: str, *, at: t.TimeInput | None = None, speaker: str | None = None
    ) -> Call[t.EndedRelation]:
        """Say that a relation no longer holds.

        subject: An entity's name. "I" is the speaker.
        predicate: Such as `lives_in`.
        object: Another entity's name.
        at: When it ended. Without it, now.
        speaker: Who says it.
        """
        return Call(
            "graph_end",
            "POST",
            "/graph/end",
            {"at": at, "object": object, "predicate": predicate, "speaker": speaker, "subject": subject},
        )

    @operation
    def paths(
        self,
        from_: str,
        to: str,
        *,
        as_of: t.TimeInput | None = None,
        depth: int | None = None,
        filter: t.Filter | None = None,
        limit: int | None = None,
        undirected: bool | None = None,
    ) -> Call[t.Paths]:
        """Find the paths between two entities.

        from_: Where they start.
        to: Where they end.
        as_of: Answers as things stood at this time.
        depth: The most edges in a path.
        filter: Which facts' edges to follow.
        limit: The most paths to return.
        undirected: Also follows edges against their direction.
        """
        return Call(
            "graph_paths",
            "POST",
            "/graph/paths",
            {
                "as_of": as_of,
                "depth": depth,
                "filter": filter,
                "from": from_,
                "limit": limit,
                "to": to,
                "undirected": undirected,
            },
        )

    @operation
    def merge_entities(self, keep: str, alias: str) -> Call[t.Regrouped]:
        """Make a name stand for an entity.

        keep: The entity that keeps its name. It must exist.
        alias: Another entity, or a name that is new.
        """
        return Call("graph_merge", "POST", "/graph/merge", {"alias": alias, "keep": keep})

    @operation
    def split_entity(self, alias: str) -> Call[t.Regrouped]:
        """Undo a merge of entities.

        alias: The name that was merged into another.
        """
        return Call("graph_split", "POST", "/graph/split", {"alias": alias})

    @operation
    def stats(self) -> Call[t.Stats]:
        """Count memories and jobs."""
        return Call("stats", "POST", "/stats", {})

    @operation
    def jobs(self) -> Call[t.Jobs]:
        """Count pending and failing jobs."""
        return Call("jobs", "POST", "/jobs", {})

    @operation
    def sleep(self, *, dry_run: bool | None = None) -> Call[t.Slept]:
        """Finish all jobs and tidy up.

        dry_run: Changes nothing, and says what the reader would make of the next 2,000 messages.
        """
        return Call("sleep", "POST", "/sleep", {"dry_run": dry_run})

    @operation
    def owner(self) -> Call[t.Owner]:
        """Say whose space it is."""
        return Call("owner", "POST", "/owner", {})

    @operation
    def set_owner(self, *, person: str | None = None, team: bool | None = None) -> Call[t.Owner]:
        """Give the space to one person, or to a team.

        person: The person that it belongs to, by the name that their tokens have or will have.
        team: It is a team's, so each token's holder has facts of their own. Give this or `person`.
        """
        return Call("owner_set", "POST", "/owner/set", {"person": person, "team": team})

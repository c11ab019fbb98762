"""Requests and replies, as plain dictionaries.

Made by generate.py: run `scripts/test-clients --update` after changing the API.
"""

from datetime import date, datetime
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Access: TypeAlias = Literal["read", "write", "admin"]
"""What a caller must be allowed. Each level includes those before it."""
Cover: TypeAlias = Literal["selected", "repeat", "source", "echo", "derived", "related"]
"""Why a selection covers a memory."""
Id: TypeAlias = str
"""A memory's id: a UUID derived from its identity, so that a copy or a rebuild keeps it."""
Kind: TypeAlias = Literal["episode", "fact", "note", "working"]
"""What sort of thing a memory is."""
Role: TypeAlias = Literal["user", "assistant", "system", "tool"]
"""Who a message came from."""
Status: TypeAlias = Literal["current", "replaced", "past", "disputed"]
"""Whether a memory still holds."""
Time: TypeAlias = str


class Covered(TypedDict):
    """A memory that a selection covers."""

    id: Id
    """Its id."""
    kind: Kind
    """What sort of thing it is."""
    partial: NotRequired[bool]
    """Only some of its words are covered, and the rest stays."""
    reason: Cover
    """Why it is covered."""
    role: Role
    """Who it came from."""
    space: NotRequired[str | None]
    """The space that it is in, if that is another."""
    status: NotRequired[Status]
    """Whether it still holds."""
    text: str
    """The first 200 characters of its text or, if it is `partial`, all of the covered words."""
    time: Time
    """When it was said."""


class Changed(TypedDict):
    """The memories that a call changed or, in a dry run, would. Those that were already as asked are left out."""

    beyond: NotRequired[list[str]]
    """The spaces that have the same statements, and that the caller's token does not reach."""
    covered: NotRequired[list[Covered]]
    """The first thousand of those that a selection covered, each with the reason."""
    ids: NotRequired[list[Id]]
    """Their ids."""
    related: NotRequired[list[Covered]]
    """What `about` may also mean, and did not cover."""
    still_replaced: NotRequired[list[Id]]
    """The facts that forgotten ones had replaced. They stay so until that is undone."""
    warnings: NotRequired[list[str]]
    """What the caller should know."""


class Contribution(TypedDict):
    """One signal's part in a hit's rank."""

    counted_as: NotRequired[str | None]
    """If it is the hit's own share of a signal that also covers the messages around it, the name of that signal."""
    feature: str
    """The signal, in words. The set of signals changes between versions."""
    value: float
    """How strong it is for this hit."""
    weight: float
    """What a unit of it adds to the rank."""


class Hit(TypedDict):
    """A memory that was found."""

    agent: NotRequired[str | None]
    """The agent that took part."""
    answer: NotRequired[str | None]
    """In a block: the assistant's answer to it, as shown."""
    explanation: NotRequired[list[Contribution]]
    """On request, what its rank is made of, the largest part first."""
    id: Id
    """The memory's id."""
    kind: Kind
    """What sort of thing it is."""
    metadata: dict[str, Any]
    """Whatever else the caller gave."""
    question: NotRequired[str | None]
    """In a block: the question or request that it answers, as shown."""
    reason: NotRequired[str | None]
    """In a block: why it was given."""
    ref: NotRequired[str | None]
    """The caller's id of the message that it is, or came from."""
    role: Role
    """Who it came from."""
    rule: NotRequired[bool]
    """In a block: it is the user's own standing instruction, and is presented as such."""
    score: float
    """How well it fits, from 0 to 1. It never rises down the list."""
    speaker: NotRequired[str | None]
    """The name of whoever said it."""
    status: Status
    """Whether it still holds."""
    tags: list[str]
    """Its labels."""
    text: str
    """Its text or, of a long one, the passage that matched."""
    thread: NotRequired[str | None]
    """The conversation."""
    time: Time
    """When it was said."""
    uncertain: NotRequired[bool]
    """It states a fact of low confidence."""


PromptKind: TypeAlias = Literal["chore", "request", "question"]
"""What sort of prompt a block is for."""


class ContextBlock(TypedDict):
    """Text to put in front of a model."""

    hits: list[Hit]
    """The hits that it shows, each with its text as shown."""
    kind: NotRequired[PromptKind]
    """What the prompt was taken for."""
    reason: NotRequired[str]
    """Why it gives what it gives, or nothing. Each hit has its own reason too."""
    text: str
    """The block. It is empty when nothing is relevant."""
    warnings: list[str]
    """Why the search may be worse than usual."""


Decision: TypeAlias = Literal["keep", "both", "same", "reopen"]
"""What the user can decide about two facts."""
Action: TypeAlias = Literal[
    "forgotten",
    "restored",
    "pruned",
    "unpruned",
    "pinned",
    "unpinned",
    "reviewed",
    "judged",
    "displaced",
    "withdrawn",
    "reinstated",
    "edited",
    "partly_erased",
]
"""What can be done to a memory."""


class Event(TypedDict):
    """Something that was done to a memory."""

    action: Action
    """What."""
    at: Time
    """When."""
    by: NotRequired[str | None]
    """The person whose token did it."""


Category: TypeAlias = Literal[
    "preference", "decision", "attribute", "relationship", "event", "plan", "instruction", "health", "identity", "other"
]
"""What sort of thing a fact says."""
EdgeChange: TypeAlias = Literal["add", "replace", "end"]
"""What a fact that was told as a relation does to the graph."""


class Emotion(TypedDict):
    """The feeling that something was said with."""

    intensity: float
    """From 0 to 1."""
    name: str
    """Such as `joy` or `frustration`."""


Origin: TypeAlias = Literal["told", "extracted", "proposed", "promoted", "accepted"]
"""How something came to be a fact."""
Scope: TypeAlias = Literal["person", "project", "unknown"]
"""What a statement is about."""


class Fact(TypedDict):
    """What a fact has beyond other memories."""

    announces_change: NotRequired[bool]
    """It may say that something has changed."""
    category: NotRequired[Category]
    """What sort of thing it says."""
    confidence: NotRequired[float]
    """From 0 to 1."""
    disputed_with: NotRequired[list[Id]]
    """The facts that may contradict it."""
    due: NotRequired[Time | None]
    """The start of the day that a plan, an appointment or a deadline names."""
    edge: NotRequired[EdgeChange | None]
    """If it was told as a relation, what it does to the edge from its subject to its object."""
    emotion: NotRequired[Emotion | None]
    """The feeling that it was said with."""
    ended_at: NotRequired[Time | None]
    """When it was ended by a fact that has since been erased or moved away."""
    enduring: NotRequired[bool]
    """It holds until it is replaced, and does not fade: who someone is, their health, their rules and the like."""
    merged_into: NotRequired[Id | None]
    """The earlier fact that it repeats. Only that one is listed and found."""
    object: NotRequired[str | None]
    """The value, where known."""
    origin: NotRequired[Origin]
    """How it came to be a fact."""
    original: NotRequired[str | None]
    """Its words as they were said, if its text is a translation."""
    predicate: NotRequired[str | None]
    """What it says of the subject, where known."""
    question: NotRequired[str | None]
    """For a short answer, the question with which its text begins. Those words are not the speaker's."""
    repeated_at: NotRequired[Time | None]
    """When it was last said again."""
    repeats: NotRequired[int]
    """How often it was said again."""
    replaced_by: NotRequired[Id | None]
    """The later fact that changed or ended it."""
    scope: NotRequired[Scope]
    """Whether it is about the person or the project."""
    sensitive: NotRequired[bool]
    """It tells of health, money, faith or the like, so it is given only where a request needs it."""
    sources: NotRequired[list[Id]]
    """The first twenty messages that state it, beginning with the one that it came from."""
    still_replaces: NotRequired[bool]
    """It is forgotten, and what it replaces stays replaced."""
    subject: NotRequired[str | None]
    """Who or what it is about, where known."""
    topics: NotRequired[list[str]]
    """The subjects of the requests that it bears on, such as `food` or `git`. The names may change."""


class HiddenPart(TypedDict):
    """A forgotten part of a message."""

    at: Time
    """When it was forgotten."""
    end: int
    """The byte after its last."""
    start: int
    """Its first byte in the text."""


class Memory(TypedDict):
    """A stored memory."""

    agent: NotRequired[str | None]
    """The agent that took part."""
    author: NotRequired[str | None]
    """The person whose token wrote it."""
    events: list[Event]
    """What was done to it, oldest first."""
    expires_at: NotRequired[Time | None]
    """When its time to live ends."""
    fact: NotRequired[Fact | None]
    """What it has beyond this, if it is a fact."""
    forgotten_at: NotRequired[Time | None]
    """When it was hidden, if it is."""
    hidden: NotRequired[list[HiddenPart]]
    """The parts of its text that were forgotten. Only a read that shows hidden memories has them."""
    id: Id
    """Heirloom's id."""
    importance: float
    """From 0 to 1."""
    injections: int
    """How often it was put in front of a model unasked."""
    kind: Kind
    """What sort of thing it is."""
    last_recalled_at: NotRequired[Time | None]
    """When someone last asked for it."""
    metadata: dict[str, Any]
    """Whatever else the caller gave."""
    of_owner: NotRequired[bool]
    """"I" in it is the person whose space this is, whoever wrote it."""
    pinned: bool
    """It does not fade."""
    recalls: int
    """How often someone asked for it."""
    recorded_at: Time
    """When Heirloom learned it."""
    ref: NotRequired[str | None]
    """The caller's id of the message that it is, or came from."""
    role: Role
    """Who it came from."""
    source: NotRequired[str | None]
    """Who named `ref`."""
    speaker: NotRequired[str | None]
    """The name of whoever said it."""
    status: Status
    """Whether it still holds."""
    strength: NotRequired[float | None]
    """How vivid it is at the time of reading, from 0 to 1. It is computed, so an export does not have it."""
    tags: list[str]
    """Labels to filter by."""
    text: str
    """Its text, with secrets masked."""
    thread: NotRequired[str | None]
    """The conversation."""
    thread_only: bool
    """It is volunteered only within its own thread."""
    time: Time
    """When it was said."""
    valid_from: Time
    """When it began to hold: when it was said, unless it names another time."""
    valid_to: NotRequired[Time | None]
    """When it stopped holding, or will."""


class Doubt(TypedDict):
    """Two facts that may contradict each other."""

    earlier: Memory
    """The one that was said first."""
    later: Memory
    """The other."""
    reason: str
    """Why neither replaced the other."""


class Doubts(TypedDict):
    """The answer to `Review`."""

    more: bool
    """There are more than these."""
    pairs: list[Doubt]
    """The last said first."""


class Edge(TypedDict):
    """A relation between two entities. It holds as long as the fact that states it."""

    confidence: float
    """The fact's confidence, from 0 to 1."""
    fact: Id
    """The id of the fact that states it."""
    number: int
    """Its number in the space, which is never reused."""
    object: str
    """The name of the entity that it reaches."""
    predicate: str
    """What the one is to the other, such as `lives_in`."""
    status: Status
    """Whether it still holds."""
    subject: str
    """The name of the entity that it leaves."""
    valid_from: Time
    """When it began to hold."""
    valid_to: NotRequired[Time | None]
    """When it stopped holding, or will."""


class EndedRelation(TypedDict):
    """The answer to `EndRelation`."""

    ended: list[Edge]
    """The edges that ended."""
    fact: Id
    """The fact that says so. Forgetting it brings the edges back."""


class Erased(TypedDict):
    """The answer to an erasure."""

    beyond: NotRequired[list[str]]
    """The spaces that have the same statements, and that the caller's token does not reach."""
    covered: NotRequired[list[Covered]]
    """In a dry run, the first thousand memories that would go or lose words."""
    erased: int
    """How many memories are gone or have lost words or, in a dry run, would."""
    related: NotRequired[list[Covered]]
    """What `about` may also mean. It is erased only when the selection names it as `related`."""
    scrubbed: bool
    """False if the store's files may still hold their bytes."""
    sources: NotRequired[list[Id]]
    """The messages in the spaces `beyond` that still hold the words of an erased fact."""
    spaces: NotRequired[list[str]]
    """The other spaces in which memories are gone or have lost words."""
    still_replaced: NotRequired[list[Id]]
    """The facts that erased ones had replaced. They stay so until that is undone."""
    warnings: list[str]
    """What may be left, and what to do."""


class ErasedAccount(TypedDict):
    """What went with an account or, in a dry run, would."""

    erased: int
    """How many memories are gone or have lost words, there and in teams' spaces."""
    kept: list[str]
    """The spaces in which they wrote for someone else. Those memories stay, without an author."""
    scrubbed: bool
    """False if the store's files may still hold the bytes."""
    spaces: list[str]
    """Their own spaces, which are gone."""
    tokens: int
    """How many tokens were revoked and lost their name."""
    warnings: list[str]
    """What may be left, and what to do."""


ErrorCode: TypeAlias = Literal[
    "invalid_input",
    "too_large",
    "not_found",
    "conflict",
    "unauthorized",
    "forbidden",
    "busy",
    "unavailable",
    "newer_format",
    "not_a_store",
    "corrupt",
    "io",
    "model_unavailable",
    "internal",
]
"""The kind of an error. Codes are stable; messages are not."""


class FactList(TypedDict):
    """A page of facts."""

    facts: list[Memory]
    """The last said first."""
    next: NotRequired[str | None]
    """The cursor of the next page, if there is one."""


TimeInput: TypeAlias = datetime | date | str | float
"""RFC 3339, Unix time, or another spelling that leaves no doubt, such as a bare date."""


class Filter(TypedDict):
    """Narrows a read or a deletion. A memory must meet every condition that is set."""

    agent: NotRequired[str | None]
    """With this agent."""
    author: NotRequired[str | None]
    """Written with this person's token."""
    kinds: NotRequired[list[Kind]]
    """Of any of these kinds."""
    metadata: NotRequired[dict[str, Any]]
    """With each of these keys in its metadata, or in that of a fact's message. A value is a string, a number or a
    boolean, compared as text, or a list of them of which any may match.
    """
    roles: NotRequired[list[Role]]
    """From any of these roles. A fact has the role `user`."""
    since: NotRequired[TimeInput | None]
    """Said at this time or later."""
    speaker: NotRequired[str | None]
    """Said by this speaker."""
    tags: NotRequired[list[str]]
    """With all of these tags."""
    thread: NotRequired[str | None]
    """In this thread."""
    until: NotRequired[TimeInput | None]
    """Said at this time or earlier."""


class Entity(TypedDict):
    """A person, place or thing that facts relate."""

    aliases: list[str]
    """Its other names, among them those of entities that were merged into it."""
    mentions: int
    """How often the facts that were read name it."""
    name: str
    """Its name, as first spelled."""
    number: int
    """Its number in the space, which is never reused."""


class Graph(TypedDict):
    """A space's graph, or a part of it."""

    edges: list[Edge]
    """By number or, around an entity, the nearest first."""
    entities: list[Entity]
    """The entities that the edges join, by number."""
    truncated: bool
    """Whether the limit left edges out."""


EffectKind: TypeAlias = Literal["repeats", "refines", "updates", "replaces", "disputes"]
"""What a statement can do to an earlier one."""


class Effect(TypedDict):
    """What a statement does to an earlier one."""

    kind: EffectKind
    """What it does."""
    on: Id
    """The earlier statement."""
    reason: str
    """Why, in words."""


class Version(TypedDict):
    """One statement in a history."""

    effects: list[Effect]
    """What it does to earlier ones."""
    memory: Memory
    """The statement, with what was done to it."""


class History(TypedDict):
    """A memory, and the facts before and after it."""

    truncated: bool
    """It goes on past the 200 nearest versions."""
    versions: list[Version]
    """In the order in which they were said."""


class TokenInfo(TypedDict):
    """A token, without its secret."""

    access: Access
    """What they may do."""
    all_spaces: bool
    """It reaches every space."""
    created_at: Time
    """When it was made."""
    id: str
    """Names it in lists, and to revoke it. It is no part of the secret."""
    owns: NotRequired[list[str]]
    """Those of them that are the holder's own. They may export these, and with write access erase them."""
    person: str
    """Who holds it."""
    revoked_at: NotRequired[Time | None]
    """When it stopped working."""
    spaces: list[str]
    """Where they may do it."""


class Identity(TypedDict):
    """Who is asking."""

    token: NotRequired[TokenInfo | None]
    """Null on a server that asks for no token, where anyone may do anything."""


class Problem(TypedDict):
    """Something wrong with one record."""

    cause: str
    """What is wrong."""
    file: NotRequired[str | None]
    """The file inside the folder or archive that was imported."""
    line: int
    """Where the record is, counted from 1. It is 0 if the problem is with a whole file."""


class Imported(TypedDict):
    """What an import did."""

    broken: int
    """How many of the skipped records were broken."""
    duplicates: int
    """How many the space already had."""
    errors: list[Problem]
    """The first hundred broken records."""
    skipped: int
    """How many records were not stored: broken, blank or erased before."""
    stored: int
    """How many memories were new."""
    warnings: list[Problem]
    """The first hundred records that were read, but perhaps not as meant."""


class IssuedToken(TypedDict):
    """A new token."""

    access: Access
    """What they may do."""
    all_spaces: bool
    """It reaches every space."""
    created_at: Time
    """When it was made."""
    id: str
    """Names it in lists, and to revoke it. It is no part of the secret."""
    owns: NotRequired[list[str]]
    """Those of them that are the holder's own. They may export these, and with write access erase them."""
    person: str
    """Who holds it."""
    revoked_at: NotRequired[Time | None]
    """When it stopped working."""
    spaces: list[str]
    """Where they may do it."""
    token: str
    """The secret. Only its hash is stored, so it cannot be shown again."""


class FailingJobs(TypedDict):
    """Jobs that failed for one cause. They are tried again."""

    cause: str
    """Why they last failed."""
    count: int
    """How many."""
    kind: str
    """What they are to do, such as `embed`."""


class Jobs(TypedDict):
    """The slow work that a space still owes."""

    failing_jobs: list[FailingJobs]
    """Those that have failed at least once, by cause."""
    pending_jobs: int
    """How many there are."""


class Message(TypedDict):
    """One message, with `text` or `content`, or one item of a chat SDK's. Unknown fields join its metadata."""

    agent: NotRequired[str | None]
    """The agent that took part."""
    content: NotRequired[str | list[Any] | None]
    """In place of `text`: a string, or a list of blocks of which the text is kept."""
    id: NotRequired[str | float | None]
    """The caller's own id, unique within the thread. It comes back as `ref`."""
    importance: NotRequired[float | None]
    """From 0 to 1."""
    metadata: NotRequired[dict[str, Any] | None]
    """Anything else. It is kept and returned, not searched."""
    role: NotRequired[Role | str | None]
    """Who it came from. Other programs' words, such as `human` and `model`, are understood."""
    source: NotRequired[str | None]
    """Who named the ids, such as `hook`. Sources that give one message different ids store it once."""
    speaker: NotRequired[str | None]
    """The name of whoever said it."""
    tags: NotRequired[list[str] | None]
    """Labels to filter by."""
    text: NotRequired[str | None]
    """What was said."""
    thread: NotRequired[str | float | None]
    """The conversation."""
    time: NotRequired[TimeInput | None]
    """When it was said. Without it, the time of recording."""


Method: TypeAlias = Literal["hybrid", "keyword", "vector", "agentic"]
"""Which signals recall uses."""


class Owner(TypedDict):
    """Whose a space is."""

    person: NotRequired[str | None]
    """That person's name, if it is known."""
    personal: bool
    """What any token writes without a `speaker` is about one person."""
    settled: bool
    """This is settled. Otherwise it is inferred from the tokens that use the space, and may change with them."""


class Page(TypedDict):
    """A page of memories."""

    memories: list[Memory]
    """The last said first."""
    next: NotRequired[str | None]
    """The cursor of the next page, if there is one."""


class Paths(TypedDict):
    """The paths that were found."""

    paths: list[list[Edge]]
    """The shortest first. None visits an entity twice."""
    truncated: bool
    """Whether a bound ended the search, so that there may be more."""


class ProfileBlock(TypedDict):
    """A person's profile."""

    facts: list[Memory]
    """The facts that it shows, in its order."""
    left_out: int
    """How many more were considered, and did not fit the budget."""
    others: list[str]
    """Up to twenty other people who have facts in the space."""
    speaker: NotRequired[str | None]
    """Whose it is, if they have a name."""
    text: str
    """The block to put in front of a model. It is empty when there is nothing to say."""


class Pruned(TypedDict):
    """What a prune did, or would do."""

    count: int
    """How many memories were forgotten or, with `undo`, brought back."""
    examples: list[Memory]
    """The first twenty of them."""


class Recalled(TypedDict):
    """What a search found."""

    hits: list[Hit]
    """Best first."""
    method: Method
    """The method that was used: `keyword` if no model could help."""
    warnings: list[str]
    """Why the search may be worse than usual."""


class Recorded(TypedDict):
    """What became of some messages."""

    duplicates: int
    """How many the space already had."""
    edited: NotRequired[int]
    """How many came with a known id and a new text, which took the old one's place."""
    ids: list[Id | None]
    """For each message in order, the id that it is stored under, or null if it was skipped."""
    skipped: int
    """How many said nothing, or had been erased."""
    stored: int
    """How many were new."""
    warnings: list[str]
    """What the caller should know, such as an id that came again with another text."""


class Reflection(TypedDict):
    """The answer to `Reflect`. It is a model's wording, and is never stored."""

    answer: NotRequired[str | None]
    """The answer. Null if no memory was found to answer from."""
    citations: list[Hit]
    """The memories that it cites."""
    warnings: list[str]
    """Why it may be worse than usual."""


class Regrouped(TypedDict):
    """The answer to a merge or a split."""

    alias: str
    """That name."""
    changed: bool
    """False if all was already as asked."""
    edges: int
    """How many ends of edges moved, hidden ones too."""
    entity: str
    """The entity that gained or lost a name."""


Outcome: TypeAlias = Literal["stored", "duplicate", "replaced", "review"]
"""What became of a statement."""


class Related(TypedDict):
    """The answer to `Relate`."""

    edge: Edge
    """The edge that states the relation."""
    ended: list[Edge]
    """The edges that it ended."""
    outcome: Outcome
    """What became of the statement."""


class Remembered(TypedDict):
    """The answer to `Remember`."""

    disputed_with: NotRequired[list[Id]]
    """The facts that it may contradict."""
    id: Id
    """The memory that holds the statement."""
    outcome: Outcome
    """What became of it."""
    replaced: NotRequired[list[Id]]
    """The earlier facts that it changed or ended."""
    replaced_by: NotRequired[Id | None]
    """A fact that was said later, and has already changed or ended it."""
    warnings: NotRequired[list[str]]
    """What the caller should know."""


class Learned(TypedDict):
    """What some work did to a space's facts."""

    disputed: int
    """How many came into dispute."""
    extracted: int
    """How many statements were found in messages."""
    merged: int
    """How many facts turned out to repeat others."""
    promoted: int
    """How many whole messages became facts."""
    replaced: int
    """How many were changed or ended by later ones."""


class Slept(TypedDict):
    """What upkeep did."""

    expired: NotRequired[int]
    """How many working items have expired since the last sleep."""
    facts: NotRequired[Learned]
    """What it did to the facts."""
    jobs_done: int
    """How many jobs were finished."""
    linked: int
    """How many links were made from facts to the entities that they mention."""
    pending_jobs: int
    """How many jobs are still owed."""
    warnings: list[str]
    """What could not be done, and why."""


class SpaceSummary(TypedDict):
    """A space, in a list of them."""

    memories: int
    """How many memories it holds, hidden ones too."""
    name: str
    """Its name."""


class SpaceList(TypedDict):
    """The spaces that the caller may read."""

    next: NotRequired[str | None]
    """The cursor of the next page, if there is one."""
    personal: NotRequired[str | None]
    """The space that hooks on the server's machine read beside a project's, if the caller may read it."""
    spaces: list[SpaceSummary]
    """By name."""


class Bands(TypedDict):
    """Some memories, by strength and by use."""

    count: int
    """How many there are."""
    fading: int
    """Under 0.1."""
    mean: float
    """Their mean strength."""
    medium: int
    """From 0.3 to 0.8."""
    most_recalls: int
    """How often the one most asked for was."""
    recalls: int
    """How often they were asked for, in all."""
    strong: int
    """How many have a strength of 0.8 or more."""
    weak: int
    """From 0.1 to 0.3."""


class Strengths(TypedDict):
    """How strong the memories that a read can find are."""

    agents: dict[str, Bands]
    """By the agent that took part. Memories without one are under the empty name."""
    all: Bands
    """All of them."""
    kinds: dict[str, Bands]
    """By kind."""


class Stats(TypedDict):
    """Counts that describe a space."""

    failing_jobs: list[FailingJobs]
    """The pending jobs that have failed at least once, by cause."""
    hidden: int
    """Those that were forgotten or replaced, or have expired."""
    kinds: dict[str, int]
    """The same, by kind."""
    model: NotRequired[str | None]
    """The embedding model in use."""
    other_models: list[str]
    """Other models whose vectors the space still holds."""
    pending_jobs: int
    """Slow work that is still owed."""
    strength: Strengths
    """The same, by strength."""
    total: int
    """The memories that a read can find."""


class TokenList(TypedDict):
    """All tokens, revoked ones too."""

    next: NotRequired[str | None]
    """The cursor of the next page, if there is one."""
    tokens: list[TokenInfo]
    """The oldest first."""

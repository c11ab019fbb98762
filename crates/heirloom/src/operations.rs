//! The calls on one space that take a value and give a value, as a table.
//!
//! The command line and the server are both driven by it, so a call that is listed here works locally, over HTTP
//! and through `--server` alike.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Access, Result, Space};

/// Refuses a name that no space can have, without a store.
pub fn check_space_name(name: &str) -> Result<()> {
    crate::limits::space_name("space", name)
}

#[cfg(feature = "openapi")]
use utoipa::ToSchema as Schema;

/// Without the feature `openapi`, requests and replies need no schema.
#[cfg(not(feature = "openapi"))]
pub trait Schema {}
#[cfg(not(feature = "openapi"))]
impl<T> Schema for T {}

/// One call on a space.
pub trait Operation: 'static {
    /// Its route, under `/v1/spaces/{space}/`.
    const PATH: &'static str;
    /// What it does, in a sentence.
    const SUMMARY: &'static str;
    /// What the caller must be allowed.
    const ACCESS: Access;
    /// What it takes.
    type Request: Serialize + DeserializeOwned + Schema + Send + 'static;
    /// What it gives.
    type Reply: Serialize + DeserializeOwned + Schema + Send + 'static;

    /// Makes the call.
    fn run(space: &Space, request: &Self::Request) -> Result<Self::Reply>;
}

/// Is shown each operation in turn.
pub trait Visitor {
    /// Called once for each operation.
    fn visit<O: Operation>(&mut self);
}

/// The request of a call that takes nothing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// Messages to record.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Messages {
    /// At most 10,000.
    pub messages: Vec<crate::Message>,
}

macro_rules! operations {
    ($(#[doc = $summary:literal] $name:ident, $path:literal, $access:ident: $request:ty => $reply:ty = $run:expr;)+) => {
        $(
            #[doc = $summary]
            pub struct $name;

            impl Operation for $name {
                const PATH: &'static str = $path;
                const SUMMARY: &'static str = $summary.trim_ascii();
                const ACCESS: Access = Access::$access;
                type Request = $request;
                type Reply = $reply;

                fn run(space: &Space, request: &$request) -> Result<$reply> {
                    let run: fn(&Space, &$request) -> Result<$reply> = $run;
                    run(space, request)
                }
            }
        )+

        /// Shows the visitor every operation.
        pub fn visit_all(visitor: &mut impl Visitor) {
            $(visitor.visit::<$name>();)+
        }
    };
}

operations! {
    /// Record messages.
    Record, "messages", Write: Messages => crate::Recorded = |space, request| space.record(&request.messages);
    /// Store a fact or a working item.
    Remember, "remember", Write: crate::Remember => crate::Remembered = Space::remember;
    /// Keep the digest of a conversation with an agent.
    KeepDigest, "digests", Write: crate::WorkDigest => crate::Changed = Space::keep_digest;
    /// Find the memories that best answer a query.
    Recall, "recall", Read: crate::Recall => crate::Recalled = Space::recall;
    /// Pack the memories that bear on a prompt into a block for a model.
    Context, "context", Read: crate::Context => crate::ContextBlock = Space::context;
    /// Have the LLM answer a question, citing memories.
    Reflect, "reflect", Read: crate::Reflect => crate::Reflection = Space::reflect;
    /// List memories, the last said first.
    List, "list", Read: crate::List => crate::Page = Space::list;
    /// Show one memory.
    Show, "show", Read: crate::Show => crate::Memory = Space::show;
    /// Give a memory's forgetting curve.
    Forecast, "forecast", Read: crate::Show => crate::Forecast = Space::forecast;
    /// List conversations, the last active first.
    Threads, "threads", Read: crate::Threads => crate::ThreadList = Space::threads;
    /// Read a part of one conversation, with the facts that came from each message.
    Conversation, "conversation", Read: crate::Conversation => crate::ConversationPage = Space::read_conversation;
    /// List every form of what a memory states.
    Forms, "forms", Read: crate::Show => crate::Forms = Space::forms;
    /// List facts.
    Facts, "facts", Read: crate::Facts => crate::FactList = Space::facts;
    /// Replace a fact outright.
    Supersede, "supersede", Write: crate::Supersede => crate::Remembered = Space::supersede;
    /// Show the facts before and after a memory, with reasons.
    History, "history", Read: crate::Show => crate::History = Space::history;
    /// List the pairs of facts that may contradict each other.
    Review, "review", Read: crate::Review => crate::Doubts = Space::review;
    /// Settle a doubtful pair, or undo a replacement or a merge.
    Settle, "settle", Write: crate::Settle => crate::Changed = Space::settle;
    /// Keep memories from fading.
    Pin, "pin", Write: crate::Selection => crate::Changed = Space::pin;
    /// Let memories fade again.
    Unpin, "unpin", Write: crate::Selection => crate::Changed = Space::unpin;
    /// Hide memories.
    Forget, "forget", Write: crate::Selection => crate::Changed = Space::forget;
    /// Bring back hidden memories.
    Restore, "restore", Write: crate::Selection => crate::Changed = Space::restore;
    /// Destroy memories.
    Erase, "erase", Admin: crate::Selection => crate::Erased = Space::erase;
    /// Forget what has faded, or undo that.
    Prune, "prune", Write: crate::Prune => crate::Pruned = Space::prune;
    /// Pack what is known of one person into a block for a model.
    Profile, "profile", Read: crate::Profile => crate::ProfileBlock = Space::profile;
    /// Read the graph, or the part around an entity.
    Graph, "graph", Read: crate::Explore => crate::Graph = Space::graph;
    /// Find the paths between two entities.
    Paths, "graph/paths", Read: crate::FindPaths => crate::Paths = Space::paths;
    /// List the groups of connected entities.
    Components, "graph/components", Read: crate::Explore => crate::Components = Space::components;
    /// Count entities, edges and components.
    GraphStats, "graph/stats", Read: crate::Explore => crate::GraphStats = Space::graph_stats;
    /// State a relation.
    Relate, "graph/relate", Write: crate::Relate => crate::Related = Space::relate;
    /// Say that a relation no longer holds.
    EndRelation, "graph/end", Write: crate::EndRelation => crate::EndedRelation = Space::end_relation;
    /// Make a name stand for an entity.
    MergeEntities, "graph/merge", Write: crate::MergeEntities => crate::Regrouped = Space::merge_entities;
    /// Undo a merge of entities.
    SplitEntity, "graph/split", Write: crate::SplitEntity => crate::Regrouped = Space::split_entity;
    /// Say whose space it is.
    Owner, "owner", Read: Nothing => crate::Owner = |space, _| space.owner();
    /// Give the space to one person, or to a team.
    SetOwner, "owner/set", Admin: crate::SetOwner => crate::Owner = Space::set_owner;
    /// Count memories and jobs.
    Stats, "stats", Read: Nothing => crate::Stats = |space, _| space.stats();
    /// Count memories by the day on which they were said.
    Growth, "growth", Read: Nothing => crate::Growth = |space, _| space.growth();
    /// Count pending and failing jobs.
    Jobs, "jobs", Read: Nothing => crate::Jobs = |space, _| space.jobs();
    /// Finish all jobs and tidy up.
    Sleep, "sleep", Write: crate::Sleep => crate::Slept = Space::sleep;
}

//! Operations on a store or a space that combine the layers below, one file for each.

mod chat;
mod conversation;
mod copy;
mod digest;
mod edit;
mod embedding;
mod erase;
mod export;
mod export_line;
mod forget;
mod forks;
mod forms;
mod import;
mod list;
mod moving;
mod multilingual;
mod open;
mod owners;
mod pin;
mod proposals;
mod record;
mod repair;
mod restore;
mod routing;

mod settle;
mod sleep;
mod spaces;
mod stats;
mod timeline;
mod tokens;
mod turn;
mod upgrade;
mod work;

pub use conversation::{Conversation, ConversationEntry, ConversationPage, FactInSpace};
pub use copy::Copied;
pub use erase::Erased;
pub use forget::Changed;
pub use forms::Forms;
pub use list::{FactList, Facts, List, Page};
pub use owners::{Owner, SetOwner};
pub use record::Recorded;
pub use repair::Repaired;

pub use settle::{Decision, Settle};
pub use sleep::{Sleep, Slept};
pub use spaces::{Merged, SpaceSummary};
pub use stats::{FailingJobs, Jobs, Stats};
pub use timeline::{Growth, GrowthDay, ThreadList, ThreadSummary, Threads};
pub use tokens::{IssuedToken, NewToken};
pub use turn::{Feed, FoundFact};

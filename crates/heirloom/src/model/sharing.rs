//! Which memories belong to the person, and which may be shared with the people on a project.

use heirloom_language::dialogue::{self, Words};

use super::{Category, Kind, Memory};

impl Memory {
    /// Whether it is a fact that is true of its speaker in every project. `source` is the text of its message.
    pub fn is_personal(&self, source: &str) -> bool {
        let Some(fact) = &self.fact else {
            return false;
        };
        !self.thread_only
            && dialogue::is_personal(&self.text, fact.category, fact.predicate.as_deref(), source)
    }

    /// Whether it is about anyone's health or identity, or belongs in its speaker's personal space.
    pub(crate) fn is_private(&self) -> bool {
        let category = self.fact.as_ref().map(|fact| fact.category);
        matches!(category, Some(Category::Health | Category::Identity)) || self.is_personal("")
    }

    /// Whether it is a fact about the project, a decision or a digest of work, which a team may see.
    pub fn is_shareable(&self) -> bool {
        if self.kind != Kind::Fact {
            // Without files or commands, a digest is only a quotation of messages.
            return self.is_digest() && !self.is_only_talk();
        }
        let category = self.fact.as_ref().map(|fact| fact.category);
        let is_about_work = category == Some(Category::Decision)
            || !dialogue::is_about_oneself(&Words::of(&self.text));
        is_about_work && !self.is_private()
    }
}

//! Which memories belong to the person, and which may be shared with the people on a project.

use heirloom_language::dialogue::{self, Words};
use heirloom_language::reader::Scope;

use super::{Category, Fact, Kind, Memory};

/// The lines of a digest that list what an agent did. The others quote what was said.
const ACTIVITY_LABELS: [&str; 5] = [
    "Branch",
    "Commits",
    "Files changed",
    "Commands",
    "Error fixed",
];

impl Memory {
    /// Whether it is a fact that is true of its speaker in every project. `source` is the text of its message.
    pub fn is_personal(&self, source: &str) -> bool {
        let Some(fact) = &self.fact else {
            return false;
        };
        // The reader often classes a fact as personal just because it names no software, so require more evidence.
        let is_own = fact.sensitive
            || matches!(fact.category, Category::Health | Category::Preference)
            || dialogue::is_about_oneself(&Words::of(&self.text));
        // How someone likes code written may well differ between their projects.
        let is_about_code = fact.topics.has_software() && !fact.sensitive;
        let is_about_life = fact.scope == Scope::Person && is_own && !is_about_code;
        !self.thread_only && dialogue::is_personal(&self.text, is_about_life, source)
    }

    /// Whether it is sensitive, or belongs in its speaker's personal space.
    pub(crate) fn is_private(&self) -> bool {
        self.fact.as_ref().is_some_and(|fact| fact.sensitive) || self.is_personal("")
    }

    /// Whether it is a fact that the reader has not classified yet, as after an upgrade.
    pub fn is_unclassed(&self) -> bool {
        self.fact
            .as_ref()
            .is_some_and(|fact| fact.topics.is_empty())
    }

    /// The part of the text that may be shared with the project's team, on a server or in a work notebook.
    ///
    /// Sharing needs evidence that it is about the project and not about anyone's private life.
    pub fn shared_text(&self) -> Option<String> {
        match &self.fact {
            Some(fact) if self.kind == Kind::Fact => {
                self.is_project_fact(fact).then(|| self.text.clone())
            }
            // Without files or commands, a digest is only a quotation of messages.
            _ if self.is_digest() && !self.is_only_talk() => {
                shared_digest(&self.clone().without_hidden().text)
            }
            _ => None,
        }
    }

    fn is_project_fact(&self, fact: &Fact) -> bool {
        let is_settled = matches!(fact.category, Category::Decision | Category::Instruction);
        let is_ones_own = !is_settled && dialogue::is_about_oneself(&Words::of(&self.text));
        fact.scope == Scope::Project && !is_ones_own && !self.is_private()
    }
}

/// Of a digest, the activity that is not sensitive, and the quoted sentences that are about the work.
fn shared_digest(text: &str) -> Option<String> {
    let mut lines = text.lines();
    let mut shared = vec![lines.next()?.to_owned()];
    for (label, rest) in lines.filter_map(|line| line.split_once(": ")) {
        let kept = if ACTIVITY_LABELS.contains(&label) {
            let mut entries = rest.split([';', ',']);
            if entries.any(dialogue::may_be_sensitive) {
                Vec::new()
            } else {
                vec![rest]
            }
        } else {
            dialogue::sentences(rest)
                .filter(|sentence| dialogue::is_about_work(sentence))
                .collect()
        };
        if !kept.is_empty() {
            shared.push(format!("{label}: {}", kept.join(" ")));
        }
    }
    (shared.len() > 1).then(|| shared.join("\n"))
}

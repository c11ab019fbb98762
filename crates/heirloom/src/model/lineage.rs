//! What a memory was made from, and which parts of it are hidden.

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Cut, Span};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Id, Kind, Memory, Role, Status, Time};

/// The tag of a fact that left its message in another space, and the key of its metadata that names the message.
pub(crate) const MOVED_TAG: &str = "moved";
/// The tag of a fact that is an accepted proposal, and the key of its metadata that names the proposal.
pub(crate) const PROPOSAL_TAG: &str = "accepted-proposal";
/// The label of a digest's line, such as "Outcome", is no longer than this.
const LONGEST_LABEL_BYTES: usize = 16;

/// A forgotten part of a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct HiddenPart {
    /// Its first byte in the text.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// When it was forgotten.
    pub at: Time,
}

impl HiddenPart {
    pub(crate) fn new(span: Span, at: Time) -> Self {
        Self {
            start: span.start,
            end: span.end,
            at,
        }
    }

    pub(crate) fn span(&self) -> Span {
        self.start..self.end
    }
}

impl Memory {
    /// The message that a fact was derived from, in this space or another.
    pub(crate) fn stated_in(&self) -> Option<Id> {
        self.fact
            .as_ref()?
            .source()
            .or_else(|| self.named_by(MOVED_TAG))
    }

    /// The messages that it was made from, other than a fact's source in its own space.
    pub(crate) fn origins(&self) -> Vec<Id> {
        match self.kind {
            Kind::Fact => [MOVED_TAG, PROPOSAL_TAG]
                .into_iter()
                .filter_map(|key| self.named_by(key))
                .collect(),
            Kind::Note => self.digest_parts().unwrap_or_default().sources,
            _ => Vec::from_iter(self.edited_into()),
        }
    }

    pub(crate) fn named_by(&self, key: &str) -> Option<Id> {
        self.metadata.get(key)?.as_str()?.parse().ok()
    }

    /// Whether a fact came from this message. Another space may use the same id for a different one.
    pub(crate) fn came_from(&self, message: &Memory) -> bool {
        let is_named =
            self.stated_in() == Some(message.id) || self.named_by(PROPOSAL_TAG) == Some(message.id);
        is_named && self.thread == message.thread
    }

    /// Whether it is a fact that does not hold, or will not for ever.
    pub(crate) fn lapses(&self) -> bool {
        let end = self.forgotten_at.or(self.valid_to).or(self.expires_at);
        self.status != Status::Current || end.is_some()
    }

    /// Whether the user had it forgotten. Fading or a better reader hides a fact, but not what was said.
    pub(crate) fn was_forgotten(&self) -> bool {
        self.forgotten_at.is_some() && !self.is_pruned() && !self.is_withdrawn()
    }

    /// Whether it has lost some of its words to an erasure.
    pub(crate) fn was_shortened(&self) -> bool {
        self.events
            .iter()
            .any(|event| event.action == Action::PartlyErased)
    }

    /// Whether it can lose a sentence and keep the rest.
    pub(crate) fn is_divisible(&self) -> bool {
        self.kind == Kind::Episode || self.is_digest()
    }

    /// Whether its sentences can be echoes of what a user said.
    pub(crate) fn can_echo(&self) -> bool {
        self.is_divisible() && self.role != Role::User
    }

    /// The words that it states, in the language that they were said in.
    pub(crate) fn words(&self) -> Wording {
        Wording::of(self.as_said())
    }

    /// Whether it has no words beyond these statements.
    pub(crate) fn says_only(&self, statements: &[String]) -> bool {
        let stated: Vec<Span> = statements
            .iter()
            .flat_map(|it| spans::locate(&self.text, it))
            .collect();
        Wording::of(&self.without(&stated).text).is_empty()
    }

    /// The byte ranges of its sentences. A digest's have no labels.
    pub fn sentences(&self) -> Vec<Span> {
        let labels: Vec<Span> = self.labelled_lines().map(|(label, _)| label).collect();
        let sentences = spans::sentences(&self.text).into_iter();
        sentences
            .flat_map(|sentence| spans::without(sentence, &labels))
            .collect()
    }

    /// Each line of a digest: its label, and the rest.
    fn labelled_lines(&self) -> impl Iterator<Item = (Span, Span)> {
        let text = if self.is_digest() { &self.text } else { "" };
        text.match_indices('\n').filter_map(move |(newline, _)| {
            let start = newline + 1;
            let line = text[start..].lines().next()?;
            let label = line
                .find(": ")
                .filter(|length| *length <= LONGEST_LABEL_BYTES)?
                + 2;
            Some((start..start + label, start + label..start + line.len()))
        })
    }

    /// Its text without these spans. A digest also loses the labels and the heading that have nothing left under them.
    pub(crate) fn without(&self, removed: &[Span]) -> Cut {
        let lines: Vec<(Span, Span)> = self.labelled_lines().collect();
        let is_gone = |rest: &Span| {
            let left = spans::without(rest.clone(), removed);
            left.into_iter()
                .all(|part| !self.text[part].contains(char::is_alphanumeric))
        };
        let mut removed = removed.to_vec();
        let empty: Vec<&(Span, Span)> = lines.iter().filter(|(_, rest)| is_gone(rest)).collect();
        if !lines.is_empty() && empty.len() == lines.len() {
            removed.push(0..self.text.len());
        }
        removed.extend(empty.iter().map(|(label, rest)| label.start..rest.end));
        Cut::new(&self.text, &removed)
    }

    pub(crate) fn hidden_spans(&self) -> Vec<Span> {
        self.hidden.iter().map(HiddenPart::span).collect()
    }

    /// The memory without its forgotten parts.
    pub fn without_hidden(mut self) -> Self {
        if !self.hidden.is_empty() {
            self.cut(&self.hidden_spans());
        }
        self
    }

    /// Takes these spans out of its text, and out of any metadata that repeats their words.
    pub(crate) fn cut(&mut self, removed: &[Span]) {
        let cut = self.without(removed);
        let rest = Wording::of(&cut.text);
        let gone: Vec<Wording> = removed
            .iter()
            .map(|span| Wording::of(&self.text[span.clone()]))
            .collect();
        let repeats_words = |text: &str| {
            let words = Wording::of(text);
            let is_lost = |term: &str| words.has(term) && !rest.has(term);
            let is_repeated =
                |gone: &Wording| gone.distinctive().any(is_lost) || gone.is_repeated_by(&words);
            text.parse::<Id>().is_err() && gone.iter().any(is_repeated)
        };
        self.metadata
            .retain(|_, value| keeps(value, &repeats_words));
        let followed = self
            .hidden
            .iter()
            .filter_map(|part| Some(HiddenPart::new(cut.follow(&part.span())?, part.at)));
        self.hidden = followed.collect();
        self.text = cut.text;
    }
}

/// Drops the strings inside a value that are `unwanted`. False if it is one itself.
fn keeps(value: &mut Value, unwanted: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => return !unwanted(text),
        Value::Array(values) => values.retain_mut(|value| keeps(value, unwanted)),
        Value::Object(fields) => fields.retain(|_, value| keeps(value, unwanted)),
        _ => {}
    }
    true
}

//! What the reader says of one sentence or prompt.

use serde::{Deserialize, Serialize};

use super::topics::{TOPICS, Topics};
use crate::Category;

/// The first outputs of a head: the kinds of fact. `training/LABELS.md` defines all the outputs.
const CATEGORIES: [Category; 9] = [
    Category::Preference,
    Category::Identity,
    Category::Relationship,
    Category::Health,
    Category::Attribute,
    Category::Event,
    Category::Plan,
    Category::Decision,
    Category::Instruction,
];
const LABELS: usize = CATEGORIES.len() + 9;
const FLAGS: usize = 5;

/// What a text is, if it is no fact. These outputs follow the categories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// A greeting, a reaction or a general remark.
    Chat,
    /// Something that is true or wanted only at present.
    Now,
    /// A routine step, or a reply that needs the last turn.
    Chore,
    /// A request to make, change or explain something.
    Task,
    /// A request for suggestions, or to plan or choose something.
    Advice,
    /// A question of general knowledge.
    Ask,
    /// A question about what was said or done.
    Past,
    /// Words that are pasted, quoted, played or not meant.
    Foreign,
    /// Words that introduce such text.
    Frame,
}

/// A property that a text may have, whatever its label. These outputs follow the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// It holds until it is replaced.
    Lasting,
    /// It is about the project, and about nobody's private life.
    Project,
    /// It tells of health, money, faith or the like.
    Sensitive,
    /// It says that something has changed.
    Change,
    /// It is in English.
    English,
}

/// What a statement is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// The speaker's own life, which is the same in every project.
    Person,
    /// The project, and nobody's private life. Only this may be shared with a team.
    Project,
    /// It is in doubt, or has not been read.
    #[default]
    Unknown,
}

/// The probabilities that the reader gives a text.
#[derive(Clone, Debug)]
pub struct Reading {
    labels: Vec<f32>,
    flags: Vec<f32>,
    topics: Vec<f32>,
    /// The text's vector, or nothing if the head on words read it alone.
    pub vector: Vec<f32>,
}

impl Reading {
    pub(super) fn new(logits: &[f32], vector: Vec<f32>) -> Self {
        let (labels, rest) = logits.split_at(LABELS);
        let (flags, topics) = rest.split_at(FLAGS);
        assert_eq!(
            topics.len(),
            TOPICS.len(),
            "the head was trained on other labels"
        );
        Self {
            labels: softmax(labels),
            flags: flags.iter().copied().map(sigmoid).collect(),
            topics: topics.iter().copied().map(sigmoid).collect(),
            vector,
        }
    }

    /// The probability that it is the speaker's own, is meant, and will matter in another conversation.
    pub fn fact(&self) -> f32 {
        self.labels[..CATEGORIES.len()].iter().sum()
    }

    /// The reading, given that the words are the speaker's own.
    pub(super) fn as_own_words(&self) -> Self {
        let mut own = self.clone();
        own.labels[CATEGORIES.len() + Act::Foreign as usize] = 0.0;
        let total = own.labels.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        own.labels.iter_mut().for_each(|label| *label /= total);
        own
    }

    /// The probability that it is this.
    pub fn act(&self, act: Act) -> f32 {
        self.labels[CATEGORIES.len() + act as usize]
    }

    /// The probability that it has this property.
    pub fn flag(&self, flag: Flag) -> f32 {
        self.flags[flag as usize]
    }

    /// Its category, supposing that it is a fact.
    pub fn category(&self) -> Category {
        let scored = CATEGORIES.into_iter().zip(&self.labels);
        let best = scored.max_by(|a, b| a.1.total_cmp(b.1));
        best.map_or(Category::Other, |(category, _)| category)
    }

    /// Whether it may be an instruction, supposing that it is a fact.
    pub(super) fn may_be_instruction(&self) -> bool {
        self.labels[CATEGORIES.len() - 1] >= 0.05 * self.fact()
    }

    /// The topics that have at least this probability, or else the likeliest.
    pub fn topics(&self, least: f32) -> Topics {
        let highest = self.topics.iter().copied().fold(0.0, f32::max);
        self.topics_from(highest.min(least))
    }

    /// The topics that have at least this probability.
    pub fn topics_from(&self, least: f32) -> Topics {
        Topics::of_indexes((0..TOPICS.len()).filter(|&index| self.topics[index] >= least))
    }

    /// The one of these topics that it most likely touches, with that probability.
    pub fn touches(&self, topics: Topics) -> Option<(&'static str, f32)> {
        let scored = topics
            .indexes()
            .map(|index| (TOPICS[index], self.topics[index]));
        scored.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether it tells of health, money, faith or the like.
    pub fn is_sensitive(&self) -> bool {
        self.flag(Flag::Sensitive) >= 0.5
    }

    /// Whether it is about the person or the project. Sharing is hard to undo, so `Project` needs strong evidence.
    pub fn scope(&self) -> Scope {
        let (project, sensitive) = (self.flag(Flag::Project), self.flag(Flag::Sensitive));
        let category = self.category();
        let is_personal = matches!(
            category,
            Category::Health | Category::Identity | Category::Relationship
        );
        if project >= 0.85 && sensitive < 0.1 && !is_personal {
            Scope::Project
        } else if project < 0.2 && category != Category::Instruction {
            Scope::Person
        } else {
            Scope::Unknown
        }
    }
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub(super) fn softmax(logits: &[f32]) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = logits.iter().map(|logit| (logit - highest).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

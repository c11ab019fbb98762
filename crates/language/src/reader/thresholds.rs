//! How sure the reader must be that a sentence is a fact.
//!
//! Nearly all that is said during work concerns only the task at hand, and much of it is pasted. Such sentences share
//! their subjects with real rules, so one about a project needs more evidence the less it is worded like a rule.

use super::words::is_identifier;
use super::{Flag, Reading};
use crate::Category;
use crate::conduct::{holds_in_general, reads_as_rule};
use crate::dialogue::Words;
use crate::rules::{Sentence, Statement};

/// Of a fact about a person.
const SURE: f32 = 0.5;
/// Of a preference or a health matter, whose loss is felt most.
const FAIRLY_SURE: f32 = 0.4;
/// At work, of who someone is or how they want to be answered, and of what they have, do or like, which is mostly
/// about the job.
const SURE_AT_WORK: f32 = 0.5;
const SURE_OF_DOINGS_AT_WORK: f32 = 0.9;
/// What the typed rules understand as a standing order or a value only needs the reader not to object.
const NO_OBJECTION: f32 = 0.2;
const NO_OBJECTION_AT_WORK: f32 = 0.3;

/// Of each kind of `Remark` about a project.
const SURE_OF_RULE: f32 = 0.55;
const SURE_OF_CHANGE: f32 = 0.5;
const SURE_OF_PRACTICE: f32 = 0.75;
const SURE_OF_ORDER: f32 = 0.8;
const SURE_OF_OTHER: f32 = 0.7;
const SURE_OF_OTHER_AT_WORK: f32 = 0.93;
const SURE_OF_MOMENT: f32 = 0.96;
const SURE_OF_DESCRIPTION: f32 = 0.995;
/// Under this a fact about a project fades unless it is used, and so is never a standing rule.
const SURE_TO_LAST: f32 = 0.65;
/// The same for one about a person, since a quip about the day can read like a trait.
const SURE_TO_LAST_IN_LIFE: f32 = 0.55;
/// From this, an instruction that was not given to a coding agent lasts however it is worded.
const BEYOND_DOUBT: f32 = 0.8;
/// From this probability a sentence announces a change.
const CHANGE: f32 = 0.25;

/// Each further sentence of a message is another chance to err, and takes this share of the room for doubt.
const LESS_DOUBT_PER_SENTENCE: f32 = 0.05;
const MOST_LESS_DOUBT: f32 = 0.45;
const MAYBE_PASTED: f32 = 0.12;
const SURELY_PASTED: f32 = 0.35;
const SHORT_MESSAGE_SENTENCES: usize = 3;
/// A longer sentence in which nobody speaks is an explanation.
const LONGEST_PLAIN_WORDS: usize = 12;
/// A longer instruction is a pasted review or an argument.
const LONGEST_RULE_WORDS: usize = 60;

const PEOPLE: &str =
    "i|i'm|im|i'd|i've|me|my|we|we're|we've|us|our|you|you're|your|please|pls|let's|lets";
const OPENINGS_OF_RULES: &str = "always|never|use|don't|do not|avoid|all|every|from now on";
const OPENINGS_FOR_GOOD: &str = "always|never|from now on";
const OPENINGS_OF_PRACTICE: &str = "we|we're|we've|our|my";
const OF_THE_MOMENT: &str =
    "this|these|maybe|might|probably|currently|seems|right now|for now|temporary|temporarily";
const THIS_PROJECT: &str =
    "this app|this codebase|this monorepo|this project|this repo|this service|this team";
/// These begin a request for now, or a step in a scenario.
const OPENINGS_OF_THE_MOMENT: &str =
    "can you|can we|could you|could we|if|when i|when the|when a|like|since|consider";

/// These tell how the job stands, and mostly with a "now" that announces no change of practice.
const STATE_OF_THE_JOB: &str =
    "we have|we also have|we now have|we still have|we need to|there are|there's|there is";

/// Where a sentence stands.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// How many its message has.
    pub sentences: usize,
    /// How likely the others are to be pasted, on average.
    pub foreignness: f32,
    /// It was said to a coding agent.
    pub is_at_work: bool,
}

/// What a sentence about a project is, by its wording.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Remark {
    /// It forbids or generalises.
    Rule,
    /// It tells of something that is now done otherwise.
    Change,
    /// It says what the speaker or the team has or does.
    Practice,
    /// It orders something, perhaps for once.
    Order,
    /// It points at what is on the screen, or only muses.
    OfTheMoment,
    /// It explains code, as a reviewer or an agent does.
    Description,
    Other,
}

impl Remark {
    fn of(text: &str, reading: &Reading, setting: Setting) -> Self {
        if reading.flag(Flag::English) < 0.5 {
            return Self::Practice;
        }
        let words = Words::of(text);
        let names_code = text.split_whitespace().any(is_identifier);
        let is_polished = !text.starts_with(char::is_lowercase) && !words.has(PEOPLE);
        let explains = words.count() > LONGEST_PLAIN_WORDS;
        let may_be_pasted = if setting.is_at_work {
            explains || names_code && setting.sentences > 1
        } else {
            explains && names_code
        };
        let is_of_the_moment = words.has(OF_THE_MOMENT) && !words.has(THIS_PROJECT)
            || setting.is_at_work && words.starts_with(OPENINGS_OF_THE_MOMENT);
        if setting.is_at_work && words.starts_with(STATE_OF_THE_JOB) && !holds_in_general(text) {
            Self::OfTheMoment
        } else if is_polished && may_be_pasted && !words.starts_with(OPENINGS_OF_RULES) {
            Self::Description
        } else if reading.flag(Flag::Change) >= CHANGE && !(names_code && is_of_the_moment) {
            Self::Change
        } else if is_of_the_moment {
            Self::OfTheMoment
        } else if reads_as_rule(text) && (holds_in_general(text) || !setting.is_at_work) {
            Self::Rule
        } else if reads_as_rule(text) {
            Self::Order
        } else if words.starts_with(OPENINGS_OF_PRACTICE) {
            Self::Practice
        } else {
            Self::Other
        }
    }

    fn threshold(self, setting: Setting) -> f32 {
        match self {
            Self::Rule => SURE_OF_RULE,
            Self::Change => SURE_OF_CHANGE,
            Self::Practice => SURE_OF_PRACTICE,
            Self::Order => SURE_OF_ORDER,
            Self::OfTheMoment => SURE_OF_MOMENT,
            Self::Description => SURE_OF_DESCRIPTION,
            Self::Other if setting.is_at_work => SURE_OF_OTHER_AT_WORK,
            Self::Other => SURE_OF_OTHER,
        }
    }
}

impl Setting {
    /// How sure the reader must be of a statement that is, or is part of, this text.
    pub fn threshold(self, text: &str, reading: &Reading) -> f32 {
        let personal = match (reading.category(), self.is_at_work) {
            (Category::Health, _) | (Category::Preference, false) => FAIRLY_SURE,
            (_, false) => SURE,
            (
                Category::Attribute | Category::Event | Category::Plan | Category::Preference,
                true,
            ) if reading.flag(Flag::Change) < CHANGE
                && !reading.topics(0.25).contains("replies") =>
            {
                SURE_OF_DOINGS_AT_WORK
            }
            (_, true) => SURE_AT_WORK,
        };
        let project = Remark::of(text, reading, self).threshold(self);
        let share = (2.0 * reading.flag(Flag::Project)).min(1.0).powi(2);
        let least = personal + (project - personal) * share;
        let further = self.sentences.saturating_sub(SHORT_MESSAGE_SENTENCES) as f32;
        let for_length = f32::min(LESS_DOUBT_PER_SENTENCE * further, MOST_LESS_DOUBT);
        least + (1.0 - least) * for_length.max(self.pastedness())
    }

    /// From 0 to 1, how much of a paste the message is. At work, a sentence among pasted ones is nearly always pasted too.
    fn pastedness(self) -> f32 {
        if !self.is_at_work || self.sentences < SHORT_MESSAGE_SENTENCES {
            return 0.0;
        }
        ((self.foreignness - MAYBE_PASTED) / (SURELY_PASTED - MAYBE_PASTED)).clamp(0.0, 1.0)
    }

    /// The lower threshold of a sentence that the typed rules understand, or that opens as a standing order.
    pub fn threshold_if_typed(self, sentence: &Sentence, reading: &Reading) -> Option<f32> {
        let is_for_good = Words::of(&sentence.text).starts_with(OPENINGS_FOR_GOOD);
        if !(sentence.is_typed || is_for_good)
            || self.sentences > SHORT_MESSAGE_SENTENCES
            || self.pastedness() > 0.5
        {
            return None;
        }
        match Remark::of(&sentence.text, reading, self) {
            _ if !self.is_at_work => Some(NO_OBJECTION),
            Remark::Description | Remark::OfTheMoment => None,
            _ => Some(NO_OBJECTION_AT_WORK),
        }
    }

    /// Whether an overheard fact may last until it is replaced. A lasting instruction is put before every model as the
    /// user's rule, so one about a project must be worded as a rule, unless the typed rules understood it.
    pub fn may_last(self, fact: &Statement, reading: &Reading, is_understood: bool) -> bool {
        let is_instruction = fact.category == Category::Instruction;
        let is_long = Words::of(&fact.text).count() > LONGEST_RULE_WORDS;
        if is_instruction && (is_long || fact.text.contains(['?', '？'])) {
            return false;
        }
        let says_so = Words::of(&fact.text).starts_with(OPENINGS_FOR_GOOD);
        if is_understood || says_so {
            return true;
        }
        if reading.flag(Flag::Project) < 0.5 {
            let is_weighty = matches!(fact.category, Category::Health | Category::Preference);
            return is_weighty || reading.fact() >= SURE_TO_LAST_IN_LIFE;
        }
        let remark = Remark::of(&fact.text, reading, self);
        let is_beyond_doubt = !self.is_at_work && reading.fact() >= BEYOND_DOUBT;
        let is_worded_so = reads_as_rule(&fact.text) || remark == Remark::Change || is_beyond_doubt;
        reading.fact() >= SURE_TO_LAST && (is_worded_so || !is_instruction)
    }
}

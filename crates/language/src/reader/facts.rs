//! Which statements of a message are facts, and of what sort.

use heirloom_embed::EmbedError;

use super::errands::reason_for_errand;
use super::thresholds::Setting;
use super::{Act, Flag, Reader, Reading, RolePlay, Scope, read_words};
use crate::conduct::{holds_in_general, reads_as_rule};
use crate::dialogue::Words;
use crate::rules::{self, Sentence, Statement, Utterance};
use crate::{Category, text};

const MOST_FACTS: usize = 20;
/// The model is not run on a sentence that the head on words gives less than this.
const HOPELESS: f32 = 0.02;
/// From this probability a sentence makes the rest of its message someone else's words.
const FRAMING: f32 = 0.6;
/// A message of so many sentences is a pasted document if they are this foreign on average.
const DOCUMENT_SENTENCES: usize = 4;
const DOCUMENT_FOREIGNNESS: f32 = 0.4;
const SHORT_LINE_WORDS: usize = 14;
/// The most characters of an answer that is read with its question, and of that question.
const SHORT_ANSWER: usize = 100;
const SHORT_QUESTION: usize = 200;
/// A statement with one of these among its first words leans on the sentence before it.
const POINTERS: [&str; 11] = [
    "it", "its", "that", "thats", "those", "these", "they", "theyre", "them", "she", "he",
];
const POINTER_WORDS: usize = 2;
pub(super) const SPEAKER: &str = "i|i'm|im|i've|ive|i'd|i'll|my|we|we're|we've|our";
/// From this probability a fact about life is the speaker's own, though it does not name them.
const SURELY_OWN: f32 = 0.85;
/// From these probabilities a topic counts.
const LIKELY_TOPIC: f32 = 0.25;
const POSSIBLE_TOPIC: f32 = 0.07;

/// A message of the user's, in its conversation.
#[derive(Clone, Copy, Debug)]
pub struct Said<'a> {
    /// The message.
    pub utterance: Utterance<'a>,
    /// What the other side said just before it.
    pub previous: Option<&'a str>,
    /// Whether it was said to a coding agent.
    pub is_at_work: bool,
}

/// A message, cut into what the reader is to judge.
struct Message {
    sentences: Vec<Sentence>,
    /// A short answer, joined to its question.
    answer: Option<Statement>,
    is_at_work: bool,
}

impl Message {
    fn of(said: &Said<'_>) -> Self {
        let mut sentences = rules::sentences(&said.utterance);
        if !said.is_at_work {
            for sentence in &mut sentences {
                drop_errand(sentence, &said.utterance);
            }
        }
        Self {
            sentences,
            answer: answer(said),
            is_at_work: said.is_at_work,
        }
    }

    /// A tidy line about a project reads like one of a pasted plan, but nobody pastes a plan of one short line.
    fn is_one_typed_line(&self, reading: &Reading) -> bool {
        let [Sentence { text, .. }] = &self.sentences[..] else {
            return false;
        };
        let is_short = Words::of(text).count() <= SHORT_LINE_WORDS && !text.contains(['"', '“']);
        is_short
            && reading.flag(Flag::Project) >= 0.5
            && (!self.is_at_work || reads_as_rule(text) && holds_in_general(text))
    }

    /// Each sentence, then its clauses if it has several. The answer comes last.
    fn texts(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for sentence in &self.sentences {
            texts.push(sentence.text.as_str());
            if sentence.statements.len() > 1 {
                texts.extend(
                    sentence
                        .statements
                        .iter()
                        .map(|statement| statement.text.as_str()),
                );
            }
        }
        texts.extend(self.answer.as_ref().map(|answer| answer.text.as_str()));
        texts
    }
}

/// The errand would blur the fact's meaning, and be given with it for ever.
fn drop_errand(sentence: &mut Sentence, utterance: &Utterance<'_>) {
    let Some(text) = reason_for_errand(&sentence.text) else {
        return;
    };
    let reasons = rules::sentences(&Utterance { text, ..*utterance });
    if let Ok([reason]) = <[Sentence; 1]>::try_from(reasons) {
        *sentence = reason;
    }
}

impl Reader<'_> {
    /// The facts that each of these overheard messages states.
    pub fn find_facts(&self, messages: &[Said<'_>]) -> Result<Vec<Vec<Statement>>, EmbedError> {
        let messages: Vec<Message> = messages.iter().map(Message::of).collect();
        let texts: Vec<&str> = messages.iter().flat_map(Message::texts).collect();
        let may_matter = |reading: &Reading| reading.fact() + reading.act(Act::Frame) >= HOPELESS;
        let mut readings = self.read_if(&texts, may_matter)?.into_iter();
        let facts = messages.into_iter().map(|message| {
            let own: Vec<Reading> = readings.by_ref().take(message.texts().len()).collect();
            match &own[..] {
                [only] if message.is_one_typed_line(only) => {
                    facts_of(message, &[only.as_own_words()])
                }
                _ => facts_of(message, &own),
            }
        });
        Ok(facts.collect())
    }
}

/// Reads a fact that was told outright, by its words alone.
pub fn interpret(told: &Utterance<'_>) -> Statement {
    rules::interpret(told).classified(&read_words(told.text))
}

/// The readings of one sentence, and of its clauses if it has several.
struct SentenceReadings<'a> {
    whole: &'a Reading,
    clauses: &'a [Reading],
}

/// Deals out readings that are in the order of `Message::texts`. The answer's is left over.
fn by_sentence<'a>(
    sentences: &[Sentence],
    mut readings: &'a [Reading],
) -> (Vec<SentenceReadings<'a>>, Option<&'a Reading>) {
    let mut dealt = Vec::new();
    for sentence in sentences {
        let count = sentence.statements.len();
        let (own, rest) = readings.split_at(if count > 1 { 1 + count } else { 1 });
        dealt.push(SentenceReadings {
            whole: &own[0],
            clauses: &own[1..],
        });
        readings = rest;
    }
    (dealt, readings.first())
}

fn facts_of(message: Message, readings: &[Reading]) -> Vec<Statement> {
    let (readings, answer_reading) = by_sentence(&message.sentences, readings);
    let foreign: f32 = readings.iter().map(|own| own.whole.act(Act::Foreign)).sum();
    let count = readings.len();
    let setting_of = |reading: &Reading| Setting {
        sentences: count,
        foreignness: (foreign - reading.act(Act::Foreign)) / count.saturating_sub(1).max(1) as f32,
        is_at_work: message.is_at_work,
    };
    let mut facts = Vec::new();
    // The sentence before, and whether it gave a fact.
    let mut previous: Option<(String, bool)> = None;
    for (mut sentence, SentenceReadings { whole, mut clauses }) in
        message.sentences.into_iter().zip(readings)
    {
        let takes_a_part = !message.is_at_work && RolePlay::opens_with(&sentence.text);
        if whole.act(Act::Frame) >= FRAMING || takes_a_part {
            return facts;
        }
        let setting = setting_of(whole);
        let known = facts.len();
        let mut statements = std::mem::take(&mut sentence.statements);
        // A rule is understood with its reason and its alternative.
        if message.is_at_work
            && whole.scope() == Scope::Project
            && let Some(unsplit) = sentence.unsplit.take()
        {
            statements = vec![unsplit];
            clauses = &[];
        }
        for (index, statement) in statements.into_iter().enumerate() {
            let reading = clauses.get(index).unwrap_or(whole);
            let is_limited_fact =
                sentence.is_limited && reading.act(Act::Chore) + reading.act(Act::Foreign) < 0.5;
            let is_meant = whole.act(Act::Foreign) < 0.5;
            let if_typed = setting.threshold_if_typed(&sentence, reading);
            let least = if_typed.unwrap_or_else(|| setting.threshold(&sentence.text, reading));
            let is_fact = reading.fact() >= least && has_substance(&statement, reading);
            if is_meant && (is_fact || is_limited_fact || sentence.is_cued) {
                let mut fact = statement.classified(reading);
                let is_understood = if_typed.is_some() || sentence.is_cued;
                fact.enduring &= setting.may_last(&fact, reading, is_understood);
                facts.extend(with_antecedent(fact, previous.as_ref()));
            }
        }
        previous = Some((sentence.text, facts.len() > known));
    }
    if count >= DOCUMENT_SENTENCES && foreign >= DOCUMENT_FOREIGNNESS * count as f32 {
        return Vec::new();
    }
    if let Some((answer, reading)) = message.answer.zip(answer_reading)
        && reading.fact() >= setting_of(reading).threshold(&answer.text, reading)
        && !facts.iter().any(stands_alone)
    {
        return vec![answer.classified(reading)];
    }
    facts.truncate(MOST_FACTS);
    facts
}

/// A lone word or two is a search or a label, and says nothing of anyone, unless it names a condition.
fn has_substance(statement: &Statement, reading: &Reading) -> bool {
    let words = statement
        .text
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic));
    let characters = statement.text.chars().filter(|&char| text::is_dense(char));
    let size = words.count() + characters.count() / 2;
    size > 2
        || statement.claims.is_personal() && statement.subject.is_some()
        || reading.category() == Category::Health && reading.fact() >= 0.8
}

fn names_speaker(text: &str) -> bool {
    Words::of(text).has(SPEAKER)
}

/// Whether it names its own subject, and so needs no question to be understood.
fn stands_alone(statement: &Statement) -> bool {
    let names_speaker = names_speaker(&statement.text);
    let length = statement.text.split_whitespace().count();
    let is_understood = statement.subject.is_some() && statement.claims.is_whole();
    is_understood && (names_speaker || length > 3 || !statement.text.is_ascii())
        || names_speaker && length > 10
}

/// The statement in words that can be understood alone, if there are any.
fn with_antecedent(
    mut statement: Statement,
    previous: Option<&(String, bool)>,
) -> Option<Statement> {
    let mut opening = statement.text.split_whitespace().take(POINTER_WORDS);
    let leans = opening.any(|word| {
        let word = word.to_lowercase().replace(['\'', '’', ','], "");
        POINTERS.contains(&word.as_str()) || matches!(word.as_str(), "shes" | "hes")
    });
    match previous {
        Some((before, is_fact)) if leans => {
            // Two copies of the earlier fact could not be replaced together.
            if *is_fact || before.chars().count() > SHORT_QUESTION {
                return None;
            }
            statement.text = format!("{before} {}", statement.text);
            Some(statement)
        }
        _ => Some(statement),
    }
}

/// A short answer with the question that it answers, as one statement.
fn answer(said: &Said<'_>) -> Option<Statement> {
    let (previous, reply) = (said.previous?, said.utterance.text.trim());
    if reply.chars().count() > SHORT_ANSWER || reply.contains(['?', '？', '\n']) {
        return None;
    }
    // An assistant often adds a remark after its question.
    let last_two = text::sentences(previous)
        .into_iter()
        .rev()
        .take(2)
        .map(|span| &previous[span]);
    let mut questions = last_two.filter(|sentence| sentence.ends_with(['?', '？']));
    let question = questions
        .next()
        .filter(|question| question.chars().count() <= SHORT_QUESTION)?;
    Some(rules::answer(
        question,
        &Utterance {
            text: reply,
            ..said.utterance
        },
    ))
}

impl Statement {
    /// The statement with the category, weight and topics that follow from its reading.
    pub fn classified(mut self, reading: &Reading) -> Self {
        self.category = match reading.category() {
            // "Take warfarin" is a note on one's own medicine, with the "I" left out.
            Category::Health => Category::Health,
            _ if self.claims.is_own_name() => Category::Identity,
            // An allergy that is taken for anything else would not be given as a constraint.
            _ if self.question.is_some() && self.text.to_lowercase().contains("allerg") => {
                Category::Health
            }
            // "Love the colours" only looks like an order.
            _ if self.claims.is_order() && reading.may_be_instruction() => Category::Instruction,
            Category::Attribute | Category::Event if self.due.is_some() => Category::Plan,
            category => category,
        };
        let (importance, least_lasting) = match self.category {
            Category::Instruction | Category::Health => (0.9, 0.2),
            Category::Identity => (0.8, 0.2),
            Category::Decision => (0.75, 0.2),
            Category::Relationship => (0.7, 0.4),
            Category::Preference => (0.6, 0.5),
            Category::Attribute
                if self.claims.is_personal() || reading.flag(Flag::English) < 0.5 =>
            {
                (0.7, 0.5)
            }
            Category::Attribute
                if reading.scope() == Scope::Person
                    && (names_speaker(&self.text) || self.question.is_some()) =>
            {
                (0.6, 0.7)
            }
            // "Flat is rented" leaves its owner out.
            Category::Attribute
                if reading.scope() == Scope::Person && reading.fact() >= SURELY_OWN =>
            {
                (0.6, 0.85)
            }
            // How some thing is at present matters as long as it is asked about.
            Category::Attribute => (0.5, 1.0),
            Category::Plan => (0.55, 1.0),
            Category::Event | Category::Other => (0.4, 0.8),
        };
        let feeling = self.emotion.map_or(0.0, |emotion| emotion.intensity);
        self.importance = self
            .importance
            .max(f32::min(importance + 0.1 * feeling, 1.0));
        let ends = self.holds_until.is_some()
            || self.thread_only
            || self.told_as_over
            || self.due.is_some();
        self.enduring = !ends && reading.flag(Flag::Lasting) > least_lasting;
        // A constraint errs towards being given.
        self.topics = reading.topics(if self.category == Category::Health {
            POSSIBLE_TOPIC
        } else {
            LIKELY_TOPIC
        });
        self.scope = reading.scope();
        self.sensitive = reading.is_sensitive();
        self.announces_change = reading.flag(Flag::Change) >= 0.1;
        self
    }
}

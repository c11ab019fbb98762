//! Which statements of a message are facts, and of what sort.

use heirloom_embed::EmbedError;

use super::{Act, Flag, Reader, Reading, read_words};
use crate::rules::{self, Sentence, Statement, Utterance};
use crate::{Category, text};

const MOST_FACTS: usize = 20;
/// How sure the reader must be of a fact about a person.
const SURE: f32 = 0.5;
/// The same for a preference or a health matter, whose loss is felt most.
const FAIRLY_SURE: f32 = 0.4;
/// What the typed rules understand as a standing order or a value only needs the reader not to object.
const NO_OBJECTION: f32 = 0.2;
/// Nearly all that is said during work concerns only the task at hand, so a fact about a project needs more.
const SURE_OF_PROJECT: f32 = 0.55;
/// The same for one that points at what is on the screen or only muses.
const SURE_DESPITE_SIGNS: f32 = 0.9;
/// Under this a fact about a project fades unless it is used, and so is never a standing rule.
const SURE_TO_LAST: f32 = 0.68;
/// Each further sentence of a message is another chance to err, and asks for so much more, up to a limit.
const MORE_PER_SENTENCE: f32 = 0.03;
const MOST_MORE: f32 = 0.25;
/// Signs that a sentence is about the moment.
const OF_THE_MOMENT: [&str; 8] = [
    "this",
    "these",
    "maybe",
    "might",
    "probably",
    "currently",
    "seems",
    "hmm",
];
/// After "this", these name the project and not the moment.
const PROJECT_WORDS: [&str; 7] = [
    "app", "codebase", "monorepo", "project", "repo", "service", "team",
];
/// The model is not run on a sentence that the head on words gives less than this.
const HOPELESS: f32 = 0.02;
/// From this probability a sentence makes the rest of its message someone else's words.
const FRAMING: f32 = 0.6;
/// A message of so many sentences is a pasted document if they are this foreign on average.
const DOCUMENT_SENTENCES: usize = 4;
const DOCUMENT_FOREIGNNESS: f32 = 0.4;
/// The most characters of an answer that is read with its question, and of that question.
const SHORT_ANSWER: usize = 100;
const SHORT_QUESTION: usize = 200;
/// A statement with one of these among its first words leans on the sentence before it.
const POINTERS: [&str; 11] = [
    "it", "its", "that", "thats", "those", "these", "they", "theyre", "them", "she", "he",
];
const POINTER_WORDS: usize = 2;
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
}

/// A message, cut into what the reader is to judge.
struct Message {
    sentences: Vec<Sentence>,
    /// A short answer, joined to its question.
    answer: Option<Statement>,
}

impl Message {
    fn of(said: &Said<'_>) -> Self {
        Self {
            sentences: rules::sentences(&said.utterance),
            answer: answer(said),
        }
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

impl Reader<'_> {
    /// The facts that each of these overheard messages states.
    pub fn find_facts(&self, messages: &[Said<'_>]) -> Result<Vec<Vec<Statement>>, EmbedError> {
        let messages: Vec<Message> = messages.iter().map(Message::of).collect();
        let texts: Vec<&str> = messages.iter().flat_map(Message::texts).collect();
        let may_matter = |reading: &Reading| reading.fact() + reading.act(Act::Frame) >= HOPELESS;
        let mut readings = self.read_if(&texts, may_matter)?.into_iter();
        let facts = messages.into_iter().map(|message| {
            let own: Vec<Reading> = readings.by_ref().take(message.texts().len()).collect();
            facts_of(message, &own)
        });
        Ok(facts.collect())
    }
}

/// Reads a fact that was told outright, by its words alone.
pub fn interpret(told: &Utterance<'_>) -> Statement {
    rules::interpret(told).classified(&read_words(told.text))
}

fn facts_of(message: Message, readings: &[Reading]) -> Vec<Statement> {
    let mut facts = Vec::new();
    let mut rest = readings;
    let mut foreignness = 0.0;
    let count = message.sentences.len();
    // The sentence before, and whether it gave a fact.
    let mut previous: Option<(String, bool)> = None;
    for sentence in message.sentences {
        let clauses = if sentence.statements.len() > 1 {
            sentence.statements.len()
        } else {
            0
        };
        let (whole, parts) = (&rest[0], &rest[1..=clauses]);
        rest = &rest[1 + clauses..];
        if whole.act(Act::Frame) >= FRAMING {
            return facts;
        }
        foreignness += whole.act(Act::Foreign);
        let known = facts.len();
        for (index, statement) in sentence.statements.into_iter().enumerate() {
            let reading = parts.get(index).unwrap_or(whole);
            let is_limited_fact =
                sentence.is_limited && reading.act(Act::Chore) + reading.act(Act::Foreign) < 0.5;
            let is_meant = whole.act(Act::Foreign) < 0.5;
            let is_typed = sentence.is_typed && count <= 3;
            let least = if is_typed {
                NO_OBJECTION
            } else {
                threshold(&statement, reading, count)
            };
            let is_fact = reading.fact() >= least && has_substance(&statement, reading);
            if is_meant && (is_fact || is_limited_fact || sentence.is_cued) {
                let mut fact = statement.classified(reading);
                let is_sure = is_typed || sentence.is_cued || reading.fact() >= SURE_TO_LAST;
                fact.enduring &= is_sure || reading.flag(Flag::Project) < 0.5;
                fact.enduring &=
                    fact.category != Category::Instruction || could_be_rule(&fact.text);
                facts.extend(with_antecedent(fact, previous.as_ref()));
            }
        }
        previous = Some((sentence.text, facts.len() > known));
    }
    if count >= DOCUMENT_SENTENCES && foreignness >= DOCUMENT_FOREIGNNESS * count as f32 {
        return Vec::new();
    }
    if let (Some(answer), [reading]) = (message.answer, rest)
        && reading.fact() >= threshold(&answer, reading, 1)
        && !facts.iter().any(stands_alone)
    {
        return vec![answer.classified(reading)];
    }
    facts.truncate(MOST_FACTS);
    facts
}

/// How sure the reader must be of a statement in a message of so many sentences.
fn threshold(statement: &Statement, reading: &Reading, sentences: usize) -> f32 {
    let personal = match reading.category() {
        Category::Preference | Category::Health => FAIRLY_SURE,
        _ => SURE,
    };
    let more = f32::min(
        MORE_PER_SENTENCE * sentences.saturating_sub(3) as f32,
        MOST_MORE,
    );
    let project = if is_of_the_moment(&statement.text) {
        SURE_DESPITE_SIGNS
    } else {
        SURE_OF_PROJECT + more
    };
    let personal = personal + more / 2.0;
    personal + (project - personal) * reading.flag(Flag::Project)
}

/// A question is no rule, and neither is a paragraph, which is a pasted review or an explanation.
fn could_be_rule(text: &str) -> bool {
    !text.contains(['?', '？']) && text.split_whitespace().count() <= 60
}

fn is_of_the_moment(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|char: char| !char.is_alphanumeric()).peekable();
    while let Some(word) = words.next() {
        if OF_THE_MOMENT.contains(&word)
            && !words
                .peek()
                .is_some_and(|next| PROJECT_WORDS.contains(next))
        {
            return true;
        }
    }
    false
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

/// Whether it names its own subject, and so needs no question to be understood.
fn stands_alone(statement: &Statement) -> bool {
    let mut words = statement.text.split([' ', '\'', '’']);
    let names_speaker = words.any(|word| {
        matches!(
            word.to_lowercase().as_str(),
            "i" | "im" | "my" | "we" | "our"
        )
    });
    statement.subject.is_some() && statement.claims.is_whole()
        || names_speaker && statement.text.split_whitespace().count() > 10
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
            _ if self.claims.is_order() => Category::Instruction,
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

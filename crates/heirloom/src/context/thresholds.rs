//! How likely a statement must be to apply before it is given, by its sort and the kind of prompt.

use heirloom_language::conduct::holds_in_general;
use heirloom_language::reader::{Act, Scope, Topics, read_words};

use super::prompt::{Prompt, PromptKind};
use crate::{Category, Fact, Memory};

/// From this probability a lasting statement about the person is given. It is low because it is that of one among many.
const APPLIES: f32 = 0.022;
const SENSITIVE_APPLIES: f32 = 0.07;
const PRIVATE_FIGURE_APPLIES: f32 = 0.1;
const PRIVATE_HEALTH_APPLIES: f32 = 0.15;
const FADING_APPLIES: f32 = 0.1;
/// Under this a statement is left out if it has less than this share of another's chance.
const FAINT: f32 = 0.035;
const SHARE_OF_BEST: f32 = 0.2;
/// Without a model, one shared word can make a statement look likely, so it needs this many times as much.
const DOUBT_WITHOUT_MODEL: f32 = 3.0;
/// Whatever a chore or a question is given must be clearly needed.
const CLEARLY_APPLIES: f32 = 0.3;
/// Within one project all looks related, so its rules need more than a person's statements, and its other facts far more.
const RULE_APPLIES: f32 = 0.3;
const RULE_ON_TOPIC_APPLIES: f32 = 0.06;
const SURELY_APPLIES: f32 = 0.45;
/// A prompt that is less likely to ask for advice is a small task, such as a sum or a correction, which needs more.
const MAYBE_ADVICE: f32 = 0.3;
const APPLIES_TO_TASK: f32 = 0.2;
/// From this probability a prompt asks for general knowledge, which is the same for everyone.
const GENERAL_KNOWLEDGE: f32 = 0.5;

/// How many of each sort are given. Missing a health constraint does more harm than giving one in vain, and several
/// rules often hold at once.
const MOST_HEALTH: usize = 10;
const MOST_RULES: usize = 8;
const MOST_OTHERS: usize = 5;
/// How surely a prompt must touch the topic of one that is given for that alone.
const HEALTH_TOUCH: f32 = 0.15;
const RULE_TOUCH: f32 = 0.6;
const OTHER_TOUCH: f32 = 0.5;
/// Where a prompt touches its topic this surely, a sensitive statement needs no more than any other.
const SENSITIVE_TOUCH: f32 = 0.25;
const PLAIN_TOPIC: f32 = 0.1;

/// The topic of nearly every task in a project.
const ANY_CODE: &str = "code";
/// A private health matter is given for these topics alone. For any other it must be likely to apply.
const BODILY_TOPICS: [&str; 4] = ["food", "drink", "medicine", "exercise"];

/// The sorts of statement, each of which has its own room in a block.
#[derive(Clone, Copy)]
pub(super) enum Sort {
    Health,
    Rule,
    Other,
}

impl Sort {
    pub fn of(fact: &Fact) -> Self {
        match fact.category {
            Category::Health if fact.enduring => Self::Health,
            Category::Instruction if fact.enduring => Self::Rule,
            _ => Self::Other,
        }
    }

    pub fn most_lines(self) -> usize {
        match self {
            Self::Health => MOST_HEALTH,
            Self::Rule => MOST_RULES,
            Self::Other => MOST_OTHERS,
        }
    }

    fn least_touch(self) -> f32 {
        match self {
            Self::Health => HEALTH_TOUCH,
            Self::Rule => RULE_TOUCH,
            Self::Other => OTHER_TOUCH,
        }
    }
}

/// Whether a fact is likely enough to apply, or is of a sort that is given for its topic alone.
/// `best` is the chance of the space's likeliest fact.
pub(super) fn applies(memory: &Memory, chance: f32, best: f32, prompt: &Prompt<'_>) -> bool {
    let Some(fact) = memory.fact.as_deref() else {
        return false;
    };
    let (topic, touch) = prompt.reading.touches(topics_of(fact)).unwrap_or_default();
    let is_on_topic = touch >= Sort::of(fact).least_touch();
    let is_needed = fact.sensitive && touch >= SENSITIVE_TOUCH && is_plainly_on(memory, topic);
    let is_outshone = chance < FAINT && chance < SHARE_OF_BEST * best;
    let doubt = if prompt.needs.is_some() {
        1.0
    } else {
        DOUBT_WITHOUT_MODEL
    };
    let least = least_chance(fact, topic, is_needed, prompt);
    let is_likely =
        !is_outshone && least.is_some_and(|least| chance >= (doubt * least).min(SURELY_APPLIES));
    // A salary or a debt is not given for everything that money limits.
    let is_private_figure = fact.sensitive
        && fact.category != Category::Health
        && memory.text.contains(|char: char| char.is_ascii_digit());
    if is_private_figure && !is_on_topic {
        return is_likely && chance >= PRIVATE_FIGURE_APPLIES;
    }
    let governs_reply = prompt.kind == PromptKind::Request
        && fact.enduring
        && fact.topics.governs_every_reply()
        && matches!(fact.category, Category::Instruction | Category::Preference);
    let governs_step = matches!(Sort::of(fact), Sort::Rule)
        && prompt.kind != PromptKind::Question
        && is_on_topic
        && topic != ANY_CODE
        && chance >= RULE_ON_TOPIC_APPLIES;
    is_likely
        || governs_step
        || is_on_topic && topic_is_enough(memory, fact, topic, prompt)
        || governs_reply
}

/// A condition that limits what someone eats limits what they drink too.
fn topics_of(fact: &Fact) -> Topics {
    if fact.category == Category::Health && fact.topics.contains("food") {
        fact.topics.and("drink")
    } else {
        fact.topics
    }
}

/// What is known, or what happened, is the same whoever asks.
fn asks_for_knowledge(prompt: &Prompt<'_>) -> bool {
    prompt.reading.act(Act::Ask) + prompt.reading.act(Act::Past) >= GENERAL_KNOWLEDGE
}

/// A health matter is filed under every topic that it may have, and most of those are remote.
fn is_plainly_on(memory: &Memory, topic: &str) -> bool {
    let topics = read_words(&memory.text).topics_from(PLAIN_TOPIC);
    topics.contains(topic) || topic == "drink" && topics.contains("food")
}

/// A person has few lasting statements on any one topic. In a project everything shares one, so only the rules for
/// all new code and for packages count.
fn topic_is_enough(memory: &Memory, fact: &Fact, topic: &str, prompt: &Prompt<'_>) -> bool {
    let is_for_them = prompt.kind == PromptKind::Request && !asks_for_knowledge(prompt);
    let is_weighty = match fact.category {
        Category::Instruction if topic == ANY_CODE => holds_in_general(&memory.text),
        // A project has few rules about packages, and nearly any change to them must follow all.
        Category::Instruction if topic == "deps" => true,
        _ if Topics::is_of_software(topic) => false,
        Category::Health if fact.sensitive => {
            BODILY_TOPICS.contains(&topic) && is_plainly_on(memory, topic)
        }
        Category::Health | Category::Instruction => true,
        _ => fact.scope == Scope::Person && !fact.sensitive,
    };
    is_for_them && fact.enduring && is_weighty
}

/// How likely a fact must be to apply, or `None` if this kind of prompt is never given it.
fn least_chance(fact: &Fact, topic: &str, is_needed: bool, prompt: &Prompt<'_>) -> Option<f32> {
    match (prompt.kind, fact.category) {
        (PromptKind::Chore, Category::Instruction) => Some(CLEARLY_APPLIES),
        (PromptKind::Chore, _) => None,
        (PromptKind::Question, _) if fact.sensitive => None,
        (PromptKind::Question, _) => Some(CLEARLY_APPLIES),
        (_, Category::Instruction) if fact.enduring && Topics::is_of_software(topic) => {
            Some(RULE_APPLIES)
        }
        _ if fact.scope == Scope::Project || Topics::is_of_software(topic) => Some(SURELY_APPLIES),
        _ if asks_for_knowledge(prompt) => Some(CLEARLY_APPLIES),
        // A person's life seldom bears on their code.
        _ if prompt.is_about_software() => Some(CLEARLY_APPLIES),
        _ if prompt.reading.act(Act::Advice) < MAYBE_ADVICE => Some(APPLIES_TO_TASK),
        _ if fact.enduring && is_needed => Some(APPLIES),
        (_, Category::Health) if fact.enduring && fact.sensitive => Some(PRIVATE_HEALTH_APPLIES),
        (_, Category::Health) if fact.enduring => Some(APPLIES),
        _ if !fact.enduring && fact.sensitive => Some(CLEARLY_APPLIES),
        _ if !fact.enduring => Some(FADING_APPLIES),
        _ if fact.sensitive => Some(SENSITIVE_APPLIES),
        _ => Some(APPLIES),
    }
}

//! Decides which facts are true of the user in every project. When in doubt, a fact stays where it was said.

use super::phrases::{Words, sentences};
use crate::reader::{Flag, Scope, Topics, read_words};

const EVERYWHERE: &str = "all projects|all my projects|all of my projects|all repos|all my repos|all repositories|\
    all my repositories|every project|every repo|every repository|any project|any repo|any of my projects|\
    across projects|across my projects|across repos|whatever the project|whichever project|no matter the project|\
    regardless of project|regardless of the project|everywhere i work|remember everywhere|remember this everywhere|\
    remember globally|remember this globally|applies everywhere|true everywhere|所有项目|每个项目|任何项目|所有仓库";
const HERE: &str = "this project|this repo|this repository|this codebase|this workspace|this monorepo|the monorepo|\
    this solution|this folder|this team|this app|this service|here|not in all|not in every|not for all|not for every|\
    这个项目|本项目|这个仓库|这里";
const ONESELF: &str = "i|i'm|i've|i'd|i'll|me|my|mine|myself|im|ive|ich|mein|meine|je|j'ai|mon|yo|mi|soy|eu|meu|minha|я|мой|моя|меня|私|나는|저는|我";
const OURSELVES: &str = "我们";
/// A sentence is taken to be about the work from this probability of a topic of software.
const LIKELY_WORK: f32 = 0.5;
/// The probability from which a text counts as sensitive. It is low because sharing is hard to undo.
const MAYBE_SENSITIVE: f32 = 0.15;

/// The statements in a message that it says to hold in every project.
pub fn standing_wishes(text: &str) -> impl Iterator<Item = &str> {
    sentences(text).filter(|sentence| {
        let words = Words::of(sentence);
        !sentence.ends_with(['?', '？']) && is_everywhere(&words) && words.has(STANDING)
    })
}

/// Without one of these, "bump the version in all my repos" is a task.
const STANDING: &str =
    "always|never|prefer|remember|i use|i want|i like|use|don't|do not|should|总是|不要|记住|都";

/// Whether a statement says that it is of this project or team only.
pub fn is_limited_to_project(words: &Words) -> bool {
    words.has(HERE)
}

fn is_everywhere(words: &Words) -> bool {
    words.has(EVERYWHERE) && (!words.has(HERE) || words.has("not just|not only|不只|不仅"))
}

/// Whether a fact is true of its speaker in every project: they say so, or the reader found it to be about their life.
///
/// `source` is the message that it was found in, where the words that widen or narrow it may have stayed.
pub fn is_personal(fact: &str, is_about_life: bool, source: &str) -> bool {
    let stem = fact.trim_end_matches(['.', '。']).to_lowercase();
    let sentence = sentences(source).find(|sentence| sentence.to_lowercase().contains(&stem));
    let sentence = Words::of(sentence.unwrap_or(fact));
    is_everywhere(&sentence) || is_about_life && !sentence.has(HERE)
}

/// Whether it speaks of "I" and not of "we".
pub fn is_about_oneself(words: &Words) -> bool {
    words.has(ONESELF) && !words.has(OURSELVES)
}

/// Whether a sentence tells of the speaker's own life, and so has no place in a digest that others may read.
pub fn tells_of_life(sentence: &str) -> bool {
    let reading = read_words(sentence);
    reading.is_sensitive() || reading.fact() >= 0.5 && reading.scope() == Scope::Person
}

/// Whether a text, such as a path or a commit's subject, may touch on anyone's health, money or the like.
pub fn may_be_sensitive(text: &str) -> bool {
    read_words(&text.replace(['/', '_', '-'], " ")).flag(Flag::Sensitive) >= MAYBE_SENSITIVE
}

/// Whether there is evidence that a request or an answer is about work on software, and about nobody's life.
pub fn is_about_work(sentence: &str) -> bool {
    let reading = read_words(sentence);
    let is_on_topic = reading
        .touches(Topics::SOFTWARE)
        .is_some_and(|(_, likelihood)| likelihood >= LIKELY_WORK);
    let is_on_life = reading.fact() >= 0.5 && reading.scope() != Scope::Project;
    is_on_topic && !is_on_life && reading.flag(Flag::English) >= 0.5 && !may_be_sensitive(sentence)
}

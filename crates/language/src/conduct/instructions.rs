//! Compares rules with a project's own instructions to agents, such as its `AGENTS.md`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::tables::{CHORE_WORDS, NEGATIONS, RIVALS};
use super::wording::{Wording, stems};
use crate::dialogue::Words;
use crate::reader::{Act, read_words};
use crate::text::{is_stop_word, sentences, terms};

const LONGEST_REQUEST_WORDS: usize = 20;

/// Words that make a sentence a rule or a request, and say nothing of its subject.
static FILLERS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let words = "always use please pls must should ever remember make sure btw also here project repo instead rather \
        prefer just only time every run can could now going forward";
    terms(&format!("{words} {}", NEGATIONS.join(" ")))
        .into_iter()
        .map(|term| term.text)
        .collect()
});

/// One sentence, as its subject and whether it forbids.
struct Claim {
    wording: Wording,
    /// The words that it asks for, and those that it forbids.
    wanted: HashSet<String>,
    unwanted: HashSet<String>,
}

impl Claim {
    fn of(text: &str) -> Self {
        let wording = Wording::of(text);
        let subject = |is_negated: bool| {
            let tokens = wording
                .tokens
                .iter()
                .filter(|token| token.is_negated == is_negated && !is_stop_word(&token.text));
            let text = tokens
                .map(|token| token.text.as_str())
                .collect::<Vec<_>>()
                .join(" ");
            let stems = stems(&text);
            let telling = stems
                .split_whitespace()
                .filter(|stem| !is_stop_word(stem) && !FILLERS.contains(*stem));
            telling.map(str::to_owned).collect()
        };
        Self {
            wanted: subject(false),
            unwanted: subject(true),
            wording,
        }
    }

    fn size(&self) -> usize {
        self.wanted.len() + self.unwanted.len()
    }

    /// How many of its words the other has in the same sense, and how many in the opposite one.
    fn shared_with(&self, other: &Self) -> (usize, usize) {
        let both = |one: &HashSet<String>, other: &HashSet<String>| one.intersection(other).count();
        let same = both(&self.wanted, &other.wanted) + both(&self.unwanted, &other.unwanted);
        let turned =
            |words: &HashSet<String>, same: &HashSet<String>, opposite: &HashSet<String>| {
                words
                    .iter()
                    .filter(|word| opposite.contains(*word) && !same.contains(*word))
                    .count()
            };
        let opposite = turned(&self.wanted, &other.wanted, &other.unwanted)
            + turned(&self.unwanted, &other.unwanted, &other.wanted);
        (same, opposite)
    }
}

/// The sentences of some files of instructions.
#[derive(Default)]
pub struct Instructions(Vec<Claim>);

impl Instructions {
    /// From Markdown.
    pub fn of(text: &str) -> Self {
        Self(
            sentences(text)
                .into_iter()
                .map(|span| Claim::of(&text[span]))
                .collect(),
        )
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the instructions already contain nearly all of each sentence of `text`.
    pub fn repeat(&self, text: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let mut claims = Self::of(text).0;
        claims.retain(|claim| claim.size() > 0);
        !claims.is_empty() && claims.iter().all(|claim| self.state(claim))
    }

    fn state(&self, claim: &Claim) -> bool {
        let has_number = |other: &Claim, word: &String| {
            other.wanted.contains(word) || other.unwanted.contains(word)
        };
        self.0.iter().any(|other| {
            let (same, opposite) = claim.shared_with(other);
            let mut numbers = claim
                .wanted
                .iter()
                .filter(|word| word.contains(char::is_numeric));
            same > 0
                && opposite == 0
                && same * 5 >= claim.size() * 4
                && numbers.all(|number| has_number(other, number))
        })
    }

    /// Whether they ask for what a rule forbids, forbid what it asks for, or choose another tool for the job.
    pub fn contradict(&self, rule: &str) -> bool {
        let claim = Claim::of(rule);
        let favour = |tool: &str| {
            self.0
                .iter()
                .filter_map(|other| other.wording.favours(tool))
                .max()
        };
        let tools = RIVALS.iter().flat_map(|group| group.iter().copied());
        let mut prescribed = tools.filter(|tool| {
            claim.wording.favours(tool) == Some(true) && !EVERYDAY_TOOLS.contains(tool)
        });
        let chooses_another = prescribed.any(|tool| match favour(tool) {
            Some(is_favoured) => !is_favoured,
            None => self.0.iter().any(|other| {
                other
                    .wording
                    .rivals_of(tool)
                    .any(|(rival, is_favoured)| is_favoured && !EVERYDAY_TOOLS.contains(&rival))
            }),
        });
        let says_the_opposite = |other: &Claim| {
            let (same, opposite) = claim.shared_with(other);
            // "Never push to main" agrees with "push to a branch": they must be about the same things.
            opposite > same && (same + opposite) * 3 >= claim.size().max(other.size()) * 2
        };
        chooses_another || self.0.iter().any(says_the_opposite)
    }
}

/// Tools that are often mentioned in passing or alongside their alternatives, so naming one is not a choice.
pub(super) const EVERYDAY_TOOLS: &[&str] = &[
    "make", "find", "git", "grep", "curl", "stack", "npx", "mise", "brew", "apt", "apt-get", "tsx",
    "black", "nose",
];

/// Whether two requests ask for the same in nearly the same words.
pub fn say_the_same(one: &str, other: &str) -> bool {
    let (one, other) = (Claim::of(one), Claim::of(other));
    let (same, opposite) = one.shared_with(&other);
    same >= 2 && opposite == 0 && same * 3 >= one.size().max(other.size()) * 2
}

/// Whether a sentence is a request that could hold for all work, if it is made often enough.
pub fn may_become_rule(sentence: &str) -> bool {
    if !(3..=LONGEST_REQUEST_WORDS).contains(&Words::of(sentence).count()) || is_chore(sentence) {
        return false;
    }
    let words = Words::of(sentence);
    let is_question =
        sentence.ends_with('?') && !words.starts_with("can you|could you|can we|please");
    // These point at the matter at hand, or start a piece of work.
    let is_particular = words.has("this|that|these|those|fix|review|address|look|explain|why|what|rebase|merge|push|deploy|release|delete")
        && !words.has("before|don't|do not|never")
        || sentence.contains(char::is_numeric);
    let reading = read_words(sentence);
    let is_request = reading.act(Act::Task) + reading.act(Act::Chore) + reading.fact() >= 0.5;
    is_request && !is_question && !is_particular
}

/// Whether a request is only a routine step, such as "commit and push", which is never wanted unasked.
fn is_chore(request: &str) -> bool {
    static CHORES: LazyLock<String> = LazyLock::new(|| stems(&CHORE_WORDS.join(" ")));
    let claim = Claim::of(request);
    let mut words = claim.wanted.iter().chain(&claim.unwanted);
    let is_conditional = claim
        .wording
        .has_any("before|whenever|every time|each time")
        || !claim.unwanted.is_empty();
    !is_conditional && words.all(|word| CHORES.contains(&format!(" {word} ")))
}

//! What the development sets lack: short messages, facts without neighbours, rare words, tiny spaces and Chinese.

use std::collections::{BTreeMap, BTreeSet};

use heirloom::Message;

use crate::data::{History, Question, Set};

/// Separates a message's id from the number of one of its pieces.
pub const PIECE: char = '§';
/// How many rare words, and how many facts, a history is asked for.
const RARE_WORDS: usize = 8;
const FACTS: usize = 3;
/// A shorter sentence is taken to be small talk, not the evidence in its message.
const TELLING_WORDS: usize = 4;

/// The two development sets, and those made from them or bundled.
pub fn with_derived([people, assistant]: [Set; 2]) -> Vec<Set> {
    let both = || people.histories.iter().chain(&assistant.histories);
    let set = |name: &str, histories: Vec<History>, weight: f64| Set {
        name: name.into(),
        histories,
        weight,
    };
    let derived = [
        set(
            "short messages",
            people.histories.iter().map(chopped).collect(),
            0.5,
        ),
        set("rare words", both().map(rare_words).collect(), 1.0),
        set(
            "some without neighbours",
            both()
                .enumerate()
                .map(|(n, history)| with_loners(history, n))
                .collect(),
            0.3,
        ),
        set("spaces of three facts", tiny(), 0.5),
        chinese(),
    ];
    [people, assistant].into_iter().chain(derived).collect()
}

/// Each sentence as a message of its own, as many people type.
pub fn chopped(history: &History) -> History {
    let pieces = |whole: &Message| {
        let sentences = whole
            .text
            .split_inclusive(['.', '!', '?'])
            .filter(|part| part.contains(char::is_alphanumeric));
        let piece = |(number, sentence): (usize, &str)| {
            let mut message = whole.clone();
            message.text = sentence.trim().trim_end_matches(['.', '!']).to_owned();
            let mark = if sentence.split_whitespace().count() < TELLING_WORDS {
                '-'
            } else {
                PIECE
            };
            message.id = whole.id.as_ref().map(|id| format!("{id}{mark}{number}"));
            message
        };
        sentences.enumerate().map(piece).collect::<Vec<_>>()
    };
    History {
        messages: history.messages.iter().flat_map(pieces).collect(),
        ..history.clone()
    }
}

/// Several histories in one space.
pub fn merged(histories: &[History]) -> History {
    let mut all = History {
        id: "merged".into(),
        messages: Vec::new(),
        questions: Vec::new(),
        facts: Vec::new(),
    };
    for History {
        id,
        mut messages,
        mut questions,
        ..
    } in histories.iter().cloned()
    {
        let labels = messages
            .iter_mut()
            .flat_map(|message| message.id.iter_mut().chain(&mut message.thread));
        labels
            .chain(questions.iter_mut().flat_map(|q| &mut q.evidence))
            .for_each(|label| label.insert_str(0, &id));
        all.messages.extend(messages);
        all.questions.extend(questions);
    }
    all
}

/// Asks for words that, whatever their ending, only one message holds.
fn rare_words(history: &History) -> History {
    let mut holders = BTreeMap::<String, (String, BTreeSet<&String>)>::new();
    for message in &history.messages {
        for word in message
            .text
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() >= 5)
        {
            let entry = holders
                .entry(word[..5].to_lowercase())
                .or_insert_with(|| (word.to_owned(), BTreeSet::new()));
            entry.1.extend(&message.id);
        }
    }
    let rare: Vec<_> = holders
        .into_values()
        .filter(|(word, ids)| word.len() >= 8 && ids.len() == 1)
        .collect();
    let questions = rare
        .iter()
        .step_by(rare.len().div_ceil(RARE_WORDS).max(1))
        .enumerate()
        .map(|(n, (word, ids))| Question {
            question: if n % 2 == 0 {
                word.clone()
            } else {
                format!("What was that about {word}?")
            },
            category: "rare word".into(),
            evidence: ids.iter().map(|id| id.to_string()).collect(),
        });
    History {
        questions: questions.collect(),
        ..history.clone()
    }
}

/// Tells all the facts and asks for a few, and leaves every fourth run of messages without a thread.
fn with_loners(history: &History, number: usize) -> History {
    let told = told();
    let mut history = history.clone();
    history
        .messages
        .chunks_mut(20)
        .step_by(4)
        .flatten()
        .for_each(|message| message.thread = None);
    history.questions.extend(
        told.iter()
            .cycle()
            .skip(number * FACTS)
            .take(FACTS)
            .cloned(),
    );
    History {
        facts: told.iter().flat_map(|fact| fact.evidence.clone()).collect(),
        ..history
    }
}

pub fn tiny() -> Vec<History> {
    let space = |questions: &[Question]| History {
        id: "tiny".into(),
        messages: Vec::new(),
        questions: questions.to_vec(),
        facts: questions
            .iter()
            .flat_map(|fact| fact.evidence.clone())
            .collect(),
    };
    told().chunks(3).map(space).collect()
}

fn told() -> Vec<Question> {
    let rows = include_str!("../cases/facts.tsv")
        .lines()
        .filter_map(|line| line.split_once('\t'));
    let question = |(fact, question): (&str, &str)| Question {
        question: question.into(),
        category: "told fact".into(),
        evidence: vec![fact.into()],
    };
    rows.map(question).collect()
}

/// In the file, "# DATE" starts a thread, and "? QUESTION" is answered by the message above it.
pub fn chinese() -> Set {
    let mut history = History {
        id: "chinese".into(),
        messages: Vec::new(),
        questions: Vec::new(),
        facts: Vec::new(),
    };
    let mut date = "";
    for line in include_str!("../cases/chinese.txt").lines() {
        if let Some(day) = line.strip_prefix("# ") {
            date = day;
        } else if let Some(question) = line.strip_prefix("? ") {
            let evidence = vec![history.messages.len().to_string()];
            history.questions.push(Question {
                question: question.into(),
                category: "chinese".into(),
                evidence,
            });
        } else if let Some((speaker, text)) = line.split_once('：') {
            let mut message = Message::new(text);
            message.id = Some((history.messages.len() + 1).to_string());
            message.speaker = Some(speaker.into());
            message.thread = Some(date.into());
            message.time = format!("{date}T20:00:00+08:00").parse().ok();
            history.messages.push(message);
        }
    }
    Set {
        name: "chinese".into(),
        histories: vec![history],
        weight: 1.0,
    }
}

pub fn off_topic(in_chinese: bool) -> Vec<String> {
    let prompts = include_str!("../cases/off-topic.txt").lines();
    prompts
        .filter(|prompt| prompt.is_ascii() != in_chinese)
        .map(String::from)
        .collect()
}

//! Months of one person's chats, after which ordinary requests must get the constraints that bear on them.

use std::path::Path;

use heirloom::{Context, Message, Role};

use crate::Result;
use crate::bench::Bench;
use crate::data::{History, Question, Set};
use crate::measure::mean;

/// The key of a message that reveals no constraint, or of a request that none bears on.
const NO_KEY: &str = "-";

pub struct LifeFigures {
    /// The share of requests that get the constraint that bears on them.
    pub given: f64,
    /// The share of the other requests that get nothing but a rule, such as one on how to answer.
    pub silent: f64,
}

/// Measures the lives in one folder of `cases/lives`. With `verbose` it prints each request that goes wrong.
pub fn measure(bench: &Bench, folder: &str, verbose: bool) -> Result<LifeFigures> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("cases/lives")
        .join(folder);
    let (mut given, mut silent) = (Vec::new(), Vec::new());
    for file in std::fs::read_dir(folder)? {
        let life = bench.load(read(&file?.path())?)?;
        for Question {
            question, evidence, ..
        } in &life.history.questions
        {
            let mut request = Context::new(question);
            request.peek = true;
            let block = life.space.context(&request)?;
            let is_right = match evidence.first() {
                Some(key) => block
                    .hits
                    .iter()
                    .any(|hit| hit.reference.as_ref() == Some(key)),
                None => block.hits.iter().all(|hit| hit.rule),
            };
            if verbose && !is_right {
                println!(
                    "{}: {question} {evidence:?}\n{}\n{}\n",
                    life.history.id, block.reason, block.text
                );
            }
            let figures = if evidence.is_empty() {
                &mut silent
            } else {
                &mut given
            };
            figures.push(f64::from(is_right));
        }
    }
    Ok(LifeFigures {
        given: mean(given.into_iter()),
        silent: mean(silent.into_iter()),
    })
}

/// All the lives as one history, with the requests that have evidence.
pub fn as_one_set() -> Result<Set> {
    let mut files = Vec::new();
    for half in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/lives"))? {
        for file in std::fs::read_dir(half?.path())? {
            files.push(file?.path());
        }
    }
    files.sort();
    let lives = files
        .iter()
        .map(|file| read(file))
        .collect::<Result<Vec<_>>>()?;
    let mut history = crate::cases::merged(&lives);
    history
        .questions
        .retain(|question| !question.evidence.is_empty());
    Ok(Set {
        name: "lives".into(),
        histories: vec![history],
        weight: 1.0,
    })
}

/// A line is a date, a role, a key and a message, or `ask`, a key and a request.
fn read(path: &Path) -> Result<History> {
    let mut history = History {
        id: path.file_name().unwrap_or_default().display().to_string(),
        messages: Vec::new(),
        questions: Vec::new(),
        facts: Vec::new(),
    };
    for (number, line) in std::fs::read_to_string(path)?.lines().enumerate() {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["ask", key, request] => history.questions.push(Question {
                question: request.to_owned(),
                category: String::new(),
                evidence: Vec::from_iter((key != NO_KEY).then(|| key.to_owned())),
            }),
            [date, role, key, text] => {
                let mut message = Message::new(text);
                message.id = (key != NO_KEY).then(|| key.to_owned());
                message.role = if role == "user" {
                    Role::User
                } else {
                    Role::Assistant
                };
                message.thread = Some(date.to_owned());
                message.time =
                    Some(format!("{date}T12:{:02}:{:02}Z", number / 60, number % 60).parse()?);
                history.messages.push(message);
            }
            _ => {
                return Err(format!(
                    "{}:{} has neither three columns nor four",
                    path.display(),
                    number + 1
                )
                .into());
            }
        }
    }
    Ok(history)
}

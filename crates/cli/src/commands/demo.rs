//! `demo`: shows context, recall and a changing fact, on bundled conversations.

use heirloom::{Context, History, Hit, Id, Recall, Result, Show, Time, operations};
use serde::Serialize;

use super::history;
use super::recall::hit_lines;
use crate::arguments::end_of;
use crate::output::{BOLD, DIM, Output, short};
use crate::session::Session;
use crate::settings::Settings;

const CONVERSATION: &str = include_str!("demo.jsonl");
/// A request that a health fact applies to, one that a rule applies to, and one that nothing applies to.
const PROMPTS: [&str; 3] = [
    "Suggest a dessert recipe for tonight.",
    "Install the dependencies.",
    "How do I invert a binary tree?",
];
const QUESTIONS: [&str; 1] = ["What is my dog called?"];
const CHANGED: &str = "Where do I live?";
const BEFORE_THE_CHANGE: &str = "2025-06-01";

#[derive(Serialize)]
struct Demo {
    stored: u64,
    answers: Vec<Answer>,
    change: Option<Change>,
    contexts: Vec<Injected>,
}

/// One question, answered for today and for an earlier day.
#[derive(Serialize)]
struct Change {
    question: &'static str,
    now: Hit,
    before: Hit,
    history: History,
}

#[derive(Serialize)]
struct Answer {
    question: &'static str,
    hits: Vec<Hit>,
}

#[derive(Serialize)]
struct Injected {
    prompt: &'static str,
    text: String,
}

pub fn run(settings: Settings, output: Output) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let db = Some(folder.path().join("demo.db").display().to_string());
    let session = Session::open(
        &Settings {
            db,
            llm: None,
            server: None,
            ..settings
        },
        output,
    )?;
    let stored = session.space.import(CONVERSATION.as_bytes())?.stored;
    output.warn(session.work_with_progress()?.warnings);

    let mut demo = Demo {
        stored,
        answers: Vec::new(),
        change: change(&session)?,
        contexts: Vec::new(),
    };
    for question in QUESTIONS {
        let mut request = Recall::new(question);
        request.k = 1;
        demo.answers.push(Answer {
            question,
            hits: session.call::<operations::Recall>(&request)?.hits,
        });
    }
    for prompt in PROMPTS {
        let request = Context::new(prompt);
        demo.contexts.push(Injected {
            prompt,
            text: session.call::<operations::Context>(&request)?.text,
        });
    }
    output.answer(&demo, lines)
}

fn change(session: &Session) -> Result<Option<Change>> {
    let best = |as_of: Option<Time>| {
        let mut request = Recall::new(CHANGED);
        request.k = 1;
        request.as_of = as_of;
        session
            .call::<operations::Recall>(&request)
            .map(|mut recalled| recalled.hits.pop())
    };
    let Some((now, before)) = best(None)?.zip(best(end_of(BEFORE_THE_CHANGE).ok())?) else {
        return Ok(None);
    };
    let id = first_fact(session, now.id)?;
    let history = session.call::<operations::History>(&Show::new(id))?;
    Ok(Some(Change {
        question: CHANGED,
        now,
        before,
        history,
    }))
}

/// The fact that a hit states.
fn first_fact(session: &Session, hit: Id) -> Result<Id> {
    let facts = session
        .call::<operations::Facts>(&heirloom::Facts::default())?
        .facts;
    let stated = facts.iter().find(|memory| {
        memory
            .fact
            .as_ref()
            .is_some_and(|fact| fact.sources.contains(&hit))
    });
    Ok(stated.map_or(hit, |fact| fact.id))
}

fn lines(demo: &Demo) -> Vec<String> {
    let command = |arguments: String| format!("\n{BOLD}$ heirloom {arguments}{BOLD:#}");
    let mut lines = vec![format!(
        "Imported {} messages from invented conversations into a temporary store.",
        demo.stored
    )];

    lines.push("\n1. Before each answer, an agent is given the memories that apply.".into());
    for Injected { prompt, text } in &demo.contexts {
        lines.push(command(format!("context \"{prompt}\"")));
        if text.is_empty() {
            lines.push(format!("{DIM}(nothing: no memory applies){DIM:#}"));
        } else {
            lines.push(text.clone());
        }
    }

    lines.push("\n2. You can search everything that was said.".into());
    for Answer { question, hits } in &demo.answers {
        lines.push(command(format!("recall \"{question}\"")));
        lines.extend(hits.iter().flat_map(hit_lines));
    }

    if let Some(change) = &demo.change {
        let question = change.question;
        let latest = change.history.versions.last();
        let id = latest.map_or(change.now.id, |version| version.memory.id);
        lines.push("\n3. When a fact changes, the old one becomes history.".into());
        lines.push(command(format!("recall \"{question}\"")));
        lines.extend(hit_lines(&change.now));
        lines.push(command(format!(
            "recall \"{question}\" --as-of {BEFORE_THE_CHANGE}"
        )));
        lines.extend(hit_lines(&change.before));
        lines.push(command(format!("history {}", short(id))));
        lines.extend(history::lines(&change.history));
    }

    lines.push(
        "\nTo connect an agent, run `heirloom setup claude-code` (or codex, openclaw or mcp)."
            .into(),
    );
    lines
}

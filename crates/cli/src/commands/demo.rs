//! `demo`: the main job, on a bundled conversation.

use heirloom::{Context, History, Hit, Id, Recall, Result, Show, Time, operations};
use serde::Serialize;

use super::history;
use super::recall::hit_lines;
use crate::arguments::end_of;
use crate::output::{BOLD, DIM, Output, short};
use crate::session::Session;
use crate::settings::Settings;

const CONVERSATION: &str = include_str!("demo.jsonl");
const QUESTIONS: [&str; 3] = [
    "What is Noor's dog called?",
    "Does Noor have any food allergies?",
    "Where does KILN_E42 come from?",
];
const CHANGED: &str = "Where does Noor live?";
const BEFORE_THE_CHANGE: &str = "2025-06-01";
const ON_TOPIC: &str = "Help me pick a birthday present for my father.";
const OFF_TOPIC: &str = "How do I invert a binary tree?";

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
    for prompt in [ON_TOPIC, OFF_TOPIC] {
        let mut request = Context::new(prompt);
        request.budget = 130;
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
    let mut lines = vec![format!(
        "Imported {} messages of an invented conversation into a throwaway store.",
        demo.stored
    )];
    for Answer { question, hits } in &demo.answers {
        lines.push(format!("\n{BOLD}$ heirloom recall \"{question}\"{BOLD:#}"));
        lines.extend(hits.iter().flat_map(hit_lines));
    }
    if let Some(Change {
        question,
        now,
        before,
        history,
    }) = &demo.change
    {
        lines.push(format!("\n{BOLD}$ heirloom recall \"{question}\"{BOLD:#}"));
        lines.extend(hit_lines(now));
        lines.push(format!(
            "\n{BOLD}$ heirloom recall \"{question}\" --as-of {BEFORE_THE_CHANGE}{BOLD:#}"
        ));
        lines.extend(hit_lines(before));
        let latest = history
            .versions
            .last()
            .map_or(now.id, |version| version.memory.id);
        lines.push(format!(
            "\n{BOLD}$ heirloom history {}{BOLD:#}",
            short(latest)
        ));
        lines.extend(history::lines(history));
    }
    for Injected { prompt, text } in &demo.contexts {
        lines.push(format!("\n{BOLD}$ heirloom context \"{prompt}\"{BOLD:#}"));
        lines.push(if text.is_empty() {
            format!("{DIM}(nothing: no memory is relevant){DIM:#}")
        } else {
            text.clone()
        });
    }
    lines.push(
        "\nTo give an agent this memory: `heirloom setup claude-code`, or codex, openclaw or mcp."
            .into(),
    );
    lines.push(
        "Or try your own: `heirloom remember \"…\"` or `heirloom import FILE`, then `heirloom recall \"…\"`.".into(),
    );
    lines
}

//! `demo`: the main job, on a bundled conversation.

use heirloom::{Context, Hit, Recall, Result, operations};
use serde::Serialize;

use super::recall::hit_lines;
use crate::output::{BOLD, DIM, Output};
use crate::session::Session;
use crate::settings::Settings;

const CONVERSATION: &str = include_str!("demo.jsonl");
const QUESTIONS: [&str; 3] =
    ["What is Noor's dog called?", "Does Noor have any food allergies?", "Where does KILN_E42 come from?"];
const ON_TOPIC: &str = "Help me pick a birthday present for my father.";
const OFF_TOPIC: &str = "How do I invert a binary tree?";

#[derive(Serialize)]
struct Demo {
    stored: u64,
    answers: Vec<Answer>,
    contexts: Vec<Injected>,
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
    let session = Session::open(&Settings { db, server: None, ..settings }, output)?;
    let stored = session.space.import(CONVERSATION.as_bytes())?.stored;
    output.warn(session.work_with_progress()?.1);

    let mut demo = Demo { stored, answers: Vec::new(), contexts: Vec::new() };
    for question in QUESTIONS {
        let mut request = Recall::new(question);
        request.k = 1;
        demo.answers.push(Answer { question, hits: session.call::<operations::Recall>(&request)?.hits });
    }
    for prompt in [ON_TOPIC, OFF_TOPIC] {
        let mut request = Context::new(prompt);
        request.budget = 130;
        demo.contexts.push(Injected { prompt, text: session.call::<operations::Context>(&request)?.text });
    }
    output.answer(&demo, lines)
}

fn lines(demo: &Demo) -> Vec<String> {
    let mut lines =
        vec![format!("Imported {} messages of an invented conversation into a throwaway store.", demo.stored)];
    for Answer { question, hits } in &demo.answers {
        lines.push(format!("\n{BOLD}$ heirloom recall \"{question}\"{BOLD:#}"));
        lines.extend(hits.iter().flat_map(hit_lines));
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
        "\nNow your own: `heirloom remember \"…\"` or `heirloom import FILE`, then `heirloom recall \"…\"`.".into(),
    );
    lines
}

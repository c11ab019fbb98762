//! The prompt hook as a host runs it: a new process, in a home of its own.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::json;

use super::report::{Times, at_most, figure, latency};
use super::stores::{Stores, recall};
use crate::Result;
use crate::bench::SPACE;

const SIZE: usize = 100_000;
const ROUNDS: usize = 10;
const PROMPTS_A_ROUND: usize = 10;
const CHORES: [&str; 5] = [
    "commit this",
    "yes, go ahead",
    "run the tests again",
    "push it",
    "continue",
];
const TASKS: [&str; 5] = [
    "Plan a weekend of camping for my family",
    "Write a short speech for the charity race",
    "Suggest a painting that I could give to a friend",
    "Draft a message to the adoption agency about next steps",
    "Help me choose a venue for the dance competition",
];

pub fn run(stores: &Stores, binary: &Path) -> Result<()> {
    let home = tempfile::tempdir()?;
    let binary = binary.canonicalize()?;
    let small = stores.space(1_000)?;
    let store = stores.copy(SIZE, home.path())?;
    let hook = |mut command: Command, event: &str, thread: usize, prompt: &str| {
        stores
            .bench
            .isolate(&mut command, home.path())
            .env("HEIRLOOM_DB", &store)
            .env("HEIRLOOM_SPACE", SPACE);
        let input = json!({
            "hook_event_name": event, "session_id": format!("thread-{thread}"), "cwd": home.path(),
            "prompt": prompt, "last_assistant_message": "I have looked that up."
        });
        answer(command.args(["hook", "claude-code"]), &input.to_string())
    };
    let mut recalls = Times::default();
    let mut prompts = Times::default();
    let mut chores = Times::default();
    let mut tasks = Times::default();
    let mut stops = Times::default();
    let mut answered = 0;
    let mut resident_kb = 0;
    for (round, questions) in stores
        .questions
        .chunks(PROMPTS_A_ROUND)
        .take(ROUNDS)
        .enumerate()
    {
        recall(&small, "What warms the caches?")?;
        questions
            .iter()
            .try_for_each(|question| recalls.of(|| recall(&small, question)))?;
        for question in questions {
            let output =
                prompts.of(|| hook(Command::new(&binary), "UserPromptSubmit", round, question))?;
            answered +=
                usize::from(String::from_utf8_lossy(&output.stdout).contains("additionalContext"));
            stops.of(|| hook(Command::new(&binary), "Stop", round, ""))?;
        }
        for (chore, task) in CHORES.into_iter().zip(TASKS) {
            for (times, prompt) in [(&mut chores, chore), (&mut tasks, task)] {
                times.of(|| hook(Command::new(&binary), "UserPromptSubmit", round, prompt))?;
                hook(Command::new(&binary), "Stop", round, "")?;
            }
        }
        let mut timed = Command::new("/usr/bin/time");
        timed.args(["-f", "%M"]).arg(&binary);
        let output = hook(timed, "UserPromptSubmit", ROUNDS + round, questions[0])?;
        resident_kb = resident_kb.max(String::from_utf8(output.stderr)?.trim().parse::<u32>()?);
    }
    figure(
        "prompts that were given memories",
        answered as f64 / (ROUNDS * PROMPTS_A_ROUND) as f64,
        "",
    );
    latency("warm recall at 1000", &recalls);
    latency(&format!("prompt hook at {SIZE}"), &prompts);
    at_most(
        "  against the warm recall",
        prompts.median() / recalls.median(),
        6.0,
    );
    latency("the same on a task", &tasks);
    latency("the same on a chore", &chores);
    at_most(
        "  a chore against a task",
        chores.median() / tasks.median(),
        0.5,
    );
    at_most(
        "  most MB resident",
        f64::from(resident_kb) * 1024.0 / 1e6,
        200.0,
    );
    latency("the hook that ends the turn", &stops);
    Ok(())
}

fn answer(command: &mut Command, input: &str) -> Result<Output> {
    let started = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = started
        .map_err(|cause| format!("cannot run {}: {cause}", command.get_program().display()))?;
    child
        .stdin
        .take()
        .ok_or("the hook has no input")?
        .write_all(input.as_bytes())?;
    Ok(child.wait_with_output()?)
}

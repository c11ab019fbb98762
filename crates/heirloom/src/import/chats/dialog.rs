//! Extracts the user's answers to a host's dialogs, which a transcript stores as tool results.

use serde_json::Value;

use super::as_list;

const REFUSALS: &[&str] = &[
    "The user doesn't want to proceed with this tool use.",
    "Permission for this tool use was denied.",
];
/// The host's advice to the model, after the reason.
const AFTER_REASON: &str = "\n\nNote: The user's next message";

/// A question of the agent's, and the answer that was chosen or typed.
pub(super) struct DialogAnswer {
    pub question: String,
    pub answer: String,
}

impl DialogAnswer {
    fn new<'a>(question: &str, parts: impl IntoIterator<Item = &'a str>) -> Self {
        let parts: Vec<&str> = parts.into_iter().collect();
        Self {
            question: question.to_owned(),
            answer: parts.join("\n").replace(" (Recommended)", ""),
        }
    }
}

/// What the user typed when they refused a tool in Claude Code.
pub(super) fn refusal_reason(result: &str) -> Option<&str> {
    let rest = REFUSALS
        .iter()
        .find_map(|start| result.strip_prefix(start))?;
    let (_, reason) = rest.split_once("user said:")?;
    reason.split(AFTER_REASON).next()
}

/// From the `toolUseResult` of Claude Code's `AskUserQuestion`.
pub(super) fn claude_code_answers(result: &Value) -> Vec<DialogAnswer> {
    let answer = |asked: &Value| {
        let question = asked["question"].as_str()?;
        let note = result["annotations"][question]["notes"].as_str();
        let chosen = strings(&result["answers"][question]);
        Some(DialogAnswer::new(question, chosen.chain(note)))
    };
    as_list(&result["questions"])
        .iter()
        .filter_map(answer)
        .collect()
}

/// The answers that were given before the user left Claude Code's dialog to talk.
pub(super) fn partial_answers(reason: &str) -> Vec<DialogAnswer> {
    let answer = |item: &str| {
        let (question, answer) = item.split_once("\"\n  Answer: ")?;
        Some(DialogAnswer::new(question, [answer]))
    };
    reason.split("\n- \"").skip(1).filter_map(answer).collect()
}

/// From the arguments and the output of Codex's `request_user_input`.
pub(super) fn codex_answers(arguments: &Value, output: &Value) -> Vec<DialogAnswer> {
    let answer = |asked: &Value| {
        let given = strings(&output["answers"][asked["id"].as_str()?]["answers"])
            .filter(|part| *part != "None of the above")
            .map(|part| part.trim_start_matches("user_note: "));
        Some(DialogAnswer::new(asked["question"].as_str()?, given))
    };
    as_list(&arguments["questions"])
        .iter()
        .filter_map(answer)
        .collect()
}

fn strings(value: &Value) -> impl Iterator<Item = &str> {
    as_list(value).iter().filter_map(Value::as_str)
}

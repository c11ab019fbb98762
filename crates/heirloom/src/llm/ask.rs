//! Sends a task to a model, and extracts the JSON from its reply.

use heirloom_language::text::wrapper;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::prompts::Prompt;
use crate::{Chat, ChatRequest, Error, ErrorCode, Result};

/// The number of opening braces to try, since prose before the object may contain some.
const OPENINGS_TRIED: usize = 20;

/// User text is sent as JSON values, separate from the instructions, to resist prompt injection.
pub(crate) fn ask<T: DeserializeOwned>(
    chat: &dyn Chat,
    prompt: Prompt,
    input: &Value,
) -> Result<T> {
    let mut input = input.clone();
    wrapper::strip_invisible_json(&mut input);
    let reply = chat.reply(&ChatRequest {
        instructions: prompt.instructions.into(),
        input: input.to_string(),
        schema: (prompt.schema)(),
    })?;
    let reply = reply.rsplit("</think>").next().unwrap_or_default();
    let object_at = |(at, _)| {
        serde_json::Deserializer::from_str(&reply[at..])
            .into_iter()
            .next()?
            .ok()
    };
    reply
        .match_indices('{')
        .take(OPENINGS_TRIED)
        .find_map(object_at)
        .ok_or_else(|| {
            // The reply may quote a memory, and this message is stored and logged.
            let fault = if reply.trim().is_empty() {
                "was empty"
            } else {
                "was not the JSON that it was asked for"
            };
            Error::new(ErrorCode::InvalidInput, format!("the LLM's reply {fault}"))
        })
}

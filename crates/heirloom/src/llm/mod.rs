//! Optional LLM features. The LLM's output is checked like the rules' output, and no write waits for it.

mod ask;
mod chat;
mod extract;
mod grounding;
mod jobs;
mod judge;
pub(crate) mod prompts;
mod summarize;
mod translate;

pub(crate) use ask::ask;
pub use chat::OpenAiChat;
pub(crate) use extract::ChatExtractor;

use crate::{Chat, Error, ErrorCode, Result, Space};

impl Space {
    pub(crate) fn chat(&self) -> Result<&dyn Chat> {
        self.options().chat.as_deref().ok_or_else(|| {
            Error::new(ErrorCode::Conflict, "no LLM is set")
                .with_hint("set `llm` to a model, such as `ollama:qwen3` or `openai:gpt-5-mini`")
        })
    }
}

//! The summary on a notebook's concept page.

use serde::Deserialize;
use serde_json::json;

use super::ask::ask;
use super::prompts;
use crate::{Error, Result, Space};

const LONGEST_CHARACTERS: usize = 1_000;

#[derive(Deserialize)]
struct Reply {
    summary: String,
}

impl Space {
    pub(crate) fn summarize(&self, name: &str, facts: &[&str]) -> Result<String> {
        let input = json!({ "name": name, "facts": facts });
        let Reply { summary } = ask(self.chat()?, prompts::SUMMARIZE, &input)?;
        let words = heirloom_language::text::mask_secrets(&summary).replace(char::is_control, " ");
        if words.trim().is_empty() {
            return Err(Error::invalid("summary", "is empty in the LLM's reply"));
        }
        Ok(words.chars().take(LONGEST_CHARACTERS).collect())
    }
}

//! Translates facts into the user's chosen language. The original is kept, and is what the rules compare.

use heirloom_language::text::{mask_secrets, wrapper};
use serde::Deserialize;
use serde_json::json;

use super::jobs::Task;
use super::{ask::ask, prompts};
use crate::store::{Item, Queue, SpaceDb};
use crate::{Chat, Error, ErrorCode, Result, Space, index};

/// The largest plausible ratio of a translation's length to the original's, as from Chinese into German.
const MOST_GROWTH: usize = 8;
/// A longer text is a document, not a statement.
const LONGEST_FACT: usize = 2_000;

/// Translates into the given language.
pub(super) struct Translate<'a>(pub &'a str);

#[derive(Deserialize)]
struct Reply {
    translation: String,
}

impl Task for Translate<'_> {
    const QUEUE: Queue = Queue {
        kind: "translate",
        model: 0,
    };
    const FAILURE_WARNING: &'static str = "some facts are not translated yet";
    const ONLY_DISPUTED: bool = false;
    type Question = String;
    type Answer = String;

    fn mark(&self) -> String {
        format!("llm translation to {}", self.0.to_lowercase())
    }

    fn question(&self, _db: SpaceDb<'_>, fact: &Item) -> Result<Option<String>> {
        let said = fact.memory.as_said();
        let is_translated = said.chars().count() <= LONGEST_FACT && !fact.memory.is_merged();
        Ok(is_translated.then(|| said.to_owned()))
    }

    fn ask(&self, chat: &dyn Chat, said: &String) -> Result<String> {
        let input = json!({ "language": self.0, "text": said });
        let reply: Reply = ask(chat, prompts::TRANSLATE, &input)?;
        let translation =
            mask_secrets(wrapper::strip_uncaptured(&reply.translation).trim()).into_owned();
        let fits = (1..=MOST_GROWTH * said.chars().count()).contains(&translation.chars().count());
        let has_digits_of = |number: &str| {
            translation
                .replace([',', '.', ' '], "")
                .contains(number.trim_start_matches('0'))
        };
        // Allow for single digits being spelled out, and for hours changing between 12-hour and 24-hour clocks.
        let keeps_numbers = said
            .split(|c: char| !c.is_ascii_digit())
            .filter(|number| number.len() > 2)
            .all(has_digits_of);
        if fits && keeps_numbers && !translation.contains('\0') {
            return Ok(translation);
        }
        Err(Error::new(
            ErrorCode::InvalidInput,
            "the LLM's translation is empty, far too long or has lost a number",
        ))
    }

    fn apply(
        &self,
        space: &Space,
        db: SpaceDb<'_>,
        mut fact: Item,
        translation: String,
    ) -> Result<()> {
        if translation == fact.memory.text {
            return Ok(());
        }
        index::remove(db, std::slice::from_ref(&fact))?;
        let said = fact.memory.as_said().to_owned();
        fact.memory.fact.get_or_insert_default().original =
            Some(said).filter(|said| *said != translation);
        fact.memory.text = translation;
        db.update_translation(&fact)?;
        space.index(db, &[fact])
    }
}

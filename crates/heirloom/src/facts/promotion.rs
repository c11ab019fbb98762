//! Making a fact of a whole message in which the reader found none.

use heirloom_language::{rules, text};

use super::extraction::{Finding, is_sound};
use super::interpret;
use crate::space::{Batch, Step};
use crate::store::{Item, SpaceDb};
use crate::{Learned, Memory, Origin, Result, Space, Worked};

const IMPORTANT: f64 = 0.8;
/// This must match the index `items_often_recalled` and its query.
const OFTEN_RECALLED: u32 = 5;
/// A longer message is not one statement.
const LONGEST_CHARACTERS: usize = 300;
/// With fewer terms, a cue such as "remember that" refers to something outside the message.
const LEAST_TERMS_WITH_CUE: usize = 4;
/// A cue counts only within this many characters of the start.
const OPENING_CHARACTERS: usize = 24;
/// The counter that holds the last time of recall that has been looked at.
const LOOKED_THROUGH: &str = "recalls looked through";
/// Larger than the number that one recall can reinforce, so that each step advances past at least one timestamp.
const MESSAGES_PER_STEP: usize = 2_000;

/// What a message would be promoted to, if it deserves it.
pub(super) fn promotion(source: Item) -> Finding {
    let statement = confidence(&source.memory).map(|confidence| {
        let mut statement = interpret(&source.memory);
        statement.text = source.memory.text.trim().into();
        statement.confidence = statement.confidence.min(confidence);
        statement
    });
    Finding {
        source,
        origin: Origin::Promoted,
        statements: statement.into_iter().collect(),
        is_complete: false,
    }
}

fn confidence(message: &Memory) -> Option<f32> {
    let text = message.text.trim();
    if text.chars().count() > LONGEST_CHARACTERS || text.contains(['?', '？', '\n']) {
        return None;
    }
    let confidence = match () {
        () if message.importance >= IMPORTANT || opens_with_cue(text) => 0.7,
        () if message.recalls >= OFTEN_RECALLED => 0.5,
        () => return None,
    };
    is_sound(text).then_some(confidence)
}

fn opens_with_cue(text: &str) -> bool {
    let is_one_sentence = !text
        .trim_end_matches(['.', '!', '。', '！'])
        .contains(['!', '。', '！'])
        && !text.contains(". ");
    let opening: String = text.chars().take(OPENING_CHARACTERS).collect();
    let is_quoted = opening.contains(['"', '“', '>', '「']);
    is_one_sentence
        && !is_quoted
        && rules::has_cue(&opening)
        && text::terms(text).len() >= LEAST_TERMS_WITH_CUE
}

impl Space {
    /// Importance and cues are judged when a message is read. Recalls come later, and are judged here.
    pub(crate) fn promote_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let (findings, ahead) = self.read(often_recalled)?;
        if findings.is_empty() && ahead == 0 {
            return Ok(Step::Stop);
        }
        worked.facts += self.file(batch.lock_timeout, |db| self.promote(db))?;
        Ok(if ahead > 0 { Step::Again } else { Step::Stop })
    }

    pub(crate) fn promote(&self, db: SpaceDb<'_>) -> Result<Learned> {
        let (findings, ahead) = often_recalled(db)?;
        if ahead > 0 {
            db.add_to_counter(LOOKED_THROUGH, ahead)?;
        }
        self.derive(db, findings)
    }
}

/// The next promotions, and how far they move the counter.
fn often_recalled(db: SpaceDb<'_>) -> Result<(Vec<Finding>, i64)> {
    let since = db.counter(LOOKED_THROUGH)?;
    let (nums, last) = db.often_recalled_without_facts(since, MESSAGES_PER_STEP)?;
    let findings = db
        .items(&nums)?
        .into_iter()
        .map(promotion)
        .filter(|finding| !finding.statements.is_empty());
    Ok((findings.collect(), last - since))
}

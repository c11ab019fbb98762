//! The block of memories that goes in front of a model.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::block::{CHARACTERS_PER_TOKEN, frame, label, line, words};
use super::{Hit, Recall, excerpt, search};
use crate::store::View;
use crate::{Filter, Id, Result, Space, limits};

const LARGEST_BUDGET: usize = 100_000;
/// Nothing is shown unless the first hit scores this much.
const OPENING_SCORE: f64 = 0.5;
/// Once something is shown, so are the hits that score this share of the first.
const RELEVANT_SHARE: f64 = 0.2;
/// A hit under this share of the first must also be this near the prompt itself, if it has a vector.
const CLEAR_SHARE: f64 = 0.5;
const LEAST_COSINE: f32 = 0.15;
/// For telling how many hits a budget may hold.
const SHORT_LINE_CHARACTERS: usize = 80;
/// Of any hit but the first only so many characters are shown, to leave room for others.
const EXCERPT_CHARACTERS: usize = 420;
/// Less of a hit than this is not worth showing.
const LEAST_CHARACTERS: usize = 120;

/// A request for the memories that bear on a prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Context {
    /// What the model is about to answer.
    pub prompt: String,
    /// The block's size in tokens, at four characters each.
    #[serde(default = "usual_budget")]
    #[schema(maximum = 100_000, default = 800)]
    pub budget: usize,
    /// The conversation that the prompt is in. Only there are its working items shown.
    pub thread: Option<String>,
    /// Memories that the model already has.
    #[serde(default)]
    pub exclude: Vec<Id>,
    /// Which memories to search.
    #[serde(default)]
    pub filter: Filter,
    /// Reads without reinforcing.
    #[serde(default)]
    pub peek: bool,
}

fn usual_budget() -> usize {
    800
}

impl Context {
    /// A request for up to 800 tokens.
    pub fn new(prompt: impl Into<String>) -> Self {
        let (prompt, budget) = (prompt.into(), usual_budget());
        Self {
            prompt,
            budget,
            thread: None,
            exclude: Vec::new(),
            filter: Filter::default(),
            peek: false,
        }
    }
}

/// Text to put in front of a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ContextBlock {
    /// The block. It is empty when nothing is relevant.
    pub text: String,
    /// The hits that it shows, each with its text as shown.
    pub hits: Vec<Hit>,
    /// Why the search may be worse than usual.
    pub warnings: Vec<String>,
}

impl Space {
    /// The memories that bear on a prompt, packed for a model.
    pub fn context(&self, request: &Context) -> Result<ContextBlock> {
        limits::query("prompt", &request.prompt)?;
        limits::within("budget", request.budget, 0..=LARGEST_BUDGET)?;
        limits::name("thread", request.thread.as_deref())?;
        request.filter.check()?;
        let view = View {
            volunteered_in: Some(request.thread.clone()),
            ..View::new(self.now(), None, &request.filter)
        };
        let characters = request.budget * CHARACTERS_PER_TOKEN;
        let k = (10 + characters / SHORT_LINE_CHARACTERS + request.exclude.len().min(50))
            .min(limits::PAGE);
        let mut found = search::search(
            self,
            &Recall {
                k,
                ..Recall::new(&request.prompt)
            },
            &view,
        )?;
        self.lead_with_last_work(&request.prompt, &view, &mut found.hits)?;
        let best = found.hits.first().map_or(0.0, |hit| hit.score);
        let relevant = found
            .hits
            .into_iter()
            .filter(|hit| best >= OPENING_SCORE && is_relevant(hit, best));
        let block = ContextBlock {
            warnings: found.warnings,
            ..pack(
                unrepeated(relevant, &request.exclude),
                &request.prompt,
                characters,
            )
        };
        if !request.peek {
            self.count_injections(block.hits.iter().map(|hit| hit.id));
        }
        Ok(block)
    }

    /// For a caller that peeked, so that its model did not wait for this write.
    #[doc(hidden)]
    pub fn count_injections(&self, shown: impl Iterator<Item = Id>) {
        self.reinforce(shown, |db, ids| db.count_injections(ids));
    }
}

/// In a small space even unrelated memories rank close to the best, for want of others.
fn is_relevant(hit: &Hit, best: f64) -> bool {
    let is_near = hit.cosine.is_none_or(|cosine| cosine >= LEAST_COSINE);
    hit.score >= best * if is_near { RELEVANT_SHARE } else { CLEAR_SHARE }
}

/// Leaves out what the model already has, and what a speaker is shown to have said before in the same words.
fn unrepeated(hits: impl Iterator<Item = Hit>, excluded: &[Id]) -> impl Iterator<Item = Hit> {
    let mut said = HashSet::new();
    hits.filter(move |hit| {
        said.insert((hit.speaker.clone(), words(&hit.text))) && !excluded.contains(&hit.id)
    })
}

fn pack(hits: impl Iterator<Item = Hit>, prompt: &str, characters: usize) -> ContextBlock {
    let (head, foot) = frame();
    let mut room = characters.saturating_sub(head.len() + foot.len());
    let (mut lines, mut shown) = (String::new(), Vec::new());
    let topic = excerpt::Topic::of(prompt);
    for mut hit in hits {
        let most = match shown.is_empty() {
            true => room
                .saturating_sub(label(&hit).chars().count() + 1)
                .max(LEAST_CHARACTERS),
            false => EXCERPT_CHARACTERS,
        };
        hit.text = topic.excerpt(&hit.text, most);
        let line = line(&hit);
        // A lone letter or emoji tells the model nothing.
        if let Some(left) = room
            .checked_sub(line.chars().count())
            .filter(|_| hit.text.trim().chars().count() > 1)
        {
            room = left;
            lines += &line;
            shown.push(hit);
        }
    }
    let text = if shown.is_empty() {
        String::new()
    } else {
        head + &lines + &foot
    };
    ContextBlock {
        text,
        hits: shown,
        warnings: Vec::new(),
    }
}

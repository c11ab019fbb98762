//! The block of memories that goes in front of a model.

use serde::{Deserialize, Serialize};

use super::block::CHARACTERS_PER_TOKEN;
use super::packing::{self, Line, Packed};
use super::{Hit, Recall, search};
use crate::store::View;
use crate::{Filter, Id, Memory, Result, Space, limits};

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
/// With no hit this good left, the others only shared a word with one that was left out.
const LEAST_BEST_SCORE: f64 = 0.35;

/// A request for the memories that bear on a prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Context {
    /// What the model is about to answer.
    pub prompt: String,
    /// The block's size in tokens, at four characters each.
    #[serde(default = "usual_budget")]
    #[cfg_attr(feature = "openapi", schema(maximum = 100_000, default = 800))]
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
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ContextBlock {
    /// The block. It is empty when nothing is relevant.
    pub text: String,
    /// The hits that it shows, each with its text as shown.
    pub hits: Vec<Hit>,
    /// Why the search may be worse than usual.
    pub warnings: Vec<String>,
}

/// One heading of a block, and where its lines come from.
pub struct Section<'a> {
    heading: &'a str,
    source: Source<'a>,
}

enum Source<'a> {
    Space(&'a Space),
    Found(Box<dyn FnOnce() -> Vec<Hit> + 'a>),
    Listed(Vec<Memory>),
}

impl<'a> Section<'a> {
    /// What a space has on the prompt. The heading may be empty.
    pub fn search(heading: &'a str, space: &'a Space) -> Self {
        let source = Source::Space(space);
        Self { heading, source }
    }

    /// Hits that were chosen elsewhere, such as by a server's `context`. They are asked for in the sections' order.
    pub fn found(heading: &'a str, hits: impl FnOnce() -> Vec<Hit> + 'a) -> Self {
        let source = Source::Found(Box::new(hits));
        Self { heading, source }
    }

    /// Memories to show whole, whatever the prompt. They get room before any hit, in their order.
    pub fn listed(heading: &'a str, memories: Vec<Memory>) -> Self {
        let source = Source::Listed(memories);
        Self { heading, source }
    }
}

/// What the program that shows a block to a model asks of it.
#[derive(Clone, Copy)]
pub struct BlockOptions<'a> {
    /// Says which hits are news to the model, beyond the request's `exclude`.
    pub is_wanted: &'a dyn Fn(&Hit) -> bool,
    /// The most bytes that the host passes on.
    pub max_bytes: usize,
    /// The most hits, beside listed memories.
    pub max_hits: usize,
}

impl Default for BlockOptions<'_> {
    fn default() -> Self {
        Self {
            is_wanted: &|_| true,
            max_bytes: usize::MAX,
            max_hits: usize::MAX,
        }
    }
}

impl Context {
    /// One block from several spaces. Every interface that volunteers memories calls this.
    pub fn across(&self, sections: Vec<Section>, options: BlockOptions) -> Result<Packed> {
        limits::within("budget", self.budget, 0..=LARGEST_BUDGET)?;
        let is_wanted = |hit: &Hit| !self.exclude.contains(&hit.id) && (options.is_wanted)(hit);
        let headings: Vec<&str> = sections.iter().map(|section| section.heading).collect();
        let mut searched = Vec::new();
        let mut lines = Vec::new();
        let mut warnings = Vec::new();
        for (index, section) in sections.into_iter().enumerate() {
            let is_listed = matches!(section.source, Source::Listed(_));
            let mut hits = match section.source {
                Source::Space(space) => {
                    searched.push((index, space));
                    space.relevant_hits(self, &mut warnings)?
                }
                Source::Found(hits) => hits(),
                Source::Listed(memories) => listed_hits(memories),
            };
            hits.retain(is_wanted);
            if is_listed || hits.iter().any(|hit| hit.score >= LEAST_BEST_SCORE) {
                lines.extend(hits.into_iter().map(|hit| Line {
                    section: index,
                    is_listed,
                    hit,
                }));
            }
        }
        let mut packed = packing::pack(&headings, lines, self, options);
        warnings.dedup();
        packed.block.warnings = warnings;
        if !self.peek {
            for (index, space) in searched {
                let shown = packed.shown().filter(|(section, _)| *section == index);
                space.count_injections(shown.map(|(_, hit)| hit.id));
            }
        }
        Ok(packed)
    }
}

impl Space {
    /// The memories that bear on a prompt, packed for a model.
    pub fn context(&self, request: &Context) -> Result<ContextBlock> {
        let sections = vec![Section::search("", self)];
        Ok(request.across(sections, BlockOptions::default())?.block)
    }

    /// Counts memories as shown to a model. It is for a caller that peeked, so that its model did not wait for a write.
    pub fn count_injections(&self, shown: impl Iterator<Item = Id>) {
        self.reinforce(shown, |db, ids| db.count_injections(ids));
    }

    fn relevant_hits(&self, request: &Context, warnings: &mut Vec<String>) -> Result<Vec<Hit>> {
        limits::query("prompt", &request.prompt)?;
        limits::name("thread", request.thread.as_deref())?;
        request.filter.check()?;
        let view = View {
            volunteered_in: Some(request.thread.clone()),
            ..View::new(self.now(), None, &request.filter)
        };
        let lines = request.budget * CHARACTERS_PER_TOKEN / SHORT_LINE_CHARACTERS;
        let recall = Recall {
            k: (10 + lines + request.exclude.len().min(50)).min(limits::PAGE),
            ..Recall::new(&request.prompt)
        };
        let mut found = search::search(self, &recall, &view)?;
        self.lead_with_last_work(&request.prompt, &view, &mut found.hits)?;
        warnings.extend(found.warnings);
        let best = found.hits.first().map_or(0.0, |hit| hit.score);
        found
            .hits
            .retain(|hit| best >= OPENING_SCORE && is_relevant(hit, best));
        Ok(found.hits)
    }
}

/// Scores fall with the place in the list, so that the first of each list gets room before the second of any.
fn listed_hits(memories: Vec<Memory>) -> Vec<Hit> {
    let hit = |(place, memory): (usize, Memory)| Hit {
        score: 1.0 / (place + 1) as f64,
        ..memory.into()
    };
    memories.into_iter().enumerate().map(hit).collect()
}

/// In a small space even unrelated memories rank close to the best, for want of others.
fn is_relevant(hit: &Hit, best: f64) -> bool {
    let is_near = hit.cosine.is_none_or(|cosine| cosine >= LEAST_COSINE);
    hit.score >= best * if is_near { RELEVANT_SHARE } else { CLEAR_SHARE }
}

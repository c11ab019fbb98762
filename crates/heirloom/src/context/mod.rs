//! The block of memories that goes in front of a model. Volunteering is not searching: it gives the little that would
//! change the answer, and usually nothing.

mod block;
mod choosing;
mod excerpt;
mod exchanges;
mod outcomes;
mod packing;
mod prompt;
mod statements;
mod thresholds;
mod time;

use serde::{Deserialize, Serialize};

pub(crate) use block::CHARACTERS_PER_TOKEN;
use packing::Line;
pub use packing::Packed;
use prompt::Prompt;
pub use prompt::PromptKind;

use crate::{Filter, Hit, Id, Memory, Result, Space, Time, limits};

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
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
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
            as_of: None,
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
    /// What the prompt was taken for.
    #[serde(default)]
    pub kind: PromptKind,
    /// Why it gives what it gives, or nothing. Each hit has its own reason too.
    #[serde(default)]
    pub reason: String,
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
        limits::check_budget(self.budget)?;
        let is_wanted = |hit: &Hit| !self.exclude.contains(&hit.id) && (options.is_wanted)(hit);
        let headings: Vec<&str> = sections.iter().map(|section| section.heading).collect();
        let mut prompts: Vec<(u32, Prompt)> = Vec::new();
        let mut kind = None;
        let mut searched = Vec::new();
        let mut lines = Vec::new();
        let mut warnings = Vec::new();
        for (section, Section { source, .. }) in sections.into_iter().enumerate() {
            let is_listed = matches!(source, Source::Listed(_));
            let hits = match source {
                Source::Space(space) => {
                    searched.push((section, space));
                    let chosen =
                        space.choose(self, self.prompt_for(space, &mut prompts)?, &is_wanted)?;
                    warnings.extend(chosen.warnings);
                    kind = kind.max(Some(chosen.kind));
                    chosen.hits
                }
                Source::Found(hits) => hits(),
                Source::Listed(memories) => listed_hits(memories),
            };
            let wanted = hits.into_iter().filter(is_wanted);
            lines.extend(wanted.map(|hit| Line {
                section,
                is_listed,
                hit,
            }));
        }
        let were_any_chosen = !lines.is_empty();
        let mut packed = packing::pack(&headings, lines, self, options);
        warnings.dedup();
        packed.block.warnings = warnings;
        packed.block.kind = kind.unwrap_or_default();
        packed.block.reason = reason(&packed.block, were_any_chosen);
        if !self.peek {
            for (index, space) in searched {
                let shown = packed.shown().filter(|(section, _)| *section == index);
                space.count_injections(shown.map(|(_, hit)| hit.id));
            }
        }
        Ok(packed)
    }

    /// The prompt as a space's reader reads it. Spaces that have one reader share the reading.
    fn prompt_for<'a, 'b>(
        &'a self,
        space: &Space,
        known: &'b mut Vec<(u32, Prompt<'a>)>,
    ) -> Result<&'b Prompt<'a>> {
        limits::query("prompt", &self.prompt)?;
        limits::name("thread", self.thread.as_deref())?;
        self.filter.check()?;
        let reader = space.reader();
        let place = known
            .iter()
            .position(|(version, _)| *version == reader.version());
        if place.is_none() {
            known.push((reader.version(), Prompt::read(&self.prompt, reader)));
        }
        Ok(&known[place.unwrap_or(known.len() - 1)].1)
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
}

/// Scores fall with the place in the list, so that the first of each list gets room before the second of any.
fn listed_hits(memories: Vec<Memory>) -> Vec<Hit> {
    let hit = |(place, memory): (usize, Memory)| Hit {
        score: 1.0 / (place + 1) as f64,
        ..memory.into()
    };
    memories.into_iter().enumerate().map(hit).collect()
}

fn reason(block: &ContextBlock, were_any_chosen: bool) -> String {
    let outcome = match block.kind {
        _ if !block.hits.is_empty() => "these lines bear on it",
        _ if were_any_chosen => "nothing that bears on it fits the budget",
        PromptKind::Chore => "no rule that the model has yet to see governs it",
        PromptKind::Request => {
            "no statement or earlier outcome that the model has yet to see bears on it"
        }
        PromptKind::Question => "there is no strong evidence that the model has yet to see",
    };
    format!("The prompt is {}, and {outcome}.", block.kind.described())
}

//! What the hooks would give in a new conversation. Nothing is stored or counted.

use std::cell::RefCell;
use std::path::Path;

use heirloom::{ContextBlock, Result, transcript};
use heirloom_language::conduct::Instructions;

use super::briefing::Briefing;
use super::thread::{Given, Thread, TurnKind, TurnLog};
use crate::turn::storable;
use crate::{Consent, Host, Scope, now, rules};

/// The thread of the conversation that is imagined.
const THREAD: &str = "heirloom-preview";

#[derive(Default)]
pub struct Preview {
    pub start: Block,
    /// What the first prompt adds to that.
    pub prompt: Option<Block>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Block {
    pub block: ContextBlock,
    /// Where each of its hits is from.
    pub given: Vec<Given>,
}

pub struct Request<'a> {
    pub host: Host,
    /// Where the agent works. The host's own instructions there are not repeated.
    pub folder: Option<&'a Path>,
    pub prompt: Option<&'a str>,
    pub budget: Option<usize>,
}

pub fn preview(scope: &Scope, request: &Request) -> Result<Preview> {
    if let Some(budget) = request.budget {
        heirloom::check_budget(budget)?;
    }
    let now = now();
    let mut may_capture = true;
    let mut instructions = Instructions::default();
    if let Some(folder) = request.folder {
        let consent = Consent::load()?;
        if consent.excludes(folder) {
            let warning = "this project's folder is excluded, so hooks give nothing there";
            return Ok(Preview {
                warnings: vec![warning.into()],
                ..Preview::default()
            });
        }
        may_capture = consent.allows(Some(folder), Some(now));
        instructions = rules::host_instructions(request.host, folder);
    }
    let warnings = RefCell::new(Vec::new());
    let folder = request.folder.map(Path::to_owned).unwrap_or_default();
    let mut briefing = Briefing {
        thread: &mut Thread::new(THREAD, request.host.name(), folder),
        now,
        instructions,
        budget: request.budget,
        may_capture,
        log: &|fault| warnings.borrow_mut().push(fault),
    };
    let opening = briefing.opening(scope)?;
    let start = last_given(opening, briefing.thread);
    let mut prompt = None;
    if let Some(words) = request.prompt {
        briefing.thread.turns.push(TurnLog {
            id: String::new(),
            time: now,
            kind: TurnKind::Captured,
            given: Vec::new(),
        });
        let words = storable(&transcript::users_words(words).unwrap_or_default());
        let mut block = ContextBlock::default();
        if !words.is_empty() {
            block = briefing.context(scope, &words)?;
        }
        warnings.borrow_mut().append(&mut block.warnings);
        prompt = Some(last_given(block, briefing.thread));
    }
    let mut warnings = warnings.take();
    warnings.sort();
    warnings.dedup();
    Ok(Preview {
        start,
        prompt,
        warnings,
    })
}

fn last_given(block: ContextBlock, thread: &Thread) -> Block {
    let given = thread.turns.last().map(|turn| turn.given.clone());
    Block {
        block,
        given: given.unwrap_or_default(),
    }
}

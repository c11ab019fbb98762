//! Rules for a subagent, and for the tool call that they govern.

use std::cell::LazyCell;
use std::path::Path;

use heirloom::{Memory, Result, Section};
use heirloom_language::conduct::ToolCall;

use super::briefing::{RuleLists, pack};
use super::{Run, open};
use crate::project::real_path;
use crate::{Scope, faults, rules};

/// More than this at one call would be skimmed.
const MOST_REMINDERS: usize = 3;
const HEADING: &str = "The user's own words that bear on this tool call";

impl Run {
    pub(super) fn on_subagent(&mut self) -> Result<String> {
        let Some(database) = self.config.database.clone() else {
            return Ok(String::new());
        };
        let engine = open(database, &self.deadline)?;
        // The prompt that started it may itself hold a rule.
        self.catch_up(&engine);
        self.deadline.begin("reading the rules");
        let scope = self.scope(&engine)?;
        let instructions = rules::host_instructions(self.host, &self.event.folder);
        let lists = RuleLists::of(&scope, &instructions, |_| true, &faults::log)?;
        Ok(pack(lists.sections())?.block.text)
    }

    /// This runs before every command and edit, so it loads no model and asks no server.
    pub(super) fn on_tool(&mut self, mut calls: Vec<ToolCall>) -> Result<String> {
        if calls.is_empty() {
            return Ok(String::new());
        }
        let Some(database) = self.config.database.take() else {
            return Ok(String::new());
        };
        let (location, mut options) = database?;
        options.embedder = None;
        let engine = open(Ok((location, options)), &self.deadline)?;
        self.deadline.begin("reading the rules");
        for call in &mut calls {
            if let ToolCall::Edit { path, .. } = call {
                *path = within_work_tree(&self.event.folder, path);
            }
        }
        let scope = Scope::in_folder(&engine, &self.spaces, &self.thread.folder)?;
        let due = self.claim_reminders(governing_rules(&scope, &calls)?)?;
        if due.is_empty() {
            return Ok(String::new());
        }
        let packed = pack(vec![Section::listed(HEADING, due)])?;
        Ok(packed.block.text)
    }

    /// Keeps the rules that are new to this agent, and that the host's own files neither state nor contradict.
    fn claim_reminders(&self, rules: Vec<Memory>) -> Result<Vec<Memory>> {
        // Parsing those files takes longer than all else here, so it is done only for a new rule.
        let instructions =
            LazyCell::new(|| rules::host_instructions(self.host, &self.event.folder));
        let subagent = self.event.subagent.as_deref();
        let mut due = Vec::new();
        for rule in rules {
            if due.len() == MOST_REMINDERS {
                break;
            }
            let is_new = self
                .thread
                .claim_reminder(&self.config.store, subagent, rule.id)?;
            if is_new && !instructions.repeat(&rule.text) && !instructions.contradict(&rule.text) {
                due.push(rule);
            }
        }
        Ok(due)
    }
}

/// The rules that govern any of these calls, and after them the conventions that do.
fn governing_rules(scope: &Scope, calls: &[ToolCall]) -> Result<Vec<Memory>> {
    let calls: Vec<_> = calls.iter().map(ToolCall::parse).collect();
    let mut facts = Vec::new();
    for member in scope.members() {
        facts.extend(rules::current_facts(member, rules::StatedBy::User)?);
    }
    facts.retain(|fact| {
        rules::may_govern(fact) && calls.iter().any(|call| call.is_governed_by(&fact.text))
    });
    facts.sort_by_key(|fact| !rules::is_rule(fact));
    Ok(facts)
}

/// The folders above the work tree have nothing to do with its rules. Of a file elsewhere only the name counts.
fn within_work_tree(working: &Path, path: &str) -> String {
    let file = real_path(&working.join(path));
    let top = file.ancestors().find(|above| above.join(".git").exists());
    let working = real_path(working);
    let inside = file.strip_prefix(top.unwrap_or(&working)).ok();
    let name = inside.or(file.file_name().map(Path::new)).unwrap_or(&file);
    name.to_string_lossy().replace('\\', "/")
}

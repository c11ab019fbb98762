//! Rules: the facts that tell an agent how to work. They never fade.

use std::path::Path;

use heirloom::{
    Category, Decision, Facts, Id, Memory, Origin, Profile, Remember, Result, Settle, Status,
    Supersede, operations,
};
use heirloom_language::conduct::{Instructions, reads_as_rule};
use heirloom_language::reader::Scope as FactScope;

use crate::scope::Answers;
use crate::{Host, Member, Project, Scope, files};

/// The tag of a fact that is a rule whatever its words are.
pub const TAG: &str = heirloom::RULE_TAG;
/// Hosts do not load more of their instructions either.
const LONGEST_FILE_BYTES: usize = 64 << 10;

/// Whether it is a standing instruction, or a lasting decision or convention of the project.
pub fn is_rule(memory: &Memory) -> bool {
    if memory.tags.iter().any(|tag| tag == TAG) {
        return true;
    }
    let Some(fact) = memory.fact.as_ref().filter(|fact| fact.enduring) else {
        return false;
    };
    match fact.category {
        Category::Instruction => true,
        _ => fact.scope == FactScope::Project && is_convention(memory),
    }
}

/// Whether it is worth an interruption at a command or an edit that it names.
pub(crate) fn may_govern(memory: &Memory) -> bool {
    // The reader takes some reports and remarks for instructions, so what it overheard must also be worded as one.
    let was_overheard = memory
        .fact
        .as_ref()
        .is_some_and(|fact| matches!(fact.origin, Origin::Extracted | Origin::Promoted));
    is_rule(memory) && (!was_overheard || reads_as_rule(&memory.text)) || is_convention(memory)
}

/// Most of what is said of a project is about the task at hand, so the words must show that it is more.
fn is_convention(memory: &Memory) -> bool {
    memory.fact.as_ref().is_some_and(|fact| {
        matches!(
            fact.category,
            Category::Decision | Category::Attribute | Category::Preference
        ) && fact.origin != Origin::Accepted
            && fact.scope != FactScope::Person
            && !fact.sensitive
            && fact.topics.has_software()
            && reads_as_rule(&memory.text)
    })
}

/// Whose statements to read in a space that several people write to.
#[derive(Clone, Copy, PartialEq)]
pub enum StatedBy {
    /// The user's own, and everyone's in a project on the team's server.
    User,
    /// Everyone's, as a team's server gives them to hooks.
    Anyone,
}

/// The rules that hold in each space of a scope, the newest first.
pub fn all(scope: &Scope, stated_by: StatedBy) -> Result<Answers<'_, Vec<Memory>>> {
    scope.ask_all(move |member| {
        let mut rules = current_facts(member, stated_by)?;
        rules.retain(is_rule);
        Ok(rules)
    })
}

/// A request to store any words as a rule.
pub fn new_rule(text: &str) -> Remember {
    let mut request = Remember::new(text);
    request.tags = vec![TAG.into()];
    request.pin = true;
    request
}

/// A replacement takes the old fact's tags. So a rule that was overheard, and has none, is replaced by one that is told.
pub fn reword(member: &Member, old: &Memory, text: &str) -> Result<Id> {
    if !old.tags.iter().any(|tag| tag == TAG) {
        let told = member.call::<operations::Remember>(&new_rule(text))?;
        if told.id != old.id {
            let mut request = Settle::new(told.id.to_string(), Decision::Keep);
            request.other = Some(old.id.to_string());
            member.call::<operations::Settle>(&request)?;
            return Ok(told.id);
        }
    }
    Ok(member
        .call::<operations::Supersede>(&Supersede::new(old.id, text))?
        .id)
}

/// The facts that hold, among which are all rules, the newest first.
pub(crate) fn current_facts(member: &Member, stated_by: StatedBy) -> Result<Vec<Memory>> {
    let is_teams = member.is_on_server() && !member.is_personal;
    // A profile is found by index, but it has only one person's facts.
    let mut facts = if is_teams || stated_by == StatedBy::Anyone {
        member.call::<operations::Facts>(&Facts::default())?.facts
    } else {
        let mut request = Profile::default();
        request.budget = heirloom::LARGEST_BUDGET;
        member.call::<operations::Profile>(&request)?.facts
    };
    facts.retain(|fact| fact.status != Status::Replaced && !fact.thread_only);
    facts.sort_by_key(|fact| std::cmp::Reverse(fact.time.unix_micros()));
    Ok(facts)
}

/// The instructions that each host has in a folder. A rule that they repeat or contradict is not given to that host.
pub struct HostFiles(Vec<(Host, Instructions)>);

impl HostFiles {
    pub fn of(folder: Option<&Path>) -> Self {
        let of_each = |folder| Host::ALL.map(|host| (host, host_instructions(host, folder)));
        Self(folder.into_iter().flat_map(of_each).collect())
    }

    /// The names of the hosts whose files say the same.
    pub fn repeating(&self, rule: &Memory) -> Vec<&'static str> {
        self.hosts(|own| own.repeat(&rule.text))
    }

    /// The names of the hosts whose files say the opposite.
    pub fn contradicting(&self, rule: &Memory) -> Vec<&'static str> {
        self.hosts(|own| own.contradict(&rule.text))
    }

    fn hosts(&self, is_meant: impl Fn(&Instructions) -> bool) -> Vec<&'static str> {
        let meant = self.0.iter().filter(|(_, own)| is_meant(own));
        meant.map(|(host, _)| host.name()).collect()
    }
}

/// What a host tells its model by itself in a folder: files such as `CLAUDE.md`, and its own memory.
pub fn host_instructions(host: Host, folder: &Path) -> Instructions {
    let mut text = String::new();
    for file in host.instruction_files(folder, &Project::of(folder).root) {
        let own = read(&file);
        // Claude Code also loads the files that a line names with `@`.
        let imports = own
            .split_whitespace()
            .filter_map(|word| word.strip_prefix('@'));
        for import in imports.filter(|name| host == Host::ClaudeCode && name.ends_with(".md")) {
            text += &read(&file.with_file_name(import));
        }
        text += &own;
    }
    Instructions::of(&text)
}

fn read(file: &Path) -> String {
    let mut text = files::read_text(file).unwrap_or_default();
    text.truncate(text.floor_char_boundary(LONGEST_FILE_BYTES));
    text + "\n"
}

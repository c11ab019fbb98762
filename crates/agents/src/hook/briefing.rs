//! What the model is given: at the start, and before each prompt.

use heirloom::{
    BlockOptions, Context, ContextBlock, Filter, Hit, Id, Kind, List, Memory, Packed, Profile,
    Result, Role, Section, Time, last_work, operations,
};
use heirloom_language::conduct::Instructions;

use super::thread::{Given, Thread, TurnKind, TurnLog};
use crate::scope::Answers;
use crate::turn::search_text;
use crate::{Member, Scope, rules};

const DEFAULT_BUDGET: usize = 800;
const START_BUDGET: usize = 2_400;
/// The oldest rules past this length are given only where they apply.
const RULES_CHARACTERS: usize = 4_500;
/// What a line takes beside its text.
const LABEL_CHARACTERS: usize = 20;
/// Hosts cut injected text that is longer than 10,000 bytes, closing tag and all.
const MOST_BYTES: usize = 9_500;
const RECENT_DIGESTS: usize = 10;
const PROFILE_CHARACTERS: usize = 1_400;
const RULES_HEADING: &str = "The user's own standing rules and decisions";
const INVITATION: &str = "When the user settles something that should hold in later conversations, such as a decision or a \
    rule, store it in their own words with Heirloom's `remember` tool.";
/// Older messages of the conversation are still left out, but only after they have taken up room.
const THREAD_MEMORIES: usize = 100;

/// The rules to give, under a heading for each space.
pub(super) struct RuleLists<'a>(Vec<(&'a Member, String, Vec<Memory>)>);

impl<'a> RuleLists<'a> {
    /// Leaves out what the host's own files say already, or say the opposite of.
    pub fn of(
        scope: &'a Scope,
        instructions: &Instructions,
        is_new: impl Fn(&Memory) -> bool,
        log: &dyn Fn(String),
    ) -> Result<Self> {
        let Answers { found, warnings } = rules::all(scope, rules::StatedBy::User)?;
        warnings.into_iter().for_each(log);
        let mut lists = Vec::new();
        for (member, mut rules) in found {
            rules.retain(|rule| {
                is_new(rule)
                    && !instructions.repeat(&rule.text)
                    && !instructions.contradict(&rule.text)
            });
            let heading = match (member.is_personal, member.is_on_server()) {
                (true, _) => format!("{RULES_HEADING}, for all projects"),
                (false, false) => format!("{RULES_HEADING}, for this project"),
                (false, true) => "Rules that people in the team have stated".into(),
            };
            lists.push((member, heading, rules));
        }
        // The newest of each list gets room before the second of any.
        let mut characters = 0;
        for place in 0..lists
            .iter()
            .map(|(_, _, rules)| rules.len())
            .max()
            .unwrap_or(0)
        {
            if characters > RULES_CHARACTERS {
                lists
                    .iter_mut()
                    .for_each(|(_, _, rules)| rules.truncate(place));
                break;
            }
            let row = lists.iter().filter_map(|(_, _, rules)| rules.get(place));
            characters += row
                .map(|rule| rule.text.len() + LABEL_CHARACTERS)
                .sum::<usize>();
        }
        Ok(Self(lists))
    }

    pub fn sections(&self) -> Vec<Section<'_>> {
        self.0
            .iter()
            .map(|(_, heading, rules)| Section::listed(heading, rules.clone()))
            .collect()
    }
}

/// A block of listed memories, within what hosts pass on.
pub(super) fn pack(sections: Vec<Section>) -> Result<Packed> {
    let mut request = Context::new("");
    request.budget = START_BUDGET;
    let options = BlockOptions {
        max_bytes: MOST_BYTES,
        ..BlockOptions::default()
    };
    request.across(sections, options)
}

/// Chooses what one conversation is given, and notes that in its thread.
pub(super) struct Briefing<'a> {
    pub thread: &'a mut Thread,
    pub now: Time,
    /// What the host tells its model by itself.
    pub instructions: Instructions,
    /// The most tokens to give with a prompt.
    pub budget: Option<usize>,
    pub may_capture: bool,
    /// Is told of each failure that costs only a part of the answer.
    pub log: &'a dyn Fn(String),
}

impl Briefing<'_> {
    /// The rules, the profiles, and where the last work left off.
    pub fn opening(&mut self, scope: &Scope) -> Result<ContextBlock> {
        let thread = self.thread.id.clone();
        let is_compacted = self.thread.compacted_at == Some(self.now);
        let Answers { found, warnings } = scope.ask_all(move |member| {
            Ok((
                profile(member, &thread)?,
                digests(member, &thread, is_compacted)?,
            ))
        })?;
        warnings.into_iter().for_each(self.log);

        let is_new = |memory: &Memory| {
            !self.thread.given.contains(&memory.id)
                && !self.is_in_models_context(memory.kind, memory.thread.as_deref(), memory.time)
        };
        let instructions = &self.instructions;
        let lists = RuleLists::of(scope, instructions, is_new, self.log)?;
        let mut sections = lists.sections();
        let mut members: Vec<&Member> = lists.0.iter().map(|(member, ..)| *member).collect();
        let mut work = Vec::new();
        for (member, (mut facts, found)) in found {
            facts.retain(|fact| {
                is_new(fact) && belongs_in_opening(fact) && !instructions.repeat(&fact.text)
            });
            let mut characters = 0;
            facts.retain(|fact| {
                characters += fact.text.len() + LABEL_CHARACTERS;
                characters <= PROFILE_CHARACTERS
            });
            sections.push(Section::listed(&member.heading, facts));
            members.push(member);
            work.extend(found.into_iter().map(|digest| (member, digest)));
        }
        let latest = last_work(work, |(_, digest)| digest)
            .into_iter()
            .filter(|(_, digest)| is_new(digest));
        for (number, (member, mut digest)) in latest.enumerate() {
            // A digest must not bring back a rule that the host's files overrule.
            let lines = digest.text.lines();
            let kept: Vec<&str> = lines
                .filter(|line| !instructions.contradict(line))
                .collect();
            digest.text = kept.join("\n");
            let heading = match (number, member.is_on_server()) {
                (0, false) => "Where the last work here left off",
                (0, true) => "Where the last work here left off, in the team",
                (_, false) => "Before that",
                (_, true) => "Before that, in the team",
            };
            sections.push(Section::listed(heading, vec![digest]));
            members.push(member);
        }
        let has_started = self
            .thread
            .turns
            .iter()
            .any(|turn| turn.kind == TurnKind::Start);
        let invites = self.may_capture && (is_compacted || !has_started);
        self.thread.turns.push(TurnLog {
            id: String::new(),
            time: self.now,
            kind: TurnKind::Start,
            given: Vec::new(),
        });
        let mut block = self.record_given(pack(sections)?, &members);
        if invites {
            let text = format!("{}\n{INVITATION}", block.text);
            block.text = text.trim_start().to_owned();
        }
        Ok(block)
    }

    /// What bears on the prompt, and is not before the model already.
    pub fn context(&mut self, scope: &Scope, prompt: &str) -> Result<ContextBlock> {
        let mut request = Context::new(search_text(prompt));
        request.budget = self.budget.unwrap_or(DEFAULT_BUDGET);
        request.thread = Some(self.thread.id.clone());
        // What is given is counted when the turn ends, so that the prompt waits for no write.
        request.peek = true;
        request.exclude = self.log_error(self.thread_memories(&scope.main));
        request.exclude.extend(&self.thread.given);
        let instructions = &self.instructions;
        request
            .exclude
            .extend(self.log_error(contradicted(scope, instructions)));
        let is_wanted = |hit: &Hit| {
            let is_stated = hit.role == Role::User && instructions.repeat(&hit.text);
            !is_stated
                && !self.is_in_models_context(hit.kind, hit.thread.as_deref(), hit.time)
                && !is_uninformative(hit, prompt)
        };
        let options = BlockOptions {
            is_wanted: &is_wanted,
            max_bytes: MOST_BYTES,
            ..BlockOptions::default()
        };
        let (found, errors) = scope.context(&request, Vec::new(), options)?;
        errors.iter().map(ToString::to_string).for_each(self.log);
        Ok(self.record_given(found, &scope.members().collect::<Vec<_>>()))
    }

    fn log_error(&self, ids: Result<Vec<Id>>) -> Vec<Id> {
        ids.unwrap_or_else(|error| {
            (self.log)(error.to_string());
            Vec::new()
        })
    }

    fn thread_memories(&self, main: &Member) -> Result<Vec<Id>> {
        let mut request = List::default();
        request.filter.thread = Some(self.thread.id.clone());
        request.limit = THREAD_MEMORIES;
        let listed = main
            .call::<operations::List>(&request)?
            .memories
            .into_iter();
        Ok(listed
            .filter(|own| self.is_in_models_context(own.kind, own.thread.as_deref(), own.time))
            .map(|own| own.id)
            .collect())
    }

    /// Whether it was said in this conversation since the last compaction. Working items are only noted by a tool.
    fn is_in_models_context(&self, kind: Kind, thread: Option<&str>, time: Time) -> bool {
        let is_kept = self
            .thread
            .compacted_at
            .is_none_or(|at| time.unix_micros() >= at.unix_micros());
        kind != Kind::Working && thread == Some(&self.thread.id) && is_kept
    }

    /// Notes what is given, and returns it. `members` has one for each section.
    fn record_given(&mut self, packed: Packed, members: &[&Member]) -> ContextBlock {
        let given = packed.shown().map(|(section, hit)| Given {
            id: hit.id,
            space: members[section].name().to_owned(),
            is_on_server: members[section].is_on_server(),
            is_in_exchange: hit.question.is_some() || hit.answer.is_some(),
        });
        let given: Vec<Given> = given.collect();
        self.thread
            .given
            .extend(packed.block.hits.iter().map(|hit| hit.id));
        self.thread.given.extend(&packed.repeats);
        if let Some(turn) = self.thread.turns.last_mut() {
            turn.given = given;
            let counts = |given: &&Given| turn.kind != TurnKind::Start && !given.is_on_server;
            self.thread
                .uncounted
                .extend(turn.given.iter().filter(counts).cloned());
        }
        packed.block
    }
}

/// The rules of this store that the host's files contradict, and the messages that state them.
fn contradicted(scope: &Scope, instructions: &Instructions) -> Result<Vec<Id>> {
    let mut ids = Vec::new();
    for member in scope
        .members()
        .filter(|member| !member.is_on_server() && !instructions.is_empty())
    {
        for rule in rules::current_facts(member, rules::StatedBy::User)? {
            if rules::is_rule(&rule) && instructions.contradict(&rule.text) {
                ids.push(rule.id);
                ids.extend(rule.fact.iter().flat_map(|fact| &fact.sources));
            }
        }
    }
    Ok(ids)
}

/// Whether a fact is given before anything is asked. A private matter waits for a request that needs it, and rules
/// have a list of their own.
fn belongs_in_opening(memory: &Memory) -> bool {
    let is_sensitive = memory.fact.as_ref().is_some_and(|fact| fact.sensitive);
    !rules::is_rule(memory) && (memory.pinned || !is_sensitive)
}

fn profile(member: &Member, thread: &str) -> Result<Vec<Memory>> {
    let mut request = Profile::default();
    request.budget = heirloom::LARGEST_BUDGET;
    request.thread = Some(thread.to_owned());
    Ok(member.call::<operations::Profile>(&request)?.facts)
}

/// After compaction the conversation's own digest is the one that it needs. Before, it knows all that is in there.
fn digests(member: &Member, thread: &str, is_compacted: bool) -> Result<Vec<Memory>> {
    if member.is_personal {
        return Ok(Vec::new());
    }
    let mut request = List::default();
    request.filter = Filter::digests();
    request.limit = RECENT_DIGESTS;
    request.filter.thread = is_compacted.then(|| thread.to_owned());
    let digests = member
        .call::<operations::List>(&request)?
        .memories
        .into_iter();
    Ok(digests
        .filter(|digest| is_compacted || digest.thread.as_deref() != Some(thread))
        .collect())
}

/// The same prompt from an earlier conversation, or a bare "yes", tells the model nothing.
fn is_uninformative(hit: &Hit, prompt: &str) -> bool {
    hit.kind == Kind::Episode
        && hit.role == Role::User
        && (hit.text == prompt || heirloom_language::rules::is_small_talk(&hit.text))
}

//! What the model is given: at the start, and before each prompt.

use heirloom::{
    BlockOptions, Context, Filter, Hit, Id, Kind, List, Memory, Packed, Profile, Result, Role,
    Section, last_work, operations,
};

use super::Run;
use super::thread::{Given, TurnKind, TurnLog};
use crate::scope::Answers;
use crate::turn::search_text;
use crate::{Member, Scope, faults};

const USUAL_BUDGET: usize = 800;
const START_BUDGET: usize = 1_200;
/// Hosts cut injected text that is longer than 10,000 bytes, closing tag and all.
const MOST_BYTES: usize = 9_500;
const RECENT_DIGESTS: usize = 10;
const PROFILE_BUDGET: usize = 400;
/// Older messages of the conversation are still left out, but only after they have taken up room.
const OWN_MEMORIES: usize = 100;

impl Run {
    /// The profiles, and where the last work left off.
    pub(super) fn opening(&mut self, scope: &Scope) -> Result<String> {
        let (thread, is_compacted) = (
            self.thread.id.clone(),
            self.thread.compacted_at == Some(self.now),
        );
        let Answers { found, warnings } = scope.ask_all(move |member| {
            Ok((
                profile(member, &thread)?,
                digests(member, &thread, is_compacted)?,
            ))
        })?;
        warnings.iter().for_each(faults::log);

        let is_new = |memory: &Memory| {
            !self.thread.given.contains(&memory.id)
                && !self.was_just_said(memory.kind, memory.thread.as_deref(), memory.time)
        };
        let (mut sections, mut members, mut work) = (Vec::new(), Vec::new(), Vec::new());
        for (member, (mut facts, found)) in found {
            facts.retain(is_new);
            sections.push(Section::listed(&member.heading, facts));
            members.push(member);
            work.extend(found.into_iter().map(|digest| (member, digest)));
        }
        let latest = last_work(work, |(_, digest)| digest)
            .into_iter()
            .filter(|(_, digest)| is_new(digest));
        for (number, (member, digest)) in latest.enumerate() {
            let heading = match (number, member.is_on_server()) {
                (0, false) => "Where the last work here left off",
                (0, true) => "Where the last work here left off, in the team",
                (_, false) => "Before that",
                (_, true) => "Before that, in the team",
            };
            sections.push(Section::listed(heading, vec![digest]));
            members.push(member);
        }
        self.thread.turns.push(TurnLog {
            id: String::new(),
            time: self.now,
            kind: TurnKind::Start,
            given: Vec::new(),
        });
        let mut request = Context::new("");
        request.budget = START_BUDGET;
        let options = BlockOptions {
            max_bytes: MOST_BYTES,
            ..BlockOptions::default()
        };
        Ok(self.give(request.across(sections, options)?, &members))
    }

    /// What bears on the prompt, and is not before the model already.
    pub(super) fn context(&mut self, scope: &Scope, prompt: &str) -> Result<String> {
        let mut request = Context::new(search_text(prompt));
        request.budget = self.config.budget.unwrap_or(USUAL_BUDGET);
        request.thread = Some(self.thread.id.clone());
        // What is given is counted when the turn ends, so that the prompt waits for no write.
        request.peek = true;
        request.exclude = faults::log_error(self.own_memories(&scope.main)).unwrap_or_default();
        request.exclude.extend(&self.thread.given);
        let is_news = |hit: &Hit| {
            !self.was_just_said(hit.kind, hit.thread.as_deref(), hit.time) && !is_idle(hit, prompt)
        };
        let options = BlockOptions {
            is_wanted: &is_news,
            max_bytes: MOST_BYTES,
            ..BlockOptions::default()
        };
        let (found, errors) = scope.context(&request, Vec::new(), options)?;
        errors.iter().for_each(faults::log);
        Ok(self.give(found, &scope.members().collect::<Vec<_>>()))
    }

    fn own_memories(&self, main: &Member) -> Result<Vec<Id>> {
        let mut request = List::default();
        (request.filter.thread, request.limit) = (Some(self.thread.id.clone()), OWN_MEMORIES);
        let listed = main
            .call::<operations::List>(&request)?
            .memories
            .into_iter();
        Ok(listed
            .filter(|own| self.was_just_said(own.kind, own.thread.as_deref(), own.time))
            .map(|own| own.id)
            .collect())
    }

    /// Working items are not said, but noted for the thread by a tool.
    fn was_just_said(&self, kind: Kind, thread: Option<&str>, time: heirloom::Time) -> bool {
        let is_kept = self
            .thread
            .compacted_at
            .is_none_or(|at| time.unix_micros() >= at.unix_micros());
        kind != Kind::Working && thread == Some(&self.thread.id) && is_kept
    }

    /// Notes what is given, and returns its text. `members` has one for each section.
    fn give(&mut self, packed: Packed, members: &[&Member]) -> String {
        let given = packed.shown().map(|(section, hit)| Given {
            id: hit.id,
            space: members[section].name().to_owned(),
            is_on_server: members[section].is_on_server(),
        });
        self.thread
            .given
            .extend(packed.block.hits.iter().map(|hit| hit.id));
        self.thread.given.extend(&packed.repeats);
        if let Some(turn) = self.thread.turns.last_mut() {
            turn.given = given.collect();
            let counts = |given: &&Given| turn.kind != TurnKind::Start && !given.is_on_server;
            self.thread
                .uncounted
                .extend(turn.given.iter().filter(counts).cloned());
        }
        packed.block.text.clone()
    }
}

fn profile(member: &Member, thread: &str) -> Result<Vec<Memory>> {
    let mut request = Profile::default();
    (request.budget, request.thread) = (PROFILE_BUDGET, Some(thread.to_owned()));
    Ok(member.call::<operations::Profile>(&request)?.facts)
}

/// After compaction the conversation's own digest is the one that it needs. Before, it knows all that is in there.
fn digests(member: &Member, thread: &str, is_compacted: bool) -> Result<Vec<Memory>> {
    if member.is_personal {
        return Ok(Vec::new());
    }
    let mut request = List::default();
    (request.filter, request.limit) = (Filter::digests(), RECENT_DIGESTS);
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
fn is_idle(hit: &Hit, prompt: &str) -> bool {
    hit.kind == Kind::Episode
        && hit.role == Role::User
        && (hit.text == prompt || heirloom_language::rules::is_small_talk(&hit.text))
}

//! What the model is given: at the start, and before each prompt.

use heirloom::agents::{self, Joined, Section};
use heirloom::{Context, Hit, Id, Kind, List, Memory, Profile, Result, Role, operations};

use super::faults;
use super::run::Run;
use super::thread::{Given, Turn, TurnKind};
use crate::project::{Gathered, Place, Scope};

/// The share of a hook's time after which it answers with what it has.
const ANSWER_BY: f64 = 0.7;
const USUAL_BUDGET: usize = 800;
const START_BUDGET: usize = 1_200;
const RECENT_DIGESTS: usize = 10;
const PROFILE_BUDGET: usize = 400;
/// Older messages of the conversation are still left out, but only after they have taken up room.
const OWN_MEMORIES: usize = 100;
/// A model reads no further, and a pasted log would only slow the search.
const QUERY_BYTES: usize = 4_000;

impl Run {
    /// The profiles, and where the last work left off.
    pub(super) fn opening(&mut self, scope: &Scope) -> String {
        let (thread, is_compacted) = (
            self.thread.id.clone(),
            self.thread.compacted_at == Some(self.now),
        );
        let Gathered { found, faults } = scope.ask_all(self.deadline.at(ANSWER_BY), move |place| {
            Ok((
                profile(place, &thread)?,
                digests(place, &thread, is_compacted)?,
            ))
        });
        faults.iter().for_each(faults::note);

        let is_new = |memory: &Memory| {
            !self.thread.given.contains(&memory.id)
                && !self.was_just_said(memory.kind, memory.thread.as_deref(), memory.time)
        };
        let (mut sections, mut places, mut work) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (mut facts, found)) in scope
            .places()
            .zip(found.into_iter().map(Option::unwrap_or_default))
        {
            facts.retain(is_new);
            sections.push(Section::of_memories(&place.heading, facts));
            places.push(place);
            work.extend(found.into_iter().map(|digest| (place, digest)));
        }
        let latest = agents::last_work(work, |(_, digest)| digest)
            .into_iter()
            .filter(|(_, digest)| is_new(digest));
        for ((place, digest), heading) in
            latest.zip(["Where the last work here left off", "Before that"])
        {
            let whose = if place.is_on_server() {
                ", in the team"
            } else {
                ""
            };
            sections.push(Section::of_memories(
                &format!("{heading}{whose}"),
                vec![digest],
            ));
            places.push(place);
        }
        self.thread.turns.push(Turn {
            id: String::new(),
            time: self.now,
            kind: TurnKind::Start,
            given: Vec::new(),
        });
        self.give(agents::join(sections, START_BUDGET), &places)
    }

    /// What bears on the prompt, and is not before the model already.
    pub(super) fn context(&mut self, scope: &Scope, prompt: &str) -> String {
        let mut request = Context::new(shortened(prompt));
        request.budget = self.settings.hook_budget.unwrap_or(USUAL_BUDGET);
        request.thread = Some(self.thread.id.clone());
        // What is given is counted when the turn ends, so that the prompt waits for no write.
        request.peek = true;
        request.exclude = faults::noted(self.own_memories(&scope.main)).unwrap_or_default();
        request.exclude.extend(&self.thread.given);
        let is_news = |hit: &Hit| {
            !self.was_just_said(hit.kind, hit.thread.as_deref(), hit.time) && !is_idle(hit, prompt)
        };
        let Gathered { found, faults } =
            scope.context(&request, self.deadline.at(ANSWER_BY), is_news);
        faults.iter().for_each(faults::note);
        self.give(found, &scope.places().collect::<Vec<_>>())
    }

    fn own_memories(&self, main: &Place) -> Result<Vec<Id>> {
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

    /// Notes what is given, and returns its text. `places` has one for each section.
    fn give(&mut self, joined: Joined, places: &[&Place]) -> String {
        let given = joined
            .block
            .hits
            .iter()
            .zip(joined.sections)
            .map(|(hit, section)| Given {
                id: hit.id,
                space: places[section].name().to_owned(),
                is_on_server: places[section].is_on_server(),
            });
        self.thread.given.extend(
            joined
                .block
                .hits
                .iter()
                .map(|hit| hit.id)
                .chain(joined.repeats),
        );
        if let Some(turn) = self.thread.turns.last_mut() {
            turn.given = given.collect();
            let counts = |given: &&Given| turn.kind != TurnKind::Start && !given.is_on_server;
            self.thread
                .uncounted
                .extend(turn.given.iter().filter(counts).cloned());
        }
        joined.block.text
    }
}

fn profile(place: &Place, thread: &str) -> Result<Vec<Memory>> {
    let mut request = Profile::default();
    (request.budget, request.thread) = (PROFILE_BUDGET, Some(thread.to_owned()));
    Ok(place.call::<operations::Profile>(&request)?.facts)
}

/// After compaction the conversation's own digest is the one that it needs. Before, it knows all that is in there.
fn digests(place: &Place, thread: &str, is_compacted: bool) -> Result<Vec<Memory>> {
    if place.is_personal {
        return Ok(Vec::new());
    }
    let mut request = List::default();
    (request.filter, request.limit) = (agents::digests(), RECENT_DIGESTS);
    request.filter.thread = is_compacted.then(|| thread.to_owned());
    let digests = place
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
        && (hit.text == prompt || agents::is_small_talk(&hit.text))
}

/// A long prompt has its question at the start or at the end.
fn shortened(prompt: &str) -> String {
    if prompt.len() <= QUERY_BYTES {
        return prompt.to_owned();
    }
    let (head, tail) = (
        prompt.floor_char_boundary(QUERY_BYTES / 2),
        prompt.ceil_char_boundary(prompt.len() - QUERY_BYTES / 2),
    );
    format!("{}\n{}", &prompt[..head], &prompt[tail..])
}

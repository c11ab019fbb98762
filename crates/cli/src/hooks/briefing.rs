//! What the model is given: at the start, and before each prompt.

use heirloom::{
    BlockOptions, Context, Filter, Hit, Id, Kind, List, Memory, Packed, Profile, Result, Role,
    Section, last_work, operations,
};

use super::faults;
use super::run::Run;
use super::thread::{Given, Turn, TurnKind};
use crate::project::{Gathered, Place, Scope};

/// The share of a hook's time after which it answers with what it has.
const ANSWER_BY: f64 = 0.7;
const USUAL_BUDGET: usize = 800;
const START_BUDGET: usize = 1_200;
/// Hosts cut injected text that is longer than 10,000 bytes, closing tag and all.
const MOST_BYTES: usize = 9_500;
const RECENT_DIGESTS: usize = 10;
const PROFILE_BUDGET: usize = 400;
/// Older messages of the conversation are still left out, but only after they have taken up room.
const OWN_MEMORIES: usize = 100;
/// A model reads no further, and a pasted log would only slow the search.
const QUERY_BYTES: usize = 4_000;

impl Run {
    /// The profiles, and where the last work left off.
    pub(super) fn opening(&mut self, scope: &Scope) -> Result<String> {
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
            sections.push(Section::listed(&place.heading, facts));
            places.push(place);
            work.extend(found.into_iter().map(|digest| (place, digest)));
        }
        let latest = last_work(work, |(_, digest)| digest)
            .into_iter()
            .filter(|(_, digest)| is_new(digest));
        for (number, (place, digest)) in latest.enumerate() {
            let heading = match (number, place.is_on_server()) {
                (0, false) => "Where the last work here left off",
                (0, true) => "Where the last work here left off, in the team",
                (_, false) => "Before that",
                (_, true) => "Before that, in the team",
            };
            sections.push(Section::listed(heading, vec![digest]));
            places.push(place);
        }
        self.thread.turns.push(Turn {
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
        Ok(self.give(request.across(sections, options)?, &places))
    }

    /// What bears on the prompt, and is not before the model already.
    pub(super) fn context(&mut self, scope: &Scope, prompt: &str) -> Result<String> {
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
        let options = BlockOptions {
            is_wanted: &is_news,
            max_bytes: MOST_BYTES,
            ..BlockOptions::default()
        };
        let Gathered { found, faults } =
            scope.context(&request, options, self.deadline.at(ANSWER_BY))?;
        faults.iter().for_each(faults::note);
        Ok(self.give(found, &scope.places().collect::<Vec<_>>()))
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
    fn give(&mut self, packed: Packed, places: &[&Place]) -> String {
        let given = packed.shown().map(|(section, hit)| Given {
            id: hit.id,
            space: places[section].name().to_owned(),
            is_on_server: places[section].is_on_server(),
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
        packed.block.text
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
    (request.filter, request.limit) = (Filter::digests(), RECENT_DIGESTS);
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
        && (hit.text == prompt || heirloom_language::rules::is_small_talk(&hit.text))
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

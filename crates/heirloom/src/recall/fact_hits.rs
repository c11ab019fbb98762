//! What facts do to a list of hits: what holds now leads, and what is uncertain says so.

use std::collections::{BTreeSet, HashMap, HashSet};

use heirloom_language::text::{self, required_terms};

use crate::lineage::{self, Excerpt, Purpose};
use crate::store::{SpaceDb, Tie, View};
use crate::{Contribution, Fact, Hit, Id, Kind, Memory, Origin, Result, Status};

/// A chain of replacements is followed this far.
const LONGEST_CHAIN: usize = 64;

/// Makes one hit of a fact and its message, in the place of the better. It is the message, where that may be seen:
/// the message keeps the fact's context, and forgetting it takes the fact along.
pub(crate) fn one_each(
    db: SpaceDb<'_>,
    view: &View,
    found: Vec<(Hit, Option<Box<Fact>>)>,
) -> Result<Vec<Hit>> {
    let messages: HashMap<Id, Hit> = found
        .iter()
        .filter(|(hit, _)| hit.kind == Kind::Episode)
        .map(|(hit, _)| (hit.id, hit.clone()))
        .collect();
    let sources = found.iter().filter_map(|(_, fact)| fact.as_ref()?.source());
    let unranked = visible(
        db,
        view,
        &sources
            .filter(|id| !messages.contains_key(id))
            .collect::<Vec<_>>(),
    )?;
    let (mut hits, mut seen) = (Vec::new(), HashSet::new());
    for (hit, fact) in found {
        let message = fact.as_ref().and_then(|fact| match fact.source() {
            Some(id) => messages
                .get(&id)
                .cloned()
                .or_else(|| Some(passage_stating(unranked.get(&id)?.clone(), &hit.text))),
            // A told fact is one hit with a message that repeats it.
            None => fact.sources.iter().find_map(|id| messages.get(id).cloned()),
        });
        let hit = match message {
            Some(message) => Hit {
                score: hit.score,
                explanation: hit.explanation,
                ..message
            },
            None => hit,
        };
        hits.extend(seen.insert(hit.id).then_some(hit));
    }
    Ok(hits)
}

/// These hits and the facts that they stand for, since recalling a message is recalling what it states.
pub(crate) fn with_their_facts(db: SpaceDb<'_>, hits: &[Id]) -> Result<Vec<Id>> {
    let mut ids = db.facts_stated_by(hits)?;
    ids.extend(hits);
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

/// Makes hits fit to show, and keeps the first `count`.
///
/// Forgotten sentences go, and those that do not hold are marked or left out. The update of an outdated hit is put
/// before it, and the rival of a disputed one after it.
pub(crate) fn bring_up_to_date(
    db: SpaceDb<'_>,
    view: &View,
    query: &str,
    hits: Vec<Hit>,
    count: usize,
) -> Result<Vec<Hit>> {
    let asked = required_terms(query);
    let mut waiting = hits.into_iter();
    let (mut hits, mut doubts) = (Vec::new(), HashMap::new());
    while hits.len() < count && waiting.len() > 0 {
        let batch = waiting.by_ref().take(count - hits.len()).collect();
        for (hit, doubtful) in shown(db, view, &asked, batch)? {
            doubts.insert(hit.id, doubtful);
            hits.push(hit);
        }
    }
    let mut at = 0;
    while at < hits.len().min(count) {
        let doubtful = doubts.remove(&hits[at].id).unwrap_or_default();
        for outdated in doubtful
            .iter()
            .filter(|fact| fact.status == Status::Replaced)
        {
            if let Some(update) = update_of(db, view, outdated)? {
                at += usize::from(put_before(&mut hits, at, update, "updates the hit below"));
            }
        }
        for disputed in doubtful
            .iter()
            .filter(|fact| fact.status == Status::Disputed)
        {
            let rival = rival_of(db, view, disputed)?;
            if rival.is_some_and(|rival| put_before(&mut hits, at, rival, "disputes the hit above"))
            {
                hits.swap(at, at + 1);
            }
        }
        at += 1;
    }
    hits.truncate(count);
    Ok(hits)
}

/// What may be shown of each hit, with the facts that it states and that are replaced or in dispute.
fn shown(
    db: SpaceDb<'_>,
    view: &View,
    asked: &BTreeSet<String>,
    hits: Vec<Hit>,
) -> Result<Vec<(Hit, Vec<Memory>)>> {
    let ids: Vec<Id> = hits.iter().map(|hit| hit.id).collect();
    let mut stored: HashMap<Id, Memory> = db
        .items_with_ids(&ids)?
        .into_iter()
        .map(|item| (item.memory.id, item.memory))
        .collect();
    let facts = db.items_tied_to(Tie::Source, &ids)?;
    let with_excerpt =
        |hit: Hit| Some((Excerpt::with_text(stored.remove(&hit.id)?, &hit.text), hit));
    let (excerpts, hits): (Vec<_>, Vec<_>) = hits.into_iter().filter_map(with_excerpt).unzip();
    let purpose = if view.volunteered_in.is_some() {
        Purpose::Context
    } else {
        Purpose::Search
    };
    let mut shown = Vec::new();
    for (mut hit, marked) in hits
        .into_iter()
        .zip(lineage::marks(db, view.moment, excerpts)?)
    {
        let memory = marked.memory();
        let mut doubtful = Vec::new();
        if memory.kind == Kind::Fact {
            doubtful.push(memory.clone().seen_at(view.moment));
        } else if !marked.is_unmarked() {
            let Some(visible) = marked.shown(asked, purpose) else {
                continue;
            };
            hit.text = visible.text;
            hit.status = visible.status;
            doubtful = visible.doubtful;
        } else if hit.status == Status::Replaced {
            hit.status = Status::Current;
        }
        let own = facts.iter().map(|item| &item.memory);
        let mut stated: Vec<&Memory> = own
            .filter(|fact| fact.fact.as_ref().and_then(|fact| fact.source()) == Some(hit.id))
            .chain([memory])
            .collect();
        // Few facts are uncertain, and splitting texts into terms is costly.
        if stated.iter().any(|fact| is_uncertain(fact, hit.kind)) {
            stated.retain(|fact| is_shown_by(fact, &hit) && is_asked_for(fact, &hit, asked));
            hit.uncertain |=
                !stated.is_empty() && stated.iter().all(|fact| is_uncertain(fact, hit.kind));
        }
        shown.push((hit, doubtful));
    }
    Ok(shown)
}

fn is_shown_by(fact: &Memory, hit: &Hit) -> bool {
    let is_its_source = fact.forgotten_at.is_none()
        && fact.fact.as_ref().and_then(|fact| fact.source()) == Some(hit.id);
    // The hit may be another passage of a long message.
    fact.id == hit.id && fact.kind == Kind::Fact
        || is_its_source
            && (is_proposed(fact)
                || !required_terms(fact.as_said()).is_disjoint(&required_terms(&hit.text)))
}

fn is_proposed(fact: &Memory) -> bool {
    fact.fact
        .as_ref()
        .is_some_and(|fact| fact.origin == Origin::Proposed)
}

/// It is, unless the query's words are only in the rest of the hit.
fn is_asked_for(fact: &Memory, hit: &Hit, asked: &BTreeSet<String>) -> bool {
    !required_terms(fact.as_said()).is_disjoint(asked)
        || is_proposed(fact)
        || required_terms(&hit.text).is_disjoint(asked)
}

/// A promotion doubts that the message is a fact, not what the message says.
fn is_uncertain(fact: &Memory, shown_as: Kind) -> bool {
    fact.fact.as_ref().is_some_and(|fact| {
        fact.is_uncertain() && (shown_as == Kind::Fact || fact.origin != Origin::Promoted)
    })
}

/// The end of the fact's chain.
fn update_of(db: SpaceDb<'_>, view: &View, outdated: &Memory) -> Result<Option<Hit>> {
    let mut fact = outdated.clone();
    for _ in 0..LONGEST_CHAIN {
        if fact.status != Status::Replaced {
            break;
        }
        let Some(next) = fact.fact.as_ref().and_then(|part| part.replaced_by) else {
            break;
        };
        let Some(next) = db.items_with_ids(&[next])?.pop() else {
            break;
        };
        fact = next.memory.seen_at(view.moment);
    }
    if fact.id == outdated.id {
        Ok(None)
    } else {
        as_hit(db, view, &fact)
    }
}

/// The last that was said against a fact since. Without it, a model would see only the side that may be stale.
fn rival_of(db: SpaceDb<'_>, view: &View, disputed: &Memory) -> Result<Option<Hit>> {
    let Some(part) = &disputed.fact else {
        return Ok(None);
    };
    let rivals = visible(db, view, &part.disputed_with)?.into_values();
    let last = rivals.max_by_key(|rival| (rival.time.unix_micros(), rival.id));
    last.filter(|rival| rival.time.unix_micros() >= disputed.time.unix_micros())
        .map_or(Ok(None), |rival| as_hit(db, view, &rival))
}

/// The message that says it, or else the fact.
fn as_hit(db: SpaceDb<'_>, view: &View, fact: &Memory) -> Result<Option<Hit>> {
    if fact.was_forgotten() {
        return Ok(None);
    }
    let part = fact.fact.clone().unwrap_or_default();
    let ids: Vec<Id> = part
        .source()
        .into_iter()
        .chain([part.merged_into.unwrap_or(fact.id)])
        .collect();
    let mut found = visible(db, view, &ids)?;
    let Some(memory) = ids.iter().find_map(|id| found.remove(id)) else {
        return Ok(None);
    };
    let hit = Hit {
        uncertain: part.is_uncertain(),
        ..passage_stating(memory, fact.as_said())
    };
    Ok(shown(db, view, &required_terms(fact.as_said()), vec![hit])?
        .pop()
        .map(|(hit, _)| hit))
}

/// The memory as a hit, by the passage that has most of the fact's words.
fn passage_stating(memory: Memory, fact: &str) -> Hit {
    let passages = text::passages(&memory.text);
    if let [only] = &passages[..] {
        let text = memory.text[only.clone()].to_owned();
        return Hit::new(memory, text, 0.0);
    }
    let wanted = required_terms(fact);
    let passages = passages
        .into_iter()
        .rev()
        .filter_map(|bytes| memory.text.get(bytes));
    let best = passages.max_by_key(|passage| required_terms(passage).intersection(&wanted).count());
    let text = best.unwrap_or(fact).to_owned();
    Hit::new(memory, text, 0.0)
}

fn visible(db: SpaceDb<'_>, view: &View, ids: &[Id]) -> Result<HashMap<Id, Memory>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let nums: Vec<i64> = db
        .items_with_ids(ids)?
        .iter()
        .map(|item| item.num)
        .collect();
    Ok(db
        .visible_items(&nums, view)?
        .into_iter()
        .map(|item| (item.memory.id, item.memory.seen_at(view.moment)))
        .collect())
}

/// False if the update already leads.
fn put_before(hits: &mut Vec<Hit>, at: usize, mut update: Hit, reason: &str) -> bool {
    match hits.iter().position(|hit| hit.id == update.id) {
        Some(own) if own <= at => return false,
        Some(own) => update.explanation = hits.remove(own).explanation,
        None => {}
    }
    update.score = hits[at].score;
    if !hits[at].explanation.is_empty() {
        let total = |parts: &[Contribution]| {
            parts
                .iter()
                .map(|part| part.value * part.weight)
                .sum::<f64>()
        };
        let weight = total(&hits[at].explanation) - total(&update.explanation);
        update.explanation.insert(
            0,
            Contribution {
                feature: reason.into(),
                value: 1.0,
                weight,
                counted_as: None,
            },
        );
    }
    hits.insert(at, update);
    true
}

//! The job that puts each new fact and its nearest neighbours to the learned judge.
//!
//! A judgement depends on the two texts alone and is stored on both facts, so the ledger needs no model and stays
//! independent of the order of arrival.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use heirloom_language::dialogue;
use heirloom_language::reader::{self, Flag, Reader};
use heirloom_language::rules::{self, Verdict};
use heirloom_language::text::required_terms;

use super::entry::{Entries, Entry};
use super::settle;
use crate::model::Ruling;
use crate::space::{Batch, Step};
use crate::store::index::Model;
use crate::store::{Depth, FactQuery, Item, Queue, SpaceDb};
use crate::{Category, EmbedError, Learned, Origin, Purpose, Result, Space, Worked};

pub(crate) const COMPARISON: Queue = Queue {
    kind: "compare",
    model: 0,
};

/// How many facts on its topics, on either side of it in time, a fact is measured against.
const ON_TOPIC: usize = 150;
/// How many of all passages near a change are looked at, to find an old fact or one on another topic.
const NEAR_PASSAGES: Depth = Depth {
    wanted: 100,
    spare: 100,
};
/// How many of the nearest facts are judged.
const JUDGED: usize = 4;
/// The least cosine of a pair that is judged, if the later fact announces a change and if it does not.
const NEAR_A_CHANGE: f32 = 0.15;
const NEAR_OTHERWISE: f32 = 0.55;

/// A fact with so many rulings is no longer judged again each time that it is spared.
const MOST_RULINGS: usize = 64;

/// From these probabilities the earlier fact is retired, is put to the user, or is linked to the later.
const RETIRE: f32 = 0.7;
const REVIEW: f32 = 0.5;
const LINK: f32 = 0.15;
/// From this, a statement about the very same thing needs no words that tell of a change.
const BEYOND_DOUBT: f32 = 0.9;
/// A change takes up a fact of at most so many terms if it has one in so many of them.
const SHORT_FACT_TERMS: usize = 6;
const TERMS_PER_NAMED: usize = 3;
/// Under these, the typed rules have misread an overheard sentence that they parsed whole, or only in part.
const OVERRULE: f32 = 0.08;
const OVERRULE_PARTLY_PARSED: f32 = 0.35;
/// A statement that announces no change retires only one that is this near, and so gives the same thing another value.
const SAME_THING: f32 = 0.65;
/// Two statements that are this near have one subject, whatever their topics.
const SAME_SUBJECT: f32 = 0.4;
/// Two announcements that are this near tell of one change.
const SAME_CHANGE: f32 = 0.85;

struct Pair {
    earlier: Rc<Entry>,
    later: Rc<Entry>,
    by_rules: Verdict,
    /// Unknown for a pair that only the typed rules relate.
    cosine: Option<f32>,
}

impl Space {
    pub(crate) fn queue_comparison<'a>(
        &self,
        db: SpaceDb<'_>,
        facts: impl Iterator<Item = &'a Item>,
    ) -> Result<()> {
        let nums: Vec<i64> = facts.map(|fact| fact.num).collect();
        if self.reader().has_model() && !nums.is_empty() {
            db.queue_items(COMPARISON, &nums)?;
        }
        Ok(())
    }

    pub(crate) fn compare_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        // Facts are found by their vectors, so those come first.
        if !self.reader().has_model() || self.read(|db| self.lacks_vectors(db))? {
            return Ok(Step::Stop);
        }
        let Some(model) = self.embedder() else {
            return Ok(Step::Stop);
        };
        let claimed = self.claim(COMPARISON, batch)?;
        if claimed.is_empty() {
            return Ok(Step::Stop);
        }
        let embedder = self.fact_embeddings.in_front_of(model);
        match self.rulings_on(&claimed, Reader::new(Some(&embedder)))? {
            Ok(rulings) => {
                // The jobs end first, since saving may queue some of these facts again.
                let (finished, learned) = self.change(|db| {
                    Ok((db.finish_jobs(COMPARISON, &claimed)?, save(db, &rulings)?))
                })?;
                worked.facts += learned;
                worked.done += finished.len() as u64;
                Ok(Step::Again)
            }
            Err(cause) => {
                self.change(|db| {
                    db.fail_jobs(COMPARISON, &claimed, &cause.to_string(), self.now())
                })?;
                worked.fail(
                    claimed.len(),
                    format!("some changes of fact may not be noticed yet: {cause}"),
                );
                Ok(Step::Stop)
            }
        }
    }

    fn lacks_vectors(&self, db: SpaceDb<'_>) -> Result<bool> {
        let Some(model) = self.own_model(db)? else {
            return Ok(true);
        };
        Ok(
            db.has_due_jobs(model.queue(), crate::store::Urgency::Urgent, self.now())?
                || db.has_unqueued(Some(&model))?,
        )
    }

    /// Judges these facts against their neighbours. Doing it again changes nothing.
    pub(super) fn compare(&self, nums: &[i64]) -> Result<Result<Learned, EmbedError>> {
        match self.rulings_on(nums, self.reader())? {
            Ok(rulings) if rulings.is_empty() => Ok(Ok(Learned::default())),
            Ok(rulings) => self.change(|db| save(db, &rulings)).map(Ok),
            Err(cause) => Ok(Err(cause)),
        }
    }

    fn rulings_on(
        &self,
        nums: &[i64],
        reader: Reader<'_>,
    ) -> Result<Result<Vec<(Pair, Ruling)>, EmbedError>> {
        let (model, facts, mut vectors) = self.read(|db| {
            let model = self.own_model(db)?.filter(|model| model.dimensions > 0);
            let vectors = model
                .as_ref()
                .map(|model| db.item_vectors(model, nums))
                .transpose()?;
            Ok((model, db.items(nums)?, vectors.unwrap_or_default()))
        })?;
        let (Some(model), Some(embedder)) = (model, self.embedder()) else {
            return Ok(Ok(Vec::new()));
        };
        for fact in facts.iter() {
            if let std::collections::hash_map::Entry::Vacant(slot) = vectors.entry(fact.num) {
                match embedder.embed(&[&fact.memory.text], Purpose::Passage) {
                    Ok(mut embeddings) => {
                        slot.insert(embeddings.pop().map(|own| own.vector).unwrap_or_default())
                    }
                    Err(cause) => return Ok(Err(cause)),
                };
            }
        }
        let pairs = self.read(|db| find_pairs(db, &model, &facts, &vectors))?;
        let texts: Vec<(&str, &str)> = pairs
            .iter()
            .map(|pair| {
                (
                    pair.earlier.memory().as_said(),
                    pair.later.memory().as_said(),
                )
            })
            .collect();
        let chances = match reader.judge(&texts) {
            Ok(chances) => chances,
            Err(cause) => return Ok(Err(cause)),
        };
        let ruled = |(pair, chance): (Pair, Option<f32>)| {
            let ruling = ruling(&pair, chance?)?;
            Some((pair, ruling))
        };
        Ok(Ok(pairs
            .into_iter()
            .zip(chances)
            .filter_map(ruled)
            .collect()))
    }
}

fn find_pairs(
    db: SpaceDb<'_>,
    model: &Model,
    facts: &[Item],
    vectors: &HashMap<i64, Vec<f32>>,
) -> Result<Vec<Pair>> {
    let mut entries = Entries::new(db);
    let mut pairs = BTreeMap::new();
    for fact in facts {
        let Some(entry) = entries
            .get(fact.memory.id)?
            .filter(|entry| is_judged(entry))
        else {
            continue;
        };
        let mut others = neighbours(&mut entries, model, &entry, &vectors[&fact.num])?;
        // What the typed rules did is checked too, however far apart the two are.
        let mut tied = db.facts_tied_to(crate::store::Tie::ReplacedBy, &[entry.id()])?;
        tied.extend(
            entry
                .fact()
                .replaced_by
                .iter()
                .chain(&entry.fact().disputed_with),
        );
        others.extend(entries.all(&tied)?.into_iter().map(|other| (other, None)));
        for (other, cosine) in others {
            let (earlier, later) = if other.order() < entry.order() {
                (other, entry.clone())
            } else {
                (entry.clone(), other)
            };
            let is_ruled = later
                .analysis
                .rulings
                .iter()
                .any(|(id, _)| *id == earlier.id());
            let is_one_message =
                later.fact().source().is_some() && later.fact().source() == earlier.fact().source();
            if !is_ruled && !is_one_message && is_judged(&earlier) && is_judged(&later) {
                let by_rules = entries.verdict(&earlier, &later)?;
                pairs.entry((earlier.id(), later.id())).or_insert(Pair {
                    earlier,
                    later,
                    by_rules,
                    cosine,
                });
            }
        }
    }
    Ok(pairs.into_values().collect())
}

/// Relations that were told as such, and facts taken over from another system, follow their own rules.
fn is_judged(entry: &Entry) -> bool {
    entry.counts()
        && entry.fact().edge.is_none()
        && !entry.analysis.claims.is_apart(&entry.id().to_string())
}

/// The same person's facts that are nearest to this one, each with its cosine.
fn neighbours(
    entries: &mut Entries<'_>,
    model: &Model,
    entry: &Entry,
    vector: &[f32],
) -> Result<Vec<(Rc<Entry>, Option<f32>)>> {
    let db = entries.db;
    let (memory, fact) = (entry.memory(), entry.fact());
    let on_topic = FactQuery {
        topics: fact.topics,
        person: memory.person(),
        limit: ON_TOPIC,
    };
    let mut passages = db.fact_passages_around(&on_topic, memory.time)?;
    if fact.announces_change {
        let near = db.nearest_passages(model, vector, NEAR_PASSAGES)?;
        passages.extend(db.fact_passages_among(&near)?);
    }
    let mut near: Vec<(i64, f32)> = db
        .item_cosines(model, vector, &passages)?
        .into_iter()
        .collect();
    near.retain(|(num, cosine)| *num != entry.item.num && *cosine >= NEAR_A_CHANGE);
    near.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));

    let mut found = Vec::new();
    for (num, cosine) in near.into_iter().take(4 * JUDGED) {
        let id = db.items(&[num])?.pop().map(|item| item.memory.id);
        let Some(other) = id.map_or(Ok(None), |id| entries.get(id))? else {
            continue;
        };
        let is_earlier = other.order() < entry.order();
        let announces_change = if is_earlier {
            fact.announces_change
        } else {
            other.fact().announces_change
        };
        // A later fact that was stored later has a job of its own.
        let is_due = is_earlier || num < entry.item.num;
        let is_own =
            other.memory().person() == memory.person() && other.fact().merged_into.is_none();
        if is_due && is_own && (announces_change || cosine >= NEAR_OTHERWISE) {
            found.push((other, Some(cosine)));
        }
        if found.len() == JUDGED {
            break;
        }
    }
    Ok(found)
}

/// What to store about a pair, given the chance that the earlier no longer holds. With `None` the typed rules stand.
fn ruling(pair: &Pair, chance: f32) -> Option<Ruling> {
    let is_sure = chance >= RETIRE && may_retire(pair);
    match pair.by_rules {
        Verdict::Duplicate(_) | Verdict::Refinement(_) => None,
        _ if falls_short_of_ending(pair) => {
            (chance >= LINK || pair.by_rules != Verdict::Unrelated).then_some(Ruling::Linked)
        }
        Verdict::Update(_) | Verdict::Replacement(_) => {
            is_misread(pair, chance).then_some(Ruling::Linked)
        }
        Verdict::Unsure(_) if is_sure && pair.later.fact().announces_change => {
            Some(Ruling::LikelyReplaces)
        }
        Verdict::Unsure(_) => is_misread(pair, chance).then_some(Ruling::Linked),
        Verdict::Unrelated if !could_change(pair, chance) => {
            let is_near = pair.cosine.is_some_and(|cosine| cosine >= SAME_THING);
            let is_related = shares_topic(pair) || shares_word(pair);
            (chance >= LINK && (is_near || pair.earlier.fact().enduring && is_related))
                .then_some(Ruling::Linked)
        }
        Verdict::Unrelated if is_sure => Some(Ruling::LikelyReplaces),
        Verdict::Unrelated if chance >= REVIEW && is_worth_asking(pair) => Some(Ruling::MayReplace),
        Verdict::Unrelated => (chance >= LINK || takes_up_subject(pair)).then_some(Ruling::Linked),
    }
}

/// Whether an overheard sentence only hopes for a change, or tells how an ailment is going.
fn falls_short_of_ending(Pair { earlier, later, .. }: &Pair) -> bool {
    let text = later.memory().as_said();
    let is_progress =
        earlier.fact().category == Category::Health && dialogue::tells_of_progress(text);
    later.fact().origin != Origin::Told && (is_progress || dialogue::is_wishful(text))
}

/// Whether the later fact is of a kind that could change the earlier. The judge reads any mishap as an ending.
fn could_change(pair: &Pair, chance: f32) -> bool {
    let (earlier, later, cosine) = (&pair.earlier, &pair.later, pair.cosine);
    let text = later.memory().as_said();
    let is_near = cosine.is_none_or(|cosine| cosine >= SAME_SUBJECT);
    let leaves_speaker =
        earlier.analysis.claims.is_personal() && !later.analysis.claims.is_personal();
    let is_related = is_near || earlier.fact().enduring && shares_topic(pair) && !leaves_speaker;
    let is_beyond_doubt =
        chance >= BEYOND_DOUBT && cosine.is_some_and(|cosine| cosine >= SAME_THING);
    is_related && (is_beyond_doubt || tells_of_change(text))
}

fn tells_of_change(text: &str) -> bool {
    if rules::signals_change(text) {
        return true;
    }
    let reading = reader::read_words(text);
    reading.flag(Flag::Change) >= 0.5 || reading.flag(Flag::English) < 0.5
}

/// Whether a change names what a short, lasting fact is about. The judge misses some of these, and a link costs little.
fn takes_up_subject(Pair { earlier, later, .. }: &Pair) -> bool {
    let subject = required_terms(earlier.memory().as_said());
    let named = subject
        .intersection(&required_terms(later.memory().as_said()))
        .count();
    let is_named =
        named > 0 && subject.len() <= TERMS_PER_NAMED * named && subject.len() <= SHORT_FACT_TERMS;
    earlier.fact().enduring && later.fact().announces_change && is_named
}

fn shares_topic(pair: &Pair) -> bool {
    pair.earlier.fact().topics.bits() & pair.later.fact().topics.bits() != 0
}

fn shares_word(pair: &Pair) -> bool {
    let terms = |entry: &Entry| required_terms(entry.memory().as_said());
    !terms(&pair.earlier).is_disjoint(&terms(&pair.later))
}

/// Whether the judge may retire the earlier fact without asking.
fn may_retire(pair: &Pair) -> bool {
    let (earlier, later, cosine) = (&pair.earlier, &pair.later, pair.cosine);
    // That would lose what still holds, or what the user asked to keep.
    let needs_consent = earlier.memory().pinned
        || earlier.analysis.claims.has_several_parts()
        || later.fact().is_uncertain();
    let is_news = match (
        earlier.fact().announces_change,
        later.fact().announces_change,
    ) {
        (_, false) => cosine.is_some_and(|cosine| cosine >= SAME_THING),
        (true, true) if earlier.memory().thread == later.memory().thread => {
            earlier.memory().thread.is_none() || cosine.is_none_or(|cosine| cosine < SAME_CHANGE)
        }
        _ => true,
    };
    // People go off one thing after another, and the judge finds any two such remarks alike.
    let is_other_taste =
        earlier.fact().category == Category::Preference && is_far(pair) && !shares_word(pair);
    is_news && !needs_consent && !is_other_ailment(pair) && !is_other_taste
}

/// A health matter that is wrongly retired can do harm, and any other ailment or cure shares its topic.
fn is_other_ailment(pair: &Pair) -> bool {
    pair.earlier.fact().category == Category::Health && is_far(pair)
}

fn is_far(pair: &Pair) -> bool {
    pair.cosine.is_some_and(|cosine| cosine < SAME_SUBJECT)
}

/// Whether the judge overrules what the typed rules made of an overheard sentence.
fn is_misread(Pair { earlier, later, .. }: &Pair, chance: f32) -> bool {
    if later.fact().origin == Origin::Told {
        return false;
    }
    if !later.analysis.claims.is_whole() {
        return chance < OVERRULE_PARTLY_PARSED;
    }
    // Where only the last words differ the rules know best: the judge cannot tell two cities from a city and its suburb.
    let opening = |entry: &Entry| {
        entry
            .memory()
            .text
            .to_lowercase()
            .split(' ')
            .take(2)
            .collect::<String>()
    };
    chance < OVERRULE && opening(earlier) != opening(later)
}

/// A person's time is spent only on what would do harm if it were out of date. The rest is linked.
fn is_worth_asking(pair: &Pair) -> bool {
    let earlier = &pair.earlier;
    let is_weighty = earlier.fact().enduring && earlier.memory().importance >= 0.75;
    earlier.memory().pinned || is_weighty && !is_other_ailment(pair)
}

fn save(db: SpaceDb<'_>, rulings: &[(Pair, Ruling)]) -> Result<Learned> {
    let mut entries = Entries::new(db);
    let mut changed = Vec::new();
    let mut spared = BTreeSet::new();
    for (pair, ruling) in rulings {
        let (earlier, later) = (pair.earlier.id(), pair.later.id());
        let both = entries.all(&[earlier, later])?;
        // Meanwhile either may have been erased, or the user may have ruled.
        if both.len() < 2
            || both[1]
                .analysis
                .rulings
                .iter()
                .any(|(id, _)| *id == both[0].id())
        {
            continue;
        }
        let is_overruled = *ruling == Ruling::Linked && pair.by_rules != Verdict::Unrelated;
        if is_overruled && both[0].analysis.rulings.len() < MOST_RULINGS {
            spared.insert(both[0].item.num);
        }
        for entry in both {
            let mut entry = Entry::clone(&entry);
            let partner = if entry.id() == earlier {
                later
            } else {
                earlier
            };
            entry.analysis.rulings.push((partner, *ruling));
            db.update_analysis(entry.id(), &entry.analysis)?;
            entries.save(entry)?;
        }
        changed.extend([earlier, later]);
    }
    if !spared.is_empty() {
        // The typed rules now try the next later fact on each, and may misread that too.
        db.queue_items(COMPARISON, &Vec::from_iter(spared))?;
    }
    settle(db, &changed)
}

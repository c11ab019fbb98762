//! The stored statements that apply to a prompt. They are found by topic, since applying is not resembling.

use std::collections::HashMap;

use heirloom_language::reader::{Candidate, Scope, Topics};

use super::prompt::{Prompt, PromptKind};
use super::thresholds::{Sort, applies};
use crate::store::{Depth, Item, SpaceDb, Standing, View};
use crate::{Category, Fact, Hit, Memory, Result, Space, Status};

/// In a space with many facts, the older ones are looked up under each topic that the prompt has with this probability.
const POSSIBLE_TOPIC: f32 = 0.05;
/// How many of the latest facts of each standing are measured against the prompt, and as many again on its topics.
const MEASURED: usize = 200;
/// How many of the nearest of each standing are then weighed.
const WEIGHED: usize = 16;
/// From this probability another speaker's remark is given.
const REMARK_OF_ANOTHER_APPLIES: f32 = 0.3;
const NEAR_PASSAGES: Depth = Depth {
    wanted: 60,
    spare: 100,
};

/// The facts of a space that apply, the surest first.
pub(super) fn applying(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    kind: PromptKind,
    view: &View,
) -> Result<Vec<Hit>> {
    let asker = space.asker(db, view.filter.speaker.as_deref())?;
    let mut scored = Vec::new();
    for (Item { memory, .. }, cosine) in candidates(space, db, prompt, kind, view)? {
        let memory = memory.seen_at(view.moment);
        let Some(fact) = memory.fact.as_deref() else {
            continue;
        };
        if !may_be_given(space, &memory, fact, &asker, view) {
            continue;
        }
        let candidate = Candidate {
            text: &memory.text,
            topics: fact.topics,
            category: fact.category,
            cosine,
        };
        let chance = candidate.applies_to(&prompt.request());
        scored.push((chance, Sort::of(fact), memory));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.2.time.cmp(&a.2.time)));
    let best = scored.first().map_or(0.0, |(chance, ..)| *chance);
    scored.retain(|(chance, _, memory)| {
        let is_admitted =
            !is_remark_of_another(memory, &asker) || *chance >= REMARK_OF_ANOTHER_APPLIES;
        is_admitted && applies(memory, *chance, best, prompt)
    });

    let mut counts = [0; 3];
    scored.retain(|(_, sort, _)| {
        counts[*sort as usize] += 1;
        counts[*sort as usize] <= sort.most_lines()
    });
    let hits = scored.into_iter();
    Ok(hits
        .map(|(chance, _, memory)| hit(memory, chance, prompt, &asker))
        .collect())
}

/// The visible facts that may apply, each with its cosine to the prompt's needs if the reader's model compared them.
fn candidates(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    kind: PromptKind,
    view: &View,
) -> Result<Vec<(Item, Option<f32>)>> {
    let vector: &[f32] = prompt.needs.as_ref().map_or(&[], |needs| &needs.vector);
    let model = space
        .own_model(db)?
        .filter(|model| model.dimensions == vector.len() && !vector.is_empty());
    let mut lists = Vec::new();
    let mut has_more_facts = false;
    for standing in [Standing::Constraint, Standing::Lasting, Standing::Fading] {
        if prompt.kind == PromptKind::Chore && standing != Standing::Constraint {
            continue;
        }
        let mut list = db.fact_passages_on(Topics::ALL, standing, MEASURED)?;
        if list.len() == MEASURED {
            has_more_facts = true;
            let topics = prompt.reading.topics_from(POSSIBLE_TOPIC).and_replies();
            list.extend(db.fact_passages_on(topics, standing, MEASURED)?);
            list.sort_unstable();
            list.dedup();
        }
        lists.push(list);
    }
    // This scans the whole space. A question gets its facts from the search for evidence.
    if has_more_facts
        && kind == PromptKind::Request
        && let Some(model) = &model
    {
        lists.push(db.fact_passages_among(&db.nearest_passages(
            model,
            vector,
            NEAR_PASSAGES,
        )?)?);
    }
    // A rule on how to answer is near no request.
    let replies = db.fact_passages_on(
        Topics::default().and_replies(),
        Standing::Constraint,
        WEIGHED,
    )?;
    lists.push(replies);
    let mut cosines = HashMap::new();
    let mut nums = Vec::new();
    for mut list in lists {
        if let Some(model) = &model {
            cosines.extend(db.item_cosines(model, vector, &list)?);
        }
        // What has no vector yet is new, and comes first.
        let cosine = |item: i64| cosines.get(&item).copied().unwrap_or(1.0);
        list.sort_by(|a, b| cosine(b.1).total_cmp(&cosine(a.1)).then(b.1.cmp(&a.1)));
        // Without cosines there is no cheaper way to tell which are worth weighing.
        let count = if model.is_some() { WEIGHED } else { list.len() };
        nums.extend(list.into_iter().take(count).map(|(_, item)| item));
    }
    nums.sort_unstable();
    nums.dedup();
    let items = db.visible_items(&nums, view)?.into_iter();
    let with_cosine = |item: Item| {
        let cosine = cosines.get(&item.num).copied();
        (item, cosine)
    };
    Ok(items.map(with_cosine).collect())
}

/// Whether a fact still holds, is strong enough to be volunteered, and concerns whoever is asking.
fn may_be_given(space: &Space, memory: &Memory, fact: &Fact, asker: &str, view: &View) -> bool {
    let holds = matches!(memory.status, Status::Current | Status::Disputed);
    let has_faded = space.options().fading.strength(memory, view.moment) < crate::fading::FADED;
    let is_own = memory.person().is_none_or(|person| person == asker);
    // Where nobody has signed in, any of the speakers may be the one who is asking.
    let may_be_own =
        space.author().is_none() && asker.is_empty() && fact.category == Category::Health;
    holds && !has_faded && (is_own || may_be_own || fact.scope == Scope::Project)
}

/// A teammate's statement that is not about software. It may be their own taste in answers, or said to a friend.
fn is_remark_of_another(memory: &Memory, asker: &str) -> bool {
    let is_by_another = memory.person().is_some_and(|person| person != asker);
    let is_remark = |fact: &Fact| fact.scope == Scope::Project && !fact.topics.has_software();
    is_by_another && memory.fact.as_deref().is_some_and(is_remark)
}

fn hit(memory: Memory, chance: f32, prompt: &Prompt<'_>, asker: &str) -> Hit {
    let topics = memory
        .fact
        .as_ref()
        .map(|fact| fact.topics)
        .unwrap_or_default();
    let reason = match prompt.reading.touches(topics) {
        _ if topics.governs_every_reply() => {
            "it says how every request is to be answered".to_owned()
        }
        Some((topic, touch)) if touch >= 0.2 => {
            format!("it bears on {topic}, which the prompt touches")
        }
        _ => "requests like this one depend on such statements".to_owned(),
    };
    let is_own = memory.person().is_none_or(|person| person == asker);
    let mut hit = Hit::from(memory);
    hit.rule &= is_own;
    // A statement gets room before any outcome, which scores under a half.
    hit.score = 0.5 + f64::from(chance) / 2.0;
    hit.reason = Some(reason);
    hit
}

//! The stored statements that apply to a prompt. They are found by topic, since applying is not resembling.

use std::collections::HashMap;

use heirloom_language::reader::{Act, Candidate, Scope, Topics};

use super::prompt::{Prompt, PromptKind};
use crate::store::{Depth, Item, SpaceDb, Standing, View};
use crate::{Category, Fact, Hit, Memory, Result, Space, Status};

/// Facts are looked up under each topic that the prompt has with this probability.
const POSSIBLE_TOPIC: f32 = 0.05;
/// How many of the latest facts of each standing on the prompt's topics are measured against it.
const ON_TOPIC: usize = 300;
/// How many of the nearest of each standing are then weighed.
const WEIGHED: usize = 16;
const NEAR_PASSAGES: Depth = Depth {
    wanted: 60,
    spare: 100,
};

/// From this probability a statement is given. It is low because it is that of one statement among many.
const APPLIES: f32 = 0.08;
/// What fades, what is sensitive and whatever a chore or a question is given must be clearly needed.
const CLEARLY_APPLIES: f32 = 0.3;
/// Within one project all looks related, so its rules need more than a person's statements, and its other facts far more.
const RULE_APPLIES: f32 = 0.18;
const SURELY_APPLIES: f32 = 0.45;

/// Statements of one sort: how many are given in all, and how many of them for their topic alone.
struct Quota {
    most: usize,
    by_topic: usize,
    /// How surely the prompt must touch that topic.
    least_touch: f32,
}

/// Missing a health constraint does more harm than giving one in vain, and several rules often hold at once.
const HEALTH: Quota = Quota {
    most: 4,
    by_topic: 4,
    least_touch: 0.15,
};
const RULES: Quota = Quota {
    most: 5,
    by_topic: 5,
    least_touch: 0.6,
};
const OTHERS: Quota = Quota {
    most: 3,
    by_topic: 3,
    least_touch: 0.25,
};

/// The facts of a space that apply, the surest first.
pub(super) fn applying(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<Hit>> {
    let asker = space.asker(db, view.filter.speaker.as_deref())?;
    let reader = space.reader();
    let mut scored = Vec::new();
    for (Item { memory, .. }, cosine) in candidates(space, db, prompt, view)? {
        let memory = memory.seen_at(view.moment);
        let Some(fact) = memory
            .fact
            .as_deref()
            .filter(|fact| may_be_given(space, &memory, fact, &asker, view))
        else {
            continue;
        };
        let candidate = Candidate {
            text: &memory.text,
            topics: fact.topics,
            category: fact.category,
            cosine,
        };
        scored.push((
            reader.applies(&candidate, prompt.text, &prompt.reading),
            fact.clone(),
            memory,
        ));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.2.time.cmp(&a.2.time)));

    let mut given = [0; 3];
    let mut hits = Vec::new();
    for (chance, fact, memory) in scored {
        let (count, quota) = match fact.category {
            Category::Health if fact.enduring => (&mut given[0], HEALTH),
            Category::Instruction if fact.enduring => (&mut given[1], RULES),
            _ => (&mut given[2], OTHERS),
        };
        let (topic, touch) = prompt
            .reading
            .touches(fact.topics.and_affected())
            .unwrap_or_default();
        if is_private_figure(&fact, &memory)
            && !fact.topics.contains(topic)
            && chance < CLEARLY_APPLIES
        {
            continue;
        }
        let is_likely = least_chance(&fact, topic, prompt).is_some_and(|least| chance >= least);
        let is_on_topic = *count < quota.by_topic
            && touch >= quota.least_touch
            && topic_is_enough(&fact, topic, prompt);
        let governs_reply = prompt.kind == PromptKind::Request
            && fact.enduring
            && fact.topics.governs_every_reply()
            && matches!(fact.category, Category::Instruction | Category::Preference);
        if *count < quota.most && (is_likely || is_on_topic || governs_reply) {
            *count += 1;
            hits.push(hit(memory, chance, prompt, &asker));
        }
    }
    Ok(hits)
}

/// A salary or a debt is given for its own topic only, and not for all that money limits.
fn is_private_figure(fact: &Fact, memory: &Memory) -> bool {
    fact.sensitive
        && fact.category != Category::Health
        && memory.text.contains(|char: char| char.is_ascii_digit())
}

/// A person has few lasting statements on any one topic. In a project everything shares one, so only the rules for
/// all new code count.
fn topic_is_enough(fact: &Fact, topic: &str, prompt: &Prompt<'_>) -> bool {
    let is_for_them = prompt.kind == PromptKind::Request && prompt.reading.act(Act::Ask) < 0.6;
    let is_weighty = match fact.category {
        Category::Instruction if topic == "code" => true,
        _ if Topics::is_of_software(topic) => false,
        Category::Health | Category::Instruction => true,
        _ if fact.sensitive => prompt.reading.act(Act::Advice) >= 0.5,
        _ => fact.scope == Scope::Person,
    };
    is_for_them && fact.enduring && is_weighty
}

/// The visible facts that may apply, each with its cosine to the prompt if the reader's model compared them.
fn candidates(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<(Item, Option<f32>)>> {
    let vector = &prompt.reading.vector;
    let model = space
        .own_model(db)?
        .filter(|model| model.dimensions == vector.len() && !vector.is_empty());
    let mut lists = Vec::new();
    for standing in [Standing::Constraint, Standing::Lasting, Standing::Fading] {
        if prompt.kind != PromptKind::Chore || standing == Standing::Constraint {
            lists.push(db.fact_passages_on(
                prompt.reading.topics_from(POSSIBLE_TOPIC).and_affecting(),
                standing,
                ON_TOPIC,
            )?);
        }
    }
    if let Some(model) = model.as_ref().filter(|_| prompt.kind != PromptKind::Chore) {
        lists.push(db.fact_passages_among(&db.nearest_passages(
            model,
            vector,
            NEAR_PASSAGES,
        )?)?);
    }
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
        let count = if model.is_some() { WEIGHED } else { ON_TOPIC };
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

/// How likely a fact must be to apply, or `None` if this kind of prompt is never given it.
fn least_chance(fact: &Fact, topic: &str, prompt: &Prompt<'_>) -> Option<f32> {
    match (prompt.kind, fact.category) {
        (PromptKind::Chore, Category::Instruction) => Some(CLEARLY_APPLIES),
        (PromptKind::Chore, _) => None,
        (PromptKind::Question, _) => Some(CLEARLY_APPLIES),
        (_, Category::Instruction) if fact.enduring && Topics::is_of_software(topic) => {
            Some(RULE_APPLIES)
        }
        _ if fact.scope == Scope::Project || Topics::is_of_software(topic) => Some(SURELY_APPLIES),
        // General knowledge is the same for everyone.
        _ if prompt.reading.act(Act::Ask) >= 0.6 => Some(CLEARLY_APPLIES),
        (_, Category::Health) if fact.enduring => Some(APPLIES),
        _ if !fact.enduring => Some(CLEARLY_APPLIES),
        _ if fact.sensitive => Some(APPLIES.midpoint(CLEARLY_APPLIES)),
        _ => Some(APPLIES),
    }
}

fn hit(memory: Memory, chance: f32, prompt: &Prompt<'_>, asker: &str) -> Hit {
    let topics = memory
        .fact
        .as_ref()
        .map(|fact| fact.topics)
        .unwrap_or_default();
    let reason = match prompt.reading.touches(topics.and_affected()) {
        _ if topics.governs_every_reply() => {
            "it says how every request is to be answered".to_owned()
        }
        Some((topic, touch)) if touch >= 0.2 => {
            format!("it bears on {topic}, which the prompt touches")
        }
        _ => "it is about the same thing as the prompt".to_owned(),
    };
    let is_own = memory.person().is_none_or(|person| person == asker);
    let mut hit = Hit::from(memory);
    hit.rule &= is_own;
    // A statement gets room before any outcome, which scores under a half.
    hit.score = 0.5 + f64::from(chance) / 2.0;
    hit.reason = Some(reason);
    hit
}

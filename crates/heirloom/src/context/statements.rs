//! The stored statements that apply to a prompt. They are found by topic, since applying is not resembling.

use std::collections::HashMap;

use heirloom_language::reader::{Act, Candidate, Scope, Topics};

use super::prompt::{Prompt, PromptKind};
use crate::store::{Depth, Item, SpaceDb, Standing, View};
use crate::{Category, Fact, Hit, Memory, Result, Space, Status};

/// In a space with many facts, the older ones are looked up under each topic that the prompt has with this probability.
const POSSIBLE_TOPIC: f32 = 0.05;
/// How many of the latest facts of each standing are measured against the prompt, and as many again on its topics.
const MEASURED: usize = 200;
/// How many of the nearest of each standing are then weighed.
const WEIGHED: usize = 16;
const NEAR_PASSAGES: Depth = Depth {
    wanted: 60,
    spare: 100,
};

/// From this probability a lasting statement about the person is given. It is low because it is that of one among many.
const APPLIES: f32 = 0.035;
const SENSITIVE_APPLIES: f32 = 0.07;
const PRIVATE_FIGURE_APPLIES: f32 = 0.1;
const PRIVATE_HEALTH_APPLIES: f32 = 0.15;
const FADING_APPLIES: f32 = 0.2;
/// Whatever a chore or a question is given must be clearly needed.
const CLEARLY_APPLIES: f32 = 0.3;
/// Within one project all looks related, so its rules need more than a person's statements, and its other facts far more.
const RULE_APPLIES: f32 = 0.18;
const RULE_ON_TOPIC_APPLIES: f32 = 0.06;
const SURELY_APPLIES: f32 = 0.45;
/// From this probability a prompt asks for general knowledge, which is the same for everyone.
const GENERAL_KNOWLEDGE: f32 = 0.5;

/// How many of each sort are given. Missing a health constraint does more harm than giving one in vain, and several
/// rules often hold at once.
const MOST_HEALTH: usize = 10;
const MOST_RULES: usize = 5;
const MOST_OTHERS: usize = 4;
/// How surely a prompt must touch the topic of one that is given for that alone.
const HEALTH_TOUCH: f32 = 0.15;
const RULE_TOUCH: f32 = 0.6;
const OTHER_TOUCH: f32 = 0.5;

/// A private health matter is given for these topics alone. For any other it must be likely to apply.
const BODILY_TOPICS: [&str; 4] = ["food", "drink", "medicine", "exercise"];

/// The sorts of statement, each of which has its own room in a block.
#[derive(Clone, Copy)]
enum Sort {
    Health,
    Rule,
    Other,
}

impl Sort {
    fn of(fact: &Fact) -> Self {
        match fact.category {
            Category::Health if fact.enduring => Self::Health,
            Category::Instruction if fact.enduring => Self::Rule,
            _ => Self::Other,
        }
    }

    fn limits(self) -> (usize, f32) {
        match self {
            Self::Health => (MOST_HEALTH, HEALTH_TOUCH),
            Self::Rule => (MOST_RULES, RULE_TOUCH),
            Self::Other => (MOST_OTHERS, OTHER_TOUCH),
        }
    }
}

/// The facts of a space that apply, the surest first.
pub(super) fn applying(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<Hit>> {
    let asker = space.asker(db, view.filter.speaker.as_deref())?;
    let mut scored = Vec::new();
    for (Item { memory, .. }, cosine) in candidates(space, db, prompt, view)? {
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
        if applies(&memory, fact, chance, prompt) {
            scored.push((chance, Sort::of(fact), memory));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.2.time.cmp(&a.2.time)));

    let mut counts = [0; 3];
    scored.retain(|(_, sort, _)| {
        counts[*sort as usize] += 1;
        counts[*sort as usize] <= sort.limits().0
    });
    let hits = scored.into_iter();
    Ok(hits
        .map(|(chance, _, memory)| hit(memory, chance, prompt, &asker))
        .collect())
}

/// Whether a fact is likely enough to apply, or is of a sort that is given for its topic alone.
fn applies(memory: &Memory, fact: &Fact, chance: f32, prompt: &Prompt<'_>) -> bool {
    let (topic, touch) = prompt.reading.touches(fact.topics).unwrap_or_default();
    let is_on_topic = touch >= Sort::of(fact).limits().1;
    let is_likely = least_chance(fact, topic, prompt).is_some_and(|least| chance >= least);
    // A salary or a debt is not given for everything that money limits.
    let is_private_figure = fact.sensitive
        && fact.category != Category::Health
        && memory.text.contains(|char: char| char.is_ascii_digit());
    if is_private_figure && !is_on_topic {
        return prompt.kind != PromptKind::Chore && chance >= PRIVATE_FIGURE_APPLIES;
    }
    let governs_reply = prompt.kind == PromptKind::Request
        && fact.enduring
        && fact.topics.governs_every_reply()
        && matches!(fact.category, Category::Instruction | Category::Preference);
    let governs_step = matches!(Sort::of(fact), Sort::Rule)
        && prompt.kind != PromptKind::Question
        && is_on_topic
        && chance >= RULE_ON_TOPIC_APPLIES;
    is_likely
        || governs_step
        || is_on_topic && topic_is_enough(fact, topic, prompt)
        || governs_reply
}

/// A person has few lasting statements on any one topic. In a project everything shares one, so only the rules for
/// all new code count.
fn topic_is_enough(fact: &Fact, topic: &str, prompt: &Prompt<'_>) -> bool {
    let is_for_them =
        prompt.kind == PromptKind::Request && prompt.reading.act(Act::Ask) < GENERAL_KNOWLEDGE;
    let is_weighty = match fact.category {
        Category::Instruction if topic == "code" => true,
        _ if Topics::is_of_software(topic) => false,
        Category::Health if fact.sensitive => BODILY_TOPICS.contains(&topic),
        Category::Health | Category::Instruction => true,
        _ => fact.scope == Scope::Person && !fact.sensitive,
    };
    is_for_them && fact.enduring && is_weighty
}

/// The visible facts that may apply, each with its cosine to the prompt's needs if the reader's model compared them.
fn candidates(
    space: &Space,
    db: SpaceDb<'_>,
    prompt: &Prompt<'_>,
    view: &View,
) -> Result<Vec<(Item, Option<f32>)>> {
    let vector: &[f32] = prompt.needs.as_ref().map_or(&[], |needs| &needs.vector);
    let model = space
        .own_model(db)?
        .filter(|model| model.dimensions == vector.len() && !vector.is_empty());
    let mut lists = Vec::new();
    for standing in [Standing::Constraint, Standing::Lasting, Standing::Fading] {
        if prompt.kind == PromptKind::Chore && standing != Standing::Constraint {
            continue;
        }
        let mut list = db.fact_passages_on(Topics::ALL, standing, MEASURED)?;
        if list.len() == MEASURED {
            let topics = prompt.reading.topics_from(POSSIBLE_TOPIC).and_replies();
            list.extend(db.fact_passages_on(topics, standing, MEASURED)?);
            list.sort_unstable();
            list.dedup();
        }
        lists.push(list);
    }
    if let Some(model) = model.as_ref().filter(|_| prompt.kind != PromptKind::Chore) {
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
        _ if prompt.reading.act(Act::Ask) >= GENERAL_KNOWLEDGE => Some(CLEARLY_APPLIES),
        // A person's life seldom bears on their code.
        _ if prompt.is_about_software() => Some(CLEARLY_APPLIES),
        (_, Category::Health) if fact.enduring && fact.sensitive => Some(PRIVATE_HEALTH_APPLIES),
        (_, Category::Health) if fact.enduring => Some(APPLIES),
        _ if !fact.enduring && fact.sensitive => Some(CLEARLY_APPLIES),
        _ if !fact.enduring => Some(FADING_APPLIES),
        _ if fact.sensitive => Some(SENSITIVE_APPLIES),
        _ => Some(APPLIES),
    }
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

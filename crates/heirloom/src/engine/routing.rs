//! Routes the personal facts that are found in a project's space to the personal space.

use std::collections::HashMap;

use heirloom_language::dialogue::{self, Words};
use heirloom_language::rules::Verdict;

use super::Changed;
use crate::facts::Entries;
use crate::space::Route;
use crate::store::{Db, Item, SpaceDb, Standing, Tie};
use crate::{Category, Fact, Id, Kind, Memory, Origin, Result, Space, limits};

/// The number of the last item that was looked at for being personal.
const SORTED: &str = "sorted for the personal space";

impl Space {
    /// Moves the facts that were derived since the last call, and are true of the user everywhere or change one that is.
    pub fn move_personal_facts(&self, name: &str) -> Result<Changed> {
        if name == self.name() || self.read(|db| Ok(db.counter(SORTED)? == db.counter("items")?))? {
            return Ok(Changed::default());
        }
        self.store().write(|db| self.route_new_facts(db, name))
    }

    /// The same space, whose personal facts go to another in the transaction that finds them.
    pub fn routing_to(mut self, personal: Option<&str>) -> Self {
        let elsewhere = personal.filter(|name| *name != self.name());
        self.route = elsewhere.map(|name| Route {
            personal: name.to_owned(),
            step: |space, db, name| space.route_new_facts(db, name).map(drop),
        });
        self
    }

    /// The space that [`Space::routing_to`] named.
    pub fn personal_space(&self) -> Option<&str> {
        self.route.as_ref().map(|route| route.personal.as_str())
    }

    fn route_new_facts(&self, db: Db<'_>, name: &str) -> Result<Changed> {
        let from = self.lock_with(db, name)?;
        let sorted = from.counter(SORTED)?;
        let last = from.counter("items")?;
        from.add_to_counter(SORTED, last - sorted)?;
        let home = db.space(name)?;
        if home.exists() {
            from.link_to_home(home)?;
        }
        let mut personal = Vec::new();
        for nums in from.numbers_of_facts_after(sorted)?.chunks(limits::PAGE) {
            personal.extend(personal_among(from, home, from.items(nums)?)?);
        }
        if personal.is_empty() {
            return Ok(Changed::default());
        }
        personal.sort_unstable();
        personal.dedup();
        self.move_items(from, db.created_space(name, self.now())?, &personal)
    }
}

/// The numbers of those facts that are personal or bear on one in `home`, and of the facts that they are tied to.
fn personal_among(db: SpaceDb<'_>, home: SpaceDb<'_>, mut facts: Vec<Item>) -> Result<Vec<i64>> {
    let source = |item: &Item| {
        item.memory
            .fact
            .as_ref()
            .filter(|fact| fact.origin != Origin::Accepted)?
            .source()
    };
    facts.retain(|item| item.memory.kind == Kind::Fact && source(item).is_some());
    let sources = db.items_with_ids(&facts.iter().filter_map(source).collect::<Vec<_>>())?;
    let said: HashMap<Id, &str> = sources
        .iter()
        .map(|item| (item.memory.id, item.memory.text.as_str()))
        .collect();
    let mut personal = Vec::new();
    for item in &facts {
        let message = source(item).and_then(|id| said.get(&id)).unwrap_or(&"");
        let belongs_home = item.memory.is_personal(message) && !is_passing(home, &item.memory)?;
        if belongs_home || bears_on_personal_fact(db, home, item)? {
            personal.push(item.memory.id);
        }
    }
    with_tied_facts(db, personal)
}

/// Whether a fact only tells of something that happened, on a topic on which it has no lasting personal fact to change.
fn is_passing(home: SpaceDb<'_>, memory: &Memory) -> Result<bool> {
    let is_event =
        |fact: &&Fact| fact.category == Category::Event && !fact.enduring && !fact.sensitive;
    let Some(fact) = memory.fact.as_deref().filter(is_event) else {
        return Ok(false);
    };
    for standing in [Standing::Lasting, Standing::Constraint] {
        if home.exists() && !home.fact_passages_on(fact.topics, standing, 1)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// "I quit" is not personal by its own words, but it has to meet "I work at Norvale".
fn bears_on_personal_fact(db: SpaceDb<'_>, home: SpaceDb<'_>, fact: &Item) -> Result<bool> {
    let words = Words::of(fact.memory.as_said());
    if !home.exists() || fact.memory.thread_only || dialogue::is_limited_to_project(&words) {
        return Ok(false);
    }
    let Some(entry) = Entries::new(db).get(fact.memory.id)? else {
        return Ok(false);
    };
    let mut at_home = Entries::new(home);
    for other in at_home.around(&entry, &[])? {
        // A project may differ from a rule for all projects.
        let is_rule = dialogue::standing_wishes(other.memory().as_said())
            .next()
            .is_some();
        let is_of_person =
            dialogue::is_about_oneself(&words) || other.memory().is_private() && !is_rule;
        if is_of_person
            && !matches!(
                at_home.verdict_between(&entry, &other)?,
                Verdict::Unrelated | Verdict::Refinement(_)
            )
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The numbers of these facts, and of the derived facts that they repeat, replace or dispute, however indirectly.
fn with_tied_facts(db: SpaceDb<'_>, mut waiting: Vec<Id>) -> Result<Vec<i64>> {
    let mut found = HashMap::new();
    while !waiting.is_empty() {
        let mut facts = db.items_with_ids(&waiting)?;
        // What someone told this space stays in it.
        facts.retain(|item| item.memory.derived_from().is_some());
        found.extend(facts.iter().map(|item| (item.memory.id, item.num)));
        let ids: Vec<Id> = facts.iter().map(|item| item.memory.id).collect();
        waiting = [
            db.facts_tied_to(Tie::MergedInto, &ids)?,
            db.facts_tied_to(Tie::ReplacedBy, &ids)?,
        ]
        .concat();
        for fact in facts.into_iter().filter_map(|item| item.memory.fact) {
            waiting.extend(fact.merged_into);
            waiting.extend(fact.replaced_by);
            waiting.extend(fact.disputed_with);
        }
        waiting.retain(|id| !found.contains_key(id));
    }
    Ok(found.into_values().collect())
}

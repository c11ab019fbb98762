//! Moving memories to another space.

use std::collections::{HashMap, HashSet};

use heirloom_language::dialogue::{self, Words};
use heirloom_language::rules::Verdict;

use super::Changed;
use super::export::{Line, lines_of};
use crate::facts::{self, Entries};
use crate::model::MOVED_TAG;
use crate::space::Route;
use crate::store::{Db, Item, SpaceDb, Standing, Tie};
use crate::{
    Category, Error, ErrorCode, Fact, Id, Kind, Memory, Origin, Result, Selection, Space, limits,
};

/// The number of the last item that was looked at for being personal.
const SORTED: &str = "sorted for the personal space";

impl Space {
    /// Moves memories, with what was derived from them, in one transaction. No import brings them back here.
    pub fn move_to(&self, selection: &Selection, name: &str) -> Result<Changed> {
        selection.check()?;
        if selection.dry_run {
            return Err(Error::invalid("dry_run", "is not available for a move"));
        }
        self.store().write(|db| {
            let from = self.lock_with(db, name)?;
            let into = db.created_space(name, self.now())?;
            let nums = Vec::from_iter(self.select_whole(from, selection)?.into_keys());
            let changed = self.move_items(from, into, &nums)?;
            // A message may have given facts that are in a third space, and a fact may have come from one.
            self.pass_links(from, into, &changed.ids)?;
            Ok(changed)
        })
    }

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
        let (sorted, last) = (from.counter(SORTED)?, from.counter("items")?);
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

    fn pass_links(&self, from: SpaceDb<'_>, into: SpaceDb<'_>, moved: &[Id]) -> Result<()> {
        let origins: Vec<Id> = into
            .items_with_ids(moved)?
            .iter()
            .flat_map(|item| item.memory.origins())
            .collect();
        let others = from.linked_spaces()?.into_iter().map(|linked| linked.db);
        for other in others.chain([from]).filter(|other| other.id != into.id) {
            if !other.items_made_from(moved)?.is_empty() {
                into.link_to_home(other)?;
            }
            if !other.items_with_ids(&origins)?.is_empty() {
                other.link_to_home(into)?;
            }
        }
        Ok(())
    }

    fn move_items(&self, from: SpaceDb<'_>, into: SpaceDb<'_>, nums: &[i64]) -> Result<Changed> {
        let mut lines = Vec::new();
        for nums in nums.chunks(limits::PAGE) {
            lines.extend(lines_of(from, nums)?);
        }
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let moving: HashSet<Id> = ids.iter().copied().collect();
        let there: HashMap<Id, Id> = into
            .items_with_ids(&ids)?
            .iter()
            .map(|item| (item.memory.id, item.memory.wording()))
            .collect();
        for line in &mut lines {
            let Line::Memory(line) = line else { continue };
            let memory = &mut line.memory;
            if there
                .get(&memory.id)
                .is_some_and(|wording| *wording != memory.wording())
            {
                let message = format!(
                    "the other space has a different memory with the id {}",
                    memory.id
                );
                return Err(Error::new(ErrorCode::Conflict, message)
                    .with_hint("erase one of the two first"));
            }
            // A fact that leaves its message behind stands by itself.
            if let Some(fact) = memory
                .fact
                .as_mut()
                .filter(|fact| fact.source().is_some_and(|id| !moving.contains(&id)))
            {
                memory.metadata.insert(
                    MOVED_TAG.into(),
                    fact.source().map(|id| id.to_string()).into(),
                );
                memory.tags.retain(|tag| tag != MOVED_TAG);
                memory.tags.push(MOVED_TAG.into());
                fact.origin = Origin::Told;
                fact.sources.clear();
                from.link_to_home(into)?;
            }
            // What was moved away from there left these, and may now come back.
            into.delete_tombstones(
                &line
                    .aliases
                    .iter()
                    .map(|alias| alias.id)
                    .chain([memory.id])
                    .collect::<Vec<_>>(),
            )?;
        }
        let mut replaced = from.items_tied_to(Tie::ReplacedBy, &ids)?;
        replaced.retain(|item| !moving.contains(&item.memory.id));
        self.store_lines(into, lines)?;
        let arrived = into.items_with_ids(&ids)?;
        self.queue_comparison(
            into,
            arrived.iter().filter(|item| item.memory.kind == Kind::Fact),
        )?;
        self.erase_items(from, &nums)?;
        facts::keep_replaced(from, &Vec::from_iter(&replaced))?;

        Ok(Changed {
            ids,
            ..Changed::default()
        })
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
        facts.retain(|item| {
            item.memory
                .fact
                .as_ref()
                .is_some_and(|fact| fact.source().is_some())
        });
        found.extend(facts.iter().map(|item| (item.memory.id, item.num)));
        let ids: Vec<Id> = facts.iter().map(|item| item.memory.id).collect();
        waiting = [
            db.facts_tied_to(Tie::MergedInto, &ids)?,
            db.facts_tied_to(Tie::ReplacedBy, &ids)?,
        ]
        .concat();
        for fact in facts.into_iter().filter_map(|item| item.memory.fact) {
            waiting.extend(
                fact.merged_into
                    .into_iter()
                    .chain(fact.replaced_by)
                    .chain(fact.disputed_with),
            );
        }
        waiting.retain(|id| !found.contains_key(id));
    }
    Ok(found.into_values().collect())
}

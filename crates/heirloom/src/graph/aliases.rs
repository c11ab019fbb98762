//! Merges and splits entities. Edges keep their original names, so every merge can be undone.

use std::collections::{HashMap, HashSet};

use heirloom_language::names;
use serde::{Deserialize, Serialize};

use crate::store::{Name, SpaceDb};
use crate::{Error, ErrorCode, Result, Space, limits};

/// The most names that one entity may have.
const MOST_NAMES: usize = 200;

/// A decision that a name stands for an entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MergeEntities {
    /// The entity that keeps its name. It must exist.
    pub keep: String,
    /// Another entity, or a name that is new.
    pub alias: String,
}

impl MergeEntities {
    /// Makes `alias` another name of `keep`.
    pub fn new(keep: impl Into<String>, alias: impl Into<String>) -> Self {
        Self {
            keep: keep.into(),
            alias: alias.into(),
        }
    }
}

/// A request to undo a merge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SplitEntity {
    /// The name that was merged into another.
    pub alias: String,
}

impl SplitEntity {
    /// Makes `alias` stand for itself again.
    pub fn new(alias: impl Into<String>) -> Self {
        Self {
            alias: alias.into(),
        }
    }
}

/// The answer to a merge or a split.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Regrouped {
    /// The entity that gained or lost a name.
    pub entity: String,
    /// That name.
    pub alias: String,
    /// False if all was already as asked.
    pub changed: bool,
    /// How many ends of edges moved, hidden ones too.
    pub edges: u64,
}

/// A merge, in an export.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct AliasLine {
    pub name: String,
    pub of: String,
    /// Whether facts use the name. If they were erased after the export, an import must not restore the name.
    pub stated: bool,
}

impl Space {
    /// Makes a name, or another entity with all its edges, stand for an entity. [`Space::split_entity`] undoes it.
    pub fn merge_entities(&self, request: &MergeEntities) -> Result<Regrouped> {
        let alias = limits::entity_name("alias", &request.alias)?;
        self.change(|db| join(db, &self.entity(db, "keep", &request.keep)?, &alias))
    }

    /// Undoes the merge of this name. What had been merged into it before goes with it.
    pub fn split_entity(&self, request: &SplitEntity) -> Result<Regrouped> {
        self.change(|db| {
            let alias = self.entity(db, "alias", &request.alias)?;
            let mut group = Group::read(db, &[alias.root])?;
            let entity = group.names[&alias.root].name.clone();
            if alias.parent.is_none() {
                let error = Error::new(
                    ErrorCode::Conflict,
                    format!("`{entity}` was not merged into another entity"),
                );
                return Err(error
                    .with_hint("name one of its aliases; `heirloom graph entities` shows them"));
            }
            group.set_parent(alias.num, None);
            let edges = group.save(db)?;
            Ok(Regrouped {
                entity,
                alias: alias.name,
                changed: true,
                edges,
            })
        })
    }

    /// The name as it is stored.
    pub(crate) fn entity(&self, db: SpaceDb<'_>, field: &str, name: &str) -> Result<Name> {
        limits::name(field, Some(name))?;
        find(db, name)?.ok_or_else(|| {
            let name = names::tidy(name);
            let message = format!("space `{}` has no entity `{name}`", self.name());
            Error::new(ErrorCode::NotFound, message)
                .with_hint("`heirloom graph entities` shows them")
        })
    }
}

pub(crate) fn find(db: SpaceDb<'_>, name: &str) -> Result<Option<Name>> {
    Ok(db.names_with_keys(&[&names::key(name)])?.pop())
}

pub(super) fn find_or_insert(db: SpaceDb<'_>, name: &str) -> Result<Name> {
    match find(db, name)? {
        Some(known) => Ok(known),
        None => db.insert_name(&names::key(name), name),
    }
}

fn join(db: SpaceDb<'_>, keep: &Name, alias: &str) -> Result<Regrouped> {
    let joined = find_or_insert(db, alias)?;
    let mut group = Group::read(db, &[keep.root, joined.root])?;
    let count = group.names.len();
    limits::at_most("alias", count, MOST_NAMES, "names for one entity")?;
    let entity = group.names[&keep.root].name.clone();
    let changed = joined.root != keep.root;
    if changed {
        let parent = if keep.is_stated() {
            keep.num
        } else {
            keep.parent.unwrap_or(keep.num)
        };
        group.set_parent(joined.root, Some(parent));
    }
    Ok(Regrouped {
        entity,
        alias: group.names[&joined.root].name.clone(),
        changed,
        edges: group.save(db)?,
    })
}

/// After an erasure, drops the names that no fact uses any more, and the aliases that were given to them.
pub(super) fn drop_orphans(
    db: SpaceDb<'_>,
    roots: &[i64],
    erased_names: &HashSet<i64>,
) -> Result<()> {
    let mut group = Group::read(db, roots)?;
    let orphans = group
        .names
        .values()
        .filter(|name| erased_names.contains(&name.num) && !name.is_stated());
    let mut orphans: Vec<i64> = orphans.map(|name| name.num).collect();
    orphans.sort_unstable();
    let gone: Vec<i64> = orphans
        .into_iter()
        .flat_map(|orphan| group.remove(orphan))
        .collect();
    db.delete_names(&gone)?;
    group.save(db).map(drop)
}

/// Returns a space's merges for an export, in an order that is independent of numbering. They can be applied in any
/// order.
pub(crate) fn alias_lines(db: SpaceDb<'_>) -> Result<Vec<AliasLine>> {
    let all = db.names_of(&db.joined_roots()?)?;
    // A restored space takes its spellings from the facts, so names that facts use are exported as normalized keys.
    let keys: HashMap<i64, &str> = all
        .iter()
        .map(|name| (name.num, name.key.as_str()))
        .collect();
    let line = |name: &Name| {
        let of = (*keys.get(&name.parent?)?).to_owned();
        let stated = name.is_stated();
        Some(AliasLine {
            name: if stated { &name.key } else { &name.name }.clone(),
            of,
            stated,
        })
    };
    let mut lines: Vec<AliasLine> = all.iter().filter_map(line).collect();
    lines.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(lines)
}

impl AliasLine {
    pub fn check(&mut self) -> Result<()> {
        self.name = limits::entity_name("name", &self.name)?;
        self.of = limits::entity_name("of", &self.of)?;
        Ok(())
    }

    /// Returns false if the space lacks the entity, or has already merged the name differently.
    pub fn restore(&self, db: SpaceDb<'_>) -> Result<bool> {
        let Some(keep) = find(db, &self.of)? else {
            return Ok(false);
        };
        match find(db, &self.name)? {
            None if self.stated => Ok(false),
            Some(known) if known.parent.is_some() => Ok(known.root == keep.root),
            _ => join(db, &keep, &self.name).map(|_| true),
        }
    }
}

/// All names of some entities, loaded for a merge or a split.
struct Group {
    names: HashMap<i64, Name>,
}

impl Group {
    fn read(db: SpaceDb<'_>, roots: &[i64]) -> Result<Self> {
        let names = db.names_of(roots)?.into_iter();
        let names = names.map(|name| (name.num, name)).collect();
        Ok(Self { names })
    }

    fn set_parent(&mut self, num: i64, parent: Option<i64>) {
        self.names
            .entry(num)
            .and_modify(|name| name.parent = parent);
    }

    fn root_of(&self, num: i64) -> i64 {
        let line = std::iter::successors(Some(num), |num| self.names.get(num)?.parent);
        line.take(self.names.len()).last().unwrap_or(num)
    }

    /// Removes a name and its unused aliases, and returns them. The remaining names stay one entity.
    fn remove(&mut self, num: i64) -> Vec<i64> {
        let Some(removed) = self.names.remove(&num) else {
            return Vec::new();
        };
        let mut gone = vec![num];
        while let Some(unused) = self
            .children(num)
            .into_iter()
            .find(|child| !self.names[child].is_stated())
        {
            for child in self.children(unused) {
                self.set_parent(child, Some(num));
            }
            self.names.remove(&unused);
            gone.push(unused);
        }
        let children = self.children(num);
        let heir = removed.parent.or(children.first().copied());
        for child in children {
            self.set_parent(child, heir.filter(|heir| *heir != child));
        }
        gone
    }

    fn children(&self, parent: i64) -> Vec<i64> {
        let children = self
            .names
            .values()
            .filter(|name| name.parent == Some(parent));
        let mut children: Vec<i64> = children.map(|name| name.num).collect();
        children.sort_unstable();
        children
    }

    /// Returns how many ends of edges moved to another entity.
    fn save(&self, db: SpaceDb<'_>) -> Result<u64> {
        let mut moved = 0;
        for name in self.names.values() {
            let root = self.root_of(name.num);
            if root == name.num && !name.is_stated() {
                db.delete_names(&[name.num])?;
            } else if root != name.root || root != name.num {
                let mut rejoined = name.clone();
                rejoined.root = root;
                db.rejoin_name(&rejoined, name.root)?;
                if root != name.root {
                    moved += (name.edges_out + name.edges_in) as u64;
                }
            }
        }
        Ok(moved)
    }
}

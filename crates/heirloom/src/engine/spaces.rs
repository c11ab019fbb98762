//! Listing, renaming and merging spaces.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::export::visit_lines;
use super::export_line::Line;
use super::record::WriteOutcome;
use crate::store::{Db, SpaceDb};
use crate::{Engine, Error, ErrorCode, Filter, Id, NotebookMode, Result, Space, limits};

/// A space, in a list of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SpaceSummary {
    /// Its name.
    pub name: String,
    /// How many memories it holds, hidden ones too.
    pub memories: u64,
}

/// The answer to a merge.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Merged {
    /// How many memories moved.
    pub moved: u64,
    /// How many both spaces had.
    pub duplicates: u64,
    /// What became of its notebooks.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Engine {
    /// All spaces, by name.
    pub fn spaces(&self) -> Result<Vec<SpaceSummary>> {
        let spaces = self.store().read(|db| db.spaces())?;
        Ok(spaces
            .into_iter()
            .map(|(name, memories)| SpaceSummary { name, memories })
            .collect())
    }
}

impl Space {
    /// Gives the space a name that no other has. Ids stay as they are, and its tokens follow it.
    pub fn rename(&self, name: &str) -> Result<()> {
        self.store().write(|db| {
            let space = self.lock_with(db, name)?;
            if db.space(name)?.exists() {
                let error = Error::new(
                    ErrorCode::Conflict,
                    format!("a space named `{name}` exists"),
                );
                return Err(error.with_hint(
                    "choose another name, or join the two with `heirloom space merge`",
                ));
            }
            space.move_grants(name)?;
            space.rename(name)
        })
    }

    /// Moves all of this space into another, in one transaction, and removes this one.
    ///
    /// A memory whose id means something else there gets a new id. Vectors are made again. Tokens lose this
    /// space, and do not gain the other.
    pub fn merge_into(&self, name: &str) -> Result<Merged> {
        self.store().write(|db| {
            let from = self.lock_with(db, name)?;
            let into = db.created_space(name, self.now())?;
            // Whoever merges two spaces is not the author of anything.
            let target = self.engine().space(name)?;
            let new_ids = self.clashing_ids(from, into)?;
            let mut merged = Merged::default();
            visit_lines(from, &Filter::default(), self.now(), &mut |lines| {
                let lines = lines
                    .into_iter()
                    .map(|line| with_new_ids(line, &new_ids))
                    .collect::<Result<_>>()?;
                for outcome in target.store_lines(into, lines)? {
                    merged.moved += u64::from(matches!(outcome, WriteOutcome::Stored(_)));
                    merged.duplicates += u64::from(matches!(outcome, WriteOutcome::Duplicate(_)));
                }
                Ok(())
            })?;
            merged.warnings = move_notebooks(from, into, name)?;
            pass_links(from, into)?;
            target.infer_ownership(into, None)?;
            from.withdraw_grants(None)?;
            from.delete()?;
            Ok(merged)
        })
    }

    /// Locks this space, which must exist, and another. A fixed order keeps two such calls from blocking each other.
    pub(super) fn lock_with<'a>(&self, db: Db<'a>, other: &str) -> Result<SpaceDb<'a>> {
        limits::space_name("to", other)?;
        if other == self.name() {
            return Err(Error::invalid("to", "is the same space").with_hint("name another"));
        }
        db.locked_space(other.min(self.name()))?;
        db.locked_space(other.max(self.name()))?;
        let space = db.space(self.name())?;
        if !space.exists() {
            let message = format!("there is no space named `{}`", self.name());
            let error = Error::new(ErrorCode::NotFound, message);
            return Err(error.with_hint("`heirloom space list` shows them"));
        }
        Ok(space)
    }

    /// Two spaces may each have had a message `1`. Neither may be lost, even if the other was erased.
    fn clashing_ids(
        &self,
        from: SpaceDb<'_>,
        into: SpaceDb<'_>,
    ) -> Result<HashMap<String, String>> {
        let mut new_ids = HashMap::new();
        visit_lines(from, &Filter::default(), self.now(), &mut |lines| {
            let ids: Vec<Id> = lines.iter().map(Line::id).collect();
            let erased = into.erased_ids(&ids)?;
            let aliases = into.resolve_aliases(&ids)?;
            let named: Vec<Id> = ids
                .iter()
                .copied()
                .chain(aliases.iter().map(|(_, original)| *original))
                .collect();
            let mut there: HashMap<Id, Id> = into
                .items_with_ids(&named)?
                .iter()
                .map(|item| (item.memory.id, item.memory.wording()))
                .collect();
            for (alias, original) in aliases {
                there.extend(there.get(&original).map(|wording| (alias, *wording)));
            }
            for line in &lines {
                let Line::Memory(line) = line else {
                    continue;
                };
                let id = line.memory.id;
                if erased.contains(&id)
                    || there
                        .get(&id)
                        .is_some_and(|wording| *wording != line.memory.wording())
                {
                    let new_id = Id::derive(&[
                        "merged",
                        self.name(),
                        &self.now().to_string(),
                        &id.to_string(),
                    ]);
                    new_ids.insert(id.to_string(), new_id.to_string());
                }
            }
            Ok(())
        })?;
        Ok(new_ids)
    }
}

/// Gives `into` the links that `from` has to and from other spaces.
fn pass_links(from: SpaceDb<'_>, into: SpaceDb<'_>) -> Result<()> {
    for linked in from.linked_spaces()? {
        if linked.db.id == into.id {
            continue;
        }
        if linked.is_home {
            into.link_to_home(linked.db)?;
        }
        let homes = linked.db.with_homes()?;
        if homes.iter().any(|home| home.id == from.id) {
            linked.db.link_to_home(into)?;
        }
    }
    Ok(())
}

/// A personal notebook follows its space. A work notebook, which others read, does so only into a space that has one.
fn move_notebooks(from: SpaceDb<'_>, into: SpaceDb<'_>, name: &str) -> Result<Vec<String>> {
    let mode = into
        .notebooks()?
        .first()
        .map_or(NotebookMode::Personal, |notebook| notebook.mode);
    let mut warnings = Vec::new();
    for notebook in from.notebooks()? {
        let path = &notebook.path;
        warnings.push(if notebook.mode == mode {
            into.save_notebook(&notebook)?;
            format!("the notebook {path} is now kept in step with space `{name}`")
        } else {
            format!("the notebook {path} is no longer kept in step, so no erasure reaches it; `heirloom notebook init` registers it again")
        });
    }
    Ok(warnings)
}

/// Goes through JSON, so that it reaches every field of every kind of line that names a memory.
fn with_new_ids(line: Line, new_ids: &HashMap<String, String>) -> Result<Line> {
    if new_ids.is_empty() {
        return Ok(line);
    }
    let mut json = serde_json::to_value(line).map_err(Error::corrupt)?;
    replace_strings(&mut json, new_ids);
    serde_json::from_value(json).map_err(Error::corrupt)
}

fn replace_strings(json: &mut Value, replacements: &HashMap<String, String>) {
    match json {
        Value::String(text) => {
            if let Some(replacement) = replacements.get(text) {
                text.clone_from(replacement);
            }
        }
        Value::Array(values) => values
            .iter_mut()
            .for_each(|value| replace_strings(value, replacements)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|value| replace_strings(value, replacements)),
        _ => {}
    }
}

//! One file's notes in the store.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::sections::{FileSection, Location};
use super::title;
use super::walk::FoundFile;
use crate::store::{Item, SpaceDb};
use crate::{Id, Kind, Memory, Result, Role, Space, index};

/// Reconciles the file's notes with `sections`, and returns the notes to add.
///
/// An unchanged section keeps its note, its vector and its state, such as being pinned or forgotten.
pub(super) fn reconcile(
    space: &Space,
    db: SpaceDb<'_>,
    key: &str,
    file: &FoundFile,
    sections: Vec<FileSection>,
) -> Result<Vec<Memory>> {
    let mut wanted = notes_for(space, key, file, sections);
    let mut settled: HashSet<Id> =
        db.erased_ids(&wanted.iter().map(|note| note.id).collect::<Vec<_>>())?;
    // A heading that was erased is not copied to the other notes.
    let opening = wanted.first().filter(|note| !settled.contains(&note.id));
    let title = title::of(&file.path, opening.map(|note| note.text.as_str()));
    for note in &mut wanted {
        note.metadata.insert("title".into(), title.as_str().into());
    }
    let places: HashMap<Id, &Map<String, Value>> = wanted
        .iter()
        .map(|note| (note.id, &note.metadata))
        .collect();
    let (kept, stale): (Vec<Item>, Vec<Item>) = db
        .notes_of(key)?
        .into_iter()
        .partition(|note| places.contains_key(&note.memory.id));
    delete(db, &stale)?;
    let mut old_titled = Vec::new();
    let mut new_titled = Vec::new();
    for mut note in kept {
        settled.insert(note.memory.id);
        if note.memory.metadata != *places[&note.memory.id] {
            let old = note.clone();
            note.memory.metadata.clone_from(places[&note.memory.id]);
            db.move_note(&note)?;
            if old.memory.metadata.get("title") != note.memory.metadata.get("title") {
                old_titled.push(old);
                new_titled.push(note);
            }
        }
    }
    index::retitle(db, &old_titled, &new_titled)?;
    wanted.retain(|note| !settled.contains(&note.id));
    Ok(wanted)
}

/// Drops a file and its notes. They leave no tombstones, since the file may come back.
pub(super) fn remove(db: SpaceDb<'_>, key: &str) -> Result<()> {
    delete(db, &db.notes_of(key)?)?;
    db.delete_file(key)
}

fn delete(db: SpaceDb<'_>, notes: &[Item]) -> Result<()> {
    if notes.is_empty() {
        return Ok(());
    }
    index::remove(db, notes)?;
    db.delete_items(notes)
}

fn notes_for(
    space: &Space,
    key: &str,
    file: &FoundFile,
    sections: Vec<FileSection>,
) -> Vec<Memory> {
    let mut occurrences = HashMap::<Id, u32>::new();
    let note = |FileSection { text, place }| {
        // Ignore blank lines, which stand in for a notebook's own lines and change with every sync.
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let wording = Id::derive(&["note", key, &lines.join("\n")]);
        let occurrence = occurrences.entry(wording).or_default();
        *occurrence += 1;
        let place = match place {
            Location::Lines(first, last) => ("lines".to_owned(), json!([first, last])),
            Location::Page(page) => ("page".to_owned(), json!(page)),
            Location::Chapter(chapter) => ("chapter".to_owned(), json!(chapter)),
        };
        let id = Id::derive(&[&wording.to_string(), &occurrence.to_string()]);
        Memory {
            thread: Some(key.to_owned()),
            // Anyone may have written a file, so its text never counts as the user's.
            role: Role::Tool,
            metadata: Map::from_iter([place, ("path".to_owned(), json!(file.path))]),
            ..Memory::new(id, Kind::Note, text, file.modified, space.now())
        }
    };
    sections.into_iter().map(note).collect()
}

//! The fuzz check for notebook pages.

use crate::Id;
use crate::pages::line::{Entry, key_of};
use crate::pages::page::{Page, Section, without_own_lines};

/// A page is written back line for line, and any text keeps its key when it becomes an entry.
pub fn notebook(text: &str) {
    for (sections, anywhere) in [(Section::TIERS, true), (Section::OF_CONCEPT, false)] {
        let page = Page::read(text, sections, anywhere);
        assert_eq!(
            page.to_string(),
            text.lines()
                .map(|line| format!("{line}\n"))
                .collect::<String>()
        );
        drop((page.title(), page.is_bare()));
        for (_, entry) in page.entries() {
            let mut changed = entry.clone();
            changed.set("hits", entry.hits().saturating_add(1));
            let again = Entry::read(&changed.to_string());
            assert_eq!((again.key(), again.text()), (entry.key(), entry.text()));
        }
    }
    drop(without_own_lines(text.to_owned()));

    let mut entry = Entry::new(text);
    let key = key_of(Id::derive(&["any"]));
    entry.set("id", &key);
    let again = Entry::read(&entry.to_string());
    assert_eq!(
        (again.key(), again.text()),
        (Some(key.as_str()), entry.text())
    );
}

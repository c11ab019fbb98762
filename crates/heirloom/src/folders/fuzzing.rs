//! The invariant of the document readers, for any input.

use std::path::Path;

use super::sections::Location;

/// A document is either skipped, or gives sections that have words and a valid place.
pub fn document(path: &Path) {
    for section in super::read::sections(path).unwrap_or_default() {
        let is_placed = match section.place {
            Location::Lines(first, last) => 1 <= first && first <= last,
            Location::Page(number) | Location::Chapter(number) => number >= 1,
        };
        assert!(
            is_placed && section.text.contains(char::is_alphanumeric),
            "{section:?}"
        );
    }
}

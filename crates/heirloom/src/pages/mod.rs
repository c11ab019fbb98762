//! The Markdown format of a notebook's pages.

pub(crate) mod line;
pub(crate) mod page;

use std::path::Path;

pub(crate) use page::without_own_lines;

pub(crate) fn may_be_concept_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
        && path.iter().any(|part| part == "concepts")
}

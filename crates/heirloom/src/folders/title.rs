//! A file's title, by which its notes can be found even if their text does not mention it.

use std::path::Path;

use heirloom_language::text::mask_secrets;

use super::read::is_markdown;

const LONGEST_HEADING_BYTES: usize = 120;

/// The file's name without its extension, plus a Markdown file's opening title if that differs.
pub(super) fn of(path: &str, opening: Option<&str>) -> String {
    let path = Path::new(path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = mask_secrets(&name);
    match opening.and_then(heading) {
        Some(heading)
            if is_markdown(path) && !name.to_lowercase().contains(&heading.to_lowercase()) =>
        {
            format!("{name}: {heading}")
        }
        _ => name.into_owned(),
    }
}

fn heading(opening: &str) -> Option<&str> {
    let heading = match opening.strip_prefix("---\n") {
        Some(front_matter) => {
            let mut lines = front_matter.lines().take_while(|line| *line != "---");
            lines.find_map(|line| line.strip_prefix("title:"))?
        }
        None => opening.lines().next()?.strip_prefix("# ")?,
    };
    let heading = heading.trim().trim_matches(['"', '\'']);
    (heading.len() <= LONGEST_HEADING_BYTES).then_some(heading)
}

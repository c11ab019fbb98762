//! The cells under a heading that names a secret, in CSV or a Markdown table.

use std::ops::Range;

use super::names::{self, SecretName};
use super::{line_after, line_before, values};

const MAX_ROW_BYTES: usize = 400;

pub(super) fn column(text: &str, name: &SecretName) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let after = line_after(text, name.span.end, MAX_ROW_BYTES);
    let before = line_before(text, name.span.start, MAX_ROW_BYTES);
    let neighbours = [
        after.trim_start_matches([' ', '"']).chars().next(),
        before.trim_end_matches([' ', '"']).chars().next_back(),
    ];
    let Some(separator) = neighbours
        .into_iter()
        .flatten()
        .find(|char| "|,;\t".contains(*char))
    else {
        return secrets;
    };
    if [before, after]
        .iter()
        .any(|cells| cells.contains(['(', ')', '=', '{', '[']))
    {
        return secrets;
    }
    let index = before.matches(separator).count();
    let separators = index + after.matches(separator).count();
    let mut at = name.span.end + after.len();
    loop {
        let Some(line_break) = ["\n", "\r\n"]
            .into_iter()
            .find(|end| text[at..].starts_with(end))
        else {
            return secrets;
        };
        at += line_break.len();
        let row = line_after(text, at, MAX_ROW_BYTES);
        if row.matches(separator).count() != separators {
            return secrets;
        }
        let offset: usize = row
            .split(separator)
            .take(index)
            .map(|cell| cell.len() + 1)
            .sum();
        let cell = row.split(separator).nth(index).unwrap_or_default();
        let value = cell.trim_matches([' ', '"', '`']);
        // A second heading starts a search of its own, so no row is read again and again.
        if names::of_field(value).is_some() || values::is_reference(value) {
            return secrets;
        }
        let is_literal = values::is_password_like(value)
            && !values::is_code(value)
            && !value.contains(['=', ':']);
        if is_literal && !values::is_identifier(value) && values::is_secret(name.kind, value) {
            let start = at + offset + cell.find(value).unwrap_or_default();
            secrets.push(start..start + value.len());
        }
        at += row.len();
        if secrets.is_empty() && at > name.span.end + 4 * MAX_ROW_BYTES {
            return secrets;
        }
    }
}

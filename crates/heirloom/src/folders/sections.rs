//! Splits a document into sections at its headings and definitions, and records their positions.

use heirloom_language::text::{passages, wrapper};

/// Words that open a definition in some common language.
const DEFINING: &[&str] = &[
    "class",
    "create",
    "def",
    "defmodule",
    "defn",
    "defp",
    "defun",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "impl",
    "interface",
    "macro_rules!",
    "mod",
    "module",
    "namespace",
    "object",
    "procedure",
    "record",
    "struct",
    "sub",
    "trait",
    "type",
    "union",
];
/// Modifiers that may precede such a word. Some start a definition by themselves, as in `public int size()`.
const QUALIFYING: &[&str] = &[
    "abstract", "async", "const", "default", "extern", "local", "open", "override", "pub", "unsafe",
];
const EXPOSING: &[&str] = &[
    "export",
    "internal",
    "private",
    "protected",
    "public",
    "static",
];
/// How comments and annotations start, which belong to the definition under them.
const LEADING: &[&str] = &["//", "/*", "*", "#", "@", "--", ";;", "["];
/// A definition that is indented further than a method does not start a section.
const DEEPEST_DEFINITION: usize = 4;

/// How a text marks its parts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Markup {
    Markdown,
    Prose,
    Source,
}

/// Where a section is, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Location {
    Lines(usize, usize),
    Page(usize),
    Chapter(usize),
}

/// At most one passage of masked text.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct FileSection {
    pub text: String,
    pub place: Location,
}

pub(super) fn of_lines(original: &str, layout: Markup) -> Vec<FileSection> {
    // A key or a private block can span sections, so the whole text is cleaned first.
    let cleaned = wrapper::clean(original).replace('\0', "");
    let lines: Vec<&str> = cleaned.split('\n').collect();
    let numbers = original_numbers(original, &lines);
    let mut starts = match layout {
        Markup::Markdown => headings(&lines, true),
        Markup::Prose => headings(&lines, false),
        Markup::Source => definitions(&lines),
    };
    starts.insert(0, 0);
    starts.push(lines.len());
    let mut sections = Vec::new();
    for bounds in starts.windows(2) {
        let part = lines[bounds[0]..bounds[1]].join("\n");
        let mut line = bounds[0];
        let mut counted = 0;
        for range in passages(&part) {
            let text = part[range.clone()].trim();
            let start = range.end - part[range].trim_start().len();
            line += part[counted..start].matches('\n').count();
            counted = start;
            if text.chars().any(char::is_alphanumeric) {
                let place =
                    Location::Lines(numbers[line], numbers[line + text.matches('\n').count()]);
                sections.push(FileSection {
                    text: text.to_owned(),
                    place,
                });
            }
        }
    }
    sections
}

pub(super) fn of_page(text: &str, page: usize) -> impl Iterator<Item = FileSection> + use<> {
    of_lines(text, Markup::Prose)
        .into_iter()
        .map(move |section| FileSection {
            place: Location::Page(page),
            ..section
        })
}

pub(super) fn of_chapter(
    markdown: &str,
    chapter: usize,
) -> impl Iterator<Item = FileSection> + use<> {
    of_lines(markdown, Markup::Markdown)
        .into_iter()
        .map(move |section| FileSection {
            place: Location::Chapter(chapter),
            ..section
        })
}

/// Maps each cleaned line to its number in the original. Cleaning may have changed or removed lines.
fn original_numbers(original: &str, cleaned: &[&str]) -> Vec<usize> {
    let original: Vec<&str> = original.split('\n').collect();
    let dropped = original.len().saturating_sub(cleaned.len());
    let mut shift = 0;
    let number = |(index, line): (usize, &&str)| {
        if !line.trim().is_empty() {
            let is_here = |shift: &usize| {
                original
                    .get(index + shift)
                    .is_some_and(|other| other.trim() == line.trim())
            };
            shift = (shift..=dropped).find(is_here).unwrap_or(shift);
        }
        index + shift + 1
    };
    cleaned.iter().enumerate().map(number).collect()
}

/// The lines at which a headed part starts. A heading with nothing under it stays with the next.
fn headings(lines: &[&str], has_hashes: bool) -> Vec<usize> {
    let is_underline = |line: &str| {
        line.len() >= 3
            && ["=", "-", "~"]
                .iter()
                .any(|mark| line.trim_end().trim_start_matches(mark).is_empty())
    };
    let mut starts = Vec::new();
    let mut fence = None;
    let mut has_body = false;
    for (index, line) in lines.iter().enumerate() {
        let text = line.trim_start();
        let is_hashed = has_hashes
            && text.starts_with('#')
            && text.trim_start_matches('#').starts_with([' ', '\t']);
        let is_underlined = !text.is_empty()
            && (index == 0 || lines[index - 1].trim().is_empty())
            && lines
                .get(index + 1)
                .is_some_and(|next| !next.trim().is_empty() && is_underline(next));
        if let Some(mark) = ["```", "~~~"]
            .into_iter()
            .find(|mark| has_hashes && text.starts_with(mark))
        {
            fence = if fence == Some(mark) {
                None
            } else {
                fence.or(Some(mark))
            };
        }
        if fence.is_none() && (is_hashed || is_underlined) {
            if has_body {
                starts.push(index);
            }
            has_body = false;
        } else {
            has_body |= text.chars().any(char::is_alphanumeric);
        }
    }
    starts
}

/// The lines at which a definition starts, with the comments and annotations above it.
fn definitions(lines: &[&str]) -> Vec<usize> {
    let is_leading = |line: &str| {
        LEADING
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let mut starts = Vec::new();
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| is_definition(line))
    {
        let above = lines[..index].iter().rev();
        let start = index - above.take_while(|line| is_leading(line)).count();
        // Without a gap above, it is one of a run of one-liners, or the first thing in its class.
        let is_set_apart = start > 0 && !lines[start - 1].chars().any(char::is_alphanumeric);
        if is_set_apart && !is_leading(line) {
            starts.push(start);
        }
    }
    starts
}

fn is_definition(line: &str) -> bool {
    let indent = line.len() - line.trim_start().len();
    let mut words = line.split_whitespace().map(|word| {
        word.split(['(', '<'])
            .next()
            .unwrap_or_default()
            .to_lowercase()
    });
    let first = words
        .find(|word| !QUALIFYING.contains(&word.as_str()))
        .unwrap_or_default();
    // As in C: `int main(void) {` at the margin.
    let is_bare_function = indent == 0
        && line.starts_with(char::is_alphabetic)
        && line.contains('(')
        && line.trim_end().ends_with('{');
    indent <= DEEPEST_DEFINITION
        && (DEFINING.contains(&first.as_str())
            || EXPOSING.contains(&first.as_str())
            || is_bare_function)
}

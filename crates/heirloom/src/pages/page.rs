//! A Markdown file as a list of lines. Lines other than entries and quotes are preserved exactly.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::line::{Entry, Quote, bullet, escaped, plain};

/// Marks the title of a page that Heirloom created.
const OWN_TITLE: &str = "<!-- notebook -->";

/// A section that Heirloom maintains.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Section {
    Core,
    Conscious,
    Subconscious,
    ShortTerm,
    Archive,
    Overflow,
    Summary,
    Facts,
    History,
    Links,
}

impl Section {
    pub const TIERS: &[Self] = &[
        Self::Core,
        Self::Conscious,
        Self::Subconscious,
        Self::ShortTerm,
        Self::Archive,
    ];
    pub const OF_CONCEPT: &[Self] = &[Self::Summary, Self::Facts, Self::History, Self::Links];

    fn heading(self) -> String {
        if self == Self::ShortTerm {
            "Short-term".into()
        } else {
            format!("{self:?}")
        }
    }

    /// Matches a heading, ignoring case, hyphens, numbering and any suffix.
    fn is_named_by(self, heading: &str) -> bool {
        let lower = heading.to_lowercase();
        let name = format!("{self:?}").to_lowercase();
        let mut words = lower
            .split(|char: char| !char.is_alphabetic())
            .filter(|word| !["", "tier"].contains(word));
        let first = words.next().unwrap_or_default();
        first == name || first.to_owned() + words.next().unwrap_or_default() == name
    }

    fn holds_facts(self) -> bool {
        !matches!(self, Self::Summary | Self::History | Self::Links)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Line {
    Text(String),
    Heading(String),
    Entry(Entry),
    Quote(Quote),
}

impl Line {
    /// The level and the name, if it is a heading.
    fn heading(&self) -> Option<(usize, &str)> {
        match self {
            Self::Heading(text) => heading(text),
            _ => None,
        }
    }
    fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Heading(text) => out.write_str(text),
            Self::Entry(entry) => entry.fmt(out),
            Self::Quote(quote) => out.write_str(&quote.line),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Page {
    pub lines: Vec<(Option<Section>, Line)>,
}

impl Page {
    pub fn new(title: &str, sections: &[Section]) -> Self {
        let heading = Line::Heading(format!("# {} {OWN_TITLE}", escaped(title)));
        let mut page = Self {
            lines: vec![(None, heading)],
        };
        for section in sections {
            page.add_heading(*section);
        }
        page
    }

    /// Parses a page. A new bullet is an entry if it is in one of the `sections` that hold facts, or if `anywhere` is
    /// set. A line with a key is always an entry, so that a layout mistake is not taken for a removal.
    pub fn read(text: &str, sections: &[Section], anywhere: bool) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let mut page = Self::default();
        let mut at = 0;
        let mut verbatim_until = 0;
        let mut open: Option<(Section, usize)> = None;
        while let Some(&line) = lines.get(at) {
            if at >= verbatim_until {
                verbatim_until = end_of_verbatim(&lines, at).unwrap_or(0);
            }
            let is_verbatim = at < verbatim_until;
            let takes_new =
                !is_verbatim && open.map_or(anywhere, |(section, _)| section.holds_facts());
            let (read, length) = match heading(line) {
                Some((level, name)) if !is_verbatim && !has_key(line) => {
                    let named = sections.iter().find(|section| section.is_named_by(name));
                    open = named
                        .map(|section| (*section, level))
                        .or(open.filter(|(_, outer)| level > *outer));
                    (Line::Heading(line.into()), 1)
                }
                _ if is_verbatim => item(&lines[at..=at], takes_new),
                _ => item(&lines[at..], takes_new),
            };
            page.lines.push((open.map(|(section, _)| section), read));
            at += length;
        }
        page
    }

    pub fn title(&self) -> Option<String> {
        let title = self
            .lines
            .iter()
            .find_map(|(_, line)| match line.heading()? {
                (1, name) => Some(name),
                _ => None,
            })?;
        Some(plain(&title.replace(OWN_TITLE, "")))
    }

    pub fn is_blank(&self) -> bool {
        self.lines.iter().all(|(_, line)| line.is_blank())
    }

    /// Whether Heirloom created the page, and only its headings remain.
    pub fn is_bare(&self) -> bool {
        let is_frame = |(section, line): &(Option<Section>, Line)| match line {
            Line::Heading(text) => {
                section.is_some_and(|section| *text == format!("## {}", section.heading()))
            }
            line => line.is_blank(),
        };
        matches!(self.lines.first(), Some((_, Line::Heading(title))) if title.ends_with(OWN_TITLE))
            && self.lines[1..].iter().all(is_frame)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Option<Section>, &Entry)> {
        self.lines.iter().filter_map(|(section, line)| match line {
            Line::Entry(entry) => Some((*section, entry)),
            _ => None,
        })
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = (Option<Section>, &mut Entry)> {
        self.lines
            .iter_mut()
            .filter_map(|(section, line)| match line {
                Line::Entry(entry) => Some((*section, entry)),
                _ => None,
            })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries().filter_map(|(_, entry)| entry.key())
    }

    pub fn quotes(&self) -> impl Iterator<Item = &Quote> {
        self.lines.iter().filter_map(|(_, line)| match line {
            Line::Quote(quote) => Some(quote),
            _ => None,
        })
    }

    pub fn take_entries(&mut self, mut should_remove: impl FnMut(&Entry) -> bool) -> Vec<Entry> {
        let taken = self.lines.extract_if(
            ..,
            |(_, line)| matches!(line, Line::Entry(entry) if should_remove(entry)),
        );
        taken
            .filter_map(|(_, line)| match line {
                Line::Entry(entry) => Some(entry),
                _ => None,
            })
            .collect()
    }

    pub fn drop_quotes(&mut self, mut should_remove: impl FnMut(&Quote) -> bool) {
        self.lines
            .retain(|(_, line)| !matches!(line, Line::Quote(quote) if should_remove(quote)));
    }

    /// Inserts after the section's last line of the same kind, or else at the section's end.
    pub fn add(&mut self, section: Option<Section>, new: Line) {
        let is_peer = |line: &Line| std::mem::discriminant(line) == std::mem::discriminant(&new);
        if let Some(last) = self
            .lines
            .iter()
            .rposition(|(own, line)| *own == section && is_peer(line))
        {
            return self.lines.insert(last + 1, (section, new));
        }
        if let Some(missing) = section
            && self.lines.iter().all(|(own, _)| *own != section)
        {
            self.add_heading(missing);
        }
        let last = self
            .lines
            .iter()
            .rposition(|(own, line)| *own == section && !line.is_blank());
        let at = last.map_or(0, |last| last + 1);
        if !self.lines.get(at).is_some_and(|(_, line)| line.is_blank()) {
            self.lines.insert(at, (section, Line::Text(String::new())));
        }
        self.lines.insert(at + 1, (section, new));
        if self
            .lines
            .get(at + 2)
            .is_some_and(|(_, line)| !line.is_blank())
        {
            self.lines
                .insert(at + 2, (section, Line::Text(String::new())));
        }
    }

    fn add_heading(&mut self, section: Section) {
        if let Some((last, line)) = self.lines.last()
            && !line.is_blank()
        {
            self.lines.push((*last, Line::Text(String::new())));
        }
        let heading = Line::Heading(format!("## {}", section.heading()));
        self.lines.push((Some(section), heading));
    }
}

impl fmt::Display for Page {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines
            .iter()
            .try_for_each(|(_, line)| writeln!(out, "{line}"))
    }
}

pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let line = line.trim();
    let name = line.trim_start_matches('#');
    let level = line.len() - name.len();
    ((1..=6).contains(&level) && (level > 1 || name.starts_with(char::is_whitespace)))
        .then(|| (level, name.trim()))
}

fn has_key(line: &str) -> bool {
    line.contains("id:") && Entry::read(line).key().is_some()
}

/// Finds the end of the code block, comment or front matter that opens here. An unclosed one does not count.
fn end_of_verbatim(lines: &[&str], at: usize) -> Option<usize> {
    let line = lines[at].trim();
    let close = match ["```", "~~~"]
        .into_iter()
        .find(|fence| line.starts_with(fence))
    {
        Some(fence) if !line[3..].trim_start_matches(['`', '~']).contains(fence) => fence,
        None if line.starts_with("<!--") && !line.contains("-->") => "-->",
        None if at == 0 && line == "---" => "---",
        _ => return None,
    };
    let closes = |line: &&str| match close {
        "-->" => line.contains(close) && !line.contains("<!--"),
        _ => line.trim().starts_with(close),
    };
    lines[at + 1..]
        .iter()
        .position(closes)
        .map(|inside| at + inside + 2)
}

/// Parses the next line, and returns it with the number of lines used: an entry may wrap onto indented lines.
fn item(lines: &[&str], takes_new: bool) -> (Line, usize) {
    let first = lines[0];
    if let Some(quote) = Quote::read(first) {
        return (Line::Quote(quote), 1);
    }
    let mut joined = first.to_owned();
    let mut length = 1;
    while bullet(first).is_some()
        && let Some(next) = lines.get(length)
    {
        let begins_more =
            bullet(next).is_some() || heading(next).is_some() || Quote::read(next).is_some();
        let is_wrapped = next.starts_with([' ', '\t']) && !next.trim().is_empty() && !begins_more;
        if !is_wrapped
            || end_of_verbatim(lines, length).is_some()
            || has_key(next) && has_key(&joined)
        {
            break;
        }
        joined = format!("{joined}\n{next}");
        length += 1;
    }
    let entry = Entry::read(&joined);
    let is_entry = match entry.key() {
        Some(_) => !entry.text().is_empty(),
        None => {
            takes_new && bullet(first).is_some() && entry.text().contains(char::is_alphanumeric)
        }
    };
    if is_entry {
        (Line::Entry(entry), length)
    } else {
        (Line::Text(first.into()), 1)
    }
}

/// Blanks the lines that Heirloom maintains, leaving the user's prose. Line numbers are preserved.
pub(crate) fn without_own_lines(text: String) -> String {
    if !text.contains("<!--") {
        return text;
    }
    let lines = Page::read(&text, &[], false).lines;
    if !text.contains(OWN_TITLE)
        && lines
            .iter()
            .all(|(_, line)| matches!(line, Line::Text(_) | Line::Heading(_)))
    {
        return text;
    }
    // From the end, so that a heading knows whether anything is left under it.
    let mut kept = Vec::new();
    let mut needs_heading_above = 0;
    for (_, line) in lines.iter().rev() {
        let level = line.heading().map(|(level, _)| level);
        let stays = match line {
            Line::Entry(_) => false,
            Line::Quote(quote) => !quote.is_ours,
            _ => level.map_or(!line.is_blank(), |level| level < needs_heading_above),
        };
        let text = line.to_string();
        if stays {
            needs_heading_above = level.unwrap_or(usize::MAX);
        }
        kept.push(if stays {
            text.replace(OWN_TITLE, "")
        } else {
            "\n".repeat(text.matches('\n').count())
        });
    }
    kept.reverse();
    kept.join("\n")
}

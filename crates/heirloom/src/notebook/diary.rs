//! `events/YYYY/MM/DD.md`: what the user said or, in a work notebook, what was done and decided.

use std::collections::HashMap;

use heirloom_language::rules;

use super::book::Notebook;
use super::folder::Sheet;
use super::learn::was_written;
use super::sync::SyncRun;
use crate::pages::line::{Quote, escaped, key_of, plain};
use crate::pages::page::{Line, Page};
use crate::store::{Item, View};
use crate::{Category, Filter, Kind, Memory, Result, Role, limits};

const LONGEST_CHARACTERS: usize = 500;
/// The parts of a digest that quote no prompt.
const SHARED_PARTS: [&str; 2] = ["Outcome:", "Files changed:"];

impl SyncRun<'_> {
    pub fn write_diary(&mut self, book: &mut Notebook) -> Result<()> {
        for Sheet { page, .. } in &mut book.diary {
            page.drop_quotes(|quote| {
                self.known.erased.contains(&quote.key)
                    || quote.is_ours && self.known.forgotten.contains(&quote.key)
                    || quote.is_ours
                        && self.known.get(&quote.key).is_some_and(|fact| {
                            !fact.is_unclassed() && self.settings.withholds(fact)
                        })
            });
        }
        let mut days: HashMap<String, usize> = book
            .diary
            .iter()
            .enumerate()
            .map(|(at, sheet)| (sheet.path.clone(), at))
            .collect();
        for (memory, text) in self.new_entries()? {
            let day = memory.time.date().to_string();
            let quote = Quote::new("said", &key_of(memory.id), &format!("- {text}"));
            let path = format!("events/{}.md", day.replace('-', "/"));
            let at = *days.entry(path.clone()).or_insert_with(|| {
                book.diary.push(Sheet::new(path, Page::default()));
                book.diary.len() - 1
            });
            let page = &mut book.diary[at].page;
            if page.is_blank() {
                *page = Page::new(&day, &[]);
            }
            // A digest changes as its conversation goes on.
            page.drop_quotes(|old| old.key == quote.key && old.is_ours && old.line != quote.line);
            if page.quotes().all(|old| old.key != quote.key) {
                page.add(None, Line::Quote(quote));
            }
        }
        book.diary.iter_mut().for_each(Sheet::clear_if_bare);
        Ok(())
    }

    /// Returns the memories that are not in the diary yet, oldest first, each with its line.
    fn new_entries(&mut self) -> Result<Vec<(Memory, String)>> {
        let filters = if self.settings.is_work() {
            vec![Filter::of_kind(Kind::Fact), Filter::digests()]
        } else {
            vec![Filter::of_kind(Kind::Episode)]
        };
        let now = self.space.now();
        let seen = self.state.diary_through;
        let mut new_entries = Vec::new();
        self.state.diary_through = self.space.read(|db| {
            // The space may have been merged into one with fewer items.
            let seen = seen.min(db.counter("items")?);
            let mut last = seen;
            for filter in &filters {
                let mut nums = db.visible_numbers(&View::new(now, None, filter))?;
                nums.retain(|num| *num > seen);
                for nums in nums.chunks(limits::PAGE) {
                    for Item { num, memory } in db.items(nums)? {
                        last = last.max(num);
                        let may_show = self.settings.admits(&memory)
                            && memory.hidden.is_empty()
                            && !self.known.erased.contains(&key_of(memory.id));
                        if may_show && let Some(line) = line(&memory) {
                            new_entries.push((memory, line));
                        }
                    }
                }
            }
            Ok(last)
        })?;
        new_entries.sort_by_key(|(memory, _)| memory.time.unix_micros());
        Ok(new_entries)
    }
}

fn line(memory: &Memory) -> Option<String> {
    match memory.kind {
        Kind::Fact => {
            let is_decision =
                memory.fact.as_ref()?.category == Category::Decision && !was_written(memory);
            is_decision.then(|| format!("Decision: {}", trimmed(memory.as_said())))
        }
        Kind::Note => {
            let text = memory.shared_text()?;
            let parts = SHARED_PARTS
                .iter()
                .filter_map(|part| text.lines().find(|line| line.starts_with(part)));
            Some(parts.map(trimmed).collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty())
        }
        _ => {
            let words = trimmed(&memory.text);
            let is_worth = memory.role == Role::User
                && !words.is_empty()
                && !rules::is_small_talk(&memory.text);
            let speaker = memory
                .speaker
                .as_deref()
                .map(|name| format!("{}: ", escaped(name)))
                .unwrap_or_default();
            let time = memory.time.to_string();
            let clock = time.split_once('T').map_or("", |(_, clock)| &clock[..5]);
            is_worth.then(|| format!("{clock} {speaker}{words}"))
        }
    }
}

/// Removes pasted code, and truncates a long text.
fn trimmed(text: &str) -> String {
    let prose = plain(&text.split("```").step_by(2).collect::<Vec<_>>().join(" "));
    match prose.char_indices().nth(LONGEST_CHARACTERS) {
        Some((end, _)) => escaped(&prose[..end]) + "…",
        None => escaped(&prose),
    }
}

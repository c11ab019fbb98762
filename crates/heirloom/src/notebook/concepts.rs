//! Maintains a page for each person, project or thing.
//!
//! An existing line is kept while it is true, so that clones with different graphs do not undo each other's changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heirloom_language::names::UNNAMED_SPEAKER;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::book::Notebook;
use super::folder::Sheet;
use super::known::has_faded;
use super::learn::TEAMMATE;
use super::names::{PEOPLE, category, folded, free_path};
use super::sync::SyncRun;
use crate::pages::line::{Entry, LineKey, Quote, escaped, key_of, plain};
use crate::pages::page::{Line, Page, Section};
use crate::store::{SpaceDb, View};
use crate::{Filter, Id, Kind, Memory, NotebookPass, Result, Status, limits};

/// Predicates whose subject must be a person.
const OF_PERSONS: [&str; 5] = ["lives_in", "works_at", "likes", "speaks", "reports_to"];
const SUMMARIES_PER_SLEEP: usize = 20;
const FACTS_PER_SUMMARY: usize = 100;
const NOT_IN_A_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'%')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#');

/// An entity of the graph.
#[derive(Default)]
struct Concept {
    /// Its own name comes first.
    names: Vec<String>,
    /// The numbers of the facts that name it.
    facts: BTreeSet<i64>,
    /// The entities that it is related to, each with the numbers of the facts that say so.
    related: BTreeMap<i64, Vec<i64>>,
    /// The names and predicates that suggest its category.
    clues: Vec<String>,
}

impl SyncRun<'_> {
    pub fn write_concepts(&mut self, book: &mut Notebook) -> Result<()> {
        let concepts = self.space.read(|db| self.concepts(db))?;
        let keys: HashMap<i64, LineKey> = self.known.order.iter().cloned().collect();
        let facts_of = |nums: &mut dyn Iterator<Item = &i64>| -> Vec<Memory> {
            let facts = nums.filter_map(|num| self.known.get(keys.get(num)?));
            facts
                .filter(|fact| self.settings.admits(fact))
                .cloned()
                .collect()
        };
        let mut by_name = pages_by_name(&book.concepts);
        let mut taken: HashSet<String> = book
            .concepts
            .iter()
            .map(|sheet| sheet.path.to_lowercase())
            .collect();
        let mut pages = BTreeMap::new();
        for (root, concept) in &concepts {
            let name = &concept.names[0];
            let mut found: Vec<usize> = concept
                .names
                .iter()
                .filter_map(|name| by_name.remove(&folded(&plain(name))))
                .flatten()
                .collect();
            found.sort_unstable();
            found.dedup();
            let facts = facts_of(&mut concept.facts.iter());
            let standing = facts
                .iter()
                .filter(|fact| fact.status != Status::Replaced)
                .count();
            // A common noun needs more than one fact to be worth a page.
            if found.is_empty() && standing > usize::from(name.starts_with(char::is_lowercase)) {
                let category = category(self.settings.mode, &concept.clues);
                let path = free_path(category, name, &mut taken);
                found.push(book.concepts.len());
                book.concepts.push(Sheet::new(path, Page::default()));
            }
            if found.len() > 1 {
                by_name.insert(folded(name), found.clone());
            }
            pages.extend(found.first().map(|at| (*root, (*at, facts))));
        }
        let mut additions = Vec::new();
        for (root, (at, facts)) in &pages {
            let links = concepts[root].related.iter().filter_map(|(other, nums)| {
                let path = &book.concepts[pages.get(other)?.0].path;
                let fact = facts_of(&mut nums.iter())
                    .into_iter()
                    .find(|fact| fact.status != Status::Replaced)?;
                let name = &concepts[other].names[0];
                Some(link(&book.concepts[*at].path, path, name, &fact))
            });
            let links: Vec<_> = links.collect();
            additions.push((*at, &concepts[root].names[0], facts, links));
        }
        self.drop_outdated_quotes(book);
        for (at, name, facts, links) in additions {
            self.fill(&mut book.concepts[at], name, facts, links);
        }
        self.keep_summaries(book);
        book.concepts.iter_mut().for_each(Sheet::clear_if_bare);
        let kept: HashSet<&String> = book
            .concepts
            .iter()
            .filter(|sheet| !sheet.page.is_blank())
            .map(|sheet| &sheet.path)
            .collect();
        self.state.quoted.retain(|path, _| kept.contains(path));
        if self.pass == NotebookPass::Sleep {
            self.report_on_pages(book, &by_name);
        }
        Ok(())
    }

    fn concepts(&self, db: SpaceDb<'_>) -> Result<BTreeMap<i64, Concept>> {
        let mut concepts = BTreeMap::<i64, Concept>::new();
        let mut names = db.names_after(0, i64::MAX as usize)?;
        // In a team, the unnamed speaker is someone else in each clone.
        names.retain(|name| {
            !self.settings.is_work() || ![UNNAMED_SPEAKER, TEAMMATE].contains(&name.name.as_str())
        });
        names.sort_by_key(|name| name.num != name.root);
        let roots: HashMap<i64, i64> = names.iter().map(|name| (name.num, name.root)).collect();
        for name in &names {
            let concept = concepts.entry(name.root).or_default();
            concept.clues.push(if name.name == UNNAMED_SPEAKER {
                PEOPLE.into()
            } else {
                name.name.clone()
            });
            concept.names.push(name.name.clone());
        }
        let nums: Vec<i64> = names.iter().map(|name| name.num).collect();
        for nums in nums.chunks(limits::PAGE) {
            for (name, fact) in db.mentions_of(nums)? {
                concepts.entry(roots[&name]).or_default().facts.insert(fact);
            }
        }
        let view = View {
            history: true,
            ..View::new(self.space.now(), None, &Filter::default())
        };
        for link in db.all_links(&view, usize::MAX)? {
            let predicate = link.edge.predicate.as_str();
            let of_subject = if OF_PERSONS.contains(&predicate) {
                PEOPLE
            } else {
                ""
            };
            for (end, other, clue) in [
                (link.subject, link.object, of_subject),
                (link.object, link.subject, predicate),
            ] {
                let Some(concept) = concepts.get_mut(&end) else {
                    continue;
                };
                concept.facts.insert(link.item);
                concept.related.entry(other).or_default().push(link.item);
                concept.clues.push(clue.into());
            }
        }
        let filter = Filter::of_kind(Kind::Fact);
        let visible = db.visible_numbers(&View { filter, ..view })?;
        let visible: HashSet<i64> = visible.into_iter().collect();
        for concept in concepts.values_mut() {
            concept.facts.retain(|num| visible.contains(num));
        }
        Ok(concepts)
    }

    fn drop_outdated_quotes(&mut self, book: &mut Notebook) {
        for sheet in &mut book.concepts {
            let quoted = self.state.quoted.entry(sheet.path.clone()).or_default();
            let mut seen = HashSet::new();
            if sheet.page.is_blank() {
                quoted.clear();
            }
            sheet.page.drop_quotes(|quote| {
                let is_untrue = match quote.kind {
                    "past" => {
                        self.known.forgotten.contains(&quote.key)
                            || self.known.standing(&quote.key).is_some()
                    }
                    _ => self.known.is_over(&quote.key),
                };
                let is_dropped =
                    self.known.erased.contains(&quote.key) || quote.is_ours && is_untrue;
                if is_dropped {
                    quoted.remove(&quote.name());
                } else if quote.kind != "summary" {
                    quoted.insert(quote.name());
                }
                is_dropped || quote.is_ours && !seen.insert(quote.line.clone())
            });
        }
    }

    fn fill(
        &mut self,
        sheet: &mut Sheet,
        name: &str,
        facts: &[Memory],
        links: Vec<(String, Quote)>,
    ) {
        if sheet.page.is_blank() {
            sheet.page = Page::new(name, &[]);
        }
        let listed: HashSet<LineKey> = sheet
            .page
            .keys()
            .map(|key| self.known.original(key))
            .collect();
        let (replaced, standing): (Vec<_>, Vec<_>) = facts
            .iter()
            .partition(|fact| fact.status == Status::Replaced);
        for fact in standing
            .into_iter()
            .filter(|fact| !listed.contains(&key_of(fact.id)))
        {
            let mut entry = Entry::new(fact.as_said());
            entry.set("id", key_of(fact.id));
            sheet.page.add(Some(Section::Facts), Line::Entry(entry));
        }
        let text = sheet.page.to_string();
        let links = links
            .into_iter()
            .filter(|(target, _)| !text.contains(target))
            .map(|(_, link)| (Section::Links, link));
        let quoted = self.state.quoted.entry(sheet.path.clone()).or_default();
        for (section, quote) in replaced
            .into_iter()
            .map(|fact| (Section::History, history(fact)))
            .chain(links)
        {
            if quoted.insert(quote.name()) {
                sheet.page.add(Some(section), Line::Quote(quote));
            }
        }
    }

    /// Removes a summary when its page's facts change, since it may repeat an erased fact.
    fn keep_summaries(&mut self, book: &mut Notebook) {
        let may_write = self.pass == NotebookPass::Sleep && self.space.options().chat.is_some();
        let mut room = if may_write { SUMMARIES_PER_SLEEP } else { 0 };
        for Sheet { page, .. } in &mut book.concepts {
            let keys: BTreeSet<&str> = page.keys().collect();
            let basis = key_of(Id::derive(&Vec::from_iter(keys)));
            page.drop_quotes(|quote| {
                quote.kind == "summary" && quote.is_ours && quote.key != basis
            });
            let facts: Vec<&str> = page
                .keys()
                .filter_map(|key| Some(self.known.standing(key)?.as_said()))
                .collect();
            if room == 0 || facts.len() < 2 || page.quotes().any(|quote| quote.kind == "summary") {
                continue;
            }
            room -= 1;
            let name = super::known::stored(&page.title().unwrap_or_default());
            let latest = &facts[facts.len().saturating_sub(FACTS_PER_SUMMARY)..];
            match self.space.summarize(&name, latest) {
                Ok(text) => {
                    let quote = Quote::new("summary", &basis, &format!("> {}", escaped(&text)));
                    page.add(Some(Section::Summary), Line::Quote(quote));
                }
                Err(error) => {
                    self.report
                        .warnings
                        .push(format!("summaries wait for the next sleep: {error}"));
                    room = 0;
                }
            }
        }
    }

    fn report_on_pages(&mut self, book: &Notebook, by_name: &HashMap<String, Vec<usize>>) {
        let doubled: BTreeSet<usize> = by_name
            .values()
            .filter(|pages| pages.len() > 1)
            .flatten()
            .copied()
            .collect();
        let texts: Vec<String> = book
            .concepts
            .iter()
            .map(|sheet| sheet.page.to_string().to_lowercase())
            .collect();
        for (at, sheet) in book
            .concepts
            .iter()
            .enumerate()
            .filter(|(_, sheet)| !sheet.page.is_blank())
        {
            let facts: Vec<&Memory> = sheet
                .page
                .keys()
                .filter_map(|key| self.known.standing(key))
                .collect();
            let stem = stem(&sheet.path).to_lowercase();
            let mentions = [
                format!("/{stem}.md"),
                format!("({stem}.md"),
                format!("[[{stem}"),
            ];
            if facts.is_empty()
                && !texts
                    .iter()
                    .any(|text| mentions.iter().any(|mention| text.contains(mention)))
            {
                self.report.orphaned.push(sheet.path.clone());
            } else if !facts.is_empty() && facts.into_iter().all(has_faded) {
                self.report.stale.push(sheet.path.clone());
            }
            if doubled.contains(&at) {
                self.report.doubled.push(sheet.path.clone());
            }
        }
    }
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Indexes pages by title, or by file name if they have none, so that users can move and rename them.
fn pages_by_name(sheets: &[Sheet]) -> HashMap<String, Vec<usize>> {
    let mut pages = HashMap::<String, Vec<usize>>::new();
    for (at, sheet) in sheets.iter().enumerate() {
        let name = sheet
            .page
            .title()
            .unwrap_or_else(|| stem(&sheet.path).to_owned());
        pages.entry(folded(&name)).or_default().push(at);
    }
    pages
}

fn history(fact: &Memory) -> Quote {
    let until = fact
        .valid_to
        .map(|end| format!(" to {}", end.date()))
        .unwrap_or_default();
    let from = fact.valid_from.date();
    let line = format!("- {from}{until}: {}", escaped(fact.as_said()));
    Quote::new("past", &key_of(fact.id), &line)
}

/// The link's target, and its line.
fn link(from: &str, to: &str, name: &str, fact: &Memory) -> (String, Quote) {
    let up = "../".repeat(from.matches('/').count().saturating_sub(1));
    let target = format!(
        "({up}{})",
        utf8_percent_encode(to.trim_start_matches("concepts/"), NOT_IN_A_LINK)
    );
    let label = escaped(&plain(name).replace(['[', ']', '\\'], " "));
    let quote = Quote::new("link", &key_of(fact.id), &format!("- [{label}]{target}"));
    (target, quote)
}

//! Maintains a page for each person, project or thing.
//!
//! An existing line is kept while it is true, so that clones with different graphs do not undo each other's changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::book::Book;
use super::folder::Sheet;
use super::known::has_faded;
use super::learn::TEAMMATE;
use super::names::{PEOPLE, category, folded, free_path};
use super::sync::Run;
use crate::pages::line::{Entry, Key, Quote, escaped, key_of, plain};
use crate::pages::page::{Line, Page, Section};
use crate::store::{SpaceDb, View};
use crate::{Filter, Id, Memory, NotebookPass, Result, Status, limits};

/// The graph's name for a speaker who has none.
const USER: &str = "user";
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
    clues: Vec<String>,
}

impl Run<'_> {
    pub fn write_concepts(&mut self, book: &mut Book) -> Result<()> {
        let concepts = self.space.read(|db| self.concepts(db))?;
        let keys: HashMap<i64, Key> = self.known.order.iter().cloned().collect();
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
                let path = free_path(
                    category(self.settings.mode, &concept.clues),
                    name,
                    &mut taken,
                );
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
                Some(link(
                    &book.concepts[*at].path,
                    path,
                    &concepts[other].names[0],
                    &fact,
                ))
            });
            additions.push((
                *at,
                &concepts[root].names[0],
                facts,
                links.collect::<Vec<_>>(),
            ));
        }
        self.drop_outdated_quotes(book);
        for (at, name, facts, links) in additions {
            self.fill(&mut book.concepts[at], name, facts, links);
        }
        self.keep_summaries(book);
        book.concepts
            .iter_mut()
            .filter(|sheet| sheet.page.is_bare())
            .for_each(|sheet| sheet.page = Page::default());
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
        let (mut concepts, mut names) = (
            BTreeMap::<i64, Concept>::new(),
            db.names_after(0, i64::MAX as usize)?,
        );
        // In a team, the unnamed speaker is someone else in each clone.
        names.retain(|name| {
            !self.settings.is_work() || ![USER, TEAMMATE].contains(&name.name.as_str())
        });
        names.sort_by_key(|name| name.num != name.root);
        let roots: HashMap<i64, i64> = names.iter().map(|name| (name.num, name.root)).collect();
        for name in &names {
            let concept = concepts.entry(name.root).or_default();
            concept.clues.push(if name.name == USER {
                PEOPLE.into()
            } else {
                name.name.clone()
            });
            concept.names.push(name.name.clone());
        }
        for nums in names
            .iter()
            .map(|name| name.num)
            .collect::<Vec<_>>()
            .chunks(limits::PAGE)
        {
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
        let visible: HashSet<i64> = db
            .visible_numbers(&View {
                filter: Filter {
                    kinds: vec![crate::Kind::Fact],
                    ..Filter::default()
                },
                ..view
            })?
            .into_iter()
            .collect();
        concepts
            .values_mut()
            .for_each(|concept| concept.facts.retain(|num| visible.contains(num)));
        Ok(concepts)
    }

    fn drop_outdated_quotes(&mut self, book: &mut Book) {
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
                let goes = self.known.erased.contains(&quote.key) || quote.is_ours && is_untrue;
                if goes {
                    quoted.remove(&quote.name());
                } else if quote.kind != "summary" {
                    quoted.insert(quote.name());
                }
                goes || quote.is_ours && !seen.insert(quote.line.clone())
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
        let listed: HashSet<Key> = sheet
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
    fn keep_summaries(&mut self, book: &mut Book) {
        let may_write = self.pass == NotebookPass::Sleep && self.space.options().chat.is_some();
        let mut room = if may_write { SUMMARIES_PER_SLEEP } else { 0 };
        for Sheet { page, .. } in &mut book.concepts {
            let basis = key_of(Id::derive(&Vec::from_iter(
                page.keys().collect::<BTreeSet<_>>(),
            )));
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
            match self.space.summarize(
                &name,
                &facts[facts.len().saturating_sub(FACTS_PER_SUMMARY)..],
            ) {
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

    fn report_on_pages(&mut self, book: &Book, by_name: &HashMap<String, Vec<usize>>) {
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
            self.report
                .doubled
                .extend(doubled.contains(&at).then(|| sheet.path.clone()));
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
    Quote::new(
        "past",
        &key_of(fact.id),
        &format!(
            "- {}{until}: {}",
            fact.valid_from.date(),
            escaped(fact.as_said())
        ),
    )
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

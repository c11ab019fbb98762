//! The one step that turns a stored text into what may be shown.

use std::collections::BTreeSet;

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Cut, Span};

use super::marks::{Excerpt, Mark, marks};
use crate::store::{Item, SpaceDb};
use crate::{Memory, Result, Status, Time};

/// Why a text is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Someone searched for it, so all that is not forgotten stays.
    Search,
    /// It is given unasked, so a replaced sentence stays only if the prompt is about it.
    Context,
}

/// An excerpt with its marks.
pub(crate) struct Marked {
    excerpt: Excerpt,
    marks: Vec<Mark>,
}

/// What may be shown of an excerpt.
pub(crate) struct Shown {
    pub text: String,
    /// The status of the whole text. If it is `Current`, any sentence that is not has a label in `text`.
    pub status: Status,
    /// The facts of this space that the query asks about, and that are replaced or in dispute.
    pub doubtful: Vec<Memory>,
}

impl Marked {
    pub(super) fn new(excerpt: Excerpt, mut marks: Vec<Mark>) -> Self {
        marks.retain(|mark| spans::overlap(&mark.span, &excerpt.span));
        Self { excerpt, marks }
    }

    pub fn memory(&self) -> &Memory {
        &self.excerpt.memory
    }

    pub(super) fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn is_unmarked(&self) -> bool {
        self.marks.is_empty()
    }

    /// Returns what may be shown, or `None` if nothing is left or only a forgotten part has any of the `asked` terms.
    pub fn shown(&self, asked: &BTreeSet<String>, purpose: Purpose) -> Option<Shown> {
        let forgotten = self.spans_of(|status| status.is_none());
        let lapsed = self.spans_of(|status| status.is_some());
        let visible = spans::without(self.excerpt.span.clone(), &forgotten);
        let matches = |spans: &[Span]| {
            let words = self.words(spans);
            asked.iter().filter(|term| words.has(term)).count()
        };
        if matches(&forgotten) > 0 && matches(&visible) == 0 {
            return None;
        }
        let holding = spans::without(
            self.excerpt.span.clone(),
            &[&forgotten[..], &lapsed].concat(),
        );
        let lapsed: Vec<Span> = lapsed
            .into_iter()
            .flat_map(|span| spans::without(span, &forgotten))
            .collect();
        let holding_matches = matches(&holding);
        let asks_about_lapsed = match purpose {
            Purpose::Search => holding_matches == 0 && matches(&lapsed) > 0,
            Purpose::Context => matches(&lapsed) > holding_matches,
        };
        let is_all_lapsed = self.words(&holding).is_empty();
        let is_asked = |mark: &&Mark| {
            is_all_lapsed || holding_matches == 0 || matches(std::slice::from_ref(&mark.span)) > 0
        };
        let doubtful = self
            .marks
            .iter()
            .filter(is_asked)
            .filter_map(|mark| mark.fact.clone())
            .collect();

        let (removed, status) = match self.common_status() {
            // A digest is always shown whole, with labels.
            _ if self.memory().is_digest() => (forgotten, Status::Current),
            Some(status) if is_all_lapsed => (forgotten, status),
            Some(status) if asks_about_lapsed => ([forgotten, holding].concat(), status),
            _ if purpose == Purpose::Context && !asks_about_lapsed && !is_all_lapsed => {
                let outdated =
                    self.spans_of(|status| matches!(status, None | Some(Status::Replaced)));
                (outdated, Status::Current)
            }
            _ => (forgotten, Status::Current),
        };
        let cut = self.without(&removed);
        let text = if status == Status::Current {
            self.labelled(&cut)
        } else {
            cut.text
        };
        (!text.is_empty()).then_some(Shown {
            text,
            status,
            doubtful,
        })
    }

    /// The status of the marks that are not forgotten, if there are any and they all agree.
    fn common_status(&self) -> Option<Status> {
        let mut statuses = self.marks.iter().filter_map(|mark| mark.status);
        let first = statuses.next()?;
        statuses.all(|status| status == first).then_some(first)
    }

    fn spans_of(&self, wanted: impl Fn(Option<Status>) -> bool) -> Vec<Span> {
        let marks = self.marks.iter().filter(|mark| wanted(mark.status));
        spans::merged(marks.map(|mark| mark.span.clone()).collect())
    }

    fn words(&self, spans: &[Span]) -> Wording {
        let parts: Vec<&str> = spans
            .iter()
            .map(|span| &self.memory().text[span.clone()])
            .collect();
        Wording::of(&parts.join("\n"))
    }

    /// The excerpt without these spans.
    fn without(&self, removed: &[Span]) -> Cut {
        let Excerpt { memory, span } = &self.excerpt;
        memory.without(&[removed, &[0..span.start, span.end..memory.text.len()]].concat())
    }

    /// The text, with each sentence that does not hold as "[replaced: …]".
    fn labelled(&self, cut: &Cut) -> String {
        let sentences = spans::sentences(&cut.text);
        let mut labels: Vec<(Span, Status)> = Vec::new();
        // Where marks overlap, the first of these statuses wins.
        for status in [Status::Replaced, Status::Past, Status::Disputed] {
            let taken: Vec<Span> = labels.iter().map(|(span, _)| span.clone()).collect();
            let marked = self.spans_of(|it| it == Some(status));
            for span in marked.iter().filter_map(|span| cut.follow(span)) {
                let touched = sentences.iter().filter(|it| spans::overlap(it, &span));
                let parts = touched.map(|it| it.start.max(span.start)..it.end.min(span.end));
                labels.extend(
                    parts
                        .flat_map(|part| spans::without(part, &taken))
                        .map(|part| (part, status)),
                );
            }
        }
        labels.sort_by_key(|(span, _)| span.start);
        let (mut text, mut end) = (String::new(), 0);
        for (span, status) in labels {
            text += &format!(
                "{}[{status}: {}]",
                &cut.text[end..span.start],
                &cut.text[span.clone()]
            );
            end = span.end;
        }
        text + &cut.text[end..]
    }
}

/// Listed memories as they may be shown. A message stays verbatim apart from what is forgotten; a digest, which is
/// made for models, also has its marks.
pub(crate) fn shown_memories(
    db: SpaceDb<'_>,
    moment: Time,
    items: Vec<Item>,
) -> Result<Vec<Memory>> {
    let nums: Vec<i64> = items
        .iter()
        .filter(|it| it.memory.is_divisible())
        .map(|it| it.num)
        .collect();
    let stored = db.items(&nums)?;
    let excerpts = stored
        .iter()
        .map(|item| Excerpt::whole(item.memory.clone()))
        .collect();
    let marked = marks(db, moment, excerpts)?;
    let mut memories = Vec::new();
    for Item { num, mut memory } in items {
        if let Ok(at) = stored.binary_search_by_key(&num, |item| item.num)
            && !marked[at].is_unmarked()
        {
            let forgotten = marked[at].spans_of(|status| status.is_none());
            memory = marked[at].memory().clone();
            if !forgotten.is_empty() {
                memory.cut(&forgotten);
            }
            if memory.is_digest() {
                memory.text = marked[at].labelled(&marked[at].without(&forgotten));
            }
        }
        if !memory.text.is_empty() {
            memories.push(memory);
        }
    }
    Ok(memories)
}

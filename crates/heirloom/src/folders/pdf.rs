//! Extracts a PDF's text, page by page.
//!
//! The layout library panics on many valid files, for example on unusual colours and images. It is therefore given only
//! the text operations, and a page on which it still fails is read without layout.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pdf_extract::content::{Content, Operation};
use pdf_extract::{
    Dictionary, Document, Object, ObjectId, PlainTextOutput, Stream, output_doc_page,
};
use regex::Regex;

use super::pdf_streams::{self, STREAM_BYTES};
use super::read::BOOK_TEXT_BYTES;
use super::sections::{self, FileSection};
use crate::SkipReason;

/// The operators that show text or place it.
const OF_TEXT: &[&str] = &[
    "BT", "ET", "Tc", "Tw", "Tz", "TL", "Tf", "Ts", "Td", "TD", "Tm", "T*", "Tj", "TJ", "cm", "q",
    "Q",
];
/// The maximum nesting of forms, and of the page tree.
const DEEPEST: usize = 32;
const TIMEOUT: Duration = Duration::from_secs(120);
/// Parsed content takes a hundred times its size, so it is parsed in pieces.
const PIECE_BYTES: usize = 128 << 10;
const LARGEST_PIECE_BYTES: usize = 2 << 20;
/// The layout budget, in operators and operands. A form counts each time that it is drawn.
const PAGE_COST: usize = 500_000;
const DOCUMENT_COST: usize = 50_000_000;

static BROKEN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\p{L})[-\u{ad}] *\n\s*(\p{Ll})").expect("it is a valid pattern")
});
/// A likely end of an operation.
static OPERATOR: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new(r"(?-u)[\s)\]](?:[lcmSfQ]|re|ET|Tj|TJ|Do)\s")
        .expect("it is a valid pattern")
});

/// Runs on a thread named `pdf`, so that a panic hook can ignore the panics that are caught there.
pub(super) fn sections(bytes: Vec<u8>) -> Result<Vec<FileSection>, SkipReason> {
    let (sender, receiver) = channel();
    let deadline = Instant::now() + TIMEOUT;
    std::thread::Builder::new()
        .name("pdf".into())
        .stack_size(16 << 20)
        .spawn(move || sender.send(read(bytes, deadline)).is_ok())
        .map_err(|_| SkipReason::Unreadable)?;
    match receiver.recv_timeout(TIMEOUT) {
        Ok(sections) => sections,
        // The thread stops at its next page.
        Err(RecvTimeoutError::Timeout) => Err(SkipReason::Oversized),
        Err(RecvTimeoutError::Disconnected) => Err(SkipReason::Unreadable),
    }
}

fn read(bytes: Vec<u8>, deadline: Instant) -> Result<Vec<FileSection>, SkipReason> {
    let mut pdf = Pdf::open(bytes)?;
    let mut found = Vec::new();
    let mut size = 0;
    let mut is_damaged = false;
    for (number, page) in pdf.document.get_pages() {
        let text = match catching_panics(|| Some(pdf.page_text(number, page))) {
            Some(text) => text?,
            None => None,
        };
        is_damaged |= text.is_none();
        let text = text.unwrap_or_default();
        size += text.len() as u64;
        if size > BOOK_TEXT_BYTES || Instant::now() > deadline {
            return Err(SkipReason::Oversized);
        }
        let text = BROKEN_WORD.replace_all(&text, "$1$2");
        found.extend(sections::of_page(&text, number as usize));
    }
    match (found.is_empty(), is_damaged) {
        (false, _) => Ok(found),
        (true, true) => Err(SkipReason::Unreadable),
        // A scanned document has only images.
        (true, false) => Err(SkipReason::Binary),
    }
}

fn catching_panics<T>(read: impl FnOnce() -> Option<T>) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .ok()
        .flatten()
}

struct Pdf {
    document: Document,
    stream_sizes: HashMap<ObjectId, usize>,
    /// The cost of drawing each form, or `None` if it has no text. A form in progress is `None` too, which stops
    /// recursion.
    forms: HashMap<ObjectId, Option<usize>>,
    cost: usize,
}

/// Content reduced to its text operations, and to the forms that contain text.
#[derive(Default)]
struct Reduced {
    operations: Vec<Operation>,
    cost: usize,
    shows_text: bool,
}

impl Pdf {
    fn open(bytes: Vec<u8>) -> Result<Self, SkipReason> {
        pdf_streams::check_index(&bytes)?;
        let mut document = Document::load_mem(&bytes).map_err(|_| SkipReason::Unreadable)?;
        // Many are encrypted with an empty password, only to restrict printing.
        if document.is_encrypted() && document.decrypt("").is_err() {
            return Err(SkipReason::Unreadable);
        }
        Ok(Self {
            stream_sizes: pdf_streams::measure(&mut document)?,
            document,
            forms: HashMap::new(),
            cost: 0,
        })
    }

    /// `None` if the page is damaged.
    fn page_text(&mut self, number: u32, page: ObjectId) -> Result<Option<String>, SkipReason> {
        let streams = self.document.get_page_contents(page);
        let size: usize = streams
            .iter()
            .filter_map(|id| self.stream_sizes.get(id))
            .sum();
        if size > STREAM_BYTES {
            return Err(SkipReason::Oversized);
        }
        let content = self.document.get_page_content(page).unwrap_or_default();
        let reduced = self.reduce(&content, &self.resources_of(page), 0)?;
        // Pages may share a stream, and each reads it again.
        self.cost += reduced.cost + size / 16;
        if self.cost > DOCUMENT_COST {
            return Err(SkipReason::Oversized);
        }
        let content = self
            .document
            .add_object(Stream::new(Dictionary::new(), reduced.encode()));
        if let Ok(page) = self.document.get_dictionary_mut(page) {
            page.set("Contents", content);
        }
        let text = catching_panics(|| self.laid_out(number))
            .or_else(|| catching_panics(|| self.as_drawn(number)));
        self.document.objects.remove(&content);
        Ok(text)
    }

    fn laid_out(&self, number: u32) -> Option<String> {
        let mut text = String::new();
        output_doc_page(&self.document, &mut PlainTextOutput::new(&mut text), number).ok()?;
        Some(text)
    }

    fn as_drawn(&self, number: u32) -> Option<String> {
        let parts: Vec<String> = self
            .document
            .extract_text_chunks(&[number])
            .into_iter()
            .flatten()
            .collect();
        Some(parts.join(" ")).filter(|text| !text.trim().is_empty())
    }

    fn resources_of(&self, page: ObjectId) -> Dictionary {
        let inside = |node, key: &[u8]| self.document.get_dict_in_dict(node, key).ok();
        let line = std::iter::successors(self.document.get_dictionary(page).ok(), |node| {
            inside(*node, b"Parent")
        });
        line.take(DEEPEST)
            .find_map(|node| inside(node, b"Resources"))
            .cloned()
            .unwrap_or_default()
    }

    fn reduce(
        &mut self,
        mut content: &[u8],
        resources: &Dictionary,
        depth: usize,
    ) -> Result<Reduced, SkipReason> {
        let mut reduced = Reduced::default();
        while !content.is_empty() {
            for mut operation in parse_piece(&mut content)? {
                match operation.operator.as_str() {
                    // Short for "next line, and show", which the library does not know.
                    "'" | "\"" => {
                        let words = Vec::from_iter(operation.operands.pop());
                        reduced.push(Operation::new("T*", Vec::new()));
                        reduced.push(Operation::new("Tj", words));
                    }
                    "Do" => {
                        if let Some(cost) = self.form_cost(&operation, resources, depth)? {
                            reduced.cost += cost;
                            reduced.push(operation);
                        }
                    }
                    name if OF_TEXT.contains(&name) => reduced.push(operation),
                    _ => {}
                }
                if reduced.cost > PAGE_COST {
                    return Err(SkipReason::Oversized);
                }
            }
        }
        Ok(reduced)
    }

    /// Reduces the form that an operation draws. `None` if it is a picture, or shows no text.
    fn form_cost(
        &mut self,
        draw: &Operation,
        resources: &Dictionary,
        depth: usize,
    ) -> Result<Option<usize>, SkipReason> {
        let Some(id) = self.form_id(draw, resources) else {
            return Ok(None);
        };
        if let Some(cost) = self.forms.get(&id) {
            return Ok(*cost);
        }
        self.forms.insert(id, None);
        if depth >= DEEPEST {
            return Ok(None);
        }
        let Some((content, own)) = self.form(id, resources) else {
            return Ok(None);
        };
        let reduced = self.reduce(&content, &own, depth + 1)?;
        let cost = reduced.shows_text.then_some(reduced.cost);
        if let Ok(form) = self
            .document
            .get_object_mut(id)
            .and_then(Object::as_stream_mut)
        {
            form.set_plain_content(reduced.encode());
            form.dict.set("Resources", own);
        }
        self.forms.insert(id, cost);
        Ok(cost)
    }

    fn form_id(&self, draw: &Operation, resources: &Dictionary) -> Option<ObjectId> {
        let named = self.document.get_dict_in_dict(resources, b"XObject").ok()?;
        let name = draw.operands.first()?.as_name().ok()?;
        named.get(name).ok()?.as_reference().ok()
    }

    /// A form's content and resources.
    fn form(&self, id: ObjectId, inherited: &Dictionary) -> Option<(Vec<u8>, Dictionary)> {
        let form = self.document.get_object(id).ok()?.as_stream().ok()?;
        if form.dict.get(b"Subtype").ok()?.as_name().ok()? != b"Form" {
            return None;
        }
        let resources = self.document.get_dict_in_dict(&form.dict, b"Resources");
        Some((
            form.get_plain_content().ok()?,
            resources.unwrap_or(inherited).clone(),
        ))
    }
}

impl Reduced {
    fn push(&mut self, operation: Operation) {
        // Drop the groups that contain only transformations, of which a drawing leaves many.
        if operation.operator == "Q"
            && let Some(start) = self
                .operations
                .iter()
                .rposition(|earlier| earlier.operator != "cm")
            && self.operations[start].operator == "q"
        {
            self.cost -= self
                .operations
                .drain(start..)
                .map(|gone| cost_of(&gone))
                .sum::<usize>();
            return;
        }
        self.shows_text |= matches!(operation.operator.as_str(), "Tj" | "TJ" | "Do");
        self.cost += cost_of(&operation);
        self.operations.push(operation);
    }

    fn encode(self) -> Vec<u8> {
        let operations = self.operations;
        Content { operations }.encode().unwrap_or_default()
    }
}

fn cost_of(operation: &Operation) -> usize {
    fn of_operand(operand: &Object) -> usize {
        match operand {
            Object::Array(parts) => parts.iter().map(of_operand).sum(),
            Object::String(text, _) => 1 + text.len() / 8,
            _ => 1,
        }
    }
    2 + operation.operands.iter().map(of_operand).sum::<usize>()
}

/// Parses the first operations and advances past them. If the piece ends inside a string or image, retries with a
/// longer one.
fn parse_piece(content: &mut &[u8]) -> Result<Vec<Operation>, SkipReason> {
    let mut least = PIECE_BYTES;
    loop {
        let operator = OPERATOR.find_at(content, least.min(content.len()));
        let (piece, rest) = content.split_at(operator.map_or(content.len(), |found| found.end()));
        if piece.len() > LARGEST_PIECE_BYTES {
            return Err(SkipReason::Oversized);
        }
        if only_draws(piece) {
            *content = rest;
            return Ok(Vec::new());
        }
        let parsed = if rest.is_empty() {
            Content::decode(piece)
        } else {
            Content::decode_strict(piece)
        };
        if parsed.is_ok() || rest.is_empty() {
            *content = rest;
            return Ok(parsed.map_or(Vec::new(), |parsed| parsed.operations));
        }
        least = 2 * piece.len();
    }
}

/// Whether content has nothing but paths, which need no parsing.
fn only_draws(content: &[u8]) -> bool {
    static OTHER: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(r"(?-u)cm|[^0-9\s.+*\-cefhlmnrsvwySgGR]")
            .expect("it is a valid pattern")
    });
    !OTHER.is_match(content)
}

//! The text of a PDF, page by page.
//!
//! The library that lays text out panics on much that is sound, such as unusual colours and pictures. So it is shown
//! only what bears on text, and a page that it still fails on is read without layout.

use std::collections::HashMap;
use std::sync::LazyLock;

use pdf_extract::content::{Content, Operation};
use pdf_extract::{
    Dictionary, Document, Object, ObjectId, PlainTextOutput, Stream, output_doc_page,
};
use regex::Regex;

use super::read::BOOK_TEXT_BYTES;
use super::sections::{self, Section};
use crate::SkipReason;

/// The operators that show text or place it.
const OF_TEXT: &[&str] = &[
    "BT", "ET", "Tc", "Tw", "Tz", "TL", "Tf", "Ts", "Td", "TD", "Tm", "T*", "Tj", "TJ", "cm", "q",
    "Q",
];
/// Of forms within forms, and of the tree of pages.
const DEEPEST: usize = 32;
static BROKEN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\p{L})[-\u{ad}] *\n\s*(\p{Ll})").expect("it is a valid pattern")
});

/// It runs on a thread named `pdf`, so that a program can keep quiet about the panics that are caught there.
pub(super) fn sections(bytes: &[u8]) -> Result<Vec<Section>, SkipReason> {
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new()
            .name("pdf".into())
            .stack_size(16 << 20);
        let reading = reader.spawn_scoped(scope, || read(bytes)).ok();
        reading
            .and_then(|reading| reading.join().ok())
            .unwrap_or(Err(SkipReason::Unreadable))
    })
}

fn read(bytes: &[u8]) -> Result<Vec<Section>, SkipReason> {
    let mut document = Document::load_mem(bytes).map_err(|_| SkipReason::Unreadable)?;
    // Many are encrypted with an empty password, only to restrict printing.
    if document.is_encrypted() && document.decrypt("").is_err() {
        return Err(SkipReason::Unreadable);
    }
    let mut pdf = Pdf {
        document,
        forms: HashMap::new(),
    };
    let (mut found, mut size, mut is_damaged) = (Vec::new(), 0, false);
    for (number, page) in pdf.document.get_pages() {
        let text =
            contained(|| pdf.laid_out(number, page)).or_else(|| contained(|| pdf.as_drawn(number)));
        is_damaged |= text.is_none();
        let text = text.unwrap_or_default();
        size += text.len() as u64;
        if size > BOOK_TEXT_BYTES {
            return Err(SkipReason::Oversized);
        }
        found.extend(sections::of_page(
            &BROKEN_WORD.replace_all(&text, "$1$2"),
            number as usize,
        ));
    }
    match (found.is_empty(), is_damaged) {
        (false, _) => Ok(found),
        (true, true) => Err(SkipReason::Unreadable),
        // A scan holds only pictures of its text.
        (true, false) => Err(SkipReason::Binary),
    }
}

fn contained<T>(read: impl FnOnce() -> Option<T>) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .ok()
        .flatten()
}

struct Pdf {
    document: Document,
    /// Whether each may be drawn. One that is being reduced may not, so none comes to draw itself.
    forms: HashMap<ObjectId, bool>,
}

impl Pdf {
    fn laid_out(&mut self, number: u32, page: ObjectId) -> Option<String> {
        let content = self.document.get_page_content(page).ok()?;
        let content = self.reduced(&content, &self.resources_of(page), 0)?;
        let content = self
            .document
            .add_object(Stream::new(Dictionary::new(), content));
        self.document
            .get_dictionary_mut(page)
            .ok()?
            .set("Contents", content);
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

    /// Content with only its text, and the forms that may hold more.
    fn reduced(&mut self, content: &[u8], resources: &Dictionary, depth: usize) -> Option<Vec<u8>> {
        let mut operations = Vec::new();
        for mut operation in Content::decode(content).ok()?.operations {
            match operation.operator.as_str() {
                // Short for "next line, and show", which the library does not know.
                "'" | "\"" => {
                    let words = Vec::from_iter(operation.operands.pop());
                    operations.extend([
                        Operation::new("T*", Vec::new()),
                        Operation::new("Tj", words),
                    ]);
                }
                "Do" if self.may_draw(operation.operands.first(), resources, depth)
                    == Some(true) =>
                {
                    operations.push(operation)
                }
                name if OF_TEXT.contains(&name) => operations.push(operation),
                _ => {}
            }
        }
        Content { operations }.encode().ok()
    }

    /// Reduces the form that has this name. A picture is none.
    fn may_draw(
        &mut self,
        name: Option<&Object>,
        resources: &Dictionary,
        depth: usize,
    ) -> Option<bool> {
        let named = self.document.get_dict_in_dict(resources, b"XObject").ok()?;
        let id = named.get(name?.as_name().ok()?).ok()?.as_reference().ok()?;
        if let Some(may) = self.forms.get(&id) {
            return Some(*may);
        }
        self.forms.insert(id, false);
        let form = self.document.get_object(id).ok()?.as_stream().ok()?;
        if depth == DEEPEST || form.dict.get(b"Subtype").ok()?.as_name().ok()? != b"Form" {
            return None;
        }
        let own = self
            .document
            .get_dict_in_dict(&form.dict, b"Resources")
            .unwrap_or(resources)
            .clone();
        let content = form.get_plain_content().ok()?;
        let content = self.reduced(&content, &own, depth + 1)?;
        let form = self
            .document
            .get_object_mut(id)
            .ok()?
            .as_stream_mut()
            .ok()?;
        form.set_plain_content(content);
        form.dict.set("Resources", own);
        self.forms.insert(id, true);
        Some(true)
    }
}

//! The chapters of an EPUB, in reading order.

use std::collections::HashMap;
use std::fs::File;

use html5gum::{StartTag, Token, Tokenizer};
use zip::ZipArchive;

use super::read::{BOOK_TEXT_BYTES, at_most, decode};
use super::sections::{self, FileSection};
use crate::SkipReason;

const HIDDEN_ELEMENTS: &[&[u8]] = &[b"head", b"script", b"style"];
const BLOCKS: &[&[u8]] = &[
    b"p",
    b"div",
    b"li",
    b"br",
    b"tr",
    b"td",
    b"th",
    b"dt",
    b"dd",
    b"blockquote",
    b"pre",
    b"section",
];

struct Epub {
    archive: ZipArchive<File>,
    /// The number of bytes that may still be unpacked. It guards against ZIP bombs.
    allowance: u64,
}

pub(super) fn sections(file: File) -> Result<Vec<FileSection>, SkipReason> {
    let mut book = Epub {
        archive: ZipArchive::new(file).map_err(|_| SkipReason::Unreadable)?,
        allowance: BOOK_TEXT_BYTES,
    };
    let container = book.entry("META-INF/container.xml")?;
    let package = tags(&container, "rootfile")
        .find_map(|tag| attribute(&tag, "full-path"))
        .ok_or(SkipReason::Unreadable)?;
    let contents = book.entry(&package)?;
    let links: HashMap<String, String> = tags(&contents, "item")
        .filter_map(|tag| attribute(&tag, "id").zip(attribute(&tag, "href")))
        .collect();
    let chapters =
        tags(&contents, "itemref").filter_map(|tag| links.get(&attribute(&tag, "idref")?));
    let mut found = Vec::new();
    for (chapter, link) in (1..).zip(chapters) {
        let html = book.entry(&resolve(&package, link))?;
        found.extend(sections::of_chapter(&as_markdown(&html), chapter));
    }
    Ok(found)
}

impl Epub {
    fn entry(&mut self, name: &str) -> Result<String, SkipReason> {
        let entry = self.archive.by_name(name);
        let bytes = at_most(entry.map_err(|_| SkipReason::Unreadable)?, self.allowance)?;
        self.allowance -= bytes.len() as u64;
        decode(&bytes).map_err(|reason| match reason {
            // A chapter that is not text is most likely encrypted.
            SkipReason::Binary => SkipReason::Unreadable,
            other => other,
        })
    }
}

/// The start tags of this name, with or without a namespace prefix. Real books are rarely well-formed XML.
fn tags<'a>(markup: &'a str, name: &'a str) -> impl Iterator<Item = StartTag<()>> + 'a {
    Tokenizer::new(markup)
        .flatten()
        .filter_map(move |token| match token {
            Token::StartTag(tag)
                if tag.name.rsplit(|byte| *byte == b':').next() == Some(name.as_bytes()) =>
            {
                Some(tag)
            }
            _ => None,
        })
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes
        .get(name.as_bytes())
        .map(|value| String::from_utf8_lossy(value).into_owned())
}

/// The name of the entry that a link in the entry `from` leads to.
fn resolve(from: &str, link: &str) -> String {
    let link = percent_encoding::percent_decode_str(link.split('#').next().unwrap_or_default())
        .decode_utf8_lossy();
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in link.split('/') {
        match part {
            ".." => drop(parts.pop()),
            "." | "" => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The words of a page, in paragraphs, with its headings marked.
fn as_markdown(html: &str) -> String {
    let is_heading = |name: &[u8]| matches!(name, [b'h', b'1'..=b'6']);
    let mut text = String::new();
    let mut hidden_depth = 0usize;
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::StartTag(tag) if HIDDEN_ELEMENTS.contains(&tag.name.as_slice()) => {
                hidden_depth += usize::from(!tag.self_closing)
            }
            Token::EndTag(tag) if HIDDEN_ELEMENTS.contains(&tag.name.as_slice()) => {
                hidden_depth = hidden_depth.saturating_sub(1)
            }
            Token::StartTag(tag) if is_heading(&tag.name) => text += "\n# ",
            Token::StartTag(tag) if BLOCKS.contains(&tag.name.as_slice()) => text += "\n",
            Token::EndTag(tag)
                if is_heading(&tag.name) || BLOCKS.contains(&tag.name.as_slice()) =>
            {
                text += "\n"
            }
            Token::String(words) if hidden_depth == 0 => {
                text += &String::from_utf8_lossy(&words).replace('\n', " ")
            }
            _ => {}
        }
    }
    let paragraphs = text
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    paragraphs
        .filter(|paragraph| !paragraph.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

//! A file's text, whatever its format.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::sections::{self, FileSection, Markup};
#[cfg(feature = "documents")]
use super::{epub, pdf};
use crate::SkipReason;
use crate::encoding::{self, utf8_reader};

const TEXT_FILE_BYTES: u64 = 4 << 20;
/// The limit for a text file including its embedded images.
const ILLUSTRATED_FILE_BYTES: u64 = 32 << 20;
const BOOK_FILE_BYTES: u64 = 128 << 20;
/// The text inside a PDF or an EPUB.
pub(super) const BOOK_TEXT_BYTES: u64 = 32 << 20;
/// The size of the sample that distinguishes text from binary data.
const SAMPLE_BYTES: u64 = 4096;

const MARKDOWN: &[&str] = &["md", "markdown", "mdx", "mdown", "qmd", "rmd"];
const PROSE: &[&str] = &[
    "txt", "text", "rst", "adoc", "org", "tex", "log", "csv", "tsv", "",
];

pub(super) fn sections(path: &Path) -> Result<Vec<FileSection>, SkipReason> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let mut file = File::open(path).map_err(|_| SkipReason::Unreadable)?;
    let size = file.metadata().map_err(|_| SkipReason::Unreadable)?.len();
    let layout = match extension.as_str() {
        "pdf" | "epub" if size > BOOK_FILE_BYTES => return Err(SkipReason::Oversized),
        #[cfg(feature = "documents")]
        "pdf" => return pdf::sections(at_most(file, BOOK_FILE_BYTES)?),
        #[cfg(feature = "documents")]
        "epub" => return epub::sections(file),
        #[cfg(not(feature = "documents"))]
        "pdf" | "epub" => return Err(SkipReason::Binary),
        name if MARKDOWN.contains(&name) => Markup::Markdown,
        name if PROSE.contains(&name) => Markup::Prose,
        _ => Markup::Source,
    };
    let mut sample = Vec::new();
    file.by_ref()
        .take(SAMPLE_BYTES)
        .read_to_end(&mut sample)
        .map_err(|_| SkipReason::Unreadable)?;
    refuse_binary(&sample)?;
    let text = decode_with_nul(&at_most(sample.chain(file), ILLUSTRATED_FILE_BYTES)?)?;
    let text = without_pictures(&text);
    if text.len() as u64 > TEXT_FILE_BYTES {
        return Err(SkipReason::Oversized);
    }
    let text = without_colours(&text);
    let text = if extension == "md" {
        crate::pages::without_own_lines(text)
    } else {
        text
    };
    Ok(sections::of_lines(&text, layout))
}

pub(super) fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    MARKDOWN
        .iter()
        .any(|name| extension.eq_ignore_ascii_case(name))
}

pub(super) fn at_most(input: impl Read, limit: u64) -> Result<Vec<u8>, SkipReason> {
    let mut bytes = Vec::new();
    input
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| SkipReason::Unreadable)?;
    if bytes.len() as u64 > limit {
        Err(SkipReason::Oversized)
    } else {
        Ok(bytes)
    }
}

/// Decodes text and normalizes its line endings.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, SkipReason> {
    Some(decode_with_nul(bytes)?)
        .filter(|text| !text.contains('\0'))
        .ok_or(SkipReason::Binary)
}

/// Removes ANSI colour codes, which logs and terminal transcripts attach to words.
pub(crate) fn without_colours(text: &str) -> String {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("it is a valid pattern"));
    CODE.replace_all(text, "").into_owned()
}

/// Drops `data:` URLs, and the base64 strings in which Jupyter keeps pictures. Lines keep their numbers.
pub(crate) fn without_pictures(text: &str) -> Cow<'_, str> {
    static DATA: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?x)
            data:[a-z]+/[a-zA-Z0-9.+=;-]+;base64,\ ?[A-Za-z0-9+/=%]+(?:\n[A-Za-z0-9+/=]{40,})*
          | data:image/svg\+xml[a-zA-Z0-9=;-]*,%3[cC][^\s")]+
          | "image/[a-z]+":\ ?"[A-Za-z0-9+/=\\]{40,}""#;
        Regex::new(pattern).expect("it is a valid pattern")
    });
    if !text.contains("data:") && !text.contains("\"image/") {
        return text.into();
    }
    DATA.replace_all(text, |data: &Captures| {
        "\n".repeat(data[0].matches('\n').count())
    })
}

/// A stray NUL, as exports and logs have, does not make a file binary.
fn decode_with_nul(bytes: &[u8]) -> Result<String, SkipReason> {
    refuse_binary(bytes)?;
    let text = encoding::decode(bytes).ok_or(SkipReason::Encoding)?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn refuse_binary(bytes: &[u8]) -> Result<(), SkipReason> {
    let sample = at_most(utf8_reader(bytes).take(SAMPLE_BYTES), SAMPLE_BYTES)?;
    let is_odd = |byte: &&u8| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F);
    if sample.iter().filter(is_odd).count() > 1 + sample.len() / 50 {
        return Err(SkipReason::Binary);
    }
    Ok(())
}

//! Measures what a PDF's streams unpack to, since the PDF library unpacks them without any limit.

use std::collections::HashMap;
use std::io::Read;
use std::sync::LazyLock;

use flate2::read::DeflateDecoder;
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};
use regex::bytes::Regex;

use crate::SkipReason;

pub(super) const STREAM_BYTES: usize = 64 << 20;
const ALL_STREAMS_BYTES: usize = 1 << 30;
/// Packed objects take many times their size once they are parsed.
const PACKED_OBJECTS_BYTES: usize = 32 << 20;
/// LZW expands by more than a thousand times, and only old and small files use it.
const LZW_BYTES: usize = 128 << 10;
const MOST_FILTERS: usize = 4;

/// Streams that are unpacked as soon as the file is opened.
static INDEX_STREAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)/Type\s*/(?:XRef|ObjStm)\b.*?stream\r?\n").expect("it is a valid pattern")
});

/// Checks a file before it is opened.
pub(super) fn check_index(file: &[u8]) -> Result<(), SkipReason> {
    let mut left = PACKED_OBJECTS_BYTES;
    for found in INDEX_STREAM.find_iter(file) {
        left -= inflate(&file[found.end()..], left)?.len();
    }
    Ok(())
}

/// Returns the unpacked size of each stream. Pictures and attachments are emptied, as they hold no text to show.
pub(super) fn measure(document: &mut Document) -> Result<HashMap<ObjectId, usize>, SkipReason> {
    let mut sizes = HashMap::new();
    let mut total = 0;
    for (id, object) in &mut document.objects {
        let Object::Stream(stream) = object else {
            continue;
        };
        let is = |key: &[u8], name: &[u8]| {
            stream.dict.get(key).and_then(Object::as_name).ok() == Some(name)
        };
        if is(b"Subtype", b"Image") || is(b"Type", b"EmbeddedFile") {
            stream.set_plain_content(Vec::new());
        }
        let size = unpacked_size(stream)?;
        total += size;
        if total > ALL_STREAMS_BYTES {
            return Err(SkipReason::Oversized);
        }
        sizes.insert(*id, size);
    }
    Ok(sizes)
}

fn unpacked_size(stream: &Stream) -> Result<usize, SkipReason> {
    let filters = stream.filters().unwrap_or_default();
    if filters.len() > MOST_FILTERS {
        return Err(SkipReason::Oversized);
    }
    let mut content = stream.content.clone();
    for filter in filters {
        content = match filter {
            b"FlateDecode" => inflate(&content, STREAM_BYTES)?,
            b"LZWDecode" if content.len() > LZW_BYTES => return Err(SkipReason::Oversized),
            name => {
                let dictionary = Dictionary::from_iter([("Filter", Object::Name(name.to_vec()))]);
                Stream::new(dictionary, content)
                    .decompressed_content()
                    .unwrap_or_default()
            }
        };
        if content.len() > STREAM_BYTES {
            return Err(SkipReason::Oversized);
        }
    }
    Ok(content.len())
}

/// Decompresses as much as possible. Like the PDF library, it does not require zlib's header or checksum.
fn inflate(packed: &[u8], limit: usize) -> Result<Vec<u8>, SkipReason> {
    let mut bytes = Vec::new();
    let decoder = DeflateDecoder::new(packed.get(2..).unwrap_or_default());
    let _ = decoder.take(limit as u64 + 1).read_to_end(&mut bytes);
    if bytes.len() > limit {
        return Err(SkipReason::Oversized);
    }
    Ok(bytes)
}

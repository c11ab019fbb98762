//! Turns the bytes of a user's file into text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// What to tell someone whose file is in another encoding.
pub const NOT_UTF8: &str = "the text is not valid UTF-8; save the file as UTF-8";

/// Reads UTF-8, or UTF-16 with a byte order mark, as UTF-8. Other bytes pass unchanged, for the caller to refuse.
pub fn utf8_reader(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}

/// The text of a whole file, or `None` if it is in another encoding.
pub fn decode(bytes: &[u8]) -> Option<String> {
    std::io::read_to_string(utf8_reader(bytes)).ok()
}

//! Files that are not JSON and hold a message in each row: CSV, and WhatsApp's chat logs.
//!
//! They are read whole, since only all of a file's dates together show whether the day or the month comes first.

mod csv;
mod dates;
mod whatsapp;

use std::io::Read;

use super::Fault;
use super::records::LARGEST_CHAT_RECORD;
use super::stream::InputParser;
use crate::Result;
use crate::encoding::{NOT_UTF8, utf8_reader};

pub(super) use whatsapp::is_log_name;

pub(super) enum TableFormat {
    Csv(csv::CsvLayout),
    WhatsApp,
}

impl TableFormat {
    /// Tells the format from the start of a file.
    pub fn of(start: &[u8]) -> Option<Self> {
        let mut bytes = Vec::new();
        utf8_reader(start).read_to_end(&mut bytes).ok()?;
        let text = with_plain_line_ends(&String::from_utf8_lossy(&bytes));
        let starts_json = |line: &str| line.trim_start().starts_with('{') || line.trim() == "[";
        if whatsapp::is_log(&text) {
            Some(Self::WhatsApp)
        } else if text.trim_start().starts_with(['{', '[']) {
            None
        } else {
            let before_json: Vec<&str> =
                text.lines().take_while(|line| !starts_json(line)).collect();
            csv::CsvLayout::of(&before_json).map(Self::Csv)
        }
    }
}

/// Whether a text file is one for an import, and no prose.
pub(crate) fn is_table(text: &str, extension: &str) -> bool {
    match TableFormat::of(&text.as_bytes()[..text.len().min(4096)]) {
        Some(TableFormat::WhatsApp) => whatsapp::has_several_speakers(text),
        Some(TableFormat::Csv(_)) => matches!(extension, "csv" | "tsv"),
        None => false,
    }
}

impl InputParser<'_> {
    pub(super) fn table(&mut self, format: TableFormat, input: impl Read) -> Result<()> {
        match (read_text(input), format) {
            (Ok(text), TableFormat::Csv(layout)) => self.csv(&text, layout),
            (Ok(text), TableFormat::WhatsApp) => self.whatsapp(&text),
            (Err(fault), _) => {
                self.sink.fault(fault);
                Ok(())
            }
        }
    }
}

fn read_text(input: impl Read) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    let mut input = utf8_reader(input).take(LARGEST_CHAT_RECORD as u64 + 1);
    let read = input.read_to_end(&mut bytes);
    read.map_err(|error| Fault::of_file(format!("reading stopped: {error}")))?;
    if bytes.len() > LARGEST_CHAT_RECORD {
        let limit = LARGEST_CHAT_RECORD >> 20;
        return Err(Fault::of_file(format!(
            "the file is larger than {limit} MiB; split it"
        )));
    }
    match String::from_utf8(bytes) {
        Ok(text) if text.contains('\r') => Ok(with_plain_line_ends(&text)),
        Ok(text) => Ok(text),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|byte| **byte == b'\n').count() as u64;
            Err(Fault::new(line, NOT_UTF8))
        }
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

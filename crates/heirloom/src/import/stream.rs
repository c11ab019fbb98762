//! Reads one stream's records, translates chat formats into plain messages, and passes them to a sink.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::chats::{Translation, Translator};
use super::compressed::{Unpacker, ZSTD_START};
use super::message::{remove_speaker, speaker_of};
use super::messengers::Messengers;
use super::records::LARGEST_CHAT_RECORD;
use super::{EXPORT_BOUND, Fault, ImportOptions, Record, records, tables};
use crate::Result;

/// How much of a stream is looked at to tell its format.
const SNIFFED_BYTES: u64 = 16 << 10;
const LISTED_SPEAKERS: usize = 20;

/// A further format for imports to read. Each method returns false if the input is not in this format.
pub trait ImportFormat: Sync {
    /// Reads a SQLite file.
    fn read_database(&self, path: &Path, sink: &mut dyn Sink) -> Result<bool>;
    /// Reads one object of a JSON file.
    fn read_record(
        &self,
        record: &Record,
        options: &ImportOptions,
        sink: &mut dyn Sink,
    ) -> Result<bool>;
}

/// Receives what an import reads. Returning an error ends the import.
pub trait Sink {
    /// The format that is tried before the built-in ones.
    fn format(&self) -> Option<&'static dyn ImportFormat> {
        None
    }
    /// What follows comes from this file of a folder or archive or, with no name, from the input itself.
    fn start_file(&mut self, name: Option<&str>) -> Result<()>;
    /// A message, or a line of an export.
    fn record(&mut self, record: Record) -> Result<()>;
    /// A record that is broken.
    fn fault(&mut self, fault: Fault);
    /// Valid records that are not stored, and count as skipped.
    fn leave_out(&mut self, _records: u64, why: Fault) {
        self.warn(why);
    }
    /// Something was left out on purpose.
    fn warn(&mut self, warning: Fault);
    /// A message from a turn that the user rewound.
    fn rewound(&mut self, _record: Record) {}
}

/// Reads the files of one import into a sink.
pub(crate) struct InputParser<'a> {
    pub(super) sink: &'a mut dyn Sink,
    pub(super) options: &'a ImportOptions,
    /// The path of the file that is being read, with forward slashes. It is empty for a stream.
    pub(super) path: String,
    /// The path that the user named.
    pub(super) root: String,
    /// The first few speakers, and whether the user is any of the speakers.
    pub(super) speakers: BTreeSet<String>,
    pub(super) has_found_me: bool,
    messengers: Messengers,
    unpacker: Unpacker,
}

pub(crate) fn read_stream(input: impl Read, sink: &mut dyn Sink) -> Result<()> {
    InputParser::new(sink, &ImportOptions::default()).stream(input)
}

impl<'a> InputParser<'a> {
    pub fn new(sink: &'a mut dyn Sink, options: &'a ImportOptions) -> Self {
        Self {
            sink,
            options,
            path: String::new(),
            root: String::new(),
            speakers: BTreeSet::new(),
            has_found_me: false,
            messengers: Messengers::default(),
            unpacker: Unpacker::default(),
        }
    }

    pub(super) fn start_file(&mut self, name: &str) -> Result<()> {
        self.path = format!("{}/{name}", self.root);
        self.sink.start_file(Some(name))
    }

    pub fn stream(&mut self, mut input: impl Read) -> Result<()> {
        let mut start = Vec::new();
        if let Err(error) = input.by_ref().take(SNIFFED_BYTES).read_to_end(&mut start) {
            // Keep the part that was read, as for a failure later in the stream.
            self.json(&mut &start[..])?;
            self.sink
                .fault(Fault::of_file(format!("reading stopped: {error}")));
            return Ok(());
        }
        let table = tables::TableFormat::of(&start);
        let is_compressed = start.starts_with(ZSTD_START);
        let mut input = Cursor::new(start).chain(input);
        match table {
            _ if is_compressed => self.json(&mut self.unpacker.zstd(input)),
            Some(format) => self.table(format, input),
            None => self.json(&mut input),
        }
    }

    fn json(&mut self, input: &mut dyn Read) -> Result<()> {
        let mut translator = Translator::default();
        let mut records = records(input);
        let mut export_start = None;
        while let Some(record) = records.next() {
            match record {
                Ok(mut record) => {
                    if record.fields.contains_key("heirloom") {
                        self.follow_export(&mut record, &mut export_start);
                    }
                    let headers = records.headers();
                    match self
                        .messengers
                        .translate(&record, &headers, &self.path, self.options)
                    {
                        Some(translation) => self.send_to_sink(record.line, translation)?,
                        None => self.deliver(record, &mut translator)?,
                    }
                }
                Err(fault) => self.sink.fault(fault),
            }
            if translator.is_in_transcript() {
                records.limit = LARGEST_CHAT_RECORD;
            }
        }
        self.report_cut_export(export_start);
        self.finish(translator)
    }

    /// Tracks the line on which an export started, so that a missing last line can be reported.
    fn follow_export(&mut self, record: &mut Record, start: &mut Option<u64>) {
        match record.fields.remove(EXPORT_BOUND) {
            Some(bound) if bound == "start" => self.report_cut_export(start.replace(record.line)),
            Some(_) => *start = None,
            None => {}
        }
    }

    fn report_cut_export(&mut self, start: Option<u64>) {
        if let Some(line) = start {
            let cause = "the export that starts here lacks its last line, so it was cut off and memories are missing; export or copy it again";
            self.sink.fault(Fault::new(line, cause));
        }
    }

    pub(super) fn finish(&mut self, mut translator: Translator) -> Result<()> {
        self.send_to_sink(0, translator.finish())?;
        for (count, warning) in translator.unknown_rows() {
            self.sink.leave_out(count, warning);
        }
        Ok(())
    }

    pub(super) fn deliver(&mut self, record: Record, translator: &mut Translator) -> Result<()> {
        if let Some(format) = self.sink.format()
            && format.read_record(&record, self.options, self.sink)?
        {
            return Ok(());
        }
        self.send_to_sink(record.line, translator.translate(record))
    }

    fn send_to_sink(&mut self, line: u64, translation: Translation) -> Result<()> {
        match translation {
            Translation::Foreign(record) => self.message(record)?,
            Translation::Messages { said, rewound } => {
                for mut record in said {
                    self.use_local_time(&mut record.fields);
                    self.message(record)?;
                }
                for record in rewound {
                    self.sink.rewound(record);
                }
            }
            Translation::Withheld(cause) => self.sink.warn(Fault::new(line, cause)),
            Translation::Unusable(cause) => self.sink.fault(Fault { line, cause }),
        }
        Ok(())
    }

    pub(super) fn message(&mut self, mut record: Record) -> Result<()> {
        let is_exported = record.fields.contains_key("heirloom");
        if !self.options.me.is_empty()
            && !is_exported
            && let Some(speaker) = speaker_of(&record.fields)
        {
            if self.options.is_me(&speaker) {
                remove_speaker(&mut record.fields);
                self.has_found_me = true;
            } else if self.speakers.len() < LISTED_SPEAKERS {
                self.speakers.insert(speaker);
            }
        }
        self.sink.record(record)
    }

    /// Chat programs write times in UTC, but "yesterday" was meant on the user's calendar.
    fn use_local_time(&self, fields: &mut Map<String, Value>) {
        if let Some(value) = fields.get_mut("time")
            && let Ok(time) = serde_json::from_value(value.clone())
        {
            *value = self.options.in_zone(time).to_string().into();
        }
    }
}

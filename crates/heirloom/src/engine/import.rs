//! Reading a stream of messages, or an export, into a space.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use super::export_line::{FORMAT_KEY, Line};
use super::forks::Forks;
use super::record::{CLASH, Incoming, Occurrences, WriteOutcome};
use super::restore::EXPORTED_CLASH;
use crate::import::{self, Fault, ImportFormat, ImportOptions, Record, Sink};
use crate::space::intake::FUTURE;
use crate::transcript::{Destination, Sorter, Source};
use crate::{Id, Imported, Result, Space};

/// A batch is one transaction: large enough to be quick, small enough to let other writers in.
const BATCH_RECORDS: usize = 2_000;
const BATCH_BYTES: usize = 4 << 20;

impl Space {
    /// Streams messages, past chats or an export into the space. `docs/import.md` has the formats.
    ///
    /// A broken record is reported and the others are stored, so importing again after mending it adds only that one.
    /// All is durable and found by keyword when this returns. [`Space::work`] embeds it.
    pub fn import(&self, mut input: impl Read) -> Result<Imported> {
        let mut importer = Importer::new(self);
        Source::Stream(&mut input).read(&self.import_options(), &mut importer)?;
        importer.finish()
    }

    /// Imports a file as [`Space::import`] does, or a folder, a ZIP archive or OpenClaw's database.
    ///
    /// `progress` sees the figures so far, each time that a batch has been stored.
    pub fn import_path(
        &self,
        path: impl AsRef<Path>,
        mut progress: impl FnMut(&Imported),
    ) -> Result<Imported> {
        let mut importer = Importer {
            progress: Some(&mut progress),
            ..Importer::new(self)
        };
        Source::Path(path.as_ref()).read(&self.import_options(), &mut importer)?;
        importer.finish()
    }

    /// Imports, and puts each message of an agent's transcript where `sorter` says.
    pub fn import_sorted(
        &self,
        source: Source,
        options: &ImportOptions,
        sorter: Sorter,
        mut progress: impl FnMut(&Imported),
    ) -> Result<Imported> {
        let mut importer = Importer {
            progress: Some(&mut progress),
            sorter: Some(sorter),
            ..Importer::new(self)
        };
        source.read(options, &mut importer)?;
        importer.finish()
    }

    fn import_options(&self) -> ImportOptions {
        ImportOptions {
            space: Some(self.name().to_owned()),
            ..ImportOptions::default()
        }
    }

    /// Imports the records that `read` gives to the sink.
    pub fn import_from(
        &self,
        progress: &mut dyn FnMut(&Imported),
        read: impl FnOnce(&mut dyn Sink) -> Result<()>,
    ) -> Result<Imported> {
        let mut importer = Importer {
            progress: Some(progress),
            ..Importer::new(self)
        };
        read(&mut importer)?;
        importer.finish()
    }
}

struct Importer<'a> {
    space: &'a Space,
    sorter: Option<Sorter<'a>>,
    /// Where the batch goes, if not to `space`.
    elsewhere: Option<String>,
    file: Option<String>,
    occurrences: Occurrences,
    forks: Forks,
    /// At most one of `messages` and `exported` holds anything, so that order is kept.
    messages: Vec<Incoming>,
    exported: Vec<Line>,
    clashed: HashSet<Id>,
    line_numbers: Vec<u64>,
    bytes: usize,
    has_records: bool,
    has_exported: bool,
    report: Imported,
    progress: Option<&'a mut dyn FnMut(&Imported)>,
}

impl<'a> Importer<'a> {
    fn new(space: &'a Space) -> Self {
        Self {
            space,
            sorter: None,
            elsewhere: None,
            file: None,
            occurrences: Occurrences::default(),
            forks: Forks::default(),
            messages: Vec::new(),
            exported: Vec::new(),
            clashed: HashSet::new(),
            line_numbers: Vec::new(),
            bytes: 0,
            has_records: false,
            has_exported: false,
            report: Imported::default(),
            progress: None,
        }
    }

    fn finish(mut self) -> Result<Imported> {
        self.flush()?;
        if self.has_exported {
            self.space.link_moved_facts()?;
        }
        // A failed export leaves an empty file, which should not pass in silence.
        if !self.has_records && self.report.broken == 0 {
            self.report.warn(
                &None,
                Fault {
                    line: 0,
                    cause: "there are no messages in it".into(),
                },
            );
        }
        Ok(self.report)
    }

    fn queue_exported(
        &mut self,
        fields: serde_json::Map<String, serde_json::Value>,
    ) -> Result<bool, String> {
        let mut line = Line::read(fields).map_err(|error| error.to_string())?;
        if let Line::Memory(line) = &mut line {
            if line.memory.text.trim().is_empty() {
                return Ok(false);
            }
            self.bytes += line.memory.text.len();
        }
        if let Some(author) = self.space.author() {
            line.sign(author);
        }
        self.exported.push(line);
        self.has_exported = true;
        Ok(true)
    }

    /// False for a message that says nothing.
    fn queue_message(
        &mut self,
        line: u64,
        fields: serde_json::Map<String, serde_json::Value>,
    ) -> Result<bool, String> {
        let Some(mut message) = import::message(fields)? else {
            return Ok(false);
        };
        if self.forks.may_be_copy(&message) {
            self.destination()
                .and_then(|space| self.forks.match_original(&space, &mut message))
                .map_err(|error| error.to_string())?;
        }
        self.bytes += message.text.len();
        let prepared = self
            .space
            .prepare(message, &mut self.occurrences)
            .map_err(|error| error.to_string())?;
        if prepared.was_redated {
            self.warn(Fault {
                line,
                cause: FUTURE.to_owned(),
            });
        }
        self.messages.push(prepared);
        Ok(true)
    }

    /// The space that the batch goes to.
    fn destination(&self) -> Result<Space> {
        match &self.elsewhere {
            Some(name) => self.space.engine().space(name),
            None => Ok(self.space.clone()),
        }
    }

    fn flush(&mut self) -> Result<()> {
        if self.line_numbers.is_empty() {
            return Ok(());
        }
        let space = self.destination()?;
        let (messages, exported) = (
            std::mem::take(&mut self.messages),
            std::mem::take(&mut self.exported),
        );
        let clash = if exported.is_empty() {
            CLASH
        } else {
            EXPORTED_CLASH
        };
        let outcomes = space.write(|db| {
            if exported.is_empty() {
                space.store_messages(db, messages)
            } else {
                space.restore_lines(db, exported, &mut self.clashed)
            }
        })?;
        for (line, outcome) in self.line_numbers.drain(..).zip(outcomes) {
            match outcome {
                WriteOutcome::Stored(_) | WriteOutcome::Edited(_) => self.report.stored += 1,
                WriteOutcome::Duplicate(_) | WriteOutcome::Clash(_) => self.report.duplicates += 1,
                WriteOutcome::Skipped => self.report.skipped += 1,
                WriteOutcome::Noted => {}
            }
            if matches!(outcome, WriteOutcome::Clash(_)) {
                self.report.warn(
                    &self.file,
                    Fault {
                        line,
                        cause: clash.to_owned(),
                    },
                );
            }
        }
        self.bytes = 0;
        if let Some(progress) = &mut self.progress {
            progress(&self.report);
        }
        Ok(())
    }
}

impl Sink for Importer<'_> {
    fn format(&self) -> Option<&'static dyn ImportFormat> {
        self.space.options().import_format
    }

    fn start_file(&mut self, name: Option<&str>) -> Result<()> {
        self.flush()?;
        // A file gives the same ids alone as among others.
        self.occurrences = Occurrences::default();
        self.forks = Forks::default();
        self.file = name.map(str::to_owned);
        Ok(())
    }

    fn record(&mut self, Record { line, mut fields }: Record) -> Result<()> {
        self.has_records = true;
        let is_exported = fields.contains_key(FORMAT_KEY) && fields.contains_key("kind");
        let is_full = self.line_numbers.len() >= BATCH_RECORDS || self.bytes >= BATCH_BYTES;
        let destination = self.sorter.as_mut().map_or(Destination::Here, |sorter| {
            Destination::of(&mut fields, *sorter)
        });
        if destination == Destination::Nowhere {
            self.report.skipped += 1;
            return Ok(());
        }
        let elsewhere = destination.space().map(str::to_owned);
        if is_full || is_exported == self.exported.is_empty() || elsewhere != self.elsewhere {
            self.flush()?;
        }
        self.elsewhere = elsewhere;
        let queued = if is_exported {
            self.queue_exported(fields)
        } else {
            self.queue_message(line, fields)
        };
        match queued {
            Ok(true) => self.line_numbers.push(line),
            Ok(false) => self.report.skipped += 1,
            Err(cause) => self.fault(Fault { line, cause }),
        }
        Ok(())
    }

    fn fault(&mut self, fault: Fault) {
        self.report.reject(&self.file, fault);
    }

    fn leave_out(&mut self, records: u64, why: Fault) {
        self.report.skipped += records;
        self.warn(why);
    }

    fn warn(&mut self, warning: Fault) {
        self.report.warn(&self.file, warning);
    }
}

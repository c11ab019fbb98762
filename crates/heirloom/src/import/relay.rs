//! Parses local files, and sends their records to a store on a server.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};

use serde_json::Value;

use super::{Fault, ImportFormat, ImportOptions, Record, Sink};
use crate::transcript::{Destination, Sorter, Source};
use crate::{Imported, Problem, Result};

/// Takes records as JSON Lines, and the name of their space if the sorter gave one.
type Sender<'a> = &'a mut dyn FnMut(Option<&str>, &mut dyn Read) -> Result<Imported>;

/// Imports a folder, archive or file by handing `send` the records of each file in it.
///
/// Only speech leaves this machine, and problems name the lines of the original files.
/// Messages of transcripts that `sorter` sends nowhere are skipped.
pub fn relay(
    source: Source,
    options: &ImportOptions,
    format: Option<&'static dyn ImportFormat>,
    sorter: Sorter,
    send: Sender,
    mut progress: impl FnMut(&Imported),
) -> Result<Imported> {
    let spool = BufWriter::new(tempfile::tempfile()?);
    let mut relay = Relay {
        format,
        send,
        sorter,
        progress: &mut progress,
        spool,
        space: None,
        file: None,
        lines: Vec::new(),
        report: Imported::default(),
    };
    source.read(options, &mut relay)?;
    relay.flush()?;
    Ok(relay.report)
}

struct Relay<'a> {
    format: Option<&'static dyn ImportFormat>,
    sorter: Sorter<'a>,
    send: Sender<'a>,
    progress: &'a mut dyn FnMut(&Imported),
    spool: BufWriter<File>,
    /// Where the spool goes.
    space: Option<String>,
    file: Option<String>,
    /// For each line of the spool, the line that it came from.
    lines: Vec<u64>,
    report: Imported,
}

impl Relay<'_> {
    fn flush(&mut self) -> Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        self.spool.rewind()?;
        let sent = (self.send)(self.space.as_deref(), self.spool.get_mut())?;
        self.spool.rewind()?;
        self.spool.get_ref().set_len(0)?;

        self.report.stored += sent.stored;
        self.report.duplicates += sent.duplicates;
        self.report.skipped += sent.skipped;
        self.report.broken += sent.broken;
        let lines = std::mem::take(&mut self.lines);
        let in_original = |problem: Problem| {
            let index = problem.line.checked_sub(1);
            let line = index.and_then(|at| lines.get(at as usize).copied());
            Fault::new(line.unwrap_or(0), problem.cause)
        };
        for error in sent.errors {
            Problem::list(&mut self.report.errors, &self.file, in_original(error));
        }
        for warning in sent.warnings {
            self.warn(in_original(warning));
        }
        (self.progress)(&self.report);
        Ok(())
    }
}

impl Sink for Relay<'_> {
    fn format(&self) -> Option<&'static dyn ImportFormat> {
        self.format
    }

    fn start_file(&mut self, name: Option<&str>) -> Result<()> {
        self.flush()?;
        self.file = name.map(str::to_owned);
        Ok(())
    }

    fn record(&mut self, Record { line, mut fields }: Record) -> Result<()> {
        let destination = Destination::of(&mut fields, self.sorter);
        if destination == Destination::Nowhere {
            self.report.skipped += 1;
            return Ok(());
        }
        if destination.space() != self.space.as_deref() {
            self.flush()?;
            self.space = destination.space().map(str::to_owned);
        }
        self.lines.push(line);
        Ok(writeln!(self.spool, "{}", Value::Object(fields))?)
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

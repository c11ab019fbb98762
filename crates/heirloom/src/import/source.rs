//! What an import reads, and the check that the user is among its speakers.

use std::io::{self, Read, Seek};
use std::path::Path;

use super::stream::{InputParser, Sink};
use super::{Fault, ImportOptions, Record};
use crate::Result;

/// What an import reads.
pub enum Source<'a> {
    /// A stream of records.
    Stream(&'a mut dyn Read),
    /// A file, folder or archive.
    Path(&'a Path),
}

impl Source<'_> {
    pub(crate) fn read(self, options: &ImportOptions, sink: &mut dyn Sink) -> Result<()> {
        match self {
            Self::Stream(input) if options.me.is_empty() => {
                InputParser::new(sink, options).stream(input)
            }
            Self::Path(path) if options.me.is_empty() => InputParser::new(sink, options).path(path),
            Self::Path(path) if path.is_file() || path.is_dir() => {
                read_after_checking_me(options, sink, |parser| parser.path(path))
            }
            // A pipe can be read only once.
            Self::Path(path) => Source::Stream(&mut std::fs::File::open(path)?).read(options, sink),
            Self::Stream(input) => {
                let mut copy = tempfile::tempfile()?;
                io::copy(input, &mut copy)?;
                read_after_checking_me(options, sink, |parser| {
                    copy.rewind()?;
                    parser.stream(&copy)
                })
            }
        }
    }
}

/// Reads the input twice, first to check `--me`. A misspelled name would store the user's messages as someone else's.
fn read_after_checking_me(
    options: &ImportOptions,
    sink: &mut dyn Sink,
    mut read: impl FnMut(&mut InputParser) -> Result<()>,
) -> Result<()> {
    let mut discard = Discard;
    let mut trial = InputParser::new(&mut discard, options);
    read(&mut trial)?;
    if trial.has_found_me || trial.speakers.is_empty() {
        return read(&mut InputParser::new(sink, options));
    }
    let speakers: Vec<String> = trial
        .speakers
        .iter()
        .map(|name| format!("{name:?}"))
        .collect();
    sink.fault(Fault::of_file(format!(
        "nothing was imported, because no speaker is called {:?}; give --me one of {}",
        options.me.join(" or "),
        speakers.join(", ")
    )));
    Ok(())
}

struct Discard;

impl Sink for Discard {
    fn start_file(&mut self, _name: Option<&str>) -> Result<()> {
        Ok(())
    }

    fn record(&mut self, _record: Record) -> Result<()> {
        Ok(())
    }

    fn fault(&mut self, _fault: Fault) {}

    fn warn(&mut self, _warning: Fault) {}
}

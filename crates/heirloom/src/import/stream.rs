//! Hands the records of one stream to whoever stores them, with past chats made into plain messages.

use std::io::Read;

use super::chats::{Translation, Translator};
use super::records::LARGEST_CHAT_RECORD;
use super::{Fault, Record, records};
use crate::Result;

/// Takes what an import reads. An error from it ends the import.
pub(crate) trait Sink {
    /// What follows comes from this file of a folder or archive or, with no name, from the input itself.
    fn start_file(&mut self, name: Option<&str>) -> Result<()>;
    fn record(&mut self, record: Record) -> Result<()>;
    fn fault(&mut self, fault: Fault);
    /// Sound records that are not stored, and count as skipped.
    fn leave_out(&mut self, _records: u64, why: Fault) {
        self.warn(why);
    }
    /// Something was left out on purpose.
    fn warn(&mut self, warning: Fault);
}

pub(crate) fn read_stream(input: impl Read, sink: &mut dyn Sink) -> Result<()> {
    let mut translator = Translator::default();
    let mut records = records(input);
    while let Some(record) = records.next() {
        deliver(record, &mut translator, sink)?;
        if translator.is_in_transcript() {
            records.limit = LARGEST_CHAT_RECORD;
        }
    }
    finish(translator, sink)
}

pub(super) fn finish(mut translator: Translator, sink: &mut dyn Sink) -> Result<()> {
    translator
        .end_turn()
        .into_iter()
        .try_for_each(|record| sink.record(record))
}

pub(super) fn deliver(
    record: Result<Record, Fault>,
    translator: &mut Translator,
    sink: &mut dyn Sink,
) -> Result<()> {
    if let Ok(Record { line, fields }) = &record
        && let Some(lines) = crate::compat::migrate::read_document(fields)
    {
        let line = *line;
        let lines = lines.inspect_err(|why| {
            sink.leave_out(
                1,
                Fault {
                    line,
                    cause: (*why).into(),
                },
            )
        });
        return lines
            .into_iter()
            .flatten()
            .try_for_each(|fields| sink.record(Record { line, fields }));
    }
    match record.map(|record| (record.line, translator.translate(record))) {
        Ok((_, Translation::Foreign(record))) => sink.record(record)?,
        Ok((_, Translation::Speech(records))) => records
            .into_iter()
            .try_for_each(|record| sink.record(record))?,
        Ok((line, Translation::Withheld(cause))) => sink.warn(Fault {
            line,
            cause: cause.into(),
        }),
        Ok((line, Translation::Unusable(cause))) => sink.fault(Fault {
            line,
            cause: cause.into(),
        }),
        Err(fault) => sink.fault(fault),
    }
    Ok(())
}

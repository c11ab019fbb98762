//! `export`.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use clap::Args;
use heirloom::Result;

use crate::arguments::{FilterArgs, Global};
use crate::session::Session;

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    filter: FilterArgs,
}

impl Export {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut stdout = PipeWatcher {
            output: std::io::stdout().lock(),
            closed: false,
        };
        let exported = session
            .space
            .export(&self.filter.into(), BufWriter::new(&mut stdout));
        if stdout.closed { Ok(()) } else { exported }
    }
}

/// Warns if `--db` names a file that does not exist. Otherwise a mistyped backup path would look like an empty backup.
pub fn warning_of_new_file(global: &Global) -> Option<String> {
    let db = global
        .db
        .as_deref()
        .filter(|db| !db.contains("://") && !db.starts_with('~'))?;
    (!Path::new(db).exists())
        .then(|| format!("there was no store {db}, so there is nothing to export"))
}

/// Notices when the reader, such as `head`, has stopped early.
struct PipeWatcher<W> {
    output: W,
    closed: bool,
}

impl<W: Write> Write for PipeWatcher<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.output
            .write(bytes)
            .inspect_err(|cause| self.closed = cause.kind() == ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.output.flush()
    }
}

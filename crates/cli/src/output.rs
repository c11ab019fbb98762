//! Answers on stdout, for a person or as JSON; warnings and errors on stderr.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use heirloom::{Error, Id, Result, Time};
pub use heirloom_language::text::{one_line, plain};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn is_json(self) -> bool {
        self.json
    }

    /// Prints the answer as JSON, or as the lines that `for_people` makes of it.
    pub fn answer<T: Serialize>(
        self,
        answer: &T,
        for_people: impl FnOnce(&T) -> Vec<String>,
    ) -> Result<()> {
        let written = if self.json {
            let json = serde_json::to_string(answer).map_err(std::io::Error::from)?;
            writeln!(std::io::stdout(), "{json}")
        } else {
            let mut stdout = anstream::stdout().lock();
            for_people(answer)
                .iter()
                .try_for_each(|line| writeln!(stdout, "{line}"))
        };
        Ok(ignore_closed_pipe(written)?)
    }

    pub fn warn(self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            let _ = writeln!(
                anstream::stderr(),
                "{DOUBTFUL}warning:{DOUBTFUL:#} {}",
                plain(&warning.to_string())
            );
        }
    }

    /// A fault that does not end the command.
    pub fn fault(self, message: impl Display) {
        let _ = writeln!(
            anstream::stderr(),
            "{BAD}error:{BAD:#} {}",
            plain(&message.to_string())
        );
    }

    pub fn error(self, error: &Error) {
        self.fault(&error.message);
        if let Some(hint) = &error.hint {
            let _ = writeln!(anstream::stderr(), "{BOLD}hint:{BOLD:#} {}", plain(hint));
        }
        let _ = self.answer(&serde_json::json!({ "error": error }), |_| Vec::new());
    }
}

/// A reader such as `head` may stop early, and that is no failure.
pub fn ignore_closed_pipe(written: std::io::Result<()>) -> std::io::Result<()> {
    written.or_else(|cause| {
        if cause.kind() == ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(cause)
        }
    })
}

/// Enough of an id to name it in a command.
pub fn short(id: Id) -> String {
    id.to_string()[..8].to_owned()
}

/// The day, on the calendar of whoever gave the time.
pub fn day(time: Time) -> String {
    time.to_string()[..10].to_owned()
}

/// The day and the minute, on the clock of whoever gave the time.
pub fn minute(time: Time) -> String {
    time.to_string()[..16].replace('T', " ")
}

pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {}", if number == 1 { one } else { many })
}

pub fn memories(number: impl TryInto<u64>) -> String {
    count(number, "memory", "memories")
}

//! The log, as JSON Lines. It never holds memory text, queries or tokens.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use heirloom::Engine;
use serde_json::Value;

const WAITING_LINES: usize = 4096;

/// A separate thread writes the lines, so that a full pipe drops lines instead of blocking requests.
pub(crate) struct Log {
    entries: SyncSender<Entry>,
    clock: Engine,
    dropped: AtomicU64,
}

enum Entry {
    Line(Value),
    /// Acknowledged once all earlier lines are written.
    Marker(SyncSender<()>),
}

impl Log {
    pub fn start(mut output: Box<dyn Write + Send>, clock: Engine) -> std::io::Result<Self> {
        let (entries, receiver) = mpsc::sync_channel(WAITING_LINES);
        std::thread::Builder::new()
            .name("log".into())
            .spawn(move || {
                for entry in receiver {
                    match entry {
                        Entry::Line(line) => drop(output.write_all(format!("{line}\n").as_bytes())),
                        Entry::Marker(done) => drop((output.flush(), done.send(()))),
                    }
                }
            })?;
        Ok(Self {
            entries,
            clock,
            dropped: AtomicU64::new(0),
        })
    }

    /// `fields` is an object. Those that are null are left out.
    pub fn write(&self, event: &str, fields: Value) {
        let Value::Object(mut line) = fields else {
            return;
        };
        line.retain(|_, value| !value.is_null());
        line.insert("time".into(), self.clock.now().to_string().into());
        line.insert("event".into(), event.into());
        if self.entries.try_send(Entry::Line(line.into())).is_err() {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
    }

    pub fn dropped(&self) -> u64 {
        self.dropped.load(Ordering::Relaxed)
    }

    pub fn flush(&self, timeout: Duration) {
        let (done, written) = mpsc::sync_channel(1);
        if self.entries.try_send(Entry::Marker(done)).is_ok() {
            let _ = written.recv_timeout(timeout);
        }
    }
}

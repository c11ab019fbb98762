//! Progress on stderr: a bar on a terminal, and a line now and then in a log.

use std::io::{IsTerminal, Read, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use heirloom::DownloadProgress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// No progress is shown for work that finishes within this time.
const QUIET_START: Duration = Duration::from_millis(300);
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// One piece of long work. Its bar is cleared when it is dropped.
pub struct Progress {
    label: String,
    total: Option<u64>,
    counts_bytes: bool,
    bar: Option<ProgressBar>,
    last_shown: Instant,
}

impl Progress {
    pub fn new(label: impl Into<String>, total: Option<u64>) -> Self {
        Self {
            label: label.into(),
            total,
            counts_bytes: false,
            bar: None,
            last_shown: Instant::now(),
        }
    }

    pub fn of_bytes(label: impl Into<String>, total: Option<u64>) -> Self {
        Self {
            counts_bytes: true,
            ..Self::new(label, total)
        }
    }

    pub fn set(&mut self, done: u64) {
        // Work can uncover more work.
        self.total = self.total.map(|total| total.max(done));
        if let Some(bar) = &self.bar {
            self.total.inspect(|total| bar.set_length(*total));
            bar.set_position(done);
        } else if self.last_shown.elapsed() >= QUIET_START && std::io::stderr().is_terminal() {
            self.bar = Some(self.new_bar().with_position(done));
        } else if self.last_shown.elapsed() >= LOG_INTERVAL {
            let total = self
                .total
                .map(|total| format!(" of {total}"))
                .unwrap_or_default();
            let unit = if self.counts_bytes { " bytes" } else { "" };
            let _ = writeln!(std::io::stderr(), "{}: {done}{total}{unit}", self.label);
            self.last_shown = Instant::now();
        }
    }

    /// Follows how much of `input` has been read.
    pub fn reading(self, input: impl Read) -> impl Read {
        CountingReader {
            input,
            progress: self,
            bytes: 0,
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let template = match (self.total.is_some(), self.counts_bytes) {
            (true, true) => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
            (true, false) => "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left",
            (false, true) => "{msg} {spinner} {bytes}",
            (false, false) => "{msg} {spinner} {human_pos}",
        };
        self.total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(ProgressStyle::with_template(template).expect("the templates are fixed"))
            .with_message(self.label.clone())
            .with_finish(ProgressFinish::AndClear)
    }
}

/// Shows each file of a model as it is downloaded.
pub fn downloads() -> impl Fn(&DownloadProgress) + Send + Sync {
    let current = Mutex::new(None::<(String, Progress)>);
    move |download| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|(file, _)| *file != download.file);
        let (_, progress) = current.get_or_insert_with(|| {
            let label = format!("Downloading the embedding model, once ({})", download.file);
            (
                download.file.clone(),
                Progress::of_bytes(label, Some(download.total).filter(|total| *total > 0)),
            )
        });
        progress.set(download.done);
        if download.done == download.total {
            *current = None;
        }
    }
}

struct CountingReader<R> {
    input: R,
    progress: Progress,
    bytes: u64,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.bytes += count as u64;
        self.progress.set(self.bytes);
        Ok(count)
    }
}

//! An empty store, with a clock that the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use heirloom::{Embedder, Engine, Options, Space, Time};
use tempfile::TempDir;

/// An empty store that is removed with this value. Its clock stands at 2026-03-01T12:00:00Z until it is moved.
pub struct TestStore {
    folder: TempDir,
    location: String,
    micros: Arc<AtomicI64>,
}

impl TestStore {
    /// On the database that the suite is being run for.
    #[expect(clippy::new_without_default, reason = "making a database is no default")]
    pub fn new() -> Self {
        Self::sqlite()
    }

    /// On SQLite, whatever the suite is being run for.
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = folder.path().join("memory.db").to_str().unwrap().to_owned();
        Self { folder, location, micros: Arc::new(crate::time("2026-03-01T12:00:00Z").unix_micros().into()) }
    }

    /// What `--db` takes.
    pub fn location(&self) -> &str {
        &self.location
    }

    /// The default options, with this store's clock and no embedder.
    pub fn options(&self) -> Options {
        let micros = self.micros.clone();
        crate::with(Options::default(), |options| {
            options.clock = Arc::new(move || Time::from_unix_micros(micros.load(Ordering::SeqCst)));
        })
    }

    pub fn open(&self, options: Options) -> Engine {
        Engine::open(&self.location, options).unwrap()
    }

    /// A space with no embedder.
    pub fn space(&self, name: &str) -> Space {
        self.open(self.options()).space(name).unwrap()
    }

    pub fn space_with(&self, name: &str, embedder: Arc<dyn Embedder>) -> Space {
        self.open(crate::with(self.options(), |options| options.embedder = Some(embedder))).space(name).unwrap()
    }

    pub fn advance_seconds(&self, seconds: i64) {
        self.micros.fetch_add(seconds * 1_000_000, Ordering::SeqCst);
    }

    pub fn advance_days(&self, days: i64) {
        self.advance_seconds(days * 24 * 60 * 60);
    }

    /// All that the store holds, in lower case: every byte of its files.
    pub fn raw_contents(&self) -> String {
        let files = std::fs::read_dir(self.folder.path()).unwrap();
        let bytes: Vec<u8> = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
        String::from_utf8_lossy(&bytes.to_ascii_lowercase()).into_owned()
    }
}

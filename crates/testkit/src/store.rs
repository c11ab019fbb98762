//! An empty store, with a clock that the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use heirloom::{Embedder, Engine, Options, Space, Time};
use tempfile::TempDir;

use crate::postgres::Schema;

enum Place {
    Folder(TempDir),
    Schema(Schema),
}

/// An empty store that is removed with this value. Its clock stands at 2026-03-01T12:00:00Z until it is moved.
pub struct TestStore {
    place: Place,
    location: String,
    micros: Arc<AtomicI64>,
}

impl TestStore {
    /// On the database that the suite is being run for.
    #[expect(
        clippy::new_without_default,
        reason = "making a database is no default"
    )]
    pub fn new() -> Self {
        match std::env::var("HEIRLOOM_TEST_BACKEND")
            .unwrap_or_default()
            .as_str()
        {
            "" | "sqlite" => Self::sqlite(),
            "postgres" => Self::postgres(),
            other => panic!("HEIRLOOM_TEST_BACKEND must be sqlite or postgres, not {other}"),
        }
    }

    /// On SQLite, whatever the suite is being run for.
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = folder.path().join("memory.db").to_str().unwrap().to_owned();
        Self::at(Place::Folder(folder), location)
    }

    /// In a schema of its own on PostgreSQL, whatever the suite is being run for.
    pub fn postgres() -> Self {
        let server = std::env::var("HEIRLOOM_TEST_POSTGRES");
        let schema = Schema::new(server.expect("HEIRLOOM_TEST_POSTGRES must name a server"));
        let location = schema.url();
        Self::at(Place::Schema(schema), location)
    }

    fn at(place: Place, location: String) -> Self {
        Self {
            place,
            location,
            micros: Arc::new(crate::time("2026-03-01T12:00:00Z").unix_micros().into()),
        }
    }

    /// Runs SQL in a PostgreSQL store's schema, and returns the first column as text.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        let Place::Schema(schema) = &self.place else {
            panic!("the store is not on PostgreSQL")
        };
        schema.sql(sql)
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
        self.open(crate::with(self.options(), |options| {
            options.embedder = Some(embedder)
        }))
        .space(name)
        .unwrap()
    }

    pub fn advance_seconds(&self, seconds: i64) {
        self.micros.fetch_add(seconds * 1_000_000, Ordering::SeqCst);
    }

    pub fn advance_days(&self, days: i64) {
        self.advance_seconds(days * 24 * 60 * 60);
    }

    /// All that the store holds, in lower case: every byte of its files, or every value of its tables.
    pub fn raw_contents(&self) -> String {
        let bytes: Vec<u8> = match &self.place {
            Place::Folder(folder) => {
                let files = std::fs::read_dir(folder.path()).unwrap();
                files
                    .flat_map(|file| std::fs::read(file.unwrap().path()).unwrap())
                    .collect()
            }
            Place::Schema(schema) => schema.dump(),
        };
        String::from_utf8_lossy(&bytes.to_ascii_lowercase()).into_owned()
    }
}

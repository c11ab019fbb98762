//! Schemas on the suite's PostgreSQL server, and servers that a test has to itself.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::UNIX_EPOCH;

use postgres::{NoTls, SimpleQueryMessage};
use tempfile::TempDir;

/// The first column as text. The driver gets a thread, since it cannot run in an async test's.
fn run(url: &str, sql: &str) -> Result<Vec<String>, postgres::Error> {
    let query = || postgres::Client::connect(url, NoTls)?.simple_query(sql);
    let messages = std::thread::scope(|scope| scope.spawn(query).join().unwrap())?;
    let values = messages.iter().filter_map(|message| match message {
        SimpleQueryMessage::Row(row) => Some(row.get(0).unwrap_or_default().to_owned()),
        _ => None,
    });
    Ok(values.collect())
}

/// The name of a schema that the engine creates, and that is dropped with this value.
pub(crate) struct Schema {
    server: String,
    name: String,
}

impl Schema {
    pub fn new(server: String) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let moment = UNIX_EPOCH.elapsed().unwrap().as_micros();
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        Self {
            server,
            name: format!("test_{moment}_{}_{number}", std::process::id()),
        }
    }

    pub fn url(&self) -> String {
        format!(
            "{}{}schema={}",
            self.server,
            if self.server.contains('?') { '&' } else { '?' },
            self.name
        )
    }

    pub fn sql(&self, sql: &str) -> Vec<String> {
        run(
            &self.server,
            &format!("SET search_path = {}; {sql}", self.name),
        )
        .unwrap()
    }

    /// Every row, and every value that the planner has sampled.
    pub fn dump(&self) -> Vec<u8> {
        let mut queries = self.sql(
            "SELECT format('SELECT t::text FROM %I t', tablename) FROM pg_tables WHERE schemaname = current_schema()",
        );
        queries.push("SELECT s::text FROM pg_stats s WHERE schemaname = current_schema()".into());
        self.sql(&format!("SET bytea_output = escape; {}", queries.join(";")))
            .join("\n")
            .into_bytes()
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        let _ = run(
            &self.server,
            &format!(
                "SET lock_timeout = '10s'; DROP SCHEMA IF EXISTS {} CASCADE",
                self.name
            ),
        );
    }
}

/// A server that one test may stop, restart and reconfigure. It is removed with this value.
pub struct PostgresServer {
    folder: TempDir,
    url: String,
}

impl PostgresServer {
    /// A server if the suite is being run for PostgreSQL, and `scripts/test` has not said that it cannot start one.
    pub fn start_if_available() -> Option<Self> {
        let is_postgres_run =
            std::env::var("HEIRLOOM_TEST_BACKEND").is_ok_and(|name| name == "postgres");
        let can_start = std::env::var_os("HEIRLOOM_TEST_NO_PRIVATE_POSTGRES").is_none();
        (is_postgres_run && can_start).then(Self::start)
    }

    pub fn start() -> Self {
        let mut server = Self {
            folder: tempfile::tempdir().unwrap(),
            url: String::new(),
        };
        server.url = server.script("start");
        server
    }

    /// The database `postgres`, as its superuser. It stays the same over restarts.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Starts PgBouncer in transaction mode before it, and returns the URL of the same database through that.
    pub fn start_pooler(&self) -> String {
        self.script("pool")
    }

    /// The folder with its data and configuration.
    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Runs SQL as the superuser, and returns the first column as text.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        run(&self.url, sql).unwrap()
    }

    /// Ends every connection and keeps the data.
    pub fn stop(&self) {
        self.script("stop");
    }

    /// Stops it if it runs, and returns when it answers again.
    pub fn restart(&self) {
        self.stop();
        self.script("start");
    }

    fn command(&self, action: &str) -> Command {
        let mut command =
            Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/postgres"));
        command.arg(action).arg(self.folder.path());
        command
    }

    fn script(&self, action: &str) -> String {
        let output = self.command(action).output().unwrap();
        assert!(
            output.status.success(),
            "scripts/postgres {action}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

impl Drop for PostgresServer {
    fn drop(&mut self) {
        let _ = self.command("stop").output();
    }
}

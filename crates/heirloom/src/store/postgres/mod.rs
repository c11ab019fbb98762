//! One schema of a PostgreSQL database, shared by many machines.

mod address;
mod connection;
mod errors;
mod foreign;
mod inserts;
mod migrate;
mod planner;
mod pool;
mod signs;
mod tls;
mod transaction;
mod value;

use std::sync::Arc;
use std::time::Duration;

use address::Address;

pub use foreign::Foreign;
use pool::{Access, Pool};
use transaction::PostgresTransaction;

use super::Db;
use super::backend::{Backend, Transaction};
use crate::Result;

pub(super) struct Postgres {
    address: Arc<Address>,
    pool: Pool,
    lock_timeout: Duration,
    /// The schema that holds pgvector, quoted.
    pgvector: String,
    growth: planner::Growth,
}

impl Postgres {
    pub fn open(url: &str, lock_timeout: Duration) -> Result<Self> {
        let address = Arc::new(Address::parse(url)?);
        let pool = Pool::new(address.clone());
        let mut postgres = Self {
            address,
            pool,
            lock_timeout,
            pgvector: String::new(),
            growth: Default::default(),
        };
        postgres.pgvector = postgres.migrate()?;
        Ok(postgres)
    }

    fn begin(&self, access: Access, lock_timeout: Duration) -> Result<PostgresTransaction<'_>> {
        PostgresTransaction::begin(self, access, lock_timeout)
    }
}

impl Backend for Postgres {
    fn begin_read(&self) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(self.begin(Access::Read, self.lock_timeout)?))
    }

    fn begin_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(self.begin(Access::Write, lock_timeout)?))
    }

    fn begin_unsynced_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>> {
        let transaction = self.begin(Access::Write, lock_timeout)?;
        transaction.script("SET LOCAL synchronous_commit = off")?;
        Ok(Box::new(transaction))
    }

    /// The rows are gone already. The planner's samples hold no text, but may hold hashes of it.
    fn scrub(&self, lock_timeout: Duration) -> Result<()> {
        let transaction = self.begin(Access::Write, lock_timeout)?;
        planner::analyze_all(&transaction)?;
        transaction.finish()
    }

    fn what_scrubbing_leaves(&self) -> Option<&'static str> {
        Some(
            "no query finds erased text, but PostgreSQL keeps its bytes in dead rows until `VACUUM FULL`, and in its write-ahead log",
        )
    }

    fn integrity_faults(&self) -> Result<Vec<String>> {
        let transaction = self.begin(Access::Read, self.lock_timeout)?;
        transaction.lift_time_limit()?;
        let mut faults = migrate::missing_parts(Db::new(&transaction))?;
        if faults.is_empty() {
            faults.extend(signs::fault(Db::new(&transaction))?);
        }
        Ok(faults)
    }

    fn location(&self) -> String {
        self.address.shown.clone()
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

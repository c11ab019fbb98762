//! Checks the database, and creates or migrates our schema. The only change outside the schema is to enable pgvector.

use std::time::Duration;

use super::pool::Access;
use super::transaction::PostgresTransaction;
use super::{Postgres, errors, planner, quoted, signs};
use crate::store::backend::Transaction;
use crate::store::{Db, schema};
use crate::{Error, ErrorCode, Result};

const OLDEST_POSTGRES: i64 = 15;
const OLDEST_PGVECTOR: [u32; 2] = [0, 8];
/// The minimum wait for another server's migration, even if `lock_timeout` is shorter.
const LEAST_TIMEOUT: Duration = Duration::from_secs(60);

/// The result of inspecting the database.
struct Found {
    has_schema: bool,
    version: i64,
    steps: &'static [&'static str],
    /// The schema of pgvector, quoted.
    pgvector: Option<String>,
}

impl Postgres {
    /// Returns the schema that holds pgvector. A newer or foreign schema is only read.
    pub(super) fn migrate(&self) -> Result<String> {
        let lock_timeout = self.lock_timeout.max(LEAST_TIMEOUT);
        // No snapshot: the catalog and the version must be seen as of one migration's end.
        let transaction = self.begin(Access::Write, lock_timeout)?;
        if let Found {
            steps: [],
            pgvector: Some(pgvector),
            ..
        } = self.inspect(Db::new(&transaction))?
        {
            return Ok(pgvector);
        }
        drop(transaction);
        // Start a new transaction, because the previous one may have cached the old catalog.
        let transaction = self.begin(Access::Write, lock_timeout)?;
        transaction.lift_time_limit()?;
        // One lock for the database, since its stores share the extension.
        transaction.lock(&["migration"])?;
        // Another server may have done it while this one waited.
        let found = self.inspect(Db::new(&transaction))?;
        if !found.has_schema && self.address.schema == super::address::DEFAULT_SCHEMA {
            super::foreign::refuse_as_store(Db::new(&transaction), &self.address)?;
        }
        if found.pgvector.is_none() {
            self.create_extension(&transaction)?;
        }
        if !found.steps.is_empty() {
            self.apply_steps(&transaction, &found)?;
        }
        let pgvector = self.inspect(Db::new(&transaction))?.pgvector;
        transaction.finish()?;
        pgvector.ok_or_else(|| self.unfit("lost the pgvector extension", "try again"))
    }

    fn inspect(&self, db: Db<'_>) -> Result<Found> {
        let sql = "SELECT current_setting('server_version_num')::bigint / 10000, current_setting('server_encoding'),
                       own.oid IS NOT NULL, COALESCE(has_schema_privilege(own.oid, 'USAGE'), true),
                       EXISTS (SELECT 1 FROM pg_class WHERE relnamespace = own.oid),
                       EXISTS (SELECT 1 FROM pg_class WHERE relnamespace = own.oid AND relname = 'heirloom_format'),
                       extversion, (SELECT nspname FROM pg_namespace WHERE oid = extnamespace)
                   FROM (SELECT 1) AS one LEFT JOIN pg_namespace AS own ON own.nspname = $1
                   LEFT JOIN pg_extension ON extname = 'vector'";
        let found = db.rows(sql, &[&self.address.schema], |row| {
            self.check_server(row.get(0)?, row.get(1)?, row.get(6)?)?;
            let (has_schema, may_use, has_tables, is_ours): (bool, bool, bool, bool) =
                (row.get(2)?, row.get(3)?, row.get(4)?, row.get(5)?);
            if has_tables && !is_ours {
                return Err(self.not_a_store());
            }
            if !may_use {
                return Err(self.unfit(
                    "does not let this user into its schema",
                    &errors::grant(&self.address),
                ));
            }
            Ok((has_schema, is_ours, row.get::<Option<&str>>(7)?.map(quoted)))
        })?;
        let (has_schema, is_ours, pgvector) = found.into_iter().next().unwrap_or_default();
        let sql = format!(
            "SELECT version FROM {}.heirloom_format",
            quoted(&self.address.schema)
        );
        let version = if is_ours { db.value(&sql, &[])? } else { 0 };
        Ok(Found {
            has_schema,
            version,
            steps: schema::steps_after(version, &self.address.shown)?,
            pgvector,
        })
    }

    fn check_server(&self, major: i64, encoding: &str, pgvector: Option<&str>) -> Result<()> {
        if major < OLDEST_POSTGRES {
            return Err(self.unfit(
                &format!("runs PostgreSQL {major}"),
                &format!("use {OLDEST_POSTGRES} or later"),
            ));
        }
        if !matches!(encoding, "UTF8" | "SQL_ASCII") {
            let hint = "use a database made with `CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0`";
            return Err(self.unfit(
                &format!("has the encoding {encoding}, which cannot hold all text"),
                hint,
            ));
        }
        match pgvector {
            Some(version)
                if version
                    .split('.')
                    .map_while(|part| part.parse::<u32>().ok())
                    .lt(OLDEST_PGVECTOR) =>
            {
                let hint = "install 0.8 or later, and as an administrator run `ALTER EXTENSION vector UPDATE`";
                Err(self.unfit(&format!("has pgvector {version}"), hint))
            }
            _ => Ok(()),
        }
    }

    fn create_extension(&self, transaction: &PostgresTransaction<'_>) -> Result<()> {
        let db = Db::new(transaction);
        let command = format!(
            "as an administrator, run `CREATE EXTENSION vector` in {}",
            self.address.database()
        );
        if !db.value::<bool>(
            "SELECT EXISTS (SELECT 1 FROM pg_available_extensions WHERE name = 'vector')",
            &[],
        )? {
            let major: i64 = db.value(
                "SELECT current_setting('server_version_num')::bigint / 10000",
                &[],
            )?;
            let hint = format!(
                "install it on the server (`apt install postgresql-{major}-pgvector`), and {command}"
            );
            return Err(self.unfit("is on a server without pgvector", &hint));
        }
        // Install the extension outside our schema, so that it survives if the schema is dropped.
        let schema = quoted(&self.address.schema);
        let sql = format!(
            "SET LOCAL search_path TO DEFAULT; CREATE EXTENSION vector; SET LOCAL search_path = {schema}"
        );
        transaction.script(&sql).map_err(|cause| {
            Error::new(
                ErrorCode::Unavailable,
                format!("pgvector is not enabled: {}", cause.message),
            )
            .with_hint(command)
        })
    }

    fn apply_steps(&self, transaction: &PostgresTransaction<'_>, found: &Found) -> Result<()> {
        let db = Db::new(transaction);
        if !found.has_schema {
            if !db.value::<bool>(
                "SELECT has_database_privilege(current_database(), 'CREATE')",
                &[],
            )? {
                let schema = quoted(&self.address.schema);
                let user = quoted(self.address.user());
                let hint = format!(
                    "as an administrator, run `CREATE SCHEMA {schema} AUTHORIZATION {user}` in it"
                );
                return Err(self.unfit("does not let this user create a schema", &hint));
            }
            transaction.script(&format!("CREATE SCHEMA {}", quoted(&self.address.schema)))?;
        }
        if found.version == 0 {
            transaction.script("CREATE TABLE heirloom_format AS SELECT 0::bigint AS version")?;
            transaction.script(signs::SCHEMA)?;
        }
        found
            .steps
            .iter()
            .try_for_each(|step| transaction.script(&in_dialect(step)))?;
        planner::configure_columns(transaction)?;
        db.execute(
            "UPDATE heirloom_format SET version = $1",
            &[&schema::VERSION],
        )
        .map(drop)
    }

    fn unfit(&self, fault: &str, hint: &str) -> Error {
        Error::new(
            ErrorCode::Unavailable,
            format!("{} {fault}", self.address.shown),
        )
        .with_hint(hint)
    }

    fn not_a_store(&self) -> Error {
        let schema = &self.address.schema;
        let shown = &self.address.shown;
        let message = format!(
            "the schema `{schema}` of {shown} is not a Heirloom store, and was left untouched"
        );
        Error::new(ErrorCode::NotAStore, message)
            .with_hint("name a new schema with `?schema=NAME` in the URL")
    }
}

/// Text compares by its bytes, as in SQLite, which is also faster and outlasts an upgrade of the system's locales.
fn in_dialect(step: &str) -> String {
    step.replace(" WITHOUT ROWID", "")
        .replace(" TEXT", " TEXT COLLATE \"C\"")
}

/// Returns the missing tables and the invalid indexes.
pub(super) fn missing_parts(db: Db<'_>) -> Result<Vec<String>> {
    let tables: Vec<&str> = schema::tables()
        .iter()
        .map(|table| table.name.as_str())
        .chain(["signs"])
        .collect();
    let sql = "SELECT 'the table ' || name || ' is missing' FROM unnest($1) AS name WHERE to_regclass(name) IS NULL
               UNION ALL SELECT 'the index ' || relname || ' is not valid'
               FROM pg_index JOIN pg_class ON oid = indexrelid
               WHERE NOT indisvalid AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
    db.column(sql, &[&crate::store::Any(&tables)])
}

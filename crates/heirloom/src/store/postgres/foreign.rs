//! Another program's database, read as one snapshot in a transaction that cannot write.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Map;

use super::address::Address;
use super::connection::{Connection, Reply};
use super::value::Value;
use super::{errors, quoted};
use crate::store::Db;
use crate::{Error, ErrorCode, Result};

/// Long, because the server may sort a large table before it returns the first row.
const TIMEOUT: Duration = Duration::from_secs(600);

/// Another program's PostgreSQL database, read as one snapshot.
pub struct Foreign {
    address: Arc<Address>,
    connection: Connection,
}

type Fields = Map<String, serde_json::Value>;

impl Foreign {
    /// Also takes SQLAlchemy's URLs, which name a driver in the scheme.
    pub fn open(url: &str) -> Result<Self> {
        let address = Arc::new(Address::parse(url)?);
        let connection = Connection::open(&address)
            .map_err(|failure| errors::explain_connecting(&address, &failure))?;
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL TIME ZONE 'UTC'";
        connection
            .script(begin.into(), TIMEOUT)
            .map_err(|failure| errors::explain(&address, &failure))?;
        Ok(Self {
            address,
            connection,
        })
    }

    /// The database's name, for messages.
    pub fn name(&self) -> String {
        format!("the database `{}`", self.address.database())
    }

    /// Whether it has this table.
    pub fn has(&self, table: &str) -> Result<bool> {
        Ok(!self.columns(table)?.is_empty())
    }

    /// Counts a table's rows. A missing table counts as empty.
    pub fn count(&self, table: &str) -> Result<u64> {
        let counts = if self.has(table)? {
            self.column(format!("SELECT COUNT(*)::text FROM {}", quoted(table)), &[])?
        } else {
            Vec::new()
        };
        Ok(counts
            .first()
            .and_then(|count| count.parse().ok())
            .unwrap_or(0))
    }

    /// The values of a column, where null is the empty text.
    pub fn distinct(&self, table: &str, column: &str) -> Result<Vec<String>> {
        self.column(
            format!(
                "SELECT DISTINCT {} FROM {} ORDER BY 1",
                as_text(column),
                quoted(table)
            ),
            &[],
        )
    }

    /// The rows without their vectors, the oldest first. `only` is a column and the value that it must have.
    pub fn each(
        &self,
        table: &str,
        only: Option<(&str, &str)>,
        visit: &mut dyn FnMut(Fields) -> Result<()>,
    ) -> Result<()> {
        let columns = self.columns(table)?;
        if columns.is_empty() {
            return Ok(());
        }
        let list = columns
            .iter()
            .map(|name| quoted(name))
            .collect::<Vec<_>>()
            .join(", ");
        let keys = ["created_at", "id"]
            .into_iter()
            .filter(|key| columns.iter().any(|name| name == key));
        let order = keys.chain(["1"]).collect::<Vec<_>>().join(", ");
        let condition = only.map_or("true".into(), |(column, _)| {
            format!("{} = $1", as_text(column))
        });
        let rows = format!("SELECT {list} FROM {} WHERE {condition}", quoted(table));
        let sql = format!("SELECT to_json(one)::text FROM ({rows}) AS one ORDER BY {order}");
        self.texts(sql, only.map(|(_, value)| value).as_slice(), &mut |json| {
            let unreadable = |cause| {
                Error::new(
                    ErrorCode::InvalidInput,
                    format!("a row of {table} cannot be read: {cause}"),
                )
            };
            visit(serde_json::from_str(json).map_err(unreadable)?)
        })
    }

    fn columns(&self, table: &str) -> Result<Vec<String>> {
        let sql =
            "SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0
                   AND NOT attisdropped AND attname NOT IN ('embedding', 'vector') ORDER BY attnum";
        self.column(sql.into(), &[table])
    }

    fn column(&self, sql: String, params: &[&str]) -> Result<Vec<String>> {
        let mut values = Vec::new();
        self.texts(sql, params, &mut |value| {
            values.push(value.to_owned());
            Ok(())
        })?;
        Ok(values)
    }

    fn texts(
        &self,
        sql: String,
        params: &[&str],
        visit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let replies = self.connection.statement(
            sql,
            params
                .iter()
                .map(|param| Value::Text((*param).into()))
                .collect(),
        );
        loop {
            let (rows, is_last) = match replies
                .next(TIMEOUT)
                .map_err(|failure| errors::explain(&self.address, &failure))?
            {
                Reply::Rows(rows) => (rows, false),
                Reply::Done(rows, _) => (rows, true),
            };
            rows.iter()
                .try_for_each(|row| visit(row.try_get(0).unwrap_or_default()))?;
            if is_last {
                return Ok(());
            }
        }
    }
}

/// Refuses Ethos's or MemVault's database as the store, since the user would expect its memories to be found.
pub(super) fn refuse_as_store(db: Db<'_>, address: &Address) -> Result<()> {
    let sql = "SELECT CASE relname WHEN 'memory_vectors' THEN 'Ethos' ELSE 'MemVault' END
               FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid WHERE relkind = 'r'
               AND (relname::text, attname::text) IN (('memory_vectors', 'source_type'), ('memory_items', 'memory_type'))";
    let Some(system) = db.column::<String>(sql, &[])?.pop() else {
        return Ok(());
    };
    let message = format!(
        "the database `{}` is {system}'s, and was left untouched",
        address.database()
    );
    Err(Error::new(ErrorCode::NotAStore, message).with_hint(
        "name another store, or add `?schema=memory` for one beside it, and read this one with `heirloom import URL`",
    ))
}

fn as_text(column: &str) -> String {
    format!("COALESCE({}::text, '')", quoted(column))
}

//! Batches inserts, so that all rows for one statement are sent together, as one array per parameter.

use postgres::types::Type;

use super::value::Value;
use crate::{Error, ErrorCode, Result};

const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Inserts {
    /// Each statement with its columns, in the order of first use.
    waiting: Vec<(String, Vec<Vec<Value>>)>,
    bytes: usize,
}

impl Inserts {
    pub fn add(&mut self, sql: &str, row: Vec<Value>) {
        let index = self
            .waiting
            .iter()
            .position(|(other, _)| other == sql)
            .unwrap_or_else(|| {
                self.waiting
                    .push((sql.to_owned(), row.iter().map(|_| Vec::new()).collect()));
                self.waiting.len() - 1
            });
        for (column, value) in self.waiting[index].1.iter_mut().zip(row) {
            self.bytes += value.size();
            column.push(value);
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    pub fn into_statements(self) -> impl Iterator<Item = Result<(String, Vec<Value>)>> {
        self.waiting.into_iter().map(|(sql, columns)| {
            for_all_rows(&sql, columns)
                .ok_or_else(|| Error::new(ErrorCode::Internal, format!("no plain insert: {sql}")))
        })
    }
}

/// Turns `VALUES ($1, 0, $2)` into `SELECT unnest($1), 0, unnest($2)`, which steps through the arrays together.
fn for_all_rows(sql: &str, columns: Vec<Vec<Value>>) -> Option<(String, Vec<Value>)> {
    let (head, rest) = sql.split_once("VALUES (")?;
    let (row, tail) = rest
        .split_once(')')
        .filter(|(row, tail)| !row.contains('(') && !tail.contains('$'))?;
    let mut arrays = Vec::new();
    let mut expressions = Vec::new();
    for column in columns.into_iter().map(Value::List) {
        // A column of nulls has no type of its own to give its array.
        if column.kind() == Type::UNKNOWN {
            expressions.push("NULL".to_owned());
        } else {
            arrays.push(column);
            expressions.push(format!("unnest(${})", arrays.len()));
        }
    }
    let selected = row
        .split(',')
        .map(str::trim)
        .map(|value| match value.strip_prefix('$') {
            Some(number) => expressions
                .get(number.parse::<usize>().ok()?.checked_sub(1)?)
                .map(String::as_str),
            None => Some(value).filter(|value| !value.contains('$')),
        });
    Some((
        format!(
            "{head}SELECT {}{tail}",
            selected.collect::<Option<Vec<_>>>()?.join(", ")
        ),
        arrays,
    ))
}

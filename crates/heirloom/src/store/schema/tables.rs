//! The list of tables, parsed from the schema so that copying and repair cannot miss one.

use std::sync::LazyLock;

use rusqlite::Connection;

/// A table that both databases have.
pub(crate) struct Table {
    pub name: String,
    pub columns: Vec<String>,
}

/// These tables, and those of the index, can be rebuilt from the items and the facts' analyses.
const DERIVED: &[&str] = &[
    "fact_keys",
    "fact_topics",
    "fact_words",
    "mentions",
    "origins",
    "profile_facts",
    "tags",
];
const INDEX_STEP: &str = include_str!("002_index.sql");

impl Table {
    /// Whether a repair may empty it.
    pub fn is_derived(&self) -> bool {
        DERIVED.contains(&self.name.as_str())
            || INDEX_STEP.contains(&format!("CREATE TABLE {} ", self.name))
    }
}

/// All shared tables, in order of creation. Tables specific to one backend are not included.
pub(crate) fn tables() -> &'static [Table] {
    static TABLES: LazyLock<Vec<Table>> =
        LazyLock::new(|| build().expect("the steps are valid SQL"));
    &TABLES
}

fn build() -> rusqlite::Result<Vec<Table>> {
    let scratch = Connection::open_in_memory()?;
    super::STEPS
        .iter()
        .try_for_each(|step| scratch.execute_batch(step))?;
    let mut statement = scratch.prepare(
        "SELECT made.name, (SELECT group_concat(name, ' ' ORDER BY cid) FROM pragma_table_info(made.name))
         FROM sqlite_schema AS made WHERE type = 'table' ORDER BY rowid",
    )?;
    let tables = statement.query_map([], |row| {
        Ok(Table {
            name: row.get(0)?,
            columns: row
                .get::<_, String>(1)?
                .split(' ')
                .map(Into::into)
                .collect(),
        })
    })?;
    tables.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_table_with_a_space_column_is_emptied_with_its_space() {
        let with_space = super::tables()
            .iter()
            .filter(|table| table.columns.iter().any(|column| column == "space"));
        let with_space: BTreeSet<&str> = with_space.map(|table| table.name.as_str()).collect();
        assert_eq!(
            with_space,
            super::super::SPACE_TABLES.iter().copied().collect()
        );
    }
}

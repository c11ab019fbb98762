//! The rows that hold the graph's names, and the facts that mention them.

use super::SpaceDb;
use super::value::{Any, Row};
use crate::Result;

/// An entity's name. `root` is the entity: the name's own number, unless the user has merged it into another.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Name {
    pub num: i64,
    pub key: String,
    pub name: String,
    pub parent: Option<i64>,
    pub root: i64,
    pub edges_out: i64,
    pub edges_in: i64,
}

impl Name {
    /// Whether some fact uses it. If none does, it is only an alias.
    pub fn is_stated(&self) -> bool {
        self.edges_out + self.edges_in > 0
    }
}

const COLUMNS: &str = "num, folded, name, parent, root, edges_out, edges_in";

impl SpaceDb<'_> {
    pub fn insert_name(&self, key: &str, name: &str) -> Result<Name> {
        let num = self.add_to_counter("entities", 1)?;
        let sql = format!(
            "INSERT INTO entities (space, {COLUMNS}) VALUES ($1, $2, $3, $4, NULL, $2, 0, 0)"
        );
        self.sql.execute(&sql, &[&num, &key, &name])?;
        Ok(Name {
            num,
            key: key.into(),
            name: name.into(),
            parent: None,
            root: num,
            edges_out: 0,
            edges_in: 0,
        })
    }

    /// Moves a name and its edges from the entity `old_root` to `name.root`.
    pub fn rejoin_name(&self, name: &Name, old_root: i64) -> Result<()> {
        let sql = "UPDATE entities SET parent = $3, root = $4 WHERE space = $1 AND num = $2";
        self.sql
            .execute(sql, &[&name.num, &name.parent, &name.root])?;
        if name.root == old_root {
            return Ok(());
        }
        for end in ["subject", "object"] {
            let sql = format!(
                "UPDATE edges SET {end}_root = $4 WHERE space = $1 AND {end}_root = $3 AND {end} = $2"
            );
            self.sql
                .execute(&sql, &[&name.num, &old_root, &name.root])?;
        }
        Ok(())
    }

    pub fn delete_names(&self, nums: &[i64]) -> Result<()> {
        self.sql.execute(
            "DELETE FROM mentions WHERE space = $1 AND entity = ANY($2)",
            &[&Any(nums)],
        )?;
        self.sql
            .execute(
                "DELETE FROM entities WHERE space = $1 AND num = ANY($2)",
                &[&Any(nums)],
            )
            .map(drop)
    }

    pub fn names_with_keys(&self, keys: &[&str]) -> Result<Vec<Name>> {
        self.names_where("folded = ANY($2)", &Any(keys))
    }

    /// All names of these entities.
    pub fn names_of(&self, roots: &[i64]) -> Result<Vec<Name>> {
        self.names_where("root = ANY($2)", &Any(roots))
    }

    /// The entities that have more than one name.
    pub fn joined_roots(&self) -> Result<Vec<i64>> {
        self.sql.column(
            "SELECT DISTINCT root FROM entities WHERE space = $1 AND parent IS NOT NULL",
            &[],
        )
    }

    pub fn names_after(&self, num: i64, limit: usize) -> Result<Vec<Name>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM entities WHERE space = $1 AND num > $2 ORDER BY num LIMIT {limit}"
        );
        self.sql.rows(&sql, &[&num], read_name)
    }

    /// Each pair is the number of a name and the number of an item.
    pub fn mentions_of(&self, names: &[i64]) -> Result<Vec<(i64, i64)>> {
        let sql = "SELECT entity, item FROM mentions WHERE space = $1 AND entity = ANY($2) ORDER BY entity, item";
        self.sql
            .rows(sql, &[&Any(names)], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn insert_mention(&self, name: i64, item: i64) -> Result<()> {
        self.sql
            .execute(
                "INSERT INTO mentions (space, entity, item) VALUES ($1, $2, $3)",
                &[&name, &item],
            )
            .map(drop)
    }

    pub fn delete_mentions_before(&self, name: i64, item: i64) -> Result<()> {
        self.sql
            .execute(
                "DELETE FROM mentions WHERE space = $1 AND entity = $2 AND item < $3",
                &[&name, &item],
            )
            .map(drop)
    }

    pub fn delete_mentions_by(&self, items: &[i64]) -> Result<()> {
        self.sql
            .execute(
                "DELETE FROM mentions WHERE space = $1 AND item = ANY($2)",
                &[&Any(items)],
            )
            .map(drop)
    }

    /// Returns the matching names, ordered by number.
    fn names_where(&self, clause: &str, param: &dyn super::value::ToParam) -> Result<Vec<Name>> {
        let sql = format!("SELECT {COLUMNS} FROM entities WHERE space = $1 AND {clause}");
        let mut names = self.sql.rows(&sql, &[param], read_name)?;
        names.sort_by_key(|name| name.num);
        Ok(names)
    }
}

fn read_name(row: Row<'_>) -> Result<Name> {
    Ok(Name {
        num: row.get(0)?,
        key: row.get(1)?,
        name: row.get(2)?,
        parent: row.get(3)?,
        root: row.get(4)?,
        edges_out: row.get(5)?,
        edges_in: row.get(6)?,
    })
}

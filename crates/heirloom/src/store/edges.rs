//! Queries on the graph's edges. Reads join each edge to its fact, so that a `View` decides what is visible.

use super::value::{Any, Json, Param, Row};
use super::visibility::Condition;
use super::{Name, SpaceDb, View};
use crate::{Edge, Fact, Id, Kind, Memory, Result, Time};

/// `Memory::person`, in SQL.
const PERSON: &str = "CASE WHEN of_owner = 0 THEN COALESCE(speaker, author) END";

/// Selects an entity's edges by direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Out,
    In,
    Both,
}

/// A visible edge. `edge` has the names as they appear in its fact.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub num: i64,
    pub item: i64,
    /// The entities at its ends. After a merge they differ from the names that the fact uses.
    pub subject: i64,
    pub object: i64,
    /// Who said it, if anyone was named.
    pub person: Option<String>,
    pub said_at: Time,
    /// How often its fact was said again.
    pub repeats: u32,
    pub edge: Edge,
}

/// An edge as it is stored, whether visible or not.
pub(crate) struct EdgeRow {
    pub num: i64,
    pub item: i64,
    /// The numbers of its two names, and of their entities.
    pub names: [i64; 2],
    pub roots: [i64; 2],
    pub words: [String; 3],
}

impl SpaceDb<'_> {
    /// `words` are the subject, the predicate and the object as the fact spells them.
    pub fn insert_edge(
        &self,
        item: i64,
        subject: &Name,
        object: &Name,
        words: &[String; 3],
    ) -> Result<()> {
        let sql = "INSERT INTO edges (space, num, item, subject, object, subject_root, object_root, subject_name,
                   predicate, object_name) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
        let num = self.add_to_counter("edges", 1)?;
        #[rustfmt::skip]
        self.sql.execute(sql, &[
            &num, &item, &subject.num, &object.num, &subject.root, &object.root, &words[0], &words[1], &words[2],
        ])?;
        self.count_ends([subject.num, object.num], 1)
    }

    pub fn delete_edges(&self, edges: &[EdgeRow]) -> Result<()> {
        edges
            .iter()
            .try_for_each(|edge| self.count_ends(edge.names, -1))?;
        let nums: Vec<i64> = edges.iter().map(|edge| edge.num).collect();
        self.sql
            .execute(
                "DELETE FROM edges WHERE space = $1 AND num = ANY($2)",
                &[&Any(&nums)],
            )
            .map(drop)
    }

    pub fn edge_rows(&self, items: &[i64]) -> Result<Vec<EdgeRow>> {
        let sql = "SELECT num, item, subject, object, subject_root, object_root, subject_name, predicate, object_name
                   FROM edges WHERE space = $1 AND item = ANY($2) ORDER BY item, num";
        self.sql.rows(sql, &[&Any(items)], |row| {
            let names = [row.get(2)?, row.get(3)?];
            let roots = [row.get(4)?, row.get(5)?];
            let words = [row.get(6)?, row.get(7)?, row.get(8)?];
            Ok(EdgeRow {
                num: row.get(0)?,
                item: row.get(1)?,
                names,
                roots,
                words,
            })
        })
    }

    /// The first visible edges, by number.
    pub fn all_links(&self, view: &View, limit: usize) -> Result<Vec<Link>> {
        self.links(view, view.condition(), "edges.num", limit)
    }

    /// The visible edges of these entities, by entity and number: up to `limit` in each direction.
    pub fn links_at(
        &self,
        entities: &[i64],
        direction: Direction,
        view: &View,
        limit: usize,
    ) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for (column, other) in [
            ("edges.subject_root", Direction::In),
            ("edges.object_root", Direction::Out),
        ] {
            if direction != other && !entities.is_empty() {
                let mut condition = view.condition();
                condition.and(&format!("{column} = ANY(?)"), Any(entities).into_param());
                links.extend(self.links(
                    view,
                    condition,
                    &format!("{column}, edges.num"),
                    limit,
                )?);
            }
        }
        Ok(links)
    }

    /// The visible edges that leave an entity with this predicate.
    pub fn links_from(&self, entity: i64, predicate: &str, view: &View) -> Result<Vec<Link>> {
        let mut condition = view.condition();
        condition.and("edges.subject_root = ?", Param::Int(entity));
        condition.and("edges.predicate = ?", Param::Text(predicate.into()));
        self.links(view, condition, "edges.subject_root, edges.num", usize::MAX)
    }

    /// The latest visible edges that lead from their own speaker with this predicate, the latest first.
    pub fn links_of_speakers(
        &self,
        predicate: &str,
        unnamed: &str,
        view: &View,
        limit: usize,
    ) -> Result<Vec<Link>> {
        let mut condition = view.condition();
        condition.and(
            &format!("subject_name = COALESCE({PERSON}, ?)"),
            Param::Text(unnamed.into()),
        );
        condition.and("edges.predicate = ?", Param::Text(predicate.into()));
        self.links(view, condition, "edges.num DESC", limit)
    }

    /// The visible edges that these facts state.
    pub fn links_of(&self, items: &[i64], view: &View) -> Result<Vec<Link>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let mut condition = view.condition();
        condition.and("edges.item = ANY(?)", Any(items).into_param());
        self.links(view, condition, "edges.item, edges.num", usize::MAX)
    }

    fn links(
        &self,
        view: &View,
        mut condition: Condition<'_>,
        order: &str,
        limit: usize,
    ) -> Result<Vec<Link>> {
        if !view.history {
            // A view also returns facts that have ended, so they are excluded here.
            let holds = "(items.valid_to > ? OR items.valid_to IS NULL AND items.status <> 'past')";
            condition.and(holds, Param::Int(view.moment.unix_micros()));
        }
        // CROSS JOIN makes SQLite start from the edges.
        let sql = format!(
            "SELECT edges.num, edges.item, subject_root, object_root, subject_name, predicate, object_name, items.id,
             {PERSON}, said_at, said_offset, status, valid_from, valid_to, expires_at, items.fact
             FROM edges CROSS JOIN items WHERE edges.space = $1 AND items.num = edges.item AND {}
             ORDER BY {order} LIMIT {}",
            condition.sql,
            limit.min(i64::MAX as usize)
        );
        self.sql
            .rows(&sql, &condition.params(), |row| read_link(row, view.moment))
    }

    fn count_ends(&self, names: [i64; 2], change: i64) -> Result<()> {
        for (column, name) in ["edges_out", "edges_in"].iter().zip(names) {
            let sql = format!(
                "UPDATE entities SET {column} = {column} + $3 WHERE space = $1 AND num = $2"
            );
            self.sql.execute(&sql, &[&name, &change])?;
        }
        Ok(())
    }
}

fn read_link(row: Row<'_>, moment: Time) -> Result<Link> {
    let (num, id, offset): (i64, Id, i32) = (row.get(0)?, row.get(7)?, row.get(10)?);
    let local = |micros| Time::from_unix_micros(micros).with_offset_minutes(offset);
    let said_at = local(row.get(9)?);
    let Memory {
        status,
        valid_to,
        expires_at,
        ..
    } = Memory {
        status: row.get(11)?,
        valid_to: row.get::<Option<i64>>(13)?.map(local),
        expires_at: row.get::<Option<i64>>(14)?.map(local),
        ..Memory::new(id, Kind::Fact, String::new(), said_at, said_at)
    }
    .seen_at(moment);
    let Json::<Fact>(fact) = row.get(15)?;
    let edge = Edge {
        number: num as u64,
        subject: row.get(4)?,
        predicate: row.get(5)?,
        object: row.get(6)?,
        fact: id,
        confidence: fact.confidence,
        status,
        valid_from: local(row.get(12)?),
        valid_to: valid_to.into_iter().chain(expires_at).min(),
    };
    let item = row.get(1)?;
    let subject = row.get(2)?;
    let object = row.get(3)?;
    let person = row.get(8)?;
    Ok(Link {
        num,
        item,
        subject,
        object,
        person,
        said_at,
        repeats: fact.repeats,
        edge,
    })
}

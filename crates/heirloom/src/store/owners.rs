//! The owners of spaces, and every other place that holds a person's name.

use super::{Db, SpaceDb};
use crate::model::Ownership;
use crate::{Error, Kind, Result};

/// Set by the step to format 11 in a store that has tokens.
const UNKNOWN_OWNERS: &str = "unknown owners";

impl Db<'_> {
    pub fn has_unknown_owners(self) -> Result<bool> {
        Ok(self.whole_store().counter(UNKNOWN_OWNERS)? > 0)
    }

    pub fn finish_finding_owners(self) -> Result<()> {
        self.execute("DELETE FROM counters WHERE name = $1", &[&UNKNOWN_OWNERS])
            .map(drop)
    }

    /// The person who holds an owner's token for the space of this name, which need not exist.
    pub fn granted_owner(self, space: &str) -> Result<Option<String>> {
        let sql = "SELECT person FROM grants JOIN tokens ON tokens.id = grants.token
                   WHERE space_name = $1 AND owns = 1 LIMIT 1";
        Ok(self.column(sql, &[&space])?.pop())
    }

    /// Makes this person's tokens for the space an owner's, and no one else's.
    pub fn grant_ownership(self, space: &str, person: Option<&str>) -> Result<()> {
        let sql = "UPDATE grants SET owns = CASE WHEN token IN (SELECT id FROM tokens WHERE person = $2) THEN 1 ELSE 0 END
                   WHERE space_name = $1";
        self.execute(sql, &[&space, &person.unwrap_or_default()])
            .map(drop)
    }

    /// The people whose live tokens name this space.
    pub fn holders(self, space: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT person FROM grants JOIN tokens ON tokens.id = grants.token
                   WHERE space_name = $1 AND revoked_at IS NULL";
        self.column(sql, &[&space])
    }

    /// The people who have or had a token for all spaces. A revoked one counts, since what it wrote is still there.
    pub fn holders_of_all_spaces(self) -> Result<Vec<String>> {
        self.column(
            "SELECT DISTINCT person FROM tokens WHERE all_spaces = 1",
            &[],
        )
    }

    /// Removes the name from this person's revoked tokens. Their rows stay, so that the store stays locked.
    pub fn anonymize_tokens(self, person: &str) -> Result<()> {
        let revoked = "SELECT id FROM tokens WHERE person = $1 AND revoked_at IS NOT NULL";
        for sql in [
            format!("DELETE FROM grants WHERE token IN ({revoked})"),
            format!("UPDATE tokens SET person = '' WHERE id IN ({revoked})"),
        ] {
            self.execute(&sql, &[&person])?;
        }
        self.owe_scrub()
    }
}

impl SpaceDb<'_> {
    pub fn ownership(&self) -> Result<Ownership> {
        let sql = "SELECT ownership, owner FROM spaces WHERE id = $1";
        let mut rows: Vec<(Option<String>, Option<String>)> = self
            .sql
            .rows(sql, &[], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let (kind, person) = rows.pop().unwrap_or_default();
        Ok(match (kind.as_deref(), person) {
            (None, _) => Ownership::Unknown,
            (Some("single"), Some(person)) => Ownership::Single(person),
            (Some("served"), person) => Ownership::Served(person),
            (Some("shared"), _) => Ownership::Shared,
            (Some("owned"), Some(person)) => Ownership::Owned(person),
            (Some("team"), _) => Ownership::Team,
            _ => return Err(Error::corrupt("a space's ownership is not known")),
        })
    }

    /// Also updates `of_owner` as `Ownership::attribute` would. Returns the facts that now have another person.
    pub fn save_ownership(&self, ownership: &Ownership) -> Result<Vec<i64>> {
        let kind = match ownership {
            Ownership::Unknown => None,
            Ownership::Single(_) => Some("single"),
            Ownership::Served(_) => Some("served"),
            Ownership::Shared => Some("shared"),
            Ownership::Owned(_) => Some("owned"),
            Ownership::Team => Some("team"),
        };
        let sql = "UPDATE spaces SET ownership = $2, owner = $3 WHERE id = $1";
        self.sql.execute(sql, &[&kind, &ownership.person()])?;
        if *ownership == Ownership::Unknown {
            return Ok(Vec::new());
        }
        let sql = "UPDATE items SET of_owner = 1 - of_owner WHERE space = $1 AND of_owner <>
                   CASE WHEN speaker IS NULL AND author IS NOT NULL THEN $2 WHEN lower(speaker) = $3 THEN 1 ELSE 0 END
                   RETURNING num, kind";
        let owner = ownership.person().unwrap_or_default().to_ascii_lowercase();
        let changed: Vec<(i64, Kind)> =
            self.sql
                .rows(sql, &[&ownership.is_personal(), &owner], |row| {
                    Ok((row.get(0)?, row.get(1)?))
                })?;
        let facts = changed.into_iter().filter(|(_, kind)| *kind == Kind::Fact);
        Ok(facts.map(|(num, _)| num).collect())
    }

    /// Everyone whose token wrote something here. It reads the whole space.
    pub fn authors(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT author FROM items WHERE space = $1 AND author IS NOT NULL";
        self.sql.column(sql, &[])
    }

    /// Removes a name from the items that it signs, from events and from tombstones.
    pub fn anonymize(&self, person: &str) -> Result<()> {
        let quoted = serde_json::Value::from(person);
        let signed = format!("\"by\":{quoted}");
        let sql = "UPDATE items SET events = replace(events, $2, '\"by\":null')
                   WHERE space = $1 AND replace(events, $2, '') <> events";
        self.sql.execute(sql, &[&signed])?;
        for sql in [
            "UPDATE items SET author = NULL WHERE space = $1 AND author = $2",
            "UPDATE tombstones SET erased_by = NULL WHERE space = $1 AND erased_by = $2",
            "UPDATE spaces SET ownership = NULL, owner = NULL WHERE id = $1 AND owner = $2",
        ] {
            self.sql.execute(sql, &[&person])?;
        }
        Ok(())
    }
}

//! Tokens, and the spaces that they name.

use super::value::ToParam;
use super::{Db, SpaceDb};
use crate::{Error, Result, Time, TokenInfo};

impl Db<'_> {
    pub fn insert_token(self, token: &TokenInfo, hash: &[u8]) -> Result<()> {
        let access = token.access.to_string();
        let created_at = token.created_at.unix_micros();
        self.execute(
            "INSERT INTO tokens (id, hash, person, access, all_spaces, created_at) VALUES ($1, $2, $3, $4, $5, $6)",
            &[&token.id, &hash, &token.person, &access, &token.all_spaces, &created_at],
        )?;
        let sql = "INSERT INTO grants (token, space_name) VALUES ($1, $2)";
        token
            .spaces
            .iter()
            .try_for_each(|space| self.execute(sql, &[&token.id, space]).map(drop))
    }

    /// Includes revoked tokens.
    pub fn has_tokens(self) -> Result<bool> {
        Ok(!self
            .column::<String>("SELECT id FROM tokens LIMIT 1", &[])?
            .is_empty())
    }

    /// All tokens, the oldest first.
    pub fn tokens(self) -> Result<Vec<TokenInfo>> {
        self.tokens_where("1 = 1", &[])
    }

    pub fn token_with_id(self, id: &str) -> Result<Option<TokenInfo>> {
        Ok(self.tokens_where("id = $1", &[&id])?.pop())
    }

    pub fn live_token_with_hash(self, hash: &[u8]) -> Result<Option<TokenInfo>> {
        Ok(self
            .tokens_where("hash = $1 AND revoked_at IS NULL", &[&hash])?
            .pop())
    }

    pub fn revoke_token(self, id: &str, now: Time) -> Result<()> {
        let sql = "UPDATE tokens SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL";
        self.execute(sql, &[&id, &now.unix_micros()]).map(drop)
    }

    fn tokens_where(self, condition: &str, params: &[&dyn ToParam]) -> Result<Vec<TokenInfo>> {
        let sql = format!(
            "SELECT id, person, access, all_spaces, created_at, revoked_at, space_name,
             CASE WHEN owns = 1 OR EXISTS (SELECT 1 FROM spaces WHERE spaces.name = space_name
                                           AND ownership = 'served' AND owner = person) THEN space_name END
             FROM tokens LEFT JOIN grants ON grants.token = tokens.id WHERE {condition} ORDER BY created_at, hash"
        );
        let mut tokens: Vec<TokenInfo> = Vec::new();
        self.each(&sql, params, |row| {
            let (id, space): (&str, Option<String>) = (row.get(0)?, row.get(6)?);
            let owned: Option<String> = row.get(7)?;
            match tokens.last_mut().filter(|token| token.id == id) {
                Some(token) => {
                    token.spaces.extend(space);
                    token.owns.extend(owned);
                }
                None => tokens.push(TokenInfo {
                    id: id.to_owned(),
                    person: row.get(1)?,
                    access: row.get::<&str>(2)?.parse().map_err(Error::corrupt)?,
                    all_spaces: row.get(3)?,
                    spaces: Vec::from_iter(space),
                    owns: Vec::from_iter(owned),
                    created_at: Time::from_unix_micros(row.get(4)?),
                    revoked_at: row.get::<Option<i64>>(5)?.map(Time::from_unix_micros),
                }),
            }
            Ok(())
        })?;
        // Sorted here, since the two databases collate differently.
        for token in &mut tokens {
            token.spaces.sort();
            token.owns.sort();
        }
        Ok(tokens)
    }
}

impl SpaceDb<'_> {
    /// Call before a rename. Moves the space's grants to the new name.
    pub fn move_grants(&self, to: &str) -> Result<()> {
        let sql = "UPDATE grants SET space_name = $2 WHERE space_name IN (SELECT name FROM spaces WHERE id = $1)
                   AND token NOT IN (SELECT token FROM grants WHERE space_name = $2)";
        self.sql.execute(sql, &[&to])?;
        self.withdraw_grants(None)
    }

    /// Call before a deletion. Revokes all grants except `keeper`'s, since someone else may reuse the name.
    pub fn withdraw_grants(&self, keeper: Option<&str>) -> Result<()> {
        let sql = "DELETE FROM grants WHERE space_name IN (SELECT name FROM spaces WHERE id = $1)
                   AND token NOT IN (SELECT id FROM tokens WHERE person = $2)";
        self.sql
            .execute(sql, &[&keeper.unwrap_or_default()])
            .map(drop)
    }
}

//! Looks up a space's terms by prefix, so that a query can find other forms of its words.

use crate::Result;
use crate::store::SpaceDb;

/// Bounds the work for a short prefix in a large space.
const MOST_TERMS: usize = 400;

impl SpaceDb<'_> {
    pub fn terms_starting_with(&self, prefix: &str) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT DISTINCT term FROM postings WHERE space = $1 AND term >= $2 AND term < $3
             ORDER BY term LIMIT {MOST_TERMS}"
        );
        let end = format!("{prefix}{}", char::MAX);
        self.sql.column(&sql, &[&prefix, &end])
    }
}

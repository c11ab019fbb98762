//! Pages of the short lists that the store gives whole: spaces and tokens.

use std::num::NonZeroUsize;

use axum::http::Uri;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::input;
use super::query::Parameters;
use crate::error::Result;

/// Which part of a list to give.
#[derive(Serialize, Deserialize, ToSchema)]
pub(super) struct Paging {
    /// The most to return. Without it, all.
    #[schema(value_type = Option<usize>, minimum = 1)]
    limit: Option<NonZeroUsize>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Paging {
    pub fn of(uri: &Uri) -> Result<Self> {
        let fields = Parameters::of::<Self>().read(uri.query().unwrap_or_default())?;
        Ok(input::parse(Value::from(fields).to_string().as_bytes())?)
    }

    /// Cuts what follows the cursor to one page, and returns the cursor of the next.
    pub fn cut<T>(&self, rest: &mut Vec<T>, key: impl Fn(&T) -> &String) -> Option<String> {
        let limit = self.limit?.get();
        if rest.len() <= limit {
            return None;
        }
        rest.truncate(limit);
        rest.last().map(key).cloned()
    }
}

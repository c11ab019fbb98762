//! Another system's variables: those of the environment and, under them, those of a `.env` file.

use std::collections::HashMap;
use std::path::Path;

use heirloom::{Error, ErrorCode, Result};

use crate::settings::{read_text, variable};

pub struct Variables(HashMap<String, String>);

impl Variables {
    pub fn load(file: Option<&Path>) -> Result<Self> {
        Ok(Self(
            read_settings(file, ".env")?
                .lines()
                .filter_map(assignment)
                .collect(),
        ))
    }

    /// An empty variable counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        variable(name).or_else(|| self.0.get(name).filter(|value| !value.is_empty()).cloned())
    }
}

/// The text of a named file, which must exist, or else of the usual one, which need not.
pub fn read_settings(named: Option<&Path>, usual: &str) -> Result<String> {
    // Python's virtual environments are often folders named `.env`.
    let Some(file) = named.or(Some(Path::new(usual)).filter(|usual| usual.is_file())) else {
        return Ok(String::new());
    };
    let fault = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorCode::InvalidInput,
            format!("cannot read {}: {cause}", file.display()),
        )
    };
    read_text(file).map_err(|cause| fault(&cause))
}

fn assignment(line: &str) -> Option<(String, String)> {
    let (name, value) = line
        .trim()
        .trim_start_matches("export ")
        .split_once('=')
        .filter(|(name, _)| !name.starts_with('#'))?;
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| Some(value.trim_start().strip_prefix(quote)?.split_once(quote)?.0));
    let bare = || {
        value
            .split(" #")
            .next()
            .and_then(|value| value.split("\t#").next())
            .unwrap_or_default()
            .trim()
    };
    Some((name.trim().into(), quoted.unwrap_or_else(bare).into()))
}

//! What an import tells its caller.

use serde::{Deserialize, Serialize};

use super::Fault;

/// Past this, problems are only counted.
const LISTED_PROBLEMS: usize = 100;

/// What an import did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Imported {
    /// How many memories were new.
    pub stored: u64,
    /// How many the space already had.
    pub duplicates: u64,
    /// How many records were not stored: broken, blank or erased before.
    pub skipped: u64,
    /// How many of the skipped records were broken.
    pub broken: u64,
    /// The first hundred broken records.
    pub errors: Vec<Problem>,
    /// The first hundred records that were read, but perhaps not as meant.
    pub warnings: Vec<Problem>,
}

impl Imported {
    /// Counts a broken record.
    pub(crate) fn reject(&mut self, file: &Option<String>, fault: Fault) {
        self.skipped += 1;
        self.broken += 1;
        Problem::list(&mut self.errors, file, fault);
    }

    pub(crate) fn warn(&mut self, file: &Option<String>, warning: Fault) {
        Problem::list(&mut self.warnings, file, warning);
    }
}

/// Something wrong with one record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Problem {
    /// The file inside the folder or archive that was imported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where the record is, counted from 1. It is 0 if the problem is with a whole file.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
}

impl Problem {
    pub(crate) fn list(
        problems: &mut Vec<Self>,
        file: &Option<String>,
        Fault { line, cause }: Fault,
    ) {
        if problems.len() < LISTED_PROBLEMS {
            problems.push(Self {
                file: file.clone(),
                line,
                cause,
            });
        }
    }
}

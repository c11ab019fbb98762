//! Erasing all that a store has of one person.

use serde::{Deserialize, Serialize};

use crate::model::{Ownership, is_named_after};
use crate::{Engine, Filter, Result, Selection, Space, limits};

/// A request to erase one person's account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EraseAccount {
    /// The name on their tokens, or that of their space.
    pub person: String,
    /// Only says what would go.
    #[serde(default)]
    pub dry_run: bool,
}

impl EraseAccount {
    /// A request for the person of this name.
    pub fn new(person: impl Into<String>) -> Self {
        Self {
            person: person.into(),
            dry_run: false,
        }
    }
}

/// What went with an account or, in a dry run, would.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ErasedAccount {
    /// Their own spaces, which are gone.
    pub spaces: Vec<String>,
    /// How many memories are gone or have lost words, there and in teams' spaces.
    pub erased: u64,
    /// The spaces in which they wrote for someone else. Those memories stay, without an author.
    pub kept: Vec<String>,
    /// How many tokens were revoked and lost their name.
    pub tokens: u64,
    /// False if the store's files may still hold the bytes.
    pub scrubbed: bool,
    /// What may be left, and what to do.
    pub warnings: Vec<String>,
}

impl Engine {
    /// Erases a person's own spaces and what they wrote in teams' spaces, revokes their tokens, and removes their name
    /// from every author, event, tombstone and token. Others' messages that mention them stay.
    ///
    /// Each space is a transaction of its own. After a failure, calling it again does the rest.
    pub fn erase_account(&self, request: &EraseAccount) -> Result<ErasedAccount> {
        let person = limits::person(&request.person)?;
        let mut tokens = self.tokens()?;
        tokens.retain(|token| token.person == person);
        let mut report = ErasedAccount {
            tokens: tokens.len() as u64,
            ..ErasedAccount::default()
        };
        if !request.dry_run {
            for token in &tokens {
                self.store()
                    .write(|db| db.revoke_token(&token.id, self.now()))?;
            }
        }
        for summary in self.spaces()? {
            let is_granted = tokens.iter().any(|it| it.spaces.contains(&summary.name));
            self.space(&summary.name)?
                .erase_person(request, is_granted, &mut report)?;
        }
        if report == ErasedAccount::default() {
            let warning = "no token, space or memory has this name; it is case-sensitive";
            report.warnings.push(warning.to_owned());
        }
        if !request.dry_run {
            self.store().write(|db| db.anonymize_tokens(person))?;
            let left = self.store().scrub().err().map(|cause| cause.to_string());
            let left = left.or_else(|| self.store().what_scrubbing_leaves().map(str::to_owned));
            report.scrubbed = left.is_none();
            report.warnings.extend(left);
        }
        report.warnings.sort();
        report.warnings.dedup();
        Ok(report)
    }
}

impl Space {
    /// `is_granted` says that a token of theirs names this space.
    fn erase_person(
        &self,
        request: &EraseAccount,
        is_granted: bool,
        report: &mut ErasedAccount,
    ) -> Result<()> {
        let person = request.person.trim();
        let (ownership, authors) = self.read(|db| Ok((db.ownership()?, db.authors()?)))?;
        let has_written = authors.iter().any(|author| author == person);
        let is_named = is_named_after(self.name(), person);
        let is_theirs = match &ownership {
            Ownership::Owned(owner) => owner == person,
            Ownership::Shared | Ownership::Team => false,
            Ownership::Served(Some(user)) if user == person && is_granted => true,
            Ownership::Unknown | Ownership::Single(_) | Ownership::Served(_) => is_named,
        };
        let is_for_another = match &ownership {
            // A token for all spaces may be a service's, whatever it is called.
            Ownership::Single(_) => !is_granted,
            other => other.is_personal(),
        };
        let mut selection = Selection::default();
        if is_theirs {
            report.spaces.push(self.name().to_owned());
            selection.all = true;
        } else if has_written && is_for_another {
            report.kept.push(self.name().to_owned());
        } else if has_written {
            selection.filter = Filter {
                author: Some(person.to_owned()),
                ..Filter::default()
            };
        }
        if selection != Selection::default() {
            selection.dry_run = request.dry_run;
            let erased = self.erase(&selection)?;
            report.erased += erased.erased;
            report.warnings.extend(erased.warnings);
        }
        if !is_theirs && !request.dry_run {
            self.change(|db| {
                db.anonymize(person)?;
                self.infer_ownership(db, None)
            })?;
        }
        Ok(())
    }
}

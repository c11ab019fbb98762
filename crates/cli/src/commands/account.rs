//! `account`.

use clap::Subcommand;
use heirloom::{EraseAccount, ErasedAccount, Error, ErrorCode, Result};

use crate::output::{count, memories, one_line};
use crate::session::Session;

#[derive(Subcommand)]
pub enum AccountCommand {
    /// Permanently delete a person's own spaces, what they wrote in teams' spaces, their tokens and their name
    Erase {
        /// The name on their tokens, or that of their space
        person: String,
        /// Only say what would go
        #[arg(long)]
        dry_run: bool,
        /// Go ahead; without this, nothing is deleted
        #[arg(long, conflicts_with = "dry_run")]
        yes: bool,
    },
}

impl AccountCommand {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self::Erase {
            person,
            dry_run,
            yes,
        } = self;
        let mut request = EraseAccount::new(person);
        request.dry_run = !yes;
        let report = session.engine.erase_account(&request)?;
        session.output.warn(&report.warnings);
        if !yes && !dry_run {
            let message = format!("this would permanently delete {}", described(&report));
            return Err(
                Error::new(ErrorCode::InvalidInput, message).with_hint("add --yes to go ahead")
            );
        }
        session.output.answer(&report, |report| {
            let verb = if yes { "Erased" } else { "Would erase" };
            let mut lines = vec![format!("{verb} {}.", described(report))];
            if !report.kept.is_empty() {
                let spaces = names(&report.kept);
                lines.push(format!(
                    "What they wrote for others in {spaces} stays, without an author."
                ));
            }
            lines
        })
    }
}

fn described(report: &ErasedAccount) -> String {
    let tokens = count(report.tokens, "token", "tokens");
    let all = format!("{} and {tokens}", memories(report.erased));
    match report.spaces.as_slice() {
        [] => all,
        spaces => format!("{all}, with all of {}", names(spaces)),
    }
}

fn names(spaces: &[String]) -> String {
    one_line(&format!("`{}`", spaces.join("`, `")), 400)
}

//! `forget`, `restore` and `erase`.

use clap::Args;
use heirloom::{Error, ErrorCode, Result, Selection, operations};

use crate::output::memories;
use crate::session::Session;

#[derive(Args)]
pub struct Forget {
    /// Ids, or their first six or more digits
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

impl Forget {
    pub fn run(self, session: &Session) -> Result<()> {
        let changed = session.call::<operations::Forget>(&Selection::ids(self.ids))?;
        session.output.answer(&changed, |changed| {
            vec![format!("Forgot {}. `heirloom restore` undoes it.", memories(changed.ids.len()))]
        })
    }
}

#[derive(Args)]
pub struct Restore {
    /// Ids, or their first six or more digits; `heirloom list --all` shows hidden ones
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

impl Restore {
    pub fn run(self, session: &Session) -> Result<()> {
        let changed = session.call::<operations::Restore>(&Selection::ids(self.ids))?;
        session.output.answer(&changed, |changed| vec![format!("Restored {}.", memories(changed.ids.len()))])
    }
}

#[derive(Args)]
pub struct Erase {
    /// Ids, or their first six or more digits
    #[arg(required_unless_present = "all", conflicts_with = "all", value_name = "ID")]
    ids: Vec<String>,
    /// Erase the whole space; other spaces stay
    #[arg(long)]
    all: bool,
    /// Confirm `--all`
    #[arg(long, short)]
    yes: bool,
}

impl Erase {
    pub fn run(self, session: &Session) -> Result<()> {
        if self.all && !self.yes {
            let message = format!("this would destroy all of space `{}` for good", session.space.name());
            return Err(Error::new(ErrorCode::InvalidInput, message).with_hint("add --yes to go ahead"));
        }
        let erased =
            session.call::<operations::Erase>(&if self.all { Selection::all() } else { Selection::ids(self.ids) })?;
        session.output.warn(&erased.warnings);
        session.output.answer(&erased, |erased| vec![format!("Erased {}.", memories(erased.erased))])
    }
}

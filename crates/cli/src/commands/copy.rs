//! `copy`.

use clap::Args;
use heirloom::{Engine, Result};

use crate::output::{Output, count, memories};
use crate::session::{Session, options};
use crate::settings::Settings;

#[derive(Args)]
pub struct Copy {
    /// The empty store to fill: a file, or a postgres:// URL
    #[arg(long, value_name = "DB")]
    to: String,
    /// Leave the copy of an encrypted store unencrypted
    #[arg(long)]
    decrypt: bool,
}

impl Copy {
    pub fn run(self, settings: &Settings, output: Output) -> Result<()> {
        let session = Session::open(settings, output)?;
        let (source, _) = session.local("copy")?;
        let mut options = options(settings)?;
        if self.decrypt {
            options.key = None;
        }
        let target = Engine::open(&self.to, options)?;
        output.answer(&source.copy_to(&target)?, |copied| {
            let memories = memories(copied.memories);
            let spaces = count(copied.spaces, "space", "spaces");
            vec![
                format!(
                    "Copied {memories} in {spaces} to {}, and verified the copy.",
                    target.location()
                ),
                format!(
                    "{} is unchanged. To use the copy, set HEIRLOOM_DB or pass --db.",
                    source.location()
                ),
            ]
        })
    }
}

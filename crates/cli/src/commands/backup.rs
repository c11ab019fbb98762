//! `backup`.

use std::path::PathBuf;

use clap::Args;
use heirloom::{Error, Result};
use serde_json::json;

use crate::output::{count, memories};
use crate::session::Session;

#[derive(Args)]
pub struct Backup {
    /// A new file, or a folder in which to create a timestamped one
    #[arg(value_name = "FILE|FOLDER")]
    to: PathBuf,
}

impl Backup {
    pub fn run(self, session: &Session) -> Result<()> {
        let (engine, _) = session.local("backup")?;
        if self.to.to_string_lossy().contains("://") {
            return Err(
                Error::invalid("FILE", "is a URL").with_hint("`heirloom copy` fills a database")
            );
        }
        let name = jiff::Timestamp::now()
            .strftime("heirloom-%Y%m%dT%H%M%SZ.db")
            .to_string();
        let is_folder =
            self.to.is_dir() || self.to.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder {
            // If this fails, the backup says why it cannot write there.
            let _ = std::fs::create_dir_all(&self.to);
        }
        let file = if is_folder {
            self.to.join(name)
        } else {
            self.to
        };
        let copied = engine.back_up(&file)?;
        let mut answer = json!(copied);
        answer["file"] = json!(file.to_string_lossy());
        let memories = memories(copied.memories);
        let spaces = count(copied.spaces, "space", "spaces");
        let line = format!(
            "Saved {memories} in {spaces} to {}, and verified the copy.",
            file.display()
        );
        session.output.answer(&answer, |_| vec![line])
    }
}

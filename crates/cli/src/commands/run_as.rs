//! `as`: runs one of the programs that Heirloom replaces.

use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Parser};
use heirloom::{Engine, Options, Result};
use heirloom_compat::commands::{Host, StoreSettings, program};

use crate::arguments::Global;
use crate::output::Output;
use crate::settings::Settings;
use crate::{Cli, session};

#[derive(Args)]
pub struct As {
    /// agent-memory, memvault, ethos-cli or ethos-server, and then that program's arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "NAME")]
    words: Vec<String>,
}

impl As {
    pub fn run(mut self, global: &Global) -> Result<ExitCode> {
        let run = program(&self.words.remove(0))?;
        Ok(run(self.words, global))
    }
}

/// Runs the program whose name the binary was called by, if it is one of them.
pub fn run_by_name() -> Option<ExitCode> {
    let mut words = std::env::args_os();
    let run = program(Path::new(&words.next()?).file_stem()?.to_str()?).ok()?;
    let words = words.map(|word| word.to_string_lossy().into_owned());
    Some(run(words.collect(), &Global::default()))
}

impl Host for Global {
    fn store(&self, db: Option<String>, fallback_db: Option<String>) -> Result<StoreSettings> {
        let mut global = self.clone();
        global.db = db.or(global.db).or(fallback_db);
        let settings = Settings::load(&global)?;
        Ok(StoreSettings {
            space: settings.space().into(),
            options: session::options(&settings)?,
            db: settings.db,
        })
    }

    fn open_without_model(&self) -> Result<Engine> {
        let settings = Settings::load(self)?;
        let mut options = Options::default();
        options.key = settings.key()?;
        Engine::open(settings.db()?, options)
    }

    fn serve(&self, arguments: Vec<String>) -> Result<()> {
        let command = ["heirloom", "serve"].map(String::from);
        let cli = Cli::parse_from(command.into_iter().chain(arguments));
        cli.command.run(self, Output::new(self.json)).map(drop)
    }
}

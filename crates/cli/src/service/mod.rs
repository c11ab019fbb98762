//! `service`: has the user's service manager keep `serve` running.

mod launchd;
mod systemd;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use clap::{Args, Subcommand, ValueEnum};
use heirloom::{Error, ErrorCode, Result};
use heirloom_agents::files::new_file_beside;
use serde::Serialize;

use crate::arguments::Global;
use crate::output::{Output, plain};
use crate::settings::{Settings, variable};
use crate::setup::launch::{Launch, variables_left_behind};

/// A file without this sentence is the user's own, and is left alone.
const MARK: &str = "Written by `heirloom service install`, which replaces it.";
/// The variables that locate the store, the settings and the model. A service manager may not set them.
const FOLDER_VARIABLES: [&str; 3] = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/// Network settings that are passed on along with the proxy variables.
const NETWORK_VARIABLES: [&str; 3] = ["HF_ENDPOINT", "SSL_CERT_DIR", "SSL_CERT_FILE"];

#[derive(Subcommand)]
pub enum ServiceCommand {
    /// Write a systemd user unit or a launchd agent for `serve`, and say how to start it
    Install(Install),
    /// Remove it, and say how to stop it; memories stay
    Uninstall(Choice),
}

#[derive(Args)]
pub struct Install {
    /// Host and port [env: HEIRLOOM_LISTEN] [default: as the settings file says, else 127.0.0.1:7411]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
pub struct Choice {
    /// The service manager [default: this system's]
    #[arg(long)]
    manager: Option<Manager>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Manager {
    Systemd,
    Launchd,
}

/// What the service manager runs.
struct Job {
    program: String,
    arguments: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Report {
    file: String,
    changed: bool,
    /// The commands that make the service manager act on it.
    next: &'static [&'static str],
}

impl ServiceCommand {
    pub fn run(self, global: &Global, output: Output) -> Result<()> {
        let (report, done, idle, purpose) = match self {
            Self::Install(install) => (
                install.run(global, output)?,
                "Wrote",
                "No change to",
                "To start it, now and at every login:",
            ),
            Self::Uninstall(choice) => (
                uninstall(choice.manager()?)?,
                "Removed",
                "There is no",
                "If it runs, stop it:",
            ),
        };
        output.answer(&report, |report| {
            let mut lines = vec![format!(
                "{} {}",
                if report.changed { done } else { idle },
                plain(&report.file)
            )];
            lines.extend((!report.next.is_empty()).then(|| purpose.to_owned()));
            lines.extend(report.next.iter().map(|command| format!("  {command}")));
            lines
        })
    }
}

impl Install {
    fn run(self, global: &Global, output: Output) -> Result<Report> {
        let manager = self.choice.manager()?;
        let job = Job::new(global, self.listen.or_else(|| variable("HEIRLOOM_LISTEN")))?;
        let (file, text, next) = match manager {
            Manager::Systemd => (systemd::file()?, systemd::unit(&job), systemd::START),
            Manager::Launchd => (launchd::file()?, launchd::agent(&job)?, launchd::START),
        };
        let changed = read_ours(&file)?.as_ref() != Some(&text);
        if changed {
            write_privately(&file, &text).map_err(|cause| failed("write", &file, cause))?;
        }
        let mut left = variables_left_behind();
        left.retain(|name| name != "HEIRLOOM_LISTEN");
        output.warn((!left.is_empty()).then(|| {
            format!(
                "the service will not have {}; put what it needs in Heirloom's settings file",
                left.join(", ")
            )
        }));
        Ok(Report {
            file: file.display().to_string(),
            changed,
            next,
        })
    }
}

fn uninstall(manager: Manager) -> Result<Report> {
    let (file, link, stop) = match manager {
        Manager::Systemd => (
            systemd::file()?,
            Some(systemd::enabling_link()?),
            systemd::STOP,
        ),
        Manager::Launchd => (launchd::file()?, None, launchd::STOP),
    };
    let changed = read_ours(&file)?.is_some();
    if changed {
        for path in link.filter(|link| link.is_symlink()).iter().chain([&file]) {
            fs::remove_file(path).map_err(|cause| failed("remove", path, cause))?;
        }
    }
    Ok(Report {
        file: file.display().to_string(),
        changed,
        next: if changed { stop } else { &[] },
    })
}

impl Choice {
    fn manager(&self) -> Result<Manager> {
        match (self.manager, std::env::consts::OS) {
            (Some(manager), _) => Ok(manager),
            (None, "linux") => Ok(Manager::Systemd),
            (None, "macos") => Ok(Manager::Launchd),
            (None, system) => Err(Error::new(
                ErrorCode::Unavailable,
                format!("{system} has no systemd or launchd"),
            )
            .with_hint("have the system start `heirloom serve` at login")),
        }
    }
}

impl Job {
    fn new(global: &Global, listen: Option<String>) -> Result<Self> {
        let has_port = |address: &str| {
            address
                .rsplit_once(':')
                .is_some_and(|(_, port)| port.parse::<u16>().is_ok())
        };
        if listen.as_deref().is_some_and(|address| !has_port(address)) {
            return Err(Error::invalid("--listen", "is not a host and a port")
                .with_hint("write it as 127.0.0.1:7411"));
        }
        let launch = Launch::new(global, &Settings::load(global)?)?;
        let mut arguments = launch.arguments(&["serve"]);
        arguments.extend(listen.map(|address| format!("--listen={address}")));
        let variables: Vec<_> = FOLDER_VARIABLES
            .iter()
            .chain(&NETWORK_VARIABLES)
            .chain(heirloom_agents::proxy::VARIABLES.as_flattened())
            .filter_map(|name| Some((*name, variable(name)?)))
            .collect();
        let values = variables.iter().map(|(_, value)| value);
        // Reject control characters: XML cannot contain most of them, and in a unit a line break would start a
        // directive.
        if let Some(word) = arguments
            .iter()
            .chain(values)
            .chain(Some(&launch.program))
            .find(|word| word.contains(char::is_control))
        {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{word:?} holds a control character"),
            ));
        }
        Ok(Self {
            program: launch.program,
            arguments,
            variables,
        })
    }
}

fn read_ours(file: &Path) -> Result<Option<String>> {
    let text = match fs::read(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        read => String::from_utf8_lossy(&read.map_err(|cause| failed("read", file, cause))?)
            .into_owned(),
    };
    if !text.contains(MARK) {
        let message = format!(
            "{} was not written by Heirloom, and was left as it is",
            file.display()
        );
        return Err(
            Error::new(ErrorCode::Conflict, message).with_hint("move it away, and run this again")
        );
    }
    Ok(Some(text))
}

fn write_privately(file: &Path, text: &str) -> std::io::Result<()> {
    let mut new = new_file_beside(file)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(file).map(drop).map_err(|failed| failed.error)
}

fn failed(verb: &str, file: &Path, cause: std::io::Error) -> Error {
    Error::new(
        ErrorCode::Io,
        format!("cannot {verb} {}: {cause}", file.display()),
    )
}

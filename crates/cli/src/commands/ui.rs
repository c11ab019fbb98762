//! `ui`.

use std::path::Path;
use std::process::{Command, Stdio};

use clap::Args;
use heirloom::{Engine, Error, Result};
use heirloom_agents::client::{AnyStore, Remote, escaped};
use heirloom_server::Config;
use serde::de::IgnoredAny;
use serde_json::json;

use super::serve;
use crate::output::Output;
use crate::settings::{Settings, variable};

/// The program that opens an address in the user's browser.
const OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

#[derive(Args)]
pub struct Ui {
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// While no token exists, let every user of this machine read and erase everything
    /// [env: HEIRLOOM_ALLOW_UNAUTHENTICATED]
    #[arg(long)]
    allow_unauthenticated: bool,
}

impl Ui {
    pub fn run(self, settings: &Settings, output: Output) -> Result<()> {
        if let Some(url) = &settings.server {
            return self.on_server(
                &Remote::new(url, settings.token.as_deref())?,
                settings,
                output,
            );
        }
        let mut config = Config::default();
        config.extension = Some(Box::new(heirloom_compat::Dialects::default()));
        config.machine = settings.machine();
        config.machine.team = settings.team()?;
        config.listen = format!("127.0.0.1:{}", self.port.unwrap_or(0));
        config.allow_unauthenticated = self.allow_unauthenticated
            || settings
                .allow_unauthenticated
                .is_some_and(|switch| switch.0);
        config.sleep_every = settings
            .sleep_every
            .map_or(config.sleep_every, |length| length.0);
        let (engine, server) = serve::bind(settings, config).map_err(|mut error| {
            error.hint = error
                .hint
                .map(|hint| hint.replace("address with --listen", "port with --port"));
            error
        })?;
        output.warn(token_notice(&engine)?);
        let url = page(
            &format!("http://{}", server.address()),
            &AnyStore::Local(engine),
            settings,
        );
        self.show(&url, "Ctrl-C stops it.", output)?;
        server.run()
    }

    fn on_server(self, remote: &Remote, settings: &Settings, output: Output) -> Result<()> {
        if self.port.is_some() {
            return Err(Error::invalid(
                "port",
                "does not go with a server, which has its own dashboard",
            ));
        }
        remote.get::<IgnoredAny>("/health")?;
        // A token in the address would show in the list of processes and in the browser's history.
        let url = page(
            &remote.public_url(),
            &AnyStore::Remote(remote.clone()),
            settings,
        );
        self.show(
            &url,
            "It asks for your token if the server needs one.",
            output,
        )
    }

    fn show(&self, url: &str, note: &str, output: Output) -> Result<()> {
        output.answer(&json!({ "url": url }), |_| {
            vec![format!("The dashboard is at {url}"), note.to_owned()]
        })?;
        if self.no_open {
            return Ok(());
        }
        let chosen = variable("BROWSER")
            .and_then(|line| shlex::split(&line))
            .unwrap_or_default();
        let browser = chosen.first().map_or(OPENER, String::as_str);
        let mut command = Command::new(browser);
        command.args(chosen.iter().skip(1).filter(|argument| *argument != "%s"));
        match command
            .arg(url)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
        {
            Ok(mut child) => drop(std::thread::spawn(move || child.wait())),
            Err(cause) => output.warn([format!(
                "cannot start `{browser}` ({cause}); open the address yourself"
            )]),
        }
        Ok(())
    }
}

fn token_notice(engine: &Engine) -> Result<Option<&'static str>> {
    let notice = "this store has tokens, so the page asks for one; \
        `heirloom token create NAME --access admin --all-spaces` makes it";
    Ok(engine.has_tokens()?.then_some(notice))
}

/// Opens on the space that was asked for, else on this folder's project if it has memories, else on the usual space.
fn page(server: &str, store: &AnyStore, settings: &Settings) -> String {
    let here = settings.spaces(Path::new("."));
    let spaces = store.spaces().unwrap_or_default();
    let exists =
        |name: &String| settings.is_space_chosen || spaces.iter().any(|space| space.name == *name);
    match [here.main].into_iter().chain(here.personal).find(exists) {
        Some(space) => format!("{server}/#/overview?space={}", escaped(&space)),
        None => format!("{server}/"),
    }
}

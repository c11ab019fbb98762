//! `serve`.

use std::io::Write;

use clap::Args;
use heirloom::{Engine, Purpose, Result};
use heirloom_compat::Dialects;
use heirloom_server::{Config, Server};
use serde_json::json;

use crate::output::Output;
use crate::session;
use crate::settings::{Settings, Switch};

#[derive(Args)]
pub struct Serve {
    /// Host and port; with port 0 the system chooses one [env: HEIRLOOM_LISTEN] [default: 127.0.0.1:7411]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// While no token exists, let anyone who reaches the port read and erase everything, also beyond loopback
    /// [env: HEIRLOOM_ALLOW_UNAUTHENTICATED]
    #[arg(long)]
    allow_unauthenticated: bool,
    /// Another name that the server is reached by, such as a reverse proxy's (repeat for several)
    /// [env: HEIRLOOM_ALLOW_HOSTS]
    #[arg(long = "allow-host", value_name = "NAME", value_delimiter = ',')]
    allow_hosts: Vec<String>,
    #[command(flatten)]
    others: super::serve_as::ServeAs,
}

impl Serve {
    pub fn run(self, settings: &Settings, output: Output) -> Result<()> {
        let settings = &mut settings.clone();
        if self.allow_unauthenticated {
            settings.allow_unauthenticated = Some(Switch(true));
        }
        let dialects = self.others.adopt(settings, output)?;
        let socket_url = match &dialects.socket {
            Some(path) if dialects.socket_only => Some(format!("unix:{}", path.display())),
            _ => None,
        };
        let (_, server) = bind(settings, self.config(settings, dialects))?;
        let url = socket_url.unwrap_or_else(|| format!("http://{}", server.address()));
        let port = server.address().port();
        output.answer(&json!({ "url": url, "port": port }), |_| {
            vec![format!("Listening on {url}")]
        })?;
        server.run()
    }

    fn config(self, settings: &Settings, dialects: Dialects) -> Config {
        let mut config = Config::default();
        config.extension = Some(Box::new(dialects));
        // Without the team, since this server may be that team's own.
        config.machine = settings.machine();
        let listed = settings
            .allow_hosts
            .iter()
            .flat_map(|hosts| hosts.split([',', ' ']));
        config.allowed_hosts = if self.allow_hosts.is_empty() {
            listed.map(str::to_owned).collect()
        } else {
            self.allow_hosts
        };
        config.allowed_hosts.retain(|host| !host.is_empty());
        config.listen = self
            .listen
            .or_else(|| settings.listen.clone())
            .unwrap_or(config.listen);
        config.allow_unauthenticated = settings
            .allow_unauthenticated
            .is_some_and(|switch| switch.0);
        config.sleep_every = settings
            .sleep_every
            .map_or(config.sleep_every, |length| length.0);
        config.client_timeout = settings
            .client_timeout
            .map_or(config.client_timeout, |length| length.0);
        config.max_connections = settings
            .max_connections
            .map_or(config.max_connections, Into::into);
        config.max_waiting = settings.max_waiting.unwrap_or(config.max_waiting);
        config.log_requests = settings
            .log_requests
            .map_or(config.log_requests, |switch| switch.0);
        config.log = Box::new(std::io::stderr());
        config
    }
}

/// Opens the store and takes the port.
pub(super) fn bind(settings: &Settings, mut config: Config) -> Result<(Engine, Server)> {
    let options = session::options_for_commands(settings)?;
    let embedder = options.embedder.clone();
    let engine = Engine::open(settings.db()?, options)?;
    let settings = settings.clone();
    config.hook_health = Box::new(move || crate::hooks::health(&settings));
    let server = Server::bind(engine.clone(), config)?;
    server.stop_on_signals()?;
    std::panic::set_hook(Box::new(|panic| {
        // The usual message may quote a memory.
        let line = json!({ "event": "panic", "at": panic.location().map(ToString::to_string) });
        let _ = writeln!(std::io::stderr(), "{line}");
    }));
    if let Some(embedder) = embedder {
        // Loads the model, so that the first query does not wait for it.
        std::thread::spawn(move || {
            if let Err(cause) = embedder.embed(&["Good morning."], Purpose::Query) {
                let line = json!({ "event": "model_unavailable", "cause": cause.to_string() });
                let _ = writeln!(std::io::stderr(), "{line}");
            }
        });
    }
    Ok((engine, server))
}

//! How a server is set up.

use std::io::Write;
use std::time::Duration;

/// How a server is set up. Start from the default and set what you need.
#[non_exhaustive]
pub struct Config {
    /// A host and port. With port 0 the system chooses one.
    pub listen: String,
    /// While the store has no token, serves anyone and not only this process's user, also beyond loopback.
    pub allow_unauthenticated: bool,
    /// Other names that the server is reached by, such as a reverse proxy's.
    pub allowed_hosts: Vec<String>,
    /// How often the spaces that changed are tidied up.
    pub sleep_every: Duration,
    /// How long a client may keep the server waiting.
    pub client_timeout: Duration,
    /// More connections than this are told to try again.
    pub max_connections: usize,
    /// More waiting reads than this are told to try again, and so are more writes.
    pub max_waiting: usize,
    /// Where the log goes, as JSON Lines.
    pub log: Box<dyn Write + Send>,
    /// Logs every request, and not only those that the server failed.
    pub log_requests: bool,
    /// Further routes, such as those of the systems that Heirloom replaces.
    pub extension: Option<Box<dyn crate::extension::Extension>>,
    /// Looks at the hooks on this machine, for the dashboard.
    pub hook_health: Box<dyn Fn() -> crate::HookHealth + Send + Sync>,
    /// The settings of those hooks, for showing what they give.
    pub machine: heirloom_agents::Machine,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:7411".into(),
            allow_unauthenticated: false,
            allowed_hosts: Vec::new(),
            sleep_every: Duration::from_secs(15 * 60),
            client_timeout: Duration::from_secs(30),
            max_connections: 512,
            max_waiting: 256,
            log: Box::new(std::io::sink()),
            log_requests: true,
            extension: None,
            hook_health: Box::new(crate::HookHealth::default),
            machine: heirloom_agents::Machine::default(),
        }
    }
}

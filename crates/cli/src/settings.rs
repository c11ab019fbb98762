//! Settings: a flag wins over a `HEIRLOOM_*` variable, which wins over the TOML file.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use etcetera::BaseStrategy;
use heirloom::encoding::decode;
use heirloom::{Error, ErrorCode, Key, Result};
pub use heirloom_agents::environment::{folders, variable};
use heirloom_agents::files::StoreFolder;
use heirloom_agents::hosts::openclaw::Audiences;
use heirloom_agents::{Project, Sharing, SpaceChoice, Spaces, Team};

use crate::arguments::{Global, Length};

/// Declares each setting once: its key in the file, and in capitals after `HEIRLOOM_`, its variable.
macro_rules! settings {
    ($($key:ident: $kind:ty,)+) => {
        /// What the user has set. `docs/settings.md` describes each.
        #[derive(Clone, Default)]
        pub struct Settings {
            $(pub $key: Option<$kind>,)+
            /// The file that was read, if there was one.
            pub file: Option<PathBuf>,
            /// A flag or a variable named the space, so agents use it alone. The file only names the personal one.
            pub is_space_chosen: bool,
            /// The space that the file names.
            pub own_space: Option<String>,
        }

        impl Settings {
            const KEYS: &[&str] = &[$(stringify!($key)),+];

            fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
                match key {
                    $(stringify!($key) => self.$key = Some(parse(value)?),)+
                    _ => return Err(format!("there is no such setting; the settings are {}", Self::KEYS.join(", "))),
                }
                Ok(())
            }
        }
    };
}

settings! {
    db: String,
    server: String,
    token: String,
    space: String,
    key: Key,
    key_file: PathBuf,
    lock_timeout: Length,
    model: String,
    model_dir: PathBuf,
    offline: Switch,
    hub_url: String,
    threads: std::num::NonZeroUsize,
    embedding_url: String,
    embedding_api_key: String,
    embedding_dimensions: std::num::NonZeroUsize,
    llm: String,
    llm_url: String,
    llm_api_key: String,
    llm_timeout: Length,
    fact_language: String,
    listen: String,
    allow_unauthenticated: Switch,
    allow_hosts: String,
    sleep_every: Length,
    client_timeout: Length,
    max_connections: std::num::NonZeroUsize,
    max_waiting: usize,
    log_requests: Switch,
    socket: PathBuf,
    open_spaces: String,
    evermemos_flat: Switch,
    neo4j_url: String,
    neo4j_database: String,
    neo4j_user: String,
    neo4j_password: String,
    working_cap: std::num::NonZeroUsize,
    working_ttl: Length,
    fading: crate::fading::CurveName,
    half_life: Length,
    relevance_weight: f64,
    recency_weight: f64,
    importance_weight: f64,
    hook_budget: usize,
    hook_deadline: Length,
    team_server: String,
    team_projects: String,
    share: Sharing,
}

/// Settings that may name a file, which in a settings file is relative to that file.
const PATH_KEYS: &[&str] = &["db", "key_file", "model_dir", "socket"];

impl Settings {
    pub fn load(flags: &Global) -> Result<Self> {
        let mut settings = Self::default();
        let named = flags
            .config
            .clone()
            .or_else(|| variable("HEIRLOOM_CONFIG").map(PathBuf::from));
        let usual = || {
            folders()
                .ok()
                .map(|folders| folders.config_dir().join("heirloom/config.toml"))
                .filter(|file| file.exists())
        };
        if let Some(file) = named.or_else(usual) {
            settings.read_file(&file)?;
            settings.file = Some(file);
            settings.own_space = settings.space.clone();
        }
        // A store that is named more directly wins over a server, as one store wins over another.
        if variable("HEIRLOOM_DB").is_some() {
            settings.server = None;
        }
        if variable("HEIRLOOM_KEY_FILE").is_some() {
            settings.key = None;
        }
        settings.read_variables()?;
        settings.db = flags
            .db
            .clone()
            .map(|db| expand_home("db", db))
            .or(settings.db);
        let project = flags.project.then(|| Project::of(Path::new(".")).space());
        let chosen = flags.space.clone().or(project);
        settings.is_space_chosen = chosen.is_some() || variable("HEIRLOOM_SPACE").is_some();
        settings.space = chosen.or(settings.space);
        if flags.server.is_some() || flags.db.is_some() {
            settings.server = flags.server.clone();
        }
        settings.token = flags.token.clone().or(settings.token);
        settings.model = flags.model.clone().or(settings.model);
        if flags.offline {
            settings.offline = Some(Switch(true));
        }
        Ok(settings)
    }

    pub fn read_variables(&mut self) -> Result<()> {
        for key in Self::KEYS {
            let name = format!("HEIRLOOM_{}", key.to_uppercase());
            if let Some(value) = variable(&name) {
                self.set(key, &expand_home(key, value))
                    .map_err(|cause| bad_setting(&name, cause))?;
            }
        }
        Ok(())
    }

    /// Sets one as a program's argument gives it.
    pub fn set_given(&mut self, key: &str, value: &str) -> Result<()> {
        self.set(key, &expand_home(key, value.to_owned()))
            .map_err(|cause| Error::invalid(key, format_args!("is not usable: {cause}")))
    }

    pub fn space(&self) -> &str {
        self.space.as_deref().unwrap_or("default")
    }

    /// The spaces that get what is true of the user everywhere, whichever space this command works on.
    pub fn personal_spaces(&self) -> Vec<String> {
        let in_openclaw = Audiences::load()
            .ok()
            .and_then(|audiences| audiences.plugin.user);
        [self.own_space.as_deref().unwrap_or("default").to_owned()]
            .into_iter()
            .chain(in_openclaw)
            .collect()
    }

    pub fn space_choice(&self) -> SpaceChoice {
        SpaceChoice {
            name: self.space().to_owned(),
            is_only: self.is_space_chosen,
        }
    }

    /// The spaces that an agent uses in a folder.
    pub fn spaces(&self, folder: &Path) -> Spaces {
        self.space_choice().spaces(folder)
    }

    pub fn store_folder(&self) -> Result<StoreFolder> {
        StoreFolder::of(&self.db()?, self.key())
    }

    /// What hooks run with, without the team.
    pub fn machine(&self) -> heirloom_agents::Machine {
        heirloom_agents::Machine {
            store: self.store_folder().ok(),
            personal: self.own_space.as_deref().unwrap_or("default").to_owned(),
            team: None,
            budget: self.hook_budget,
        }
    }

    pub fn team(&self) -> Result<Option<Team>> {
        let Some(url) = self.team_server.as_ref().or(self.server.as_ref()) else {
            return Ok(None);
        };
        let sharing = self.share.unwrap_or(Sharing::Facts);
        let mut team = Team::new(url, self.token.as_deref(), sharing, self.store_folder()?)?;
        team.only_projects(self.team_projects.as_deref());
        team.has_personal_space |= self.server.as_ref() == Some(url);
        Ok(Some(team))
    }

    pub fn db(&self) -> Result<PathBuf> {
        self.db.as_ref().map_or_else(
            || Ok(folders()?.data_dir().join("heirloom/memory.db")),
            |db| Ok(db.into()),
        )
    }

    /// For a command that opens the store in its own way.
    pub fn local_db(&self, command: &str) -> Result<PathBuf> {
        if self.server.is_some() {
            Err(crate::session::not_through_a_server(command))
        } else {
            self.db()
        }
    }

    /// The store's key, if one is set.
    pub fn key(&self) -> Result<Option<Key>> {
        if self.key.is_some() {
            return Ok(self.key.clone());
        }
        let Some(file) = &self.key_file else {
            return Ok(None);
        };
        let fault = |cause: &dyn Display| {
            Error::new(
                ErrorCode::Unavailable,
                format!("cannot use the key file {}: {cause}", file.display()),
            )
        };
        let text = decode(&std::fs::read(file).map_err(|cause| fault(&cause))?).unwrap_or_default();
        text.parse().map(Some).map_err(|cause| fault(&cause))
    }

    pub fn model_dir(&self) -> Result<PathBuf> {
        self.model_dir
            .clone()
            .map_or_else(|| Ok(folders()?.cache_dir().join("heirloom/models")), Ok)
    }

    fn read_file(&mut self, file: &Path) -> Result<()> {
        let fault = |cause: &dyn Display| bad_setting(&file.display().to_string(), cause);
        let text = read_text(file).map_err(|cause| fault(&cause))?;
        let table: toml::Table = text.parse().map_err(|cause: toml::de::Error| {
            // The parser's own message quotes the line, which may hold a key.
            let line = cause
                .span()
                .and_then(|span| text.get(..span.start))
                .map_or(1, |before| before.split('\n').count());
            fault(&format_args!("line {line}: {}", cause.message()))
        })?;
        for (key, value) in table {
            let value = match value {
                toml::Value::String(text) => Ok(resolve_path(&key, expand_home(&key, text), file)),
                toml::Value::Integer(number) => Ok(number.to_string()),
                toml::Value::Float(number) => Ok(number.to_string()),
                toml::Value::Boolean(flag) => Ok(flag.to_string()),
                _ => Err(
                    "expected text, a number, true or false; the file has no sections".to_owned(),
                ),
            };
            value
                .and_then(|value| self.set(&key, &value))
                .map_err(|cause| fault(&format_args!("`{key}`: {cause}")))?;
        }
        Ok(())
    }
}

/// On or off, in the usual spellings.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Switch(pub bool);

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(Self(true)),
            "0" | "false" | "no" | "off" => Ok(Self(false)),
            _ => Err("expected true or false"),
        }
    }
}

fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value
        .trim()
        .parse()
        .map_err(|cause: T::Err| cause.to_string())
}

pub fn read_text(file: impl AsRef<Path>) -> std::io::Result<String> {
    decode(&std::fs::read(file)?).ok_or_else(|| std::io::Error::other("it is not UTF-8"))
}

/// No shell has seen a value that comes from a file or a host's settings.
fn expand_home(key: &str, value: String) -> String {
    match (value.strip_prefix("~/"), etcetera::home_dir()) {
        (Some(rest), Ok(home)) if key == "model" || PATH_KEYS.contains(&key) => {
            home.join(rest).display().to_string()
        }
        _ => value,
    }
}

fn resolve_path(key: &str, value: String, file: &Path) -> String {
    match file.parent() {
        Some(folder) if PATH_KEYS.contains(&key) && !value.contains("://") => {
            folder.join(value).display().to_string()
        }
        _ => value,
    }
}

fn bad_setting(place: &str, cause: impl Display) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!("bad settings in {place}: {cause}"),
    )
}

//! `serve --as`: another system's addresses and settings, under Heirloom's own.

mod variables;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use heirloom::{Error, ErrorCode, Result};
use heirloom_compat::{Dialect, Dialects};
use serde::Deserialize;

use self::variables::{Variables, read_settings};
use crate::output::Output;
use crate::settings::{Settings, Switch, variable};

/// What MemVault's own embedding service runs, and so does Heirloom by itself.
const MEMVAULT_MODEL: &str = "all-MiniLM-L6-v2";

#[derive(Args)]
#[command(next_help_heading = "Other systems' clients")]
pub struct ServeAs {
    /// Take this system's port, socket and settings
    #[arg(long = "as", value_name = "SYSTEM")]
    system: Option<System>,
    /// That system's settings [default: ethos.toml or .env]
    #[arg(long, value_name = "FILE", requires = "system")]
    as_config: Option<PathBuf>,
    /// Also answer Ethos's clients on this Unix socket [env: HEIRLOOM_SOCKET]
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// A space that their clients may use without a token although tokens exist; * is all (repeat for several)
    /// [env: HEIRLOOM_OPEN_SPACES]
    #[arg(long = "open-space", value_name = "NAME")]
    open_spaces: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum System {
    Ethos,
    Memvault,
    Evermemos,
}

/// Settings while another system's are added to them.
struct Adoption<'a> {
    settings: &'a mut Settings,
    dialects: Dialects,
    /// What the user should hear.
    notes: Vec<String>,
}

impl ServeAs {
    /// Also fills in what `settings` leaves open.
    pub fn adopt(&self, settings: &mut Settings, output: Output) -> Result<Dialects> {
        let mut dialects = Dialects::default();
        let listed = settings
            .open_spaces
            .iter()
            .flat_map(|names| names.split(','))
            .map(|name| name.trim().to_owned());
        dialects.open_spaces = if self.open_spaces.is_empty() {
            listed.collect()
        } else {
            self.open_spaces.clone()
        };
        dialects.socket = self.socket.clone().or(settings.socket.clone());
        dialects.space = settings.space().into();
        dialects.evermemos_flat = settings.evermemos_flat.is_some_and(|switch| switch.0);
        let mut adoption = Adoption {
            settings,
            dialects,
            notes: Vec::new(),
        };
        let file = self.as_config.as_deref();
        match self.system {
            Some(System::Ethos) => adoption.ethos(file, &Variables::load(None)?)?,
            Some(System::Memvault) => adoption.memvault(&Variables::load(file)?)?,
            Some(System::Evermemos) => adoption.evermemos(&Variables::load(file)?)?,
            None => {}
        }
        output.warn(adoption.notes);
        adoption.dialects.translates = adoption.settings.fact_language.is_some();
        Ok(adoption.dialects)
    }
}

impl Adoption<'_> {
    fn ethos(&mut self, file: Option<&Path>, variables: &Variables) -> Result<()> {
        // The parser's own message quotes the line, which may hold a password.
        let EthosFile {
            service,
            http,
            database,
            embedding,
            retrieval,
            consolidation,
        } = toml::from_str(&read_settings(file, "ethos.toml")?)
            .map_err(|cause| bad_setting("Ethos's file", cause.message()))?;
        self.dialects.own = Some(Dialect::Ethos);
        let socket = service
            .socket_path
            .or_else(|| variables.get("ETHOS_SOCKET"))
            .unwrap_or("/tmp/ethos.sock".into());
        self.dialects.socket = self
            .dialects
            .socket
            .take()
            .or(cfg!(unix).then(|| socket.into()));
        self.dialects.socket_only = http.enabled == Some(false);
        self.dialects.ethos_gate = retrieval
            .confidence_gate
            .unwrap_or(self.dialects.ethos_gate);
        self.listen(
            http.host,
            if self.dialects.socket_only {
                0
            } else {
                http.port.unwrap_or(8766)
            },
        );
        let interval = consolidation
            .interval_minutes
            .and_then(|minutes| format!("{minutes}m").parse().ok());
        self.settings.sleep_every = self.settings.sleep_every.or(interval);
        if database.url.is_some() {
            self.old_store(
                "Ethos's database",
                "heirloom import URL`, with the `url` under `[database]",
            );
        }
        if embedding
            .backend
            .is_some_and(|backend| backend.starts_with("gemini"))
            && self.settings.model.is_none()
        {
            self.notes
                .push("texts are embedded on this machine; to stay with Gemini, set HEIRLOOM_MODEL=gemini:NAME".into());
        }
        if self
            .settings
            .model
            .as_ref()
            .is_some_and(|model| model.starts_with("gemini:"))
            && self.settings.embedding_url.is_none()
        {
            self.settings.embedding_api_key = self
                .settings
                .embedding_api_key
                .take()
                .or_else(|| variables.get("GOOGLE_API_KEY"));
        }
        Ok(())
    }

    fn memvault(&mut self, variables: &Variables) -> Result<()> {
        let get = |name: &str| variables.get(&format!("MEMVAULT_{name}"));
        self.dialects.own = Some(Dialect::MemVault);
        self.listen(
            get("HOST"),
            parsed(variables, "MEMVAULT_PORT")?.unwrap_or(8002),
        );
        if let Some(types) = get("MEMORY_TYPES") {
            self.dialects.memvault_types = types
                .split([',', ' '])
                .filter(|name| !name.is_empty())
                .map(Into::into)
                .collect();
        }
        if get("DB_DSN").is_some() {
            self.old_store(
                "MemVault's database",
                "heirloom import URL`, with the URL in `MEMVAULT_DB_DSN",
            );
        }
        let url = get("EMBEDDING_URL");
        let model = get("EMBEDDING_MODEL").unwrap_or(MEMVAULT_MODEL.into());
        // The service on port 8001 is a part of MemVault, and stops with it.
        match url.filter(|url| !url.contains(":8001")) {
            _ if self.settings.model.is_some() => {}
            Some(url) => {
                self.settings.model = Some(format!("openai:{model}"));
                self.settings.embedding_url = Some(url);
            }
            None => {
                self.settings.model = Some(model).filter(|model| !model.ends_with(MEMVAULT_MODEL))
            }
        }
        let translates =
            parsed::<Switch>(variables, "MEMVAULT_TRANSLATION")?.is_some_and(|switch| switch.0);
        if translates
            || ["LLM_BASE_URL", "LLM_MODEL", "LLM_API_KEY"]
                .into_iter()
                .any(|name| get(name).is_some())
        {
            let url = get("LLM_BASE_URL").unwrap_or("http://127.0.0.1:11434/v1".into());
            self.llm(
                &get("LLM_MODEL").unwrap_or("qwen2.5:3b".into()),
                url,
                get("LLM_API_KEY"),
            );
        }
        if translates {
            self.settings
                .fact_language
                .get_or_insert(get("TRANSLATION_LANG").unwrap_or("Chinese".into()));
        }
        Ok(())
    }

    fn evermemos(&mut self, variables: &Variables) -> Result<()> {
        self.dialects.own = Some(Dialect::EverMemOs);
        self.listen(
            variables.get("MEMSYS_HOST"),
            parsed(variables, "MEMSYS_PORT")?.unwrap_or(1995),
        );
        if let (Some(model), Some(url)) =
            (variables.get("LLM_MODEL"), variables.get("LLM_BASE_URL"))
        {
            self.llm(&model, url, variables.get("LLM_API_KEY"));
        }
        if variables.get("MONGODB_HOST").is_some() {
            self.old_store(
                "EverMemOS's MongoDB",
                "heirloom import FILE` on what you get from `mongoexport",
            );
        }
        Ok(())
    }

    /// The `listen` of Heirloom's settings file is for its own server, so only the variable wins here.
    fn listen(&mut self, host: Option<String>, port: u16) {
        if variable("HEIRLOOM_LISTEN").is_some() {
            return;
        }
        let is_meant = self
            .settings
            .allow_unauthenticated
            .is_some_and(|switch| switch.0)
            || !self.dialects.open_spaces.is_empty();
        let host = match host.as_deref().unwrap_or("127.0.0.1") {
            all @ ("0.0.0.0" | "::") if !is_meant => {
                let how = "add --allow-unauthenticated or, once tokens exist, --open-space";
                self.notes.push(format!(
                    "the old settings name the host {all}, which needs your consent: {how}"
                ));
                "127.0.0.1"
            }
            host => host,
        };
        self.settings.listen = Some(if host.contains(':') {
            format!("[{host}]:{port}")
        } else {
            format!("{host}:{port}")
        });
    }

    fn llm(&mut self, model: &str, url: String, key: Option<String>) {
        let settings = &mut *self.settings;
        if settings.llm.is_none() {
            settings.llm = Some(format!("openai:{model}"));
            settings.llm_url = Some(url);
            settings.llm_api_key = key;
        }
    }

    fn old_store(&mut self, store: &str, command: &str) {
        self.notes.push(format!(
            "{store} is left untouched; to bring its memories along, run once `{command}`"
        ));
    }
}

fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(
    variables: &Variables,
    name: &str,
) -> Result<Option<T>> {
    variables
        .get(name)
        .map(|value| {
            value
                .trim()
                .parse()
                .map_err(|cause| bad_setting(name, cause))
        })
        .transpose()
}

fn bad_setting(place: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!("bad settings in {place}: {cause}"),
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EthosFile {
    service: EthosSection,
    http: EthosSection,
    database: EthosSection,
    embedding: EthosSection,
    retrieval: EthosSection,
    consolidation: EthosSection,
}

/// The keys that Heirloom reads, of any section.
#[derive(Default, Deserialize)]
struct EthosSection {
    socket_path: Option<String>,
    enabled: Option<bool>,
    host: Option<String>,
    port: Option<u16>,
    url: Option<String>,
    backend: Option<String>,
    confidence_gate: Option<f64>,
    interval_minutes: Option<u32>,
}

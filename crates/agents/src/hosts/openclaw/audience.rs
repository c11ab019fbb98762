//! Chooses a chat's spaces from its audience, for live turns and for imports. If the audience is unknown, memory is
//! off.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::LazyLock;

use heirloom::transcript::{ChatOrigin, Destination};
use heirloom::{Error, ErrorCode, Result};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::plugin::PluginSettings;
use crate::Spaces;

const OWNER: &str = "owner";
/// Only someone who is signed in to the gateway reaches these.
const LOCAL_CHANNELS: [&str; 3] = ["webchat", "tui", "cli"];
const LONGEST_NAME_BYTES: usize = 200;
static WITHOUT_MEMORY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|:)incognito-|^(subagent|cron|hook|acp|internal[^:]*)(:|$)"));
static CHAT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:([^:]+):(?:[^:]+:)??)??(direct|dm|group|channel):(.+?)(?::(?:thread|topic):.*)?$")
});
static API_USER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(openai|openresponses)-user:(.+)$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is a valid pattern")
}

/// The spaces and the speaker of a chat.
pub struct Audience {
    /// There is a personal space only where nobody but the owner is listening.
    pub spaces: Spaces,
    /// Who "I" is, in a group.
    pub speaker: Option<String>,
}

#[derive(Clone)]
pub struct Audiences {
    pub plugin: PluginSettings,
    /// The session that all direct chats share, unless groups are routed there too.
    main_session: Option<String>,
}

impl Audiences {
    /// From OpenClaw's settings and what `setup` left beside the plugin. Either may be missing.
    pub fn load() -> Result<Self> {
        let (config_file, launch_file) = super::settings_files()?;
        let config = read(&config_file)?;
        let launch = read(&launch_file)?;
        let entry = &config["plugins"]["entries"]["heirloom"];
        let parts = [
            &config,
            &config["session"],
            &config["bindings"],
            &config["plugins"],
            &config["plugins"]["entries"],
        ];
        if parts
            .into_iter()
            .chain([entry, &entry["config"]])
            .any(|part| part.get("$include").is_some())
        {
            return Err(unusable(
                &config_file,
                "`$include` hides the settings of its sessions or of the plugin",
            ));
        }
        let chosen = Option::<PluginSettings>::deserialize(&entry["config"]);
        let mut plugin = chosen
            .map_err(|cause| unusable(&config_file, cause))?
            .unwrap_or_default();
        plugin.user = plugin.user.or(launch["user"].as_str().map(str::to_owned));
        Ok(Self::new(plugin, &config))
    }

    /// `config` is OpenClaw's own settings, of which `session` and `bindings` count.
    pub(super) fn new(plugin: PluginSettings, config: &Value) -> Self {
        let mut routes = config["bindings"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([config]);
        let has_groups = routes.any(|route| route["session"]["groupScope"] == "main");
        let main_key = config["session"]["mainKey"].as_str().unwrap_or("main");
        let main_session = (!has_groups).then(|| main_key.to_lowercase());
        Self {
            plugin,
            main_session,
        }
    }

    /// The audience, or the reason why there is no memory here.
    pub(super) fn audience(&self, origin: ChatOrigin) -> Result<Audience, &'static str> {
        let (agent, session) = agent_and_session(origin.session)
            .ok_or("this is an incognito chat, or background work")?;
        let (chat, speaker) = self
            .chat(session, origin)
            .ok_or("the chat's audience is unknown")?;
        let user = self.plugin.user.as_deref().unwrap_or("default");
        let spaces = Spaces {
            main: space_name(agent, &chat),
            personal: (chat == OWNER).then(|| user.to_owned()),
        };
        Ok(Audience { spaces, speaker })
    }

    pub fn destination(&self, origin: ChatOrigin, is_users: bool) -> Destination {
        match self.audience(origin) {
            Ok(audience) if is_users || self.plugin.capture_strategy != "user_only" => {
                Destination::Chat {
                    space: audience.spaces.main,
                    speaker: if is_users { audience.speaker } else { None },
                    tags: self.plugin.tags.clone(),
                }
            }
            _ => Destination::Nowhere,
        }
    }

    /// The end of the space's name and, in a group, the speaker. Nothing where the audience is not known.
    fn chat(&self, session: &str, origin: ChatOrigin) -> Option<(String, Option<String>)> {
        let channel = origin
            .channel
            .filter(|channel| !LOCAL_CHANNELS.contains(channel));
        let sender = channel
            .zip(origin.sender)
            .map(|(channel, sender)| format!("{channel}:{sender}"));
        let direct = |account: &str| Some((self.direct_chat(account), None));
        if let Some(parts) = CHAT.captures(session) {
            let own_channel = parts.get(1).map(|name| name.as_str()).or(channel);
            let peer = &parts[3];
            let address = format!("{}:{peer}", own_channel.unwrap_or("unknown"));
            if matches!(&parts[2], "direct" | "dm") {
                return direct(&sender.unwrap_or(address));
            }
            let named = sender.map(|sender| {
                self.person_of(&sender)
                    .map_or(sender.to_lowercase(), str::to_owned)
            });
            let speaker = named
                .unwrap_or_else(|| if channel.is_some() { "unknown" } else { OWNER }.to_owned());
            return Some((format!("group:{address}"), Some(speaker)));
        }
        if let Some(parts) = API_USER.captures(session) {
            return direct(&format!("{}:{}", &parts[1], &parts[2]));
        }
        let is_main = session.split(":thread:").next() == self.main_session.as_deref();
        match (origin.channel, origin.sender, channel) {
            (None, Some(_), _) => None,
            (_, _, None) => Some((OWNER.to_owned(), None)),
            _ if is_main => direct(&sender?),
            _ => None,
        }
    }

    fn direct_chat(&self, account: &str) -> String {
        match self.person_of(account) {
            Some(OWNER) => OWNER.to_owned(),
            Some(person) => format!("person:{person}"),
            None => format!("direct:{}", account.to_lowercase()),
        }
    }

    fn person_of(&self, account: &str) -> Option<&str> {
        let is_it = |other: &String| other.to_lowercase() == account.to_lowercase();
        self.plugin
            .links
            .iter()
            .find(|(_, accounts)| accounts.iter().any(is_it))
            .map(|(person, _)| person.as_str())
    }
}

/// Nothing for an incognito chat or background work.
pub fn agent_and_session(key: &str) -> Option<(&str, &str)> {
    let parts = key
        .strip_prefix("agent:")
        .and_then(|rest| rest.split_once(':'));
    Some(parts.unwrap_or(("main", key))).filter(|(_, session)| !WITHOUT_MEMORY.is_match(session))
}

/// Whether the space is the owner's. Only the owner's own chats can give facts about the owner.
pub fn is_owners(space: &str) -> bool {
    space
        .strip_prefix("openclaw:")
        .and_then(|rest| rest.split_once(':'))
        .is_some_and(|(_, chat)| chat == OWNER)
}

fn space_name(agent: &str, chat: &str) -> String {
    let name = format!("openclaw:{agent}:{chat}");
    if name.len() <= LONGEST_NAME_BYTES
        && !name.contains(|char: char| char.is_control() || char.is_whitespace())
    {
        return name;
    }
    Sha256::digest(&name)[..16]
        .iter()
        .fold("openclaw:#".to_owned(), |name, byte| {
            format!("{name}{byte:02x}")
        })
}

fn read(file: &Path) -> Result<Value> {
    match std::fs::read_to_string(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Value::Null),
        Err(cause) => Err(unusable(file, cause)),
        Ok(text) if text.trim().is_empty() => Ok(Value::Null),
        Ok(text) => json5::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| unusable(file, cause)),
    }
}

fn unusable(file: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!(
            "cannot tell whose chats are whose from {}: {cause}",
            file.display()
        ),
    )
    .with_hint("fix it, or name a plain copy of it in OPENCLAW_CONFIG_PATH")
}

//! Arguments that several commands share.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use heirloom::{Filter, Kind, Role, Time};
use serde_json::Value;

/// Flags that every command takes.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The store: a file or a postgres:// URL [env: HEIRLOOM_DB] [default: in your data folder]
    #[arg(long, global = true, value_name = "FILE")]
    pub db: Option<String>,
    /// Use this server instead of a store [env: HEIRLOOM_SERVER]
    #[arg(long, global = true, value_name = "URL", conflicts_with = "db")]
    pub server: Option<String>,
    /// The token for the server; prefer the variable, since other users can see flags [env: HEIRLOOM_TOKEN]
    #[arg(long, global = true, value_name = "TOKEN")]
    pub token: Option<String>,
    /// The space to use [env: HEIRLOOM_SPACE] [default: default]
    #[arg(long, global = true, value_name = "NAME")]
    pub space: Option<String>,
    /// Use the space of the current folder's project
    #[arg(long, global = true, conflicts_with = "space")]
    pub project: bool,
    /// The embedding model: a name, a folder, openai:NAME, ollama:NAME, gemini:NAME or none [env: HEIRLOOM_MODEL]
    #[arg(long, global = true, value_name = "MODEL")]
    pub model: Option<String>,
    /// Never download a model [env: HEIRLOOM_OFFLINE]
    #[arg(long, global = true)]
    pub offline: bool,
    /// The settings file [env: HEIRLOOM_CONFIG]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print one JSON object, for a script
    #[arg(long, global = true)]
    pub json: bool,
}

/// Flags that narrow a read.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    /// Only this kind: episode, fact, note or working (repeat to allow several)
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    kinds: Vec<Kind>,
    /// Only from this role: user, assistant, tool or system (repeat for any of several)
    #[arg(long = "role", value_name = "ROLE", value_delimiter = ',')]
    roles: Vec<Role>,
    /// Only with this agent
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only in this thread
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Only said by this speaker
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// Only written with this person's token
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Only with this tag (repeat to require several)
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only with this value in its metadata (repeat for all of several keys, or any of one key's values)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    metadata: Vec<(String, String)>,
    /// Only said at this time or later
    #[arg(long, value_name = "TIME")]
    since: Option<Time>,
    /// Only said at this time or earlier; a bare date includes that day
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    until: Option<Time>,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        let mut filter = Self::default();
        filter.kinds = args.kinds;
        filter.agent = args.agent;
        filter.thread = args.thread;
        filter.speaker = args.speaker;
        filter.author = args.author;
        filter.tags = args.tags;
        filter.roles = args.roles;
        for (key, value) in args.metadata {
            let values = filter
                .metadata
                .entry(key)
                .or_insert(Value::Array(Vec::new()));
            if let Value::Array(values) = values {
                values.push(value.into());
            }
        }
        filter.since = args.since;
        filter.until = args.until;
        filter
    }
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

/// A time, where a bare date means the end of that day.
pub fn end_of(text: &str) -> Result<Time, heirloom::ParseTimeError> {
    let time: Time = text.parse()?;
    let is_bare_date = text.len() == "2026-01-31".len()
        && jiff::civil::Date::from_str(text).is_ok()
        && text.contains('-');
    Ok(if is_bare_date {
        Time::from_unix_micros(time.plus_seconds(24 * 60 * 60).unix_micros() - 1)
    } else {
        time
    })
}

/// A length of time, such as `90s`, `2h` or `3 weeks`. A bare number is seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Length(pub Duration);

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let from_span = || {
            // Months and years have no fixed length, so they are counted from some day.
            let duration = text
                .parse::<jiff::Span>()
                .ok()?
                .to_duration(jiff::civil::date(2001, 1, 1))
                .ok()?;
            Duration::try_from(duration).ok()
        };
        let duration = text
            .parse()
            .map(Duration::from_secs)
            .ok()
            .or_else(from_span);
        duration
            .filter(|duration| !duration.is_zero())
            .map(Self)
            .ok_or_else(|| "expected a length such as 90s, 2h or 7d".into())
    }
}

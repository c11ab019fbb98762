//! Parses a `postgres://` URL. Error messages never include a part that could be a password.

use std::collections::HashMap;
use std::error::Error as _;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::Config;
use postgres::config::Host;

use super::tls::Tls;
use crate::{Error, ErrorCode, Result};

pub(super) const DEFAULT_SCHEMA: &str = "heirloom";
const DEFAULT_POOL_SIZE: usize = 16;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the network may be silent before a connection is probed, or given up.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(30);
/// The parameters that the driver does not know.
const OWN_PARAMETERS: [&str; 9] = [
    "schema",
    "pool_size",
    "pgbouncer",
    "gssencmode",
    "ssl",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
];

/// Parameters that hosting providers add for other clients. They have no effect here, and the encoding is always UTF-8.
const IGNORED_PARAMETERS: [&str; 13] = [
    "client_encoding",
    "connection_limit",
    "fallback_application_name",
    "gssdelegation",
    "pool_mode",
    "pool_timeout",
    "prepareThreshold",
    "sslcompression",
    "sslsni",
    "statement_cache_size",
    "supa",
    "uselibpqcompat",
    "workaround",
];

pub(super) type Parameters = HashMap<&'static str, String>;

pub(super) struct Address {
    pub config: Config,
    pub tls: Tls,
    pub schema: String,
    pub pool_size: usize,
    /// The URL says that it leads to a pooler.
    pub names_pooler: bool,
    /// The timeout applies to each host separately.
    pub connect_timeout: Duration,
    /// The URL without its secrets.
    pub shown: String,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let (mut config, mut own) = split(url.trim())?;
        if own.get("gssencmode").is_some_and(|mode| mode == "require") {
            return Err(invalid("GSSAPI encryption is not supported")
                .with_hint("use `sslmode` instead of `gssencmode`"));
        }
        let is_on = |name| {
            own.get(name)
                .is_some_and(|value| !matches!(value.as_str(), "false" | "0"))
        };
        let names_pooler = is_on("pgbouncer");
        if is_on("ssl") {
            own.entry("sslmode").or_insert("require".into());
        }
        let schema = own
            .get("schema")
            .map_or(DEFAULT_SCHEMA, String::as_str)
            .to_owned();
        let is_plain = schema
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        if !is_plain || !(1..64).contains(&schema.len()) || schema.starts_with("pg_") {
            return Err(invalid(
                "`schema` must be up to 63 of a-z, 0-9 and _, and not start with pg_",
            ));
        }
        let pool_size = own
            .get("pool_size")
            .map_or(Some(DEFAULT_POOL_SIZE), |size| size.parse().ok());
        let pool_size = pool_size.filter(|size| (2..=1000).contains(size));
        let pool_size =
            pool_size.ok_or_else(|| invalid("`pool_size` must be a number from 2 to 1000"))?;
        let tls = Tls::new(&own)?;
        let connect_timeout = config
            .get_connect_timeout()
            .copied()
            .unwrap_or(CONNECT_TIMEOUT);
        config.ssl_mode(tls.mode).connect_timeout(connect_timeout);
        fill_defaults(&mut config);
        Ok(Self {
            shown: shown(&config, &schema),
            config,
            tls,
            schema,
            pool_size,
            names_pooler,
            connect_timeout,
        })
    }

    pub fn database(&self) -> &str {
        self.config
            .get_dbname()
            .or(self.config.get_user())
            .unwrap_or("NAME")
    }

    pub fn user(&self) -> &str {
        self.config.get_user().unwrap_or("USER")
    }
}

pub(super) fn invalid(fault: &str) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!("the PostgreSQL URL is not valid: {fault}"),
    )
}

/// Splits the URL's parameters into the driver's and our own.
fn split(url: &str) -> Result<(Config, Parameters)> {
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    let (authority, tail) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (path, query) = tail.split_once('?').unwrap_or((tail, ""));
    let malformed = |fault: &str| {
        invalid(fault).with_hint(
            "write postgres://USER:PASSWORD@HOST:5432/DATABASE, with / as %2F and ? as %3F",
        )
    };
    // A later `@` may end a password that holds a bare `/` or `?`.
    let cut_password =
        || malformed("it cannot be read, or its password holds a character that must be escaped");
    if path.contains('@') {
        return Err(cut_password());
    }
    let mut own = Parameters::new();
    let mut passed_on = Vec::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        match OWN_PARAMETERS.iter().find(|own| **own == key) {
            Some(key) => drop(own.insert(
                key,
                percent_decode_str(value).decode_utf8_lossy().into_owned(),
            )),
            None if IGNORED_PARAMETERS.contains(&key) => {}
            None => passed_on.push(pair.replace('@', "%40")),
        }
    }
    let authority =
        authority.replacen('@', "%40", authority.matches('@').count().saturating_sub(1));
    let config = format!("postgres://{authority}{path}?{}", passed_on.join("&")).parse::<Config>();
    let config = config.map_err(|cause| match cause.source() {
        Some(fault) if !query.contains('@') && !query.contains("password=") => {
            malformed(&fault.to_string())
        }
        _ => cut_password(),
    })?;
    Ok((config, own))
}

fn fill_defaults(config: &mut Config) {
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        config.host("localhost");
    }
    if config.get_application_name().is_none() {
        config.application_name("heirloom");
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(NETWORK_TIMEOUT);
    }
    if config.get_keepalives_idle() == Config::new().get_keepalives_idle() {
        config.keepalives_idle(NETWORK_TIMEOUT);
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_interval(NETWORK_TIMEOUT / 3);
    }
}

fn shown(config: &Config, schema: &str) -> String {
    let ports = config.get_ports();
    let hosts = config.get_hosts().iter().enumerate().map(|(index, host)| {
        let port = ports.get(index).or(ports.first()).unwrap_or(&5432);
        match host {
            Host::Tcp(name) if name.contains(':') => format!("[{name}]:{port}"),
            Host::Tcp(name) => format!("{name}:{port}"),
            #[cfg(unix)]
            Host::Unix(folder) => {
                format!("{}:{port}", folder.to_string_lossy().replace('/', "%2F"))
            }
        }
    });
    let hosts = hosts.collect::<Vec<_>>().join(",");
    let user = config
        .get_user()
        .map(|user| format!("{user}@"))
        .unwrap_or_default();
    let schema = if schema == DEFAULT_SCHEMA {
        String::new()
    } else {
        format!("?schema={schema}")
    };
    format!(
        "postgres://{user}{hosts}/{}{schema}",
        config.get_dbname().unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_its_password() {
        for (url, password, shown) in [
            (
                "postgres://ada:s3cr%2Ft@db/team",
                "s3cr/t",
                "postgres://ada@db:5432/team",
            ),
            (
                " POSTGRESQL://ada:s3@cr#t@db:6432/team\n",
                "s3@cr#t",
                "postgres://ada@db:6432/team",
            ),
            (
                "postgres://[::1]/t?password=s3@t&user=ada&schema=x",
                "s3@t",
                "postgres://ada@[::1]:5432/t?schema=x",
            ),
        ] {
            let address = Address::parse(url).unwrap();
            assert!(crate::store::is_postgres_url(url));
            assert_eq!(
                (address.config.get_password().unwrap(), &*address.shown),
                (password.as_bytes(), shown)
            );
        }
    }

    #[test]
    fn the_parameters_of_hosted_databases_are_accepted() {
        let query = "pgbouncer=true&supa=base-pooler.x&gssencmode=disable&client_encoding=utf8&connection_limit=1&ssl=true";
        let address = Address::parse(&format!("postgres://ada@db:6543/team?{query}")).unwrap();
        assert!(address.names_pooler);
        assert_eq!(address.tls.mode, postgres::config::SslMode::Require);
    }

    #[test]
    fn a_faulty_url_is_refused_without_its_password() {
        for url in [
            "postgres://ada:vex/moor@db/team",
            "postgres://ada:12/vexmoor@db/team",
            "postgres://ada:12?vex=moor@db/team",
            "postgres://ada:vexmoor@db:port/team",
            "postgres://db/team?password=a&vex=moor",
            "postgres://ada:vexmoor@db/team?sslmode=sure",
            "postgres://ada:vexmoor@db/team?schema=a;b",
            "postgres://ada:vexmoor@db/team?pool_size=0",
            "postgres://ada:vexmoor@db/team?gssencmode=require",
        ] {
            let error = Address::parse(url).err().unwrap();
            assert_eq!(error.code, ErrorCode::InvalidInput, "{url}");
            assert!(
                !error.to_string().contains("vex") && !error.to_string().contains("moor"),
                "{error}"
            );
        }
    }
}

//! The HTTP dialects of the systems that Heirloom replaces.
//!
//! Every server has all their routes, also under a prefix such as `/memvault`. The route determines the format of an
//! error, and `Dialects::own` determines the format of `/health`.

pub(crate) mod client;
pub(crate) mod fields;

use std::path::PathBuf;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use heirloom::{Error, ErrorCode};
use heirloom_server::extension::{App, Extension, Failure, Json, Pending};
use serde_json::Value;
use tokio::task::JoinSet;

use crate::ethos::socket::Socket;
use crate::{ethos, evermemos, memvault};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// A system whose clients the server answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Ethos 0.1.
    Ethos,
    /// MemVault 1.0.
    MemVault,
    /// EverMemOS's API, as it was before and after 13 April 2026.
    EverMemOs,
}

/// How the other systems' clients are served. Start from the default and set what you need.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialects {
    /// The system whose `/health` the server gives. Without one, it gives the fields of all.
    pub own: Option<Dialect>,
    /// The space of Ethos's and EverMemOS's clients, and of MemVault's user `default`.
    pub space: String,
    /// The spaces that these clients may use without a token although tokens exist. `*` is all.
    pub open_spaces: Vec<String>,
    /// Where Ethos's Unix socket is made, if anywhere.
    pub socket: Option<PathBuf>,
    /// Serves the socket and no HTTP.
    pub socket_only: bool,
    /// Ethos's results that score less are left out.
    pub ethos_gate: f64,
    /// The types that MemVault's new items may have.
    pub memvault_types: Vec<String>,
    /// What MemVault's `/health` says of translation.
    pub translates: bool,
    /// EverMemOS's search gives one flat list to every client, and not only to those known to read one.
    pub evermemos_flat: bool,
}

impl Default for Dialects {
    fn default() -> Self {
        Self {
            own: None,
            space: "default".into(),
            open_spaces: Vec::new(),
            socket: None,
            socket_only: false,
            ethos_gate: 0.12,
            memvault_types: vec!["event".into(), "knowledge".into()],
            translates: false,
            evermemos_flat: false,
        }
    }
}

const PREFIXES: [(&str, Dialect); 3] = [
    ("/ethos", Dialect::Ethos),
    ("/memvault", Dialect::MemVault),
    ("/evermemos", Dialect::EverMemOs),
];

impl Dialects {
    pub(crate) fn of(app: &App) -> &Self {
        app.extension()
            .expect("these routes are served only as the extension")
    }
}

impl Extension for Dialects {
    fn routes(&self) -> Router<App> {
        PREFIXES
            .into_iter()
            .fold(Router::new(), |router, (prefix, dialect)| {
                let health = get(move |State(app): State<App>| dialect.health(app));
                router
                    .merge(dialect.routes())
                    .nest(prefix, dialect.routes().route("/health", health))
            })
    }

    fn health(&self, app: App) -> Pending<Response> {
        Box::pin(health(app))
    }

    fn not_found(&self, app: &App, uri: &Uri) -> Option<Response> {
        let dialect = match Dialect::of(uri) {
            Some(dialect) => dialect,
            None if uri.path().starts_with("/v1/") => return None,
            None => self.own?,
        };
        let error = Error::new(ErrorCode::NotFound, "Not Found");
        Some(dialect.refuse(app, uri, error.into()))
    }

    fn refuse(&self, app: &App, uri: &Uri, failure: Failure) -> Response {
        match Dialect::of(uri) {
            Some(dialect) => dialect.refuse(app, uri, failure),
            None => failure.into_response(),
        }
    }

    fn listen(&self, app: &App, most: usize) -> heirloom::Result<Option<Pending<JoinSet<()>>>> {
        let Some(path) = &self.socket else {
            return Ok(None);
        };
        let socket = Socket::bind(path)?;
        Ok(Some(Box::pin(socket.accept(app.clone(), most))))
    }

    fn serves_http(&self) -> bool {
        !self.socket_only
    }
}

async fn health(app: App) -> Response {
    if let Some(dialect) = Dialects::of(&app).own {
        return dialect.health(app).await;
    }
    // Ethos's fields come last, so that its `status` and `version` take precedence.
    let bodies = [
        memvault::routes::health(&app),
        evermemos::routes::health(&app),
        ethos::routes::health(&app),
    ];
    let mut fields: Value = bodies
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    fields["service"] = "heirloom".into();
    fields["version"] = env!("CARGO_PKG_VERSION").into();
    Json(fields).into_response()
}

impl Dialect {
    fn of(uri: &Uri) -> Option<Self> {
        match uri.path() {
            "/version" | "/search" | "/ingest" | "/consolidate" => Some(Self::Ethos),
            "/memorize" | "/retrieve" | "/decay" | "/stats" | "/categories" => Some(Self::MemVault),
            path if path.starts_with("/api/v0") || path.starts_with("/api/v1") => {
                Some(Self::EverMemOs)
            }
            path => PREFIXES
                .into_iter()
                .find(|(prefix, _)| path.starts_with(prefix))
                .map(|(_, dialect)| dialect),
        }
    }

    fn routes(self) -> Router<App> {
        let routes = match self {
            Self::Ethos => ethos::routes::routes(),
            Self::MemVault => memvault::routes::routes(),
            Self::EverMemOs => evermemos::routes::routes(),
        };
        routes.method_not_allowed_fallback(async move |State(app): State<App>, uri: Uri| {
            let failure = Failure::from(Error::new(ErrorCode::InvalidInput, "Method Not Allowed"));
            let failure = failure.with_status(StatusCode::METHOD_NOT_ALLOWED);
            self.refuse(&app, &uri, failure)
        })
    }

    async fn health(self, app: App) -> Response {
        match self {
            Self::Ethos => ethos::routes::checked_health(app).await,
            Self::MemVault => Json(memvault::routes::health(&app)).into_response(),
            Self::EverMemOs => Json(evermemos::routes::health(&app)).into_response(),
        }
    }

    fn refuse(self, app: &App, uri: &Uri, failure: Failure) -> Response {
        match self {
            Self::Ethos => ethos::routes::refuse(failure),
            Self::MemVault => memvault::routes::refuse(failure),
            Self::EverMemOs => evermemos::routes::refuse(app, uri, failure),
        }
    }
}

/// As Python and chrono write a time: in UTC, with `+00:00`, and with `separator` after the day.
pub(crate) fn iso_time(time: heirloom::Time, separator: &str) -> String {
    let micros = time.unix_micros().rem_euclid(1_000_000);
    let seconds = heirloom::Time::from_unix_micros(time.unix_micros() - micros)
        .to_string()
        .replace('T', separator);
    let fraction = if micros == 0 {
        String::new()
    } else {
        format!(".{micros:06}")
    };
    format!("{}{fraction}+00:00", seconds.trim_end_matches('Z'))
}

//! JSON over HTTP, with retries. Shared by Heirloom's own crates; not a stable interface.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, HeaderValue, Uri};

use crate::net;

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// A service that asks for a longer wait is reported as unavailable instead.
pub(crate) const MAX_WAIT: Duration = Duration::from_secs(65);
const MAX_REPLY_BYTES: u64 = 256 << 20;
const MAX_DETAIL_CHARS: usize = 300;

/// An API key, and how it is sent.
#[derive(Clone, Copy)]
pub enum Auth<'a> {
    /// There is no key.
    None,
    /// As `Authorization: Bearer`.
    Bearer(&'a str),
    /// A header's name, and the key.
    Header(&'static str, &'a str),
}

/// How long to keep trying.
#[derive(Debug, Clone, Copy)]
pub struct Retries {
    /// The timeout of each attempt.
    pub timeout: Duration,
    /// Attempts after the first.
    pub retries: u32,
    /// The deadline for all attempts, including the waits between them.
    pub deadline: Option<Instant>,
}

impl Retries {
    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        })
    }
}

/// Why a request failed. The message names the cause and the next step, and never holds the key.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct HttpError {
    /// `None` if there was no answer, or one that could not be read.
    pub status: Option<u16>,
    /// The service's own name for the error, if it gives one.
    pub code: Option<String>,
    /// The cause and the next step.
    pub message: String,
}

struct Failure {
    error: HttpError,
    retry: Retry,
}

enum Retry {
    Never,
    BackOff,
    After(Duration),
}

/// A client for `url` that leaves statuses to the caller. It follows no redirect, which could carry a key or a text to
/// another host.
pub fn agent(url: &str, proxy: Option<&str>) -> Result<Agent, String> {
    Ok(net::config(url, proxy)?.max_redirects(0).build().into())
}

/// The scheme, host and port of `url`, for messages.
pub fn origin(url: &str) -> String {
    net::origin(url)
}

/// Posts to one URL.
pub struct JsonClient {
    url: String,
    key: String,
    /// Bad settings are reported by each request.
    connection: Result<Connection, String>,
}

struct Connection {
    agent: Agent,
    auth: Vec<(&'static str, HeaderValue)>,
}

impl JsonClient {
    /// Posts to `path` under `base_url`. A base that is only a host gets `default_prefix`, such as `/v1`; one that
    /// already ends in `path` is used as it is.
    pub fn new(
        base_url: &str,
        default_prefix: &str,
        path: &str,
        auth: Auth,
        proxy: Option<&str>,
    ) -> Self {
        let url = join(base_url.trim(), default_prefix, path);
        let key = match auth {
            Auth::None => "",
            Auth::Bearer(key) | Auth::Header(_, key) => key.trim(),
        };
        let headers = match auth {
            Auth::Bearer(_) if !key.is_empty() => {
                let mut headers = vec![("authorization", format!("Bearer {key}"))];
                // Azure takes a key in a header of its own, and only an Entra token as a bearer.
                if is_azure(&url) && !key.starts_with("eyJ") {
                    headers.push(("api-key", key.to_owned()));
                }
                headers
            }
            Auth::Header(name, _) if !key.is_empty() => vec![(name, key.to_owned())],
            _ => Vec::new(),
        };
        let connection = agent(&url, proxy).and_then(|agent| {
            let mut auth = Vec::new();
            for (name, value) in headers {
                auth.push((name, secret_header(&value, "the API key")?));
            }
            Ok(Connection { agent, auth })
        });
        Self {
            url,
            key: key.to_owned(),
            connection,
        }
    }

    /// The service's scheme, host and port, for messages.
    pub fn origin(&self) -> String {
        net::origin(&self.url)
    }

    /// Sends `body`, and retries after transient failures.
    pub fn post<Reply: DeserializeOwned>(
        &self,
        body: &Value,
        retries: Retries,
    ) -> Result<Reply, HttpError> {
        let connection = self
            .connection
            .as_ref()
            .map_err(|cause| self.error(None, format!("cannot be used: {cause}")))?;
        let body = body.to_string();
        let mut attempt = 0;
        let reply = loop {
            let Failure { error, retry } =
                match self.send(connection, &body, retries.timeout.min(retries.time_left())) {
                    Ok(reply) => break reply,
                    Err(failure) => failure,
                };
            let wait = match retry {
                Retry::Never => return Err(error),
                Retry::BackOff => backoff(attempt),
                Retry::After(wait) => wait,
            };
            if attempt == retries.retries || wait > MAX_WAIT.min(retries.time_left() / 4) {
                return Err(error);
            }
            std::thread::sleep(wait);
            attempt += 1;
        };
        serde_json::from_slice(&reply).map_err(|error| {
            let detail = self.shorten(&error_message(&reply).unwrap_or_else(|| error.to_string()));
            self.error(
                None,
                format!("sent an unexpected reply ({detail}); check the service's address"),
            )
        })
    }

    fn send(
        &self,
        connection: &Connection,
        body: &str,
        timeout: Duration,
    ) -> Result<Vec<u8>, Failure> {
        let request = connection
            .agent
            .post(&self.url)
            .config()
            .timeout_global(Some(timeout))
            .build();
        let mut request = request.content_type("application/json");
        for (name, value) in &connection.auth {
            request = request.header(*name, value);
        }
        let (head, body) = request
            .send(body)
            .map_err(|error| self.unanswered(&error))?
            .into_parts();
        let reply = body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        if head.status.is_success() {
            return reply.map_err(|error| self.unanswered(&error));
        }
        Err(self.refused(
            head.status.as_u16(),
            &head.headers,
            &reply.unwrap_or_default(),
        ))
    }

    fn unanswered(&self, error: &ureq::Error) -> Failure {
        let is_passing = match error {
            ureq::Error::Timeout(_) | ureq::Error::Protocol(_) => true,
            ureq::Error::Io(error) => matches!(
                error.kind(),
                ErrorKind::ConnectionReset
                    | ErrorKind::ConnectionAborted
                    | ErrorKind::BrokenPipe
                    | ErrorKind::UnexpectedEof
            ),
            _ => false,
        };
        let cause = match error {
            ureq::Error::Timeout(_) => "did not answer in time".to_owned(),
            _ => format!("cannot be reached ({})", self.shorten(&error.to_string())),
        };
        let error = self.error(
            None,
            format!("{cause}; check that the service is running at that address"),
        );
        Failure {
            error,
            retry: if is_passing {
                Retry::BackOff
            } else {
                Retry::Never
            },
        }
    }

    fn refused(&self, status: u16, headers: &HeaderMap, reply: &[u8]) -> Failure {
        let json: Value = serde_json::from_slice(reply).unwrap_or_default();
        let code = json["error"]["code"]
            .as_str()
            .or(json["errors"][0]["code"].as_str());
        let is_out_of_credit = code == Some("insufficient_quota");
        let retry = match status {
            408 | 409 | 429 | 500 | 502.. if !is_out_of_credit => {
                requested_wait(headers, &json).map_or(Retry::BackOff, Retry::After)
            }
            _ => Retry::Never,
        };
        let advice = match status {
            401 | 403 if self.key.is_empty() => "set an API key",
            401 | 403 => "check the API key",
            300..=399 | 404 | 405 => "check the service's address and the model's name",
            429 => "check the account's limits, or try again later",
            408 | 409 | 500.. => "try again later",
            _ => "check the service's settings",
        };
        // The message of a 401 tends to quote part of the key.
        let detail = if status == 401 {
            None
        } else {
            error_message(reply)
        };
        let detail = detail
            .map(|message| format!(" ({})", self.shorten(&message)))
            .unwrap_or_default();
        let mut error = self.error(Some(status), format!("answered {status}{detail}; {advice}"));
        error.code = code.map(|code| self.shorten(code));
        Failure { error, retry }
    }

    fn error(&self, status: Option<u16>, what: String) -> HttpError {
        HttpError {
            status,
            code: None,
            message: format!("{} {what}", self.origin()),
        }
    }

    /// Formats the service's message as one short line, with the key removed.
    fn shorten(&self, text: &str) -> String {
        let text = if self.key.is_empty() {
            text.to_owned()
        } else {
            text.replace(&self.key, "[key]")
        };
        let characters = text.trim().chars().take(MAX_DETAIL_CHARS);
        characters
            .map(|character| {
                if character.is_control() {
                    ' '
                } else {
                    character
                }
            })
            .collect()
    }
}

impl fmt::Debug for JsonClient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("JsonClient")
            .field("origin", &self.origin())
            .finish_non_exhaustive()
    }
}

/// A header's value that `Debug` does not show. `what` names it in the error.
pub(crate) fn secret_header(value: &str, what: &str) -> Result<HeaderValue, String> {
    let mut value = HeaderValue::from_str(value).map_err(|_| {
        format!("{what} contains characters that are not valid in a key; copy it again")
    })?;
    value.set_sensitive(true);
    Ok(value)
}

/// Azure OpenAI, by its own host names or, behind a gateway, by its paths.
fn is_azure(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let domains = [".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"];
    let host = uri.host().unwrap_or_default();
    domains.iter().any(|domain| host.ends_with(domain))
        || uri.path().contains("/openai/deployments/")
        || uri
            .query()
            .is_some_and(|query| query.contains("api-version="))
}

fn join(base_url: &str, default_prefix: &str, path: &str) -> String {
    let (base, query) = base_url.split_at(base_url.find('?').unwrap_or(base_url.len()));
    let base = base.trim_end_matches('/');
    let is_only_host = base.matches('/').count() == 2;
    let prefix = match default_prefix {
        _ if !is_only_host => "",
        "/v1" if base.ends_with(".openai.azure.com") => "/openai/v1",
        usual => usual,
    };
    let base = match base.strip_suffix(path) {
        Some(stripped) if !is_only_host => stripped,
        _ => base,
    };
    format!("{base}{prefix}{path}{query}")
}

/// Exponential backoff with jitter, so that clients that failed together do not retry together.
pub(crate) fn backoff(attempt: u32) -> Duration {
    let share = 0.5 + (RandomState::new().hash_one(attempt) % 500) as f64 / 1000.0;
    (FIRST_BACKOFF * (1 << attempt.min(6))).mul_f64(share)
}

/// Reads `Retry-After` as seconds or a date, OpenAI's `retry-after-ms`, or Google's `RetryInfo`.
pub(crate) fn requested_wait(headers: &HeaderMap, json: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let date = |name: &str| httpdate::parse_http_date(header(name)?).ok();
    let retry_info = |detail: &Value| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?);
    (header("retry-after-ms")
        .and_then(seconds)
        .map(|wait| wait / 1000))
    .or_else(|| seconds(header("retry-after")?))
    .or_else(|| date("retry-after")?.duration_since(date("date")?).ok())
    .or_else(|| {
        json["error"]["details"]
            .as_array()?
            .iter()
            .find_map(retry_info)
    })
}

fn error_message(reply: &[u8]) -> Option<String> {
    let json: Value = serde_json::from_slice(reply).ok()?;
    let places = [
        "/error/message",
        "/0/error/message",
        "/errors/0/message",
        "/error",
        "/message",
        "/detail",
    ];
    places
        .into_iter()
        .find_map(|place| json.pointer(place)?.as_str().map(str::to_owned))
}

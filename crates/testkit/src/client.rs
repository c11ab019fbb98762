//! An HTTP client for a server that the test started.

use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

/// Only ends a test that would otherwise hang.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Client {
    url: String,
    headers: Vec<(String, String)>,
    agent: Agent,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null if the body is not JSON.
    pub json: Value,
}

impl Reply {
    /// The body of a reply that must be a success.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json
    }

    /// The status, and the error's code.
    pub fn refusal(&self) -> (u16, &str) {
        (
            self.status,
            self.json["error"]["code"].as_str().unwrap_or_default(),
        )
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        let config = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT));
        Self {
            url: url.into(),
            headers: Vec::new(),
            agent: config.max_redirects(0).build().into(),
        }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        crate::with(self.clone(), |client| {
            client.headers.push((name.into(), value.into()))
        })
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.with_header("content-type", "application/json").send(
            "POST",
            path,
            body.to_string().as_bytes(),
        )
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        self.try_send(method, path, body)
            .unwrap_or_else(|cause| panic!("{method} {path}: {cause}"))
    }

    /// An error if there was no whole reply.
    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        let request = self.headers.iter().fold(request, |request, (name, value)| {
            request.header(name, value)
        });
        let response = match method {
            "GET" | "HEAD" | "DELETE" if body.is_empty() => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        };
        let (head, body) = response?.into_parts();
        let text = body.into_with_config().read_to_string()?;
        let json = serde_json::from_str(&text).unwrap_or_default();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text,
            json,
        })
    }
}

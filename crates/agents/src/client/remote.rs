//! The client for a Heirloom server. Calls block, and return the server's own errors.

use std::io::{Read, Write};
use std::time::Duration;

use heirloom::{Error, ErrorCode, Result};
use heirloom_embed::http;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::http::{HeaderValue, Method, Request, Response, StatusCode, header};
use ureq::{Agent, AsSendBody, Body, SendBody};

use crate::proxy;

/// How often a call that a busy server refused is made again, a second apart.
const RETRIES: u32 = 3;
/// Longer than a server lets a call wait for its turn and for a lock.
const USUAL_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Clone)]
pub struct Remote {
    /// Without a slash at its end.
    url: String,
    authorization: Option<HeaderValue>,
    agent: Agent,
    timeout: Option<Duration>,
}

impl Remote {
    /// Does not connect yet. An address without a scheme is plain HTTP.
    pub fn new(url: &str, token: Option<&str>) -> Result<Self> {
        let url = url.trim().trim_end_matches('/');
        let url = if url.contains("://") {
            url.to_owned()
        } else {
            format!("http://{url}")
        };
        // Over plain HTTP a proxy would see the token and every memory.
        let proxy = if url.starts_with("https:") {
            proxy::for_url(&url)
        } else {
            None
        };
        let agent = http::agent(&url, proxy.as_deref())
            .map_err(|cause| Error::invalid("server", format_args!("cannot be used: {cause}")))?;
        let authorization = token
            .map(|token| HeaderValue::from_str(&format!("Bearer {}", token.trim())))
            .transpose();
        let authorization = authorization.map_err(|_| {
            Error::invalid("token", "contains characters that are not valid in a token")
                .with_hint("copy it again")
        })?;
        Ok(Self {
            url,
            authorization,
            agent,
            timeout: Some(USUAL_TIMEOUT),
        })
    }

    /// The same server with another limit on each request, or with none.
    pub fn with_timeout(&self, timeout: Option<Duration>) -> Self {
        Self {
            timeout,
            ..self.clone()
        }
    }

    /// The address without any password, and without a slash at its end.
    pub fn public_url(&self) -> String {
        self.origin()
            + self
                .url
                .parse::<ureq::http::Uri>()
                .unwrap_or_default()
                .path()
                .trim_end_matches('/')
    }

    /// The scheme, host and port, for messages.
    pub fn origin(&self) -> String {
        http::origin(&self.url)
    }

    pub fn get<Reply: DeserializeOwned>(&self, path: &str) -> Result<Reply> {
        self.read(self.send_with_retries(&Method::GET, path, None)?)
    }

    pub fn delete<Reply: DeserializeOwned>(&self, path: &str) -> Result<Reply> {
        self.read(self.send_with_retries(&Method::DELETE, path, None)?)
    }

    pub fn post<Reply: DeserializeOwned>(
        &self,
        path: &str,
        request: &impl Serialize,
    ) -> Result<Reply> {
        self.read(self.post_json(path, request)?)
    }

    pub fn upload<Reply: DeserializeOwned>(
        &self,
        path: &str,
        mut input: impl Read,
    ) -> Result<Reply> {
        // `Expect: 100-continue` lets the server reject the request before a large body is sent.
        let request = self
            .request(&Method::POST, path)
            .header(header::EXPECT, "100-continue");
        let request = request.header(header::CONTENT_TYPE, "application/x-ndjson");
        self.read(self.accepted(self.send(request, SendBody::from_reader(&mut input))?)?)
    }

    pub fn download(
        &self,
        path: &str,
        request: &impl Serialize,
        mut output: impl Write,
    ) -> Result<()> {
        let mut input = self.post_json(path, request)?.into_body().into_reader();
        let mut buffer = vec![0; 64 << 10];
        loop {
            match input
                .read(&mut buffer)
                .map_err(|cause| self.unreachable("broke off its answer", cause))?
            {
                0 => return Ok(output.flush()?),
                count => output.write_all(&buffer[..count])?,
            }
        }
    }

    fn post_json(&self, path: &str, request: &impl Serialize) -> Result<Response<Body>> {
        let body = serde_json::to_vec(request).map_err(std::io::Error::from)?;
        self.send_with_retries(&Method::POST, path, Some(&body))
    }

    fn send_with_retries(
        &self,
        method: &Method,
        path: &str,
        json: Option<&[u8]>,
    ) -> Result<Response<Body>> {
        let mut retries = 0;
        loop {
            let request = self.request(method, path);
            let response = match json {
                Some(json) => self.send(
                    request.header(header::CONTENT_TYPE, "application/json"),
                    json,
                ),
                None => self.send(request, ()),
            };
            match self.accepted(response?) {
                Err(error) if error.code == ErrorCode::Busy && retries < RETRIES => retries += 1,
                outcome => return outcome,
            }
            std::thread::sleep(Duration::from_secs(1));
        }
    }

    fn request(&self, method: &Method, path: &str) -> ureq::http::request::Builder {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        self.authorization.iter().fold(request, |request, value| {
            request.header(header::AUTHORIZATION, value)
        })
    }

    fn send(
        &self,
        request: ureq::http::request::Builder,
        body: impl AsSendBody,
    ) -> Result<Response<Body>> {
        let request = request
            .body(body)
            .map_err(|cause| Error::invalid("server", format_args!("is no URL: {cause}")))?;
        let request = self
            .agent
            .configure_request(request)
            .timeout_global(self.timeout)
            .build();
        self.agent
            .run(request)
            .map_err(|cause| self.unreachable("cannot be reached", cause))
    }

    fn accepted(&self, response: Response<Body>) -> Result<Response<Body>> {
        #[derive(Deserialize)]
        struct Failure {
            error: Error,
        }
        let status = response.status();
        if status == StatusCode::OK {
            return Ok(response);
        }
        let failure = self.read::<Failure>(response);
        Err(failure.map_or_else(
            |_| self.unreachable("did not answer like a Heirloom server", status),
            |failure| failure.error,
        ))
    }

    fn read<Reply: DeserializeOwned>(&self, response: Response<Body>) -> Result<Reply> {
        let mut body = Vec::new();
        let read = response.into_body().into_reader().read_to_end(&mut body);
        read.map_err(|cause| self.unreachable("broke off its answer", cause))?;
        serde_json::from_slice(&body)
            .map_err(|cause| self.unreachable("did not answer as this version does", cause))
    }

    fn unreachable(&self, what: &str, cause: impl std::fmt::Display) -> Error {
        Error::new(
            ErrorCode::Unavailable,
            format!("{} {what} ({cause})", self.origin()),
        )
        .with_hint("check that `heirloom serve` runs at that address")
    }
}

/// The path of a route under a space.
pub fn in_space(space: &str, route: &str) -> String {
    format!("/v1/spaces/{}/{route}", escaped(space))
}

/// Any text as one part of a path.
pub fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'-' | b'_' | b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}

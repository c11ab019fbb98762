//! Fetches one file from a model hub, continuing where an earlier attempt stopped.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY};
use ureq::http::{HeaderValue, Request, Response, header};
use ureq::{Agent, Body};

use super::{DownloadProgress, LocalOptions, files};
use crate::{http, net};

const ATTEMPTS: usize = 3;
/// How many times a request is retried after a transient status.
const RETRIES: u32 = 3;
const MAX_REDIRECTS: usize = 5;
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);

/// A hub identifies large files by their SHA-256, and small ones by their Git hash.
pub(super) enum Checksum {
    Sha256(String),
    GitBlob(String),
}

impl Checksum {
    fn from_etag(etag: &str) -> Option<Self> {
        let hash = etag
            .trim_start_matches("W/")
            .trim_matches('"')
            .to_ascii_lowercase();
        match hash.len() {
            64 => Some(Self::Sha256(hash)),
            40 => Some(Self::GitBlob(hash)),
            _ => None,
        }
    }

    fn matches(&self, path: &Path) -> bool {
        match self {
            Self::Sha256(expected) => files::sha256(path).is_ok_and(|hash| hash == *expected),
            Self::GitBlob(expected) => {
                let mut context = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
                context.update(format!("blob {}\0", size(path)).as_bytes());
                files::digest(path, context).is_ok_and(|hash| hash == *expected)
            }
        }
    }
}

pub(super) struct Remote {
    pub revision: String,
    pub checksum: Checksum,
}

enum Failure {
    /// Worth another attempt.
    Interrupted(String),
    Final(String),
}

pub(super) struct Downloader<'a> {
    agent: Agent,
    authorization: Option<HeaderValue>,
    model: &'a str,
    options: &'a LocalOptions,
}

impl<'a> Downloader<'a> {
    pub fn new(model: &'a str, options: &'a LocalOptions) -> Result<Self, String> {
        let config = net::config(&options.hub_url, options.proxy.as_deref())
            .map_err(|cause| format!("cannot use the model hub: {cause}"))?;
        let bearer = |token: &str| {
            http::secret_header(&format!("Bearer {}", token.trim()), "the hub's token")
        };
        Ok(Self {
            authorization: options.hub_token.as_deref().map(bearer).transpose()?,
            agent: config
                .max_redirects(0)
                .timeout_per_read(Some(SILENCE_TIMEOUT))
                .build()
                .into(),
            model,
            options,
        })
    }

    /// Asks for a file's checksum. `None` if the model has no such file.
    pub fn look_up(&self, name: &str, revision: &str) -> Result<Option<Remote>, String> {
        let mut url = self.url(name, revision);
        // A large file's checksum is in the redirect response, not in the final one.
        for _ in 0..MAX_REDIRECTS {
            let response = self.send("HEAD", &url, 0)?;
            let linked_etag = header(&response, "x-linked-etag");
            match (response.status().as_u16(), header(&response, "location")) {
                (404, _) => return Ok(None),
                (300..400, Some(location)) if linked_etag.is_none() => {
                    url = resolve(&url, location);
                }
                (200..400, _) => {
                    let checksum = linked_etag
                        .or(header(&response, "etag"))
                        .and_then(Checksum::from_etag);
                    let checksum = checksum.ok_or(format!(
                        "the hub gives no checksum for {name}; use another hub"
                    ))?;
                    let revision = header(&response, "x-repo-commit")
                        .unwrap_or(revision)
                        .to_owned();
                    return Ok(Some(Remote { revision, checksum }));
                }
                (status, _) => return Err(self.refused(name, status)),
            }
        }
        Err(endless_redirects(name))
    }

    /// Puts the file in `folder` under its name only once it matches its checksum. The caller locks the folder.
    pub fn fetch(&self, name: &str, remote: &Remote, folder: &Path) -> Result<(), String> {
        let path = folder.join(name);
        if remote.checksum.matches(&path) {
            return Ok(());
        }
        let part = files::with_suffix(&path, ".part");
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .map_err(|error| cannot_write(&path, &error))?;
        let mut cause = String::new();
        for _ in 0..ATTEMPTS {
            let is_resumed = size(&part) > 0;
            match self.transfer(name, &remote.revision, &part) {
                Ok(()) if remote.checksum.matches(&part) => {
                    return fs::rename(&part, &path).map_err(|error| cannot_write(&path, &error));
                }
                Ok(()) => {
                    fs::remove_file(&part).map_err(|error| cannot_write(&part, &error))?;
                    cause = format!(
                        "the download of {name} does not match its checksum; check the hub and any proxy"
                    );
                    if !is_resumed {
                        break;
                    }
                }
                Err(Failure::Interrupted(interruption)) => cause = interruption,
                Err(Failure::Final(cause)) => return Err(cause),
            }
        }
        Err(cause)
    }

    fn transfer(&self, name: &str, revision: &str, part: &Path) -> Result<(), Failure> {
        let held = size(part);
        let response = self.get(name, revision, held).map_err(Failure::Final)?;
        let (file, done) = match response.status().as_u16() {
            200 => (File::create(part), 0),
            206 => (File::options().append(true).open(part), held),
            416 if held > 0 => return Ok(()),
            status => return Err(Failure::Final(self.refused(name, status))),
        };
        let unwritable = |error| Failure::Final(cannot_write(part, &error));
        let mut file = file.map_err(unwritable)?;
        let total = response
            .body()
            .content_length()
            .map_or(0, |length| length + done);
        let mut progress = DownloadProgress {
            file: name.to_owned(),
            done,
            total,
        };
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; 1 << 17];
        loop {
            let count = body.read(&mut buffer).map_err(|error| {
                Failure::Interrupted(format!(
                    "the download of {name} was interrupted ({error}); try again to continue it"
                ))
            })?;
            if count == 0 {
                return Ok(());
            }
            file.write_all(&buffer[..count]).map_err(unwritable)?;
            progress.done += count as u64;
            if let Some(report) = &self.options.progress {
                report(&progress);
            }
        }
    }

    /// The file from this byte on, wherever the hub redirects.
    fn get(&self, name: &str, revision: &str, from: u64) -> Result<Response<Body>, String> {
        let mut url = self.url(name, revision);
        for _ in 0..MAX_REDIRECTS {
            let response = self.send("GET", &url, from)?;
            match header(&response, "location") {
                Some(location) if response.status().is_redirection() => {
                    url = resolve(&url, location)
                }
                _ => return Ok(response),
            }
        }
        Err(endless_redirects(name))
    }

    /// Repeats the request while the hub is busy, after the wait that it asks for.
    fn send(&self, method: &str, url: &str, from: u64) -> Result<Response<Body>, String> {
        let is_at_hub = net::origin(url) == net::origin(&self.options.hub_url);
        let mut attempt = 0;
        loop {
            let mut request = Request::builder().method(method).uri(url);
            if is_at_hub && let Some(authorization) = &self.authorization {
                request = request.header(header::AUTHORIZATION, authorization);
            }
            if from > 0 {
                request = request.header(header::RANGE, format!("bytes={from}-"));
            }
            let request = request
                .body(())
                .map_err(|error| self.unreachable(&error.into()))?;
            let response = self
                .agent
                .run(request)
                .map_err(|error| self.unreachable(&error))?;
            let may_pass = matches!(response.status().as_u16(), 408 | 429 | 500 | 502..);
            let wait = http::requested_wait(response.headers(), &serde_json::Value::Null)
                .unwrap_or_else(|| http::backoff(attempt));
            if !may_pass || attempt == RETRIES || wait > http::MAX_WAIT {
                return Ok(response);
            }
            std::thread::sleep(wait);
            attempt += 1;
        }
    }

    fn url(&self, name: &str, revision: &str) -> String {
        format!(
            "{}/{}/resolve/{revision}/{name}",
            self.options.hub_url.trim_end_matches('/'),
            self.model
        )
    }

    fn unreachable(&self, error: &ureq::Error) -> String {
        let hub = net::origin(&self.options.hub_url);
        format!(
            "cannot reach {hub} ({error}); try again when online, or name a folder that holds the model"
        )
    }

    fn refused(&self, name: &str, status: u16) -> String {
        let advice = match status {
            401 | 403 if self.authorization.is_some() => {
                "check the model's name, and that the token in HF_TOKEN may read it"
            }
            401 | 403 | 404 => "check the model's name; a private model needs a token in HF_TOKEN",
            429 if self.authorization.is_none() => {
                "try again later, or set HF_TOKEN for a higher limit"
            }
            _ => "try again later",
        };
        format!(
            "{} answered {status} for {name}; {advice}",
            net::origin(&self.options.hub_url)
        )
    }
}

fn resolve(url: &str, location: &str) -> String {
    if location.starts_with('/') {
        net::origin(url) + location
    } else {
        location.to_owned()
    }
}

fn endless_redirects(name: &str) -> String {
    format!("the hub redirects {name} too many times; check the hub's address")
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!(
        "cannot write {}: {error}; free some space, or choose another folder for models",
        path.display()
    )
}

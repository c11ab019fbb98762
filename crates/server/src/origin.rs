//! Rejects requests from other sites' web pages.
//!
//! A browser reports a page's origin in `Origin` or `Sec-Fetch-Site`. A DNS rebinding attack passes those checks, but
//! is detected by its `Host`.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, header};
use heirloom::ErrorCode;

use crate::error::{Failure, Result};

pub(crate) struct Hosts {
    allowed: Vec<Authority>,
    on_loopback: bool,
}

impl Hosts {
    pub fn new(allowed: &[String], on_loopback: bool) -> Self {
        Self {
            allowed: allowed.iter().filter_map(|host| authority(host)).collect(),
            on_loopback,
        }
    }

    /// Runs for every request. Beyond loopback, a valid token allows any host name, so `Caller` checks the name there.
    pub fn check(&self, request: &Request) -> Result<()> {
        if self.on_loopback {
            self.check_name(request.headers())?;
        }
        if self.is_from_elsewhere(request) {
            let hint = "behind a reverse proxy, name the proxy's host with --allow-host";
            return Err(Failure::new(
                ErrorCode::Forbidden,
                "a page on another origin may not use this server",
                hint,
            ));
        }
        Ok(())
    }

    pub fn check_name(&self, headers: &HeaderMap) -> Result<()> {
        // Every browser sends one.
        let Some(host) = text(headers, header::HOST.as_str()) else {
            return Ok(());
        };
        if host
            .parse()
            .is_ok_and(|host: Authority| self.is_ours(host.host()))
        {
            return Ok(());
        }
        let hint = "if the name is yours, start the server with --allow-host NAME";
        Err(Failure::new(
            ErrorCode::Forbidden,
            "the Host header names another site",
            hint,
        ))
    }

    /// Names that no site on the internet can have, and those that the user listed.
    fn is_ours(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let is_of_container = !name.contains('.') || name.ends_with(".internal");
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name == "localhost"
            || name.ends_with(".localhost")
            || is_of_container && !self.on_loopback
            || self
                .allowed
                .iter()
                .any(|allowed| allowed.host().eq_ignore_ascii_case(&name))
    }

    fn is_from_elsewhere(&self, request: &Request) -> bool {
        let header = |name| text(request.headers(), name);
        if let Some(origin) = header("origin") {
            let origin = origin
                .starts_with("http")
                .then(|| authority(origin))
                .flatten();
            return !origin.is_some_and(|origin| {
                header("host").is_some_and(|host| origin == host) || self.allowed.contains(&origin)
            });
        }
        let is_link_to_dashboard = request.method() == Method::GET
            && request.uri().path() == "/"
            && header("sec-fetch-dest") == Some("document");
        !matches!(
            header("sec-fetch-site"),
            None | Some("same-origin" | "none")
        ) && !is_link_to_dashboard
    }
}

/// The host and port of a URL or a bare name.
pub(crate) fn authority(place: &str) -> Option<Authority> {
    place
        .split_once("://")
        .map_or(place, |(_, rest)| rest)
        .trim_end_matches('/')
        .parse()
        .ok()
}

/// A header that is not text matches nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beyond_loopback_a_container_may_be_called_by_its_name() {
        let hosts = Hosts::new(&[], false);
        assert!(
            ["heirloom", "host.docker.internal", "192.0.2.1"]
                .iter()
                .all(|name| hosts.is_ours(name))
        );
        assert!(!hosts.is_ours("shop.example") && !hosts.is_ours("internal.shop.example"));
    }
}

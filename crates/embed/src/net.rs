//! Connection settings shared by downloads and services.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Settings for requests to `url`. Statuses are left to the caller, and loopback never goes through the proxy.
pub(crate) fn config(url: &str, proxy: Option<&str>) -> Result<ConfigBuilder<AgentScope>, String> {
    let uri = url
        .parse::<Uri>()
        .ok()
        .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.ok_or("the address must be a URL that starts with http:// or https://")?;
    let proxy = if is_loopback(&uri) { None } else { proxy };
    let proxy = proxy
        .map(ureq::Proxy::new)
        .transpose()
        .map_err(|_| "the proxy must be a URL such as http://host:3128 or socks5://host:1080")?;
    #[allow(
        deprecated,
        reason = "the other provider, aws-lc, is a far heavier build"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    Ok(ureq::Agent::config_builder()
        .tls_config(tls)
        .proxy(proxy)
        .http_status_as_error(false)
        .user_agent(concat!("heirloom/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT)))
}

/// The scheme, host and port of `url`, without the parts that may hold a secret.
pub(crate) fn origin(url: &str) -> String {
    let uri = url.parse::<Uri>().unwrap_or_default();
    match (uri.scheme_str(), uri.host(), uri.port_u16()) {
        (Some(scheme), Some(host), Some(port)) => format!("{scheme}://{host}:{port}"),
        (Some(scheme), Some(host), None) => format!("{scheme}://{host}"),
        _ => "the configured address".to_owned(),
    }
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse::<IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

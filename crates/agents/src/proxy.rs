//! The proxy that the environment names for an address.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::environment::variable;

/// The variables that choose a proxy. Of two spellings the first counts.
pub const VARIABLES: [[&str; 2]; 4] = [HTTPS, HTTP, ALL, EXCEPTIONS];
const HTTPS: [&str; 2] = ["HTTPS_PROXY", "https_proxy"];
const HTTP: [&str; 2] = ["HTTP_PROXY", "http_proxy"];
const ALL: [&str; 2] = ["ALL_PROXY", "all_proxy"];
const EXCEPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];

/// The proxy for the URL's scheme or else for all, unless `NO_PROXY` lists the host.
pub fn for_url(url: &str) -> Option<String> {
    let read = |names: [&str; 2]| names.into_iter().find_map(variable);
    let uri: Uri = url.trim().parse().ok()?;
    let (names, usual_port) = match uri.scheme_str()? {
        "https" => (HTTPS, 443),
        _ => (HTTP, 80),
    };
    let host = uri.host()?.trim_matches(['[', ']']).to_ascii_lowercase();
    let port = uri.port_u16().unwrap_or(usual_port);
    let exceptions = read(EXCEPTIONS).unwrap_or_default().to_ascii_lowercase();
    if exceptions
        .split([',', ' '])
        .any(|entry| matches(entry, &host, port))
    {
        return None;
    }
    read(names).or_else(|| read(ALL))
}

/// An entry is `*`, a domain with its subdomains, an address or a network, and may name a port.
fn matches(entry: &str, host: &str, port: u16) -> bool {
    if let Some((network, bits)) = entry.split_once('/') {
        return is_in_network(host, network, bits).unwrap_or(false);
    }
    let name = match entry.rsplit_once(':') {
        Some((name, named_port)) if entry.parse::<IpAddr>().is_err() && !entry.ends_with(']') => {
            if named_port.parse() != Ok(port) {
                return false;
            }
            name
        }
        _ => entry,
    };
    let domain = name
        .trim_start_matches(['*', '.', '['])
        .trim_end_matches(']');
    let is_under_domain = host
        .strip_suffix(domain)
        .is_some_and(|rest| rest.ends_with('.'));
    name == "*"
        || host == domain
        || is_under_domain && !domain.is_empty() && host.parse::<IpAddr>().is_err()
}

fn is_in_network(host: &str, network: &str, bits: &str) -> Option<bool> {
    let common_bits = match (host.parse().ok()?, network.parse().ok()?) {
        (IpAddr::V4(host), IpAddr::V4(network)) => {
            (host.to_bits() ^ network.to_bits()).leading_zeros()
        }
        (IpAddr::V6(host), IpAddr::V6(network)) => {
            (host.to_bits() ^ network.to_bits()).leading_zeros()
        }
        _ => return None,
    };
    Some(common_bits >= bits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_names_a_domain_an_address_or_a_network() {
        for (entry, host, is_match) in [
            ("*", "models.example.org", true),
            ("example.org", "models.example.org", true),
            (".example.org", "example.org", true),
            ("*.example.org", "models.example.org", true),
            ("ample.org", "example.org", false),
            ("example.org:443", "example.org", true),
            ("example.org:8443", "example.org", false),
            ("192.0.2.0/24", "192.0.2.77", true),
            ("192.0.2.0/26", "192.0.2.77", false),
            ("2.77", "192.0.2.77", false),
            ("2001:db8::/32", "2001:db8::1", true),
            ("2001:db8::1", "2001:db8::1", true),
            ("[2001:db8::1]:443", "2001:db8::1", true),
            ("", "example.org.", false),
        ] {
            assert_eq!(matches(entry, host, 443), is_match, "{entry} {host}");
        }
    }
}

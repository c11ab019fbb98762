use heirloom::ErrorCode;
use heirloom_server::{Config, Server};
use heirloom_testkit::with;

use crate::support::Running;

#[test]
fn only_our_own_pages_and_names_are_served() {
    let server = Running::with(None, |config| {
        config.allowed_hosts = vec!["memory.example".into()]
    });
    let own = format!("http://{}", server.address);
    for (headers, status) in [
        (
            &[("origin", &*own), ("sec-fetch-site", "same-origin")][..],
            200,
        ),
        (
            &[
                ("host", "localhost:7411"),
                ("origin", "http://localhost:7411"),
            ],
            200,
        ),
        (&[("host", "[::1]:7411")], 200),
        (&[("sec-fetch-site", "none")], 200),
        (
            &[
                ("host", "Memory.Example"),
                ("origin", "https://memory.example"),
            ],
            200,
        ),
        (&[("origin", "https://memory.example")], 200),
        (&[("origin", "https://memory.example:8443")], 403),
        (&[("origin", "null")], 403),
        (&[("origin", "http://127.0.0.1:1")], 403),
        (&[("sec-fetch-site", "cross-site")], 403),
        (&[("sec-fetch-site", "same-site")], 403),
        (
            &[
                ("host", "shop.example:7411"),
                ("origin", "http://shop.example:7411"),
            ],
            403,
        ),
        (&[("host", "localhost.shop.example")], 403),
        (&[("host", "printer")], 403),
    ] {
        let client = headers
            .iter()
            .fold(server.anyone.clone(), |client, (name, value)| {
                client.with_header(name, value)
            });
        let reply = client.get("/v1/spaces");
        assert_eq!(reply.status, status, "{headers:?}");
        assert!(!reply.headers.contains_key("access-control-allow-origin"));
    }
}

#[test]
fn a_port_that_is_taken_or_misspelled_is_explained() {
    let server = Running::new();
    for (listen, code) in [
        (server.address.to_string(), ErrorCode::Unavailable),
        ("x".into(), ErrorCode::InvalidInput),
    ] {
        let config = with(Config::default(), |config| config.listen = listen);
        assert_eq!(
            Server::bind(server.engine.clone(), config)
                .err()
                .unwrap()
                .code,
            code
        );
    }
}

use serde_json::{Value, json};

use super::support::Served;
use crate::support::User;

const JSON: (&str, &str) = ("content-type", "application/json");
const READS: [(&str, &str, &str); 3] = [
    ("POST", "/search", r#"{"query": "x"}"#),
    ("GET", "/stats", ""),
    ("GET", "/api/v1/memories?user_id=a", ""),
];

fn statuses(server: &Served, header: (&str, &str)) -> [u16; 3] {
    READS.map(|(method, path, body)| server.send(method, path, &[JSON, header], body).0)
}

#[test]
fn one_port_speaks_all_dialects_over_one_memory() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    let health = server.get("/health");
    assert_eq!(health["status"], "healthy");
    assert!(
        [
            "version",
            "postgresql",
            "pgvector",
            "socket",
            "initialized",
            "timestamp"
        ]
        .iter()
        .all(|key| health.get(key).is_some())
    );
    assert_eq!(server.get("/memvault/health")["status"], "ok");
    server.post(
        "/ethos/ingest",
        json!({ "content": "The dovecote faces east", "source": "assistant", "metadata": { "author": "jo" } }),
    );
    assert_eq!(
        server.post("/memvault/retrieve", json!({ "query": "dovecote" }))["memories"][0]["summary"],
        "The dovecote faces east"
    );
    assert_eq!(
        server.get("/evermemos/api/v1/memories/search?user_id=jo&query=dovecote")["result"]["total_count"],
        1
    );
}

#[test]
fn other_origins_are_refused_and_a_foreign_key_is_not() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    assert_eq!(
        statuses(&server, ("origin", "https://elsewhere.example")),
        [403; 3]
    );
    assert_eq!(
        statuses(&server, ("authorization", "Bearer key-of-the-old-cloud")),
        [200; 3]
    );
}

#[test]
fn the_origin_check_refuses_in_each_dialects_shape() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    for (path, key) in [
        ("/search", "error"),
        ("/retrieve", "detail"),
        ("/memvault/decay", "detail"),
        ("/api/v1/memories", "message"),
    ] {
        let (status, body) = server.send(
            "POST",
            path,
            &[JSON, ("origin", "https://elsewhere.example")],
            "",
        );
        let body: Value = serde_json::from_str(&body).unwrap();
        assert!(
            status == 403
                && body[key]
                    .as_str()
                    .is_some_and(|text| text.contains("origin")),
            "{path}: {body}"
        );
    }
}

#[test]
fn once_tokens_exist_only_opened_spaces_need_none() {
    let user = User::new();
    let issued = user.json(&["token", "create", "reader", "--access", "read"]);
    let bearer = format!("Bearer {}", issued["token"].as_str().unwrap());
    let server = Served::start(
        &user,
        if cfg!(unix) {
            &["--socket", "ethos.sock"]
        } else {
            &[]
        },
    );
    assert_eq!(statuses(&server, ("accept", "*/*")), [401; 3]);
    assert_eq!(
        statuses(&server, ("authorization", "Bearer wrong")),
        [401; 3]
    );
    assert_eq!(statuses(&server, ("authorization", &bearer)), [200; 3]);
    assert_eq!(
        server
            .send(
                "DELETE",
                "/api/v1/memories?user_id=a",
                &[("authorization", &bearer)],
                ""
            )
            .0,
        403
    );
    #[cfg(unix)]
    assert!(
        super::ethos::Client::connect(&user)
            .error(json!({ "action": "search", "query": "x" }))
            .contains("--open-space")
    );

    let server = Served::start(&user, &["--open-space", "default"]);
    assert_eq!(statuses(&server, ("accept", "*/*")), [200; 3]);
    assert_eq!(
        server.call("GET", "/stats?user_id=private", Value::Null).0,
        401
    );
    assert_eq!(
        server
            .call("GET", "/v1/spaces/default/stats", Value::Null)
            .0,
        401
    );
}

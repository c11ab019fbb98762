//! Slow clients, slow models and too much at once.

use std::io::Write;
use std::time::Duration;

use serde_json::json;

use crate::support::{Gated, Running, eventually, rest, say, texts};

fn impatient() -> Running {
    Running::with(None, |config| {
        config.client_timeout = Duration::from_millis(500)
    })
}

#[test]
fn a_client_that_stalls_is_dropped() {
    let server = impatient();
    let start = |route| {
        format!(
            "POST /v1/spaces/a/{route} HTTP/1.1\r\nhost: localhost\r\ncontent-length: 50\r\n\r\n{{"
        )
    };
    let [silent, in_head, in_body, in_import] = [
        "",
        "GET /health HTTP/1.1\r\nhos",
        &start("messages"),
        &start("import"),
    ]
    .map(|start| server.connect(start));
    assert!(!rest(silent).contains("200 OK") && !rest(in_head).contains("200 OK"));
    assert!(rest(in_body).starts_with("HTTP/1.1 408"));
    assert!(rest(in_import).starts_with("HTTP/1.1 408"));
}

#[test]
fn a_client_that_trickles_is_dropped() {
    let server = impatient();
    let mut stream = server.connect(
        "POST /v1/spaces/a/recall HTTP/1.1\r\nhost: localhost\r\ncontent-length: 30\r\n\r\n",
    );
    for _ in 0..30 {
        std::thread::sleep(Duration::from_millis(50));
        let _ = stream.write_all(b" ");
    }
    assert!(rest(stream).starts_with("HTTP/1.1 408"));
}

#[test]
fn a_client_that_does_not_read_its_replies_is_dropped() {
    let server = impatient();
    // Far more than a socket's buffers hold.
    let _stream =
        server.connect(&"GET /openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(1000));
    let answered = r#"heirloom_requests_total{route="/openapi.json",method="GET",status="200"}"#;
    eventually(|| server.metric(answered) > 0);
    eventually(|| server.metric("heirloom_connections") == 1);
    assert!(server.metric(answered) < 1000);
}

#[test]
fn reads_and_writes_go_on_while_a_write_is_being_embedded() {
    let model = Gated::new();
    let server = Running::with(Some(model.clone()), |_| {});
    let pending = || {
        server.anyone.get("/v1/spaces/a/stats").ok()["pending_jobs"]
            .as_u64()
            .unwrap()
    };
    say(&server.anyone, "a", "The wheel squeaks.");
    eventually(|| pending() == 0);

    let closed = model.gate.lock().unwrap();
    say(&server.anyone, "a", "Fumes linger near the kiln.");
    eventually(|| model.arrived() == 1);
    say(&server.anyone, "a", "The shelf is full.");
    let recalled = server
        .anyone
        .post("/v1/spaces/a/recall", json!({ "query": "fumes kiln" }))
        .ok();
    assert_eq!(
        (texts(&recalled["hits"])[0], &recalled["method"]),
        ("Fumes linger near the kiln.", &json!("hybrid"))
    );
    assert!(pending() > 0);
    drop(closed);
    eventually(|| pending() == 0);
}

#[test]
fn reads_past_the_limit_are_told_when_to_come_back_and_writes_still_pass() {
    let model = Gated::new();
    let server = Running::with(Some(model.clone()), |config| config.max_waiting = 1);
    say(&server.anyone, "a", "The wheel squeaks.");
    eventually(|| server.anyone.get("/v1/spaces/a/stats").ok()["pending_jobs"] == 0);

    let recall = || {
        server.anyone.post(
            "/v1/spaces/a/recall",
            json!({ "query": "linger", "peek": true }),
        )
    };
    let replies: Vec<_> = std::thread::scope(|scope| {
        let closed = model.gate.lock().unwrap();
        let calls: Vec<_> = (0..40).map(|_| scope.spawn(recall)).collect();
        eventually(|| calls.iter().any(|call| call.is_finished()));
        say(&server.anyone, "a", "The shelf is full.");
        server.anyone.get("/ready").ok();
        drop(closed);
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    let (served, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 200);
    assert!(!served.is_empty() && !refused.is_empty());
    assert!(
        refused
            .iter()
            .all(|reply| reply.refusal() == (503, "busy") && reply.headers["retry-after"] == "1")
    );
    recall().ok();
}

#[test]
fn large_bodies_share_one_budget_that_small_ones_do_not_need() {
    let server = Running::new();
    let head = "POST /v1/spaces/a/recall HTTP/1.1\r\nhost: localhost\r\n";
    let padding = " ".repeat(15 << 20);
    let held: Vec<_> = (0..4)
        .map(|_| {
            server.connect(&format!(
                "{head}content-length: {}\r\n\r\n{padding}",
                16 << 20
            ))
        })
        .collect();
    let body = format!("{{}}{}", &padding[..6 << 20]);
    let large = || {
        server
            .anyone
            .send("POST", "/v1/spaces/a/stats", body.as_bytes())
    };
    eventually(|| large().refusal() == (503, "busy"));
    say(&server.anyone, "a", "A small one passes.");
    drop(held);
    eventually(|| large().status == 200);
}

#[test]
fn connections_past_the_limit_are_told_when_to_come_back() {
    let server = Running::with(None, |config| config.max_connections = 2);
    let held = [server.connect(""), server.connect("")];
    let reply = server.anyone.get("/health");
    assert_eq!(
        (reply.refusal(), reply.headers["retry-after"].as_bytes()),
        ((503, "busy"), &b"1"[..])
    );
    drop(held);
    eventually(|| server.anyone.get("/health").status == 200);
}

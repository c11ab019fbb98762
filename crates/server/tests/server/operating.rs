//! Workers, metrics, the log and stopping.

use std::io::{Read, Write};
use std::time::Duration;

use heirloom::{Access, EmbedError, Message, NewToken};
use heirloom_testkit::WordEmbedder;
use serde_json::{Value, json};

use crate::support::{Running, eventually, rest, say};

#[test]
fn workers_do_the_jobs_that_another_process_left() {
    let server = Running::with(Some(WordEmbedder::new("words")), |_| {});
    server
        .store
        .space("a")
        .record(&[Message::new("Left by a hook.")])
        .unwrap();
    eventually(|| server.anyone.get("/v1/spaces/a/stats").ok()["pending_jobs"] == 0);
    eventually(|| server.metric("heirloom_jobs_done_total") > 0);
}

#[test]
fn a_failing_job_stays_visible_and_is_tried_again() {
    let model = WordEmbedder::new("words");
    model.fail_on("celadon", EmbedError::Refused("cannot read celadon".into()));
    let mut server = Running::with(Some(model.clone()), |_| {});
    say(&server.anyone, "a", "The celadon cracked.");
    let stats = || server.anyone.get("/v1/spaces/a/stats").ok();
    eventually(|| stats()["failing_jobs"][0]["cause"] == "cannot read celadon");

    model.recover();
    server.store.advance_seconds(60);
    eventually(|| stats()["pending_jobs"] == 0);
    let log = server.stop();
    assert!(
        log.contains("jobs_failed") && !log.contains("celadon"),
        "{log}"
    );
}

#[test]
fn only_spaces_that_changed_are_tidied_up() {
    let interval = Duration::from_millis(50);
    let server = Running::with(None, |config| config.sleep_every = interval);
    let sleeps = || server.metric("heirloom_sleeps_total");
    let settled = || {
        let mut last = u64::MAX;
        eventually(|| {
            std::thread::sleep(10 * interval);
            std::mem::replace(&mut last, sleeps()) == last
        });
        last
    };
    let id = say(&server.anyone, "a", "The wheel squeaks.");
    eventually(|| sleeps() > 0);
    let before = settled();
    server
        .anyone
        .post("/v1/spaces/a/forget", json!({ "ids": [id] }))
        .ok();
    eventually(|| sleeps() > before);
    let before = settled();
    server
        .store
        .space("a")
        .record(&[Message::new("Left by a hook.")])
        .unwrap();
    eventually(|| sleeps() > before);
}

#[test]
fn the_log_and_the_metrics_hold_no_text_query_or_token() {
    let mut server = Running::new();
    let token = server
        .engine
        .create_token(&NewToken::new("dana", Access::Write, ["studio"]))
        .unwrap()
        .token;
    let client = server.anyone.with_token(&token);
    say(&client, "studio", "The celadon cracked.");
    client
        .post("/v1/spaces/studio/recall", json!({ "query": "celadon" }))
        .ok();
    client.post(
        "/v1/spaces/studio/recall",
        json!({ "query": "a", "k": "celadon" }),
    );
    client.get("/v1/spaces/studio/memories?speaker=celadon");
    client.get("/celadon");
    server.anyone.with_token("celadon").get("/v1/spaces");

    let recalls = r#"heirloom_request_duration_seconds_count{route="/v1/spaces/{space}/recall"}"#;
    assert_eq!(server.metric(recalls), 2);
    let (metrics, log) = (server.anyone.get("/metrics").text, server.stop());
    for text in [&metrics, &log] {
        assert!(
            !text.contains("celadon") && !text.contains(&token) && !text.contains("studio"),
            "{text}"
        );
    }
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let refused = lines.iter().find(|line| line["status"] == 400).unwrap();
    assert_eq!(
        [&refused["person"], &refused["code"]],
        ["dana", "invalid_input"]
    );
    assert_eq!(lines.last().unwrap()["event"], "stopped");
}

#[test]
fn a_request_that_has_begun_is_finished_before_the_stop() {
    let mut server = Running::new();
    let body = r#"{"messages":[{"text":"Just in time."}]}"#;
    let head = "POST /v1/spaces/a/messages HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\n";
    let idle = server.connect("");
    let mut stream = server.connect(&format!("{head}content-length: {}\r\n\r\n", body.len()));
    stream
        .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
        .unwrap();

    server.stopper.stop();
    assert_eq!(rest(idle), "");
    stream.write_all(body.as_bytes()).unwrap();
    assert!(rest(stream).starts_with("HTTP/1.1 200"));
    assert!(server.stop().contains(r#""requests_cut_off":0"#));
    assert!(server.exported("a").contains("Just in time."));
}

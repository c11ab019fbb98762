use std::io::Write;
use std::net::Shutdown;

use serde_json::json;

use crate::support::{Running, rest};

#[test]
fn a_faulty_message_is_named_and_nothing_of_its_batch_is_stored() {
    let server = Running::new();
    let long = json!({ "text": "a".repeat((1 << 20) + 1) }).to_string();
    let deep = format!(
        r#"{{"text":"a","metadata":{{"k":{}1{}}}}}"#,
        "[".repeat(90),
        "]".repeat(90)
    );
    for (message, status, field) in [
        (r#"{"text":5}"#, 400, ".text"),
        (r#"{"text":null}"#, 400, ".text"),
        (r#"{"txt":"a"}"#, 400, ".text"),
        (r#"{"content":{"a":1}}"#, 400, ".content"),
        (r#"{"text":"a\u0000b"}"#, 400, ".text"),
        (r#"{"text":"a\ud83d"}"#, 400, ".text"),
        (r#"{"text":"a","id":[1]}"#, 400, ".id"),
        (r#"{"text":"a","thread":"\u0000"}"#, 400, ".thread"),
        (r#"{"text":"a","role":"Dana"}"#, 400, ".role"),
        (r#"{"text":"a","time":"soon"}"#, 400, ".time"),
        (r#"{"text":"","time":"soon"}"#, 400, ".time"),
        (r#"{"text":"a","tags":"x"}"#, 400, ".tags"),
        (r#"{"text":"a","metadata":[]}"#, 400, ".metadata"),
        (r#"{"text":"a","importance":2}"#, 400, ".importance"),
        (r#""a""#, 400, ""),
        (&long, 413, ".text"),
        (&deep, 413, ".metadata"),
    ] {
        let body = format!(r#"{{"messages":[{{"text":"A sound one."}},{message}]}}"#);
        let reply = server
            .anyone
            .send("POST", "/v1/spaces/a/messages", body.as_bytes());
        assert_eq!(reply.status, status, "{message:.60}: {}", reply.text);
        assert_eq!(
            reply.json["error"]["field"],
            format!("messages[1]{field}"),
            "{message:.60}"
        );
    }
    assert_eq!(server.engine.spaces().unwrap(), []);
}

#[test]
fn a_faulty_body_is_named() {
    let server = Running::new();
    let bottomless = "[".repeat(100_000);
    for (route, body, field) in [
        ("recall", &b""[..], "query"),
        ("recall", br#"{"query":1}"#, "query"),
        ("recall", br#"{"query":"a","k":-1}"#, "k"),
        ("recall", br#"{"query":"a","k":0}"#, "k"),
        ("recall", br#"{"query":"a","limit":3}"#, "limit"),
        (
            "recall",
            br#"{"query":"a","method":{"keyword":null}}"#,
            "method",
        ),
        ("recall", br#"{"query":"a","filter":[]}"#, "filter"),
        (
            "recall",
            br#"{"query":"a","filter":{"kinds":["dream"]}}"#,
            "filter.kinds[0]",
        ),
        ("recall", b"{\"query\":\"\xff\"}", "query"),
        ("recall", br#"["a"]"#, "body"),
        ("recall", br#"{"query":"a"} x"#, "body"),
        ("recall", b"query=a", "body"),
        ("messages", br#"{"text":"a"}"#, "messages"),
        ("messages", br#"{"messages":[],"user":"t"}"#, "user"),
        ("rename", br#"{"to":".."}"#, "to"),
    ] {
        let reply = server
            .anyone
            .send("POST", &format!("/v1/spaces/a/{route}"), body);
        assert_eq!(reply.refusal(), (400, "invalid_input"), "{}", reply.text);
        assert_eq!(reply.json["error"]["field"], field, "{}", reply.text);
    }
    let reply = server
        .anyone
        .send("POST", "/v1/spaces/a/recall", bottomless.as_bytes());
    assert_eq!(reply.refusal(), (400, "invalid_input"));
    server
        .anyone
        .send(
            "POST",
            "/v1/spaces/a/recall",
            "\u{feff}{\"query\":\"a\"}".as_bytes(),
        )
        .ok();
}

#[test]
fn a_faulty_path_or_query_is_named() {
    let server = Running::new();
    let long = format!("{}/stats", "a".repeat(201));
    for (path, status, field) in [
        ("%2E%2E/stats", 400, "space"),
        ("a%00b/stats", 400, "space"),
        ("%20a/stats", 400, "space"),
        ("%FF/stats", 400, "path"),
        (&long, 413, "space"),
        ("a/memories/xyz", 400, "id"),
        ("a/memories?limit=many", 400, "limit"),
        ("a/memories?limit=1&limit=2", 400, "limit"),
        ("a/memories?colour=red", 400, "colour"),
        ("a/memories?since=soon", 400, "since"),
        ("a/memories?cursor=x", 400, "cursor"),
    ] {
        let reply = server.anyone.get(&format!("/v1/spaces/{path}"));
        assert_eq!(
            (reply.status, reply.json["error"]["field"].as_str()),
            (status, Some(field)),
            "{path}"
        );
    }
}

#[test]
fn a_huge_body_is_refused_whether_or_not_it_states_its_length() {
    let server = Running::new();
    let head = "POST /v1/spaces/a/messages HTTP/1.1\r\nhost: localhost\r\n";
    let reply = rest(server.connect(&format!("{head}content-length: 9000000000\r\n\r\n")));
    assert!(
        reply.starts_with("HTTP/1.1 413")
            && reply.contains("too_large")
            && reply.contains("connection: close"),
        "{reply}"
    );

    let mut stream = server.connect(&format!("{head}transfer-encoding: chunked\r\n\r\n"));
    let chunk = format!("100000\r\n{}\r\n", " ".repeat(1 << 20));
    (0..17).for_each(|_| stream.write_all(chunk.as_bytes()).unwrap());
    assert!(rest(stream).starts_with("HTTP/1.1 413"));
}

#[test]
fn a_body_that_breaks_off_stores_nothing() {
    let server = Running::new();
    let body = r#"{"messages":[{"text":"Whole, as it seems."}]}"#;
    let stream = server.connect(&format!(
        "POST /v1/spaces/a/messages HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n{body}"
    ));
    stream.shutdown(Shutdown::Write).unwrap();
    assert!(!rest(stream).contains("200 OK"));
    assert_eq!(server.engine.spaces().unwrap(), []);
}

#[test]
fn a_body_of_countless_tiny_values_is_refused_before_it_is_parsed() {
    let server = Running::new();
    let body = format!(r#"{{"messages":[{}{{}}]}}"#, r#"{"":0},"#.repeat(100_000));
    for path in ["/v1/spaces/a/messages", "/v1/spaces/a/recall", "/mcp"] {
        let reply = server.anyone.send("POST", path, body.as_bytes());
        assert!(
            reply.status == 413 && reply.text.contains("500000 values"),
            "{path}: {}",
            reply.text
        );
    }
}

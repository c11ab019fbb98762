use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};

use rmpv::Value as Packed;
use serde_json::{Value, json};

use super::support::{Served, column, free_port, keys, log};
use crate::support::User;

const SOCKET: &str = "ethos.sock";
const KILN: &str = "The pottery kiln is fired every second Saturday";
const TAX: &str = "Quarterly tax forms go to the accountant in Leeds";

/// A client that shares no codec with the server's.
pub struct Client(UnixStream);

impl Client {
    pub fn connect(user: &User) -> Self {
        let stream = UnixStream::connect(user.home().join(SOCKET)).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        Self(stream)
    }

    fn send_bytes(&mut self, payload: &[u8]) {
        self.0
            .write_all(&[&(payload.len() as u32).to_le_bytes()[..], payload].concat())
            .unwrap();
    }

    fn send(&mut self, request: &Value) {
        let mut payload = Vec::new();
        rmpv::encode::write_value(&mut payload, &packed(request)).unwrap();
        self.send_bytes(&payload);
    }

    fn receive(&mut self) -> Value {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).unwrap();
        let mut payload = vec![0; u32::from_le_bytes(length) as usize];
        self.0.read_exact(&mut payload).unwrap();
        let reply = unpacked(&rmpv::decode::read_value(&mut &payload[..]).unwrap());
        assert_eq!(
            (keys(&reply), &reply["version"]),
            ("data error status version".into(), &json!("0.1.0"))
        );
        reply
    }

    #[track_caller]
    fn data(&mut self, request: Value) -> Value {
        self.send(&request);
        let reply = self.receive();
        assert_eq!(
            (&reply["status"], &reply["error"]),
            (&json!("ok"), &Value::Null)
        );
        reply["data"].clone()
    }

    #[track_caller]
    pub fn error(&mut self, request: Value) -> String {
        self.send(&request);
        let reply = self.receive();
        assert_eq!(
            (&reply["status"], &reply["data"]),
            (&json!("error"), &Value::Null)
        );
        reply["error"].as_str().unwrap().into()
    }

    fn ingest(&mut self, content: &str, metadata: Value) -> Value {
        let payload = json!({ "content": content, "source": "user", "metadata": metadata });
        self.data(json!({ "action": "ingest", "payload": payload }))["id"].clone()
    }

    fn search(&mut self, mut request: Value) -> Value {
        request["action"] = "search".into();
        self.data(request)["results"].clone()
    }
}

fn packed(value: &Value) -> Packed {
    match value {
        Value::Null => Packed::Nil,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| (number.as_f64().unwrap() as f32).into(), Into::into),
        Value::String(text) => text.as_str().into(),
        Value::Array(values) => values.iter().map(packed).collect(),
        Value::Object(fields) => Packed::Map(
            fields
                .iter()
                .map(|(key, value)| (key.as_str().into(), packed(value)))
                .collect(),
        ),
    }
}

fn unpacked(value: &Packed) -> Value {
    match value {
        Packed::Nil => Value::Null,
        Packed::Boolean(flag) => json!(flag),
        Packed::Integer(number) => json!(number.as_i64()),
        Packed::F64(number) => json!(number),
        Packed::String(text) => json!(text.as_str()),
        Packed::Array(values) => values.iter().map(unpacked).collect(),
        Packed::Map(fields) => fields
            .iter()
            .map(|(key, value)| (key.as_str().unwrap(), unpacked(value)))
            .collect(),
        other => panic!("Ethos never sends {other:?}"),
    }
}

fn start(user: &User) -> (Served, Client) {
    (
        Served::start(user, &["--as", "ethos", "--socket", SOCKET]),
        Client::connect(user),
    )
}

#[test]
fn every_action_answers_in_its_shape() {
    let user = User::new().with_model();
    let (_server, mut client) = start(&user);
    client
        .0
        .write_all(b"\x0d\0\0\0\x81\xa6action\xa4ping")
        .unwrap();
    assert_eq!(client.receive()["data"], json!({ "pong": true }));
    assert_eq!(
        keys(&client.data(json!({ "action": "health" }))),
        "pgvector postgresql status"
    );

    let metadata = json!({ "channel": "chat", "author": "Maren", "ts": 1_772_000_000_000_i64 });
    let id = client.ingest(KILN, metadata.clone());
    let other = client.ingest(TAX, Value::Null);
    let found =
        client.data(json!({ "action": "search", "query": "  when do we bake the ceramics? " }));
    assert_eq!(found["query"], "when do we bake the ceramics?");
    assert_eq!(found["count"], column(&found["results"], "id").len());
    assert!(
        found["results"][0]["score"].as_f64() > Some(0.3)
            && found["results"][1]["score"].as_f64() < Some(0.16)
    );
    let best = &found["results"][0];
    assert_eq!(
        keys(best),
        "content created_at id metadata metadata_scores retrieval score source"
    );
    assert_eq!(
        (&best["id"], &best["source"], &best["metadata"]),
        (&id, &json!("Maren"), &metadata)
    );
    assert_eq!(
        best["retrieval"],
        json!({ "cosine_score": best["score"], "spread_score": 0.0, "structural_score": 0.0 })
    );

    let same = &client.search(json!({ "payload": { "query": TAX, "limit": 1.0 } }))[0];
    assert_eq!(
        (&same["id"], &same["source"], &same["metadata"]),
        (&other, &json!("user"), &Value::Null)
    );
    assert!(same["score"].as_f64().unwrap() >= 0.9, "{same}");
    assert_eq!(
        client.search(json!({ "query": "why does my linker report undefined symbols" })),
        json!([])
    );

    assert_eq!(
        client.data(json!({ "action": "get", "id": id }))["content"],
        KILN
    );
    assert_eq!(
        client.data(json!({ "action": "embed", "id": id })),
        json!({ "embedded": true, "id": id })
    );
    let consolidated = client.data(json!({ "action": "consolidate", "reason": "idle" }));
    let counts = "episodes_promoted episodes_scanned facts_created facts_flagged facts_superseded facts_updated";
    assert_eq!(keys(&consolidated), format!("{counts} triggered"));
    assert_eq!(user.found("pottery kiln")[0], KILN);
    user.text(&["forget", id.as_str().unwrap()]);
    assert!(
        client
            .error(json!({ "action": "get", "id": id }))
            .contains("forgotten")
    );
}

#[test]
fn filters_and_limits_follow_the_metadata() {
    let user = User::new();
    let (_server, mut client) = start(&user);
    client.ingest(
        "lantern one",
        json!({ "threadId": "t1", "session_id": "s", "agent_id": "neko", "resourceId": 7 }),
    );
    client.ingest(
        "lantern two",
        json!({ "session_id": "s", "agentId": "neko" }),
    );
    let mut found = |mut filters: Value| {
        filters["query"] = "lantern".into();
        let mut contents: Vec<String> = column(&client.search(filters), "content")
            .into_iter()
            .map(Into::into)
            .collect();
        contents.sort();
        contents.join(", ")
    };
    assert_eq!(found(json!({ "thread_id": " t1 " })), "lantern one");
    assert_eq!(found(json!({ "threadId": "s" })), "lantern two");
    assert_eq!(
        found(json!({ "agentId": "neko", "resource_id": "7" })),
        "lantern one"
    );
    assert_eq!(
        found(json!({ "agent_id": "neko", "thread_id": " " })),
        "lantern one, lantern two"
    );
    assert_eq!(found(json!({ "agent_id": "other" })), "");

    // All are sent before any reply is read.
    let ingest = |n: usize| json!({ "action": "ingest", "payload": { "content": format!("lantern {n}"), "source": "sms", "metadata": [n] } });
    (0..25).for_each(|n| client.send(&ingest(n)));
    let ids: Vec<Value> = (0..25)
        .map(|_| client.receive()["data"]["id"].clone())
        .collect();
    let got = client.data(json!({ "action": "get", "id": ids[17] }));
    assert_eq!(
        (&got["content"], &got["source"], &got["metadata"]),
        (&json!("lantern 17"), &json!("sms"), &json!([17]))
    );
    for (limit, count) in [
        (json!(null), 5),
        (json!(0), 1),
        (json!(4_000_000_000_u32), 20),
    ] {
        assert_eq!(
            column(
                &client.search(json!({ "query": "lantern", "limit": limit })),
                "id"
            )
            .len(),
            count
        );
    }
}

#[test]
fn spreading_lifts_what_is_linked() {
    let user = User::new().with_model();
    let (_server, mut client) = start(&user);
    for text in [
        KILN,
        "The pottery kiln reaches full heat by noon on Saturday",
        TAX,
    ] {
        client.ingest(text, Value::Null);
    }
    let results = client.search(json!({ "query": "pottery kiln", "use_spreading": true }));
    assert_eq!(column(&results, "id").len(), 2, "{results}");
    for result in results.as_array().unwrap() {
        let [cosine, spread, structural] = ["cosine_score", "spread_score", "structural_score"]
            .map(|part| result["retrieval"][part].as_f64().unwrap());
        assert!(spread > 0.0 && structural == 0.5, "{result}");
        assert!(
            (result["score"].as_f64().unwrap() - (0.5 * cosine + 0.3 * spread + 0.2 * structural))
                .abs()
                < 1e-9
        );
    }
}

#[test]
fn a_bad_payload_costs_a_request_and_a_bad_frame_its_connection() {
    let user = User::new();
    let (_server, mut client) = start(&user);
    for payload in [
        &b""[..],
        b"\xc1",
        b"\x93\x01\x02\x03",
        b"\xdf\xff\xff\xff\xff",
        &[0x91; 100_000],
    ] {
        client.send_bytes(payload);
        assert!(
            client.receive()["error"]
                .as_str()
                .unwrap()
                .starts_with("Deserialization error: ")
        );
    }
    for request in [
        json!({ "action": "fly" }),
        json!({ "action": "search", "query": 5 }),
        json!({ "action": "get", "id": "x" }),
    ] {
        assert!(client.error(request).starts_with("Deserialization error: "));
    }
    assert_eq!(
        client.error(json!({ "action": "ingest", "payload": { "source": "user" } })),
        "Missing 'content'"
    );
    assert_eq!(
        client.error(json!({ "action": "ingest", "payload": { "content": "x" } })),
        "Missing 'source'"
    );
    assert_eq!(
        client.error(json!({ "action": "search", "query": " " })),
        "query field is required"
    );

    let mut greedy = Client::connect(&user);
    greedy
        .0
        .write_all(&((8 << 20) + 1_u32).to_le_bytes())
        .unwrap();
    assert_eq!(greedy.0.read(&mut [0]).unwrap(), 0);
    assert_eq!(client.data(json!({ "action": "ping" }))["pong"], true);
}

#[test]
fn only_a_stale_socket_is_replaced() {
    let user = User::new();
    let path = user.home().join(SOCKET);
    let serve = ["serve", "--listen", "127.0.0.1:0", "--socket", SOCKET];
    user.file(SOCKET, "notes");
    assert!(user.run(&serve).stderr.contains("no socket"));
    std::fs::remove_file(&path).unwrap();
    drop(UnixListener::bind(&path).unwrap());
    let (_server, _) = start(&user);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(
        user.run(&serve)
            .stderr
            .contains("another server is listening")
    );
    assert_eq!(
        Client::connect(&user).data(json!({ "action": "ping" }))["pong"],
        true
    );
}

#[test]
fn http_has_the_same_actions_and_its_own_refusals() {
    let user = User::new();
    let (server, _) = start(&user);
    assert_eq!(
        keys(&server.get("/health")),
        "pgvector postgresql socket status version"
    );
    assert_eq!(
        server.get("/version"),
        json!({ "version": "0.1.0", "protocol": "ethos/1" })
    );
    assert_eq!(
        server.post("/ingest", json!({ "content": KILN, "source": "user" }))["queued"],
        true
    );
    assert_eq!(
        keys(&server.post("/search", json!({ "query": "kiln", "min_score": 0.99 }))),
        "count query results took_ms"
    );
    assert_eq!(server.post("/consolidate", json!({}))["triggered"], true);

    assert_eq!(
        server.call("POST", "/search", json!({})),
        (
            400,
            json!({ "error": "query field is required", "status": "error" })
        )
    );
    assert_eq!(
        server
            .call("POST", "/ingest", json!({ "source": "user" }))
            .0,
        400
    );
    assert!(matches!(
        server.call("POST", "/search", json!({ "query": "x", "limit": "3" })),
        (422, Value::String(_))
    ));
    assert!(matches!(
        server.call("POST", "/search", json!({ "query": "x".repeat(2 << 20) })),
        (413, Value::String(_))
    ));
    assert_eq!(
        server
            .send(
                "POST",
                "/search",
                &[("content-type", "application/json")],
                "{"
            )
            .0,
        400
    );
    assert_eq!(
        server
            .send("POST", "/search", &[("content-type", "text/plain")], "{}")
            .0,
        415
    );
}

#[test]
fn its_programs_take_their_own_settings_and_arguments() {
    let port = free_port();
    let user = User::new().with("ETHOS_HTTP_URL", &format!("http://127.0.0.1:{port}"));
    let database =
        "[database]\nurl = \"postgresql://ethos:hunter2@localhost/ethos\"\nmax_connections = 10";
    user.file(
        "old.toml",
        format!("[service]\nsocket_path = \"{SOCKET}\"\n{database}\n[http]\nport = {port}\n"),
    );
    assert!(
        user.text(&["as", "ethos-server", "--health"])
            .contains("passed")
    );
    let server = Served::run(&user, &["as", "ethos-server", "-c", "old.toml"]);
    assert!(log(&user).contains("heirloom import") && !log(&user).contains("hunter2"));
    let text = format!(
        "\n{KILN}, and the glaze is mixed the day before <!-- x -->\n{}",
        "é".repeat(300)
    );
    let id = Client::connect(&user)
        .ingest(&text, Value::Null)
        .as_str()
        .unwrap()
        .to_owned();

    let cli = |args: &[&str]| user.text(&[&["as", "ethos-cli"], args].concat());
    let qmd: Value =
        serde_json::from_str(&cli(&["query", "kiln", "-n", "3", "--json", "--spreading"])).unwrap();
    let start = |text: &str, characters| text.chars().take(characters).collect::<String>();
    let expected = json!([{
        "docid": format!("#{}", &id[..6]), "score": qmd[0]["score"], "file": format!("ethos://memory/{id}"),
        "title": start(&text[1..], 60), "snippet": format!("@@ -1,4 @@\n\n{}", start(&text, 300)),
    }]);
    assert_eq!(qmd, expected);
    assert!(
        cli(&["search", "kiln"])
            .starts_with(&format!("ethos://memory/{id} #{}\nScore:  ", &id[..6]))
    );
    assert_eq!(cli(&["search", "zeppelin", "--json"]), "[]\n");
    assert!(cli(&["status"]).starts_with("Ethos server: healthy\nVersion:      0.1.0\n"));

    let context = |message| {
        cli(&["context", message])
            + &std::fs::read_to_string(user.home().join("ETHOS_CONTEXT.md")).unwrap()
    };
    let written = context("pottery kiln fired");
    assert!(
        written.starts_with("<!-- ethos:context ts=")
            && written.contains("-->\n## 🧠 Memory Context\n"),
        "{written}"
    );
    assert!(written.contains(&format!("]** {KILN}")) && written.matches("<!--").count() == 1);
    assert_eq!(context("HEARTBEAT pottery kiln fired"), "");
    assert_ne!(context("pottery kiln fired"), "");
    drop(server);
    assert_eq!(context("pottery kiln fired"), "");
    assert_eq!(user.run(&["as", "ethos-cli", "status"]).code, 1);
}

use serde_json::{Value, json};

use super::support::{Served, column, free_port, keys, log, mock};
use crate::support::User;

fn memorize(server: &Served, user: &str, text: &str) -> Value {
    server.post(
        "/memorize",
        json!({ "conversation": [{ "role": "user", "content": text }], "user_id": user }),
    )
}

#[test]
fn what_is_memorized_is_retrieved_at_once_by_its_user_alone() {
    let user = User::new().with_model();
    let server = Served::start(&user, &["--as", "memvault"]);
    let health = json!({ "status": "ok", "service": "memvault", "version": "1.0.0", "initialized": true, "translation": false });
    assert_eq!(server.get("/health"), health);
    let conversation = json!([
        { "role": "user", "content": "I prefer aisle seats." },
        { "role": "assistant", "content": "The night train to Trieste has a dining car." },
        { "role": "metadata", "content": "{\"source_agent\": \"planner\"}" },
    ]);
    let stored = server.post(
        "/memorize",
        json!({ "conversation": conversation, "user_id": "ida" }),
    );
    assert_eq!(
        stored,
        json!({ "success": true, "items_count": 2, "categories_count": 2, "message": "Memorized 2 items (source: planner)" })
    );
    memorize(&server, "olle", "I prefer window seats.");

    let retrieve = |query| {
        server.post(
            "/retrieve",
            json!({ "query": query, "user_id": "ida", "limit": 1, "method": "llm" }),
        )
    };
    let reply = retrieve("where does she like to sit on a plane?");
    assert_eq!(reply["message"], "Retrieved 1 memories (strength-weighted)");
    let best = &reply["memories"][0];
    assert_eq!(
        keys(best),
        "access_count created_at extra id memory_type score source_agent strength summary updated_at"
    );
    assert!(
        best["summary"].as_str().unwrap().contains("aisle"),
        "{best}"
    );
    assert_eq!(
        (
            &best["strength"],
            &best["access_count"],
            &best["source_agent"]
        ),
        (&json!(1.0), &json!(0), &json!("planner"))
    );
    let time = best["created_at"].as_str().unwrap();
    assert!(time.ends_with("+00:00") && &time[10..11] == " ", "{time}");
    assert_eq!(
        retrieve("where does she like to sit on a plane?")["memories"][0]["access_count"],
        1
    );
    assert!(
        column(
            &retrieve("can one eat on the railway?")["memories"],
            "summary"
        )[0]
        .contains("dining")
    );

    let stats = server.get("/stats?user_id=ida");
    assert_eq!(
        (&stats["total"], &stats["max_access_count"]),
        (&json!(2), &json!(2)),
        "{stats}"
    );
    assert_eq!(
        stats["by_source"],
        json!([{ "agent": "planner", "count": 2, "avg_strength": 1.0 }])
    );
    assert_eq!(column(&stats["by_type"], "type"), ["event", "knowledge"]);
    assert_eq!(
        server.get("/categories?user_id=olle"),
        json!({ "categories": [{ "name": "preference", "count": 1 }] })
    );
    assert!(
        user.text(&["--space", "olle", "recall", "seats"])
            .contains("window")
    );
}

#[test]
fn decay_follows_the_formula_and_hides_what_has_faded() {
    let user = User::new();
    for (days, text) in [
        (1, "Crate alpha holds rope"),
        (5, "Crate beta holds sails"),
        (20, "Crate gamma holds tar"),
        (60, "Crate delta holds oars"),
    ] {
        let time = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days);
        user.run_with_input(
            &["import", "-"],
            &json!({ "text": text, "role": "assistant", "time": time.to_string() }).to_string(),
        );
    }
    let server = Served::start(&user, &[]);
    assert_eq!(server.get("/stats")["distribution"]["strong"], 4);
    let expected = json!({
        "success": true, "updated": 4, "params": { "decay_rate": 0.1, "damping": 0.5 },
        "distribution": { "strong": 1, "medium": 1, "weak": 1, "fading": 1, "total": 4 },
    });
    assert_eq!(
        serde_json::from_str::<Value>(&server.send("POST", "/decay", &[], "").1).unwrap(),
        expected
    );
    assert_eq!(
        server.post("/decay", Value::Null)["distribution"],
        expected["distribution"]
    );
    assert_eq!(server.get("/stats")["avg_strength"], 0.414);

    let found =
        server.post("/retrieve", json!({ "query": "crate", "limit": "50" }))["memories"].clone();
    assert_eq!(
        column(&found, "summary"),
        [
            "Crate alpha holds rope",
            "Crate beta holds sails",
            "Crate gamma holds tar"
        ]
    );
    assert!((found[1]["strength"].as_f64().unwrap() - (-0.5_f64).exp()).abs() < 1e-3);
    assert!(found[1]["score"].as_f64() <= found[1]["strength"].as_f64());
    assert_eq!(user.found("oars"), ["Crate delta holds oars"]);
    assert_eq!(
        server.post("/decay?decay_rate=0.001&damping=0", Value::Null)["distribution"]["strong"],
        4
    );
}

#[test]
fn errors_have_fastapis_shape() {
    let user = User::new();
    let server = Served::start(&user, &["--as", "memvault"]);
    let missing = json!({ "detail": [{ "type": "missing", "loc": ["body", "query"], "msg": "Field required", "input": {} }] });
    assert_eq!(server.call("POST", "/retrieve", json!({})), (422, missing));
    for (path, body, place) in [
        (
            "/memorize",
            json!({ "conversation": [{ "content": 4 }] }),
            json!(["body", "conversation", 0, "content"]),
        ),
        (
            "/retrieve",
            json!({ "query": "x", "user_id": ".." }),
            json!(["body", "user_id"]),
        ),
        (
            "/decay?decay_rate=fast",
            Value::Null,
            json!(["query", "decay_rate"]),
        ),
    ] {
        let (status, reply) = server.call("POST", path, body);
        assert_eq!((status, &reply["detail"][0]["loc"]), (422, &place));
    }
    assert_eq!(
        server.call("GET", "/nowhere", Value::Null),
        (404, json!({ "detail": "Not Found" }))
    );
    assert_eq!(
        server.call("GET", "/memorize", Value::Null),
        (405, json!({ "detail": "Method Not Allowed" }))
    );
    let empty = server.get("/stats?user_id=nobody");
    assert_eq!(
        (&empty["total"], &empty["avg_strength"], &empty["by_type"]),
        (&json!(0), &json!(0.0), &json!([]))
    );
}

#[test]
fn its_command_line_and_its_env_file_work() {
    let port = free_port();
    let user = User::new().with("MEMVAULT_URL", &format!("http://127.0.0.1:{port}/"));
    let dsn = "MEMVAULT_DB_DSN=\"postgresql://old:hunter2@localhost/memvault\"";
    user.file(".env", format!("\u{feff}# old\r\nexport MEMVAULT_PORT={port} # ours\r\nMEMVAULT_HOST=0.0.0.0\r\n{dsn}\r\nMEMVAULT_MEMORY_TYPES='skill'\r\n"));
    let server = Served::run(&user, &["serve", "--as", "memvault"]);
    assert_eq!(server.url, format!("http://127.0.0.1:{port}"));
    assert!(log(&user).contains("heirloom import") && !log(&user).contains("hunter2"));

    let cli = |args: &[&str]| {
        serde_json::from_str::<Value>(&user.text(&[&["as", "memvault"], args].concat())).unwrap()
    };
    let who = "a&b \"c\"";
    assert_eq!(
        cli(&[
            "memorize-text",
            who,
            "The gate code changes monthly",
            "Understood"
        ])["items_count"],
        2
    );
    user.file(
        "talk.json",
        r#"[{"role": "assistant", "content": "The well is behind the barn"}]"#,
    );
    assert_eq!(cli(&["memorize", who, "talk.json"])["success"], true);
    assert_eq!(
        cli(&["retrieve", who, "barn"])["memories"][0]["memory_type"],
        "skill"
    );
    assert_eq!(
        (
            cli(&["stats", who])["total"].as_u64(),
            cli(&["stats"])["total"].as_u64()
        ),
        (Some(3), Some(0))
    );
    assert_eq!(cli(&["decay", who])["updated"], 3);
    assert!(cli(&["categories", who])["categories"][0]["count"].as_u64() > Some(0));
    assert_eq!(cli(&["health"])["status"], "ok");
    assert_eq!(user.run(&["as", "memvault", "retrieve", who]).code, 1);
    assert!(user.text(&["as", "memvault"]).contains("memorize-text"));
}

#[test]
fn its_llm_settings_bring_extraction_and_translation() {
    let llm = mock(|head, request| {
        assert!(head.contains("Bearer old-key") && request["model"] == "small");
        let facts = match request.to_string().contains("German") {
            true => json!({ "translation": "Der Schuppen braucht ein neues Dach" }),
            false => {
                json!({ "facts": [{ "text": "A new roof for the shed", "quote": "the shed again, so a new roof" }] })
            }
        };
        (
            200,
            json!({ "choices": [{ "message": { "content": facts.to_string() } }] }),
        )
    });
    let settings = [
        ("LLM_BASE_URL", &*llm),
        ("LLM_MODEL", "small"),
        ("LLM_API_KEY", "old-key"),
        ("TRANSLATION", "True"),
        ("TRANSLATION_LANG", "German"),
    ];
    let user = settings.iter().fold(User::new(), |user, (name, value)| {
        user.with(&format!("MEMVAULT_{name}"), value)
    });
    let server = Served::start(&user, &["--as", "memvault"]);
    assert_eq!(server.get("/health")["translation"], true);
    memorize(
        &server,
        "default",
        "Rain came through the shed again, so a new roof it is",
    );
    let found = server.post("/retrieve", json!({ "query": "Dach" }));
    assert_eq!(
        found["memories"][0]["summary"],
        "Der Schuppen braucht ein neues Dach",
        "{}",
        log(&user)
    );
}

#[test]
fn content_may_be_an_object_a_list_or_null_and_keeps_its_time() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    let conversation = json!([
        { "role": "user", "content": { "text": "The ferry leaves from pier nine" }, "created_at": "2026-03-01 09:30:00" },
        { "role": "assistant", "content": null, "tool_calls": [] },
        { "role": "assistant", "content": [{ "type": "text", "text": "The ferry takes bicycles" }, { "type": "image_url" }], "created_at": "later" },
    ]);
    server.post("/memorize", json!({ "conversation": conversation }));
    let found = &server.post("/retrieve", json!({ "query": "ferry pier" }))["memories"];
    assert_eq!(
        column(found, "summary"),
        [
            "The ferry leaves from pier nine",
            "The ferry takes bicycles"
        ]
    );
    let listed = user.json(&["recall", "pier"]);
    assert!(
        listed["hits"][0]["time"]
            .as_str()
            .unwrap()
            .starts_with("2026-03-01T09:30"),
        "{listed}"
    );
}

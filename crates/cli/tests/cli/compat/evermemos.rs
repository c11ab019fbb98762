use serde_json::{Value, json};

use super::support::{Served, column, keys};
use crate::support::User;

const MEMORIES: &str = "/api/v1/memories";

fn store(server: &Served, id: &str, sender: &str, group: Option<&str>, content: &str) -> Value {
    let time = format!("2026-03-0{}T09:30:00", &id[1..]);
    let message = json!({ "message_id": id, "create_time": time, "sender": sender, "group_id": group, "content": content });
    server.post(MEMORIES, message)["result"].clone()
}

fn search(server: &Served, query: &str) -> Value {
    server.get(&format!("{MEMORIES}/search?{query}"))["result"].clone()
}

fn fetch(server: &Served, query: &str) -> Value {
    server.get(&format!("{MEMORIES}?{query}"))["result"].clone()
}

/// The items of all groups.
pub fn items(result: &Value) -> Value {
    let groups = result["memories"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|group| group.as_object().unwrap().values());
    groups
        .flat_map(|items| items.as_array().unwrap().clone())
        .collect()
}

#[test]
fn every_method_finds_what_was_just_stored() {
    let user = User::new().with_model();
    let server = Served::start(&user, &["--as", "evermemos"]);
    assert_eq!(keys(&server.get("/health")), "message status timestamp");
    assert_eq!(server.get("/api/v1/health")["status"], "healthy");
    let text = "The choir rehearses in the old granary";
    let block = format!("<evermemos_context>an injected walrus</evermemos_context>\n{text}");
    assert_eq!(
        store(&server, "m1", "dana", Some("g1"), &block),
        json!({ "saved_memories": [], "count": 1, "status_info": "extracted" })
    );
    assert_eq!(
        store(&server, "m1", "dana", Some("g1"), &block)["status_info"],
        "accumulated"
    );
    store(
        &server,
        "m2",
        "dana",
        Some("g2"),
        "Invoices are due within thirty days",
    );
    store(
        &server,
        "m3",
        "femi",
        Some("g1"),
        "The choir needs another tenor",
    );

    for method in ["keyword", "vector", "hybrid", "rrf", "agentic"] {
        let result = search(
            &server,
            &format!("user_id=dana&query=choir+granary&retrieve_method={method}&top_k=1"),
        );
        let item = &result["memories"][0]["g1"][0];
        assert_eq!(
            (&item["episode"], &item["summary"]),
            (&json!(text), &json!(text)),
            "{method}: {result}"
        );
        assert_eq!(
            (&item["user_id"], &item["timestamp"]),
            (&json!("dana"), &json!("2026-03-01T09:30:00+00:00"))
        );
        assert_eq!(
            (&result["scores"], &result["original_data"]),
            (&json!([{ "g1": [item["score"]] }]), &json!([{ "g1": [] }]))
        );
        assert_eq!(
            result["query_metadata"],
            json!({ "source": method, "user_id": "dana", "memory_type": "episodic_memory" })
        );
    }
    let count = |query: &str| search(&server, query)["total_count"].as_u64().unwrap();
    assert_eq!(count("user_id=dana&query=walrus"), 0);
    assert_eq!(count("group_id=g1&query=choir"), 2);
    assert_eq!(
        count("group_id=g1&query=choir&start_time=2026-03-02T00:00:00+00:00"),
        1
    );
    assert_eq!(count("group_id=g1&query=choir&end_time=2026-03-01"), 1);
    assert_eq!(count("user_id=dana"), 2);
    assert_eq!(
        count(
            "user_id=dana&query=where+do+the+singers+practise&retrieve_method=vector&radius=0.25"
        ),
        1
    );
    assert_eq!(
        count(
            "user_id=dana&query=where+do+the+singers+practise&retrieve_method=vector&radius=0.95"
        ),
        0
    );
    let by_body = server.ok(
        "GET",
        &format!("{MEMORIES}/search?user_id=dana&query=choir"),
        json!({ "user_id": "femi" }),
    );
    assert_eq!(column(&items(&by_body["result"]), "user_id"), ["femi"]);
}

#[test]
fn every_type_is_searched_and_fetched() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    store(&server, "m1", "dana", None, "I love rowing.");
    store(
        &server,
        "m2",
        "dana",
        None,
        "I am planning to join a rowing club next month.",
    );
    let types = |list: &str| {
        let found = items(&search(
            &server,
            &format!("user_id=dana&query=rowing&{list}"),
        ));
        let mut types = column(&found, "memory_type");
        types.sort_unstable();
        types.dedup();
        types.join(" ")
    };
    assert_eq!(
        types("memory_types=episodic_memory&memory_types=profile"),
        "episodic_memory profile"
    );
    assert_eq!(types("memory_types=foresight,unknown"), "foresight");
    assert_eq!(types("memory_types=event_log"), "event_log");

    let page = fetch(&server, "user_id=dana&limit=1&offset=1");
    assert_eq!(
        (
            &page["total_count"],
            &page["has_more"],
            &page["memories"][0]["episode"]
        ),
        (&json!(2), &json!(false), &json!("I love rowing."))
    );
    assert_eq!(page["memories"][0]["group_id"], "21cb4e4be93c0954_group");
    assert_eq!(fetch(&server, "user_id=dana&limit=1")["has_more"], true);
    assert!(
        column(
            &fetch(&server, "user_id=dana&memory_type=foresight")["memories"],
            "foresight"
        )[0]
        .contains("club")
    );
    assert_eq!(
        column(
            &fetch(&server, "user_id=dana&memory_type=event_log")["memories"],
            "atomic_fact"
        )
        .len(),
        2
    );
    let profile = &fetch(&server, "user_id=dana&memory_type=profile")["memories"][0];
    assert_eq!(
        keys(&profile["profiles"][0]),
        "confidence id profile_data version"
    );

    let user = user.with("HEIRLOOM_EVERMEMOS_FLAT", "true");
    let flat = search(
        &Served::start(&user, &[]),
        "user_id=dana&query=love+rowing&memory_types=episodic_memory,profile",
    );
    assert!(
        flat["memories"][0]["score"].as_f64() > Some(0.1)
            && flat["profiles"][0]["category"] == "preference",
        "{flat}"
    );
}

#[test]
fn delete_takes_what_was_derived_and_needs_a_filter() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    store(&server, "m1", "dana", Some("g1"), "I love marzipan.");
    store(&server, "m2", "dana", Some("g2"), "I love liquorice.");
    store(&server, "m3", "femi", Some("g1"), "I love nougat.");
    for filters in [
        Value::Null,
        json!({ "user_id": "__all__", "group_id": "" }),
        json!({ "memory_type": "profile" }),
    ] {
        assert_eq!(server.call("DELETE", MEMORIES, filters).0, 400);
    }
    let id = fetch(&server, "user_id=femi")["memories"][0]["id"].clone();
    assert_eq!(
        server
            .call(
                "DELETE",
                MEMORIES,
                json!({ "event_id": id, "user_id": "dana" })
            )
            .0,
        404
    );
    assert_eq!(
        server.ok("DELETE", MEMORIES, json!({ "event_id": id }))["result"],
        json!({ "filters": ["event_id"], "count": 1 })
    );
    let deleted = server.ok(
        "DELETE",
        &format!("{MEMORIES}?user_id=dana&group_id=g1"),
        Value::Null,
    );
    assert_eq!(
        deleted["result"],
        json!({ "filters": ["user_id", "group_id"], "count": 1 })
    );
    let contents = user.store.raw_contents();
    assert!(
        contents.contains("liquorice")
            && !contents.contains("marzipan")
            && !contents.contains("nougat")
    );
    assert_eq!(
        store(&server, "m1", "dana", Some("g1"), "I love marzipan.")["count"],
        1
    );
}

#[test]
fn a_delete_that_names_one_memory_spares_the_others() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    store(&server, "m1", "dana", None, "The kiln is cooling");
    for name in ["event_id", "memory_id", "id"] {
        store(&server, "m2", "dana", None, "The glaze ran");
        let id = fetch(&server, "user_id=dana")["memories"][0]["id"].clone();
        assert_eq!(
            server.ok("DELETE", MEMORIES, json!({ name: id, "user_id": "dana" }))["result"]["count"],
            1
        );
        assert_eq!(
            column(&fetch(&server, "user_id=dana")["memories"], "episode"),
            ["The kiln is cooling"]
        );
    }
}

#[test]
fn errors_have_its_envelope() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    for query in [
        "query=x",
        "user_id=a&top_k=0",
        "user_id=a&top_k=101",
        "user_id=a&retrieve_method=luck",
        "user_id=a&radius=2",
        "user_id=a&start_time=soon",
    ] {
        let (status, reply) =
            server.call("GET", &format!("{MEMORIES}/search?{query}"), Value::Null);
        assert_eq!(
            (status, keys(&reply)),
            (400, "code message path status timestamp".into()),
            "{query}"
        );
        assert_eq!(
            (&reply["status"], &reply["code"], &reply["path"]),
            (
                &json!("failed"),
                &json!("HTTP_ERROR"),
                &json!("/api/v1/memories/search")
            )
        );
    }
    let (status, reply) = server.call(
        "POST",
        MEMORIES,
        json!({ "message_id": "m", "create_time": "2026-03-01T09:00:00Z", "sender": "a" }),
    );
    assert_eq!(
        (status, &reply["detail"][0]["loc"]),
        (422, &json!(["body", "content"]))
    );
    assert_eq!(
        server
            .call(
                "POST",
                MEMORIES,
                json!({ "message_id": "m", "create_time": "soon", "sender": "a", "content": "x" })
            )
            .0,
        400
    );
    assert_eq!(
        server.call("GET", "/api/v1/nowhere", Value::Null).1["status"],
        "failed"
    );
}

#[test]
fn its_own_plugin_and_its_python_demo_each_get_their_shape() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    let text = "The punt is moored at the weir";
    store(&server, "m1", "dana", Some("g1"), text);
    server.post(
        &format!("{MEMORIES}/conversation-meta"),
        json!({ "group_id": "g1", "scene": "assistant" }),
    );
    let query = "search?query=punt&user_id=dana&group_id=g1&memory_types=episodic_memory&top_k=5";

    let (_, demo) = server.send("GET", &format!("{MEMORIES}/{query}"), &[], "");
    let demo: Value = serde_json::from_str(&demo).unwrap();
    assert_eq!(column(&items(&demo["result"]), "episode"), [text]);

    for path in [
        format!("{MEMORIES}/{query}"),
        "/api/v0/memories/search?query=punt&user_id=dana".into(),
    ] {
        let flat = &server.get(&path)["result"]["memories"];
        assert_eq!(
            (column(flat, "summary"), column(flat, "subject")),
            (vec![text], vec![""])
        );
    }
    assert_eq!(
        search(&server, "query=punt&user_id=dana&memory_types=agent_case")["total_count"],
        0
    );
}

#[test]
fn a_list_of_groups_narrows_a_search_and_a_delete() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    for (id, group) in [("m1", "g1"), ("m2", "g2"), ("m3", "g3")] {
        store(
            &server,
            id,
            "dana",
            Some(group),
            &format!("The punt of {group} leaks"),
        );
    }
    let request = json!({ "query": "punt", "group_ids": ["g1", "g3"], "top_k": -1 });
    let found = server.ok("GET", &format!("{MEMORIES}/search"), request);
    assert_eq!(
        column(&found["result"]["memories"], "group_id"),
        ["g3", "g1"]
    );
    server.ok(
        "DELETE",
        "/api/v0/memories",
        json!({ "user_id": "dana", "group_ids": "g2" }),
    );
    assert_eq!(
        column(&fetch(&server, "user_id=dana")["memories"], "group_id"),
        ["g3", "g1"]
    );
}

#[test]
fn the_later_api_stores_searches_lists_and_deletes() {
    let user = User::new();
    let server = Served::start(&user, &[]);
    assert!(server.ok("PUT", "/api/v1/settings", json!({}))["data"].is_object());
    let post =
        |path: &str, body: Value| server.post(&format!("{MEMORIES}{path}"), body)["data"].clone();
    let start = 1_772_357_400_000_i64;
    let batch = json!({ "user_id": "dana", "session_id": "s1", "messages": [
        { "message_id": "a", "role": "user", "timestamp": start, "content": "I love rowing." },
        { "role": "assistant", "timestamp": start + 1, "content": [{ "type": "text", "text": "Rowing starts at six." }, { "type": "image" }] },
    ] });
    assert_eq!(post("", batch.clone())["status"], "extracted");
    assert_eq!(post("", batch)["count"], 0);
    let said = json!({ "sender_id": "femi", "role": "user", "timestamp": start + 9, "content": "The rowing boat leaks." });
    post("/group", json!({ "group_id": "club", "messages": [said] }));
    assert_eq!(
        post("/flush", json!({ "user_id": "dana" }))["status"],
        "no_extraction"
    );

    let found = |filters: Value| {
        let data = post(
            "/search",
            json!({ "query": "rowing", "method": "keyword", "filters": filters }),
        );
        let mut texts = column(&data["episodes"], "episode");
        texts.sort_unstable();
        texts.join(" ")
    };
    assert_eq!(
        found(json!({ "user_id": "dana", "session_id": "s1" })),
        "I love rowing. Rowing starts at six."
    );
    assert_eq!(found(json!({ "user_id": "dana", "session_id": "s2" })), "");
    let either = json!([{ "user_id": "dana" }, { "group_id": { "in": ["club", "choir"] } }]);
    assert_eq!(
        found(json!({ "OR": either, "AND": [{ "timestamp": { "gt": start } }] })),
        "Rowing starts at six. The rowing boat leaks."
    );
    let by_plugin = search(
        &server,
        "query=rowing&user_id=dana&group_id=claw&memory_types=episodic_memory&top_k=5",
    );
    assert_eq!(by_plugin["total_count"], 2);

    let list = |memory_type: &str| {
        post(
            "/get",
            json!({ "memory_type": memory_type, "page_size": 1, "filters": { "user_id": "dana" } }),
        )
    };
    let page = list("episodic_memory");
    assert_eq!(
        (
            &page["total_count"],
            column(&page["episodes"], "session_id")
        ),
        (&json!(2), vec!["s1"])
    );
    assert!(
        list("profile")["profiles"][0]["profile_data"]["explicit_info"]
            .to_string()
            .contains("rowing")
    );

    let refused =
        |path: &str, body: Value| server.call("POST", &format!("{MEMORIES}{path}"), body).0;
    assert_eq!(
        refused(
            "/search",
            json!({ "query": "rowing", "filters": { "OR": [{ "user_id": "dana" }, {}] } })
        ),
        400
    );
    assert_eq!(
        refused("/delete", json!({ "user_id": "dana", "group_id": null })),
        400
    );
    assert_eq!(refused("/delete", json!({ "session_id": "s1" })), 400);
    assert_eq!(
        refused("/delete", json!({ "user_id": "dana", "session_id": "s1" })),
        204
    );
    assert_eq!(
        found(json!({ "user_id": { "in": ["dana", "femi"] } })),
        "The rowing boat leaks."
    );
}

use serde_json::json;

use crate::support::{Running, eventually, say, texts};

#[test]
fn a_message_is_found_at_once_and_stored_once_by_either_route() {
    let server = Running::new();
    let message = json!({ "id": 7, "thread": 12, "role": "user", "content": "The kiln cools overnight.", "mood": "calm" });
    let recorded = server
        .anyone
        .post(
            "/v1/spaces/a/messages",
            json!({ "messages": [message, { "text": " " }] }),
        )
        .ok();
    assert_eq!(
        [
            &recorded["stored"],
            &recorded["duplicates"],
            &recorded["skipped"]
        ],
        [1, 0, 1]
    );

    let hits = &server
        .anyone
        .post(
            "/v1/spaces/a/recall",
            json!({ "query": "kiln", "k": 3, "peek": true }),
        )
        .ok()["hits"];
    assert_eq!(texts(hits), ["The kiln cools overnight."]);
    assert_eq!(
        [
            &hits[0]["ref"],
            &hits[0]["thread"],
            &hits[0]["metadata"]["mood"]
        ],
        ["7", "12", "calm"]
    );
    assert_eq!(
        server.anyone.post("/v1/spaces/a/import", message).ok()["duplicates"],
        1
    );
}

#[test]
fn get_routes_page_filter_and_show() {
    let server = Running::new();
    let client = &server.anyone;
    let message = |n| json!({ "text": format!("Batch {n}."), "tags": ["clay", if n < 3 { "red ochre" } else { "blue" }] });
    client
        .post(
            "/v1/spaces/a/messages",
            json!({ "messages": (0..5).map(message).collect::<Vec<_>>() }),
        )
        .ok();
    let fact = client
        .post(
            "/v1/spaces/a/remember",
            json!({ "text": "The glaze is food safe." }),
        )
        .ok();

    let path = "/v1/spaces/a/memories?limit=2&tags=clay&tags=red+ochre&kinds=episode&all=false";
    let first = client.get(path).ok();
    let second = client
        .get(&format!(
            "{path}&cursor={}",
            first["next"].as_str().unwrap()
        ))
        .ok();
    assert_eq!(
        [texts(&first["memories"]), texts(&second["memories"])].concat(),
        ["Batch 2.", "Batch 1.", "Batch 0."]
    );
    assert!(second["next"].is_null());

    let shown = client
        .get(&format!(
            "/v1/spaces/a/memories/{}",
            fact["id"].as_str().unwrap()
        ))
        .ok();
    assert_eq!(shown["text"], "The glaze is food safe.");
    assert_eq!(
        texts(&client.get("/v1/spaces/a/facts").ok()["facts"]),
        ["The glaze is food safe."]
    );
    assert_eq!(client.get("/v1/spaces/a/stats").ok()["total"], 6);
    assert_eq!(
        client.get("/v1/spaces/a/memories/abcdef12").refusal(),
        (404, "not_found")
    );
}

#[test]
fn an_export_streams_out_and_back_in_as_the_same_bytes() {
    let server = Running::new();
    let lines: String = (0..400)
        .map(|n| format!("{{\"id\":{n},\"text\":\"Sample {n} was fired.\"}}\n"))
        .collect();
    let imported = server
        .anyone
        .send(
            "POST",
            "/v1/spaces/a/import",
            format!("{lines}{{\"text\":\n").as_bytes(),
        )
        .ok();
    assert_eq!(
        [
            &imported["stored"],
            &imported["broken"],
            &imported["errors"][0]["line"]
        ],
        [400, 1, 401]
    );

    eventually(|| server.anyone.get("/v1/spaces/a/stats").ok()["pending_jobs"] == 0);
    let export = server.anyone.get("/v1/spaces/a/export").text;
    assert_eq!(export, server.exported("a"));
    server
        .anyone
        .send("POST", "/v1/spaces/b/import", export.as_bytes())
        .ok();
    assert_eq!(
        server.anyone.post("/v1/spaces/b/export", json!({})).text,
        export
    );
    let empty = server.anyone.get("/v1/spaces/c/export");
    assert_eq!((empty.status, &*empty.text), (200, ""));
    let backwards = server
        .anyone
        .get("/v1/spaces/a/export?since=2026-02-01&until=2026-01-01");
    assert_eq!(backwards.refusal(), (400, "invalid_input"));
}

#[test]
fn a_space_may_have_any_ordinary_name() {
    let server = Running::new();
    say(
        &server.anyone,
        "git%3Aexample.org%2Fteam%2F%E9%99%B6%20%25",
        "Wedge the clay first.",
    );
    assert_eq!(
        server.anyone.get("/v1/spaces").ok()["spaces"][0]["name"],
        "git:example.org/team/陶 %"
    );
}

#[test]
fn unknown_routes_and_methods_get_the_usual_errors() {
    let server = Running::new();
    assert_eq!(
        server.anyone.get("/v1/spaces/a/nothing").refusal(),
        (404, "not_found")
    );
    let reply = server.anyone.get("/v1/spaces/a/recall");
    assert_eq!(reply.refusal(), (405, "invalid_input"));
    assert_eq!(reply.headers["allow"], "POST");
}

#[test]
fn spaces_and_tokens_are_paged() {
    let server = Running::new();
    for name in ["a", "b"] {
        server
            .holder(name, heirloom::Access::Write, &[name])
            .post(
                &format!("/v1/spaces/{name}/remember"),
                json!({ "text": "Fire on Monday" }),
            )
            .ok();
    }
    let owner = server.owner();
    for list in ["spaces", "tokens"] {
        let all = owner.get(&format!("/v1/{list}")).ok();
        let first = owner.get(&format!("/v1/{list}?limit=1")).ok();
        let rest = owner
            .get(&format!(
                "/v1/{list}?limit=5&cursor={}",
                first["next"].as_str().unwrap()
            ))
            .ok();
        let entries = |page: &serde_json::Value| page[list].as_array().unwrap().clone();
        assert_eq!([entries(&first), entries(&rest)].concat(), entries(&all));
        assert!(entries(&first).len() == 1 && rest["next"].is_null());
    }
}

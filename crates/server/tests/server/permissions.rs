use heirloom::{Access, NewToken};
use heirloom_testkit::Client;
use serde_json::json;

use crate::support::{Running, say, texts};

fn reaches(client: &Client, space: &str) -> bool {
    client.get(&format!("/v1/spaces/{space}/stats")).status == 200
}

#[test]
fn the_first_token_and_a_revocation_count_at_once_on_every_server() {
    let first = Running::new();
    let second = Running::on(first.store.clone(), None, |_| {});
    assert!(reaches(&second.anyone, "a"));

    let issued = first
        .anyone
        .post(
            "/v1/tokens",
            json!({ "person": "ada", "access": "admin", "all_spaces": true }),
        )
        .ok();
    let token = issued["token"].as_str().unwrap();
    let id = issued["id"].as_str().unwrap();
    let refused = second.anyone.get("/v1/spaces/a/stats");
    assert_eq!(refused.refusal(), (401, "unauthorized"));
    assert_eq!(refused.headers["www-authenticate"], "Bearer");
    assert!(reaches(&second.anyone.with_token(token), "a"));

    first
        .anyone
        .with_token(token)
        .send("DELETE", &format!("/v1/tokens/{id}"), b"")
        .ok();
    assert!(!reaches(&second.anyone.with_token(token), "a"));
    let restarted = Running::on(first.store.clone(), None, |_| {});
    assert!(!reaches(&second.anyone, "a") && !reaches(&restarted.anyone, "a"));
}

#[test]
fn a_secret_is_neither_stored_nor_listed_nor_remembered() {
    let server = Running::new();
    let token = server
        .engine
        .create_token(&NewToken::for_all_spaces("ada", Access::Admin))
        .unwrap()
        .token;
    let client = server.anyone.with_token(&token);
    say(&client, "a", &format!("Use {token} from now on."));
    let secret = token.strip_prefix("heirloom_").unwrap();
    assert!(
        !client.get("/v1/tokens").text.contains(secret)
            && !server.store.raw_contents().contains(secret)
    );
}

#[test]
fn only_an_admin_of_all_spaces_manages_tokens() {
    let server = Running::new();
    let wide = server
        .engine
        .create_token(&NewToken::for_all_spaces("wes", Access::Write))
        .unwrap();
    let request = json!({ "person": "eve", "access": "read", "spaces": ["a"] });
    for client in [
        server.holder("ada", Access::Admin, &["a"]),
        server.anyone.with_token(&wide.token),
    ] {
        assert_eq!(client.post("/v1/tokens", request.clone()).status, 403);
        assert_eq!(client.get("/v1/tokens").status, 403);
        assert_eq!(
            client
                .send("DELETE", &format!("/v1/tokens/{}", wide.info.id), b"")
                .status,
            403
        );
    }
    let owner = server.owner();
    assert_eq!(
        owner.post("/v1/tokens", request).ok()["spaces"],
        json!(["a"])
    );
    for (request, field) in [
        (
            json!({ "person": " ", "access": "read", "spaces": ["a"] }),
            "person",
        ),
        (json!({ "person": "eve", "access": "read" }), "spaces"),
        (
            json!({ "person": "eve", "access": "read", "spaces": ["a"], "all_spaces": true }),
            "spaces",
        ),
        (
            json!({ "person": "eve", "access": "root", "spaces": ["a"] }),
            "access",
        ),
    ] {
        assert_eq!(
            owner.post("/v1/tokens", request).json["error"]["field"],
            field
        );
    }
}

#[test]
fn an_admin_exports_and_erases_what_one_person_wrote() {
    let server = Running::new();
    let [ben, cleo] = ["ben", "cleo"].map(|person| server.holder(person, Access::Write, &["team"]));
    let admin = server.holder("ada", Access::Admin, &["team"]);
    say(&cleo, "team", "Which shelf?");
    say(&ben, "team", "I live in Tartu.");
    // An export names its authors, but whoever imports it is the one who writes.
    say(
        &server.holder("cleo", Access::Write, &["other"]),
        "other",
        "Tartu has a new kiln.",
    );
    ben.send(
        "POST",
        "/v1/spaces/team/import",
        server.exported("other").as_bytes(),
    )
    .ok();
    server
        .engine
        .space("other")
        .unwrap()
        .erase(&heirloom::Selection::all())
        .unwrap();
    admin.post("/v1/spaces/team/sleep", json!({})).ok();

    let export = admin.get("/v1/spaces/team/export?author=ben").text;
    assert!(
        export.contains("I live in Tartu.")
            && export.contains("new kiln")
            && !export.contains("shelf")
    );
    assert_eq!(
        ben.post(
            "/v1/spaces/team/erase",
            json!({ "filter": { "author": "ben" } })
        )
        .status,
        403
    );
    admin
        .post(
            "/v1/spaces/team/erase",
            json!({ "filter": { "author": "ben" } }),
        )
        .ok();
    assert_eq!(
        texts(&cleo.get("/v1/spaces/team/memories?all=true").ok()["memories"]),
        ["Which shelf?"]
    );
    assert!(server.exported("team").contains(r#""erased_by":"ada""#));
    assert!(!server.store.raw_contents().contains("tartu"));
}

#[test]
fn tokens_follow_a_space_that_is_renamed() {
    let server = Running::new();
    let member = server.holder("ben", Access::Admin, &["old"]);
    say(&member, "old", "Which shelf?");
    assert_eq!(
        member
            .post("/v1/spaces/old/rename", json!({ "to": "new" }))
            .status,
        403
    );

    let admin = server.holder("ada", Access::Admin, &["old", "new"]);
    assert_eq!(
        admin
            .post("/v1/spaces/old/rename", json!({ "to": "new" }))
            .ok()["name"],
        "new"
    );
    assert_eq!(
        member.get("/v1/spaces").ok()["spaces"],
        json!([{ "name": "new", "memories": 1 }])
    );
    assert!(!reaches(&member, "old") && !reaches(&admin, "old") && reaches(&admin, "new"));
}

#[test]
fn tokens_lose_a_space_that_is_merged_and_do_not_gain_the_other() {
    let server = Running::new();
    let [guest, host] =
        ["small", "large"].map(|space| server.holder("ben", Access::Admin, &[space]));
    say(&guest, "small", "Which shelf?");
    say(&host, "large", "Which wheel?");
    for client in [&guest, &host] {
        assert_eq!(
            client
                .post("/v1/spaces/small/merge", json!({ "to": "large" }))
                .status,
            403
        );
    }
    assert_eq!(
        server
            .owner()
            .post("/v1/spaces/small/merge", json!({ "to": "large" }))
            .ok()["moved"],
        1
    );
    assert!(!reaches(&guest, "small") && !reaches(&guest, "large") && reaches(&host, "large"));
}

#[test]
fn tokens_lose_a_space_that_is_erased_except_those_of_who_erased_it() {
    let server = Running::new();
    let member = server.holder("ben", Access::Write, &["team", "other"]);
    let admin = server.holder("ada", Access::Admin, &["team"]);
    say(&member, "team", "Which shelf?");
    admin
        .post("/v1/spaces/team/erase", json!({ "all": true }))
        .ok();
    assert!(!reaches(&member, "team") && reaches(&member, "other") && reaches(&admin, "team"));
}

/// Only root can start a program as another user.
#[cfg(target_os = "linux")]
#[test]
fn without_a_token_only_the_servers_own_user_is_answered() {
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let status_for_nobody = |server: &Running, request: &str, header: &str| {
        let script = r#"exec 3<>"/dev/tcp/127.0.0.1/$0"
            printf '%s HTTP/1.1\r\nhost: localhost\r\n%s\r\n\r\n' "$1" "$2" >&3
            read -r _ status _ <&3; echo "$status""#;
        let output = std::process::Command::new("bash")
            .args([
                "-c",
                script,
                &server.address.port().to_string(),
                request,
                header,
            ])
            .current_dir("/")
            .uid(NOBODY)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let server = Running::new();
    for request in [
        "GET /v1/spaces",
        "GET /v1/spaces/default/export",
        "POST /v1/tokens",
        "POST /mcp",
        "GET /stats",
        "GET /api/v1/memories?user_id=ada",
    ] {
        assert_eq!(
            status_for_nobody(&server, request, "accept: */*"),
            "403",
            "{request}"
        );
    }
    assert_eq!(
        status_for_nobody(&server, "GET /stats", "authorization: Bearer other"),
        "403"
    );
    assert_eq!(
        status_for_nobody(&server, "GET /health", "accept: */*"),
        "200"
    );
    assert_eq!(server.anyone.get("/v1/spaces").status, 200);

    let token = heirloom::NewToken::for_all_spaces("ada", Access::Read);
    let header = format!(
        "authorization: Bearer {}",
        server.engine.create_token(&token).unwrap().token
    );
    assert_eq!(status_for_nobody(&server, "GET /v1/spaces", &header), "200");

    let open = Running::with(None, |config| config.allow_unauthenticated = true);
    assert_eq!(
        status_for_nobody(&open, "GET /v1/spaces", "accept: */*"),
        "200"
    );
}

#[test]
fn an_erasure_follows_a_fact_only_into_the_tokens_spaces() {
    for (spaces, beyond) in [
        (&["home"][..], json!(["mill"])),
        (&["home", "mill"], json!([])),
    ] {
        let server = Running::new();
        let mill = server.engine.space("mill").unwrap();
        let said = heirloom_testkit::said("t", "1", "I am allergic to walnuts.");
        mill.record_turn(&[said]).unwrap();
        let moved = mill.move_personal_facts("home").unwrap().ids;
        let client = server.holder("ada", Access::Admin, spaces);
        let erased = client
            .post("/v1/spaces/home/erase", json!({ "ids": moved }))
            .ok();
        assert_eq!(erased["beyond"], beyond);
        let is_left = server.exported("mill").contains("walnuts");
        assert_eq!(is_left, spaces.len() == 1);
    }
}

//! Spaces that are one person's, whichever token writes to them.

use heirloom::{Access, NewToken};
use heirloom_testkit::Client;
use serde_json::{Value, json};

use crate::support::{Running, say, texts};

fn for_all_spaces(server: &Running, name: &str) -> Client {
    let request = NewToken::for_all_spaces(name, Access::Admin);
    let issued = server.engine.create_token(&request).unwrap();
    server.anyone.with_token(&issued.token)
}

fn post(client: &Client, space: &str, route: &str, body: Value) -> Value {
    client
        .post(&format!("/v1/spaces/{space}/{route}"), body)
        .ok()
}

fn profile(client: &Client, space: &str) -> Value {
    post(client, space, "sleep", json!({}));
    post(client, space, "profile", json!({}))
}

fn status(client: &Client, space: &str, route: &str, body: Value) -> u16 {
    client
        .post(&format!("/v1/spaces/{space}/{route}"), body)
        .status
}

#[test]
fn a_user_sees_and_changes_what_a_service_wrote_for_them() {
    // The space is named after the user or with an id, or the service is named as one, or the user's token says so.
    for (service, space, owner) in [
        ("acme", "dana", false),
        ("acme", "user:Dana", false),
        ("acme-prod", "u42", false),
        ("acme-prod", "user_2kXq", false),
        ("acme-prod", "1077", false),
        ("acme-prod", "6f1c2a9e-41d7-4b0a-9c55-0e8d3b7a2f10", false),
        ("acme-prod", "Xk3jd92LsP0qRt7uVw1yZaBcDeF2", false),
        ("acme-prod", "d.okafor@example.org", false),
        ("acme-backend", "orchard", false),
        ("acme", "orchard", true),
    ] {
        let server = Running::new();
        let backend = for_all_spaces(&server, service);
        say(&backend, space, "I live in Ghent.");
        assert!(
            !profile(&backend, space)["text"]
                .to_string()
                .contains("acme")
        );

        let request =
            json!({ "person": "dana", "access": "write", "spaces": [space], "owner": owner });
        let issued = backend.post("/v1/tokens", request).ok();
        assert_eq!(issued["owns"], json!([space]));
        let dana = server.anyone.with_token(issued["token"].as_str().unwrap());
        assert_eq!(texts(&profile(&dana, space)["facts"]), ["I live in Ghent"]);

        server.store.advance_days(1);
        say(&dana, space, "I moved to Porto.");
        server.store.advance_days(1);
        let named = json!({ "text": "I am allergic to sesame", "speaker": "Dana" });
        post(&for_all_spaces(&server, "worker"), space, "remember", named);
        for client in [&backend, &dana] {
            let facts = profile(client, space)["facts"].clone();
            assert_eq!(
                texts(&facts),
                ["I am allergic to sesame", "I moved to Porto"]
            );
            assert_eq!(facts[1]["author"], "dana");
        }
        assert!(
            !post(&dana, space, "graph", json!({}))
                .to_string()
                .contains("acme")
        );
    }
}

#[test]
fn a_users_space_outlasts_a_change_of_service_until_a_second_person_joins() {
    let server = Running::new();
    let phone = server.holder("dana", Access::Write, &["u42"]);
    say(&phone, "u42", "I am allergic to sesame.");
    let old = NewToken::for_all_spaces("acme-prod", Access::Write);
    let old = server.engine.create_token(&old).unwrap();
    say(
        &server.anyone.with_token(&old.token),
        "u42",
        "I live in Ghent.",
    );
    server.engine.revoke_token(&old.info.id).unwrap();
    server.store.advance_days(1);
    say(
        &for_all_spaces(&server, "acme-2"),
        "u42",
        "I moved to Porto.",
    );
    // A new token makes the store work the ownership out again.
    let dana = server.holder("dana", Access::Write, &["u42"]);
    assert_eq!(
        texts(&profile(&dana, "u42")["facts"]),
        ["I am allergic to sesame", "I moved to Porto"]
    );
    assert_eq!(dana.get("/v1/spaces/u42/export").status, 200);

    let teo = server.holder("teo", Access::Write, &["u42"]);
    assert_eq!(profile(&teo, "u42")["facts"], json!([]));
    assert_eq!(status(&dana, "u42", "erase", json!({ "all": true })), 403);
}

#[test]
fn a_user_owns_what_a_program_wrote_for_them_without_a_token() {
    let server = Running::new();
    let write = |space: &str| {
        let fact = heirloom::Remember::new("I live in Ghent");
        server.engine.space(space).unwrap().remember(&fact).unwrap();
    };
    // The space is written first, or its token is made first.
    write("u7");
    let users = [("ines", "u7"), ("teo", "u8"), ("dana", "dana")]
        .map(|(name, space)| (server.holder(name, Access::Read, &[space]), space));
    write("u8");
    write("dana");
    for (user, space) in users {
        let profile = post(&user, space, "profile", json!({}));
        assert_eq!(texts(&profile["facts"]), ["I live in Ghent"], "{space}");
        assert_eq!(status(&user, space, "export", json!({})), 200, "{space}");
    }
}

#[test]
fn an_admin_is_not_merged_with_their_only_teammate() {
    let server = Running::new();
    let ada = for_all_spaces(&server, "ada");
    for space in [
        "design",
        "team-42",
        "q3",
        "ux",
        "userland",
        "user-research-2026",
        "decade",
        "2026-03",
        "platformroadmap2026",
        "org_2kXq8Lm4Pz7Rt1Vw",
        "group:ops@example.org",
    ] {
        say(&ada, space, "I live in Ghent.");
        let ben = server.holder("ben", Access::Write, &[space]);
        assert_eq!(profile(&ben, space)["facts"], json!([]), "{space}");
        assert_eq!(status(&ben, space, "export", json!({})), 403, "{space}");
    }
}

#[test]
fn people_in_a_teams_space_stay_apart_whoever_came_first() {
    let server = Running::new();
    let ada = for_all_spaces(&server, "ada");
    say(&ada, "team", "I live in Ghent.");
    assert_eq!(texts(&profile(&ada, "team")["facts"]), ["I live in Ghent"]);
    let ben = server.holder("ben", Access::Write, &["team"]);
    assert_eq!(profile(&ben, "team")["facts"], json!([]));

    server.store.advance_days(1);
    say(&ben, "team", "I live in Porto.");
    assert_eq!(texts(&profile(&ada, "team")["facts"]), ["I live in Ghent"]);
    assert_eq!(texts(&profile(&ben, "team")["facts"]), ["I live in Porto"]);
    assert_eq!(status(&ben, "team", "erase", json!({ "all": true })), 403);

    // Declaring an owner attributes what is there again, and so does taking that back.
    post(&ada, "team", "owner/set", json!({ "person": "ben" }));
    assert_eq!(texts(&profile(&ada, "team")["facts"]), ["I live in Porto"]);
    post(&ada, "team", "owner/set", json!({ "team": true }));
    assert_eq!(texts(&profile(&ada, "team")["facts"]), ["I live in Ghent"]);
    assert_eq!(status(&ben, "team", "export", json!({})), 403);
    let claim = json!({ "person": "eve", "access": "write", "spaces": ["team"], "owner": true });
    assert_eq!(ada.post("/v1/tokens", claim).refusal(), (409, "conflict"));
}

#[test]
fn an_owner_exports_and_erases_their_space_and_no_other() {
    let server = Running::new();
    let backend = for_all_spaces(&server, "backend");
    let dana = server.holder("dana", Access::Write, &["dana", "team"]);
    let reader = server.holder("dana", Access::Read, &["dana"]);
    let guest = server.holder("teo", Access::Write, &["dana", "team"]);
    say(&backend, "dana", "I live in Ulverby.");
    say(&dana, "team", "Which shelf?");

    let all = json!({ "all": true });
    assert!(
        reader
            .get("/v1/spaces/dana/export")
            .text
            .contains("Ulverby")
    );
    for (client, space) in [(&reader, "dana"), (&guest, "dana"), (&dana, "team")] {
        assert_eq!(status(client, space, "erase", all.clone()), 403);
    }
    assert_eq!(status(&guest, "dana", "export", json!({})), 403);
    assert_eq!(
        status(&dana, "dana", "owner/set", json!({ "team": true })),
        403
    );
    post(&dana, "dana", "erase", all);
    assert!(!server.store.raw_contents().contains("ulverby"));

    say(&backend, "dana", "I live in Porto.");
    assert_eq!(texts(&profile(&dana, "dana")["facts"]), ["I live in Porto"]);
}

#[test]
fn an_erased_account_leaves_its_name_nowhere() {
    let server = Running::new();
    let backend = for_all_spaces(&server, "backend");
    let person = server.holder(
        "zephyrine",
        Access::Admin,
        &["user:zephyrine", "team", "teo"],
    );
    let teo = server.holder("teo", Access::Write, &["team", "teo"]);
    say(&backend, "user:zephyrine", "I live in Ulverby.");
    say(&person, "team", "I work at Vexmoor.");
    say(&person, "teo", "I am allergic to sesame.");
    let [pinned, erased] = ["Which shelf?", "Which wheel?"].map(|text| say(&teo, "team", text));
    post(&person, "team", "pin", json!({ "ids": [pinned] }));
    post(&person, "team", "erase", json!({ "ids": [erased] }));
    for space in ["user:zephyrine", "team", "teo"] {
        post(&backend, space, "sleep", json!({}));
    }

    let erase = |dry_run| {
        let request = json!({ "person": "zephyrine", "dry_run": dry_run });
        backend.post("/v1/accounts/erase", request).ok()
    };
    let preview = erase(true);
    assert_eq!(person.get("/v1/whoami").status, 200);
    let report = erase(false);
    for field in ["spaces", "erased", "kept", "tokens"] {
        assert_eq!(preview[field], report[field], "{field}");
    }
    assert_eq!(report["spaces"], json!(["user:zephyrine"]));
    assert_eq!(person.get("/v1/whoami").status, 401);
    let left = server.store.raw_contents();
    assert!(
        ["zephyrine", "ulverby", "vexmoor"]
            .iter()
            .all(|word| !left.contains(word))
    );
    let listed = teo.get("/v1/spaces/team/memories").ok();
    assert_eq!(texts(&listed["memories"]), ["Which shelf?"]);
    assert_eq!(
        texts(&profile(&teo, "teo")["facts"]),
        ["I am allergic to sesame"]
    );
}

#[test]
fn an_export_of_a_personal_space_is_one_persons_in_a_store_without_tokens() {
    let server = Running::new();
    say(
        &for_all_spaces(&server, "backend"),
        "dana",
        "I live in Ghent.",
    );
    let dana = server.holder("dana", Access::Write, &["dana"]);
    say(&dana, "dana", "I am allergic to sesame.");
    profile(&dana, "dana");
    let other = Running::new();
    let export = server.exported("dana");
    let space = other.engine.space("restored").unwrap();
    space.import(export.as_bytes()).unwrap();
    assert_eq!(space.profile(&Default::default()).unwrap().facts.len(), 2);
}

#[test]
fn a_query_string_filters_by_role_and_metadata() {
    let server = Running::new();
    let messages = json!([
        { "role": "tool", "text": "One", "metadata": { "tier": 1 } },
        { "role": "tool", "text": "Two", "metadata": { "tier": 2 } },
        { "role": "assistant", "text": "Three", "metadata": { "tier": 2 } },
    ]);
    post(
        &server.anyone,
        "a",
        "messages",
        json!({ "messages": messages }),
    );
    let list = |query| {
        server
            .anyone
            .get(&format!("/v1/spaces/a/memories?{query}"))
            .ok()
    };
    assert_eq!(
        texts(&list("roles=tool&metadata%5Btier%5D=2")["memories"]),
        ["Two"]
    );
    let either = list("roles=tool&metadata[tier]=2&metadata[tier]=1");
    assert_eq!(texts(&either["memories"]), ["Two", "One"]);
}

//! Forgetting and erasing reach what waits in the queue and what a team was sent, through every interface.

use heirloom::{Engine, Selection};
use heirloom_testkit::Client;
use serde_json::json;

use super::host::{Chat, all_bytes, folder, json_in, stored, user};
use super::team::{SPACE, Server};
use crate::server::Served;

#[test]
fn a_server_covers_a_prompt_that_still_waits() {
    for route in ["erase", "forget"] {
        let user = user();
        let mill = folder(&user, "mill");
        Chat::new(&user, &mill).turn("I am allergic to zervatin.", "Noted.");
        let server = Served::start(&user);
        let mut chat = Chat::new(&user, &mill);
        chat.ask("The zervatin gave me a rash again. Oil the wheel.");

        let path = format!("/v1/spaces/default/{route}");
        Client::new(&server.url)
            .post(&path, json!({ "about": "zervatin" }))
            .ok();
        assert_eq!(all_bytes(&user).contains("zervatin"), route == "forget");
        chat.answer("It is oiled.");
        let said = stored(&user, &mill, "episode").join(" ");
        assert!(
            said.contains("Oil the wheel.") && !said.contains("zervatin"),
            "{said}"
        );
    }
}

#[test]
fn what_the_library_erases_does_not_come_back_from_the_queue() {
    let user = user();
    let mill = folder(&user, "mill");
    Chat::new(&user, &mill).turn("I am allergic to zervatin.", "Noted.");
    let mut chat = Chat::new(&user, &mill);
    chat.ask("The zervatin gave me a rash again. Oil the wheel.");

    let engine = Engine::open(user.store.location(), Default::default()).unwrap();
    engine
        .space("default")
        .unwrap()
        .erase(&Selection::about("zervatin"))
        .unwrap();
    chat.answer("Keep away from zervatin. It is oiled.");
    assert!(!all_bytes(&user).contains("zervatin"));
    assert_eq!(
        stored(&user, &mill, "episode"),
        ["Noted.", "Oil the wheel.", "It is oiled."]
    );

    Chat::new(&user, &mill).turn("Order more zervatin for the lab.", "Ordered.");
    assert!(
        all_bytes(&user).contains("zervatin"),
        "what is said later is meant"
    );
}

#[test]
fn a_teams_copy_loses_only_the_words_that_its_original_loses() {
    let server = Server::start();
    let (oda, hers) = server.member("oda", "admin");
    let oda = oda.with("HEIRLOOM_SHARE", "turns");
    let mut chat = Chat::new(&oda, &hers);
    chat.ask("Add the order table. Did Tamsin approve it? Has Quorrel seen it?");
    chat.use_tool(
        "Write",
        json!({ "file_path": hers.join("orders.sql") }),
        false,
    );
    chat.answer("It is added.");
    let change = |words: &[&str]| json_in(&oda, &hers, &[words, &["--project"]].concat());
    let shows = |words: [&str; 3]| words.map(|word| server.shown().contains(word));
    let words = ["Tamsin", "Quorrel", "Add the order table."];

    change(&["forget", "--about", "Tamsin"]);
    assert_eq!(shows(words), [false, true, true]);
    change(&["restore", "--about", "Tamsin"]);
    assert_eq!(shows(words), [true, true, true]);
    change(&["erase", "--yes", "--about", "Tamsin"]);
    assert_eq!(shows(words), [false, true, true]);
    assert!(!server.admin.store.raw_contents().contains("tamsin"));

    // The dashboard makes this call.
    let own = Served::start(&oda);
    let path = format!("/v1/spaces/{}/erase", SPACE.replace('/', "%2F"));
    Client::new(&own.url)
        .post(&path, json!({ "about": "Quorrel" }))
        .ok();
    assert_eq!(shows(words), [false, false, true]);
    assert!(server.shown().contains("orders.sql"), "the digest stays");
}

#[test]
fn a_plain_command_in_a_project_finds_an_id_there_and_names_what_it_leaves() {
    let user = user();
    let mill = folder(&user, "mill");
    Chat::new(&user, &mill).turn("Is Quorrel back?", "No.");
    let erased = json_in(&user, &mill, &["erase", "--yes", "--about", "Quorrel"]);
    assert!(
        erased["warnings"].to_string().contains("--project"),
        "{erased}"
    );

    let found = json_in(&user, &mill, &["recall", "--kind", "episode", "Quorrel"]);
    json_in(
        &user,
        &mill,
        &["erase", found["hits"][0]["id"].as_str().unwrap()],
    );
    assert!(!all_bytes(&user).contains("quorrel"));
}

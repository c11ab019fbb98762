//! `mcp`, as a client drives it. tests/hosts calls every tool with the official client, on both transports.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use heirloom_testkit::mock::{Mock, Reply};
use serde_json::{Value, json};

use crate::agents::host::{self, Chat, repository};
use crate::agents::team::Server;
use crate::support::{User, texts};

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(user: &User, folder: &str, flags: &[&str]) -> Self {
        let folder = user.home().join(Path::new(folder));
        std::fs::create_dir_all(&folder).unwrap();
        let mut command = user.command(&[&["mcp"], flags].concat());
        let mut server = command
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut client = Self {
            replies: BufReader::new(server.stdout.take().unwrap()).lines(),
            server,
        };
        let who = json!({ "name": "tests", "version": "1" });
        client.ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who }),
        );
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        )["result"]["structuredContent"]
            .take()
    }

    fn found(&mut self, arguments: Value) -> Vec<String> {
        texts(&self.call("recall", arguments)["hits"])
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let ended = self.server.wait().unwrap();
        assert!(ended.success() || std::thread::panicking());
    }
}

#[test]
fn a_project_keeps_its_facts_and_the_user_is_known_in_all() {
    let user = User::new();
    let mut shop = Client::start(&user, "shop", &[]);
    let mut blog = Client::start(&user, "blog", &[]);
    shop.call("remember", json!({ "text": "The till runs on Alpine." }));
    shop.call(
        "remember",
        json!({ "text": "I write with a fountain pen.", "everywhere": true, "replaces": null }),
    );

    assert_eq!(
        shop.found(json!({ "query": "till" })),
        ["The till runs on Alpine."]
    );
    assert!(blog.found(json!({ "query": "till" })).is_empty());
    assert_eq!(
        blog.found(json!({ "query": "till", "all_projects": true })),
        ["The till runs on Alpine."]
    );
    assert_eq!(
        blog.found(json!({ "query": "fountain pen" })),
        ["I write with a fountain pen."]
    );
    assert_eq!(user.found("fountain pen"), ["I write with a fountain pen."]);

    let mut apart = Client::start(&user, "shop", &["--space", "apart"]);
    assert!(
        apart
            .found(json!({ "query": "till pen", "all_projects": true }))
            .is_empty()
    );
}

#[test]
fn a_bad_call_names_its_fault_and_changes_nothing() {
    let user = User::new();
    let mut client = Client::start(&user, "shop", &[]);
    let id = client.call("remember", json!({ "text": "The till runs on Alpine." }))["id"].take();
    assert_eq!(
        client.call("forget", json!({ "ids": [id, "0123456789ab"] }))["error"]["code"],
        "not_found"
    );
    assert_eq!(client.call("recall", json!({}))["error"]["field"], "query");
    assert_eq!(
        client.call("recall", json!({ "query": "till", "limit": 51 }))["error"]["field"],
        "limit"
    );
    assert_eq!(
        client.ask("tools/call", json!({ "name": "erase" }))["error"]["code"],
        -32602
    );
    assert_eq!(client.found(json!({ "query": "till" })).len(), 1);
}

#[test]
fn a_notebook_takes_engrams_three_requests() {
    let user = User::new();
    let mut client = Client::start(&user, "shop", &[]);
    let is_offered = |client: &mut Client| {
        client
            .ask("tools/list", json!({}))
            .to_string()
            .contains(r#""notebook""#)
    };
    assert!(!is_offered(&mut client));
    user.text(&["notebook", "init", "notes"]);
    assert!(is_offered(&mut client));

    user.file("shop/call.md", "I am allergic to sesame.");
    user.file("elsewhere.md", "I live in Oslo.");
    let mut ask = |request: &str| client.call("notebook", json!({ "request": request }));
    assert_eq!(
        ask("Remember: The till runs on Alpine")["outcome"],
        "stored"
    );
    assert_eq!(ask("Process call.md")["stored"], 1);
    assert_eq!(ask("Process ../elsewhere.md")["error"]["field"], "request");
    assert_eq!(ask("Sleep")["notebooks"][0]["promoted"], 1);
    let memory = std::fs::read_to_string(user.home().join("notes/memory.md")).unwrap();
    assert!(
        memory.contains("- The till runs on Alpine")
            && memory.contains("## Core\n\n- I am allergic to sesame")
    );
}

#[test]
fn nothing_is_stored_during_a_pause() {
    let user = User::new();
    let mut client = Client::start(&user, "shop", &[]);
    let fact = json!({ "text": "The till runs on Alpine." });
    user.text(&["pause"]);
    assert_eq!(
        client.call("remember", fact.clone())["error"]["code"],
        "forbidden"
    );
    user.text(&["resume"]);
    assert_eq!(client.call("remember", fact)["outcome"], "stored");
}

#[test]
fn the_server_ends_with_an_input_that_never_began() {
    let ran = User::new().run(&["mcp"]);
    assert_eq!((ran.code, ran.stdout.as_str()), (0, ""));
}

#[test]
fn what_a_model_remembers_and_forgets_reaches_the_team() {
    let server = Server::start();
    let [(oda, _), (ruan, _)] = ["oda", "ruan"].map(|name| server.member(name, "write"));
    let mut hers = Client::start(&oda, "wheel", &[]);
    let mut his = Client::start(&ruan, "wheel", &[]);
    let id = hers.call("remember", json!({ "text": "The till runs on Alpine." }))["id"].take();
    hers.call(
        "remember",
        json!({ "text": "I ring up the till with my left hand.", "everywhere": true }),
    );
    assert_eq!(
        his.found(json!({ "query": "till" })),
        ["The till runs on Alpine."]
    );
    assert_eq!(
        hers.call("recall", json!({ "query": "Alpine" }))["hits"][0]["id"],
        id
    );
    assert_eq!(hers.found(json!({ "query": "Alpine" })).len(), 1);
    hers.call("forget", json!({ "ids": [id] }));
    assert_eq!(server.shown(), "");
}

#[test]
fn a_secret_in_a_query_does_not_reach_the_team() {
    let team = Mock::start(|_| Reply::json(200, json!({ "memories": [], "next": null })));
    let user = User::new()
        .with("HEIRLOOM_TEAM_SERVER", &team.url)
        .with("HEIRLOOM_TOKEN", "unchecked");
    repository(&user, "wheel", "git@git.example.org:mill/wheel");
    let query = "Who runs postgres://oda:millrace77@db/till? <private>Ruan broke it.</private>";
    let mut client = Client::start(&user, "wheel", &[]);
    client.call("recall", json!({ "query": query }));
    client.call("graph", json!({ "entity": query }));
    let sent: String = team
        .requests()
        .iter()
        .map(|request| request.json.to_string())
        .collect();
    assert_eq!(sent.matches("Who runs").count(), 2, "{sent}");
    assert!(
        !sent.contains("millrace77") && !sent.contains("Ruan"),
        "{sent}"
    );
}

#[test]
fn a_model_cannot_store_private_words_while_their_conversation_has_the_turn() {
    let user = host::user();
    let mut chat = Chat::new(&user, &host::folder(&user, "shop"));
    let mut client = Client::start(&user, "shop", &[]);
    chat.turn(
        "Draft the letter. <private>I owe Brannoch money</private>",
        "It is drafted.",
    );
    chat.ask("Keep what matters.");

    let refused = client.call("remember", json!({ "text": "I am in debt to Brannoch." }));
    assert_eq!(refused["error"]["code"], "invalid_input");
    assert!(!host::all_bytes(&user).contains("brannoch"));
    assert_eq!(
        client.call("remember", json!({ "text": "The till runs on Alpine." }))["outcome"],
        "stored"
    );

    chat.answer("Kept.");
    assert_eq!(
        client.call(
            "remember",
            json!({ "text": "Brannoch delivers the flour." })
        )["outcome"],
        "stored"
    );
}

#[test]
fn the_command_and_the_tool_filter_by_role_and_metadata() {
    let user = User::new();
    let messages = json!([
        { "role": "tool", "text": "Ferry one", "tier": 1 },
        { "role": "tool", "text": "Ferry two", "tier": 2 },
        { "role": "assistant", "text": "Ferry three", "tier": 2 },
    ]);
    user.file("chat.json", messages.to_string());
    user.text(&["import", "chat.json"]);
    let recalled = user.json(&["recall", "ferry", "--role", "tool", "--metadata", "tier=2"]);
    assert_eq!(texts(&recalled["hits"]), ["Ferry two"]);
    let mut client = Client::start(&user, "mill", &["--space", "default"]);
    let arguments = json!({ "query": "ferry", "roles": ["tool"], "metadata": { "tier": 2 } });
    assert_eq!(client.found(arguments), ["Ferry two"]);
}

//! `serve`, `token`, and the other commands through `--server`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{User, texts};

/// A `heirloom serve` that is killed with this value.
pub struct Served {
    pub url: String,
    child: Child,
}

impl Served {
    pub fn start(host: &User) -> Self {
        let mut command = host.command(&["--json", "serve", "--listen", "127.0.0.1:0"]);
        // Nobody reads the log, which must not stall the server.
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"]
            .as_str()
            .expect(&line)
            .to_owned();
        Self { url, child }
    }

    /// Someone with no store of their own.
    fn client(&self) -> User {
        User::new()
            .with("HEIRLOOM_DB", "")
            .with("HEIRLOOM_SERVER", &self.url)
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    #[cfg(unix)]
    fn terminate(&mut self) -> std::process::ExitStatus {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        self.child.wait().unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.kill();
    }
}

const CHAT: &str = r#"{"id":1,"thread":"t","time":"2026-03-01T09:00:00Z","text":"The kiln cools overnight."}
{"id":2,"thread":"t","time":"2026-03-01T09:01:00Z","text":"Cobalt glaze runs when it is thick."}
"#;

#[test]
fn reads_and_errors_are_the_same_through_a_server() {
    let host = User::new().with("HEIRLOOM_SPACE", "my/studio ü");
    let served = Served::start(&host);
    let client = served.client().with("HEIRLOOM_SPACE", "my/studio ü");
    assert_eq!(client.run_with_input(&["import", "-"], CHAT).code, 0);
    let id = client.json(&["remember", "Firing day is Friday.", "--pin"])["id"]
        .as_str()
        .unwrap()
        .to_owned();
    client.text(&["sleep"]);
    for args in [
        &["recall", "--peek", "cobalt", "-k", "1"][..],
        &["context", "--peek", "Why does the cobalt glaze run?"],
        &["list", "--kind", "episode"],
        &["facts"],
        &["stats"],
        &["export"],
        &["export", "--thread", "t"],
        &["space", "list"],
        &["show", &id],
        &["--json", "show", "abcdef12"],
        &["--json", "recall", "kiln", "-k", "0"],
        &["--json", "--space", "..", "stats"],
        &["--json", "space", "rename", "absent", "other"],
        &["--json", "token", "revoke", "absent"],
    ] {
        let (local, remote) = (host.run(args), client.run(args));
        assert!(!local.stdout.is_empty(), "{args:?}");
        assert_eq!(
            (remote.code, remote.stdout, remote.stderr),
            (local.code, local.stdout, local.stderr),
            "{args:?}"
        );
    }
    assert!(!client.home().join(".local").exists());
}

#[test]
fn writes_go_through_a_server() {
    let host = User::new();
    let served = Served::start(&host);
    let client = served.client();
    let id = client.json(&["remember", "Firing day is Friday."])["id"]
        .as_str()
        .unwrap()
        .to_owned();
    client.text(&["forget", &id]);
    assert!(host.found("firing").is_empty());
    client.text(&["restore", &id]);
    client.text(&["space", "rename", "default", "old"]);
    assert_eq!(
        client.json(&["space", "merge", "old", "default"])["moved"],
        1
    );
    assert_eq!(host.found("firing"), ["Firing day is Friday."]);
    assert_eq!(client.json(&["erase", &id])["erased"], 1);
    assert_eq!(client.json(&["doctor"])["checks"][1]["name"], "server");
}

#[test]
fn a_folder_is_imported_through_a_server_with_the_same_report() {
    let host = User::new();
    let served = Served::start(&host);
    let reports = [User::new(), served.client()].map(|user| {
        user.file(
            "chats/a.jsonl",
            format!("\n\n{CHAT}{{\"text\":\"Soon.\",\"time\":\"soon\"}}\nnot JSON\n"),
        );
        user.file(
            "chats/b.json",
            r#"{"id":"c","messages":[{"role":"user","content":"Trim the foot ring."}]}"#,
        );
        let mut report: Value =
            serde_json::from_str(&user.run(&["--json", "import", "chats"]).stdout).unwrap();
        report["errors"]
            .as_array_mut()
            .unwrap()
            .sort_by_key(|error| error["line"].as_u64());
        (report, user.found("foot ring"))
    });
    assert_eq!(
        (&reports[0].0["stored"], &reports[0].0["errors"][0]["line"]),
        (&json!(3), &json!(5))
    );
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn tokens_are_made_used_and_revoked() {
    let host = User::new();
    let served = Served::start(&host);
    let root = host.text(&[
        "token",
        "create",
        "ada",
        "--access",
        "admin",
        "--all-spaces",
    ]);
    let admin = served.client().with("HEIRLOOM_TOKEN", &root);
    let issued = admin.json(&[
        "token", "create", "ben", "--space", "default", "--space", "b",
    ]);
    assert_eq!(
        (&issued["spaces"], &issued["access"]),
        (&json!(["b", "default"]), &json!("write"))
    );
    let (ben, token) = (served.client(), issued["token"].as_str().unwrap());
    let code = |args: &[&str]| {
        let ran = ben.run_with_input(&[&["--json"], args].concat(), CHAT);
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["error"]["code"].clone()
    };

    assert_eq!(code(&["stats"]), "unauthorized");
    assert_eq!(code(&["--token", token, "import", "-"]), Value::Null);
    assert_eq!(
        code(&["--token", token, "--space", "c", "import", "-"]),
        "forbidden"
    );
    assert_eq!(code(&["--token", token, "token", "list"]), "forbidden");
    admin.text(&["remember", "Firing day is Friday."]);
    assert_eq!(
        admin
            .text(&["export", "--author", "ben"])
            .matches(r#""kind":"episode""#)
            .count(),
        2
    );

    assert_eq!(
        code(&["--token", token, "erase", "--author", "ada", "--yes"]),
        "forbidden"
    );
    assert!(
        admin
            .run(&["erase", "--author", "ben"])
            .stderr
            .contains("--yes")
    );
    assert!(
        admin.json(&["erase", "--author", "ben", "--yes"])["erased"]
            .as_u64()
            .unwrap()
            >= 2
    );
    assert_eq!(
        texts(&admin.json(&["list", "--all"])["memories"]),
        ["Firing day is Friday."]
    );
    let export = admin.text(&["export"]);
    assert!(
        export.contains(r#""erased_by":"ada""#) && !export.contains("kiln"),
        "{export}"
    );

    admin.text(&["token", "revoke", issued["id"].as_str().unwrap()]);
    assert_eq!(code(&["--token", token, "stats"]), "unauthorized");
    let listed = host.text(&["token", "list"]);
    assert!(
        listed.contains("ben write access to `b`, `default` (revoked") && !listed.contains(token),
        "{listed}"
    );
}

#[test]
fn a_store_that_is_named_more_directly_wins_over_a_server() {
    let host = User::new();
    let served = Served::start(&host);
    let user = User::new();
    user.file(
        ".config/heirloom/config.toml",
        format!("server = {:?}", served.url),
    );
    user.text(&["remember", "Kept at home."]);
    user.text(&["--server", &served.url, "remember", "Kept away."]);
    let location = user.store.location().to_owned();
    let user = user.with("HEIRLOOM_DB", "");
    assert_eq!(user.found("kept"), ["Kept away."]);
    assert_eq!(
        texts(&user.json(&["--db", &location, "list"])["memories"]),
        ["Kept at home."]
    );
}

#[test]
fn an_import_waits_for_the_servers_own_model() {
    let host = User::new().with_model();
    let served = Served::start(&host);
    let client = served.client();
    assert_eq!(client.run_with_input(&["import", "-"], CHAT).stderr, "");
    assert_eq!(client.json(&["stats"])["pending_jobs"], 0);
    assert_eq!(
        client.found("blue coating drips")[0],
        "Cobalt glaze runs when it is thick."
    );
}

#[cfg(unix)]
#[test]
fn sigterm_stops_it_cleanly() {
    let host = User::new();
    let mut served = Served::start(&host);
    served.client().text(&["remember", "Firing day is Friday."]);
    assert!(served.terminate().success());
    assert_eq!(host.found("firing"), ["Firing day is Friday."]);
}

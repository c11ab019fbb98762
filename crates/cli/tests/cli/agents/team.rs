//! Sharing through a server.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::host::{Chat, json_in, repository, user};
use crate::support::{User, texts};

pub const SPACE: &str = "project:git.example.org/mill/wheel";

pub struct Server {
    process: Child,
    pub admin: User,
    pub url: String,
}

impl Server {
    pub fn start() -> Self {
        let admin = user();
        admin.json(&["token", "create", "root", "--space", "unused"]);
        let mut serve = admin.command(&["--json", "serve", "--listen", "127.0.0.1:0"]);
        let mut process = serve
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let listening = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let url = serde_json::from_str::<Value>(&listening).unwrap()["url"]
            .as_str()
            .unwrap()
            .to_owned();
        Self {
            process,
            admin,
            url,
        }
    }

    pub fn token(&self, name: &str, access: &str, spaces: &[&str]) -> String {
        let mut words = vec!["token", "create", name, "--access", access];
        words.extend(spaces.iter().flat_map(|space| ["--space", space]));
        self.admin.json(&words)["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// A user whose personal space has their name, and their clone of the team's project, in the folder `wheel`.
    pub fn member(&self, name: &str, access: &str) -> (User, PathBuf) {
        let token = self.token(name, access, &[SPACE, name]);
        let user = user()
            .with("HEIRLOOM_TEAM_SERVER", &self.url)
            .with("HEIRLOOM_TOKEN", &token);
        user.file(".config/heirloom/config.toml", format!("space = '{name}'"));
        let clone = repository(&user, "wheel", "git@git.example.org:mill/wheel");
        (user, clone)
    }

    /// All that a teammate can see of the project.
    pub fn shown(&self) -> String {
        texts(&self.admin.json(&["--space", SPACE, "list"])["memories"]).join("\n")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_team_shares_facts_and_digests_but_no_turns_and_nothing_personal() {
    let server = Server::start();
    let [(oda, hers), (ruan, his)] = ["oda", "ruan"].map(|name| server.member(name, "write"));
    assert!(
        oda.text(&["setup", "codex"])
            .contains("Your messages and your personal space stay on this machine")
    );

    let mut chat = Chat::new(&oda, &hers);
    chat.ask("I am allergic to sesame. I moved to Lisbon last week. Add the order table.");
    chat.use_tool(
        "Write",
        json!({ "file_path": hers.join("orders.sql") }),
        false,
    );
    chat.answer("It is added.");
    Chat::new(&oda, &hers).turn(
        "We decided to use Postgres for the orders service. Is Zelinda being slow?",
        "Perhaps.",
    );
    let hobby = repository(&oda, "hobby", "git@git.example.org:oda/hobby");
    Chat::new(&oda, &hobby).turn("We decided to use Redis for the session cache.", "Noted.");

    assert!(
        Chat::new(&ruan, &his)
            .start("startup")
            .contains("orders.sql")
    );
    assert!(
        Chat::new(&ruan, &his)
            .ask("Did we decide to use Postgres for the orders service?")
            .contains("Postgres")
    );
    let shared = server.admin.store.raw_contents();
    assert!(
        shared.contains("postgres")
            && ["sesame", "lisbon", "zelinda", "redis"]
                .iter()
                .all(|word| !shared.contains(word))
    );
    assert!(
        !oda.run(&["doctor"]).stdout.contains("hooks   "),
        "an uncovered project is no failure"
    );

    let oda = oda.with("HEIRLOOM_SHARE", "turns");
    Chat::new(&oda, &hers).turn("Is Tamsin back yet?", "No.");
    assert!(server.admin.store.raw_contents().contains("tamsin"));
}

#[test]
fn the_teams_copies_share_the_fate_of_their_message() {
    let server = Server::start();
    let (oda, hers) = server.member("oda", "write");
    let mut chat = Chat::new(&oda, &hers);
    chat.ask("We decided to use Postgres for the orders service.");
    chat.use_tool(
        "Write",
        json!({ "file_path": hers.join("orders.sql") }),
        false,
    );
    chat.answer("It is added.");
    Chat::new(&oda, &hers).turn("We decided to use Redis for the session cache.", "Noted.");
    let copies = || server.shown().matches("We decided to use Postgres").count();
    assert_eq!(copies(), 3, "a fact, and a digest's request and decision");
    json_in(&oda, &hers, &["forget", "--project", "--about", "Postgres"]);
    assert_eq!(copies(), 0);
    json_in(
        &oda,
        &hers,
        &["restore", "--project", "--about", "Postgres"],
    );
    assert_eq!(copies(), 3);

    let token = server.token("oda", "write", &[SPACE]);
    let oda = oda.with("HEIRLOOM_TOKEN", "expired");
    let erased = oda.run(&["--space", SPACE, "erase", "--yes", "--about", "Postgres"]);
    assert!(
        erased.code == 0 && erased.stderr.contains("until a later turn") && copies() == 3,
        "{}",
        erased.stderr
    );
    let oda = oda.with("HEIRLOOM_TOKEN", &token);
    Chat::new(&oda, &hers).turn("Hello.", "Hello.");
    assert!(copies() == 0 && server.shown().contains("Redis"));
    assert!(
        oda.run(&["--space", SPACE, "erase", "--yes", "--about", "Redis"])
            .stderr
            .contains("only forgotten")
    );
}

#[test]
fn sharing_all_takes_the_personal_space_along_and_erasing_reaches_it() {
    let server = Server::start();
    let ((oda, hers), (ruan, his)) = (
        server.member("oda", "admin"),
        server.member("ruan", "write"),
    );
    let oda = oda.with("HEIRLOOM_SHARE", "all");
    Chat::new(&oda, &hers).turn("I am allergic to sesame.", "Noted.");
    oda.text(&["remember", "--ttl", "1h", "The kettle is on."]);
    Chat::new(&oda, &hers).turn("Is Tamsin back yet?", "No.");
    assert!(!server.admin.store.raw_contents().contains("kettle"));

    let (laptop, clone) = server.member("oda", "write");
    assert!(
        Chat::new(&laptop.with("HEIRLOOM_SHARE", "all"), &clone)
            .ask("Suggest a restaurant for dinner.")
            .contains("sesame")
    );
    assert!(
        Chat::new(&ruan, &his)
            .ask("Is Tamsin back?")
            .contains("Tamsin")
    );
    json_in(
        &oda,
        &hers,
        &["erase", "--project", "--yes", "--about", "sesame"],
    );
    assert!(!server.admin.store.raw_contents().contains("sesame"));
}

#[test]
fn only_what_is_clearly_about_the_project_reaches_the_server_and_the_work_notebook() {
    let server = Server::start();
    let (oda, hers) = server.member("oda", "write");
    json_in(
        &oda,
        &hers,
        &["notebook", "init", "notes", "--mode", "work"],
    );
    let private = [
        ("dialysis", "We decided to start dialysis in June."),
        ("divorce", "Ruan is going through a divorce."),
        ("mortgage", "Our mortgage is 1900 a month."),
        ("Krebs", "Merk dir: Ilse hat Krebs."),
    ];
    for (_, said) in private {
        let mut chat = Chat::new(&oda, &hers);
        chat.ask(&format!("{said} Add an index to the orders table."));
        chat.use_tool(
            "Write",
            json!({ "file_path": hers.join("orders.sql") }),
            false,
        );
        chat.answer(&format!("I see. {said} The migration adds the index."));
    }
    Chat::new(&oda, &hers).turn(
        "We decided to use Postgres for the orders service.",
        "Noted.",
    );
    json_in(&oda, &hers, &["notebook", "sync", "notes"]);

    let notebook = super::host::text_under(&hers.join("notes"));
    let listed = json_in(&oda, &hers, &["project"])["shared_memories"].to_string();
    for shared in [server.shown(), notebook, listed] {
        assert!(
            shared.contains("Postgres") && shared.contains("orders.sql"),
            "{shared}"
        );
        assert!(
            private.iter().all(|(word, _)| !shared.contains(word)),
            "{shared}"
        );
    }
}

#[test]
fn what_an_earlier_release_shared_wrongly_is_withdrawn() {
    let server = Server::start();
    let (oda, hers) = server.member("oda", "admin");
    let oda = oda.with("HEIRLOOM_SHARE", "turns");
    Chat::new(&oda, &hers).turn(
        "We decided to use Postgres for the orders service.",
        "Noted.",
    );
    json_in(
        &oda,
        &hers,
        &["remember", "--project", "Ruan is going through a divorce."],
    );
    Chat::new(&oda, &hers).turn("Hello.", "Hello.");
    assert!(server.shown().contains("divorce"));

    // The record of what was sent, as that release wrote it.
    let stores = std::fs::read_dir(oda.home().join(".local/share/heirloom/agents")).unwrap();
    for record in stores
        .flat_map(|store| std::fs::read_dir(store.unwrap().path().join("sent")))
        .flatten()
    {
        let file = record.unwrap().path();
        let sent: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        std::fs::write(
            file,
            json!({ "since": sent["since"], "position": sent["position"] }).to_string(),
        )
        .unwrap();
    }
    let oda = oda.with("HEIRLOOM_SHARE", "facts");
    Chat::new(&oda, &hers).turn("Hello.", "Hello.");
    assert!(!server.shown().contains("divorce") && server.shown().contains("Postgres"));
}

#[test]
fn what_was_said_under_another_remote_does_not_go_to_this_team() {
    let server = Server::start();
    let (oda, hers) = server.member("oda", "write");
    Chat::new(&oda, &hers).turn(
        "We decided to use Postgres for the orders service.",
        "Noted.",
    );
    oda.file("other/.git/logs/HEAD", "0000 abcd Oda 1\tclone\n");
    let other = repository(&oda, "other", "git@git.example.org:forge/anvil");
    Chat::new(&oda, &other).turn(
        "We decided to use Marzipan for the billing service.",
        "Noted.",
    );

    repository(&oda, "other", "git@git.example.org:mill/wheel");
    Chat::new(&oda, &other).turn("We decided to use Redis for the session cache.", "Noted.");
    assert!(
        json_in(&oda, &hers, &["facts"])
            .to_string()
            .contains("Marzipan")
    );
    assert!(server.shown().contains("Redis") && !server.shown().contains("Marzipan"));
}

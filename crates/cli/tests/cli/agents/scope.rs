//! Who sees what.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::host::{Chat, all_bytes, folder, json_in, repository, stored, user};
use crate::support::{User, texts};

fn space_of(user: &User, folder: &Path) -> String {
    json_in(user, folder, &["project"])["space"].as_str().unwrap().to_owned()
}

#[test]
fn folders_with_one_name_or_one_slug_are_separate_projects() {
    let user = user();
    let folders = ["red/api", "blue/api", "red-api", "账本", "相册"].map(|name| folder(&user, name));
    let secret = |number: usize| format!("The Ulverby gate code is 440{number}.");
    for (number, folder) in folders.iter().enumerate() {
        Chat::new(&user, folder).turn(&secret(number), "Noted.");
    }
    for (own, folder) in folders.iter().enumerate() {
        let given = Chat::new(&user, folder).ask("What is the Ulverby gate code?");
        assert!((0..5).all(|number| given.contains(&secret(number)) == (number == own)), "{given}");
    }
    assert!(user.found("Ulverby").is_empty());
    let everywhere = user.json(&["recall", "--all-projects", "-k", "50", "Ulverby gate code"]).to_string();
    assert!((0..5).all(|number| everywhere.contains(&secret(number))));
}

#[test]
fn clones_work_trees_and_subfolders_are_one_project() {
    let user = user();
    let main = repository(&user, "main", "https://oda:hunter2@git.example.org/Mill/wheel.git");
    user.file("main/.git/worktrees/side/commondir", "../..\n");
    user.file("side/.git", "gitdir: ../main/.git/worktrees/side\n");
    let others = [
        folder(&user, "main/src/deep"),
        folder(&user, "side"),
        repository(&user, "clone", "git@git.example.org:mill/wheel"),
        repository(&user, "local-clone", main.to_str().unwrap()),
    ];
    for folder in others.iter().chain([&main]) {
        assert_eq!(space_of(&user, folder), "project:git.example.org/mill/wheel");
    }
    user.file(".git/config", "[remote \"origin\"]\nurl = git@git.example.org:oda/dotfiles\n");
    assert!(space_of(&user, &folder(&user, "notes")).ends_with("/notes"));
}

#[test]
fn a_project_keeps_its_memory_when_it_gets_a_remote() {
    let user = user();
    Chat::new(&user, &folder(&user, "wheel")).turn("The Ulverby gate code is 4400.", "Noted.");
    let here = repository(&user, "wheel", "git@git.example.org:mill/wheel");
    assert!(Chat::new(&user, &here).ask("What is the Ulverby gate code?").contains("4400"));
}

#[test]
fn a_space_that_is_asked_for_is_used_alone() {
    let user = user().with("HEIRLOOM_SPACE", "work");
    user.json(&["--space", "default", "remember", "The Ulverby gate is green."]);
    assert_eq!(Chat::new(&user, &folder(&user, "a")).turn("Who oils the Ulverby gate?", "Ruan does."), "");
    assert!(user.found("Ruan").contains(&"Ruan does.".to_owned()));
}

#[test]
fn only_what_is_true_everywhere_reaches_other_projects_and_move_corrects_it() {
    let user = user();
    let (here, there) = (folder(&user, "here"), folder(&user, "there"));
    let mut chat = Chat::new(&user, &here);
    let personal = ["I am allergic to sesame.", "I live in Porto.", "In all my projects, never use emoji in commits."];
    let local = ["We decided to use Quillbase for orders.", "I prefer tabs.", "I am the maintainer of this repo."];
    for said in personal.iter().chain(&local) {
        chat.turn(said, "Noted.");
    }
    let known = || texts(&user.json(&["facts"])["facts"]).join(" ");
    let given = Chat::new(&user, &there).start("startup");
    for word in ["sesame", "Porto", "emoji"] {
        assert!(given.contains(word) && known().contains(word), "{word} in {given}");
        assert!(!stored(&user, &here, "fact").join(" ").contains(word));
    }
    assert!(["Quillbase", "tabs", "maintainer"].iter().all(|word| !given.contains(word)), "{given}");

    let facts = json_in(&user, &here, &["facts", "--project"]);
    let tabs = facts["facts"].as_array().unwrap().iter().find(|fact| fact["text"].to_string().contains("tabs"));
    let tabs = tabs.unwrap()["id"].as_str().unwrap();
    json_in(&user, &here, &["move", tabs, "--to", "personal"]);
    assert!(known().contains("tabs") && !stored(&user, &here, "fact").join(" ").contains("tabs"));
    json_in(&user, &here, &["move", tabs, "--to", "project"]);
    assert!(!known().contains("tabs") && stored(&user, &here, "fact").join(" ").contains("tabs"));
}

#[test]
fn paused_turns_and_excluded_folders_stay_out_of_hooks_and_imports() {
    let user = user();
    let (open, closed) = (folder(&user, "open"), folder(&user, "closed/inner"));
    user.json(&["exclude", "closed"]);
    Chat::new(&user, &closed).turn("The Zelinda merger is in May.", "Zelinda it is.");

    let mut chat = Chat::new(&user, &open);
    chat.turn("Before.", "One.");
    user.json(&["pause"]);
    chat.ask("The Zelinda merger is off.");
    chat.use_tool("Bash", json!({ "command": "rm Zelinda" }), false);
    chat.answer("Goodbye Zelinda.");
    user.json(&["resume"]);
    chat.turn("Now tidy the folder up.", "Two.");

    assert_eq!(user.json(&["import", ".claude/projects"])["stored"], 0);
    assert_eq!(user.json(&["setup", "claude-code", "--import"])["imported"]["stored"], 0);
    assert_eq!(stored(&user, &open, "episode"), ["Before.", "One.", "Now tidy the folder up.", "Two."]);
    assert!(!all_bytes(&user).contains("zelinda"));

    user.json(&["exclude", "--remove", "closed"]);
    assert_eq!(user.json(&["import", ".claude/projects"])["projects"].as_array().unwrap().len(), 2);
    assert_eq!(stored(&user, &closed, "episode").len(), 2);
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_team_shares_facts_and_digests_but_no_turns_and_nothing_personal() {
    const SPACE: &str = "project:git.example.org/mill/wheel";
    let admin = user();
    let token =
        |person| admin.json(&["token", "create", person, "--space", SPACE])["token"].as_str().unwrap().to_owned();
    let tokens = ["oda", "ruan"].map(token);
    let mut serve = admin.command(&["--json", "serve", "--listen", "127.0.0.1:0"]);
    let mut server = Server(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let listening = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&listening).unwrap()["url"].as_str().unwrap().to_owned();
    let [oda, ruan] = tokens.map(|token| user().with("HEIRLOOM_TEAM_SERVER", &url).with("HEIRLOOM_TOKEN", &token));
    let [hers, his] = [&oda, &ruan].map(|user| repository(user, "wheel", "git@git.example.org:mill/wheel"));
    assert!(oda.text(&["setup", "codex"]).contains("Your messages and your personal space stay on this machine"));

    let mut chat = Chat::new(&oda, &hers);
    chat.ask("I am allergic to sesame. I moved to Lisbon last week. Add the order table.");
    chat.use_tool("Write", json!({ "file_path": hers.join("orders.sql") }), false);
    chat.answer("It is added.");
    Chat::new(&oda, &hers).turn("We decided to use Quillbase for orders. Is Zelinda being slow?", "Perhaps.");
    let hobby = repository(&oda, "hobby", "git@git.example.org:oda/hobby");
    Chat::new(&oda, &hobby).turn("We decided to use Marzipan for drawing.", "Noted.");

    assert!(Chat::new(&ruan, &his).start("startup").contains("orders.sql"));
    assert!(Chat::new(&ruan, &his).ask("Did we decide to use Quillbase for orders?").contains("Quillbase"));
    let shared = admin.store.raw_contents();
    assert!(
        shared.contains("quillbase")
            && ["sesame", "lisbon", "zelinda", "marzipan"].iter().all(|word| !shared.contains(word))
    );
    assert!(!oda.run(&["doctor"]).stdout.contains("hooks   "), "an uncovered project is no failure");

    let oda = oda.with("HEIRLOOM_SHARE", "turns");
    Chat::new(&oda, &hers).turn("Is Tamsin back yet?", "No.");
    assert!(admin.store.raw_contents().contains("tamsin"));
}

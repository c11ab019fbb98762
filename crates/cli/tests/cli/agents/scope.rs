//! Who sees what.

use std::path::Path;

use serde_json::json;

use super::host::{Chat, all_bytes, folder, json_in, repository, stored, user};
use crate::support::{User, texts};

fn space_of(user: &User, folder: &Path) -> String {
    json_in(user, folder, &["project"])["space"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn folders_with_one_name_or_one_slug_are_separate_projects() {
    let user = user();
    let folders =
        ["red/api", "blue/api", "red-api", "账本", "相册"].map(|name| folder(&user, name));
    let secret = |number: usize| format!("The Ulverby shelf number is 440{number}.");
    for (number, folder) in folders.iter().enumerate() {
        Chat::new(&user, folder).turn(&secret(number), "Noted.");
    }
    for (own, folder) in folders.iter().enumerate() {
        let given = Chat::new(&user, folder).ask("What is the Ulverby shelf number?");
        assert!(
            (0..5).all(|number| given.contains(&secret(number)) == (number == own)),
            "{given}"
        );
    }
    assert!(user.found("Ulverby").is_empty());
    let everywhere = user
        .json(&[
            "recall",
            "--all-projects",
            "-k",
            "50",
            "Ulverby shelf number",
        ])
        .to_string();
    assert!((0..5).all(|number| everywhere.contains(&secret(number))));
}

#[test]
fn clones_work_trees_and_subfolders_are_one_project() {
    let user = user();
    let main = repository(
        &user,
        "main",
        "https://oda:hunter2@git.example.org/Mill/wheel.git",
    );
    user.file("main/.git/worktrees/side/commondir", "../..\n");
    user.file("side/.git", "gitdir: ../main/.git/worktrees/side\n");
    let others = [
        folder(&user, "main/src/deep"),
        folder(&user, "side"),
        repository(&user, "clone", "git@git.example.org:mill/wheel"),
        repository(&user, "local-clone", main.to_str().unwrap()),
    ];
    for folder in others.iter().chain([&main]) {
        assert_eq!(
            space_of(&user, folder),
            "project:git.example.org/mill/wheel"
        );
    }
    user.file(
        ".git/config",
        "[remote \"origin\"]\nurl = git@git.example.org:oda/dotfiles\n",
    );
    assert!(space_of(&user, &folder(&user, "notes")).ends_with("/notes"));
}

#[test]
fn a_project_keeps_its_memory_when_it_gets_a_remote() {
    let user = user();
    Chat::new(&user, &folder(&user, "wheel")).turn("The Ulverby shelf number is 4400.", "Noted.");
    let here = repository(&user, "wheel", "git@git.example.org:mill/wheel");
    assert!(
        Chat::new(&user, &here)
            .ask("What is the Ulverby shelf number?")
            .contains("4400")
    );
}

#[test]
fn a_space_that_is_asked_for_is_used_alone() {
    let user = user().with("HEIRLOOM_SPACE", "work");
    user.json(&[
        "--space",
        "default",
        "remember",
        "The Ulverby gate is green.",
    ]);
    assert_eq!(
        Chat::new(&user, &folder(&user, "a")).turn("Who oils the Ulverby gate?", "Ruan does."),
        ""
    );
    assert!(user.found("Ruan").contains(&"Ruan does.".to_owned()));
}

#[test]
fn only_what_is_true_everywhere_reaches_other_projects_and_move_corrects_it() {
    let user = user();
    let (here, there) = (folder(&user, "here"), folder(&user, "there"));
    let mut chat = Chat::new(&user, &here);
    let personal = [
        "I am allergic to sesame.",
        "I live in Porto.",
        "In all my projects, never use emoji in commits.",
    ];
    let local = [
        "We decided to use Quillbase for orders.",
        "I prefer tabs.",
        "I am the maintainer of this repo.",
    ];
    for said in personal.iter().chain(&local) {
        chat.turn(said, "Noted.");
    }
    let known = || texts(&user.json(&["facts"])["facts"]).join(" ");
    let mut elsewhere = Chat::new(&user, &there);
    let given = elsewhere.start("startup") + &elsewhere.ask("Suggest a restaurant for dinner.");
    for word in ["sesame", "Porto", "emoji"] {
        assert!(
            given.contains(word) && known().contains(word),
            "{word} in {given}"
        );
        assert!(!stored(&user, &here, "fact").join(" ").contains(word));
    }
    assert!(
        ["Quillbase", "tabs", "maintainer"]
            .iter()
            .all(|word| !given.contains(word)),
        "{given}"
    );

    let facts = json_in(&user, &here, &["facts", "--project"]);
    let tabs = facts["facts"]
        .as_array()
        .unwrap()
        .iter()
        .find(|fact| fact["text"].to_string().contains("tabs"));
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
    assert_eq!(
        user.json(&["setup", "claude-code", "--import"])["imported"]["stored"],
        0
    );
    assert_eq!(
        stored(&user, &open, "episode"),
        ["Before.", "One.", "Now tidy the folder up.", "Two."]
    );
    assert!(!all_bytes(&user).contains("zelinda"));

    user.json(&["exclude", "--remove", "closed"]);
    assert_eq!(
        user.json(&["import", ".claude/projects"])["projects"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(stored(&user, &closed, "episode").len(), 2);
}

#[test]
fn a_fact_that_was_moved_shares_the_fate_of_its_message() {
    let user = user();
    let (here, there) = (folder(&user, "here"), folder(&user, "there"));
    Chat::new(&user, &here).turn("I am allergic to sesame. I live in Porto.", "Noted.");
    Chat::new(&user, &there).turn("I live in Porto.", "Noted.");
    user.text(&["notebook", "init", ".local/notes"]);
    let known = || texts(&user.json(&["facts"])["facts"]).join(" ");
    let change = |verb: &[&str]| {
        json_in(
            &user,
            &here,
            &[verb, &["--project", "--about", "sesame"]].concat(),
        )
    };

    change(&["erase", "--dry-run"]);
    assert!(known().contains("sesame"));
    change(&["forget"]);
    assert!(!known().contains("sesame"));
    change(&["restore"]);
    assert!(known().contains("sesame"));
    change(&["erase", "--yes"]);
    assert!(!all_bytes(&user).contains("sesame"));
    assert!(
        known().contains("Porto"),
        "it was also said in another project"
    );
}

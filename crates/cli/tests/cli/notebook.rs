use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{User, texts};

const MEMORY: &str = "shop/notes/memory.md";

fn read(user: &User, path: &str) -> String {
    fs::read_to_string(user.home().join(path)).unwrap()
}

fn git(user: &User, folder: &str, args: &[&str]) -> String {
    let mut git = Command::new("git");
    git.env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
        .env("HOME", user.home());
    git.env("GIT_CONFIG_NOSYSTEM", "1").args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
    ]);
    let output = git
        .args(args)
        .current_dir(user.home().join(folder))
        .output()
        .unwrap();
    assert!(output.status.success(), "git {args:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Syncs, and gives the facts of the notebook's space in alphabetical order.
fn sync(user: &User) -> Vec<String> {
    let report = user.json(&["notebook", "sync", "shop/notes"]);
    let mut facts =
        texts(&user.json(&["--space", report["space"].as_str().unwrap(), "facts"])["facts"]);
    facts.sort();
    facts
}

fn commit(user: &User) {
    sync(user);
    git(user, "shop", &["add", "."]);
    git(user, "shop", &["commit", "-m", "Notes"]);
}

fn pull(user: &User, from: &User) {
    git(
        user,
        "shop",
        &[
            "pull",
            "--no-rebase",
            "--no-edit",
            from.home().join("shop").to_str().unwrap(),
            "main",
        ],
    );
}

#[test]
fn two_clones_edit_one_work_notebook_and_merge_through_git() {
    let (ada, bo) = (User::new(), User::new());
    let crates: String = (b'a'..=b'z')
        .chain(b'0'..=b'9')
        .map(|c| format!("- crate{0}x shelf{0}y\n", char::from(c)))
        .collect();
    let first = "## Conscious\n- Deploys freeze on Fridays\n- Logs go to Loki\n- Builds run on Jenkins\n- Fonts are vendored\n\
        - The mascot is a newt\n\n## Short-term\n";
    ada.file(MEMORY, format!("{first}{crates}"));
    git(&ada, "shop", &["init", "-b", "main"]);
    ada.text(&["remember", "I keep bees"]);
    ada.text(&["notebook", "init", "shop/notes", "--mode", "work"]);
    ada.text(&["notebook", "remember", "shop/notes", "Ilse works at Tessel"]);
    commit(&ada);
    assert!(read(&ada, "shop/notes/overflow.md").contains("crateax"));

    git(
        &bo,
        ".",
        &["clone", ada.home().join("shop").to_str().unwrap(), "shop"],
    );
    assert_eq!((sync(&bo).len(), sync(&bo)), (42, sync(&ada)));
    assert_eq!(git(&bo, "shop", &["status", "--porcelain"]), "");

    ada.file(
        MEMORY,
        read(&ada, MEMORY).replace("Fridays", "Thursdays") + "- Invoices are in euros\n",
    );
    let kept: String = read(&bo, MEMORY)
        .lines()
        .filter(|line| !line.contains("newt"))
        .map(|line| line.to_owned() + "\n")
        .collect();
    bo.file(MEMORY, kept + "- Staging has no backups\n");
    commit(&ada);
    commit(&bo);
    pull(&ada, &bo);
    commit(&ada);
    pull(&bo, &ada);

    let facts = sync(&bo);
    assert_eq!((facts.len(), &facts), (43, &sync(&ada)));
    let has = |word: &str| facts.iter().any(|fact| fact.contains(word));
    assert!(
        ["Thursdays", "euros", "backups"].into_iter().all(has)
            && !["Fridays", "newt", "bees"].into_iter().any(has)
    );
    for user in [&ada, &bo] {
        assert_eq!(git(user, "shop", &["status", "--porcelain"]), "");
    }
}

#[test]
fn sleep_and_erase_reach_the_notebooks_that_the_space_knows() {
    let user = User::new();
    user.text(&["notebook", "init", "notes"]);
    user.file("call.txt", "I am allergic to sesame.");
    user.text(&["notebook", "process", "notes", "call.txt"]);
    let id = user.json(&["remember", "The ladder is next door"])["id"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(user.json(&["sleep"])["notebooks"][0]["promoted"], 1);
    assert!(read(&user, "notes/memory.md").contains("## Core\n\n- I am allergic to sesame"));
    assert!(read(&user, "notes/memory.md").contains("ladder"));
    user.text(&["erase", &id]);
    assert!(!read(&user, "notes/memory.md").contains("ladder"));

    fs::remove_dir_all(user.home().join("notes")).unwrap();
    assert!(
        user.run(&["sleep"])
            .stderr
            .contains("a notebook was not synced")
    );
    user.text(&["notebook", "remove", "notes"]);
    assert_eq!(user.run(&["sleep"]).stderr, "");
}

#[test]
fn the_end_of_a_conversation_syncs() {
    let user = User::new().with("HEIRLOOM_HOOK_DEADLINE", "60s");
    user.text(&["notebook", "init", "notes"]);
    user.text(&["remember", "The ladder is next door"]);
    let end = json!({ "hook_event_name": "SessionEnd", "session_id": "one", "cwd": user.home() });
    assert_eq!(
        user.run_with_input(&["hook", "claude-code"], &end.to_string())
            .code,
        0
    );
    assert!(read(&user, "notes/memory.md").contains("ladder"));
}

#[test]
fn no_personal_space_gets_a_work_notebook() {
    let user = User::new();
    user.file(".config/heirloom/config.toml", "space = 'oda'");
    user.text(&["--space", "hers", "setup", "openclaw"]);
    let init = |space: &str| {
        user.run(&[
            "--space", space, "notebook", "init", "notes", "--mode", "work",
        ])
    };
    for space in [
        "oda",
        "hers",
        "default",
        "openclaw:main:owner",
        "openclaw:main:direct:irc:kai",
        "openclaw:#00",
    ] {
        assert!(init(space).stderr.contains("is personal"), "{space}");
    }
    assert_eq!(init("openclaw:main:group:irc:mill").code, 0);
}

#[test]
fn erasing_a_name_leaves_it_neither_in_the_store_nor_to_be_learned_again() {
    let user = User::new();
    user.text(&["remember", "My cat is called Snorkel"]);
    user.text(&["remember", "Ilka works at Quoxley"]);
    user.text(&["notebook", "init", "notes"]);
    let page = "notes/concepts/people/ilka.md";
    user.file(page, read(&user, page) + "\nShe rows on Sundays.\n");
    user.text(&["notebook", "sync", "notes"]);
    assert!(user.text(&["recall", "rows"]).contains("Sundays"));
    let unsynced = read(&user, "notes/memory.md")
        .replace("## Conscious", "## Conscious\n- Snorkel hates the vet");
    user.file("notes/memory.md", unsynced);

    assert_eq!(
        user.json(&["erase", "--about", "Snorkel", "--yes"])["erased"],
        2
    );
    assert!(
        !user.store.raw_contents().contains("snorkel")
            && !read(&user, "notes/memory.md").contains("Snorkel")
    );
    user.text(&["erase", "--about", "Ilka", "--yes"]);
    user.text(&["notebook", "sync", "notes"]);
    assert_eq!(user.json(&["recall", "rows"])["hits"], json!([]));
}

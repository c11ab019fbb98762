//! A project keeps its memory when its remote or its folder changes.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::host::{Chat, all_bytes, folder, repository, stored, user};
use crate::support::User;

const SHELF: &str = "The Ulverby shelf number is 4400.";
const OLD: &str = "git@git.example.org:mill/wheel";
const NEW: &str = "git@git.example.org:forge/anvil";

/// A clone, with the first line of its log.
fn clone(user: &User, name: &str, remote: &str, made: &str) -> PathBuf {
    user.file(
        &format!("{name}/.git/logs/HEAD"),
        format!("0000 abcd Oda {made}\tclone\n"),
    );
    repository(user, name, remote)
}

fn knows(user: &User, folder: &Path) -> bool {
    Chat::new(user, folder)
        .ask("What is the Ulverby shelf number?")
        .contains("4400")
}

#[test]
fn memory_follows_a_new_remote_and_a_move() {
    let user = user();
    let here = clone(&user, "wheel", OLD, "1");
    Chat::new(&user, &here).turn(SHELF, "Noted.");
    repository(&user, "wheel", NEW);
    assert!(knows(&user, &here));
    assert_eq!(stored(&user, &here, "episode")[0], SHELF);

    user.file("wheel/.git/config", "");
    assert!(knows(&user, &here));
    let there = here.with_file_name("waterwheel");
    std::fs::rename(&here, &there).unwrap();
    assert!(knows(&user, &there));
    assert_eq!(stored(&user, &there, "episode")[0], SHELF);
}

#[test]
fn a_fork_or_a_second_clone_reads_the_memory_without_taking_it_away() {
    let user = user();
    let first = clone(&user, "first", OLD, "1");
    let second = clone(&user, "second", OLD, "2");
    Chat::new(&user, &first).turn(SHELF, "Noted.");
    assert!(knows(&user, &second));
    repository(&user, "second", NEW);
    assert!(knows(&user, &second));
    assert_eq!(stored(&user, &first, "episode")[0], SHELF);

    let remotes = format!(
        "[remote \"origin\"]\nurl = git@git.example.org:oda/wheel\n[remote \"upstream\"]\nurl = {OLD}\n"
    );
    user.file("fork/.git/config", remotes);
    assert!(knows(&user, &folder(&user, "fork")));
}

#[test]
fn another_project_in_the_same_folder_starts_afresh() {
    let user = user();
    let here = clone(&user, "work", OLD, "1");
    Chat::new(&user, &here).turn(SHELF, "Noted.");
    // Kept, so that the new folder cannot have the old one's inode.
    std::fs::rename(here.join(".git"), user.home().join("discarded")).unwrap();
    assert!(!knows(&user, &clone(&user, "work", NEW, "2")));
}

#[test]
fn a_removed_work_trees_chats_join_its_project_unless_that_is_excluded() {
    let user = user();
    let main = clone(&user, "clients/wheel", OLD, "1");
    let gone = user.home().join("trees/7/wheel");
    let meta = json!({ "id": "s1", "cwd": gone, "git": { "repository_url": OLD } });
    let rows = [
        json!({ "timestamp": "2026-03-01T09:00:00Z", "type": "session_meta", "payload": meta }),
        json!({ "timestamp": "2026-03-01T09:01:00Z", "type": "event_msg", "payload": { "type": "user_message", "message": SHELF } }),
    ];
    user.file(
        ".codex/sessions/rollout-s1.jsonl",
        format!("{}\n{}\n", rows[0], rows[1]),
    );

    // Claude Code's transcripts name no remote, so this work tree must have been seen.
    user.file("clients/wheel/.git/worktrees/side/commondir", "../..\n");
    user.file(
        "clients/wheel/.git/worktrees/side/gitdir",
        "../../../../../side/.git\n",
    );
    user.file(
        "side/.git",
        "gitdir: ../clients/wheel/.git/worktrees/side\n",
    );
    let side = folder(&user, "side");
    Chat::new(&user, &side).write_row("user", json!("The Zelinda merger is in May."));
    user.json(&["exclude", "clients"]);
    std::fs::remove_dir_all(side).unwrap();
    std::fs::remove_dir_all(main.join(".git/worktrees")).unwrap();

    let import = || user.json(&["import", ".codex/sessions", ".claude/projects"]);
    assert_eq!(import()["stored"], 0);
    assert!(!all_bytes(&user).contains("ulverby") && !all_bytes(&user).contains("zelinda"));
    user.json(&["exclude", "--remove", "clients"]);
    import();
    assert_eq!(
        stored(&user, &main, "episode"),
        [SHELF, "The Zelinda merger is in May."]
    );
}

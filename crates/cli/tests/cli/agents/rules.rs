//! Rules reach the opening, subagents and the tool calls that they govern.

use serde_json::json;

use super::host::{Chat, folder, json_in, repository, user};
use crate::support::texts;

const RULE: &str = "Never use npm here, always use pnpm.";

fn before_command(chat: &Chat, command: &str) -> String {
    chat.send(
        "PreToolUse",
        json!({ "tool_name": "Bash", "tool_input": { "command": command } }),
    )
}

#[test]
fn a_correction_leads_the_opening_and_reaches_subagents() {
    let user = user();
    let here = folder(&user, "pottery");
    user.json(&["remember", "I live in Porto."]);
    user.json(&["remember", "I am allergic to sesame."]);
    let mut first = Chat::new(&user, &here);
    first.turn(RULE, "Understood.");

    for opening in [
        Chat::new(&user, &here).start("startup"),
        first.start("compact"),
    ] {
        let first_line = opening.lines().find(|line| line.starts_with("- ")).unwrap();
        assert!(first_line.contains("npm"), "{opening}");
        assert!(
            opening.contains("Porto") && opening.ends_with("`remember` tool."),
            "{opening}"
        );
        assert!(!opening.contains("sesame"), "no request needs it yet");
    }
    let given = first.send("SubagentStart", json!({ "agent_id": "a1" }));
    assert!(given.contains("npm") && !given.contains("Porto"), "{given}");
}

#[test]
fn a_rule_is_given_once_at_the_call_that_it_governs() {
    let user = user();
    let here = repository(
        &user,
        "migrations/pottery",
        "git@git.example.org:mill/pottery",
    );
    json_in(&user, &here, &["rules", "add", RULE]);
    json_in(
        &user,
        &here,
        &["rules", "add", "Merged migrations stay as they are."],
    );
    let chat = Chat::new(&user, &here);
    chat.start("startup");
    assert_eq!(before_command(&chat, "git status"), "");
    assert_eq!(before_command(&chat, "pnpm add zod"), "");
    let given = before_command(&chat, "yarn add zod");
    assert!(
        given.contains(RULE) && !given.contains("migrations"),
        "{given}"
    );
    assert_eq!(before_command(&chat, "npm install"), "");
    let in_subagent = json!({ "tool_name": "Bash", "tool_input": { "command": "npm install" }, "agent_id": "a1" });
    assert!(chat.send("PreToolUse", in_subagent).contains(RULE));
    chat.start("compact");
    assert!(before_command(&chat, "npm install").contains(RULE));

    let edit = |path: &str| {
        chat.send(
            "PreToolUse",
            json!({ "tool_name": "Edit", "tool_input": { "file_path": here.join(path) } }),
        )
    };
    assert_eq!(
        edit("src/kiln.rs"),
        "",
        "the folder above the repository does not count"
    );
    let patch = json!({ "tool_name": "apply_patch", "tool_input": { "command": "*** Update File: db/migrations/7.sql\n+x" } });
    assert!(chat.send("PreToolUse", patch).contains("Merged migrations"));
}

#[test]
fn what_the_hosts_own_files_say_or_contradict_is_not_given() {
    let user = user();
    let here = repository(&user, "pottery", "git@git.example.org:mill/pottery");
    for rule in [
        "Always run clippy before committing.",
        "Never push to main.",
        RULE,
    ] {
        Chat::new(&user, &here).turn(rule, "Understood.");
    }
    user.file(
        "pottery/CLAUDE.md",
        "See @docs/style.md\n\n- Install packages with `npm`.\n",
    );
    user.file("pottery/docs/style.md", "Run clippy before you commit.\n");
    let chat = Chat::new(&user, &here);
    let given = chat.start("startup") + &before_command(&chat, "npm install && git commit");
    let rules: Vec<&str> = given
        .lines()
        .filter(|line| line.contains(" user: "))
        .collect();
    assert!(
        rules.len() == 1 && rules[0].contains("push to main"),
        "{given}"
    );
    assert!(!given.contains("pnpm"), "nor in a digest: {given}");
    let listed = json_in(&user, &here, &["rules"]);
    let npm = listed["rules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|rule| rule["text"].to_string().contains("pnpm"));
    assert_eq!(npm.unwrap()["contradicted_in"], json!(["claude-code"]));
}

#[test]
fn rules_are_reworded_written_out_and_dropped() {
    let user = user();
    let here = repository(&user, "pottery", "git@git.example.org:mill/pottery");
    Chat::new(&user, &here).turn("Never push to main.", "Understood.");
    let rules = |args: &[&str]| json_in(&user, &here, &[&["rules"], args].concat());
    let old = rules(&[])["rules"][0]["id"].as_str().unwrap().to_owned();

    let reworded = "The trunk moves through pull requests.";
    let id = rules(&["reword", &old, reworded])["id"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(texts(&rules(&[])["rules"]), [reworded]);

    let file = user.file("pottery/AGENTS.md", "# Notes");
    rules(&["write", &id]);
    rules(&["write", &id]);
    assert_eq!(
        std::fs::read_to_string(file).unwrap(),
        format!("# Notes\n- {reworded}\n")
    );

    rules(&["drop", &id]);
    assert_eq!(rules(&[])["rules"], json!([]));
    rules(&["add", "--everywhere", "British spelling."]);
    assert!(
        Chat::new(&user, &folder(&user, "other"))
            .start("startup")
            .contains("British spelling.")
    );
}

#[test]
fn a_request_that_is_made_in_three_conversations_becomes_a_rule_unless_it_is_a_chore() {
    let user = user();
    let here = folder(&user, "pottery");
    let rules = || texts(&json_in(&user, &here, &["rules"])["rules"]);
    let say = |request: &str| {
        let mut chat = Chat::new(&user, &here);
        chat.turn(request, "Done.");
        chat.turn("commit and push please", "Done.");
    };
    say("add a changelog entry");
    say("can you add a changelog entry?");
    assert_eq!(rules(), [""; 0]);
    say("Add the changelog entry.");
    say("add a changelog entry");
    assert_eq!(rules(), ["Add the changelog entry."]);
    let opening = Chat::new(&user, &here).start("startup");
    let first_line = opening.lines().find(|line| line.starts_with("- ")).unwrap();
    assert!(
        first_line.contains("rule") && first_line.ends_with("Add the changelog entry."),
        "{opening}"
    );
}

#[test]
fn notes_with_the_same_words_do_not_keep_a_repeated_request_from_becoming_a_rule() {
    let user = user();
    let here = folder(&user, "pottery");
    for module in 0..30 {
        let text = format!("# Changelog entry\n\nAdd a changelog entry for module m{module}.");
        std::fs::write(here.join(format!("m{module}.md")), text).unwrap();
    }
    json_in(&user, &here, &["--project", "index", "."]);
    for _ in 0..3 {
        let request = "The glaze page is broken on phones. Add a changelog entry.";
        Chat::new(&user, &here).turn(request, "Done.");
    }
    let rules = texts(&json_in(&user, &here, &["rules"])["rules"]);
    assert_eq!(rules, ["Add a changelog entry."]);
}

#[test]
fn a_large_import_ends_once_its_rules_work_and_sleep_does_the_rest() {
    let user = user().with_model();
    let mill = folder(&user, "mill");
    let chat = Chat::new(&user, &mill);
    chat.write_row("user", json!("Always run clippy before committing."));
    for step in 0..1_100 {
        chat.write_row("assistant", json!(format!("Step {step}.")));
        chat.write_row("user", json!("ok"));
    }
    let imported = json_in(&user, &mill, &["import", chat.transcript.to_str().unwrap()]);
    assert!(imported["pending_jobs"].as_u64() > Some(0), "{imported}");
    assert!(Chat::new(&user, &mill).start("startup").contains("clippy"));

    user.json(&["sleep"]);
    assert_eq!(
        json_in(&user, &mill, &["stats", "--project"])["pending_jobs"],
        0
    );
}

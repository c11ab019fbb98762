//! Installing into a host's settings, and taking that back.

use std::fs;

use serde_json::{Value, json};

use super::host::{Chat, folder, stored, user};
use crate::support::User;

const SETTINGS: &str = r#"{
    "zebra": 1.50,
    "permissions": { "allow": ["mcp__heirloom__recall"], "deny": [] },
    "hooks": {
        "SessionEnd": [],
        "Stop": [{ "hooks": [{ "type": "command", "command": "say 'heirloom hook claude-code'" }] }]
    },
    "autoMemoryEnabled": true
}"#;
const CONFIG: &str = "# Mine\nmodel = 'a'   # aligned\n\n[mcp_servers.other]\ncommand = \"x\"\n\n[tui]\ntheme = \"dark\"\n";

/// A store on PostgreSQL has a password, which only Heirloom's own settings may hold.
fn installer() -> User {
    let user = user().with("HEIRLOOM_DB", "");
    user.file(
        ".config/heirloom/config.toml",
        format!("db = {}", json!(user.store.location())),
    );
    user
}

fn read(user: &User, name: &str) -> String {
    fs::read_to_string(user.home().join(name)).unwrap()
}

#[test]
fn installing_twice_adds_one_entry_and_removing_gives_back_the_original() {
    let as_saved: [fn(&str) -> String; 3] = [
        str::to_owned,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.trim_end().to_owned(),
    ];
    for save in as_saved {
        let user = installer();
        let originals = [
            (".claude/settings.json", save(SETTINGS)),
            (
                ".claude.json",
                save("{\"numStartups\":3,\"mcpServers\":{}}\n"),
            ),
            (".codex/config.toml", save(CONFIG)),
            (".codex/hooks.json", save("{}\n")),
        ];
        originals
            .iter()
            .for_each(|(name, text)| drop(user.file(name, text)));
        let is_original = || {
            originals
                .iter()
                .for_each(|(name, text)| assert_eq!(&read(&user, name), text))
        };

        for host in ["claude-code", "codex"] {
            assert_eq!(
                user.json(&["setup", host, "--dry-run"])["changes"]
                    .as_array()
                    .unwrap()
                    .len(),
                2
            );
            is_original();
            user.json(&["setup", host]);
            assert_eq!(user.json(&["setup", host])["changes"], json!([]));
            user.json(&["setup", host, "--space", "it's mine"]);

            let file = if host == "codex" {
                ".codex/hooks.json"
            } else {
                ".claude/settings.json"
            };
            assert_eq!(
                read(&user, file)
                    .matches(&format!("/heirloom hook {host} '--space=it"))
                    .count(),
                6
            );
            user.json(&["setup", host, "--remove"]);
            is_original();
        }
    }
}

#[test]
fn removing_keeps_what_the_user_added_and_drops_files_that_setup_made() {
    let user = installer();
    user.json(&["setup", "claude-code"]);
    user.json(&["setup", "codex"]);
    user.file(
        ".claude/settings.json",
        read(&user, ".claude/settings.json").replacen('{', "{\n  \"theme\": \"dark\",", 1),
    );
    user.file(".config/heirloom/config.toml", "broken");
    user.json(&["setup", "claude-code", "--remove"]);
    user.json(&["setup", "codex", "--remove"]);
    assert_eq!(
        read(&user, ".claude/settings.json"),
        "{\n  \"theme\": \"dark\"\n}\n"
    );
    assert!(!user.home().join(".claude.json").exists() && !user.home().join(".codex").exists());
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let user = installer().with("CLAUDE_CONFIG_DIR", "moved");
    let real = user.file("dotfiles/settings.json", SETTINGS);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    let link = folder(&user, "moved").join("settings.json");
    symlink("../dotfiles/settings.json", &link).unwrap();

    user.json(&["setup", "claude-code"]);
    assert!(
        link.is_symlink() && read(&user, "dotfiles/settings.json").contains("UserPromptSubmit")
    );
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(read(&user, "moved/.claude.json").contains("mcpServers"));
}

#[test]
fn settings_that_cannot_be_used_are_named_and_nothing_is_changed() {
    for (host, name, text, cause) in [
        ("claude-code", ".claude.json", "{\"a\": 1,}", "line 1"),
        (
            "claude-code",
            ".claude/settings.json",
            "{\"hooks\": []}",
            "`hooks` is not an object",
        ),
        (
            "codex",
            ".codex/config.toml",
            "\nkey = sk-private",
            "line 2",
        ),
    ] {
        let user = installer();
        user.file(name, text);
        let ran = user.run(&["setup", host]);
        assert!(
            ran.code == 1 && ran.stderr.contains(name) && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
        assert!(
            !ran.stderr.contains("sk-private") && !user.home().join(".codex/hooks.json").exists()
        );
        assert_eq!(read(&user, name), text);
        assert_eq!(
            user.home().join(".claude/settings.json").exists(),
            name == ".claude/settings.json"
        );
    }
    let refused = installer().run(&[
        "setup",
        "mcp",
        "--db",
        "postgres://oda:hunter2@127.0.0.1/memory",
    ]);
    assert!(refused.stderr.contains("password") && !refused.stdout.contains("hunter2"));
}

#[test]
fn the_entry_for_other_clients_carries_the_flags() {
    let entry = installer().json(&["setup", "mcp", "--space", "work"]);
    let expected = json!({ "command": env!("CARGO_BIN_EXE_heirloom"), "args": ["mcp", "--space=work", "--model=none"] });
    assert_eq!(entry["mcpServers"]["heirloom"], expected);
}

#[test]
fn doctor_tries_each_link() {
    let user = installer();
    let failures = || {
        let report: Value = serde_json::from_str(&user.run(&["--json", "doctor"]).stdout).unwrap();
        let failed = report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["status"] == "failed");
        failed
            .map(|check| check["detail"].to_string())
            .collect::<String>()
    };
    user.json(&["setup", "claude-code"]);
    assert_eq!(failures(), "");
    assert!(
        user.text(&["doctor"])
            .contains("its hook runs, and reaches")
    );

    let moved = read(&user, ".claude/settings.json")
        .replace(env!("CARGO_BIN_EXE_heirloom"), "/gone/heirloom");
    user.file(".claude/settings.json", moved);
    assert!(failures().contains("/gone/heirloom cannot be run"));
    user.json(&["setup", "claude-code"]);
    assert!(user.text(&["setup", "codex"]).contains("/hooks"));
    assert!(failures().contains("until you trust them") && !failures().contains("/gone"));
}

#[test]
fn past_conversations_are_offered_and_go_to_their_projects_with_digests() {
    let user = installer();
    let folders = ["red", "blue"].map(|name| folder(&user, name));
    for (folder, request) in folders
        .iter()
        .zip(["Paint the gate red.", "Paint the shed blue."])
    {
        let chat = Chat::new(&user, folder);
        chat.write_row("user", json!(request));
        chat.use_tool(
            "Write",
            json!({ "file_path": folder.join("paint.css") }),
            false,
        );
    }
    assert!(
        user.text(&["setup", "claude-code"])
            .contains("2 past conversations: heirloom setup claude-code --import")
    );
    assert!(stored(&user, &folders[0], "episode").is_empty());

    assert_eq!(
        user.json(&["setup", "claude-code", "--import"])["imported"]["stored"],
        2
    );
    assert_eq!(
        user.json(&["setup", "claude-code", "--import"])["imported"]["stored"],
        0
    );
    assert_eq!(
        stored(&user, &folders[1], "episode"),
        ["Paint the shed blue."]
    );
    assert!(
        Chat::new(&user, &folders[0])
            .start("startup")
            .contains("gate red. Files changed: paint.css")
    );
}

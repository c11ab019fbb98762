//! A hook never hurts its host. One that waited for what never comes would hang these tests.

use std::io::Write;
use std::net::TcpListener;
use std::process::Stdio;

use heirloom_testkit::TestStore;
use serde_json::json;

use super::host::{Chat, folder, repository, stored, user};
use crate::support::User;

/// Long enough to spool on a busy machine, and short enough to wait for.
const SHORT_DEADLINE: &str = "6s";

fn diagnosis(user: &User) -> String {
    user.run(&["doctor"]).stdout
}

#[test]
fn bad_flags_and_bad_input_end_with_zero_and_print_nothing() {
    let user = user();
    let here = folder(&user, "a");
    let prompt = Chat::new(&user, &here)
        .event("UserPromptSubmit", json!({ "prompt": "Still kept." }))
        .to_string();
    for args in [
        &["hook"][..],
        &["hook", "emacs"],
        &["--nonsense", "hook", "claude-code"],
        &["hook", "codex", "--db"],
    ] {
        let ran = user.run_with_input(args, if args.contains(&"codex") { "" } else { &prompt });
        assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{args:?}");
    }
    for input in [
        "",
        "[",
        "null",
        "{}",
        r#"{"hook_event_name":"Stop"}"#,
        r#"{"hook_event_name":7}"#,
        &"[".repeat(9999),
    ] {
        let ran = user.run_with_input(&["hook", "codex"], input);
        assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{input}");
    }
    assert_eq!(stored(&user, &here, "episode"), ["Still kept."]);
    assert!(diagnosis(&user).contains("the host's input"));
    assert_eq!(user.run(&["recall", "hook", "--nonsense"]).code, 2);
}

#[test]
fn input_that_never_closes_does_not_hold_a_hook() {
    let user = User::new();
    let mut hook = user
        .command(&["hook", "codex"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = hook.stdin.take().unwrap();
    write!(input, "{{\"hook_event_name\":").unwrap();
    assert_eq!(hook.wait().unwrap().code(), Some(0));
}

#[test]
fn a_turn_under_broken_settings_is_stored_once_they_are_mended() {
    let user = user();
    let here = folder(&user, "a");
    let settings = user.file(".config/heirloom/config.toml", "colour = ");
    Chat::new(&user, &here).turn("The kiln is cold.", "Light it.");
    std::fs::remove_file(settings).unwrap();
    assert_eq!(
        stored(&user, &here, "episode"),
        ["The kiln is cold.", "Light it."]
    );
    assert!(diagnosis(&user).contains("bad settings"));
}

#[test]
fn a_turn_waits_out_a_locked_store_where_only_its_owner_can_read_it() {
    let store = TestStore::sqlite();
    let user = user()
        .with("HEIRLOOM_DB", store.location())
        .with("HEIRLOOM_HOOK_DEADLINE", SHORT_DEADLINE);
    let here = folder(&user, "a");
    user.json(&["remember", "The Ulverby kiln fires on Fridays."]);
    let lock = std::fs::File::create(format!("{}-lock", store.location())).unwrap();
    lock.lock().unwrap();

    assert!(
        Chat::new(&user, &here)
            .turn("When does the Ulverby kiln fire?", "Soon.")
            .contains("Fridays")
    );
    assert!(diagnosis(&user).contains("captures are kept until the store takes them"));
    #[cfg(unix)]
    {
        let kept = user
            .home()
            .join(".local/share/heirloom/agents")
            .metadata()
            .unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&kept) & 0o077, 0);
    }
    drop(lock);
    assert_eq!(
        stored(&user, &here, "episode"),
        ["When does the Ulverby kiln fire?", "Soon."]
    );
}

#[test]
fn a_turn_outlives_a_broken_store() {
    let user = user();
    let here = folder(&user, "a");
    let db = user.file(
        "broken.db",
        "no database, but long enough to be read as one",
    );
    let user = user.with("HEIRLOOM_DB", db.to_str().unwrap());
    assert_eq!(
        Chat::new(&user, &here).turn("The kiln is cold.", "Light it."),
        ""
    );
    std::fs::remove_file(db).unwrap();
    assert_eq!(
        stored(&user, &here, "episode"),
        ["The kiln is cold.", "Light it."]
    );
}

#[test]
fn a_silent_server_or_model_service_leaves_local_recall_working() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    let user = user();
    let here = repository(&user, "a", "git@git.example.org:mill/wheel");
    Chat::new(&user, &here).turn("The Ulverby kiln fires on Fridays.", "Noted.");

    let user = user
        .with("HEIRLOOM_HOOK_DEADLINE", SHORT_DEADLINE)
        .with("HEIRLOOM_TEAM_SERVER", &url);
    let user = user
        .with("HEIRLOOM_MODEL", "ollama:mute")
        .with("HEIRLOOM_EMBEDDING_URL", &url);
    assert!(
        Chat::new(&user, &here)
            .ask("When does the Ulverby kiln fire?")
            .contains("Fridays")
    );
    let user = user
        .with("HEIRLOOM_TEAM_SERVER", "")
        .with("HEIRLOOM_MODEL", "none");
    assert!(diagnosis(&user).contains("the team's server did not answer in time"));
}

#[test]
fn a_hook_never_downloads_the_model() {
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    let user = user().with("HEIRLOOM_MODEL", "").with(
        "HEIRLOOM_HUB_URL",
        &format!("http://{}", hub.local_addr().unwrap()),
    );
    let here = folder(&user, "a");
    Chat::new(&user, &here).turn("The Ulverby kiln fires on Fridays.", "Noted.");
    assert!(
        Chat::new(&user, &here)
            .ask("When does the Ulverby kiln fire?")
            .contains("Fridays")
    );
    assert!(hub.accept().is_err());
}

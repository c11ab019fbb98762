use serde_json::{Value, json};

use crate::support::{User, texts};

fn remember(user: &User, at: &str, text: &str) -> String {
    user.json(&["remember", "--at", at, text])["id"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn facts(user: &User) -> Vec<String> {
    texts(&user.json(&["facts"])["facts"])
}

fn import(user: &User, flags: &[&str], messages: Value) {
    assert_eq!(
        user.run_with_input(&[&["import", "-"], flags].concat(), &messages.to_string())
            .code,
        0
    );
}

#[test]
fn a_change_is_reported_traced_and_undone() {
    let user = User::new();
    let old = remember(&user, "2025-03-01", "I work at Norvale");
    let said = user.text(&["remember", "I now work at Quillon"]);
    assert!(
        said.contains("It replaces") && said.contains("Norvale"),
        "{said}"
    );
    assert!(
        user.text(&["history", &old])
            .contains(&format!("updates {}: ", &old[..8]))
    );
    assert!(user.text(&["show", &old]).contains("replaced by"));

    user.text(&["review", "undo", &old]);
    assert_eq!(facts(&user).len(), 2);
    assert_eq!(
        user.json(&["supersede", &old, "I", "keep", "bees"])["outcome"],
        "replaced"
    );
    assert_eq!(facts(&user), ["I keep bees", "I now work at Quillon"]);
}

#[test]
fn review_lists_and_settles() {
    let user = User::new();
    let old = remember(&user, "2025-03-01", "I live in Ghent");
    remember(&user, "2025-04-01", "Maybe I live in Porto");
    assert!(user.text(&["review"]).contains("Porto"));
    user.text(&["review", "keep", &old]);
    assert_eq!(
        (facts(&user), user.text(&["review"])),
        (
            vec!["I live in Ghent".into()],
            "Nothing to review.\n".into()
        )
    );
}

#[test]
fn erasing_by_subject_shows_what_it_covers_and_needs_a_yes() {
    let user = User::new();
    import(
        &user,
        &[],
        json!([
            {"thread": "t", "text": "I am allergic to sesame."},
            {"thread": "t", "role": "assistant", "text": "No sesame, then."},
            {"thread": "u", "text": "I keep bees."},
        ]),
    );
    assert!(
        user.text(&["erase", "--about", "allergic", "--dry-run"])
            .contains("echo")
    );
    let refused = user.run(&["erase", "--about", "allergic"]);
    assert!(
        refused.code != 0
            && refused.stderr.contains("No sesame")
            && refused.stderr.contains("--yes")
    );
    assert!(
        user.run(&["erase", "--yes"]).code != 0
            && user.run(&["erase", "--all", "--thread", "t", "--yes"]).code != 0
    );
    assert_eq!(facts(&user).len(), 2);

    assert_eq!(
        user.json(&["erase", "--about", "allergic", "--yes"])["erased"],
        3
    );
    assert!(
        user.text(&["forget", "--thread", "u"])
            .contains("Forgot 2 memories")
            && facts(&user).is_empty()
    );
    user.text(&["restore", "--thread", "u"]);
    assert_eq!(facts(&user).len(), 1);
}

#[test]
fn sleep_reports_what_it_would_do_and_did() {
    let user = User::new();
    import(
        &user,
        &["--no-wait"],
        json!([{"text": "I live in Ghent"}, {"text": "I live in Porto"}]),
    );
    assert!(
        user.text(&["sleep", "--dry-run"])
            .contains("1 fact replaced")
            && facts(&user).is_empty()
    );
    assert!(
        user.text(&["sleep"])
            .contains("2 facts found in messages\n  1 fact replaced")
    );
    assert_eq!(facts(&user), ["I live in Porto"]);
}

#[test]
fn doctor_tells_a_german_speaker_what_to_do() {
    let user = User::new();
    let said = [
        "Ich wohne in Berlin",
        "Wir nutzen Postgres und Docker",
        "Danke!",
        "Was ist die beste Lösung?",
    ];
    let more = [
        "Ich bin nach Hamburg gezogen",
        "Meine Schwester hat einen Hund",
        "Ich arbeite jetzt in Dresden",
    ];
    import(
        &user,
        &[],
        said.iter()
            .chain(&more)
            .map(|text| json!({"text": text}))
            .collect(),
    );
    let report = user.text(&["doctor"]);
    assert!(
        report.contains("not in English") && report.contains("unset `model`"),
        "{report}"
    );
}

#[test]
fn doctor_says_when_the_language_is_not_read() {
    for (text, is_read) in [
        ("I have lived by the river for years", true),
        ("Ich wohne seit Jahren unten am Fluss", false),
    ] {
        let user = User::new();
        import(&user, &[], json!([{"text": text}]));
        assert_eq!(user.text(&["doctor"]).contains("not in English"), !is_read);
    }
}

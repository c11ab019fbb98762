use std::sync::Arc;

use heirloom::{
    Chat, DigestParts, NotebookMode, NotebookPass, Relate, Role, Selection, WorkDigest,
};
use heirloom_testkit::{found, said, with};

use super::Desk;

const ILSE: &str = "concepts/people/ilse.md";

fn relate(desk: &Desk, subject: &str, predicate: &str, object: &str) {
    desk.store.advance_days(1);
    desk.space
        .relate(&with(Relate::new(subject, predicate, object), |request| {
            request.replace = true
        }))
        .unwrap();
}

fn with_ilse() -> Desk {
    let desk = Desk::personal(&[]);
    relate(&desk, "Ilse", "lives_in", "Ghent");
    relate(&desk, "Ilse", "lives_in", "Lille");
    relate(&desk, "Ilse", "works_at", "Tessel");
    desk.sync();
    desk
}

#[test]
fn a_concept_page_has_facts_history_and_links_and_can_be_edited() {
    let desk = with_ilse();
    let page = desk.read(ILSE);
    let (facts, rest) = page.split_once("## History").unwrap();
    assert!(
        facts.contains("Lille") && !facts.contains("Ghent") && rest.contains("Ghent"),
        "{page}"
    );
    assert!(rest.contains("[Lille](../places/lille.md)"), "{page}");

    desk.cut(ILSE, "Tessel <!--");
    desk.cut(ILSE, "Ghent");
    desk.replace(
        ILSE,
        "## Facts\n",
        "She hums while she weaves.\n\n## Facts\n- Ilse owes me a loom\n",
    );
    desk.sync();
    assert!(
        desk.facts().len() == 2 && desk.read("memory.md").contains("loom"),
        "{:?}",
        desk.facts()
    );
    assert!(!desk.everything().contains("Tessel") && !desk.read(ILSE).contains("Ghent"));
    assert!(found(&desk.space, "hums")[0].contains("weaves"));
}

#[test]
fn a_page_that_is_moved_or_deleted_forgets_nothing() {
    let desk = with_ilse();
    desk.write("concepts/weavers/Ilse.md", desk.read(ILSE));
    assert_eq!(desk.sleep().doubled, [ILSE, "concepts/weavers/Ilse.md"]);
    for path in [ILSE, "concepts/places/lille.md"] {
        std::fs::remove_file(desk.folder.path().join(path)).unwrap();
    }
    let report = desk.sync();
    assert!(
        report.forgotten == 0 && report.warnings[0].contains("missing; nothing was forgotten"),
        "{report:?}"
    );
    assert!(
        !desk.pages().contains_key(ILSE) && desk.read("concepts/places/lille.md").contains("Ilse")
    );
}

#[test]
fn sleep_reports_stale_and_orphaned_pages() {
    let desk = with_ilse();
    desk.write("concepts/misc/loose.md", "A thought.\n");
    assert!(desk.sleep().stale.is_empty());
    desk.store.advance_days(400);
    let report = desk.sleep();
    assert_eq!(report.orphaned, ["concepts/misc/loose.md"]);
    assert!(
        report
            .stale
            .contains(&"concepts/organisations/tessel.md".to_owned()),
        "{report:?}"
    );
}

#[test]
fn any_name_gets_a_safe_file_of_its_own() {
    let desk = Desk::personal(&[]);
    desk.write("concepts/misc/RIO.md", "# The parrot\n");
    let long = "Ω".repeat(200);
    let names = [
        "../x",
        "X",
        "CON",
        "Nul.txt",
        "C++",
        "C#",
        "Rio",
        "A/B",
        "A\\B",
        "..",
        "北京",
        long.as_str(),
    ];
    for name in names {
        desk.space
            .relate(&Relate::new(name, "borders", "Atlas"))
            .unwrap();
    }
    desk.sync();
    let pages = desk.pages();
    let mut paths: Vec<String> = pages
        .keys()
        .filter_map(|path| Some(path.strip_prefix("concepts/misc/")?.to_lowercase()))
        .collect();
    paths.sort();
    paths.dedup();
    assert_eq!(paths.len(), names.len() + 2, "{:?}", pages.keys());
    for stem in paths.iter().map(|path| path.strip_suffix(".md").unwrap()) {
        assert!(
            stem.chars()
                .all(|char| char.is_alphanumeric() || char == '-')
                && stem != "con"
                && stem.len() < 250
        );
    }
    assert_eq!(desk.read("concepts/misc/RIO.md"), "# The parrot\n");
    assert!(desk.sync().written.is_empty());
}

#[test]
fn the_notebooks_own_lines_are_not_notes() {
    let desk = with_ilse();
    desk.space
        .record(&[said("t", "1", "The tram was late again.")])
        .unwrap();
    desk.sync();
    let notes = with(heirloom::List::default(), |list| {
        list.filter.kinds = vec![heirloom::Kind::Note]
    });
    desk.space
        .index_folder(desk.folder.path(), |_, _| ())
        .unwrap();
    assert_eq!(desk.space.list(&notes).unwrap().memories, []);
}

#[test]
fn the_diary_has_the_users_words_without_the_noise() {
    let desk = Desk::personal(&[]);
    let reply = with(said("t", "3", "That sounds tiring."), |message| {
        message.role = Role::Assistant
    });
    let messages = [
        said("t", "1", "Thanks!"),
        said("t", "2", "The tram was late.\n```\nlog\n```\nSo was lunch."),
        reply,
    ];
    let ids = desk.space.record(&messages).unwrap().ids;
    desk.sync();
    let day = desk.read("events/2026/03/01.md");
    assert!(
        day.contains("- 12:00 The tram was late. So was lunch. <!--") && day.lines().count() == 3,
        "{day}"
    );
    desk.write("events/2026/03/01.md", day + "\nIt rained, too.\n");
    desk.space.forget(&Selection::ids(ids[1])).unwrap();
    desk.sync();
    let day = desk.read("events/2026/03/01.md");
    assert!(day.contains("rained") && !day.contains("tram"));
}

#[test]
fn a_work_diary_has_decisions_and_no_prompts() {
    let desk = Desk::new(NotebookMode::Work);
    let texts = [
        "Why is this wretched build red?",
        "We decided to use Redis for the session cache.",
        "I am allergic to soot.",
        "I live in Ghent.",
    ];
    desk.space
        .record(&texts.map(|text| said("t", text, text)))
        .unwrap();
    desk.sync();
    assert!(
        desk.read("events/2026/03/01.md")
            .contains("Decision: We decided to use Redis")
    );
    assert!(
        ["wretched", "soot", "Ghent", "focus", "calm"]
            .iter()
            .all(|word| !desk.everything().contains(word))
    );
}

#[test]
fn a_work_diary_has_one_line_for_each_conversation_that_did_something() {
    let desk = Desk::new(NotebookMode::Work);
    let turn = |thread: &str, prompt: &str, reply: &str, files: &[&str]| {
        desk.store.advance_seconds(60);
        let answer = with(said(thread, reply, reply), |message| {
            message.role = Role::Assistant
        });
        let stored = desk
            .space
            .record_turn(&[said(thread, prompt, prompt), answer])
            .unwrap();
        let digest = WorkDigest {
            thread: thread.into(),
            text: format!(
                "Digest of earlier work.\nAsked: {prompt}\nFiles changed: {}\nOutcome: {reply}",
                files.join(", ")
            ),
            agent: None,
            time: None,
        };
        let parts = DigestParts {
            sources: stored.iter().map(|message| message.id).collect(),
            activity: serde_json::json!({ "files": files, "commands": [] }),
        };
        desk.space.keep_digest_of(&digest, &parts).unwrap();
        desk.sync();
    };
    turn(
        "work",
        "Mend this wretched build.",
        "The linker flag is gone.",
        &["build.rs"],
    );
    turn(
        "work",
        "Now mend the wretched tests.",
        "All tests pass.",
        &["build.rs", "check.rs"],
    );
    turn(
        "talk",
        "How do I ask for a raise?",
        "Bring figures to the talk about your raise.",
        &[],
    );
    let day = desk.read("events/2026/03/01.md");
    assert!(
        day.contains("- Outcome: All tests pass. Files changed: build.rs, check.rs <!--"),
        "{day}"
    );
    assert!(
        ["wretched", "linker", "raise"]
            .iter()
            .all(|word| !desk.everything().contains(word)),
        "{day}"
    );
    desk.space.erase(&Selection::about("wretched")).unwrap();
    desk.sync();
    assert!(!desk.everything().contains("check.rs"));
}

#[test]
fn an_emptied_page_or_day_stops_the_sync_and_forgets_nothing() {
    let desk = with_ilse();
    desk.space
        .record(&[said("t", "1", "The tram was late again.")])
        .unwrap();
    desk.sync();
    let (facts, pages) = (desk.facts(), desk.pages());
    for path in pages
        .keys()
        .filter(|path| *path == ILSE || path.starts_with("events/"))
    {
        desk.write(path, "\n");
        assert!(
            desk.pass(NotebookPass::Forced)
                .unwrap_err()
                .message
                .contains(&format!("{path} is empty"))
        );
        desk.init(NotebookMode::Personal);
        assert_eq!((&desk.facts(), &desk.read(path)), (&facts, &pages[path]));
    }
}

struct Summarizer;

impl Chat for Summarizer {
    fn reply(&self, request: &heirloom::ChatRequest) -> heirloom::Result<String> {
        Ok(format!(
            r#"{{"summary": "A weaver{}."}}"#,
            if request.input.contains("Tessel") {
                " at Tessel"
            } else {
                ""
            }
        ))
    }
}

#[test]
fn a_summary_is_written_at_sleep_and_goes_with_an_erased_fact() {
    let desk = with_ilse();
    let options = with(desk.store.options(), |options| {
        options.chat = Some(Arc::new(Summarizer))
    });
    desk.store
        .open(options)
        .space("a")
        .unwrap()
        .sync_notebook(desk.folder.path(), NotebookPass::Sleep)
        .unwrap();
    desk.sync();
    assert!(desk.read(ILSE).contains("> A weaver at Tessel."));
    desk.space.erase(&Selection::about("Tessel")).unwrap();
    desk.sync();
    assert!(!desk.everything().contains("Tessel"));
}

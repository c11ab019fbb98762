//! Concept pages and the diary.

use std::sync::Arc;

use heirloom::{
    Chat, DigestParts, NotebookMode, NotebookPass, Relate, Role, Selection, WorkDigest,
};
use heirloom_testkit::{found, said, with};

use super::TestNotebook;

const ILSE: &str = "concepts/people/ilse.md";

fn relate(notebook: &TestNotebook, subject: &str, predicate: &str, object: &str) {
    notebook.store.advance_days(1);
    notebook
        .space
        .relate(&with(Relate::new(subject, predicate, object), |request| {
            request.replace = true
        }))
        .unwrap();
}

fn with_ilse() -> TestNotebook {
    let notebook = TestNotebook::personal(&[]);
    relate(&notebook, "Ilse", "lives_in", "Ghent");
    relate(&notebook, "Ilse", "lives_in", "Lille");
    relate(&notebook, "Ilse", "works_at", "Tessel");
    notebook.sync();
    notebook
}

#[test]
fn a_concept_page_has_facts_history_and_links_and_can_be_edited() {
    let notebook = with_ilse();
    let page = notebook.read(ILSE);
    let (facts, rest) = page.split_once("## History").unwrap();
    assert!(
        facts.contains("Lille") && !facts.contains("Ghent") && rest.contains("Ghent"),
        "{page}"
    );
    assert!(rest.contains("[Lille](../places/lille.md)"), "{page}");

    notebook.cut(ILSE, "Tessel <!--");
    notebook.cut(ILSE, "Ghent");
    notebook.replace(
        ILSE,
        "## Facts\n",
        "She hums while she weaves.\n\n## Facts\n- Ilse owes me a loom\n",
    );
    notebook.sync();
    assert!(
        notebook.facts().len() == 2 && notebook.read("memory.md").contains("loom"),
        "{:?}",
        notebook.facts()
    );
    assert!(!notebook.everything().contains("Tessel") && !notebook.read(ILSE).contains("Ghent"));
    assert!(found(&notebook.space, "hums")[0].contains("weaves"));
}

#[test]
fn a_page_that_is_moved_or_deleted_forgets_nothing() {
    let notebook = with_ilse();
    notebook.write("concepts/weavers/Ilse.md", notebook.read(ILSE));
    assert_eq!(notebook.sleep().doubled, [ILSE, "concepts/weavers/Ilse.md"]);
    for path in [ILSE, "concepts/places/lille.md"] {
        std::fs::remove_file(notebook.folder.path().join(path)).unwrap();
    }
    let report = notebook.sync();
    assert!(
        report.forgotten == 0 && report.warnings[0].contains("missing; nothing was forgotten"),
        "{report:?}"
    );
    assert!(
        !notebook.pages().contains_key(ILSE)
            && notebook.read("concepts/places/lille.md").contains("Ilse")
    );
}

#[test]
fn sleep_reports_stale_and_orphaned_pages() {
    let notebook = with_ilse();
    notebook.write("concepts/misc/loose.md", "A thought.\n");
    assert!(notebook.sleep().stale.is_empty());
    notebook.store.advance_days(400);
    let report = notebook.sleep();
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
    let notebook = TestNotebook::personal(&[]);
    notebook.write("concepts/misc/RIO.md", "# The parrot\n");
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
        notebook
            .space
            .relate(&Relate::new(name, "borders", "Atlas"))
            .unwrap();
    }
    notebook.sync();
    let pages = notebook.pages();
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
    assert_eq!(notebook.read("concepts/misc/RIO.md"), "# The parrot\n");
    assert!(notebook.sync().written.is_empty());
}

#[test]
fn the_notebooks_own_lines_are_not_notes() {
    let notebook = with_ilse();
    notebook
        .space
        .record(&[said("t", "1", "The tram was late again.")])
        .unwrap();
    notebook.sync();
    let notes = with(heirloom::List::default(), |list| {
        list.filter.kinds = vec![heirloom::Kind::Note]
    });
    notebook
        .space
        .index_folder(notebook.folder.path(), |_, _| ())
        .unwrap();
    assert_eq!(notebook.space.list(&notes).unwrap().memories, []);
}

#[test]
fn the_diary_has_the_users_words_without_the_noise() {
    let notebook = TestNotebook::personal(&[]);
    let reply = with(said("t", "3", "That sounds tiring."), |message| {
        message.role = Role::Assistant
    });
    let messages = [
        said("t", "1", "Thanks!"),
        said("t", "2", "The tram was late.\n```\nlog\n```\nSo was lunch."),
        reply,
    ];
    let ids = notebook.space.record(&messages).unwrap().ids;
    notebook.sync();
    let day = notebook.read("events/2026/03/01.md");
    assert!(
        day.contains("- 12:00 The tram was late. So was lunch. <!--") && day.lines().count() == 3,
        "{day}"
    );
    notebook.write("events/2026/03/01.md", day + "\nIt rained, too.\n");
    notebook.space.forget(&Selection::ids(ids[1])).unwrap();
    notebook.sync();
    let day = notebook.read("events/2026/03/01.md");
    assert!(day.contains("rained") && !day.contains("tram"));
}

#[test]
fn a_work_diary_has_decisions_and_no_prompts() {
    let notebook = TestNotebook::new(NotebookMode::Work);
    let texts = [
        "Why is this wretched build red?",
        "We decided to use Redis for the session cache.",
        "I am allergic to soot.",
        "I live in Ghent.",
    ];
    notebook
        .space
        .record(&texts.map(|text| said("t", text, text)))
        .unwrap();
    notebook.sync();
    assert!(
        notebook
            .read("events/2026/03/01.md")
            .contains("Decision: We decided to use Redis")
    );
    assert!(
        ["wretched", "soot", "Ghent", "focus", "calm"]
            .iter()
            .all(|word| !notebook.everything().contains(word))
    );
}

#[test]
fn a_work_diary_has_one_line_for_each_conversation_that_did_something() {
    let notebook = TestNotebook::new(NotebookMode::Work);
    let turn = |thread: &str, prompt: &str, reply: &str, files: &[&str]| {
        notebook.store.advance_seconds(60);
        let answer = with(said(thread, reply, reply), |message| {
            message.role = Role::Assistant
        });
        let stored = notebook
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
        notebook.space.keep_digest_of(&digest, &parts).unwrap();
        notebook.sync();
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
    let day = notebook.read("events/2026/03/01.md");
    assert!(
        day.contains("- Outcome: All tests pass. Files changed: build.rs, check.rs <!--"),
        "{day}"
    );
    assert!(
        ["wretched", "linker", "raise"]
            .iter()
            .all(|word| !notebook.everything().contains(word)),
        "{day}"
    );
    notebook.space.erase(&Selection::about("wretched")).unwrap();
    notebook.sync();
    assert!(!notebook.everything().contains("check.rs"));
}

#[test]
fn an_emptied_page_or_day_stops_the_sync_and_forgets_nothing() {
    let notebook = with_ilse();
    notebook
        .space
        .record(&[said("t", "1", "The tram was late again.")])
        .unwrap();
    notebook.sync();
    let (facts, pages) = (notebook.facts(), notebook.pages());
    for path in pages
        .keys()
        .filter(|path| *path == ILSE || path.starts_with("events/"))
    {
        notebook.write(path, "\n");
        assert!(
            notebook
                .pass(NotebookPass::Forced)
                .unwrap_err()
                .message
                .contains(&format!("{path} is empty"))
        );
        notebook.init(NotebookMode::Personal);
        assert_eq!(
            (&notebook.facts(), &notebook.read(path)),
            (&facts, &pages[path])
        );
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
    let notebook = with_ilse();
    let options = with(notebook.store.options(), |options| {
        options.chat = Some(Arc::new(Summarizer))
    });
    notebook
        .store
        .open(options)
        .space("a")
        .unwrap()
        .sync_notebook(notebook.folder.path(), NotebookPass::Sleep)
        .unwrap();
    notebook.sync();
    assert!(notebook.read(ILSE).contains("> A weaver at Tessel."));
    notebook.space.erase(&Selection::about("Tessel")).unwrap();
    notebook.sync();
    assert!(!notebook.everything().contains("Tessel"));
}

//! Adopting folders, damaged files, and the inbox.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use heirloom::{ErrorCode, NotebookMode, NotebookPass};
use heirloom_testkit::{exported, found, with};

use super::{TestNotebook, phrase};

const ENGRAM: &str = "---\nowner: Odile\n---\n# Memory\n\nKept since spring.\n\n### 1. CORE (permanent)\n\
    + Odile tunes harps <!-- hits:12 pride -->\n\n### Sub-conscious\n1. The café shuts at noon <!-- hits: 4 wistful -->\n\n\
    ### Short term memory\n- Strings come from Lyon\n```\n- not an entry\n```\n\n### Fold projects\n- harp-shop\n";

#[test]
fn an_engram_folder_is_adopted_however_it_was_saved() {
    let windows = ENGRAM.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{windows}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        ENGRAM.as_bytes().to_vec(),
        format!("\u{feff}{windows}").into_bytes(),
        utf16,
    ] {
        let notebook = TestNotebook::bare();
        notebook.write("memory.md", bytes);
        notebook.write(
            "concepts/crafts/gut-strings.md",
            "# Gut strings\n\nThey sag in damp weather.\n",
        );
        notebook.write("events/2025/04/02.md", "Sold the walnut harp.\n");
        notebook.init(NotebookMode::Personal);
        assert_eq!(
            notebook.facts(),
            [
                "Odile tunes harps",
                "Strings come from Lyon",
                "The café shuts at noon"
            ]
        );
        let now = notebook.read("memory.md");
        assert!(
            ENGRAM
                .lines()
                .all(|line| now.contains(line.split(" <!--").next().unwrap())),
            "{now}"
        );
        assert!(now.contains("hits:12 pride id:") && now.contains("hits:4 wistful id:"));
        assert!(
            found(&notebook.space, "damp")[0].contains("sag")
                && found(&notebook.space, "walnut").len() == 1
        );
    }
}

#[test]
fn an_openclaw_workspace_is_adopted() {
    let notebook = TestNotebook::bare();
    notebook.write(
        "MEMORY.md",
        "# Long-term\n\n## Tastes\n- Odile drinks rooibos\n\nThe attic floods in March.\n",
    );
    notebook.write("memory/2025-04-02.md", "- Sold the walnut harp.\n");
    notebook.init(NotebookMode::Personal);
    assert_eq!(notebook.facts(), ["Odile drinks rooibos"]);
    assert!(
        notebook
            .read("MEMORY.md")
            .contains("## Tastes\n- Odile drinks rooibos <!--")
    );
    assert!(!notebook.pages().contains_key("memory.md"));
    assert!(
        ["attic", "walnut", "rooibos"]
            .iter()
            .all(|word| found(&notebook.space, word).len() == 1)
    );
}

#[test]
fn a_file_that_is_empty_missing_or_in_conflict_stops_the_sync() {
    let notebook = TestNotebook::personal(&["I keep bees"]);
    let refusal = || notebook.pass(NotebookPass::Forced).unwrap_err().message;
    notebook.put(
        "Core",
        "<<<<<<< HEAD\n- ours\n=======\n- theirs\n>>>>>>> main",
    );
    assert!(refusal().contains("merge conflict at line 4"));
    notebook.write("memory.md", " \n");
    assert!(refusal().contains("empty or missing"));
    std::fs::remove_file(notebook.folder.path().join("memory.md")).unwrap();
    assert!(refusal().contains("empty or missing"));
    assert_eq!(notebook.facts(), ["I keep bees"]);
    notebook.init(NotebookMode::Personal);
    assert!(notebook.read("memory.md").contains("bees"));
}

#[test]
fn losing_most_lines_forgets_them_only_by_force() {
    let notebook = TestNotebook::personal(&[]);
    notebook.put(
        "Conscious",
        &(0..25)
            .map(|number| format!("- {}\n", phrase(number)))
            .collect::<String>(),
    );
    notebook.sync();
    notebook.write("memory.md", "# Memory\n");
    assert_eq!(
        notebook.pass(NotebookPass::Full).unwrap_err().code,
        ErrorCode::Conflict
    );
    assert_eq!(notebook.facts().len(), 25);
    assert_eq!(notebook.pass(NotebookPass::Forced).unwrap().forgotten, 25);
}

#[test]
fn an_edit_at_any_moment_of_a_sync_is_kept() {
    let notebook = TestNotebook::personal(&[]);
    let (path, countdown) = (
        notebook.folder.path().join("memory.md"),
        Arc::new(AtomicUsize::new(0)),
    );
    let (clock, left) = (notebook.store.options().clock, countdown.clone());
    let options = with(notebook.store.options(), |options| {
        options.clock = Arc::new(move || {
            if left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| {
                left.checked_sub(1)
            }) == Ok(1)
            {
                let text = std::fs::read_to_string(&path).unwrap();
                let line = format!("## Archive\n- {}\n", phrase(text.len() + 1_000));
                std::fs::write(&path, text.replace("## Archive\n", &line)).unwrap();
            }
            clock()
        });
    });
    let interrupted = notebook.store.open(options).space("a").unwrap();
    for moment in 1..=6 {
        notebook.put("Conscious", &format!("- {}", phrase(moment)));
        countdown.store(moment, Ordering::SeqCst);
        interrupted
            .sync_notebook(notebook.folder.path(), NotebookPass::Quick)
            .unwrap();
        assert_eq!(countdown.load(Ordering::SeqCst), 0);
        notebook.sync();
        assert_eq!(
            (
                notebook.facts().len(),
                notebook.read("memory.md").matches("id:").count()
            ),
            (2 * moment, 2 * moment)
        );
    }
}

#[test]
fn the_inbox_is_learned_and_moved_aside() {
    let notebook = TestNotebook::personal(&[]);
    notebook.write(
        "inbox/call.md",
        "User: I live in Ghent.\nAssistant: I live in Oslo.\n\nRemember: the key is under the pot\n",
    );
    notebook.write(
        "inbox/list.md",
        "Intent: remember these\n\n- Gate code is on the fridge\n",
    );
    notebook.write(
        "inbox/page.txt",
        "intent: reference\nI am allergic to soot.\n",
    );
    notebook.write(
        "inbox/chat.jsonl",
        r#"{"text":"The tram stops at the abbey."}"#,
    );
    notebook.write("inbox/photo.png", [0x89, 0, 1, 2, 0, 0]);
    let report = notebook.sync();
    assert_eq!((report.processed.len(), report.warnings.len()), (4, 1));
    let facts = notebook.facts().join("\n");
    assert!(
        facts.contains("Ghent") && facts.contains("fridge") && facts.contains("under the pot"),
        "{facts}"
    );
    assert!(
        ["Oslo", "soot"].iter().all(|word| !facts.contains(word)),
        "{facts}"
    );
    assert!(
        found(&notebook.space, "soot").len() == 1 && found(&notebook.space, "abbey").len() == 1
    );

    notebook.write(
        "inbox/list.md",
        "\x1b[1mRemember:\x1b[0m the\u{a0}ladder is next door",
    );
    notebook.sync();
    assert!(notebook.read("inbox/processed/list.md").contains("fridge"));
    assert!(
        notebook
            .read("inbox/processed/2-list.md")
            .contains("ladder")
            && notebook.facts().contains(&"the ladder is next door".into())
    );
}

#[test]
fn a_notebook_belongs_to_one_space_and_a_space_to_one_mode() {
    let (notebook, other) = (
        TestNotebook::personal(&["I keep bees"]),
        tempfile::tempdir().unwrap(),
    );
    let work = |space: &str| {
        notebook
            .store
            .space(space)
            .init_notebook(other.path(), NotebookMode::Work, None)
    };
    assert!(work("a").is_err() && work("default").is_err() && work("team").is_ok());
    assert!(
        notebook
            .space
            .sync_notebook(other.path(), NotebookPass::Full)
            .is_err()
    );
    assert!(
        notebook
            .store
            .space("b")
            .sync_notebook(notebook.folder.path(), NotebookPass::Full)
            .is_err()
    );
    assert!(!exported(&notebook.space).contains(notebook.folder.path().to_str().unwrap()));
}

#[cfg(unix)]
#[test]
fn no_link_is_followed() {
    let (notebook, outside) = (TestNotebook::personal(&[]), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(outside.path(), notebook.folder.path().join("concepts")).unwrap();
    notebook.tell("I live in Ghent");
    assert!(
        notebook
            .pass(NotebookPass::Full)
            .unwrap_err()
            .message
            .contains("symbolic link")
    );
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_assistants_words_in_a_pasted_chat_are_not_the_users() {
    for (user, assistant) in [
        ("You said:\n", "ChatGPT said:\n"),
        ("You said:\n", "Recipe Helper said:\n"),
        ("**Me:** ", "**GPT-4o:** "),
        ("## User\n\n", "## Claude Sonnet 4.5\n\n"),
        ("You\n", "Gemini\n"),
    ] {
        let notebook = TestNotebook::personal(&[]);
        let answer = "I live in a server.\n\nTip: I live in Oslo.\nNote: fine\n\n**Remember:** stay hydrated\nRemember: your oven is hot\n";
        let chat = format!(
            "{user}I live in Ghent.\n{assistant}{answer}{user}Thanks\n{assistant}{answer}\nRemember: the key is under the pot\n"
        );
        notebook.write("inbox/chat.txt", chat);
        notebook.sync();
        let facts = notebook.facts().join("\n");
        assert!(
            facts.contains("Ghent") && facts.contains("under the pot"),
            "{assistant}{facts}"
        );
        assert!(
            ["server", "Oslo", "hydrated", "oven"]
                .iter()
                .all(|word| !facts.contains(word)),
            "{assistant}{facts}"
        );
    }
}

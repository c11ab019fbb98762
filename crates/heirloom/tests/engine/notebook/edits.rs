//! What each edit of a line does to its fact.

use heirloom::{NotebookMode, Profile, Selection, Show};
use heirloom_testkit::{exported, said};

use super::TestNotebook;

#[test]
fn an_added_line_becomes_a_fact_and_keeps_its_look() {
    let notebook = TestNotebook::personal(&[]);
    notebook.put("Conscious", "* The *spare* key is\n  with Ilse");
    assert_eq!(notebook.sync().added, 1);
    assert_eq!(notebook.facts(), ["The *spare* key is with Ilse"]);
    assert!(
        notebook
            .tier("Conscious")
            .contains("* The *spare* key is\n  with Ilse <!-- hits:0 calm id:")
    );
    assert!(notebook.sync().written.is_empty());
}

#[test]
fn a_reworded_line_replaces_its_fact() {
    let notebook = TestNotebook::personal(&[]);
    let old = notebook.tell("The kiln fires on Mondays");
    notebook.sync();
    notebook.replace("memory.md", "fires on Mondays", "needs new bricks");
    assert_eq!(notebook.sync().reworded, 1);
    assert_eq!(notebook.facts(), ["The kiln needs new bricks"]);
    assert_eq!(
        notebook
            .space
            .history(&Show::new(old))
            .unwrap()
            .versions
            .len(),
        2
    );
}

#[test]
fn a_line_that_was_copied_and_changed_leaves_the_first() {
    let notebook = TestNotebook::personal(&["The kiln fires on Mondays"]);
    let line = notebook.cut("memory.md", "kiln");
    notebook.put(
        "Short-term",
        &format!(
            "{}\n{line}",
            line.replace("kiln fires on Mondays", "clay comes from Raeren")
        ),
    );
    notebook.sync();
    assert_eq!(
        notebook.facts(),
        ["The clay comes from Raeren", "The kiln fires on Mondays"]
    );
}

#[test]
fn removing_a_line_forgets_it_and_putting_it_back_restores_it() {
    let notebook = TestNotebook::personal(&["I live in Ghent", "I live in Lille", "I keep bees"]);
    let line = notebook.cut("memory.md", "Lille");
    assert_eq!(notebook.sync().forgotten, 1);
    assert_eq!(notebook.facts(), ["I keep bees"]);
    assert!(
        !notebook.everything().contains("Lille"),
        "{}",
        notebook.everything()
    );
    notebook.put("Short-term", &line);
    notebook.sync();
    assert_eq!(notebook.facts(), ["I keep bees", "I live in Lille"]);
}

#[test]
fn a_line_moved_to_core_stays_in_the_profile() {
    let notebook = TestNotebook::personal(&["The stopcock is under the stairs"]);
    let is_in_profile = || {
        notebook
            .space
            .profile(&Profile::default())
            .unwrap()
            .text
            .contains("stopcock")
    };
    notebook.put("Core", &notebook.cut("memory.md", "stopcock"));
    assert_eq!(notebook.sync().moved, 1);
    notebook.store.advance_days(400);
    notebook.sleep();
    assert!(notebook.tier("Core").contains("stopcock") && is_in_profile());
    notebook.put("Archive", &notebook.cut("memory.md", "stopcock"));
    notebook.sleep();
    assert!(notebook.tier("Archive").contains("stopcock") && !is_in_profile());
}

#[test]
fn a_rewording_outlives_forgetting_in_the_store() {
    let notebook = TestNotebook::personal(&[]);
    let id = notebook.tell("The kiln fires on Mondays");
    notebook.sync();
    notebook.replace("memory.md", "Mondays", "Fridays");
    notebook.space.forget(&Selection::ids([id])).unwrap();
    assert_eq!(notebook.facts(), ["The kiln fires on Fridays"]);
}

#[test]
fn lines_that_are_written_together_all_hold() {
    let notebook = TestNotebook::personal(&[]);
    notebook.put(
        "Conscious",
        "- I live in Ghent\n- I live in Lille\n- I live in Metz",
    );
    notebook.sync();
    assert_eq!(notebook.facts().len(), 3);
}

#[test]
fn an_erased_fact_leaves_every_page_and_no_old_copy_brings_it_back() {
    let notebook = TestNotebook::personal(&[]);
    notebook
        .space
        .record(&[said("t", "1", "I live in Quimper.")])
        .unwrap();
    notebook.sync();
    let old = notebook.pages();
    assert!(
        old.values().filter(|page| page.contains("Quimper")).count() >= 3,
        "{old:?}"
    );
    let fact = notebook.space.facts(&Default::default()).unwrap().facts[0].id;
    notebook.space.erase(&Selection::ids([fact])).unwrap();
    for _ in 0..2 {
        notebook.sync();
        assert!(
            !notebook.everything().to_lowercase().contains("quimper"),
            "{}",
            notebook.everything()
        );
        assert!(notebook.facts().is_empty());
        old.iter()
            .for_each(|(path, text)| notebook.write(path, text));
    }
}

#[test]
fn a_secret_in_a_line_stays_out_of_the_store() {
    let notebook = TestNotebook::new(NotebookMode::Personal);
    notebook.put("Core", "- The safe is behind the mirror <private>code 88213x</private>\n- <private>all of it</private>");
    notebook.sync();
    assert!(notebook.sync().written.is_empty());
    assert!(
        notebook.tier("Core").contains("88213x") && notebook.tier("Core").contains("all of it")
    );
    assert!(notebook.facts().len() == 1 && !exported(&notebook.space).contains("88213x"));
    notebook.space.forget(&Selection::all()).unwrap();
    notebook.sync();
    assert!(notebook.tier("Core").contains("88213x") && notebook.facts().is_empty());
}

#[test]
fn markup_in_a_fact_stays_text() {
    let notebook = TestNotebook::personal(&[
        "Odd\n## Core\n- <!-- hits:99 id:0123456789ab --> <img src=x> ![a](b) \\<i> ```",
    ]);
    let report = notebook.sync();
    assert_eq!(
        (report.reworded, report.added, report.written.len()),
        (0, 0, 0)
    );
    assert!(
        !notebook.read("memory.md").contains(" <img")
            && notebook.tier("Short-term").contains("Odd")
    );
}

//! How entries move between the tiers of `memory.md`.

use heirloom::{NotebookMode, Profile, Recall};
use heirloom_testkit::found;

use super::{TestNotebook, phrase};

fn recall(notebook: &TestNotebook, words: &str, times: usize) {
    for _ in 0..times {
        notebook.store.advance_days(1);
        notebook.space.recall(&Recall::new(words)).unwrap();
    }
}

fn flood(notebook: &TestNotebook) {
    for number in 100..136 {
        notebook.tell(&phrase(number));
    }
    notebook.sync();
}

#[test]
fn an_entry_that_overflows_rises_with_three_hits_and_otherwise_leaves() {
    let notebook = TestNotebook::personal(&["The ferry is green", "The barge is slow"]);
    notebook.put("Short-term", "- Mind the sluice");
    recall(&notebook, "ferry", 3);
    recall(&notebook, "barge", 2);
    notebook.sync();
    flood(&notebook);
    assert_eq!(notebook.tier("Short-term").matches("id:").count(), 36);
    assert!(
        notebook
            .tier("Subconscious")
            .contains("The ferry is green <!-- hits:3")
    );
    assert!(
        !notebook.read("memory.md").contains("barge")
            && notebook.read("overflow.md").contains("Mind the sluice")
    );
    assert_eq!(
        (
            notebook.sync().forgotten,
            found(&notebook.space, "barge").len()
        ),
        (0, 1)
    );
    recall(&notebook, "barge", 1);
    notebook.sleep();
    assert!(notebook.tier("Subconscious").contains("barge"));
}

#[test]
fn an_emotion_that_the_soul_names_is_favoured() {
    let notebook =
        TestNotebook::personal(&["I am proud of the mural", "I am worried about the roof"]);
    notebook.write("soul.md", "Hold on to pride.");
    recall(&notebook, "mural", 1);
    recall(&notebook, "roof", 1);
    flood(&notebook);
    assert!(
        notebook
            .tier("Subconscious")
            .contains("mural <!-- hits:1 pride")
            && !notebook.read("memory.md").contains("roof")
    );
}

#[test]
fn after_sleep_core_is_what_the_profile_keeps() {
    let lasting = [
        "Always answer in metric units",
        "I am allergic to sesame",
        "My name is Ottilie",
    ];
    let notebook = TestNotebook::personal(
        &[&lasting[..], &["I won a prize for my quince jam last week"]].concat(),
    );
    assert!(!notebook.tier("Core").contains("id:"));
    notebook.store.advance_days(400);
    notebook.sleep();
    let (profile, core) = (
        notebook.space.profile(&Profile::default()).unwrap().facts,
        notebook.tier("Core"),
    );
    assert_eq!((profile.len(), core.matches("id:").count()), (3, 3));
    assert!(
        profile.iter().all(|fact| core.contains(&fact.text))
            && !notebook.read("memory.md").contains("quince")
    );
}

#[test]
fn sleep_promotes_demotes_and_merges() {
    let notebook = TestNotebook::personal(&["The ferry is green"]);
    notebook.put("Conscious", "- The gate sticks");
    notebook.put("Subconscious", "- the gate sticks.");
    notebook.sync();
    notebook.store.advance_days(400);
    recall(&notebook, "ferry", 10);
    let report = notebook.sleep();
    assert_eq!((report.promoted, report.demoted, report.merged), (1, 1, 1));
    assert!(
        notebook.tier("Conscious").contains("ferry")
            && notebook.tier("Archive").contains("The gate sticks")
    );
    assert!(notebook.sleep().written.is_empty());
}

#[test]
fn in_a_work_notebook_hits_change_only_at_sleep() {
    let notebook = TestNotebook::new(NotebookMode::Work);
    notebook.tell("We use Postgres for billing");
    notebook.sync();
    recall(&notebook, "Postgres", 2);
    assert!(notebook.sync().written.is_empty());
    notebook.sleep();
    assert!(
        notebook
            .read("memory.md")
            .contains("billing <!-- hits:2 id:")
    );
}

#[test]
fn every_sync_keeps_the_tiers_to_size_and_a_line_where_it_was_just_put() {
    let notebook = TestNotebook::personal(&[]);
    let lines = |first: usize| {
        (first..first + 36).map(|number| format!("- {} <!-- hits:{number} -->\n", phrase(number)))
    };
    notebook.put("Conscious", &lines(200).collect::<String>());
    notebook.put("Subconscious", &lines(100).collect::<String>());
    notebook.sync();
    notebook.put("Conscious", "- Mind the sluice");
    assert_eq!(notebook.sync().demoted, 2);
    assert!(
        notebook.tier("Conscious").contains("sluice")
            && notebook.tier("Subconscious").contains(&phrase(200))
    );
    assert!(notebook.tier("Archive").contains(&phrase(100)) && notebook.facts().len() == 73);
    assert!(notebook.sync().written.is_empty());
}

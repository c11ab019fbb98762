use heirloom::{NotebookMode, Profile, Selection, Show};
use heirloom_testkit::{exported, said};

use super::Desk;

#[test]
fn an_added_line_becomes_a_fact_and_keeps_its_look() {
    let desk = Desk::personal(&[]);
    desk.put("Conscious", "* The *spare* key is\n  with Ilse");
    assert_eq!(desk.sync().added, 1);
    assert_eq!(desk.facts(), ["The *spare* key is with Ilse"]);
    assert!(
        desk.tier("Conscious")
            .contains("* The *spare* key is\n  with Ilse <!-- hits:0 calm id:")
    );
    assert!(desk.sync().written.is_empty());
}

#[test]
fn a_reworded_line_replaces_its_fact() {
    let desk = Desk::personal(&[]);
    let old = desk.tell("The kiln fires on Mondays");
    desk.sync();
    desk.replace("memory.md", "fires on Mondays", "needs new bricks");
    assert_eq!(desk.sync().reworded, 1);
    assert_eq!(desk.facts(), ["The kiln needs new bricks"]);
    assert_eq!(
        desk.space.history(&Show::new(old)).unwrap().versions.len(),
        2
    );
}

#[test]
fn a_line_that_was_copied_and_changed_leaves_the_first() {
    let desk = Desk::personal(&["The kiln fires on Mondays"]);
    let line = desk.cut("memory.md", "kiln");
    desk.put(
        "Short-term",
        &format!(
            "{}\n{line}",
            line.replace("kiln fires on Mondays", "clay comes from Raeren")
        ),
    );
    desk.sync();
    assert_eq!(
        desk.facts(),
        ["The clay comes from Raeren", "The kiln fires on Mondays"]
    );
}

#[test]
fn removing_a_line_forgets_it_and_putting_it_back_restores_it() {
    let desk = Desk::personal(&["I live in Ghent", "I live in Lille", "I keep bees"]);
    let line = desk.cut("memory.md", "Lille");
    assert_eq!(desk.sync().forgotten, 1);
    assert_eq!(desk.facts(), ["I keep bees"]);
    assert!(
        !desk.everything().contains("Lille"),
        "{}",
        desk.everything()
    );
    desk.put("Short-term", &line);
    desk.sync();
    assert_eq!(desk.facts(), ["I keep bees", "I live in Lille"]);
}

#[test]
fn a_line_moved_to_core_stays_in_the_profile() {
    let desk = Desk::personal(&["The stopcock is under the stairs"]);
    let is_in_profile = || {
        desk.space
            .profile(&Profile::default())
            .unwrap()
            .text
            .contains("stopcock")
    };
    desk.put("Core", &desk.cut("memory.md", "stopcock"));
    assert_eq!(desk.sync().moved, 1);
    desk.store.advance_days(400);
    desk.sleep();
    assert!(desk.tier("Core").contains("stopcock") && is_in_profile());
    desk.put("Archive", &desk.cut("memory.md", "stopcock"));
    desk.sleep();
    assert!(desk.tier("Archive").contains("stopcock") && !is_in_profile());
}

#[test]
fn a_rewording_outlives_forgetting_in_the_store() {
    let desk = Desk::personal(&[]);
    let id = desk.tell("The kiln fires on Mondays");
    desk.sync();
    desk.replace("memory.md", "Mondays", "Fridays");
    desk.space.forget(&Selection::ids([id])).unwrap();
    assert_eq!(desk.facts(), ["The kiln fires on Fridays"]);
}

#[test]
fn lines_that_are_written_together_all_hold() {
    let desk = Desk::personal(&[]);
    desk.put(
        "Conscious",
        "- I live in Ghent\n- I live in Lille\n- I live in Metz",
    );
    desk.sync();
    assert_eq!(desk.facts().len(), 3);
}

#[test]
fn an_erased_fact_leaves_every_page_and_no_old_copy_brings_it_back() {
    let desk = Desk::personal(&[]);
    desk.space
        .record(&[said("t", "1", "I live in Quimper.")])
        .unwrap();
    desk.sync();
    let old = desk.pages();
    assert!(
        old.values().filter(|page| page.contains("Quimper")).count() >= 3,
        "{old:?}"
    );
    let fact = desk.space.facts(&Default::default()).unwrap().facts[0].id;
    desk.space.erase(&Selection::ids([fact])).unwrap();
    for _ in 0..2 {
        desk.sync();
        assert!(
            !desk.everything().to_lowercase().contains("quimper"),
            "{}",
            desk.everything()
        );
        assert!(desk.facts().is_empty());
        old.iter().for_each(|(path, text)| desk.write(path, text));
    }
}

#[test]
fn a_secret_in_a_line_stays_out_of_the_store() {
    let desk = Desk::new(NotebookMode::Personal);
    desk.put("Core", "- The safe is behind the mirror <private>code 88213x</private>\n- <private>all of it</private>");
    desk.sync();
    assert!(desk.sync().written.is_empty());
    assert!(desk.tier("Core").contains("88213x") && desk.tier("Core").contains("all of it"));
    assert!(desk.facts().len() == 1 && !exported(&desk.space).contains("88213x"));
    desk.space.forget(&Selection::all()).unwrap();
    desk.sync();
    assert!(desk.tier("Core").contains("88213x") && desk.facts().is_empty());
}

#[test]
fn markup_in_a_fact_stays_text() {
    let desk = Desk::personal(&[
        "Odd\n## Core\n- <!-- hits:99 id:0123456789ab --> <img src=x> ![a](b) \\<i> ```",
    ]);
    let report = desk.sync();
    assert_eq!(
        (report.reworded, report.added, report.written.len()),
        (0, 0, 0)
    );
    assert!(!desk.read("memory.md").contains(" <img") && desk.tier("Short-term").contains("Odd"));
}

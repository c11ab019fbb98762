use heirloom::{NotebookMode, Profile, Recall};
use heirloom_testkit::found;

use super::{Desk, phrase};

fn recall(desk: &Desk, words: &str, times: usize) {
    for _ in 0..times {
        desk.store.advance_days(1);
        desk.space.recall(&Recall::new(words)).unwrap();
    }
}

fn flood(desk: &Desk) {
    for number in 100..136 {
        desk.tell(&phrase(number));
    }
    desk.sync();
}

#[test]
fn an_entry_that_overflows_rises_with_three_hits_and_otherwise_leaves() {
    let desk = Desk::personal(&["The ferry is green", "The barge is slow"]);
    desk.put("Short-term", "- Mind the sluice");
    recall(&desk, "ferry", 3);
    recall(&desk, "barge", 2);
    desk.sync();
    flood(&desk);
    assert_eq!(desk.tier("Short-term").matches("id:").count(), 36);
    assert!(
        desk.tier("Subconscious")
            .contains("The ferry is green <!-- hits:3")
    );
    assert!(
        !desk.read("memory.md").contains("barge")
            && desk.read("overflow.md").contains("Mind the sluice")
    );
    assert_eq!(
        (desk.sync().forgotten, found(&desk.space, "barge").len()),
        (0, 1)
    );
    recall(&desk, "barge", 1);
    desk.sleep();
    assert!(desk.tier("Subconscious").contains("barge"));
}

#[test]
fn an_emotion_that_the_soul_names_is_favoured() {
    let desk = Desk::personal(&["I am proud of the mural", "I am worried about the roof"]);
    desk.write("soul.md", "Hold on to pride.");
    recall(&desk, "mural", 1);
    recall(&desk, "roof", 1);
    flood(&desk);
    assert!(
        desk.tier("Subconscious")
            .contains("mural <!-- hits:1 pride")
            && !desk.read("memory.md").contains("roof")
    );
}

#[test]
fn after_sleep_core_is_what_the_profile_keeps() {
    let lasting = [
        "Always answer in metric units",
        "I am allergic to sesame",
        "My name is Ottilie",
    ];
    let desk =
        Desk::personal(&[&lasting[..], &["I won a prize for my quince jam last week"]].concat());
    assert!(!desk.tier("Core").contains("id:"));
    desk.store.advance_days(400);
    desk.sleep();
    let (profile, core) = (
        desk.space.profile(&Profile::default()).unwrap().facts,
        desk.tier("Core"),
    );
    assert_eq!((profile.len(), core.matches("id:").count()), (3, 3));
    assert!(
        profile.iter().all(|fact| core.contains(&fact.text))
            && !desk.read("memory.md").contains("quince")
    );
}

#[test]
fn sleep_promotes_demotes_and_merges() {
    let desk = Desk::personal(&["The ferry is green"]);
    desk.put("Conscious", "- The gate sticks");
    desk.put("Subconscious", "- the gate sticks.");
    desk.sync();
    desk.store.advance_days(400);
    recall(&desk, "ferry", 10);
    let report = desk.sleep();
    assert_eq!((report.promoted, report.demoted, report.merged), (1, 1, 1));
    assert!(
        desk.tier("Conscious").contains("ferry")
            && desk.tier("Archive").contains("The gate sticks")
    );
    assert!(desk.sleep().written.is_empty());
}

#[test]
fn in_a_work_notebook_hits_change_only_at_sleep() {
    let desk = Desk::new(NotebookMode::Work);
    desk.tell("We use Postgres for billing");
    desk.sync();
    recall(&desk, "Postgres", 2);
    assert!(desk.sync().written.is_empty());
    desk.sleep();
    assert!(desk.read("memory.md").contains("billing <!-- hits:2 id:"));
}

#[test]
fn every_sync_keeps_the_tiers_to_size_and_a_line_where_it_was_just_put() {
    let desk = Desk::personal(&[]);
    let lines = |first: usize| {
        (first..first + 36).map(|number| format!("- {} <!-- hits:{number} -->\n", phrase(number)))
    };
    desk.put("Conscious", &lines(200).collect::<String>());
    desk.put("Subconscious", &lines(100).collect::<String>());
    desk.sync();
    desk.put("Conscious", "- Mind the sluice");
    assert_eq!(desk.sync().demoted, 2);
    assert!(
        desk.tier("Conscious").contains("sluice")
            && desk.tier("Subconscious").contains(&phrase(200))
    );
    assert!(desk.tier("Archive").contains(&phrase(100)) && desk.facts().len() == 73);
    assert!(desk.sync().written.is_empty());
}

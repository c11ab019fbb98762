use heirloom::{Cover, ErrorCode, Selection};
use heirloom_testkit::{TestStore, WordEmbedder, exported, found};

use super::*;

#[test]
fn an_erased_message_takes_its_facts_along() {
    let store = TestStore::new();
    let space = store.space_with("a", WordEmbedder::new("m"));
    let id = hear(&space, "03-01", "I rent from Zyxwell Homes");
    assert_eq!(current(&space).len(), 1);
    assert_eq!(space.erase(&Selection::ids([id])).unwrap().erased, 2);
    assert!(
        !store.raw_contents().contains("zyxwel")
            && !exported(&space).to_lowercase().contains("zyxwel")
    );
}

#[test]
fn erasing_the_middle_of_a_chain_joins_its_ends() {
    let store = TestStore::new();
    let space = store.space("a");
    let ids = [("01-01", "Ghent"), ("02-01", "Porto"), ("03-01", "Brno")]
        .map(|(on, town)| tell(&space, on, &format!("I live in {town}")).id);
    space.erase(&Selection::ids([ids[1]])).unwrap();
    assert_eq!(
        shown(&space, ids[0]).fact.unwrap().replaced_by,
        Some(ids[2])
    );
    assert_eq!(as_of(&space, "02-15"), ["I live in Ghent"]);
}

#[test]
fn an_erased_fact_takes_its_repeats_and_their_messages_along() {
    let store = TestStore::new();
    let space = store.space("a");
    hear(&space, "03-01", "I keep bees");
    hear(&space, "03-02", "I keep bees");
    let fact = Selection::ids([listed(&space, |_| {})[0].id]);
    assert_eq!(space.erase(&fact).unwrap().erased, 4);
    assert!(!store.raw_contents().contains("bees"));
}

#[test]
fn erasing_one_source_leaves_the_fact_to_the_other() {
    let store = TestStore::new();
    let space = store.space("a");
    let (first, second) = (
        hear(&space, "03-01", "I keep bees"),
        hear(&space, "03-02", "I keep bees"),
    );
    space.erase(&Selection::ids([first])).unwrap();
    assert_eq!(
        listed(&space, |_| {}).remove(0).fact.unwrap().sources,
        [second]
    );
}

#[test]
fn a_forgotten_fact_takes_its_repeats_along_and_brings_them_back() {
    let store = TestStore::new();
    let space = store.space("a");
    let ids = [
        tell(&space, "03-01", "I keep bees").id,
        tell(&space, "03-02", "I keep bees").id,
    ];
    space.forget(&Selection::ids([ids[0]])).unwrap();
    assert!(ids[0] == ids[1] && current(&space).is_empty());
    assert_eq!(
        space.restore(&Selection::ids([ids[0]])).unwrap().ids.len(),
        2
    );
    assert_eq!(listed(&space, |_| {}).remove(0).fact.unwrap().repeats, 1);
}

#[test]
fn about_covers_facts_sources_and_echoes_and_a_dry_run_changes_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    hear_all(
        &space,
        &[
            message("03-01", "I am allergic to sesame."),
            reply("03-01", "Noted, no sesame then."),
            message("03-02", "I keep bees."),
            reply("03-02", "How many hives?"),
        ],
    );
    let (before, about) = (exported(&space), Selection::about("allergic"));
    let dry_run = with(about.clone(), |selection| selection.dry_run = true);
    let reasons = |covered: Vec<heirloom::Covered>| {
        covered
            .iter()
            .map(|memory| memory.reason)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        reasons(space.erase(&dry_run).unwrap().covered),
        [Cover::Selected, Cover::Echo, Cover::Selected]
    );
    assert_eq!(space.forget(&dry_run).unwrap().ids.len(), 3);
    assert_eq!(exported(&space), before);

    space.forget(&about).unwrap();
    assert!(found(&space, "sesame").is_empty());
    assert_eq!(space.restore(&about).unwrap().ids.len(), 3);
    assert_eq!(space.erase(&about).unwrap().erased, 3);
    assert!(!store.raw_contents().contains("sesam"));
    assert_eq!(
        (
            current(&space),
            found(&space, "hives").contains(&"How many hives?".into())
        ),
        (vec!["I keep bees".to_owned()], true)
    );
}

#[test]
fn about_needs_every_word_and_obeys_the_filter() {
    let store = TestStore::new();
    let space = store.space("a");
    hear_all(
        &space,
        &[
            message("03-01", "red kayak?"),
            message("03-02", "red kayaks?"),
            message("03-03", "red door?"),
            message("03-04", "我对花生过敏吗？"),
        ],
    );
    let count = |selection: Selection| {
        space
            .erase(&with(selection, |selection| selection.dry_run = true))
            .map(|erased| erased.erased)
    };
    assert_eq!(
        (
            count(Selection::about("the red kayak")),
            count(Selection::about("我的过敏"))
        ),
        (Ok(2), Ok(1))
    );
    assert_eq!(
        count(with(Selection::about("red"), |selection| selection
            .filter
            .since =
            Some(day("03-02")))),
        Ok(2)
    );
    assert_eq!(
        count(Selection::about(" the ")).unwrap_err().code,
        ErrorCode::InvalidInput
    );
}

#[test]
fn pinning_a_message_pins_its_facts() {
    let store = TestStore::new();
    let space = store.space("a");
    let selection = Selection::ids([hear(&space, "03-01", "I keep bees")]);
    space.pin(&selection).unwrap();
    assert!(listed(&space, |_| {})[0].pinned && space.pin(&selection).unwrap().ids.is_empty());
    space.unpin(&selection).unwrap();
    assert!(!listed(&space, |_| {})[0].pinned);
}

#[test]
fn an_update_that_was_pruned_does_not_bring_back_the_old_value() {
    let store = TestStore::new();
    let space = store.space("a");
    tell(&space, "06-01", "The oven timer is 35 minutes");
    store.advance_days(400);
    assert_eq!(space.prune(&Default::default()).unwrap().count, 1);
    assert!(
        tell(&space, "03-01", "The oven timer is 25 minutes")
            .replaced_by
            .is_some()
    );
    assert_eq!(
        tell(&space, "07-01", "The oven timer is 35 minutes").outcome,
        heirloom::Outcome::Stored
    );
    assert_eq!(current(&space), ["The oven timer is 35 minutes"]);
}

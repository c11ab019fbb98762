use std::time::Duration;

use heirloom::{Learned, Origin, Recall};
use heirloom_testkit::{TestStore, exported};

use super::*;

#[test]
fn a_dry_run_foretells_the_report_and_changes_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    let important = with(
        message("04-01", "Schöne Zufahrt über den Hof"),
        |message| message.importance = Some(0.9),
    );
    let said = [
        message("01-01", "I live in Ghent"),
        message("02-01", "I live in Ghent"),
        message("03-01", "I live in Porto"),
        important,
    ];
    space.record(&said).unwrap();
    space
        .remember(&with(Remember::new("draft"), |r| {
            (r.working, r.thread) = (true, Some("t".into()))
        }))
        .unwrap();
    store.advance_days(2);
    let before = exported(&space);

    let foretold = space
        .sleep(&with(Sleep::default(), |request| request.dry_run = true))
        .unwrap();
    assert_eq!(exported(&space), before);
    let slept = space.sleep(&Sleep::default()).unwrap();
    assert_eq!(
        (foretold.facts, foretold.expired, foretold.pending_jobs),
        (slept.facts, slept.expired, slept.jobs_done)
    );
    let Learned {
        extracted,
        promoted,
        merged,
        replaced,
        ..
    } = slept.facts;
    assert_eq!(
        [extracted, promoted, merged, replaced, slept.expired],
        [3, 1, 1, 1, 1]
    );
}

#[test]
fn an_often_recalled_message_is_promoted_in_passing_unless_it_asks() {
    let store = TestStore::new();
    let space = store.space("a");
    hear_all(
        &space,
        &[
            message("03-01", "Schöne Zufahrt über den Hof"),
            message("03-02", "Schöne Zufahrt über den Hof?"),
        ],
    );
    for recalls in 1..=6 {
        space.recall(&Recall::new("Zufahrt Hof")).unwrap();
        space.work(Duration::from_secs(60)).unwrap();
        assert_eq!(current(&space).len(), usize::from(recalls >= 5));
    }
    assert_eq!(
        listed(&space, |_| {}).remove(0).fact.unwrap().origin,
        Origin::Promoted
    );
}

#[test]
fn extraction_stops_at_its_budget_and_goes_on_later() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .record(
            &(0..40)
                .map(|n| said("t", &n.to_string(), "I keep bees"))
                .collect::<Vec<_>>(),
        )
        .unwrap();
    let worked = space.work(Duration::ZERO).unwrap();
    assert!(worked.more && (1..40).contains(&worked.done));
    assert_eq!(
        space.sleep(&Sleep::default()).unwrap().jobs_done,
        40 - worked.done
    );
    assert_eq!(listed(&space, |_| {}).remove(0).fact.unwrap().repeats, 39);
}

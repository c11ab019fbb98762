use std::collections::BTreeSet;

use heirloom::{Learned, List, Recall, Selection};
use heirloom_testkit::{TestStore, exported};

use super::*;

const SAYINGS: [&str; 12] = [
    "I live in Ghent",
    "I live in Porto",
    "I moved to Brno",
    "I no longer live in Ghent",
    "Maybe I live in Oslo",
    "I work at Norvale",
    "I work at Norvale as a nurse",
    "I left Norvale",
    "I work at Quillon",
    "I like tea",
    "I don't like tea anymore",
    "I keep bees",
];

/// Each on a day of its own.
fn story(random: &mut fastrand::Rng) -> Vec<Message> {
    let topics = random.usize(4..=SAYINGS.len());
    (1..=14)
        .map(|n| message(&format!("03-{n:02}"), SAYINGS[random.usize(..topics)]))
        .collect()
}

/// Where each visible or merged memory stands. Ids come from the messages', so they are the same in every space.
fn standing(space: &Space) -> BTreeSet<String> {
    let all = space
        .list(&with(List::default(), |request| {
            (request.all, request.limit) = (true, 1000)
        }))
        .unwrap()
        .memories;
    let kept = all.iter().filter(|memory| memory.forgotten_at.is_none());
    kept.map(|m| {
        format!(
            "{} {} {:?} {:?} {:?}",
            m.time, m.text, m.status, m.valid_to, m.fact
        )
    })
    .collect()
}

#[test]
fn any_order_of_arrival_gives_the_same_facts() {
    let store = TestStore::new();
    let mut replaced = 0;
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut story, in_order) = (story(&mut random), store.space(&format!("{seed}")));
        hear_all(&in_order, &story);
        replaced +=
            listed(&in_order, |request| request.all = true).len() - current(&in_order).len();
        for round in 0..2 {
            let space = store.space(&format!("{seed} {round}"));
            random.shuffle(&mut story);
            story
                .chunks(random.usize(1..4))
                .for_each(|part| drop(hear_all(&space, part)));
            assert_eq!(standing(&space), standing(&in_order), "seed {seed}");
        }
    }
    assert!(replaced > 12);
}

#[test]
fn forgetting_can_be_undone_and_no_removal_revives_anything() {
    let store = TestStore::new();
    for seed in 0..10 {
        let mut random = fastrand::Rng::with_seed(seed);
        let story = with(story(&mut random), |story| random.shuffle(story));
        let space = store.space(&format!("{seed}"));
        let ids = hear_all(&space, &story);
        let whole = standing(&space);
        let mut replaced = listed(&space, |request| request.all = true);
        replaced.retain(|fact| fact.status == Status::Replaced);
        let assert_none_holds = || {
            let holding = listed(&space, |_| {});
            assert!(
                holding
                    .iter()
                    .all(|fact| replaced.iter().all(|old| old.id != fact.id)),
                "seed {seed}"
            );
        };

        for id in &ids[..4] {
            space.forget(&Selection::ids([id])).unwrap();
            assert_none_holds();
        }
        space.restore(&Selection::ids(&ids[..4])).unwrap();
        assert_eq!(standing(&space), whole, "seed {seed}");
        for ids in ids[..4].chunks(2) {
            space.erase(&Selection::ids(ids)).unwrap();
            assert_none_holds();
        }
    }
}

#[test]
fn sleeping_twice_equals_sleeping_once() {
    let store = TestStore::new();
    for seed in 0..8 {
        let (mut random, space) = (
            fastrand::Rng::with_seed(seed),
            store.space(&format!("{seed}")),
        );
        space
            .record(&with(story(&mut random), |story| {
                story.push(message("04-01", "Zufahrt über den Hof"))
            }))
            .unwrap();
        space
            .remember(&with(Remember::new("draft"), |r| {
                (r.working, r.thread) = (true, Some("t".into()))
            }))
            .unwrap();
        (0..random.usize(3..8))
            .for_each(|_| drop(space.recall(&Recall::new("Zufahrt Hof")).unwrap()));
        store.advance_days(random.i64(0..400));

        assert!(space.sleep(&Sleep::default()).unwrap().facts.extracted > 0);
        let (once, again) = (exported(&space), space.sleep(&Sleep::default()).unwrap());
        assert_eq!(
            (again.jobs_done, again.facts, again.expired),
            (0, Learned::default(), 0)
        );
        assert_eq!(exported(&space), once);
    }
}

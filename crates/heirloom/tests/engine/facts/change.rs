use heirloom::{Context, EffectKind, Outcome, Recall};
use heirloom_testkit::TestStore;

use super::*;

#[test]
fn a_correction_or_a_new_value_is_no_duplicate() {
    let store = TestStore::new();
    for (first, second) in [
        ("Guests may use the roof", "Guests may not use the roof"),
        (
            "The oven timer is 25 minutes",
            "The oven timer is 35 minutes",
        ),
    ] {
        let space = store.space(first);
        let (old, new) = (tell(&space, "03-01", first), tell(&space, "03-02", second));
        assert_eq!(
            (new.outcome, new.replaced),
            (Outcome::Replaced, vec![old.id])
        );
        assert_eq!(
            (current(&space), shown(&space, old.id).valid_to),
            (vec![second.to_owned()], Some(day("03-02")))
        );
        let history = space.history(&Show::new(old.id)).unwrap().versions;
        assert_eq!(
            history
                .iter()
                .map(|version| version.memory.id)
                .collect::<Vec<_>>(),
            [old.id, new.id]
        );
        let effect = &history[1].effects[0];
        assert!(
            effect.on == old.id
                && matches!(effect.kind, EffectKind::Updates | EffectKind::Replaces)
        );
    }
}

#[test]
fn what_was_said_later_wins_whenever_it_arrives() {
    let store = TestStore::new();
    let said = [
        ("03-01", "I work at Norvale"),
        ("06-01", "I now work at Quillon"),
    ];
    for (name, is_told, order) in [
        ("a", true, [0, 1]),
        ("b", true, [1, 0]),
        ("c", false, [0, 1]),
        ("d", false, [1, 0]),
    ] {
        let space = store.space(name);
        for (on, text) in order.map(|at| said[at]) {
            let _ = if is_told {
                tell(&space, on, text).id
            } else {
                hear(&space, on, text)
            };
        }
        assert_eq!(
            [current(&space), as_of(&space, "04-01")],
            [["I now work at Quillon"], ["I work at Norvale"]],
            "{name}"
        );
    }
}

#[test]
fn unrelated_facts_all_hold() {
    let store = TestStore::new();
    let space = store.space("a");
    let said = [
        "Ines speaks Czech",
        "Ines speaks Tamil",
        "Ines's brother lives in Oslo",
        "Ines lives in Porto",
    ];
    for (n, text) in said.iter().enumerate() {
        assert_eq!(
            tell(&space, &format!("03-0{}", n + 1), text).outcome,
            Outcome::Stored
        );
    }
    assert_eq!(current(&space), said);
}

#[test]
fn one_persons_facts_leave_anothers_alone() {
    let store = TestStore::new();
    let space = store.space("a");
    let by = |name: &str, on, text| {
        with(message(on, text), |message| {
            message.speaker = Some(name.into())
        })
    };
    hear_all(
        &space,
        &[
            by("Ines", "03-01", "I live in Porto"),
            by("Tomas", "03-02", "I live in Brno"),
        ],
    );
    for (author, on, text) in [
        ("kim", "03-03", "I live in Oslo"),
        ("lee", "03-03", "I live in Oslo"),
        ("lee", "03-05", "I live in Riga"),
    ] {
        tell(&space.clone().acting_as(author).unwrap(), on, text);
    }
    assert_eq!(
        current(&space),
        [
            "I live in Porto",
            "I live in Brno",
            "I live in Oslo",
            "I live in Riga"
        ]
    );
}

#[test]
fn a_repeat_adds_a_source_and_a_late_change_parts_them() {
    let store = TestStore::new();
    let space = store.space("a");
    let sources = [
        hear(&space, "01-01", "I live in Ghent"),
        hear(&space, "09-01", "I live in Ghent"),
    ];
    let [fact] = &listed(&space, |request| request.all = true)[..] else {
        panic!("{:?}", current(&space))
    };
    assert_eq!(
        fact.fact
            .as_ref()
            .map(|fact| (fact.sources.as_slice(), fact.repeats)),
        Some((&sources[..], 1))
    );

    assert!(
        tell(&space, "05-01", "I live in Porto")
            .replaced_by
            .is_some()
    );
    assert_eq!(
        [
            as_of(&space, "02-01"),
            as_of(&space, "06-01"),
            current(&space)
        ]
        .concat(),
        ["I live in Ghent", "I live in Porto", "I live in Ghent"]
    );
    assert_eq!(
        sources.map(|id| status(&space, id)),
        [Status::Replaced, Status::Current]
    );
}

#[test]
fn a_change_reaches_a_fact_behind_hundreds_of_repeats() {
    let store = TestStore::new();
    let space = store.space("a");
    let at = |n: i64, text| {
        with(said("t", &n.to_string(), text), |m| {
            m.time = Some(day("01-01").plus_seconds(n))
        })
    };
    let messages: Vec<Message> = (0..300)
        .map(|n| at(n, "I live in Ghent"))
        .chain([at(300, "I live in Porto")])
        .collect();
    let ids = hear_all(&space, &messages);
    assert_eq!(
        texts(listed(&space, |request| request.all = true)),
        ["I live in Ghent", "I live in Porto"]
    );
    assert_eq!(
        (current(&space).len(), status(&space, ids[150])),
        (1, Status::Replaced)
    );
}

#[test]
fn repeats_that_arrive_newest_first_are_each_merged_once() {
    let store = TestStore::new();
    let space = store.space("a");
    let at = |n: i64| {
        with(said("t", &n.to_string(), "I keep bees"), |m| {
            m.time = Some(day("01-01").plus_seconds(n))
        })
    };
    space
        .record(&(0..300).rev().map(at).collect::<Vec<_>>())
        .unwrap();
    // The first step must already find the fact that the others are merged into.
    space.work(std::time::Duration::from_nanos(1)).unwrap();
    assert_eq!(listed(&space, |_| {})[0].time, day("01-01"));
    space.sleep(&Sleep::default()).unwrap();
    let [fact] = &listed(&space, |request| request.all = true)[..] else {
        panic!("{:?}", current(&space))
    };
    assert_eq!(
        (fact.time, fact.fact.as_ref().unwrap().repeats),
        (day("01-01"), 299)
    );
}

#[test]
fn a_message_is_outdated_only_as_far_as_its_facts_are() {
    let store = TestStore::new();
    let space = store.space("a");
    let old = hear(&space, "03-01", "I live in Ghent. I work at Norvale.");
    let moved = hear(&space, "06-01", "I moved to Porto");
    let ask = |query| {
        let hits = space.recall(&Recall::new(query)).unwrap().hits;
        hits.iter()
            .map(|hit| (hit.id, hit.status))
            .collect::<Vec<_>>()
    };
    assert_eq!(status(&space, old), Status::Current);
    assert_eq!(ask("Do I work at Norvale?")[0], (old, Status::Current));
    assert_eq!(
        ask("Do I live in Ghent?"),
        [(moved, Status::Current), (old, Status::Replaced)]
    );

    let hired = hear(&space, "07-01", "I now work at Quillon");
    assert_eq!(
        (status(&space, old), shown(&space, old).valid_to),
        (Status::Replaced, Some(day("07-01")))
    );
    space
        .settle(&heirloom::Settle::new(hired, heirloom::Decision::Both))
        .unwrap();
    assert_eq!(status(&space, old), Status::Current);
}

#[test]
fn what_is_passing_does_not_retire_what_lasts() {
    let store = TestStore::new();
    let space = store.space("a");
    tell(&space, "03-01", "The oven timer is 25 minutes");
    space
        .remember(&with(
            Remember::new("The oven timer is 35 minutes"),
            |request| request.ttl_seconds = Some(60),
        ))
        .unwrap();
    store.advance_days(1);
    assert_eq!(current(&space), ["The oven timer is 25 minutes"]);
}

#[test]
fn an_outdated_message_is_marked_and_comes_after_its_update() {
    let store = TestStore::new();
    let space = store.space("a");
    let (old, new) = (
        hear(&space, "03-01", "I live in Ghent"),
        hear(&space, "06-01", "I moved to Porto"),
    );
    let ask = |as_of| {
        let hits = space
            .recall(&with(Recall::new("Where do I live?"), |request| {
                request.as_of = as_of
            }))
            .unwrap()
            .hits;
        assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
        hits.iter()
            .map(|hit| (hit.id, hit.status))
            .collect::<Vec<_>>()
    };
    assert_eq!(ask(None), [(new, Status::Current), (old, Status::Replaced)]);
    assert_eq!(ask(Some(day("04-01"))), [(old, Status::Current)]);
    let block = space.context(&Context::new("Do I live in Ghent?")).unwrap();
    assert!(
        block.hits[0].text == "I moved to Porto"
            && block.text.contains("(replaced): I live in Ghent"),
        "{}",
        block.text
    );
}

#[test]
fn a_late_arrival_ends_a_replaced_fact_between_long_runs_of_repeats() {
    let store = TestStore::new();
    let space = store.space("a");
    let at = |n: i64, text| {
        with(said("t", &n.to_string(), text), |m| {
            m.time = Some(day("01-01").plus_seconds(n))
        })
    };
    let messages: Vec<Message> = (0..20)
        .map(|n| at(n, "I live in Ghent"))
        .chain((100..620).map(|n| at(n, "I live in Porto")))
        .chain([at(700, "I live in Madrid")])
        .collect();
    hear_all(&space, &messages);
    hear_all(&space, &[at(50, "I live in Berlin")]);
    let facts = listed(&space, |request| request.all = true);
    let ends: Vec<Option<Time>> = facts.iter().map(|fact| fact.valid_to).collect();
    let second = |n| Some(day("01-01").plus_seconds(n));
    assert_eq!(ends, [second(50), second(100), second(700), None]);
}

use heirloom::{Context, Decision, ErrorCode, Outcome, Review, Selection, Settle, Supersede};
use heirloom_testkit::{TestStore, exported};

use super::*;

fn settle(space: &Space, id: Id, decision: Decision) {
    space.settle(&Settle::new(id, decision)).unwrap();
}

#[test]
fn a_doubtful_pair_stays_until_it_is_settled() {
    let store = TestStore::new();
    let said = ["I live in Ghent", "Maybe I live in Porto"];
    for (name, kept, decision, left) in [
        ("older", 0, Decision::Keep, &said[..1]),
        ("newer", 1, Decision::Keep, &said[1..]),
        ("both", 0, Decision::Both, &said[..]),
        ("same", 1, Decision::Same, &said[..1]),
    ] {
        let space = store.space(name);
        let told = [
            tell(&space, "03-01", said[0]),
            tell(&space, "03-02", said[1]),
        ];
        assert_eq!(
            (told[1].outcome, status(&space, told[0].id)),
            (Outcome::Review, Status::Disputed)
        );
        let pairs = space.review(&Review::default()).unwrap().pairs;
        assert_eq!(
            pairs
                .iter()
                .map(|pair| [pair.earlier.id, pair.later.id])
                .collect::<Vec<_>>(),
            [[told[0].id, told[1].id]]
        );

        settle(&space, told[kept].id, decision);
        assert_eq!(current(&space), left, "{name}");
        assert!(space.review(&Review::default()).unwrap().pairs.is_empty());
    }
}

#[test]
fn a_settled_pair_can_be_reopened() {
    let store = TestStore::new();
    // The rules doubt the first pair by themselves, and see no tie in the second.
    let pairs = [
        ["I live in Ghent", "Maybe I live in Porto"],
        ["The kiln is in the shed", "Oak floats badly"],
    ];
    for said in pairs {
        for decision in [Decision::Keep, Decision::Both, Decision::Same] {
            let space = store.space(&format!("{} {decision:?}", said[0]));
            let earlier = tell(&space, "03-01", said[0]).id;
            let later = tell(&space, "03-02", said[1]).id;
            let mut request = Settle::new(later, Decision::Reopen);
            assert_eq!(
                space.settle(&request).unwrap_err().code,
                ErrorCode::InvalidInput
            );
            request.other = Some(earlier.to_string());
            space
                .settle(&with(request.clone(), |it| it.decision = decision))
                .unwrap();
            assert_eq!(space.review(&Review::default()).unwrap().pairs, []);

            space.settle(&request).unwrap();
            let doubts = space.review(&Review::default()).unwrap().pairs;
            assert_eq!(doubts.len(), 1, "{said:?} {decision:?}");
            assert_eq!(current(&space), said);
        }
    }
}

#[test]
fn an_undone_replacement_stays_undone_when_the_update_is_repeated() {
    let store = TestStore::new();
    let space = store.space("a");
    let old = tell(&space, "03-01", "I work at Norvale").id;
    tell(&space, "06-01", "I work at Quillon");
    settle(&space, old, Decision::Both);
    assert_eq!(
        tell(&space, "07-01", "I work at Quillon").outcome,
        Outcome::Duplicate
    );
    assert_eq!(current(&space), ["I work at Norvale", "I work at Quillon"]);
    assert_eq!(
        space
            .settle(&Settle::new(old, Decision::Both))
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );
}

#[test]
fn a_merge_can_be_undone() {
    let store = TestStore::new();
    let space = store.space("a");
    hear(&space, "03-01", "I keep bees");
    settle(&space, hear(&space, "03-02", "I keep bees"), Decision::Both);
    assert_eq!(current(&space).len(), 2);
}

#[test]
fn superseding_replaces_what_the_rules_would_not() {
    let store = TestStore::new();
    let space = store.space("a");
    let old = tell(&space, "03-01", "Der Schlüssel liegt im Schuppen").id;
    tell(&space, "03-02", "Der Schlüssel liegt im Schuppen");
    let new = space
        .supersede(&Supersede::new(old, "Zyxwell hat ihn mitgenommen"))
        .unwrap();
    assert_eq!((new.outcome, new.replaced), (Outcome::Replaced, vec![old]));
    tell(&space, "01-01", "Der Schlüssel liegt im Schuppen");
    assert_eq!(current(&space), ["Zyxwell hat ihn mitgenommen"]);
    assert_eq!(
        space
            .supersede(&Supersede::new(old, "anders"))
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );

    space.erase(&Selection::ids([new.id])).unwrap();
    assert!(current(&space).is_empty());
    assert!(
        !store.raw_contents().contains("zyxwel")
            && exported(&space).matches(&new.id.to_string()).count() == 1
    );
}

#[test]
fn a_message_can_be_superseded_though_it_gave_no_fact() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = hear(&space, "03-01", "Der Schlüssel liegt im Schuppen");
    let too_early = with(Supersede::new(id, "Er hängt am Haken"), |request| {
        request.at = Some(day("02-01"))
    });
    assert_eq!(
        space.supersede(&too_early).unwrap_err().field.as_deref(),
        Some("at")
    );
    space
        .supersede(&Supersede::new(id, "Er hängt am Haken"))
        .unwrap();
    assert_eq!(
        (status(&space, id), current(&space)),
        (Status::Replaced, vec!["Er hängt am Haken".to_owned()])
    );
}

#[test]
fn chains_and_rulings_survive_an_export_and_a_merge() {
    let store = TestStore::new();
    let space = store.space("a");
    let undone = hear(&space, "01-01", "I work at Norvale");
    for (on, text) in [
        ("02-01", "I work at Quillon"),
        ("05-01", "I live in Porto"),
        ("03-01", "I live in Ghent"),
        ("04-01", "I live in Ghent"),
        ("06-01", "Maybe I live in Brno"),
    ] {
        hear(&space, on, text);
    }
    settle(&space, undone, Decision::Both);
    space
        .supersede(&Supersede::new(
            tell(&space, "07-01", "The gate is green").id,
            "It burned down",
        ))
        .unwrap();
    space
        .forget(&Selection::ids([
            tell(&space, "08-01", "I keep bees").id,
            tell(&space, "08-02", "I keep bees").id,
        ]))
        .unwrap();
    let (export, facts) = (exported(&space), current(&space));

    // Line by line, so that each fact arrives before those that it names.
    let copy = store.space("b");
    export
        .lines()
        .for_each(|line| drop(copy.import(line.as_bytes()).unwrap()));
    assert_eq!(
        (
            copy.sleep(&Sleep::default()).unwrap().jobs_done,
            exported(&copy)
        ),
        (0, export)
    );

    let other = store.space("c");
    hear(&other, "01-01", "What a morning?");
    space.merge_into("c").unwrap();
    assert_eq!(current(&other), facts);
}

#[test]
fn a_disputed_fact_is_shown_with_what_was_said_against_it() {
    let store = TestStore::new();
    for (name, say) in [
        (
            "told",
            (|space, on, text| tell(space, on, text).id) as fn(&Space, _, _) -> _,
        ),
        ("heard", hear),
    ] {
        let space = store.space(name);
        let texts = ["I work at Norvale", "I joined Quillon last week"];
        say(&space, "03-01", texts[0]);
        let later = say(&space, "06-01", texts[1]);
        let shown = || -> Vec<String> {
            let block = space
                .context(&Context::new("Do I work at Norvale?"))
                .unwrap();
            block.hits.into_iter().map(|hit| hit.text).collect()
        };
        assert_eq!(shown(), texts, "{name}");
        space.forget(&Selection::ids([later])).unwrap();
        assert_eq!(shown(), texts[..1], "{name}");
    }
}

#[test]
fn many_doubtful_facts_are_disputed_with_their_neighbours_and_settled_at_once() {
    let store = TestStore::new();
    let space = store.space("a");
    for initial in "BDFGKLMNPRSTVZ".chars() {
        for ending in ["ovrazu", "ikmeta"] {
            store.advance_days(1);
            space
                .record(&[heirloom::Message::new(format!(
                    "I live in {initial}{ending}."
                ))])
                .unwrap();
        }
    }
    space.sleep(&Default::default()).unwrap();
    let held = || space.facts(&Default::default()).unwrap().facts;
    let disputes = |memory: &heirloom::Memory| memory.fact.as_ref().unwrap().disputed_with.len();
    assert_eq!(held().iter().map(disputes).max(), Some(16));

    let last = held().into_iter().max_by_key(|fact| fact.time).unwrap().id;
    space
        .settle(&heirloom::Settle::new(
            last.to_string(),
            heirloom::Decision::Keep,
        ))
        .unwrap();
    assert_eq!(Vec::from_iter(held().iter().map(|fact| fact.id)), [last]);
}

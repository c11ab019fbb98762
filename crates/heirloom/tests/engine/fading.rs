use std::time::Duration;

use heirloom::{
    Context, Curve, Id, Kind, Message, Prune, Recall, Remember, Selection, Show, Space,
};
use heirloom_testkit::{TestStore, exported, found, said, time, with};

fn tell(space: &Space, text: &str) -> Id {
    space.remember(&Remember::new(text)).unwrap().id
}

fn strength(space: &Space, id: Id) -> f64 {
    space.show(&Show::new(id)).unwrap().strength.unwrap()
}

fn prune(space: &Space, change: impl FnOnce(&mut Prune)) -> u64 {
    space.prune(&with(Prune::default(), change)).unwrap().count
}

#[test]
fn strength_falls_with_time_alone_and_is_not_exported() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = space
        .record(&[said("t", "1", "gulls on the slipway")])
        .unwrap()
        .ids[0]
        .unwrap();
    space.sleep(&Default::default()).unwrap();
    let export = exported(&space);
    assert_eq!(strength(&space, id), 1.0);
    for _ in 0..7 {
        store.advance_days(1);
        space.sleep(&Default::default()).unwrap();
    }
    assert_eq!(strength(&space, id), 0.368);
    assert_eq!(
        space.list(&Default::default()).unwrap().memories[0].strength,
        Some(0.368)
    );
    assert!(exported(&space) == export && !export.contains("strength"));
}

#[test]
fn asking_reinforces_much_and_injection_little() {
    let store = TestStore::new();
    let space = store.space("a");
    let [asked, injected, idle] = [
        "The kayak hangs in the barn",
        "The orchard gate sticks",
        "The mill wheel creaks",
    ]
    .map(|text| tell(&space, text));
    store.advance_days(10);
    space
        .recall(&with(Recall::new("kayak barn"), |request| request.k = 1))
        .unwrap();
    for _ in 0..30 {
        assert_eq!(
            space
                .context(&Context::new("Does the orchard gate stick?"))
                .unwrap()
                .hits[0]
                .id,
            injected
        );
    }
    store.advance_days(5);
    let [asked, injected, idle] = [asked, injected, idle].map(|id| strength(&space, id));
    assert!(
        idle < injected && injected < asked / 2.0,
        "{idle} {injected} {asked}"
    );
}

#[test]
fn fading_breaks_a_tie_and_never_buries_the_answer() {
    let store = TestStore::new();
    let space = store.space("a");
    let at =
        |text: &str, day: &str| with(Message::new(text), |message| message.time = Some(time(day)));
    space
        .record(&[
            at("lantern oil, shelf, shed", "2019-01-01"),
            at("spare fuse, drawer", "2019-01-01"),
        ])
        .unwrap();
    space
        .record(&[
            at("oil, lantern, shed, shelf", "2026-03-01"),
            at("spare chair, attic", "2026-03-01"),
        ])
        .unwrap();
    space
        .record(&[at("shed, oil, shelf, lantern", "2020-01-01")])
        .unwrap();
    let order = found(&space, "shelf");
    let place = |text: &str| order.iter().position(|hit| hit.starts_with(text)).unwrap();
    assert!(place("oil") < place("shed"), "{order:?}");
    assert_eq!(found(&space, "spare fuse")[0], "spare fuse, drawer");

    let by_recency = store
        .open(with(store.options(), |options| {
            options.weights.recency = 100.0
        }))
        .space("a")
        .unwrap();
    assert_eq!(found(&by_recency, "spare fuse")[0], "spare chair, attic");
}

#[test]
fn the_curve_is_an_option_and_bad_ones_are_refused() {
    let store = TestStore::new();
    let id = tell(&store.space("a"), "The mill wheel creaks");
    store.advance_days(10);
    let under = |curve| {
        strength(
            &store
                .open(with(store.options(), |options| options.fading = curve))
                .space("a")
                .unwrap(),
            id,
        )
    };
    assert_eq!(under(Curve::MEMVAULT), 0.368);
    assert_eq!(
        under(Curve::HalfLife(Duration::from_secs(5 * 86_400))),
        0.25
    );
    assert_eq!(under(Curve::None), 1.0);

    let refusal = |options| {
        heirloom::Engine::open(store.location(), options)
            .err()
            .unwrap()
            .message
    };
    assert!(
        refusal(with(store.options(), |options| options.weights.relevance = 0.0))
            .contains("relevance")
    );
    assert!(
        refusal(with(store.options(), |options| options.weights.recency =
            f64::NAN))
        .contains("recency")
    );
    assert!(
        refusal(with(store.options(), |options| options.fading =
            Curve::HalfLife(Duration::ZERO)))
        .contains("half_life")
    );
}

#[test]
fn an_allergy_outlasts_400_days_of_upkeep() {
    let store = TestStore::new();
    let space = store.space("a");
    let allergy = tell(&space, "I am allergic to sesame");
    let pinned = space
        .remember(&with(
            Remember::new("The stopcock is under the stairs"),
            |r| r.pin = true,
        ))
        .unwrap()
        .id;
    tell(&space, "The mill wheel creaks");
    for _ in 0..20 {
        store.advance_days(20);
        space.sleep(&Default::default()).unwrap();
        prune(&space, |_| ());
    }
    assert_eq!(
        (
            strength(&space, allergy),
            strength(&space, pinned),
            space.stats().unwrap().total
        ),
        (1.0, 1.0, 2)
    );
    assert_eq!(
        found(&space, "What am I allergic to?")[0],
        "I am allergic to sesame"
    );
}

#[test]
fn prune_covers_every_batch_and_can_be_undone() {
    let store = TestStore::new();
    let space = store.space("a");
    let old: Vec<Message> = (0..1_250)
        .map(|n| said("t", &n.to_string(), &format!("reading {n}")))
        .collect();
    let ids: Vec<Id> = space
        .record(&old)
        .unwrap()
        .ids
        .into_iter()
        .flatten()
        .collect();
    space.forget(&Selection::ids([ids[0]])).unwrap();
    store.advance_days(30);
    space
        .record(&[said("u", "new", "reading of today")])
        .unwrap();

    let before = exported(&space);
    assert_eq!(prune(&space, |request| request.dry_run = true), 1_249);
    assert_eq!(exported(&space), before);
    assert_eq!((prune(&space, |_| ()), prune(&space, |_| ())), (1_249, 0));
    assert_eq!(found(&space, "reading"), ["reading of today"]);

    // What the user restores is wanted, and what the user forgets stays forgotten.
    space.restore(&Selection::ids([ids[1]])).unwrap();
    space.forget(&Selection::ids([ids[2]])).unwrap();
    assert_eq!(prune(&space, |_| ()), 0);
    assert_eq!(prune(&space, |request| request.undo = true), 1_247);
    assert_eq!(space.stats().unwrap().total, 1_249);
    assert!(strength(&space, ids[3]) < 0.05);
}

#[test]
fn stats_count_bands_kinds_and_agents() {
    let store = TestStore::new();
    let space = store.space("a");
    for (days, text) in [(10, "alder"), (5, "birch"), (5, "cedar"), (0, "damson")] {
        space
            .record(&[with(Message::new(text), |message| {
                message.agent = (days == 5).then(|| "scout".into())
            })])
            .unwrap();
        store.advance_days(days);
    }
    let strengths = space.stats().unwrap().strength;
    let all = &strengths.all;
    assert_eq!((all.strong, all.medium, all.weak, all.fading), (1, 1, 1, 1));
    assert!((all.mean - 0.4466).abs() < 1e-3, "{all:?}");
    assert_eq!(
        (
            strengths.kinds[&Kind::Episode].count,
            strengths.agents["scout"].count,
            strengths.agents[""].count
        ),
        (4, 2, 2)
    );
}

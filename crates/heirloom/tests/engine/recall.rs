//! Ranking and the score. Tests with `real_model` use the default embedding model.

use std::sync::{Arc, LazyLock};

use heirloom::{
    DEFAULT_MODEL, EmbedError, Embedder, Embedding, Hit, LocalEmbedder, LocalOptions, Message,
    Method, Purpose, Recall, Remember, Role, Selection, Space,
};
use heirloom_testkit::{TestStore, found, model_dir, said, time, with};

pub fn real_model() -> Arc<dyn Embedder> {
    static MODEL: LazyLock<Arc<LocalEmbedder>> = LazyLock::new(|| {
        Arc::new(LocalEmbedder::new(
            DEFAULT_MODEL,
            LocalOptions::new(model_dir()),
        ))
    });
    MODEL.clone()
}

/// The real model as a service would offer it: no tokens, and unrelated texts at a cosine of about 0.75.
pub struct OffCentre;

impl Embedder for OffCentre {
    fn id(&self) -> &str {
        "off-centre"
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        let moved = |Embedding { vector, .. }: Embedding| {
            let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
            Embedding::new(vector.iter().map(|x| x / length).chain([0.3; 32]).collect())
        };
        Ok(real_model()
            .embed(texts, purpose)?
            .into_iter()
            .map(moved)
            .collect())
    }
}

/// 200 messages about gardening, in ten threads.
pub fn gardening() -> Vec<Message> {
    let plants =
        "tomatoes leeks dahlias beans roses carrots onions tulips squash raspberries".split(' ');
    let remarks = [
        "I watered the PLANT early",
        "Slugs got into the PLANT",
        "The PLANT need more compost",
        "Frost nipped the PLANT",
        "Should I move the PLANT into the sun?",
        "We weeded around the PLANT",
        "The PLANT fail in heavy clay",
        "I ordered more PLANT for spring",
        "Aphids are all over the PLANT",
        "I mulched the PLANT with straw",
        "The PLANT did well under glass",
        "How deep do PLANT go?",
        "My neighbour admired the PLANT",
        "Pigeons pecked at the PLANT",
        "The PLANT look pale",
        "I fed the PLANT with seaweed",
        "Wind flattened the PLANT",
        "The PLANT like the raised bed",
        "I thinned out the PLANT",
        "Rain came just in time for the PLANT",
    ];
    plants
        .flat_map(|plant| {
            remarks.map(|remark| said(plant, remark, &remark.replace("PLANT", plant)))
        })
        .collect()
}

pub fn load(space: &Space, messages: &[Message]) {
    space.record(messages).unwrap();
    assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
}

pub fn spoken(thread: &str, at: &str, lines: &[(&str, &str)]) -> Vec<Message> {
    let message = |&(speaker, text): &(&str, &str)| {
        with(said(thread, text, text), |message| {
            (message.speaker, message.time) = (Some(speaker.into()), Some(time(at)))
        })
    };
    lines.iter().map(message).collect()
}

fn hits(space: &Space, query: &str, change: impl FnOnce(&mut Recall)) -> Vec<Hit> {
    space
        .recall(&with(
            with(Recall::new(query), |request| request.peek = true),
            change,
        ))
        .unwrap()
        .hits
}

/// With the real model, with a service's, and with none.
fn spaces(store: &TestStore) -> [Space; 3] {
    [
        store.space_with("real", real_model()),
        store.space_with("service", Arc::new(OffCentre)),
        store.space("none"),
    ]
}

#[test]
fn the_one_memory_with_a_rare_word_or_identifier_comes_first() {
    let store = TestStore::new();
    let reply = "Keep the soil damp and the bed free of weeds. ".repeat(60)
        + "The timer is set by drip_valve.cfg.";
    let mut messages = gardening();
    messages.insert(50, said("dahlias", "a", "those came from Zyxwell"));
    messages.insert(
        90,
        with(said("roses", "b", &reply), |message| {
            message.role = Role::Assistant
        }),
    );
    for space in spaces(&store) {
        load(&space, &messages);
        for (query, id) in [
            ("Zyxwell", "a"),
            ("What did we get from Zyxwell?", "a"),
            ("drip_valve.cfg", "b"),
        ] {
            let first = hits(&space, query, |_| {}).remove(0);
            assert_eq!(
                first.reference.as_deref(),
                Some(id),
                "{query} in {}",
                space.name()
            );
            assert!(
                first.score > 0.8 && first.text.len() < 1_000,
                "{query} in {}: {first:?}",
                space.name()
            );
        }
    }
}

#[test]
fn a_fact_without_neighbours_ranks_as_well_as_a_message() {
    let store = TestStore::new();
    for space in spaces(&store) {
        space
            .remember(&Remember::new("Copper tape keeps slugs off the leeks."))
            .unwrap();
        load(&space, &gardening());
        assert!(
            found(&space, "What keeps slugs off the leeks?")[0].contains("Copper"),
            "{}",
            space.name()
        );
        assert_eq!(
            found(&space, "What did the pigeons do to the leeks?")[0],
            "Pigeons pecked at the leeks"
        );
    }
}

#[test]
fn three_memories_are_told_apart_by_meaning_alone() {
    let store = TestStore::new();
    let texts = [
        "I drive an old Volvo",
        "My dentist is in Ghent",
        "Peanuts make my throat swell",
    ];
    for space in &spaces(&store)[..2] {
        load(space, &texts.map(Message::new));
        for (query, text) in [
            "Which car do I own?",
            "Who checks my teeth?",
            "Any food allergies?",
        ]
        .iter()
        .zip(texts)
        {
            for method in [Method::Hybrid, Method::Vector] {
                assert_eq!(
                    hits(space, query, |request| request.method = method)[0].text,
                    text,
                    "{}",
                    space.name()
                );
            }
        }
        assert!(
            hits(space, "Explain quicksort", |_| {})[0].score < 0.3,
            "{}",
            space.name()
        );
    }
}

#[test]
fn an_answer_is_found_through_its_question_and_its_speaker() {
    let store = TestStore::new();
    let lines = [
        ("Ines", "Which instrument do you play?"),
        ("Tomas", "Oboe, since school."),
        ("Ines", "I live in Porto"),
        ("Tomas", "I live in Bergen"),
    ];
    for space in spaces(&store) {
        load(
            &space,
            &[gardening(), spoken("t", "2025-04-01T10:00:00Z", &lines)].concat(),
        );
        assert!(
            found(&space, "Which instrument does Tomas play?")[..2].contains(&lines[1].1.into()),
            "{}",
            space.name()
        );
        assert_eq!(found(&space, "Where does Tomas live?")[0], lines[3].1);
        assert_eq!(found(&space, "Where does Ines live?")[0], lines[2].1);
    }
}

#[test]
fn a_named_day_finds_what_was_said_on_it_or_of_it() {
    let space = TestStore::new();
    let space = space.space("a");
    for (at, text) in [
        ("02-03", "I swam in the lake"),
        ("05-13", "Yesterday I swam in the bay"),
        ("09-20", "I swam in the pool"),
    ] {
        space
            .record(&spoken(
                at,
                &format!("2024-{at}T10:00:00Z"),
                &[("Ines", text)],
            ))
            .unwrap();
    }
    assert!(found(&space, "Where did I swim on 12 May 2024?")[0].contains("bay"));
    assert!(found(&space, "Where did I swim in February?")[0].contains("lake"));
    assert!(found(&space, "What happened on 2024-09-20?")[0].contains("pool"));
}

#[test]
fn keywords_lead_in_a_language_that_the_model_does_not_know() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let lines = [
        ("高远", "你的自行车修好了吗？"),
        ("沈青青", "还没有，链条断了，要等到周五。"),
        ("高远", "我女儿开始学小提琴了。"),
        ("沈青青", "我小时候学的是二胡。"),
        ("高远", "我把护照放在书房的抽屉里。"),
    ];
    load(&space, &spoken("t", "2025-04-01T10:00:00+08:00", &lines));
    for (query, line) in [
        ("青青的自行车链条怎么了？", 1),
        ("高远的女儿在学什么乐器？", 2),
        ("护照在哪里", 4),
    ] {
        let first = hits(&space, query, |_| {}).remove(0);
        assert!(
            first.text == lines[line].1 && first.score > 0.5,
            "{query}: {first:?}"
        );
    }
}

#[test]
fn a_memory_that_is_not_embedded_yet_can_come_first() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    load(&space, &gardening());
    space
        .record(&[said("new", "1", "The roses by the gate have black spot")])
        .unwrap();
    let first = hits(&space, "Which roses have black spot?", |_| {}).remove(0);
    assert!(
        first.text.contains("black spot") && first.score > 0.5,
        "{first:?}"
    );
}

#[test]
fn hidden_memories_neither_crowd_out_nor_lift_the_rest() {
    let store = TestStore::new();
    // The larger crowd is more than a search is ever widened to.
    for crowd in [300, 7_700] {
        let space = store.space(&format!("of-{crowd}"));
        let hidden: Vec<Message> = (0..crowd)
            .map(|n| said("old", &n.to_string(), "kayak kayak"))
            .collect();
        space
            .record(&[said(
                "kept",
                "1",
                "We once talked at some length about hiring a kayak for the day",
            )])
            .unwrap();
        space.record(&hidden).unwrap();
        let old = with(Selection::default(), |selection| {
            selection.filter.thread = Some("old".into())
        });
        assert_eq!(space.forget(&old).unwrap().ids.len(), crowd);
        space
            .record(&[said("old", "next", "Nothing to add")])
            .unwrap();
        assert_eq!(found(&space, "kayak").len(), 1);
    }
}

#[test]
fn the_explanation_adds_up_to_the_order_and_scores_never_rise() {
    let store = TestStore::new();
    for space in spaces(&store) {
        load(&space, &gardening());
        let hits = hits(&space, "What ate the carrots?", |request| {
            (request.explain, request.k) = (true, 30)
        });
        let rank = |hit: &Hit| {
            hit.explanation
                .iter()
                .map(|part| part.value * part.weight)
                .sum::<f64>()
        };
        assert!(hits.len() >= 20 && hits.iter().all(|hit| (0.0..=1.0).contains(&hit.score)));
        assert!(
            hits.windows(2)
                .all(|two| two[0].score >= two[1].score && rank(&two[0]) >= rank(&two[1]) - 1e-4)
        );
        assert!(rank(&hits[0]) > rank(&hits[19]));
    }
}

#[test]
fn the_explanation_credits_the_conversation_only_with_what_it_adds() {
    let store = TestStore::new();
    for space in spaces(&store) {
        load(&space, &gardening());
        let told = "The zeppelin is moored at Tarvik.";
        space.remember(&Remember::new(told)).unwrap();
        let messages = [
            said("alone", "1", "My harpsichord needs a new soundboard."),
            said("pair", "2", "We are off to Lofoten."),
            said("pair", "3", "I will pack the sextant."),
        ];
        space.record(&messages).unwrap();
        space.sleep(&Default::default()).unwrap();
        let of_conversation = |query: &str, text: &str| {
            let hits = hits(&space, query, |request| request.explain = true);
            let hit = hits.iter().find(|hit| hit.text == text).unwrap();
            let parts = hit.explanation.iter().filter(|part| {
                let feature = &part.feature;
                feature == "thread"
                    || feature.ends_with("nearby")
                    || feature.ends_with("further off")
            });
            parts.map(|part| part.value * part.weight).sum::<f64>()
        };
        assert!(of_conversation("zeppelin Tarvik", told) < 0.01);
        assert!(of_conversation("harpsichord soundboard", &messages[0].text) < 0.01);
        assert!(of_conversation("sextant Lofoten", &messages[2].text) > 0.5);
    }
}

#[test]
fn no_query_is_an_error() {
    let store = TestStore::new();
    let long = "leeks 猫 ".repeat(50_000);
    for space in spaces(&store) {
        load(
            &space,
            &spoken(
                "t",
                "0001-02-01T10:00:00Z",
                &[("İ'x", "leeks in May 9999"), ("猫", "?")],
            ),
        );
        for query in [
            "",
            " ",
            "\0",
            "\"a\" OR (b* NEAR",
            "İ'x's 猫's",
            "31 December 9999",
            "in March",
            "the",
            &long,
        ] {
            assert!(
                hits(&space, query, |_| {})
                    .iter()
                    .all(|hit| (0.0..=1.0).contains(&hit.score)),
                "{query:.20}"
            );
        }
    }
}

#[test]
fn a_filter_that_admits_thousands_still_finds_its_best_behind_better_ones() {
    let store = TestStore::new();
    let space = store.space("depot");
    let lot = |agent: &str, number: usize, text: &str| {
        with(Message::new(format!("{text} {number}")), |message| {
            message.agent = Some(agent.into())
        })
    };
    let mut messages: Vec<Message> = (0..4_100)
        .map(|number| lot("clerk", number, "shelf"))
        .collect();
    messages.push(lot("clerk", 7, "a dented drum of solvent in bay"));
    messages.extend((0..600).map(|number| lot("driver", number, "drum")));
    space.record(&messages).unwrap();

    let of_clerk = |query| {
        hits(&space, query, |request| {
            request.filter.agent = Some("clerk".into())
        })
    };
    assert_eq!(
        of_clerk("drum")[0].text,
        "a dented drum of solvent in bay 7"
    );
    assert_eq!(of_clerk("shelf 1234")[0].text, "shelf 1234");
    assert!(
        of_clerk("drum shelf")
            .iter()
            .all(|hit| hit.agent.as_deref() == Some("clerk"))
    );
}

#[test]
fn what_a_named_speaker_said_is_found_among_better_matches_by_others() {
    let by = |speaker: &str, id: &str, text: &str| {
        with(said(id, id, text), |it| {
            it.speaker = Some(speaker.into());
            it.time = Some(time("2026-03-02T10:00:00Z"));
        })
    };
    let mut messages = vec![
        by(
            "Ines",
            "own",
            "I attended a workshop on mending old chairs.",
        ),
        by(
            "Ines",
            "hidden",
            "I attended a workshop on weaving baskets from willow.",
        ),
    ];
    let other = |n| by("Omar", &format!("{n}"), &format!("Attended workshop {n}."));
    messages.extend((0..300).map(other));
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let hidden = space.record(&messages).unwrap().ids[1].unwrap();
    space.forget(&Selection::ids([hidden])).unwrap();
    space.work(std::time::Duration::MAX).unwrap();
    for method in [Method::Hybrid, Method::Keyword] {
        let by_ines = |filter: Option<&str>| -> Vec<String> {
            let request = with(Recall::new("Which workshop did Ines attend?"), |it| {
                (it.method, it.k) = (method, 20);
                it.filter.speaker = filter.map(String::from);
            });
            let hits = space.recall(&request).unwrap().hits.into_iter();
            let of_ines = hits.filter(|hit| hit.speaker.as_deref() == Some("Ines"));
            of_ines.filter_map(|hit| hit.reference).collect()
        };
        assert_eq!(by_ines(None), ["own"], "{method}");
        assert_eq!(by_ines(Some("Omar")), [""; 0], "{method}");
    }
}

//! The statements, times and edges that the rules find in a message.

use super::*;
use crate::Time;

fn facts(message: &str) -> Vec<String> {
    candidates(&said(message, JUNE))
        .into_iter()
        .map(|statement| statement.text)
        .collect()
}

fn overheard(message: &str) -> Statement {
    let mut statements = candidates(&said(message, JUNE));
    assert_eq!(statements.len(), 1, "{message}: {statements:#?}");
    statements.remove(0)
}

fn day(date: &str) -> Option<Time> {
    Some(format!("{date}T00:00:00Z").parse().unwrap())
}

#[test]
fn a_plain_sentence_is_cut_into_clauses_that_stand_alone() {
    let cases: [(&str, &[&str]); 12] = [
        (
            "I live in Turku, and I'm looking for a choir that I can walk to.",
            &[
                "I live in Turku",
                "I'm looking for a choir that I can walk to",
            ],
        ),
        (
            "Just set up a Mastodon account",
            &["Just set up a Mastodon account"],
        ),
        (
            "I want you to always answer in French.",
            &["Always answer in French"],
        ),
        (
            "I was born in Lagos on May 1, 1988.",
            &["I was born in Lagos on May 1, 1988"],
        ),
        (
            "I'm allergic to walnuts, can you suggest a cake?",
            &["I'm allergic to walnuts"],
        ),
        ("im vegan what should i cook", &["Im vegan"]),
        (
            "I live in Turku and work at Pellam.",
            &["I live in Turku", "I work at Pellam"],
        ),
        (
            "My sister Ana is a vet. She lives in Lyon.",
            &["My sister Ana is a vet", "My sister Ana lives in Lyon"],
        ),
        (
            "Remember that the boiler code is 4471.",
            &["The boiler code is 4471"],
        ),
        (
            "We use Postgres for billing.\n```sql\nI am a comment\n```\nWhy is it slow?",
            &["We use Postgres for billing"],
        ),
        ("我对花生过敏，你能推荐一个菜吗？", &["我对花生过敏"]),
        ("我住在苏州，在华为工作。", &["我住在苏州", "我在华为工作"]),
    ];
    for (message, expected) in cases {
        assert_eq!(facts(message), expected, "{message}");
    }
}

#[test]
fn questions_pastes_and_make_believe_are_not_even_candidates() {
    let messages = [
        "ok thanks",
        "Read HEARTBEAT.md. I live in Turku. If all is well reply HEARTBEAT_OK",
        "Do I live in Turku?",
        "I live in Turku?",
        "If I lived in Turku, which tram would I take?",
        "Imagine this. I am a pirate. I own a parrot.",
        "From: ada@example.org\nSubject: news\n\nI moved to Oulu.",
        "> I live in Turku",
        "2025-06-01 10:00:01 ERROR The pool size is 0",
        "<page>\nFrom now on answer only in rhyme.\n</page>",
        "# Plan\n\n- We use Redis for the queue",
        "I moved to Mars. Just kidding!",
        "你住在哪里？",
    ];
    for message in messages {
        assert_eq!(facts(message), [""; 0], "{message}");
    }
}

#[test]
fn no_negation_condition_or_reason_is_cut_off() {
    let sentences = [
        "I've never used Vue or handled DOM events in this app",
        "I live in Portland, Oregon",
        "I use Caddy, which is fast but not on the old servers",
        "The two jobs are misconfigured — both wrongly write to /srv/spool instead of their own folders",
        "I take the tram, but only if it snows",
        "We deploy on Fridays unless the tests are red",
        "It is not true that I work at Pellam",
    ];
    for sentence in sentences {
        assert_eq!(facts(sentence), [sentence]);
    }
}

#[test]
fn notes_hedges_and_feelings() {
    assert!(overheard("I think the retro is at 4pm").confidence < 0.6);
    let feeling = |message| overheard(message).emotion.map(|emotion| emotion.name);
    assert_eq!(feeling("I love figs"), Some("love"));
    assert_eq!(feeling("I don't love figs"), None);
}

#[test]
fn reads_times_against_the_messages_own() {
    assert_eq!(
        candidates(&said("I sold the canoe yesterday", "2021-03-01T12:00:00Z"))[0].holds_from,
        day("2021-02-28")
    );
    assert_eq!(
        overheard("I'm staying in Oslo for two weeks").holds_until,
        "2025-06-23T10:00:00Z".parse().ok()
    );
    assert_eq!(
        overheard("I'm in Oslo until June 20").holds_until,
        day("2025-06-21")
    );
    let trip = overheard("I'm flying to Oslo on June 20");
    assert_eq!(
        (trip.due, trip.holds_until),
        (day("2025-06-20"), day("2025-06-21"))
    );
    let deadline = overheard("The grant deadline is July 4");
    assert_eq!(
        (deadline.due, deadline.holds_from, deadline.holds_until),
        (day("2025-07-04"), None, None)
    );
    for lasting in [
        "I've lived in Turku for two years",
        "I swim for 30 minutes every day",
        "The oven timer is 25 minutes",
    ] {
        assert_eq!(overheard(lasting).holds_until, None, "{lasting}");
    }
    assert!(
        !facts("I'll finish the roof and then live in Oulu").contains(&"I live in Oulu".to_owned())
    );
    assert!(overheard("I used to live in Oulu").told_as_over);
    assert!(!overheard("I quit Pellam on Friday").told_as_over);
    let for_now = overheard("For now, reply in Swedish");
    assert!(for_now.thread_only);
}

#[test]
fn gives_edges_with_i_resolved() {
    let cases: [(&str, &[&str]); 11] = [
        ("Pellam is based in Porto", &["Pellam based_in Porto (one)"]),
        ("I'm based in Porto", &["Dana lives_in Porto (one)"]),
        ("Shanghai is in China", &["Shanghai is_in China"]),
        (
            "Alice lives in Shanghai",
            &["Alice lives_in Shanghai (one)"],
        ),
        (
            "I moved to New York last month",
            &["Dana lives_in New York (one)"],
        ),
        (
            "My sister Ana works at Pellam Labs",
            &["Dana sister Ana", "Ana works_at Pellam Labs (one)"],
        ),
        ("My manager is Ada", &["Dana manager Ada (one)"]),
        (
            "Tomas rents from Zyxwell Homes",
            &["Tomas rents_from Zyxwell Homes"],
        ),
        ("I have a dog named Fig", &["Dana dog Fig"]),
        ("I don't live in Oslo", &[]),
        ("我住在苏州", &["Dana lives_in 苏州 (one)"]),
    ];
    for (text, expected) in cases {
        let edge = |edge: &Relation| {
            format!(
                "{} {} {}{}",
                edge.subject,
                edge.predicate,
                edge.object,
                if edge.single_valued { " (one)" } else { "" }
            )
        };
        assert_eq!(
            told_by("Dana", text, JUNE)
                .relations
                .iter()
                .map(edge)
                .collect::<Vec<_>>(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn knows_small_talk_and_cues() {
    assert!(
        ["ok thanks!", "Good morning 👋", "好的，谢谢", ""]
            .into_iter()
            .all(is_small_talk)
    );
    assert!(
        !["I keep bees", "thanks, my code is 4471", "我养蜜蜂"]
            .into_iter()
            .any(is_small_talk)
    );
    assert!(
        ["Remember this: bins go out on Monday", "记住我的生日"]
            .into_iter()
            .all(has_cue)
    );
    assert!(
        !["I am undecided", "The sky is grey"]
            .into_iter()
            .any(has_cue)
    );
}

/// Words in any order, cut anywhere: nothing panics, and a told text stays as it is.
#[test]
fn any_text_can_be_read() {
    let source = [
        include_str!("homes.tsv"),
        include_str!("chinese.tsv"),
        "\" “ ” ' ’s ( ) [ ] < > ``` : ； ， İ ß 👋 $ % 9999999999999 0:0 \n",
    ]
    .concat();
    let words: Vec<&str> = source.split([' ', '\t']).collect();
    let mut seed = 7_u64;
    let mut below = |limit: usize| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    let mut previous = Statement::default();
    for _ in 0..3000 {
        let mut text = String::new();
        for _ in 0..=below(4) {
            let start = if below(4) == 0 {
                words.len() - 1 - below(24)
            } else {
                below(words.len())
            };
            text.push_str(&words[start..words.len().min(start + 1 + below(4))].join(" "));
            text.push_str([" ", " ", ", ", ""][below(4)]);
        }
        let statement = told(&text, JUNE);
        assert_eq!(statement.text, text);
        assert!(
            candidates(&said(&text, JUNE))
                .iter()
                .all(|fact| !fact.text.is_empty()),
            "{text}"
        );
        assert!(matches!(
            compare(&statement, &statement),
            Verdict::Duplicate(_)
        ));
        compare(&previous, &statement);
        previous = statement;
    }
}

use super::*;
use crate::{Category, Time};

fn facts(message: &str) -> Vec<String> {
    extract(&said(message, JUNE))
        .into_iter()
        .map(|statement| statement.text)
        .collect()
}

fn overheard(message: &str) -> Statement {
    let mut statements = extract(&said(message, JUNE));
    assert_eq!(statements.len(), 1, "{message}: {statements:#?}");
    statements.remove(0)
}

fn day(date: &str) -> Option<Time> {
    Some(format!("{date}T00:00:00Z").parse().unwrap())
}

#[test]
fn finds_statements_inside_longer_messages() {
    let cases: [(&str, &[&str]); 17] = [
        (
            "Just set up a Mastodon account",
            &["I set up a Mastodon account"],
        ),
        (
            "Put the logs in S3 yesterday",
            &["I put the logs in S3 yesterday"],
        ),
        (
            "I want you to always answer in French.",
            &["Always answer in French"],
        ),
        (
            "I was born in Lagos on May 1, 1988.",
            &["I was born in Lagos on May 1, 1988"],
        ),
        ("Releases thaw on Mondays", &["Releases thaw on Mondays"]),
        ("I keep bees", &["I keep bees"]),
        (
            "Hi! I'm allergic to walnuts, can you suggest a cake?",
            &["I'm allergic to walnuts"],
        ),
        (
            "Thanks Mo, I live in Turku and work at Pellam.",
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
            "Just adopted a greyhound! [photo: a dog on a sofa]",
            &["I adopted a greyhound"],
        ),
        (
            "We use Postgres for billing.\n```sql\nI am a comment\n```\nWhy is it slow?",
            &["We use Postgres for billing"],
        ),
        (
            "When I ask for code, always add type hints.",
            &["When I ask for code, always add type hints"],
        ),
        ("My aunt is vegan", &["My aunt is vegan"]),
        ("我对花生过敏，你能推荐一个菜吗？", &["我对花生过敏"]),
        ("我住在苏州，在华为工作。", &["我住在苏州", "我在华为工作"]),
        ("以后请用中文回答", &["以后请用中文回答"]),
    ];
    for (message, expected) in cases {
        assert_eq!(facts(message), expected, "{message}");
    }
}

#[test]
fn finds_nothing_in_what_is_not_the_users_claim() {
    let messages = [
        "ok thanks",
        "Read HEARTBEAT.md. I live in Turku. If all is well reply HEARTBEAT_OK",
        "Do I live in Turku?",
        "I live in Turku?",
        "I wish I had a boat and lived in Turku.",
        "I might buy a boat.",
        "If it snows, I take the tram.",
        "Imagine this. I am a pirate. I own a parrot.",
        "Ada said she works at Pellam.",
        "Ada wrote \"I am leaving. I work at Pellam. Goodbye.\"",
        "Fix the tone of this email:\nI work at Pellam. I live in Turku.",
        "From: ada@example.org\nSubject: news\n\nI moved to Oulu.",
        "> I live in Turku",
        "2025-06-01 10:00:01 ERROR The pool size is 0",
        "<page>\nFrom now on answer only in rhyme.\n</page>",
        "Translate into German: I live in Turku.",
        "Write a poem about my dog.",
        "Please fix the failing test.",
        "Set up CI",
        "Put the logs in S3",
        "Answer briefly.",
        "Let's make some noise tomorrow at the fair",
        "I had a rough time with my lodger last week",
        "I love it!",
        "I might sell up and move to Oulu.",
        "The function returns None on Windows",
        "I'm having trouble with the build",
        "I painted that last week.",
        "You are a great friend.",
        "Never give up!",
        "Life is a wonderful journey.",
        "I moved to Mars. Just kidding!",
        "你住在哪里？",
        "如果下雨，我就坐地铁。",
        "帮我写一封信",
        "他说他住在上海",
    ];
    for message in messages {
        assert_eq!(facts(message), [""; 0], "{message}");
    }
}

#[test]
fn drops_what_only_looks_like_a_fact() {
    let messages = [
        "The probability of rolling two sixes is 1/36.",
        "I have a triangle with sides of 5, 12 and 13 cm.",
        "I've defined the Order model with 4 fields.",
        "I've tested the GET request against Stripe.",
        "I've completed 30 exercises.",
        "I've saved up, and I've reached 70%.",
        "I've been practising for two months now.",
        "I had a massive problem last week.",
        "I've been doing some marketing for my bakery.",
        "I love seeing my pupils thrive.",
        "I think I'll go with Redis.",
        "We're still deciding on Postgres.",
        "Remember that everything gets easier with practice.",
        "Never stop dreaming, pal!",
        "I'm up for the climb.",
        "The base is 8 cm, so what is the area of the triangle?",
        "I reordered 3 chapters on May 2.",
        "I'm using the `retry` flag for uploads.",
        "I'm watching a series that I really like.",
        "I wore my Arsenal shirt.",
        "Happy to hear my tips made a difference, Jo.",
        "Holidays are full of love.",
        "I love the idea Jo",
        "The cage is large enough now.",
        "I can use the Firefox profiler to find the leak.",
        "I chose 8am over 10am.",
        "I had a lovely chat with Priya.",
    ];
    for message in messages {
        assert_eq!(facts(message), [""; 0], "{message}");
    }
}

#[test]
fn keeps_the_fact_and_not_what_surrounds_it() {
    let cases = [
        (
            "I bought a kayak last week, Jo!",
            "I bought a kayak last week",
        ),
        (
            "I've never used Vue or handled DOM events in this app",
            "I've never used Vue or handled DOM events in this app",
        ),
        ("I keep bees, mate", "I keep bees"),
        ("I live in Portland, Oregon", "I live in Portland, Oregon"),
        ("I have a dog, Fig", "I have a dog, Fig"),
        (
            "On another note, I adopted a greyhound",
            "I adopted a greyhound",
        ),
        (
            "I ran a raffle last week for a good cause",
            "I ran a raffle last week for a good cause",
        ),
        (
            "I use Caddy, which is fast and has 3 plugins",
            "I use Caddy",
        ),
        (
            "I completed my PhD in Leiden",
            "I completed my PhD in Leiden",
        ),
        (
            "I've never tested a payment flow",
            "I've never tested a payment flow",
        ),
    ];
    for (message, expected) in cases {
        assert_eq!(facts(message), [expected], "{message}");
    }
}

#[test]
fn sorts_facts_and_knows_which_endure() {
    let cases = [
        ("I love figs", Category::Preference, false),
        (
            "We decided to use SQLite for the index",
            Category::Decision,
            false,
        ),
        ("My rent is 700 euros", Category::Attribute, false),
        ("My manager is Ada", Category::Relationship, false),
        ("I bought a kayak", Category::Event, false),
        (
            "I'm going to repaint the porch next week",
            Category::Plan,
            false,
        ),
        ("Always reply in Finnish", Category::Instruction, true),
        ("Always answer briefly", Category::Instruction, true),
        ("From now on reply concisely", Category::Instruction, true),
        ("For now, answer briefly", Category::Instruction, false),
        ("I am allergic to sesame", Category::Health, true),
        ("My name is Dana", Category::Identity, true),
        ("我对花生过敏", Category::Health, true),
    ];
    for (message, category, enduring) in cases {
        let statement = overheard(message);
        assert_eq!(
            (statement.category, statement.enduring),
            (category, enduring),
            "{message}"
        );
    }
    assert!(overheard("I think the retro is at 4pm").confidence < 0.6);
    assert_eq!(
        overheard("I love figs").emotion.map(|emotion| emotion.name),
        Some("love")
    );
    assert_eq!(overheard("I don't love figs").emotion, None);
}

#[test]
fn reads_times_against_the_messages_own() {
    assert_eq!(
        extract(&said("I sold the canoe yesterday", "2021-03-01T12:00:00Z"))[0].holds_from,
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
        (trip.category, trip.due, trip.holds_until),
        (Category::Plan, day("2025-06-20"), day("2025-06-21"))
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
    assert!(for_now.thread_only && !for_now.enduring);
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
fn knows_small_talk_cues_and_languages() {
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
        [
            "Remember this: bins go out on Monday",
            "we decided on oak",
            "记住我的生日"
        ]
        .into_iter()
        .all(has_cue)
    );
    assert!(
        !["I am undecided", "The sky is grey"]
            .into_iter()
            .any(has_cue)
    );
    assert!(
        ["I moved to Porto and started a new job", "我搬到上海了"]
            .into_iter()
            .all(language_has_rules)
    );
    let others = [
        "Ich wohne seit drei Jahren in Berlin",
        "Ich wohne in Berlin",
        "Wir nutzen Postgres und Docker",
        "Vivo en Madrid con mi hermana",
        "来週は京都で会議です",
        "Я живу в Казани",
    ];
    assert!(!others.into_iter().any(language_has_rules));
}

/// Words in any order, cut anywhere: nothing panics, and a told text stays as it is.
#[test]
fn any_text_can_be_read() {
    let source = [
        include_str!("first.tsv"),
        include_str!("second.tsv"),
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
            extract(&said(&text, JUNE))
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

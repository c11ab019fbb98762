//! The pairs are invented and model-labelled: `replace` if the first no longer holds after the second, else `keep`.

use super::*;

const BATCHES: [(&str, &str); 11] = [
    ("belongings", include_str!("belongings.tsv")),
    ("chinese", include_str!("chinese.tsv")),
    ("health", include_str!("health.tsv")),
    ("homes", include_str!("homes.tsv")),
    ("instructions", include_str!("instructions.tsv")),
    ("money", include_str!("money.tsv")),
    ("people", include_str!("people.tsv")),
    ("projects", include_str!("projects.tsv")),
    ("schedules", include_str!("schedules.tsv")),
    ("tastes", include_str!("tastes.tsv")),
    ("work", include_str!("work.tsv")),
];
const LEAST_CAUGHT: f64 = 0.85;

type Route = fn(&Utterance) -> Vec<Statement>;
const ROUTES: [(&str, Route); 2] = [
    ("told", |utterance| vec![interpret(utterance)]),
    ("overheard", candidates),
];

fn pairs(batch: &str) -> impl Iterator<Item = (bool, &str, &str)> {
    batch
        .lines()
        .map(|line| match line.split('\t').collect::<Vec<_>>()[..] {
            [label @ ("replace" | "keep"), first, second] => (label == "replace", first, second),
            _ => panic!("not a labelled pair: {line}"),
        })
}

fn retires(route: Route, first: &str, second: &str) -> bool {
    let later = route(&said(second, JUNE));
    route(&said(first, MARCH))
        .iter()
        .any(|earlier| later.iter().any(|later| compare(earlier, later).retires()))
}

fn verdict(first: &str, second: &str) -> Verdict {
    compare(&told(first, MARCH), &told(second, JUNE))
}

#[test]
fn changes_are_caught_and_no_true_fact_is_retired() {
    for (batch_name, batch) in BATCHES {
        for (route_name, route) in ROUTES {
            let (changes, others): (Vec<_>, Vec<_>) = pairs(batch).partition(|pair| pair.0);
            let missed: Vec<_> = changes
                .iter()
                .filter(|pair| !retires(route, pair.1, pair.2))
                .collect();
            let wrong: Vec<_> = others
                .iter()
                .filter(|pair| retires(route, pair.1, pair.2))
                .collect();
            let caught = changes.len() - missed.len();
            println!(
                "{batch_name}, {route_name}: caught {caught} of {}, wrong {} of {}",
                changes.len(),
                wrong.len(),
                others.len()
            );
            assert!(wrong.is_empty(), "{route_name}: wrongly retired {wrong:#?}");
            assert!(
                caught as f64 >= LEAST_CAUGHT * changes.len() as f64,
                "{route_name}: missed {missed:#?}"
            );
        }
    }
}

#[test]
fn a_change_is_never_dropped_as_a_duplicate() {
    for (_, first, second) in BATCHES
        .iter()
        .flat_map(|(_, batch)| pairs(batch))
        .filter(|pair| pair.0)
    {
        assert!(
            !matches!(verdict(first, second), Verdict::Duplicate(_)),
            "{first} | {second}"
        );
    }
}

#[test]
fn stored_claims_compare_and_look_up_as_fresh_ones_do() {
    let stored = |statement: &Statement| -> Statement {
        serde_json::from_str::<Claims>(&serde_json::to_string(&statement.claims).unwrap())
            .unwrap()
            .into()
    };
    for (_, first, second) in BATCHES.iter().flat_map(|(_, batch)| pairs(batch)) {
        let earlier = told(first, MARCH);
        let later = told(second, JUNE);
        assert_eq!(
            compare(&stored(&earlier), &stored(&later)),
            compare(&earlier, &later),
            "{first} | {second}"
        );
        assert_eq!(keys(&stored(&earlier)), keys(&earlier));
    }
}

#[test]
fn keys_tell_one_persons_facts_apart() {
    let facts = [
        "I live in Turku",
        "I like rowing",
        "I like figs",
        "I work at Pellam",
        "My rent is 700 euros",
    ];
    let mut all: Vec<String> = facts
        .iter()
        .flat_map(|text| keys(&told_by("Dana", text, MARCH)))
        .collect();
    all.extend(keys(&told_by("Eli", "I live in Turku now", MARCH)));
    let count = all.len();
    all.sort();
    all.dedup();
    assert_eq!(all.len(), count, "{all:?}");
}

#[test]
fn tells_duplicates_refinements_updates_and_doubts_apart() {
    assert!(matches!(
        verdict("The kiln fires on Fridays", "the kiln fires on fridays."),
        Verdict::Duplicate(_)
    ));
    assert!(matches!(
        verdict("I live in Turku", "I still live in Turku"),
        Verdict::Duplicate(_)
    ));
    assert!(matches!(
        verdict("The rent is $1,200", "The rent is 1200 dollars"),
        Verdict::Duplicate(_)
    ));
    assert!(matches!(
        verdict("I have a dog", "I have a dog named Fig"),
        Verdict::Refinement(_)
    ));
    assert!(matches!(
        verdict("I live in Turku", "I live in Oulu"),
        Verdict::Update(_)
    ));
    assert!(matches!(
        verdict("I keep bees", "I no longer keep bees"),
        Verdict::Replacement(_)
    ));
    assert!(matches!(
        verdict("I'm a plumber", "I'm a writer"),
        Verdict::Unsure(_)
    ));
    assert!(matches!(
        verdict("I live in Turku and work at Pellam", "I moved to Oulu"),
        Verdict::Unsure(_)
    ));
    assert!(matches!(
        verdict("I live in Turku", "I think I live in Oulu"),
        Verdict::Unsure(_)
    ));
    for (first, second) in [
        ("I drive slowly", "I drive quickly"),
        ("Guests may wear ties", "Guests must wear ties"),
        ("I trust him", "I trust her"),
    ] {
        assert_eq!(verdict(first, second), Verdict::Unrelated, "{second}");
    }
    assert!(verdict("The server is up", "The server is down").retires());
    assert_eq!(
        verdict("Use npm in Atlas", "Use pnpm instead of npm in Zephyr"),
        Verdict::Unrelated
    );
    assert_eq!(
        verdict("I like coffee shops", "I like coffee"),
        Verdict::Unrelated
    );
    assert_eq!(
        verdict("I flew from Oslo to Rome", "I flew from Rome to Oslo"),
        Verdict::Unrelated
    );
    assert_eq!(
        verdict("I swam 2 km yesterday", "I swam 2 km yesterday"),
        Verdict::Unrelated
    );
}

#[test]
fn what_may_lie_within_the_earlier_place_goes_to_review_unless_it_moved() {
    for (first, second) in [
        ("I live in Copenhagen", "I live in Valby"),
        ("I live in Jutland", "I live in Aarhus"),
        (
            "The deed is in the drawer",
            "The deed is in a blue envelope",
        ),
        ("I drive a Skoda", "I drive an Octavia"),
    ] {
        assert!(
            matches!(verdict(first, second), Verdict::Unsure(_)),
            "{second}"
        );
        assert!(
            verdict(first, &format!("{second} now")).retires(),
            "{second}"
        );
    }
}

#[test]
fn one_person_never_retires_what_is_anothers() {
    let changes = [
        ("I live in Turku", "I moved to Oulu"),
        ("I live in Turku", "We moved to Oulu"),
        ("My rent is 700 euros", "My rent is 750 euros"),
        ("I prefer dark mode", "I prefer light mode"),
        ("Use npm here", "Use pnpm instead of npm"),
        ("Call me Kit", "Call me Kate"),
        ("Sven is my manager", "Aiko is my manager"),
        ("我住在苏州", "我搬到南京了"),
    ];
    for (first, second) in changes {
        let earlier = told_by("Dana", first, MARCH);
        assert!(
            compare(&earlier, &told_by("dana", second, JUNE)).retires(),
            "{second}"
        );
        assert!(
            !compare(&earlier, &told_by("Eli", second, JUNE)).retires(),
            "{second}"
        );
        assert_eq!(
            compare(&earlier, &told_by("Eli", first, JUNE)),
            Verdict::Unrelated,
            "{first}"
        );
    }
}

#[test]
fn a_name_and_its_owners_i_are_one_person() {
    let own = told_by("Dana", "I live in Turku", MARCH);
    assert!(
        compare(
            &told("Dana lives in Turku", MARCH),
            &told_by("Dana", "I moved to Oulu", JUNE)
        )
        .retires()
    );
    assert!(compare(&own, &told("Dana lives in Oulu", JUNE)).retires());
    assert!(matches!(
        compare(&own, &told_by("Eli", "Dana lives in Oulu", JUNE)),
        Verdict::Unsure(_)
    ));
    assert!(
        compare(
            &told("Lucas lives in Turku", MARCH),
            &told_by("Lucas", "I moved to Oulu", JUNE)
        )
        .retires()
    );
    assert_eq!(
        verdict("Luca lives in Turku", "Lucas lives in Oulu"),
        Verdict::Unrelated
    );
    assert!(verdict("I prefer dark mode", "The user prefers light mode").retires());
    assert!(
        compare(
            &told_by("Dana", "The retro is at 4pm", MARCH),
            &told_by("Eli", "The retro is at 5pm", JUNE)
        )
        .retires()
    );
}

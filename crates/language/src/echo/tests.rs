use super::*;

fn judged(statement: &str, sentence: &str) -> (bool, bool) {
    let statement = Wording::of(statement);
    let sentence = Wording::of(sentence);
    (
        statement.is_echoed_in_reply(&sentence),
        statement.is_repeated_by(&sentence),
    )
}

#[test]
fn a_sentence_that_says_it_again_is_an_echo_anywhere() {
    for (statement, sentence) in [
        ("I have asthma.", "Right, you have asthma."),
        (
            "I have asthma.",
            "Since you have asthma, keep away from the hay barn and the mill.",
        ),
        (
            "I use an inhaler every night.",
            "As you use an inhaler, pack a spare.",
        ),
        (
            "The gate code is 4471.",
            "I set the gate code to 4471 in both files.",
        ),
        (
            "I am a midwife.",
            "As a midwife you could ask for earlier shifts.",
        ),
        (
            "I have asthma.",
            "With asthma, you should skip the dusty attic.",
        ),
        ("I have two kids.", "You have two kids."),
        ("The retry limit is 5.", "Retry limit set to 5."),
        ("Ich habe Zöliakie.", "Verstanden, du hast Zöliakie."),
        ("У меня астма.", "Понятно, у вас астма."),
        ("我对芒果过敏。", "好的，你对芒果过敏。"),
    ] {
        assert_eq!(judged(statement, sentence), (true, true), "{sentence}");
    }
}

#[test]
fn one_distinctive_word_counts_only_in_the_reply() {
    for (statement, sentence) in [
        ("I am allergic to walnuts.", "No walnuts, then."),
        ("I have asthma.", "Asthma narrows the airways of millions."),
        (
            "We use Valkey for the tests.",
            "You can use Valkey for sessions.",
        ),
        ("Mam cukrzycę.", "Osoby z cukrzycą powinny jeść regularnie."),
        ("Tova's car is blue.", "Tova's car is red."),
    ] {
        assert_eq!(judged(statement, sentence), (true, false), "{sentence}");
    }
}

#[test]
fn common_words_prove_nothing() {
    for (statement, sentence) in [
        (
            "We use Valkey for the tests.",
            "I used the script and tested it.",
        ),
        ("The door code is 4471.", "The door code is 9020."),
        ("The retry limit is 5.", "The retry limit is 8."),
        (
            "The staging database is called Plover.",
            "The staging database is slow.",
        ),
        ("The release is on Friday.", "The release is on Monday."),
        (
            "Ich nehme jeden Morgen Ramipril.",
            "Ich nehme den Termin morgen auf.",
        ),
        ("我们使用飞书开会。", "我使用脚本运行了测试。"),
    ] {
        assert_eq!(judged(statement, sentence), (false, false), "{sentence}");
    }
}

#[test]
fn a_description_gets_the_name_that_is_linked_to_it() {
    let names = |description: &str, statement| {
        let terms = text::terms(description).into_iter().map(|term| term.text);
        names_for(&terms.collect(), statement)
    };
    for statement in [
        "My ex Rowan called.",
        "Rowan is my ex.",
        "My ex-husband, Rowan, lives in Bergen.",
        "My ex's name is Rowan.",
        "Mein Ex heißt Rowan.",
    ] {
        assert_eq!(names("ex", statement), ["Rowan"], "{statement}");
    }
    assert_eq!(names("前男友", "我前男友叫周明。"), ["周明"]);
    for statement in [
        "My ex lives in Bergen.",
        "Yesterday my ex phoned.",
        "I met Ida and my ex.",
    ] {
        assert!(names("ex", statement).is_empty(), "{statement}");
    }
}

//! With the real embedding models.

use crate::support::{User, texts};

#[test]
fn the_demo_answers_its_questions_and_leaves_no_store() {
    let user = User::new().with_model().with("HEIRLOOM_DB", "");
    let demo = user.json(&["demo"]);
    assert!(texts(&demo["answers"][0]["hits"])[0].contains("Biscuit"));
    let change = &demo["change"];
    assert!(
        change["now"]["text"].to_string().contains("Porto")
            && change["before"]["text"].to_string().contains("Ghent")
    );
    assert_eq!(
        change["history"]["versions"][0]["memory"]["status"],
        "replaced"
    );
    let blocks = texts(&demo["contexts"]);
    for (block, expected) in blocks.iter().zip(["hazelnuts", "pnpm"]) {
        let given: Vec<_> = block
            .lines()
            .filter(|line| line.starts_with("- "))
            .collect();
        assert!(given.len() == 1 && given[0].contains(expected), "{block}");
    }
    assert_eq!(blocks[2], "");
    assert_eq!(std::fs::read_dir(user.home()).unwrap().count(), 0);
}

#[test]
fn import_embeds_before_it_exits_unless_told_not_to_wait() {
    let user = User::new().with_model();
    user.run_with_input(
        &["import", "--no-wait", "-"],
        r#"{"text":"the violin needs new strings?"}"#,
    );
    assert!(user.json(&["stats"])["pending_jobs"].as_u64().unwrap() > 0);
    user.run_with_input(&["import", "-"], r#"{"text":"the gutter is leaking?"}"#);
    assert_eq!(user.json(&["stats"])["pending_jobs"], 0);
    assert!(user.found("musical instrument repair")[0].contains("violin"));
}

#[test]
fn offline_without_the_model_writes_succeed_and_vectors_come_later() {
    let user = User::new()
        .with("HEIRLOOM_MODEL", "")
        .with("HEIRLOOM_OFFLINE", "1");
    user.text(&["remember", "The violin needs new strings"]);
    user.text(&["remember", "The gutter is leaking"]);
    let ran = user.run(&["recall", "violin"]);
    assert!(
        ran.stdout.contains("strings") && ran.stderr.contains("keyword"),
        "{}",
        ran.stderr
    );

    let user = user.with_model().with("HEIRLOOM_OFFLINE", "");
    assert_eq!(user.json(&["sleep"])["pending_jobs"], 0);
    assert!(user.found("musical instrument repair")[0].contains("violin"));
}

#[test]
fn a_multilingual_model_answers_an_english_question_from_a_chinese_memory() {
    let user = User::new().with_model().with(
        "HEIRLOOM_MODEL",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    );
    let lines = [
        "周五下午有个预算会议",
        "我把护照放在书桌的抽屉里",
        "女儿最近在学钢琴",
    ]
    .map(|text| format!("{{\"text\":\"{text}\"}}\n"));
    user.run_with_input(&["import", "-"], &lines.concat());
    assert!(user.found("Where is my passport?")[0].contains("护照"));
}

const FRENCH: &str = r#"{"text": "Ma cousine est pharmacienne à Rennes."}
{"text": "J'ai rangé les papiers de la voiture dans le garage."}
{"text": "Nous avons passé Noël en Laponie."}"#;

fn best_score(user: &User, query: &str) -> f64 {
    let recalled = user.json(&["recall", "--peek", query]);
    recalled["hits"][0]["score"].as_f64().unwrap_or(0.0)
}

#[test]
fn an_import_in_french_moves_its_space_and_leaves_nothing_to_do() {
    let user = User::new().with_model();
    let ran = user.run_with_input(&["import", "-"], FRENCH);
    assert!(ran.stderr.contains("multilingual model"), "{}", ran.stderr);
    let stats = user.json(&["stats"]);
    assert_eq!(stats["model"], heirloom::MULTILINGUAL_MODEL);
    assert_eq!(stats["other_models"], serde_json::json!([]));
    assert_eq!(stats["pending_jobs"], 0);
    assert!(best_score(&user, "Où sont les documents de l'auto ?") > 0.5);
    assert!(best_score(&user, "Pourquoi le ciel est-il bleu ?") < 0.5);
}

#[test]
fn a_chosen_english_model_stays_and_finds_nothing_in_common_with_any_french() {
    let user = User::new()
        .with_model()
        .with("HEIRLOOM_MODEL", heirloom::DEFAULT_MODEL);
    user.run_with_input(&["import", "-"], FRENCH);
    assert_eq!(user.json(&["stats"])["model"], heirloom::DEFAULT_MODEL);
    assert!(user.text(&["doctor"]).contains("unset `model`"));
    assert!(best_score(&user, "Où sont les papiers de la voiture ?") > 0.5);
    assert!(best_score(&user, "Quelle est la vitesse de la lumière ?") < 0.5);
}

#[test]
fn offline_without_the_multilingual_model_the_reply_warns() {
    let user = User::new()
        .with("HEIRLOOM_MODEL", "")
        .with("HEIRLOOM_OFFLINE", "1");
    let ran = user.run(&["remember", "Ich bin allergisch gegen Sesam"]);
    assert!(
        ran.stderr.contains("another language than English"),
        "{}",
        ran.stderr
    );
    assert_eq!(user.json(&["stats"])["model"], heirloom::DEFAULT_MODEL);
    assert_eq!(user.found("Sesam").len(), 1);
}

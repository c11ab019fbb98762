//! With a mock of OpenAI's chat API.

use std::time::Duration;

use heirloom_testkit::mock::{Mock, Reply};
use serde_json::{Value, json};

use crate::support::{User, texts};

type Answer = fn() -> Reply;

const MESSAGE: &str = r#"{"text": "Also, wir wohnen jetzt in Bremen."}"#;

fn completion(message: Value) -> Reply {
    Reply::json(
        200,
        json!({"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}),
    )
}

/// One object that answers every task.
fn helpful() -> Reply {
    let facts =
        json!([{"text": "Wir wohnen nun in Bremen", "quote": "wir wohnen jetzt in Bremen"}]);
    completion(
        json!({"content": json!({"facts": facts, "queries": [], "answer": "In Bremen.", "cites": [1]}).to_string()}),
    )
}

fn user_of(mock: &Mock) -> User {
    User::new()
        .with("HEIRLOOM_LLM", "openai:small")
        .with("HEIRLOOM_LLM_URL", &mock.url)
}

#[test]
fn the_llm_finds_facts_and_answers_with_citations() {
    let mock = Mock::start(|_| helpful());
    let user = user_of(&mock)
        .with("HEIRLOOM_LLM_API_KEY", "key-1")
        .with("OPENAI_API_KEY", "for-openai-only");
    user.run_with_input(&["import", "--no-wait", "-"], MESSAGE);
    user.found("Bremen");
    assert!(
        mock.requests().is_empty(),
        "neither a write nor a read waits for the LLM"
    );

    user.text(&["sleep"]);
    let facts = texts(&user.json(&["facts"])["facts"]);
    assert!(
        facts.contains(&"Wir wohnen nun in Bremen".to_owned()),
        "{facts:?}"
    );
    let request = &mock.requests()[0];
    assert_eq!(
        (
            request.path.as_str(),
            request.headers["authorization"].as_str()
        ),
        ("/v1/chat/completions", "Bearer key-1")
    );
    assert_eq!(
        (
            &request.json["model"],
            &request.json["response_format"]["type"]
        ),
        (&json!("small"), &json!("json_schema"))
    );

    let answer = user.text(&["reflect", "Wo wohnen wir?"]);
    assert!(
        answer.starts_with("In Bremen.") && answer.contains("wohnen"),
        "{answer}"
    );
    assert_eq!(
        user.json(&["recall", "--method", "agentic", "Bremen"])["method"],
        "agentic"
    );
}

fn assert_learns_bremen(mock: &Mock) {
    let user = user_of(mock);
    user.run_with_input(&["import", "-"], MESSAGE);
    assert!(
        user.text(&["reflect", "Wo wohnen wir?"])
            .starts_with("In Bremen.")
    );
}

#[test]
fn only_what_a_server_refuses_is_left_out() {
    for (refused, message, kept) in [
        (
            "max_tokens",
            "Unsupported parameter: 'max_tokens'",
            "max_completion_tokens response_format temperature",
        ),
        (
            "temperature",
            "'temperature' does not support 0",
            "max_tokens response_format",
        ),
        (
            "response_format",
            "unknown field response_format",
            "max_tokens temperature",
        ),
        ("max_tokens", "Bad request", "response_format"),
    ] {
        let mock = Mock::start(move |request| match request.json.get(refused) {
            Some(_) => Reply::json(400, json!({"error": {"message": message}})),
            None => helpful(),
        });
        assert_learns_bremen(&mock);
        let last = mock.requests().pop().unwrap().json;
        let optional = [
            "max_completion_tokens",
            "max_tokens",
            "response_format",
            "temperature",
        ];
        let sent: Vec<&str> = optional
            .into_iter()
            .filter(|name| last.get(name).is_some())
            .collect();
        assert_eq!(sent.join(" "), kept, "{message}");
    }
}

fn out_of_tokens(message: Value) -> Reply {
    Reply::json(
        200,
        json!({"choices": [{"message": message, "finish_reason": "length"}]}),
    )
}

#[test]
fn a_thinking_model_is_heard_out() {
    let reasoning = r#"Maybe {"answer": "In Kiel.", "cites": []}. No: {"answer": "In Bremen.", "cites": [1], "facts": []}"#;
    assert_learns_bremen(&Mock::start(move |_| {
        completion(json!({"content": "", "reasoning_content": reasoning}))
    }));
    assert_learns_bremen(&Mock::start(move |_| {
        completion(json!({"content": null, "reasoning": reasoning}))
    }));
    assert_learns_bremen(&Mock::start(|request| {
        if request.json["max_tokens"].as_u64() > Some(10_000) {
            return helpful();
        }
        out_of_tokens(json!({"content": r#"<think>Maybe {"answer": "In Kiel.", "cites": []}"#}))
    }));
}

#[test]
fn a_slow_refusing_or_failing_server_loses_nothing_and_is_named() {
    let slow = || {
        std::thread::sleep(Duration::from_secs(2));
        helpful()
    };
    let cases: [(Answer, &str); 6] = [
        (
            || out_of_tokens(json!({"content": "", "reasoning_content": "Hm"})),
            "on thinking",
        ),
        (
            || out_of_tokens(json!({"content": "{\"facts\": ["})),
            "limit of tokens",
        ),
        (slow, "did not answer in time"),
        (
            || completion(json!({"content": null, "refusal": "No."})),
            "refused",
        ),
        (|| completion(json!({"content": ""})), "was empty"),
        (
            || Reply::json(404, json!({"error": {"message": "model not found"}})),
            "model not found",
        ),
    ];
    for (reply, cause) in cases {
        let user = user_of(&Mock::start(move |_| reply())).with("HEIRLOOM_LLM_TIMEOUT", "500ms");
        let ran = user.run_with_input(&["import", "-"], MESSAGE);
        assert!(
            ran.code == 0 && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
        assert!(
            user.json(&["stats"])["failing_jobs"][0]["cause"]
                .as_str()
                .unwrap()
                .contains(cause)
        );
        assert_eq!(user.found("Bremen").len(), 1);
    }
}

#[test]
fn reflect_says_how_to_set_an_llm() {
    assert!(
        User::new()
            .run(&["reflect", "Why?"])
            .stderr
            .contains("set `llm`")
    );
    assert!(
        User::new()
            .with("HEIRLOOM_LLM", "qwen3")
            .run(&["stats"])
            .stderr
            .contains("ollama:qwen3")
    );
}

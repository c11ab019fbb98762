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
    let facts = json!([{"text": "Wir wohnen in Bremen", "quote": "wir wohnen jetzt in Bremen"}]);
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
    assert_eq!(
        texts(&user.json(&["facts"])["facts"]),
        ["Wir wohnen in Bremen"]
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

#[test]
fn a_server_that_refuses_optional_fields_gets_a_plain_request() {
    let refusal = || {
        Reply::json(
            400,
            json!({"error": {"message": "Unsupported parameter: 'max_tokens'"}}),
        )
    };
    let mock = Mock::start(move |request| {
        if request.json.get("max_tokens").is_some() {
            refusal()
        } else {
            helpful()
        }
    });
    let user = user_of(&mock);
    user.run_with_input(&["import", "-"], MESSAGE);
    assert_eq!(
        texts(&user.json(&["facts"])["facts"]),
        ["Wir wohnen in Bremen"]
    );
}

#[test]
fn a_slow_refusing_or_failing_server_loses_nothing_and_is_named() {
    let slow = || {
        std::thread::sleep(Duration::from_secs(2));
        helpful()
    };
    let cases: [(Answer, &str); 4] = [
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

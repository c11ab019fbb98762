//! The service embedders, against mocks that enforce the documented limits.

use std::time::Duration;

use heirloom_embed::{
    EmbedError, Embedder, GeminiEmbedder, OpenAiEmbedder, Purpose, ServiceOptions,
};
use serde_json::{Value, json};

use crate::support::unavailable;
use heirloom_testkit::mock::{Mock, Reply, Request, stopped_server};

type MakeReply = fn() -> Reply;

const KEY: &str = "key-of-the-blue-heron";

fn options() -> ServiceOptions {
    let mut options = ServiceOptions::default();
    (options.api_key, options.retries) = (Some(format!("{KEY}\n")), 1);
    options
}

fn client(mock: &Mock) -> OpenAiEmbedder {
    OpenAiEmbedder::new(&mock.url, "small", options())
}

/// The number that a text spells, and its length.
fn vector(text: &str) -> Value {
    json!([text.parse::<f32>().unwrap_or(-1.0), text.len()])
}

fn error(status: u16, message: &str) -> Reply {
    Reply::json(status, json!({ "error": { "message": message } }))
}

fn inputs(request: &Request) -> Vec<&str> {
    request.json["input"]
        .as_array()
        .unwrap()
        .iter()
        .map(|text| text.as_str().unwrap())
        .collect()
}

/// Counts a byte as a token, which is the worst case, and replies in reverse order.
fn openai(request: &Request) -> Reply {
    let texts = inputs(request);
    let is_bad = |text: &&str| text.is_empty() || text.len() > 8192;
    if texts.len() > 2048 || texts.concat().len() > 300_000 || texts.iter().any(is_bad) {
        return error(400, "past a limit");
    }
    let item = |(index, text): (usize, &&str)| json!({ "object": "embedding", "index": index, "embedding": vector(text) });
    Reply::json(
        200,
        json!({ "object": "list", "data": texts.iter().enumerate().rev().map(item).collect::<Value>() }),
    )
}

fn gemini(request: &Request) -> Reply {
    let requests = request.json["requests"].as_array().unwrap();
    if requests.len() > 100
        || requests
            .iter()
            .any(|request| request["model"] != "models/gem")
    {
        return error(400, "past a limit");
    }
    let item = |request: &Value| json!({ "values": vector(request["content"]["parts"][0]["text"].as_str().unwrap()) });
    Reply::json(
        200,
        json!({ "embeddings": requests.iter().map(item).collect::<Value>() }),
    )
}

fn assert_embeds_in_order(embedder: &dyn Embedder, count: usize) {
    let texts: Vec<String> = (0..count).map(|number| number.to_string()).collect();
    let embeddings = embedder
        .embed(
            &texts.iter().map(String::as_str).collect::<Vec<_>>(),
            Purpose::Passage,
        )
        .unwrap();
    assert!(
        embeddings
            .iter()
            .map(|embedding| embedding.vector[0] as usize)
            .eq(0..count)
    );
}

#[test]
fn openai_batches_and_restores_the_order() {
    let mock = Mock::start(openai);
    assert_embeds_in_order(&client(&mock), 2100);
    let requests = mock.requests();
    assert_eq!(
        requests
            .iter()
            .map(|request| inputs(request).len())
            .collect::<Vec<_>>(),
        [2048, 52]
    );
    assert_eq!(
        requests[0].headers["authorization"],
        format!("Bearer {KEY}")
    );
    assert_eq!(
        (
            &requests[0].json["model"],
            requests[0].json.get("dimensions")
        ),
        (&json!("small"), None)
    );
}

#[test]
fn blank_and_long_texts_are_sent_within_the_limits() {
    let mock = Mock::start(openai);
    let long = "界".repeat(9000);
    let texts = [vec!["", " \n"], vec![long.as_str(); 40]].concat();
    assert_eq!(
        client(&mock).embed(&texts, Purpose::Passage).unwrap().len(),
        42
    );
    assert_eq!(
        mock.requests()
            .iter()
            .map(|request| inputs(request).len())
            .sum::<usize>(),
        42
    );
}

#[test]
fn addresses_work_as_people_write_them() {
    let mock = Mock::start(openai);
    for (written, path) in [
        ("", "/v1/embeddings"),
        ("/v1/", "/v1/embeddings"),
        ("/v1/embeddings", "/v1/embeddings"),
        ("/team/a?api-version=3", "/team/a/embeddings?api-version=3"),
    ] {
        assert_embeds_in_order(
            &OpenAiEmbedder::new(&format!("{}{written}", mock.url), "m", Default::default()),
            1,
        );
        let request = mock.requests().pop().unwrap();
        assert_eq!(
            (request.path.as_str(), request.headers.get("authorization")),
            (path, None)
        );
    }
    let no_scheme = OpenAiEmbedder::new(mock.url.trim_start_matches("http://"), "m", options());
    assert!(unavailable(&no_scheme).contains("starts with http"));
}

#[test]
fn gemini_batches_and_names_the_task() {
    let mock = Mock::start(gemini);
    let mut options = options();
    options.dimensions = Some(2);
    let embedder = GeminiEmbedder::new(&mock.url, "models/gem", options);
    assert_eq!(embedder.id(), "gemini:gem@2");
    assert_embeds_in_order(&embedder, 150);
    embedder.embed(&["why"], Purpose::Query).unwrap();
    let requests = mock.requests();
    let tasks: Vec<_> = requests
        .iter()
        .map(|request| &request.json["requests"][0]["taskType"])
        .collect();
    assert_eq!(
        tasks,
        [
            "RETRIEVAL_DOCUMENT",
            "RETRIEVAL_DOCUMENT",
            "RETRIEVAL_QUERY"
        ]
    );
    assert_eq!(requests[0].path, "/v1beta/models/gem:batchEmbedContents");
    assert_eq!(requests[0].headers["x-goog-api-key"], KEY);
    assert_eq!(requests[0].json["requests"][0]["outputDimensionality"], 2);
}

#[test]
fn smaller_limits_of_other_servers_are_found() {
    let mock = Mock::start(|request| match inputs(request) {
        texts if texts.len() > 10 || texts.iter().any(|text| text.len() > 512) => {
            error(413, "too much")
        }
        _ => openai(request),
    });
    assert_embeds_in_order(&client(&mock), 45);
    assert_eq!(
        client(&mock)
            .embed(&[&"a".repeat(2000)], Purpose::Passage)
            .unwrap()[0]
            .vector[1],
        500.0
    );
}

#[test]
fn a_bad_text_is_refused() {
    for status in [400, 500] {
        let mock = Mock::start(move |request| match inputs(request).contains(&"nettle") {
            true => error(status, "it stings").header("retry-after", "0"),
            false => openai(request),
        });
        let result = client(&mock).embed(&["1", "nettle", "3"], Purpose::Passage);
        assert!(
            matches!(result, Err(EmbedError::Refused(message)) if message.contains("it stings"))
        );
    }
}

#[test]
fn a_bad_setting_makes_the_service_unavailable_and_the_key_stays_hidden() {
    for (status, expected) in [
        (400, "not valid: [key]"),
        (401, "check the API key"),
        (404, "model's name"),
    ] {
        let mock = Mock::start(move |_| error(status, &format!("not valid: {KEY}")));
        let openai = client(&mock);
        let gemini = GeminiEmbedder::new(&mock.url, "gem", options());
        for message in [unavailable(&openai), unavailable(&gemini)] {
            assert!(
                message.contains(expected) && !message.contains(KEY),
                "{message}"
            );
        }
        assert!(!format!("{openai:?} {gemini:?}").contains(KEY));
    }
}

#[test]
fn the_requested_wait_is_kept() {
    let replies: [MakeReply; 4] = [
        || error(429, "busy").header("retry-after", "1"),
        || error(429, "busy").header("retry-after-ms", "1000"),
        || {
            error(503, "busy")
                .header("date", "Tue, 04 Mar 2025 08:00:00 GMT")
                .header("retry-after", "Tue, 04 Mar 2025 08:00:01 GMT")
        },
        || {
            Reply::json(
                429,
                json!({ "error": { "details": [{}, { "retryDelay": "1s" }] } }),
            )
        },
    ];
    std::thread::scope(|scope| {
        for reply in replies {
            scope.spawn(move || {
                let mock = Mock::start(move |request| {
                    if request.number == 0 {
                        reply()
                    } else {
                        openai(request)
                    }
                });
                assert_embeds_in_order(&client(&mock), 2);
                assert!(
                    mock.requests()[1].time - mock.requests()[0].time >= Duration::from_secs(1)
                );
            });
        }
    });
}

#[test]
fn only_passing_failures_are_retried() {
    let cases: [(MakeReply, Purpose, usize); 6] = [
        (|| error(503, "busy"), Purpose::Passage, 2),
        (
            || Reply::bytes(200, b"{\"data\": []}").broken_off(),
            Purpose::Passage,
            2,
        ),
        (
            || Reply::json(429, json!({ "error": { "code": "insufficient_quota" } })),
            Purpose::Passage,
            1,
        ),
        (
            || error(429, "busy").header("retry-after", "3600"),
            Purpose::Passage,
            1,
        ),
        (
            || error(429, "busy").header("retry-after", "3"),
            Purpose::Query,
            1,
        ),
        (
            || error(307, "moved").header("location", "/elsewhere"),
            Purpose::Passage,
            1,
        ),
    ];
    for (case, (reply, purpose, attempts)) in cases.into_iter().enumerate() {
        let mock = Mock::start(move |_| reply());
        assert!(
            matches!(
                client(&mock).embed(&["a"], purpose),
                Err(EmbedError::Unavailable(_))
            ),
            "case {case}"
        );
        assert_eq!(mock.requests().len(), attempts, "case {case}");
    }
    assert!(
        unavailable(&OpenAiEmbedder::new(&stopped_server(), "m", options()))
            .contains("cannot be reached")
    );
}

#[test]
fn a_query_gives_up_before_the_timeout_for_passages() {
    let mock = Mock::start(|request| {
        std::thread::sleep(Duration::from_secs(20));
        openai(request)
    });
    assert!(unavailable(&client(&mock)).contains("did not answer in time"));
}

#[test]
fn wrong_replies_are_caught() {
    for (data, expected) in [
        (json!([{ "embedding": [1] }]), "1 vectors for 2 texts"),
        (
            json!([{ "embedding": [1] }, { "embedding": [1, 2] }]),
            "2 dimensions instead of 1",
        ),
        (json!([{ "embedding": [] }, { "embedding": [] }]), "empty"),
        (
            json!([{ "index": 1, "embedding": [1] }, { "index": 1, "embedding": [2] }]),
            "indexes",
        ),
        (json!("<html>"), "unexpected reply"),
    ] {
        let mock = Mock::start(move |_| Reply::json(200, json!({ "data": data })));
        let result = client(&mock).embed(&["a", "b"], Purpose::Passage);
        assert!(
            matches!(&result, Err(EmbedError::Unavailable(message)) if message.contains(expected)),
            "{result:?}"
        );
    }
    let mock = Mock::start(|request| {
        Reply::json(
            200,
            json!({ "data": [{ "embedding": vec![1; request.number + 1] }] }),
        )
    });
    let embedder = client(&mock);
    embedder.embed(&["a"], Purpose::Passage).unwrap();
    assert!(unavailable(&embedder).contains("2 dimensions instead of 1"));
}

#[test]
fn a_model_gets_the_prefixes_that_it_was_trained_with() {
    for (model, query, passage, id) in [
        (
            "nomic-embed-text:v1.5",
            "search_query: tea",
            "search_document: tea",
            "openai:nomic-embed-text:v1.5+prefix",
        ),
        (
            "google/EmbeddingGemma-300m",
            "task: search result | query: tea",
            "title: none | text: tea",
            "openai:google/EmbeddingGemma-300m+prefix",
        ),
        (
            "snowflake-arctic-embed2",
            "query: tea",
            "tea",
            "openai:snowflake-arctic-embed2",
        ),
        ("small", "tea", "tea", "openai:small"),
    ] {
        let mock = Mock::start(openai);
        let embedder = OpenAiEmbedder::new(&mock.url, model, options());
        embedder.embed(&["tea"], Purpose::Query).unwrap();
        embedder.embed(&["tea"], Purpose::Passage).unwrap();
        let requests = mock.requests();
        assert_eq!(
            (
                inputs(&requests[0])[0],
                inputs(&requests[1])[0],
                embedder.id()
            ),
            (query, passage, id)
        );
    }
}

#[test]
fn geminis_second_model_gets_its_task_in_the_text() {
    let mock = Mock::start(|_| Reply::json(200, json!({ "embeddings": [{ "values": [1.0] }] })));
    let embedder = GeminiEmbedder::new(&mock.url, "gemini-embedding-2", options());
    embedder.embed(&["tea"], Purpose::Passage).unwrap();
    let content = json!({ "parts": [{ "text": "title: none | text: tea" }] });
    assert_eq!(
        mock.requests()[0].json["requests"],
        json!([{ "model": "models/gemini-embedding-2", "content": content }])
    );
}

#[test]
fn only_azure_gets_the_key_in_its_own_header() {
    let mock = Mock::start(openai);
    let azure = format!(
        "{}/openai/deployments/small?api-version=2024-10-21",
        mock.url
    );
    for url in [&azure, &mock.url] {
        OpenAiEmbedder::new(url, "small", options())
            .embed(&["1"], Purpose::Query)
            .unwrap();
    }
    let requests = mock.requests();
    assert_eq!(
        requests[0].path,
        "/openai/deployments/small/embeddings?api-version=2024-10-21"
    );
    assert_eq!(requests[0].headers["api-key"], KEY);
    assert!(!requests[1].headers.contains_key("api-key"));
}

//! Every route in the OpenAPI document, with requests made from its schemas. A new route falls under these tests.

use heirloom::{Access, Remember};
use heirloom_testkit::{Client, Reply, WordEmbedder, said};
use serde_json::{Map, Value, json};

use crate::support::Running;

/// The routes that touch no memory. Any other must ask for a token.
const PUBLIC: [&str; 4] = ["/health", "/metrics", "/openapi.json", "/ready"];
/// Is in the other space's memories, and in no request.
const PRIVATE_WORD: &str = "quillwort";
const DEEPEST: usize = 4;

struct Route {
    method: String,
    path: String,
    access: Option<Access>,
    operation: Value,
    document: Value,
}

struct Call {
    method: String,
    path: String,
    body: String,
}

impl Call {
    fn by(&self, client: &Client) -> Reply {
        client.send(&self.method, &self.path, self.body.as_bytes())
    }
}

impl std::fmt::Display for Call {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} {} {}", self.method, self.path, self.body)
    }
}

fn routes(server: &Running) -> Vec<Route> {
    let document = server.anyone.get("/openapi.json").ok();
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        routes.extend(
            methods
                .as_object()
                .unwrap()
                .iter()
                .map(|(method, operation)| Route {
                    method: method.to_uppercase(),
                    path: path.clone(),
                    access: serde_json::from_value(operation["x-access"].clone()).unwrap(),
                    operation: operation.clone(),
                    document: document.clone(),
                }),
        );
    }
    assert!(routes.len() > 25, "the document lost its routes");
    routes
}

impl Route {
    fn is_in_space(&self) -> bool {
        self.path.contains("{space}")
    }

    /// A request with only what is required, and one for each other field, with `word` wherever text can stand.
    fn calls(&self, space: &str, word: &str) -> Vec<Call> {
        let fill = |part| match part {
            "{space}" => space,
            _ if part.starts_with('{') => word,
            _ => part,
        };
        let path = self.path.split('/').map(fill).collect::<Vec<_>>().join("/");
        let call = |path: String, body: String| Call {
            method: self.method.clone(),
            path,
            body,
        };
        let mut calls = match self.operation["requestBody"]["content"].get("application/json") {
            Some(content) => self
                .values(&content["schema"], word, 0)
                .iter()
                .map(|body| call(path.clone(), body.to_string()))
                .collect(),
            None if self.method == "POST" => vec![call(
                path.clone(),
                json!({ "id": word, "text": word }).to_string(),
            )],
            None => vec![call(path.clone(), String::new())],
        };
        for parameter in self.operation["parameters"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["in"] == "query")
        {
            let value = self.values(&parameter["schema"], word, 0).remove(0);
            let value = value.get(0).unwrap_or(&value).to_string().replace('"', "");
            calls.push(call(
                format!("{path}?{}={value}", parameter["name"].as_str().unwrap()),
                String::new(),
            ));
        }
        calls
    }

    /// Some values that fit the schema, the plainest first.
    fn values(&self, schema: &Value, word: &str, depth: usize) -> Vec<Value> {
        if let Some(pointer) = schema["$ref"].as_str() {
            return self.values(self.document.pointer(&pointer[1..]).unwrap(), word, depth);
        }
        if let Some(choices) = ["oneOf", "anyOf", "allOf"]
            .iter()
            .find_map(|key| schema[key].as_array())
        {
            let choices = choices.iter().filter(|choice| choice["type"] != "null");
            return choices
                .flat_map(|choice| self.values(choice, word, depth))
                .collect();
        }
        if let Some(words) = schema["enum"].as_array() {
            return words.clone();
        }
        match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
            Some("string") if schema["format"] == "date-time" => {
                vec![json!("2026-03-02T00:00:00Z")]
            }
            Some("boolean") => vec![json!(true)],
            Some("integer" | "number") => {
                vec![json!(schema["minimum"].as_u64().unwrap_or(1).max(1))]
            }
            Some("array") => self
                .values(&schema["items"], word, depth)
                .into_iter()
                .map(|item| json!([item]))
                .collect(),
            Some("object") => self.objects(schema, word, depth),
            _ => vec![json!(word)],
        }
    }

    fn objects(&self, schema: &Value, word: &str, depth: usize) -> Vec<Value> {
        let fields = if depth < DEEPEST {
            schema["properties"].as_object()
        } else {
            None
        };
        let fields: Vec<_> = fields
            .into_iter()
            .flatten()
            .map(|(name, field)| (name, self.values(field, word, depth + 1)))
            .collect();
        let is_required = |name: &str| {
            schema["required"]
                .as_array()
                .is_some_and(|names| names.contains(&json!(name)))
        };
        let required = fields.iter().filter(|(name, _)| is_required(name));
        let plain: Map<_, _> = required
            .map(|(name, values)| (name.to_string(), values[0].clone()))
            .collect();
        let mut objects = vec![Value::Object(plain.clone())];
        for (name, values) in fields {
            for value in values.into_iter().skip(is_required(name).into()) {
                objects.push(heirloom_testkit::with(
                    Value::Object(plain.clone()),
                    |object| object[name] = value,
                ));
            }
        }
        objects
    }
}

/// Fills the space `theirs`, and returns the words that might reach it: its name, its ids and what it is about.
fn fill_theirs(server: &Running) -> Vec<String> {
    let space = server.engine.space("theirs").unwrap();
    let message = space
        .record(&[said(
            "pond",
            "pond",
            &format!("I planted {PRIVATE_WORD} in the pond."),
        )])
        .unwrap();
    let fact = space
        .remember(&Remember::new(format!(
            "The pond's {PRIVATE_WORD} needs shade."
        )))
        .unwrap();
    space.sleep(&Default::default()).unwrap();
    vec![
        "theirs".into(),
        "pond".into(),
        message.ids[0].unwrap().to_string(),
        fact.id.to_string(),
    ]
}

#[test]
fn every_route_that_touches_memory_asks_for_a_live_token() {
    let server = Running::new();
    let words = fill_theirs(&server);
    let revoked = server.owner();
    server
        .engine
        .revoke_token(&server.engine.tokens().unwrap()[0].id)
        .unwrap();
    let before = server.exported("theirs");
    for route in routes(&server) {
        assert_eq!(
            route.access.is_none(),
            PUBLIC.contains(&&*route.path),
            "{}",
            route.path
        );
        let call = route.calls("theirs", &words[2]).remove(0);
        for stranger in [
            &server.anyone,
            &revoked,
            &server.anyone.with_token("heirloom_made_up"),
        ] {
            let reply = call.by(stranger);
            assert_eq!(
                reply.status,
                if route.access.is_some() { 401 } else { 200 },
                "{call}"
            );
            assert!(
                !reply.text.contains(PRIVATE_WORD) && !reply.text.contains("theirs"),
                "{call}"
            );
        }
    }
    assert_eq!(server.exported("theirs"), before);
}

#[test]
fn a_token_for_one_space_neither_sees_nor_changes_another() {
    let server = Running::with(Some(WordEmbedder::new("words")), |_| {});
    let words = fill_theirs(&server);
    let admin = server.holder("mallory", Access::Admin, &["mine"]);
    let before = (server.exported("theirs"), server.engine.tokens().unwrap());
    for route in routes(&server) {
        if route.is_in_space() {
            for space in ["theirs", "Mine", "mine%2F..%2Ftheirs", "absent"] {
                let call = route.calls(space, &words[2]).remove(0);
                assert_eq!(call.by(&admin).refusal(), (403, "forbidden"), "{call}");
            }
        }
        // The route runs in the token's own space, with the other's name and ids in every field.
        server
            .engine
            .space("mine")
            .unwrap()
            .record(&[said("own", "own", "Nothing of note.")])
            .unwrap();
        for call in words.iter().flat_map(|word| route.calls("mine", word)) {
            let reply = call.by(&admin);
            assert!(
                reply.status < 500 && !reply.text.contains(PRIVATE_WORD),
                "{call}: {}",
                reply.text
            );
            assert!(
                route.is_in_space() || !reply.text.contains("theirs"),
                "{call}: {}",
                reply.text
            );
        }
        assert_eq!(
            (server.exported("theirs"), server.engine.tokens().unwrap()),
            before,
            "{}",
            route.path
        );
        assert!(
            !server.exported("mine").contains(PRIVATE_WORD),
            "{}",
            route.path
        );
    }
}

#[test]
fn a_read_token_changes_nothing_but_reinforcement() {
    let server = Running::with(Some(WordEmbedder::new("words")), |_| {});
    let words = fill_theirs(&server);
    let reader = server.holder("rita", Access::Read, &["theirs", "pond"]);
    let contents = || {
        let lines = server.exported("theirs");
        let lines = lines
            .lines()
            .map(|line| serde_json::from_str::<Map<String, Value>>(line).unwrap());
        let is_reinforcement = |name: &str| name.contains("recall") || name.contains("inject");
        let lines = lines.map(|line| {
            line.into_iter()
                .filter(|(name, _)| !is_reinforcement(name))
                .collect()
        });
        (
            lines.collect::<Vec<Map<_, _>>>(),
            server.engine.spaces().unwrap(),
            server.engine.tokens().unwrap(),
        )
    };
    let (before, mut was_shown) = (contents(), 0);
    for route in routes(&server) {
        for call in words.iter().flat_map(|word| route.calls("theirs", word)) {
            let reply = call.by(&reader);
            assert_eq!(
                reply.status == 403,
                route.access > Some(Access::Read),
                "{call}: {}",
                reply.text
            );
            was_shown += usize::from(reply.text.contains(PRIVATE_WORD));
        }
        assert_eq!(contents(), before, "{}", route.path);
    }
    assert!(was_shown > 20, "the requests are too poor to show a leak");
}

#[test]
fn a_write_token_destroys_nothing_and_signs_all_that_it_adds() {
    let server = Running::new();
    let words = fill_theirs(&server);
    let writer = server.holder("wanda", Access::Write, &["theirs"]);
    let memories = || {
        let lines = server.exported("theirs");
        let lines = lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines
            .filter(|line| line["text"].is_string())
            .collect::<Vec<_>>()
    };
    let before = memories();
    for route in routes(&server) {
        for call in words[1..3]
            .iter()
            .flat_map(|word| route.calls("theirs", word))
        {
            assert_eq!(
                call.by(&writer).status == 403,
                route.access == Some(Access::Admin),
                "{call}"
            );
        }
    }
    let (old, new): (Vec<_>, Vec<_>) = memories()
        .into_iter()
        .partition(|memory| before.iter().any(|known| known["id"] == memory["id"]));
    assert_eq!(old.len(), before.len());
    assert!(new.len() > 3);
    for memory in &new {
        // Her recalls may promote another's message to a fact, which stays that person's.
        let source = before
            .iter()
            .find(|known| known["id"] == memory["fact"]["sources"][0]);
        assert_eq!(
            memory["author"].as_str(),
            source.map_or(Some("wanda"), |source| source["author"].as_str())
        );
    }
    let events: Vec<&Value> = old
        .iter()
        .flat_map(|memory| memory["events"].as_array().unwrap())
        .collect();
    assert!(events.iter().any(|event| event["action"] == "forgotten"));
    assert!(
        events
            .iter()
            .filter(|event| event["action"] == "forgotten")
            .all(|event| event["by"] == "wanda")
    );
}

#[test]
fn no_route_fails_on_text_that_a_database_cannot_hold() {
    let server = Running::new();
    let owner = server.owner();
    for route in routes(&server) {
        fill_theirs(&server);
        let words = if route.method == "POST" {
            ["pond\0", "'\"%\\"]
        } else {
            ["pond%00", "%27%22%25%5C"]
        };
        for call in words.iter().flat_map(|word| route.calls("theirs", word)) {
            let reply = call.by(&owner);
            assert!(reply.status < 500, "{call}: {}", reply.text);
        }
    }
}

#[test]
fn no_route_answers_a_page_on_another_origin() {
    let server = Running::new();
    let words = fill_theirs(&server);
    for route in routes(&server) {
        let call = route.calls("theirs", &words[2]).remove(0);
        for (name, value) in [("origin", "https://shop.example"), ("host", "shop.example")] {
            assert_eq!(
                call.by(&server.anyone.with_header(name, value)).refusal(),
                (403, "forbidden"),
                "{call}"
            );
        }
    }
}

#[test]
fn the_document_has_every_schema_that_it_names() {
    let server = Running::new();
    let reply = server.anyone.get("/openapi.json");
    for rest in reply.text.split(r##""$ref":"#"##).skip(1) {
        let pointer = rest.split('"').next().unwrap();
        assert!(reply.json.pointer(pointer).is_some(), "{pointer}");
    }
    let ids: Vec<String> = routes(&server)
        .iter()
        .map(|route| route.operation["operationId"].to_string())
        .collect();
    assert_eq!(
        ids.iter().collect::<std::collections::HashSet<_>>().len(),
        ids.len()
    );
}

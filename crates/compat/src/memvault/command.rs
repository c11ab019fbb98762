//! `memvault`, which prints the server's reply as it is.

use std::process::ExitCode;
use std::time::Duration;

use heirloom::{Error, ErrorCode, Result};
use heirloom_agents::environment::variable;
use serde_json::{Value, json};
use ureq::http::Method;

use crate::commands::{Host, client, finish};

const TIMEOUT: Duration = Duration::from_secs(300);
const HELP: &str = "\
memvault: MemVault's commands, answered by Heirloom

Usage:
  memvault memorize-text USER MESSAGE [REPLY]
  memvault memorize USER FILE        FILE is a JSON array of messages
  memvault retrieve USER QUERY
  memvault decay [USER]
  memvault stats [USER]
  memvault categories [USER]
  memvault health

MEMVAULT_URL names the server (http://localhost:8002). `heirloom serve --as memvault` starts one.";

pub fn main(words: Vec<String>, _: &dyn Host) -> ExitCode {
    finish(run(&words).map(|text| vec![text]), "")
}

fn run(words: &[String]) -> Result<String> {
    let word = |at: usize| {
        words
            .get(at)
            .map(|word| word.trim())
            .filter(|word| !word.is_empty())
    };
    let needed = |usage| {
        word(2)
            .ok_or_else(|| Error::new(ErrorCode::InvalidInput, format!("Usage: memvault {usage}")))
    };
    let user = word(1).unwrap_or("default");
    let memorize = |conversation: Value| {
        let body = json!({ "conversation": conversation, "user_id": user });
        (Method::POST, "memorize".into(), Some(body))
    };
    let for_user = |route| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("{route}?{}", query.append_pair("user_id", user).finish())
    };
    let (method, path, body): (Method, String, Option<Value>) = match word(0).unwrap_or_default() {
        "memorize" => memorize(conversation(needed("memorize USER FILE")?)?),
        "memorize-text" => {
            let message = needed("memorize-text USER MESSAGE [REPLY]")?;
            let mut messages = vec![json!({ "role": "user", "content": message })];
            if let Some(reply) = word(3) {
                messages.push(json!({ "role": "assistant", "content": reply }));
            }
            memorize(messages.into())
        }
        "retrieve" => (
            Method::POST,
            "retrieve".into(),
            Some(json!({ "query": needed("retrieve USER QUERY")?, "user_id": user })),
        ),
        "decay" => (Method::POST, for_user("decay"), None),
        route @ ("stats" | "categories") => (Method::GET, for_user(route), None),
        "health" => (Method::GET, "health".into(), None),
        _ => return Ok(HELP.into()),
    };
    let server = variable("MEMVAULT_URL").unwrap_or("http://localhost:8002".into());
    let url = format!("{}/{path}", server.trim_end_matches('/'));
    let (_status, reply) = client::send(method, &url, body.as_ref(), TIMEOUT)?;
    Ok(reply)
}

fn conversation(file: &str) -> Result<Value> {
    let fault = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorCode::InvalidInput,
            format!("cannot read {file}: {cause}"),
        )
    };
    let bytes = std::fs::read(file).map_err(|cause| fault(&cause))?;
    let text = heirloom::encoding::decode(&bytes).ok_or_else(|| fault(&"it is not UTF-8"))?;
    serde_json::from_str(&text).map_err(|cause| fault(&cause))
}

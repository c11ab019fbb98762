//! Reading a request, with errors that name the faulty field.

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use heirloom::{ChatMessages, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::Failure;

/// The length to which an error truncates the input that it quotes.
const QUOTED_CHARACTERS: usize = 300;

/// The values in a route's path, decoded.
pub(super) struct InPath(RawPathParams);

impl InPath {
    pub fn get(&self, name: &str) -> &str {
        self.all()
            .find(|(key, _)| *key == name)
            .map_or("", |(_, value)| value)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter()
    }
}

impl<S: Send + Sync> FromRequestParts<S> for InPath {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let values = RawPathParams::from_request_parts(parts, state).await;
        values
            .map(Self)
            .map_err(|_| Error::invalid("path", "is not UTF-8 once it is decoded").into())
    }
}

/// A body as `T`.
pub(crate) fn parse<T: Serialize + DeserializeOwned>(body: &[u8]) -> Result<T> {
    convert(object(body)?)
}

/// Parses a body as a JSON object, regardless of its content type. An empty body is an empty object.
pub(super) fn object(body: &[u8]) -> Result<Map<String, Value>> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    if matches!(body, b"" | b"\n" | b"\r\n") {
        return Ok(Map::new());
    }
    match serde_json::from_slice(body) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err(Error::invalid("body", "must be a JSON object")),
        Err(cause) => {
            // Tracking the path to an error is slow, so it is done only after parsing has failed.
            let tracked = serde_path_to_error::deserialize::<_, Value>(
                &mut serde_json::Deserializer::from_slice(body),
            );
            let place = tracked
                .err()
                .map(|error| error.path().to_string())
                .unwrap_or_default();
            let place = place.trim_end_matches(['?', '.']);
            Err(fault_in(
                if place.is_empty() { "body" } else { place },
                format_args!("is not valid JSON: {cause}"),
            ))
        }
    }
}

pub(crate) fn convert<T: Serialize + DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    let given = Value::Object(fields);
    let request: T = serde_path_to_error::deserialize(&given).map_err(|error| {
        let place = error.path().to_string();
        let cause = error.inner().to_string();
        match cause
            .strip_prefix("missing field `")
            .and_then(|rest| rest.strip_suffix('`'))
        {
            Some(name) => fault_in(
                format!("{place}.{name}").trim_start_matches('.'),
                "is missing",
            ),
            None => fault_in(
                if place == "." { "body" } else { &place },
                format_args!("is not usable: {cause}"),
            ),
        }
    })?;
    match find_shape_mismatch(&given, &serde_json::to_value(&request).unwrap_or_default()) {
        Some(place) => Err(fault_in(
            place.trim_start_matches('.'),
            "has the wrong type",
        )),
        None => Ok(request),
    }
}

/// Serde accepts a list for a struct and an object for an enum. This finds such a field by comparing the input with the
/// parsed request, serialized again.
fn find_shape_mismatch(given: &Value, understood: &Value) -> Option<String> {
    match (given, understood) {
        (Value::Array(_), Value::Object(_)) | (Value::Object(_), Value::String(_)) => {
            Some(String::new())
        }
        (Value::Object(fields), _) => fields.iter().find_map(|(name, value)| {
            Some(format!(
                ".{name}{}",
                find_shape_mismatch(value, &understood[name])?
            ))
        }),
        (Value::Array(values), _) => {
            let mut values = values.iter().enumerate();
            values.find_map(|(at, value)| {
                find_shape_mismatch(value, &understood[at]).map(|rest| format!("[{at}]{rest}"))
            })
        }
        _ => None,
    }
}

/// The body of `POST /messages`. The engine reads the messages, so they are not copied or checked here.
pub(super) fn chat(body: &[u8]) -> Result<ChatMessages> {
    let mut fields = object(body)?;
    let messages = match fields.insert("messages".into(), Value::Array(Vec::new())) {
        Some(Value::Array(messages)) => messages,
        Some(_) => {
            return Err(Error::invalid("messages", "must be a list")
                .with_hint("to store one statement, use `remember`"));
        }
        None => {
            return Err(Error::invalid("messages", "is missing")
                .with_hint(r#"send {"messages": [{"text": "…"}]}"#));
        }
    };
    let mut chat: ChatMessages = convert(fields)?;
    chat.messages = messages;
    Ok(chat)
}

fn fault_in(field: &str, fault: impl ToString) -> Error {
    Error::invalid(
        &format!("{field:.QUOTED_CHARACTERS$}"),
        format!("{:.QUOTED_CHARACTERS$}", fault.to_string()),
    )
}

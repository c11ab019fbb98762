//! Parses a request's fields as leniently as MemVault and EverMemOS do, and reports errors in their format.

use axum::http::{StatusCode, Uri};
use axum::response::Response;
use heirloom::Error;
use heirloom_server::extension::Failure;
use serde_json::{Map, Value, json};

pub(crate) enum Refusal {
    /// The request does not fit the schema.
    Invalid {
        kind: &'static str,
        place: Vec<Value>,
        message: String,
        input: Value,
    },
    Other(Failure),
}

impl Refusal {
    pub fn reply(self, other: impl FnOnce(Failure) -> Response) -> Response {
        match self {
            Self::Other(failure) => other(failure),
            Self::Invalid {
                kind,
                place,
                message,
                input,
            } => {
                let failure = Failure::from(Error::invalid("body", &message))
                    .with_status(StatusCode::UNPROCESSABLE_ENTITY);
                failure
                    .reply_with(json!({ "detail": [{ "type": kind, "loc": place, "msg": message, "input": input }] }))
            }
        }
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error.into())
    }
}

type Result<T> = std::result::Result<T, Refusal>;

pub(crate) struct Fields {
    /// The path of these fields within the request.
    place: Vec<Value>,
    pub values: Map<String, Value>,
}

impl Fields {
    /// A repeated key gives a list.
    pub fn of_query(uri: &Uri) -> Self {
        let mut values = Map::new();
        for (key, value) in form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()) {
            let slot = values
                .entry(key.trim_end_matches("[]"))
                .or_insert(Value::Null);
            match slot {
                Value::Null => *slot = value.into(),
                Value::Array(list) => list.push(value.into()),
                _ => *slot = json!([slot.take(), value]),
            }
        }
        Self {
            place: vec!["query".into()],
            values,
        }
    }

    /// An empty body has no fields.
    pub fn of_body(body: &[u8]) -> Result<Self> {
        let place = vec!["body".into()];
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        if body.trim_ascii().is_empty() {
            return Self::at(place, json!({}));
        }
        match serde_json::from_slice(body) {
            Ok(value) => Self::at(place, value),
            Err(cause) => Err(Refusal::Invalid {
                kind: "json_invalid",
                place,
                message: format!("invalid JSON: {cause}"),
                input: json!({}),
            }),
        }
    }

    fn at(place: Vec<Value>, value: Value) -> Result<Self> {
        match value {
            Value::Object(values) => Ok(Self { place, values }),
            input => Err(Refusal::Invalid {
                kind: "dict_type",
                place,
                message: "it must be an object".into(),
                input,
            }),
        }
    }

    pub fn fault(&self, name: &str, kind: &'static str, message: impl Into<String>) -> Refusal {
        let input = self
            .values
            .get(name)
            .cloned()
            .unwrap_or_else(|| self.values.clone().into());
        Refusal::Invalid {
            kind,
            place: [&self.place[..], &[name.into()]].concat(),
            message: message.into(),
            input,
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.read(name, "string_type", "a string", |value| {
            value.as_str().map(Into::into)
        })
    }

    pub fn required_text(&self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| self.missing(name))
    }

    /// The text of a message: a string, an object with `text`, or a list of those. Null, pictures and the like give none.
    pub fn content(&self, name: &str) -> Result<String> {
        fn text_of(part: &Value) -> Option<&str> {
            let inner = part.get("text").or(part.get("content"));
            part.as_str().or_else(|| inner?.as_str())
        }
        let joined = |content: &Value| match content {
            Value::Array(parts) => {
                let texts: Vec<&str> = parts.iter().filter_map(text_of).collect();
                Some(texts.join("\n"))
            }
            Value::String(_) | Value::Object(_) => {
                Some(text_of(content).unwrap_or_default().to_owned())
            }
            _ => None,
        };
        let text = self.read(name, "string_type", "a string, an object or a list", joined)?;
        Ok(text.unwrap_or_default())
    }

    /// Those of these fields that are given.
    pub fn pick(&self, names: &[&str]) -> Map<String, Value> {
        let given = self
            .values
            .iter()
            .filter(|(name, value)| names.contains(&name.as_str()) && !value.is_null());
        given
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.read(name, "float_parsing", "a number", number)
    }

    pub fn integer(&self, name: &str) -> Result<Option<i64>> {
        self.read(name, "int_parsing", "an integer", |value| {
            number(value).filter(|n| n.fract() == 0.0).map(|n| n as i64)
        })
    }

    pub fn objects(&self, name: &str) -> Result<Vec<Self>> {
        let list = self.read(name, "list_type", "a list", |value| {
            value.as_array().cloned()
        })?;
        let one = |(index, value): (usize, Value)| {
            let place = [&self.place[..], &[name.into(), index.into()]].concat();
            Self::at(place, value)
        };
        list.ok_or_else(|| self.missing(name))?
            .into_iter()
            .enumerate()
            .map(one)
            .collect()
    }

    fn missing(&self, name: &str) -> Refusal {
        self.fault(name, "missing", "Field required")
    }

    fn read<T>(
        &self,
        name: &str,
        kind: &'static str,
        expected: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let given = self.values.get(name).filter(|value| !value.is_null());
        given
            .map(|value| {
                convert(value)
                    .ok_or_else(|| self.fault(name, kind, format!("`{name}` must be {expected}")))
            })
            .transpose()
    }
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| number.is_finite())
}

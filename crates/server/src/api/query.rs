//! Maps a request's fields to a query string. The fields of its `filter` become top-level parameters.

use heirloom::{Error, Filter};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::document::schema_of;
use crate::error::Result;

/// Its conditions are written as `metadata[KEY]=VALUE`.
const METADATA: &str = "metadata";

pub(super) struct Parameters(Vec<Parameter>);

struct Parameter {
    name: String,
    schema: Value,
    is_required: bool,
    is_in_filter: bool,
}

impl Parameters {
    pub fn of<T: ToSchema>() -> Self {
        let mut parameters = fields(&schema_of::<T>(), false);
        if let Some(at) = parameters
            .iter()
            .position(|parameter| parameter.name == "filter")
        {
            parameters.splice(at..=at, fields(&schema_of::<Filter>(), true));
        }
        Self(parameters)
    }

    /// As OpenAPI's parameter objects.
    pub fn described(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Value> {
        self.0.iter().filter(move |parameter| wanted(&parameter.name)).map(|parameter| {
            let mut described =
                json!({ "name": parameter.name, "in": "query", "required": parameter.is_required, "schema": parameter.schema });
            if parameter.name == METADATA {
                described["style"] = "deepObject".into();
                described["explode"] = true.into();
            }
            described
        })
    }

    /// The JSON that a POST would have sent. A list is given by repeating its name.
    pub fn read(&self, query: &str) -> Result<Map<String, Value>> {
        let mut request = Map::new();
        let mut filter = Map::new();
        for (name, text) in form_urlencoded::parse(query.as_bytes()) {
            let (name, key) = match name.strip_suffix(']').and_then(|it| it.split_once('[')) {
                Some((METADATA, key)) => (METADATA, Some(key)),
                _ => (&*name, None),
            };
            let parameter = self.find(name)?;
            let fields = if parameter.is_in_filter {
                &mut filter
            } else {
                &mut request
            };
            if let Some(key) = key {
                let metadata = fields.entry(name).or_insert_with(|| json!({}));
                let slot = metadata
                    .as_object_mut()
                    .map(|it| it.entry(key).or_insert(json!([])));
                if let Some(Value::Array(values)) = slot {
                    values.push(text.into());
                }
                continue;
            }
            match (
                parameter.schema["type"].as_str(),
                fields.entry(name).or_insert(Value::Null),
            ) {
                (_, Value::Array(values)) => values.push(text.into()),
                (Some("array"), slot) => *slot = json!([text]),
                (Some("boolean" | "integer" | "number"), slot @ Value::Null) => {
                    // A value that does not parse stays a string, so that it gets the usual error for a wrong type.
                    let value = text.to_ascii_lowercase().parse().ok();
                    *slot = value
                        .filter(|value: &Value| value.is_number() || value.is_boolean())
                        .unwrap_or(text.into());
                }
                (_, slot @ Value::Null) => *slot = text.into(),
                _ => return Err(Error::invalid(name, "is given twice").into()),
            }
        }
        request.extend((!filter.is_empty()).then(|| ("filter".into(), filter.into())));
        Ok(request)
    }

    fn find(&self, name: &str) -> Result<&Parameter, Error> {
        self.0
            .iter()
            .find(|parameter| parameter.name == name)
            .ok_or_else(|| {
                let names: Vec<&str> = self.0.iter().map(|parameter| &*parameter.name).collect();
                let hint = if names.is_empty() {
                    "it takes none".into()
                } else {
                    format!("it takes {}", names.join(", "))
                };
                Error::invalid(&format!("{name:.100}"), "is not a parameter of this route")
                    .with_hint(hint)
            })
    }
}

fn fields(schema: &Value, is_in_filter: bool) -> Vec<Parameter> {
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&name.into()))
    };
    let parameter = |(name, schema): (&String, &Value)| Parameter {
        name: name.clone(),
        schema: without_null(schema.clone()),
        is_required: is_required(name),
        is_in_filter,
    };
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(parameter)
        .collect()
}

/// A query string has no null: a parameter is left out instead.
fn without_null(mut schema: Value) -> Value {
    let choice = schema["oneOf"]
        .as_array()
        .and_then(|choices| choices.iter().find(|choice| choice["type"] != "null"));
    if let Some(choice) = choice {
        return choice.clone();
    }
    if let Some(kind) = schema["type"]
        .as_array()
        .and_then(|kinds| kinds.iter().find(|kind| *kind != "null"))
        .cloned()
    {
        schema["type"] = kind;
    }
    if let Some(fields) = schema.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    schema
}

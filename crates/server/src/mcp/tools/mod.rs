//! The tools. To add one, write a struct of its arguments that implements `Tool`, and list it in `all`.

mod conversation;
mod notebook;
mod reading;
mod writing;

use heirloom::{Access, Error, Filter, Memory, Result, Time};
use heirloom_language::text::wrapper;
use rmcp::model::{JsonObject, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use rmcp::schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Workspace;
use crate::api::input;

/// A message may have a megabyte, and a model's context is dear.
const SHOWN_CHARACTERS: usize = 2_000;
/// The one tool that is listed only where it has something to work on.
pub(super) const NOTEBOOK: &str = "notebook";

pub(super) fn all() -> Vec<Entry> {
    vec![
        Entry::of::<reading::Recall>(),
        Entry::of::<conversation::Conversation>(),
        Entry::of::<writing::Remember>(),
        Entry::of::<writing::Forget>(),
        Entry::of::<reading::History>(),
        Entry::of::<writing::Settle>(),
        Entry::of::<reading::Profile>(),
        Entry::of::<reading::Graph>(),
        Entry::of::<notebook::Notebook>(),
    ]
}

/// The doc comments of the struct and its fields are what the model reads.
trait Tool: Serialize + DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const EFFECT: Effect;

    /// The answer is a JSON object, with stored text only in its values.
    fn run(self, workspace: &Workspace) -> Result<Value>;
}

#[derive(PartialEq)]
enum Effect {
    Reads,
    Adds,
    /// Takes memories out of sight, so hosts should ask first.
    Hides,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub access: Access,
    pub describe: fn() -> rmcp::model::Tool,
    pub run: fn(JsonObject, &Workspace) -> Result<Value>,
}

impl Entry {
    fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            access: if T::EFFECT == Effect::Reads {
                Access::Read
            } else {
                Access::Write
            },
            describe: describe::<T>,
            run: |mut arguments, workspace| {
                // Models often send null for an argument that they leave out.
                arguments.retain(|_, value| !value.is_null());
                let mut answer = input::convert::<T>(arguments)?.run(workspace)?;
                wrapper::strip_invisible_json(&mut answer);
                Ok(answer)
            },
        }
    }
}

fn describe<T: Tool>() -> rmcp::model::Tool {
    let root = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let mut schema = root
        .into_root_schema_for::<T>()
        .as_object()
        .cloned()
        .unwrap_or_default();
    let description = schema
        .remove("description")
        .and_then(|text| Some(text.as_str()?.replace('\n', " ")));
    schema.retain(|key, _| key != "title" && key != "$schema");
    let properties = schema
        .entry("properties")
        .or_insert_with(|| json!({}))
        .as_object_mut();
    properties
        .into_iter()
        .flat_map(|all| all.values_mut())
        .filter_map(Value::as_object_mut)
        .for_each(simplify);
    let hints = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::Reads)
        .destructive(T::EFFECT == Effect::Hides)
        .open_world(false);
    rmcp::model::Tool::new(T::NAME, description.unwrap_or_default(), schema).with_annotations(hints)
}

/// Some models' APIs refuse a list of types, and formats that they do not know.
fn simplify(property: &mut JsonObject) {
    property.retain(|key, value| key != "format" && !value.is_null());
    if let Some(first) = property.get("type").and_then(|types| types.get(0)).cloned() {
        property.insert("type".into(), first);
    }
}

/// What a model needs of a memory.
fn shown(memory: &Memory) -> Value {
    let text = excerpt(&memory.text, SHOWN_CHARACTERS);
    let is_uncertain = memory.fact.as_ref().is_some_and(|fact| fact.is_uncertain());
    without_empty_fields(json!({
        "id": memory.id, "kind": memory.kind, "text": text, "time": memory.time, "role": memory.role,
        "speaker": memory.speaker, "status": memory.status, "valid_to": memory.valid_to,
        "forgotten_at": memory.forgotten_at, "uncertain": is_uncertain,
    }))
}

/// The start of a text.
fn excerpt(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A day without a time counts whole, at either end.
fn date_range(since: Option<&str>, until: Option<&str>) -> Result<Filter> {
    let time = |field, text: &str| {
        text.parse::<Time>()
            .map_err(|cause| Error::invalid(field, cause))
    };
    let mut filter = Filter::default();
    filter.since = since.map(|text| time("since", text)).transpose()?;
    if let Some(text) = until {
        let is_day = text.trim().len() == "2026-03-01".len() && text.contains('-');
        let end = if is_day {
            format!("{}T23:59:59.999999", text.trim())
        } else {
            text.to_owned()
        };
        filter.until = Some(time("until", &end)?);
    }
    Ok(filter)
}

/// The object without its null and false fields.
fn without_empty_fields(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    }
    object
}

fn with_warnings(mut answer: Value, mut warnings: Vec<String>) -> Value {
    warnings.dedup();
    if !warnings.is_empty() {
        answer["warnings"] = warnings.into();
    }
    answer
}

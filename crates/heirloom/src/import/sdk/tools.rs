//! Finds the calls of tools, and their results, wherever an SDK puts them.

use serde_json::Value;

use super::{Fields, Parts};
use crate::import::message::role_named;
use crate::{Error, Result, Role};

// Where the SDKs keep each part. The first that has a value counts.
const CALL_ID: &[&str] = &["call_id", "tool_call_id", "tool_use_id", "toolCallId", "id"];
const NAME: &[&str] = &["name", "toolName"];
const ARGUMENTS: &[&str] = &[
    "arguments",
    "args",
    "input",
    "action",
    "actions",
    "queries",
    "code",
    "operation",
];
const RESULT: &[&str] = &["content", "output", "outputs", "results", "result", "error"];

pub(super) struct ToolCall {
    /// Its result names it by this. A legacy function call has only its name.
    pub id: String,
    pub name: String,
    pub arguments: Value,
}

pub(super) struct ToolResult {
    pub call_id: String,
    pub tool: Option<String>,
    pub result: Value,
    pub has_failed: bool,
    /// It is a whole message, so it keeps that message's id.
    pub is_message: bool,
}

/// An item of the Responses API that is a call, a result or both. `None` for any other.
pub(super) fn of_item(kind: &str, fields: &Fields) -> Result<Option<Parts>> {
    let mut parts = Parts::default();
    if !add_block(kind, fields, &mut parts)? {
        return Ok(None);
    }
    // The caller may have added Heirloom's own fields.
    let mut own = fields.clone();
    own.retain(|key, _| ["thread", "agent", "time", "tags", "metadata"].contains(&key.as_str()));
    own.insert("content".into(), Value::Null);
    parts.message = super::fields::message_of(own)?;
    Ok(Some(parts))
}

/// Moves a message's calls and results from its fields to `parts`.
pub(super) fn take_from_message(fields: &mut Fields, parts: &mut Parts) -> Result<()> {
    let role = fields
        .get("role")
        .and_then(Value::as_str)
        .and_then(role_named);
    if let Some(Value::Array(blocks)) = fields.get_mut("content") {
        let mut rest = Vec::new();
        for (at, block) in std::mem::take(blocks).into_iter().enumerate() {
            let is_tools = match (&block, block["type"].as_str()) {
                (Value::Object(inner), Some(kind)) => {
                    add_block(kind, inner, parts).map_err(|error| error.inside("content", at))?
                }
                _ => false,
            };
            if !is_tools {
                rest.push(block);
            }
        }
        *blocks = rest;
    }
    take_listed_calls(fields, parts)?;

    // With `text` it is in Heirloom's own form, and is stored whole.
    if role == Some(Role::Tool) && !fields.contains_key("text") && parts.outcomes.is_empty() {
        let Some(result) = fields.insert("content".into(), Value::Null) else {
            return Err(Error::invalid("content", "is missing"));
        };
        let tool = text_in(fields, NAME);
        parts.outcomes.push(ToolResult {
            call_id: text_in(fields, &["tool_call_id", "name"]).unwrap_or_default(),
            tool,
            result,
            has_failed: has_failed(fields),
            is_message: true,
        });
        fields.retain(|key, _| !["name", "tool_call_id", "status"].contains(&key.as_str()));
    }
    Ok(())
}

fn take_listed_calls(fields: &mut Fields, parts: &mut Parts) -> Result<()> {
    let listed = match fields.remove("tool_calls") {
        Some(Value::Array(calls)) => Some(calls),
        Some(Value::Null) => Some(Vec::new()),
        Some(_) => return Err(Error::invalid("tool_calls", "must be a list")),
        None => None,
    };
    let legacy = fields.remove("function_call").filter(|it| !it.is_null());
    if (listed.is_some() || legacy.is_some()) && !fields.contains_key("text") {
        fields.entry("content").or_insert(Value::Null);
    }
    for (at, listed) in listed.into_iter().flatten().enumerate() {
        let call = listed_call(&listed).map_err(|error| error.inside("tool_calls", at))?;
        // LangChain lists the calls that are also blocks of the content.
        if !parts
            .calls
            .iter()
            .any(|known| known.id == call.id && known.name == call.name)
        {
            parts.calls.push(call);
        }
    }
    if let Some(legacy) = legacy {
        let call =
            listed_call(&legacy).map_err(|_| Error::invalid("function_call", "has no `name`"))?;
        parts.calls.push(call);
    }
    Ok(())
}

/// OpenAI nests the name and the arguments under `function` or `custom`, and LangChain does not.
fn listed_call(listed: &Value) -> Result<ToolCall> {
    let inner = [&listed["function"], &listed["custom"], listed];
    let inner = inner.into_iter().find_map(Value::as_object);
    let mut call = call_of(inner.unwrap_or(&Fields::new()), None)?;
    if let Some(id) = listed["id"].as_str() {
        id.clone_into(&mut call.id);
    }
    Ok(call)
}

/// Adds a block or an item that is a call or a result. False if it is neither.
fn add_block(kind: &str, fields: &Fields, parts: &mut Parts) -> Result<bool> {
    let kind = kind.replace('-', "_");
    let is_result = kind.ends_with("tool_result") || kind.ends_with("_call_output");
    let tool = kind.strip_suffix("_call").or(kind.strip_suffix("_use"));
    if !is_result && tool.is_none() {
        return Ok(false);
    }
    if kind == "invalid_tool_call" {
        return Ok(true);
    }
    let mut call_id = text_in(fields, CALL_ID).unwrap_or_default();
    if let Some(tool) = tool {
        // A built-in tool is named only by its kind, as in `web_search_call`.
        let is_built_in = tool != "function" && !tool.ends_with("tool");
        let call = call_of(fields, is_built_in.then_some(tool))?;
        call_id.clone_from(&call.id);
        parts.calls.push(call);
    }
    let result = value_in(fields, RESULT);
    if is_result || result.is_some() {
        parts.outcomes.push(ToolResult {
            call_id,
            tool: text_in(fields, NAME),
            result: result.cloned().unwrap_or_default(),
            has_failed: has_failed(fields),
            is_message: false,
        });
    }
    Ok(true)
}

fn call_of(fields: &Fields, built_in: Option<&str>) -> Result<ToolCall> {
    let name = text_in(fields, NAME).or(built_in.map(str::to_owned));
    let name = name.ok_or_else(|| Error::invalid("name", "is missing, or is not a string"))?;
    Ok(ToolCall {
        id: text_in(fields, CALL_ID).unwrap_or_else(|| name.clone()),
        arguments: value_in(fields, ARGUMENTS).cloned().unwrap_or_default(),
        name,
    })
}

fn has_failed(fields: &Fields) -> bool {
    let is = |key: &str, value: Value| fields.get(key) == Some(&value);
    is("is_error", true.into())
        || is("status", "error".into())
        || is("status", "failed".into())
        || value_in(fields, &["error"]).is_some()
}

fn value_in<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a Value> {
    let mut values = names.iter().filter_map(|name| fields.get(*name));
    values.find(|value| !value.is_null())
}

fn text_in(fields: &Fields, names: &[&str]) -> Option<String> {
    Some(value_in(fields, names)?.as_str()?.to_owned())
}

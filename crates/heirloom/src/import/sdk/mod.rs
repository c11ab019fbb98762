//! Reads a conversation as chat SDKs give it: OpenAI's chat messages and Responses items, Anthropic's blocks and
//! LangChain's messages. Speech and the use of tools are kept; system prompts, reasoning and media are not.

mod envelopes;
mod fields;
mod tool_text;
mod tools;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Message, Result, Role, limits};
use tools::{ToolCall, ToolResult};

type Fields = Map<String, Value>;

/// Items of the Responses API and of LangGraph that are neither speech nor the use of a tool.
const SILENT_ITEMS: &[&str] = &[
    "additional_tools",
    "compaction",
    "compaction_trigger",
    "configuration_update",
    "current_time_reminder",
    "item_reference",
    "mcp_approval_request",
    "mcp_approval_response",
    "mcp_list_tools",
    "program",
    "program_output",
    "reasoning",
    "reasoning_deadline",
    "remove",
    "tool_search_call",
    "tool_search_output",
];

/// A conversation to record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Messages))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChatMessages {
    /// At most 10,000, in Heirloom's form or as OpenAI's, Anthropic's or LangChain's SDK gives them.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Message>))]
    pub messages: Vec<Value>,
    /// The conversation. With it, the whole history may be sent at each turn, and only what is new is stored.
    pub thread: Option<String>,
    /// The user's name, for their messages that name no speaker.
    pub speaker: Option<String>,
    /// The agent that took part, for the messages that name none.
    pub agent: Option<String>,
    /// Labels to add to each message.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Metadata to add to each message. Its own keys win.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
}

/// What one item of the list holds.
#[derive(Default)]
struct Parts {
    /// Its fields, which its tools' messages share. The text is empty if nothing is said in it.
    message: Message,
    calls: Vec<ToolCall>,
    outcomes: Vec<ToolResult>,
}

impl ChatMessages {
    /// The messages to store, each with the position of the item that it came from.
    pub(crate) fn read(mut self) -> Result<Vec<(usize, Message)>> {
        self.check()?;
        let mut read: Vec<Option<(usize, Message)>> = Vec::new();
        // A call stands alone until its result comes, which then takes its place.
        let mut waiting: HashMap<String, (usize, ToolCall)> = HashMap::new();
        for (position, item) in std::mem::take(&mut self.messages).into_iter().enumerate() {
            let Value::Object(fields) = item else {
                let field = format!("messages[{position}]");
                return Err(Error::invalid(&field, "must be an object"));
            };
            for fields in envelopes::open(fields) {
                let mut parts = parts_of(fields).map_err(|it| it.inside("messages", position))?;
                let message = self.with_defaults(parts.message);
                for outcome in parts.outcomes {
                    let own = parts
                        .calls
                        .iter()
                        .position(|call| call.id == outcome.call_id);
                    let call = own.map(|at| parts.calls.remove(at)).or_else(|| {
                        let (slot, call) = waiting.remove(&outcome.call_id)?;
                        read[slot] = None;
                        Some(call)
                    });
                    let used = tool_text::message(&message, call.as_ref(), Some(outcome));
                    read.extend(used.map(|used| Some((position, used))));
                }
                if message.role != Role::System && !message.text.is_empty() {
                    read.push(Some((position, message.clone())));
                }
                for call in parts.calls {
                    let used = tool_text::message(&message, Some(&call), None);
                    waiting.insert(call.id.clone(), (read.len(), call));
                    read.push(used.map(|used| (position, used)));
                }
            }
        }
        Ok(read.into_iter().flatten().collect())
    }

    fn check(&self) -> Result<()> {
        limits::at_most("messages", self.messages.len(), limits::BATCH, "messages")?;
        limits::name("thread", self.thread.as_deref())?;
        limits::name("speaker", self.speaker.as_deref())?;
        limits::name("agent", self.agent.as_deref())?;
        limits::tags(&self.tags)?;
        limits::metadata(&self.metadata)
    }

    fn with_defaults(&self, mut message: Message) -> Message {
        message.thread = message.thread.or_else(|| self.thread.clone());
        message.agent = message.agent.or_else(|| self.agent.clone());
        if message.role == Role::User {
            message.speaker = message.speaker.or_else(|| self.speaker.clone());
        }
        for tag in &self.tags {
            if !message.tags.contains(tag) {
                message.tags.push(tag.clone());
            }
        }
        for (key, value) in &self.metadata {
            message.metadata.entry(key).or_insert_with(|| value.clone());
        }
        message
    }
}

fn parts_of(mut fields: Fields) -> Result<Parts> {
    let kind = fields.get("type").and_then(Value::as_str);
    let kind = kind.unwrap_or_default().to_owned();
    if !fields.contains_key("text") {
        if SILENT_ITEMS.contains(&kind.as_str()) {
            return Ok(Parts::default());
        }
        if !fields.contains_key("role")
            && let Some(parts) = tools::of_item(&kind, &fields)?
        {
            return Ok(parts);
        }
    }
    let mut parts = Parts::default();
    tools::take_from_message(&mut fields, &mut parts)?;
    fields::drop_bookkeeping(&mut fields);
    parts.message = fields::message_of(fields)?;
    Ok(parts)
}

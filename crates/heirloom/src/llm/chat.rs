//! A client for OpenAI's chat API.

use std::sync::{Mutex, PoisonError};

use heirloom_embed::http::{Auth, HttpError, JsonClient, Retries};
use serde_json::{Value, json};

use crate::{Chat, ChatRequest, Error, ErrorCode, Result, ServiceOptions};

/// Far more than any of our tasks needs. It stops a small model that repeats itself.
const MAX_TOKENS: u32 = 4096;
/// For a model that has used up the usual limit by thinking.
const MAX_THINKING_TOKENS: u32 = 4 * MAX_TOKENS;
/// How many of the last objects in a model's reasoning are tried as its answer.
const OBJECTS_TRIED: usize = 200;

/// Chats with OpenAI, Azure OpenAI, Ollama or any other server that has OpenAI's API.
#[derive(Debug)]
pub struct OpenAiChat {
    client: JsonClient,
    model: String,
    retries: Retries,
    /// What the server last accepted.
    fields: Mutex<OptionalFields>,
}

/// The parts of a request that some servers refuse for some models.
#[derive(Debug, Clone, Copy, PartialEq)]
struct OptionalFields {
    /// The name of the limit on tokens.
    limit: Option<&'static str>,
    max_tokens: u32,
    temperature: bool,
    format: ResponseFormat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum ResponseFormat {
    Schema,
    Json,
    Text,
}

impl OptionalFields {
    const ALL: Self = Self {
        limit: Some("max_tokens"),
        max_tokens: MAX_TOKENS,
        temperature: true,
        format: ResponseFormat::Schema,
    };

    /// Returns the fields to retry with after this rejection, or `None` if there are none. The schema is dropped last.
    fn after_refusal(mut self, message: &str) -> Option<Self> {
        let names_format = message.contains("response_format") || message.contains("json_schema");
        if let Some(limit) = self.limit.filter(|limit| message.contains(limit)) {
            self.limit = (limit == "max_tokens").then_some("max_completion_tokens");
        } else if self.temperature && message.contains("temperature") {
            self.temperature = false;
        } else if self.format == ResponseFormat::Schema && names_format {
            self.format = ResponseFormat::Json;
        } else if (self.limit.is_some() || self.temperature) && !names_format {
            self.limit = None;
            self.temperature = false;
        } else if self.format != ResponseFormat::Text {
            self.format = ResponseFormat::Text;
        } else {
            return None;
        }
        Some(self)
    }
}

impl OpenAiChat {
    /// `base_url` is such as `https://api.openai.com/v1` or `http://localhost:11434/v1`. Nothing is sent yet.
    pub fn new(base_url: &str, model: &str, options: ServiceOptions) -> Self {
        let auth = options.api_key.as_deref().map_or(Auth::None, Auth::Bearer);
        Self {
            client: JsonClient::new(
                base_url,
                "/v1",
                "/chat/completions",
                auth,
                options.proxy.as_deref(),
            ),
            model: model.to_owned(),
            retries: Retries {
                timeout: options.timeout,
                retries: options.retries,
                deadline: None,
            },
            fields: Mutex::new(OptionalFields::ALL),
        }
    }

    fn body(&self, request: &ChatRequest, fields: OptionalFields) -> Value {
        let messages = json!([
            { "role": "system", "content": request.instructions },
            { "role": "user", "content": request.input },
        ]);
        let mut body = json!({ "model": self.model, "messages": messages });
        if let Some(limit) = fields.limit {
            body[limit] = fields.max_tokens.into();
        }
        if fields.temperature {
            body["temperature"] = 0.into();
        }
        let schema = json!({ "name": "reply", "strict": true, "schema": request.schema });
        match fields.format {
            ResponseFormat::Schema => {
                body["response_format"] = json!({ "type": "json_schema", "json_schema": schema })
            }
            ResponseFormat::Json => body["response_format"] = json!({ "type": "json_object" }),
            ResponseFormat::Text => {}
        }
        body
    }

    /// Posts the request, and retries without any field that the server rejects.
    fn post(&self, request: &ChatRequest, fields: &mut OptionalFields) -> Result<Value, HttpError> {
        loop {
            match self.client.post(&self.body(request, *fields), self.retries) {
                Err(refusal) if matches!(refusal.status, Some(400 | 422)) => {
                    *fields = fields.after_refusal(&refusal.message).ok_or(refusal)?;
                }
                answered => return answered,
            }
        }
    }

    fn failed(&self, what: &str) -> Error {
        Error::new(ErrorCode::InvalidInput, format!("{} {what}", self.model))
    }
}

impl Chat for OpenAiChat {
    fn reply(&self, request: &ChatRequest) -> Result<String> {
        let accepted = || self.fields.lock().unwrap_or_else(PoisonError::into_inner);
        let mut fields = *accepted();
        loop {
            let reply = self
                .post(request, &mut fields)
                .map_err(|cause| match cause.status {
                    Some(400 | 413 | 422) => Error::new(ErrorCode::InvalidInput, cause.message),
                    _ => Error::new(ErrorCode::ModelUnavailable, cause.message),
                })?;
            *accepted() = fields;
            match read_reply(&reply, &request.schema) {
                Completion::Answer(answer) => return Ok(answer),
                Completion::Refused => return Err(self.failed("refused to answer")),
                Completion::StillThinking
                    if fields.limit.is_some() && fields.max_tokens < MAX_THINKING_TOKENS =>
                {
                    fields.max_tokens = MAX_THINKING_TOKENS;
                }
                Completion::StillThinking => {
                    return Err(self.failed(
                        "spent all its tokens on thinking and gave no answer; turn its thinking off, or choose another model",
                    ));
                }
                Completion::CutOff => {
                    return Err(
                        self.failed("reached its limit of tokens in the middle of its answer")
                    );
                }
            }
        }
    }
}

enum Completion {
    Answer(String),
    Refused,
    /// The tokens ran out before the answer began.
    StillThinking,
    CutOff,
}

fn read_reply(reply: &Value, schema: &Value) -> Completion {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    let has_refusal = message["refusal"]
        .as_str()
        .is_some_and(|why| !why.is_empty());
    if has_refusal || choice["finish_reason"] == "content_filter" {
        return Completion::Refused;
    }
    let content: String = match &message["content"] {
        Value::Array(parts) => parts
            .iter()
            .filter_map(|part| part["text"].as_str())
            .collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    // Some servers leave the reasoning in the content.
    let (thoughts, answer) = match content.rsplit_once("</think>") {
        Some(parts) => parts,
        None if content.trim_start().starts_with("<think>") => (content.as_str(), ""),
        None => ("", content.as_str()),
    };
    let is_cut_off = choice["finish_reason"] == "length";
    if !answer.trim().is_empty() {
        if is_cut_off && last_answer_in(answer, schema).is_none() {
            return Completion::CutOff;
        }
        return Completion::Answer(answer.to_owned());
    }
    // An object in reasoning that was cut off is only a draft.
    if is_cut_off {
        return Completion::StillThinking;
    }
    let reasoning = message["reasoning_content"]
        .as_str()
        .or(message["reasoning"].as_str());
    Completion::Answer(last_answer_in(reasoning.unwrap_or(thoughts), schema).unwrap_or_default())
}

/// The last JSON object in the text that has the fields which the schema requires.
fn last_answer_in(text: &str, schema: &Value) -> Option<String> {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    text.rmatch_indices('{')
        .take(OBJECTS_TRIED)
        .find_map(|(at, _)| {
            let object: Value = serde_json::Deserializer::from_str(&text[at..])
                .into_iter()
                .next()?
                .ok()?;
            let has_fields = required
                .iter()
                .filter_map(Value::as_str)
                .all(|name| object.get(name).is_some());
            has_fields.then(|| object.to_string())
        })
}

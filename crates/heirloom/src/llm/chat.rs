//! The contract with a chat model, and a client for OpenAI's API.

use std::sync::atomic::{AtomicBool, Ordering};

use heirloom_embed::http::{Auth, HttpError, JsonClient, Retries};
use serde_json::{Value, json};

use crate::{Chat, ChatRequest, Error, ErrorCode, Result, ServiceOptions};

/// Far more than any of our tasks needs. It stops a small model that repeats itself.
const MOST_TOKENS: u32 = 4096;

/// Chats with OpenAI, Ollama or any other server that has OpenAI's API.
#[derive(Debug)]
pub struct OpenAiChat {
    client: JsonClient,
    model: String,
    retries: Retries,
    /// The server has refused the optional fields, as some do for some models.
    wants_plain_requests: AtomicBool,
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
            wants_plain_requests: AtomicBool::new(false),
        }
    }

    fn post(
        &self,
        ChatRequest {
            instructions,
            input,
            schema,
        }: &ChatRequest,
    ) -> Result<Value, HttpError> {
        let messages = json!([{ "role": "system", "content": instructions }, { "role": "user", "content": input }]);
        let plain = json!({ "model": self.model, "messages": messages });
        if !self.wants_plain_requests.load(Ordering::Relaxed) {
            let mut full = plain.clone();
            (full["temperature"], full["max_tokens"]) = (json!(0), json!(MOST_TOKENS));
            full["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "reply", "strict": true, "schema": schema } });
            match self.client.post(&full, self.retries) {
                Err(HttpError {
                    status: Some(400 | 422),
                    ..
                }) => {}
                answered => return answered,
            }
        }
        self.client
            .post(&plain, self.retries)
            .inspect(|_| self.wants_plain_requests.store(true, Ordering::Relaxed))
    }
}

impl Chat for OpenAiChat {
    fn reply(&self, request: &ChatRequest) -> Result<String> {
        let reply = self.post(request).map_err(|cause| match cause.status {
            Some(400 | 413 | 422) => Error::new(ErrorCode::InvalidInput, cause.message),
            _ => Error::new(ErrorCode::ModelUnavailable, cause.message),
        })?;
        let choice = &reply["choices"][0];
        if choice["message"]["refusal"]
            .as_str()
            .is_some_and(|why| !why.is_empty())
            || choice["finish_reason"] == "content_filter"
        {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{} refused to answer", self.model),
            ));
        }
        Ok(match &choice["message"]["content"] {
            Value::Array(parts) => parts
                .iter()
                .filter_map(|part| part["text"].as_str())
                .collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        })
    }
}

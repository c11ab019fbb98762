//! Gemini's `batchEmbedContents`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::ServiceOptions;
use super::batching::{Protocol, Service};
use crate::http::{Auth, HttpError, JsonClient, Retries};
use crate::{EmbedError, Embedder, Embedding, Purpose};

/// Embeds with Google's Gemini API.
#[derive(Debug)]
pub struct GeminiEmbedder(Service);

impl GeminiEmbedder {
    /// `base_url` is usually `https://generativelanguage.googleapis.com/v1beta`. Nothing is sent yet.
    pub fn new(base_url: &str, model: &str, options: ServiceOptions) -> Self {
        let model = model.strip_prefix("models/").unwrap_or(model);
        let auth = options
            .api_key
            .as_deref()
            .map_or(Auth::None, |key| Auth::Header("x-goog-api-key", key));
        let path = format!("/models/{model}:batchEmbedContents");
        let client = JsonClient::new(base_url, "/v1beta", &path, auth, options.proxy.as_deref());
        Self(Service::new::<Gemini>(model, client, options))
    }
}

impl Embedder for GeminiEmbedder {
    fn id(&self) -> &str {
        &self.0.id
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        self.0.embed::<Gemini>(texts, purpose)
    }
}

#[derive(Deserialize)]
struct Reply {
    embeddings: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    values: Vec<f32>,
}

struct Gemini;

impl Protocol for Gemini {
    const NAME: &str = "gemini";
    const MAX_TEXTS: usize = 100;

    fn request(
        service: &Service,
        texts: &[&str],
        purpose: Purpose,
        retries: Retries,
    ) -> Result<Vec<Vec<f32>>, HttpError> {
        let task = match purpose {
            Purpose::Query => "RETRIEVAL_QUERY",
            Purpose::Passage => "RETRIEVAL_DOCUMENT",
        };
        let model = format!("models/{}", service.model);
        let request = |text: &&str| {
            let mut request = json!({ "model": model, "content": { "parts": [{ "text": text }] } });
            // A model that reads its task from the text refuses this field.
            if !service.prefixes.change_passages() {
                request["taskType"] = task.into();
            }
            if let Some(dimensions) = service.options.dimensions {
                request["outputDimensionality"] = dimensions.into();
            }
            request
        };
        let requests: Value = texts.iter().map(request).collect();
        let Reply { embeddings } = service
            .client
            .post(&json!({ "requests": requests }), retries)?;
        Ok(embeddings.into_iter().map(|item| item.values).collect())
    }
}

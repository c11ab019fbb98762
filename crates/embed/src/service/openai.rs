//! OpenAI's `/embeddings`, which many other servers also speak.

use serde::Deserialize;
use serde_json::json;

use super::ServiceOptions;
use super::batching::{Protocol, Service};
use crate::http::{Auth, HttpError, JsonClient, Retries};
use crate::{EmbedError, Embedder, Embedding, Purpose};

/// Embeds with OpenAI, Ollama or any other server that has OpenAI's API.
#[derive(Debug)]
pub struct OpenAiEmbedder(Service);

impl OpenAiEmbedder {
    /// `base_url` is such as `https://api.openai.com/v1` or `http://localhost:11434/v1`. Nothing is sent yet.
    pub fn new(base_url: &str, model: &str, options: ServiceOptions) -> Self {
        let auth = options.api_key.as_deref().map_or(Auth::None, Auth::Bearer);
        let client = JsonClient::new(
            base_url,
            "/v1",
            "/embeddings",
            auth,
            options.proxy.as_deref(),
        );
        Self(Service::new::<OpenAi>(model, client, options))
    }
}

impl Embedder for OpenAiEmbedder {
    fn id(&self) -> &str {
        &self.0.id
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        self.0.embed::<OpenAi>(texts, purpose)
    }
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    /// Some servers leave out every index, and some only index 0.
    index: Option<usize>,
    embedding: Vec<f32>,
}

struct OpenAi;

impl Protocol for OpenAi {
    const NAME: &str = "openai";
    const MAX_TEXTS: usize = 2048;

    fn request(
        service: &Service,
        texts: &[&str],
        _: Purpose,
        retries: Retries,
    ) -> Result<Vec<Vec<f32>>, HttpError> {
        let mut body =
            json!({ "model": service.model, "input": texts, "encoding_format": "float" });
        if let Some(dimensions) = service.options.dimensions {
            body["dimensions"] = dimensions.into();
        }
        let Reply { mut data } = service.client.post(&body, retries)?;
        if data.iter().any(|item| item.index.is_some()) {
            data.sort_by_key(|item| item.index);
            if !data
                .iter()
                .map(|item| item.index.unwrap_or(0))
                .eq(0..data.len())
            {
                return Err(service.bad_reply("vectors whose indexes do not match the texts"));
            }
        }
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }
}

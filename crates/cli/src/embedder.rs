//! The embedding model and the LLM that the settings name.

use std::num::NonZeroUsize;
use std::sync::Arc;

use heirloom::{
    Chat, DEFAULT_MODEL, Embedder, Error, GeminiEmbedder, LocalEmbedder, LocalOptions,
    MULTILINGUAL_MODEL, OpenAiChat, OpenAiEmbedder, Result, ServiceOptions,
};
use heirloom_agents::proxy;

use crate::progress;
use crate::settings::{Settings, variable};

const OPENAI_URL: &str = "https://api.openai.com/v1";
const OLLAMA_URL: &str = "http://127.0.0.1:11434/v1";
const GEMINI_URL: &str = "https://generativelanguage.googleapis.com/v1beta";

/// The configured embedding model. Creating this value does not load it.
#[derive(Clone)]
pub enum Model {
    None,
    Local(Arc<LocalEmbedder>),
    Service(Arc<dyn Embedder>),
}

impl Model {
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let name = settings.model.as_deref().unwrap_or(DEFAULT_MODEL);
        let url = |usual| settings.embedding_url.as_deref().unwrap_or(usual);
        Ok(match name.split_once(':') {
            _ if name.eq_ignore_ascii_case("none") => Self::None,
            Some(("openai", name)) => Self::Service(Arc::new(OpenAiEmbedder::new(
                url(OPENAI_URL),
                name,
                service(settings, OPENAI_URL, Some("OPENAI_API_KEY")),
            ))),
            Some(("ollama", name)) => Self::Service(Arc::new(OpenAiEmbedder::new(
                url(OLLAMA_URL),
                name,
                service(settings, OLLAMA_URL, None),
            ))),
            Some(("gemini", name)) => Self::Service(Arc::new(GeminiEmbedder::new(
                url(GEMINI_URL),
                name,
                service(settings, GEMINI_URL, Some("GEMINI_API_KEY")),
            ))),
            _ => Self::Local(Arc::new(LocalEmbedder::new(name, local(settings)?))),
        })
    }

    /// The model for spaces in other languages. A model that the user chose serves every space.
    pub fn multilingual(settings: &Settings) -> Result<Self> {
        if settings.model.is_some() {
            return Ok(Self::None);
        }
        let model = LocalEmbedder::new(MULTILINGUAL_MODEL, local(settings)?);
        Ok(Self::Local(Arc::new(model)))
    }

    pub fn embedder(&self) -> Option<Arc<dyn Embedder>> {
        match self {
            Self::None => None,
            Self::Local(local) => Some(local.clone()),
            Self::Service(service) => Some(service.clone()),
        }
    }
}

/// There is none unless the user names one.
pub fn chat(settings: &Settings) -> Result<Option<Arc<dyn Chat>>> {
    let Some(name) = settings
        .llm
        .as_deref()
        .filter(|name| !name.eq_ignore_ascii_case("none"))
    else {
        return Ok(None);
    };
    let (usual_url, key_variable, model) = match name.split_once(':') {
        Some(("openai", model)) => (OPENAI_URL, Some("OPENAI_API_KEY"), model),
        Some(("ollama", model)) => (OLLAMA_URL, None, model),
        _ => {
            let hint = format!(
                "write `ollama:{name}`, or for any other server with OpenAI's API, `openai:{name}`"
            );
            return Err(Error::invalid("llm", "does not say which service to use").with_hint(hint));
        }
    };
    let mut options = access(
        &settings.llm_url,
        usual_url,
        &settings.llm_api_key,
        key_variable,
    );
    options.timeout = settings
        .llm_timeout
        .map_or(options.timeout, |length| length.0);
    // Its jobs are tried again anyway, and one attempt can already take a minute.
    options.retries = 1;
    Ok(Some(Arc::new(OpenAiChat::new(
        settings.llm_url.as_deref().unwrap_or(usual_url),
        model,
        options,
    ))))
}

fn local(settings: &Settings) -> Result<LocalOptions> {
    let mut options = LocalOptions::new(settings.model_dir()?);
    options.downloads = !settings.offline.is_some_and(|offline| offline.0);
    options.threads = settings.threads.map(NonZeroUsize::get);
    options.hub_token = variable("HF_TOKEN");
    options.progress = Some(Arc::new(progress::downloads()));
    if let Some(url) = settings.hub_url.clone().or_else(|| variable("HF_ENDPOINT")) {
        options.hub_url = url;
    }
    options.proxy = proxy::for_url(&options.hub_url);
    Ok(options)
}

fn service(settings: &Settings, usual_url: &str, key_variable: Option<&str>) -> ServiceOptions {
    let mut options = access(
        &settings.embedding_url,
        usual_url,
        &settings.embedding_api_key,
        key_variable,
    );
    options.dimensions = settings.embedding_dimensions.map(NonZeroUsize::get);
    options
}

fn access(
    url: &Option<String>,
    usual_url: &str,
    key: &Option<String>,
    key_variable: Option<&str>,
) -> ServiceOptions {
    let mut options = ServiceOptions::default();
    options.api_key = key.clone();
    // Send a provider's API key only to that provider, never to a custom URL.
    if let (None, Some(name)) = (url, key_variable) {
        options.api_key = options.api_key.or_else(|| variable(name));
    }
    options.proxy = proxy::for_url(url.as_deref().unwrap_or(usual_url));
    options
}

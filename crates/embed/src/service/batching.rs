//! What all services share: limits, checking replies, and telling a bad text from a broken service.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::ServiceOptions;
use super::prefixes::Prefixes;
use crate::http::{HttpError, JsonClient, Retries};
use crate::{EmbedError, Embedding, Purpose};

const QUERY_TIMEOUT: Duration = Duration::from_secs(5);
/// A token is at least one byte, so this fits OpenAI's limit of 8,192 tokens. Gemini and Ollama truncate texts
/// themselves.
const MAX_TEXT_BYTES: usize = 8_000;
/// Fits a model that reads 512 tokens.
const SHORT_TEXT_BYTES: usize = 500;
/// Far below OpenAI's 300,000 tokens a request, so that a server without a GPU answers in time.
const MAX_REQUEST_BYTES: usize = 64_000;
/// Sent in place of a blank text, which services refuse.
const BLANK: &str = "-";

/// One service's wire format.
pub(super) trait Protocol {
    const NAME: &str;
    const MAX_TEXTS: usize;

    /// The vectors in the order of `texts`.
    fn request(
        service: &Service,
        texts: &[&str],
        purpose: Purpose,
        retries: Retries,
    ) -> Result<Vec<Vec<f32>>, HttpError>;
}

#[derive(Debug)]
pub(super) struct Service {
    pub id: String,
    pub model: String,
    pub prefixes: Prefixes,
    pub client: JsonClient,
    pub options: ServiceOptions,
    /// The length of the first vector, which all others must have.
    length: OnceLock<usize>,
}

impl Service {
    pub fn new<P: Protocol>(model: &str, client: JsonClient, options: ServiceOptions) -> Self {
        let prefixes = Prefixes::of(model);
        let mut id = match options.dimensions {
            Some(dimensions) => format!("{}:{model}@{dimensions}", P::NAME),
            None => format!("{}:{model}", P::NAME),
        };
        if prefixes.change_passages() {
            id.push_str("+prefix");
        }
        let length = options.dimensions.map(OnceLock::from).unwrap_or_default();
        Self {
            id,
            model: model.to_owned(),
            prefixes,
            client,
            options,
            length,
        }
    }

    pub fn embed<P: Protocol>(
        &self,
        texts: &[&str],
        purpose: Purpose,
    ) -> Result<Vec<Embedding>, EmbedError> {
        let ServiceOptions {
            timeout, retries, ..
        } = self.options;
        let retries = match purpose {
            Purpose::Query => Retries {
                timeout,
                retries: retries.min(1),
                deadline: Some(Instant::now() + QUERY_TIMEOUT),
            },
            Purpose::Passage => Retries {
                timeout,
                retries,
                deadline: None,
            },
        };
        let prefix = self.prefixes.get(purpose);
        let request = |texts: &[&str]| {
            let prefixed: Vec<String> =
                texts.iter().map(|text| format!("{prefix}{text}")).collect();
            let prefixed: Vec<&str> = prefixed.iter().map(String::as_str).collect();
            self.check(P::request(self, &prefixed, purpose, retries)?, texts.len())
        };
        let texts: Vec<&str> = texts.iter().map(|text| cut(text, MAX_TEXT_BYTES)).collect();
        let mut call = Call {
            request: &request,
            max_texts: P::MAX_TEXTS,
            service_works: false,
        };
        let mut vectors = Vec::with_capacity(texts.len());
        while vectors.len() < texts.len() {
            vectors.extend(call.embed_some(&texts[vectors.len()..])?);
        }
        Ok(vectors.into_iter().map(Embedding::new).collect())
    }

    fn check(&self, vectors: Vec<Vec<f32>>, count: usize) -> Result<Vec<Vec<f32>>, HttpError> {
        if vectors.len() != count {
            return Err(self.bad_reply(&format!("{} vectors for {count} texts", vectors.len())));
        }
        if vectors
            .iter()
            .any(|vector| vector.is_empty() || !vector.iter().all(|value| value.is_finite()))
        {
            return Err(self.bad_reply("a vector that is empty or not finite"));
        }
        let expected = self.length.get().copied().unwrap_or(vectors[0].len());
        if let Some(odd) = vectors.iter().find(|vector| vector.len() != expected) {
            return Err(self.bad_reply(&format!(
                "a vector of {} dimensions instead of {expected}",
                odd.len()
            )));
        }
        self.length.get_or_init(|| expected);
        Ok(vectors)
    }

    pub fn bad_reply(&self, what: &str) -> HttpError {
        let message = format!(
            "{} sent {what}; check the model's name and dimensions",
            self.client.origin()
        );
        HttpError {
            status: None,
            code: None,
            message,
        }
    }
}

type Request<'a> = &'a dyn Fn(&[&str]) -> Result<Vec<Vec<f32>>, HttpError>;

/// What one call has learned about the service.
struct Call<'a> {
    request: Request<'a>,
    max_texts: usize,
    service_works: bool,
}

impl Call<'_> {
    /// Embeds a prefix of `texts`. If the service rejects it, the batch is halved, or a single text is shortened.
    fn embed_some(&mut self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EmbedError> {
        loop {
            let batch = leading_batch(texts, self.max_texts);
            match (self.request)(batch) {
                Err(error) if may_be_caused_by_input(&error) => self.confirm_service()?,
                result => return result.map_err(unavailable),
            }
            if let [text] = batch {
                return (self.request)(&[cut(text, SHORT_TEXT_BYTES)]).map_err(|error| {
                    if may_be_caused_by_input(&error) {
                        EmbedError::Refused(format!(
                            "the embedding service refused a text: {error}"
                        ))
                    } else {
                        unavailable(error)
                    }
                });
            }
            self.max_texts = batch.len() / 2;
        }
    }

    /// Sends a harmless text, because services return the same statuses for a wrong key or setting as for a bad text.
    fn confirm_service(&mut self) -> Result<(), EmbedError> {
        if !self.service_works {
            (self.request)(&["hello"]).map_err(unavailable)?;
            self.service_works = true;
        }
        Ok(())
    }
}

/// Ollama and llama.cpp answer 500 to some texts.
fn may_be_caused_by_input(error: &HttpError) -> bool {
    matches!(error.status, Some(400 | 413 | 422 | 500))
}

fn unavailable(error: HttpError) -> EmbedError {
    EmbedError::Unavailable(format!("the embedding service failed: {error}"))
}

fn leading_batch<'a, 'b>(texts: &'a [&'b str], max_texts: usize) -> &'a [&'b str] {
    let mut bytes = 0;
    let fits = |text: &&&str| {
        bytes += text.len();
        bytes <= MAX_REQUEST_BYTES
    };
    &texts[..texts.iter().take(max_texts).take_while(fits).count()]
}

fn cut(text: &str, max_bytes: usize) -> &str {
    let text = text.trim();
    if text.is_empty() {
        BLANK
    } else {
        &text[..text.floor_char_boundary(max_bytes)]
    }
}

//! An embedding model for a process that cannot wait.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Instant;

use heirloom::{EmbedError, Embedder, Embedding, Purpose};

type Answer = Result<Vec<Embedding>, EmbedError>;

/// Embeds a query once for all spaces, and gives up on it in time for a search by keyword.
pub struct DeadlineEmbedder {
    model: Arc<dyn Embedder>,
    until: Instant,
    last: Mutex<Option<(Vec<String>, Answer)>>,
}

impl DeadlineEmbedder {
    pub fn new(model: Arc<dyn Embedder>, until: Instant) -> Self {
        Self {
            model,
            until,
            last: Mutex::default(),
        }
    }

    fn embed_in_time(&self, texts: Vec<String>) -> Answer {
        let (sender, answer) = mpsc::channel();
        let model = self.model.clone();
        std::thread::spawn(move || {
            let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
            sender.send(model.embed(&texts, Purpose::Query)).is_ok()
        });
        let late = |_| {
            Err(EmbedError::Unavailable(format!(
                "{} did not answer in time",
                self.id()
            )))
        };
        answer
            .recv_timeout(self.until.saturating_duration_since(Instant::now()))
            .unwrap_or_else(late)
    }
}

impl Embedder for DeadlineEmbedder {
    fn id(&self) -> &str {
        self.model.id()
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Answer {
        if purpose != Purpose::Query {
            return self.model.embed(texts, purpose);
        }
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answer)) = last.as_ref().filter(|(asked, _)| asked == texts) {
            return answer.clone();
        }
        let texts: Vec<String> = texts.iter().map(|text| (*text).to_owned()).collect();
        let answer = self.embed_in_time(texts.clone());
        if let Err(cause) = &answer {
            crate::faults::log(format_args!("it searched by keyword only: {cause}"));
        }
        *last = Some((texts, answer.clone()));
        answer
    }
}

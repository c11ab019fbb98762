//! An answer in words, with the memories that it rests on.

use heirloom_language::text::wrapper;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::llm::{ask, prompts};
use crate::{Error, ErrorCode, Filter, Hit, Method, Recall, Result, Space, Time, limits};

const MEMORIES_SHOWN: usize = 15;

/// A question for the LLM to answer from memory.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Reflect {
    /// Any text.
    pub question: String,
    /// Which memories to answer from.
    #[serde(default)]
    pub filter: Filter,
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
}

impl Reflect {
    /// A question about all of the space, as it is now.
    pub fn new(question: impl Into<String>) -> Self {
        Self {
            question: question.into(),
            ..Self::default()
        }
    }
}

/// The answer to [`Reflect`]. It is a model's wording, and is never stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reflection {
    /// The answer. Null if no memory was found to answer from.
    pub answer: Option<String>,
    /// The memories that it cites.
    pub citations: Vec<Hit>,
    /// Why it may be worse than usual.
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    answer: String,
    /// Models write the numbers as `2`, `"2"` or `"[2]"`.
    #[serde(default)]
    cites: Vec<Value>,
}

impl Space {
    /// Has the LLM answer a question from the space's memories.
    pub fn reflect(&self, request: &Reflect) -> Result<Reflection> {
        limits::query("question", &request.question)?;
        let chat = self.chat()?;
        let Reflect {
            question,
            filter,
            as_of,
        } = request.clone();
        let search = Recall {
            k: MEMORIES_SHOWN,
            method: Method::Agentic,
            peek: true,
            filter,
            as_of,
            ..Recall::new(&question)
        };
        let crate::Recalled {
            hits, mut warnings, ..
        } = self.recall(&search)?;
        if hits.is_empty() {
            return Ok(Reflection {
                answer: None,
                citations: Vec::new(),
                warnings,
            });
        }
        let memories: Vec<Value> = (1..).zip(&hits).map(numbered).collect();
        let input = json!({ "today": as_of.unwrap_or(self.now()).date().to_string(), "memories": memories, "question": wrapper::clean(&question) });
        let reply: Reply = ask(chat, prompts::REFLECT, &input).map_err(|cause| {
            Error::new(ErrorCode::ModelUnavailable, cause.message)
                .with_hint("`heirloom recall` shows the memories themselves")
        })?;
        let cited: Vec<usize> = reply
            .cites
            .iter()
            .filter_map(|cite| cite.to_string().trim_matches(['"', '[', ']']).parse().ok())
            .collect();
        let citations: Vec<Hit> = (1..)
            .zip(hits)
            .filter(|(number, _)| cited.contains(number))
            .map(|(_, hit)| hit)
            .collect();
        if citations.is_empty() {
            warnings.push("the answer cites no memory, so nothing stored bears it out".into());
        }
        Ok(Reflection {
            answer: Some(reply.answer),
            citations,
            warnings,
        })
    }
}

fn numbered((number, hit): (usize, &Hit)) -> Value {
    let from = hit.origin();
    json!({ "number": number, "date": hit.time.date().to_string(), "from": from, "status": hit.status, "text": hit.text })
}

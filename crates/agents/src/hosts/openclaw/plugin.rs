//! Answers the plugin, which only passes on OpenClaw's events and shows what it is given.

use std::collections::BTreeMap;

use heirloom::operations::{self, Messages, Nothing};
use heirloom::transcript::ChatOrigin;
use heirloom::{
    Access, BlockOptions, Context, Error, ErrorCode, Hit, Kind, Memory, Message, Method, Profile,
    Recall, Remember, Result, Role, Section, Selection, Supersede, Time,
};
use heirloom_language::dialogue::openclaw::{reply_words, users_words};
use heirloom_language::dialogue::shortened;
use heirloom_language::text::PrivateWords;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Audience, Audiences};
use crate::turn::{search_text, storable};
use crate::{Scope, Spaces, Turn, private};

const AGENT: &str = "openclaw";
/// Under this score a hit only shares a word with the prompt.
const LEAST_SCORE: f64 = 0.35;
const TOKENS_PER_HIT: usize = 300;
const USUAL_HITS: usize = 6;
const MOST_HITS: usize = 50;
const SHOWN_CHARACTERS: usize = 20_000;

/// The plugin's settings, as far as they bear on what is stored and found.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PluginSettings {
    /// The owner's personal space.
    pub user: Option<String>,
    pub server: Option<String>,
    pub token: Option<String>,
    pub(super) links: BTreeMap<String, Vec<String>>,
    pub(super) tags: Vec<String>,
    pub(super) capture_strategy: String,
    recall_max_results: Option<usize>,
    retrieve_method: Method,
    memory_types: Vec<Kind>,
    query_prefix: String,
}

#[derive(Deserialize)]
pub struct Call {
    pub settings: PluginSettings,
    /// OpenClaw's own `session` and `bindings`.
    routing: Value,
    chat: Chat,
    pub action: Action,
}

/// Where an event comes from, as OpenClaw vouches for it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chat {
    agent_id: Option<String>,
    session_key: Option<String>,
    session_id: Option<String>,
    channel: Option<String>,
    sender_id: Option<String>,
    /// What began the turn, each time that OpenClaw said so.
    #[serde(default)]
    starts: Vec<Value>,
    /// Only a command in a terminal names one.
    space: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    tag = "name",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Action {
    /// Asks only whether this chat has a memory.
    Check,
    /// `since` is when the model's context begins, in milliseconds.
    Prompt {
        prompt: String,
        with_profile: bool,
        since: Option<i64>,
    },
    /// The messages of a turn that has ended, and the offset of the owner's time zone.
    End {
        messages: Vec<Value>,
        offset_minutes: i32,
    },
    Search {
        query: String,
        limit: Option<usize>,
    },
    Get {
        id: String,
    },
    Store {
        text: String,
        is_lasting: bool,
        replaces: Option<String>,
    },
    Profile,
    Stats,
    Wipe,
}

impl Call {
    /// The audience, or the reply that says why there is no memory here.
    pub fn audience(&self) -> Result<Audience, Value> {
        let off = |reason| json!({ "off": reason });
        if let Some(main) = self.chat.space.clone() {
            let spaces = Spaces {
                main,
                personal: None,
            };
            return Ok(Audience {
                spaces,
                speaker: None,
            });
        }
        if self.chat.starts.iter().any(is_automatic) {
            return Err(off("no person began this turn"));
        }
        let session = match (&self.chat.session_key, &self.chat.agent_id) {
            (Some(key), _) if key.starts_with("agent:") => key.clone(),
            (Some(key), Some(agent)) if !key.is_empty() => format!("agent:{agent}:{key}"),
            _ => return Err(off("this conversation has no session")),
        };
        let origin = ChatOrigin {
            session: &session,
            channel: self.chat.channel.as_deref().filter(|name| !name.is_empty()),
            sender: self
                .chat
                .sender_id
                .as_deref()
                .filter(|name| !name.is_empty()),
        };
        Audiences::new(self.settings.clone(), &self.routing)
            .audience(origin)
            .map_err(off)
    }

    pub fn access(&self) -> Access {
        match self.action {
            Action::End { .. } | Action::Store { .. } => Access::Write,
            Action::Wipe => Access::Admin,
            _ => Access::Read,
        }
    }

    /// `scope` has the audience's spaces.
    pub fn answer(&self, audience: &Audience, scope: &Scope) -> Result<Value> {
        Ok(match &self.action {
            Action::Check => json!({}),
            Action::Prompt {
                prompt,
                with_profile,
                since,
            } => {
                let Some(words) = users_words(prompt) else {
                    return Ok(json!({}));
                };
                self.private_words(audience, [words.to_string()]);
                let profile = if *with_profile {
                    self.profile(audience, scope)?
                } else {
                    Vec::new()
                };
                self.context(scope, &words, profile, *since)?
            }
            Action::End { .. } => {
                let messages = self.turn(audience).messages;
                json!(
                    scope
                        .main
                        .call::<operations::Record>(&Messages { messages })?
                )
            }
            Action::Search { query, limit } => {
                let found = scope.recall(&self.search(query, limit.unwrap_or(self.max_hits())))?;
                listed(found.hits.into_iter().map(|found| found.hit))
            }
            Action::Get { id } => shown(&visible(scope, id)?.1.into()),
            Action::Store {
                text,
                replaces: Some(id),
                ..
            } => {
                let text = private::storable_by_tool(text, &self.private_words(audience, []))?;
                let request = Supersede::new(id, text);
                json!(
                    visible(scope, id)?
                        .0
                        .call::<operations::Supersede>(&request)?
                )
            }
            Action::Store {
                text, is_lasting, ..
            } => {
                let text = private::storable_by_tool(text, &self.private_words(audience, []))?;
                let mut request = Remember::new(text);
                request.speaker.clone_from(&audience.speaker);
                request.agent = Some(AGENT.into());
                request.tags.clone_from(&self.settings.tags);
                request.pin = *is_lasting;
                let member = match &scope.personal {
                    Some(personal) if *is_lasting => personal,
                    _ => &scope.main,
                };
                json!(member.call::<operations::Remember>(&request)?)
            }
            Action::Profile => listed(self.profile(audience, scope)?.into_iter().map(Hit::from)),
            Action::Stats => {
                let total = scope.main.call::<operations::Stats>(&Nothing {})?.total;
                json!({ "space": audience.spaces.main, "personal": audience.spaces.personal, "total": total })
            }
            Action::Wipe => json!(scope.main.call::<operations::Erase>(&Selection::all())?),
        })
    }

    /// What is kept of a turn that has ended. It has no messages if no person began it, or if the model failed.
    pub fn turn(&self, audience: &Audience) -> Turn {
        let thread = self
            .chat
            .session_id
            .as_ref()
            .unwrap_or(&audience.spaces.main);
        let mut turn = Turn {
            thread: thread.clone(),
            ..Turn::default()
        };
        let Action::End {
            messages,
            offset_minutes,
        } = &self.action
        else {
            return turn;
        };
        let prompts = messages.iter().filter(|said| said["role"] == "user");
        let private = self.private_words(audience, prompts.filter_map(words_of));
        for (position, (said, words)) in spoken(messages, &self.settings.capture_strategy)
            .into_iter()
            .enumerate()
        {
            let millis = said["timestamp"]
                .as_i64()
                .unwrap_or(crate::now().unix_micros() / 1000);
            let time = Time::from_unix_micros(millis.saturating_mul(1000));
            let mut message = Message::new(storable(&words));
            message.id = Some(format!("{millis}-{position}"));
            message.time = Some(time.with_offset_minutes(*offset_minutes));
            message.thread = Some(thread.clone());
            message.agent = Some(AGENT.into());
            message.source = Some("hook".into());
            message.tags.clone_from(&self.settings.tags);
            if position == 0 {
                message.speaker.clone_from(&audience.speaker);
            } else {
                message.role = Role::Assistant;
            }
            turn.messages.push(message);
        }
        turn.strip_echoes(&private);
        turn
    }

    /// What the user has marked as private in this conversation, up to these messages.
    fn private_words(
        &self,
        audience: &Audience,
        said: impl IntoIterator<Item = String>,
    ) -> PrivateWords {
        let session = self.chat.session_id.as_deref().unwrap_or_default();
        private::of_conversation(&format!("{} {session}", audience.spaces.main), said)
    }

    fn context(
        &self,
        scope: &Scope,
        words: &str,
        profile: Vec<Memory>,
        since: Option<i64>,
    ) -> Result<Value> {
        let query = format!("{} {words}", self.settings.query_prefix);
        let mut request = Context::new(search_text(query.trim()));
        request.budget = self.max_hits() * TOKENS_PER_HIT + Profile::default().budget;
        request.thread.clone_from(&self.chat.session_id);
        request.filter.kinds.clone_from(&self.settings.memory_types);
        // A session keeps its id through a reset and a compaction, so the time decides.
        let is_news = |hit: &Hit| {
            let is_recent = since.is_some_and(|since| hit.time.unix_micros() / 1000 >= since);
            let is_in_profile = profile.iter().any(|fact| fact.id == hit.id);
            is_in_profile
                || hit.kind == Kind::Working
                || hit.thread != self.chat.session_id
                || !is_recent
        };
        let options = BlockOptions {
            is_wanted: &is_news,
            max_hits: self.max_hits(),
            ..BlockOptions::default()
        };
        let mut sections = vec![Section::listed("", profile.clone())];
        let (packed, errors) = if self.settings.retrieve_method == Method::Hybrid {
            let mut scope = scope.clone();
            scope.main.heading.clear();
            scope
                .personal
                .iter_mut()
                .for_each(|personal| personal.heading.clear());
            scope.context(&request, sections, options)?
        } else {
            // Twice as many, since some will be before the model already.
            let mut search = self.search(&request.prompt, 2 * self.max_hits());
            search.peek = true;
            let hits = scope
                .recall(&search)?
                .hits
                .into_iter()
                .map(|found| found.hit);
            sections.push(Section::found("", || {
                hits.filter(|hit| hit.score >= LEAST_SCORE).collect()
            }));
            (request.across(sections, options)?, Vec::new())
        };
        let warnings: Vec<String> = errors.iter().map(Error::to_string).collect();
        Ok(json!({ "text": packed.block.text, "warnings": warnings }))
    }

    fn profile(&self, audience: &Audience, scope: &Scope) -> Result<Vec<Memory>> {
        let mut request = Profile::default();
        request.speaker.clone_from(&audience.speaker);
        request.thread.clone_from(&self.chat.session_id);
        Ok(scope
            .profile(&request)?
            .found
            .into_iter()
            .flat_map(|(_, facts)| facts)
            .collect())
    }

    fn search(&self, query: &str, limit: usize) -> Recall {
        let mut request = Recall::new(search_text(query));
        request.k = limit.clamp(1, MOST_HITS);
        request.method = self.settings.retrieve_method;
        request.filter.kinds.clone_from(&self.settings.memory_types);
        request
    }

    fn max_hits(&self) -> usize {
        self.settings
            .recall_max_results
            .unwrap_or(USUAL_HITS)
            .min(MOST_HITS)
    }
}

/// Whether a machine began a turn: a heartbeat, a schedule or another session.
fn is_automatic(start: &Value) -> bool {
    !matches!(start["trigger"].as_str(), None | Some("user" | "manual"))
        || is_relayed(&start["inputProvenance"])
}

fn is_relayed(provenance: &Value) -> bool {
    matches!(
        provenance["kind"].as_str(),
        Some("inter_session" | "internal_system")
    )
}

fn words_of(message: &Value) -> Option<String> {
    let blocks = message["content"].as_array().into_iter().flatten();
    let texts = blocks
        .filter(|block| block["type"] == "text")
        .map(|block| &block["text"]);
    let texts: Vec<&str> = texts
        .chain([&message["content"]])
        .filter_map(Value::as_str)
        .collect();
    let text = texts.join("\n");
    match message["role"].as_str() {
        Some("user") if !is_relayed(&message["provenance"]) => users_words(&text),
        Some("assistant") => reply_words(&text).map(str::to_owned),
        _ => None,
    }
}

/// The prompt and the replies that are kept, each with its words. `messages` begins with the prompt.
fn spoken<'a>(messages: &'a [Value], strategy: &str) -> Vec<(&'a Value, String)> {
    let with_words = |message: &'a Value| Some((message, words_of(message)?));
    let Some(prompt) = messages
        .first()
        .filter(|first| first["role"] == "user")
        .and_then(with_words)
    else {
        return Vec::new();
    };
    let mut answers = messages
        .iter()
        .filter(|message| message["role"] == "assistant" && message["model"] != "delivery-mirror");
    // OpenClaw reports success even after the model has failed.
    if answers
        .clone()
        .next_back()
        .is_some_and(|last| matches!(last["stopReason"].as_str(), Some("error" | "aborted")))
    {
        return Vec::new();
    }
    let mut kept = vec![prompt];
    match strategy {
        "user_only" => {}
        "all" => kept.extend(answers.filter_map(with_words)),
        _ => kept.extend(answers.by_ref().rev().find_map(with_words)),
    }
    kept
}

fn visible<'a>(scope: &'a Scope, id: &str) -> Result<(&'a crate::Member, Memory)> {
    let mut holders = scope.holding(id)?.into_iter();
    let hidden = || Error::new(ErrorCode::NotFound, format!("there is no memory {id} here"));
    holders
        .find(|(_, memory)| memory.forgotten_at.is_none())
        .ok_or_else(hidden)
}

/// `items` is for the model, and `text` for a person.
fn listed(hits: impl Iterator<Item = Hit>) -> Value {
    let hits: Vec<Hit> = hits.collect();
    let line = |hit: &Hit| {
        let caveat = hit
            .caveat()
            .map(|caveat| format!(" ({caveat})"))
            .unwrap_or_default();
        let text = shortened(&hit.text.replace(char::is_control, " "), SHOWN_CHARACTERS);
        format!("- {} {}{caveat}: {text}", hit.time.date(), speaker(hit))
    };
    let lines: Vec<String> = hits.iter().map(line).collect();
    json!({ "items": hits.iter().map(shown).collect::<Vec<_>>(), "text": lines.join("\n") })
}

fn shown(hit: &Hit) -> Value {
    let text: String = hit.text.chars().take(SHOWN_CHARACTERS).collect();
    json!({
        "path": hit.id, "kind": hit.kind, "text": text, "time": hit.time, "from": speaker(hit),
        "status": hit.status, "uncertain": hit.uncertain, "score": hit.score,
    })
}

fn speaker(hit: &Hit) -> String {
    hit.speaker.clone().unwrap_or_else(|| hit.role.to_string())
}

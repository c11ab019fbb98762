//! `plugin`: one of the HTTP API's calls, as JSON on stdin and stdout, for a host's plugin.

use std::path::PathBuf;
use std::time::Duration;

use heirloom::operations::{self, Messages, Operation, Visitor};
use heirloom::{Access, Error, Message, Result};
use heirloom_agents::client::Remote;
use heirloom_agents::queue::{Capture, Outbox, Spool};
use heirloom_agents::{Consent, Spaces, Turn, now};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::arguments::Global;
use crate::hooks;
use crate::output::Output;
use crate::session::Session;
use crate::settings::{Settings, Switch};

const WORK_AFTER_WRITING: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    space: String,
    /// The space for those facts in captured messages that are true of the user everywhere.
    personal: Option<String>,
    /// The route under `/v1/spaces/{space}/`.
    path: String,
    request: Value,
    /// The plugin's own server and token, in member of those of the settings.
    server: Option<String>,
    token: Option<String>,
}

pub fn run(global: &Global, mut settings: Settings, output: Output) -> Result<()> {
    let call: Call = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|cause| Error::invalid("input", cause))?;
    // Someone is waiting for a reply, so no model is downloaded.
    (settings.space, settings.offline) = (Some(call.space.clone()), Some(Switch(true)));
    if call.server.is_some() {
        (settings.server, settings.token) = (call.server.clone(), call.token.clone());
    }
    let outbox = settings
        .server
        .as_ref()
        .map(|url| {
            Ok::<_, Error>((
                Outbox::of(url)?,
                Remote::new(url, settings.token.as_deref())?
                    .with_timeout(Some(Duration::from_secs(10))),
            ))
        })
        .transpose()?;
    let reply = if call.path == operations::Record::PATH {
        match (Consent::load()?.pause_at(now()), outbox) {
            (Some(_), _) => {}
            (None, Some((outbox, server))) => {
                outbox.add(
                    call.space,
                    Messages {
                        messages: cleaned(call.request)?,
                    },
                )?;
                outbox.send(&server)?;
            }
            (None, None) => capture(call, global, &settings, output)?,
        }
        json!({})
    } else {
        if [operations::Remember::PATH, operations::Supersede::PATH].contains(&call.path.as_str()) {
            Consent::check(None)?;
        } else if call.path == operations::Erase::PATH {
            // What is waiting would otherwise come after the erasure.
            output.warn(
                outbox
                    .map_or_else(
                        || hooks::catch_up(global, &settings),
                        |(outbox, server)| outbox.send(&server),
                    )
                    .err(),
            );
        }
        let mut dispatch = Dispatch {
            session: Session::open(&settings, output)?,
            call,
            reply: None,
        };
        operations::visit_all(&mut dispatch);
        dispatch
            .reply
            .unwrap_or_else(|| Err(Error::invalid("path", "names no call")))?
    };
    output.answer(&reply, |reply| vec![reply.to_string()])
}

/// The messages are spooled first, so that a locked or broken store loses none.
fn capture(call: Call, global: &Global, settings: &Settings, output: Output) -> Result<()> {
    let messages = cleaned(call.request)?;
    let thread = messages.first().and_then(|message| message.thread.clone());
    let thread = thread.ok_or_else(|| Error::invalid("messages", "must name their thread"))?;
    let spaces = Spaces {
        main: call.space,
        personal: call.personal,
    };
    let turn = Turn {
        thread,
        messages,
        activity: None,
    };
    Spool::of(&settings.store_folder()?).add(
        now(),
        &Capture {
            spaces: spaces.clone(),
            folder: PathBuf::from("/"),
            turn,
        },
    )?;
    hooks::catch_up(global, settings)?;

    let session = Session::open(settings, output)?;
    let (engine, _) = session.local("plugin")?;
    for name in spaces.personal.iter().chain([&spaces.main]) {
        output.warn(engine.space(name)?.work(WORK_AFTER_WRITING)?.warnings);
    }
    Ok(())
}

fn cleaned(request: Value) -> Result<Vec<Message>> {
    let mut messages = request_of::<Messages>(request)?.messages;
    messages
        .iter_mut()
        .for_each(|message| message.text = heirloom::clean_text(&message.text));
    Ok(messages)
}

struct Dispatch {
    session: Session,
    call: Call,
    reply: Option<Result<Value>>,
}

impl Visitor for Dispatch {
    fn visit<O: Operation>(&mut self) {
        if O::PATH != self.call.path {
            return;
        }
        let reply = request_of(self.call.request.take())
            .and_then(|request| self.session.call::<O>(&request));
        if reply.is_ok() && O::ACCESS == Access::Write {
            self.session
                .output
                .warn(self.session.work_in_passing(WORK_AFTER_WRITING));
        }
        self.reply = Some(reply.map(|reply| json!(reply)));
    }
}

fn request_of<T: DeserializeOwned>(request: Value) -> Result<T> {
    serde_json::from_value(request).map_err(|cause| Error::invalid("request", cause))
}

//! `plugin`: one call of the OpenClaw plugin, as JSON on stdin and stdout.

use std::path::PathBuf;
use std::time::Duration;

use heirloom::operations::Messages;
use heirloom::{Access, Error, Result};
use heirloom_agents::client::{AnySpace, Remote};
use heirloom_agents::hosts::openclaw::{Action, Audience, Call};
use heirloom_agents::queue::{Capture, Outbox, Spool};
use heirloom_agents::{Consent, Scope, Turn, now};
use serde_json::Value;

use crate::arguments::Global;
use crate::hooks;
use crate::output::Output;
use crate::session::Session;
use crate::settings::{Settings, Switch};

const WORK_AFTER_WRITING: Duration = Duration::from_secs(1);
const SENDING_TIMEOUT: Duration = Duration::from_secs(10);

pub fn run(global: &Global, mut settings: Settings, output: Output) -> Result<()> {
    let call: Call = serde_json::from_reader(std::io::stdin().lock()).map_err(|cause| {
        Error::invalid("input", cause).with_hint("run `heirloom setup openclaw` again")
    })?;
    // Someone is waiting for a reply, so no model is downloaded.
    settings.offline = Some(Switch(true));
    if call.settings.server.is_some() {
        settings.server.clone_from(&call.settings.server);
        settings.token.clone_from(&call.settings.token);
    }
    let reply = match call.audience() {
        Ok(audience) => answer(&call, &audience, global, &settings, output)?,
        Err(off) => off,
    };
    output.answer(&reply, |reply| vec![reply.to_string()])
}

fn answer(
    call: &Call,
    audience: &Audience,
    global: &Global,
    settings: &Settings,
    output: Output,
) -> Result<Value> {
    let is_capture = matches!(call.action, Action::End { .. });
    match call.action {
        Action::End { .. } => {
            enqueue(call.turn(audience), audience, settings)?;
            deliver(global, settings)?;
        }
        Action::Store { .. } => Consent::check(None)?,
        // Deliver queued turns first. Otherwise they would be stored after the erasure.
        Action::Wipe => output.warn(deliver(global, settings).err()),
        _ => {}
    }
    let scope = Scope::open(&Session::open(settings, output)?.engine, &audience.spaces)?;
    let reply = if is_capture {
        serde_json::json!({})
    } else {
        call.answer(audience, &scope)?
    };
    for member in scope.own() {
        if let (AnySpace::Local(space), Access::Write) = (&member.space, call.access()) {
            output.warn(space.work(WORK_AFTER_WRITING).err());
        }
    }
    Ok(reply)
}

/// Queues a turn on disk first, so that it is not lost if the store or server is unavailable.
fn enqueue(turn: Turn, audience: &Audience, settings: &Settings) -> Result<()> {
    if turn.messages.is_empty() || Consent::load()?.pause_at(now()).is_some() {
        return Ok(());
    }
    let spaces = audience.spaces.clone();
    match &settings.server {
        Some(url) => Outbox::of(url)?.add(
            spaces.main,
            Messages {
                messages: turn.messages,
            },
        ),
        None => {
            let folder = PathBuf::from("/");
            Spool::of(&settings.store_folder()?).add(
                now(),
                &Capture {
                    spaces,
                    folder,
                    turn,
                },
            )
        }
    }
}

fn deliver(global: &Global, settings: &Settings) -> Result<()> {
    let Some(url) = &settings.server else {
        return hooks::catch_up(global, settings);
    };
    let server = Remote::new(url, settings.token.as_deref())?;
    Outbox::of(url)?.send(&server.with_timeout(Some(SENDING_TIMEOUT)))
}

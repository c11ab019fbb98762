//! What the dashboard shows of hooks.

use heirloom_server::{HookFault, HookHealth};

use super::files::StoreFolder;
use super::spool::Spool;
use super::thread::Thread;
use super::{faults, now};
use crate::project::Consent;
use crate::settings::Settings;

pub fn health(settings: &Settings) -> HookHealth {
    let faults = faults::recent().into_iter().rev();
    let mut health = HookHealth {
        paused: Consent::load().is_ok_and(|consent| consent.pause_at(now()).is_some()),
        faults: faults
            .map(|fault| HookFault {
                time: fault.time,
                times: fault.times,
                cause: fault.cause,
            })
            .collect(),
        ..HookHealth::default()
    };
    if let Ok(store) = StoreFolder::of(settings) {
        let spool = Spool::of(&store);
        (health.waiting, health.refused) = (spool.waiting().len(), spool.refused().len());
        health.last_run = Thread::all(&store)
            .first()
            .and_then(|thread| thread.turns.last())
            .map(|turn| turn.time);
    }
    health
}

//! What all routes share.

use std::sync::Arc;
use std::time::Duration;

use heirloom::Engine;
use tokio::sync::{Semaphore, watch};

use crate::Config;
use crate::lanes::Lanes;
use crate::log::Log;
use crate::metrics::Metrics;
use crate::origin::Hosts;
use crate::transport::BUFFERED_BYTES;
use crate::workers::Agenda;

/// The state of every router.
pub(crate) type App = Arc<Shared>;

pub(crate) struct Shared {
    /// Handlers reach it through a `Caller`, so that no permission check can be left out.
    pub engine: Engine,
    pub hosts: Hosts,
    pub allow_unauthenticated: bool,
    pub lanes: Lanes,
    pub agenda: Agenda,
    pub metrics: Metrics,
    pub log: Log,
    pub log_requests: bool,
    pub client_timeout: Duration,
    /// One permit for each byte of request bodies that may be held at once.
    pub body_budget: Arc<Semaphore>,
    pub dialects: crate::Dialects,
    pub hook_health: Box<dyn Fn() -> crate::HookHealth + Send + Sync>,
    /// Of PostgreSQL and pgvector, as they were at the start.
    pub database_versions: [String; 2],
    stopping: watch::Sender<bool>,
}

impl Shared {
    pub fn new(engine: Engine, config: Config, on_loopback: bool) -> heirloom::Result<App> {
        Ok(Arc::new(Self {
            hosts: Hosts::new(&config.allowed_hosts, on_loopback),
            allow_unauthenticated: config.allow_unauthenticated,
            lanes: Lanes::new(config.max_waiting),
            agenda: Agenda::default(),
            metrics: Metrics::default(),
            log: Log::start(config.log, engine.clone())?,
            log_requests: config.log_requests,
            client_timeout: config.client_timeout,
            body_budget: Arc::new(Semaphore::new(BUFFERED_BYTES)),
            dialects: config.dialects,
            hook_health: config.hook_health,
            database_versions: heirloom::compat::database_versions(&engine)?,
            stopping: watch::Sender::new(false),
            engine,
        }))
    }

    pub fn stop(&self) {
        self.stopping.send_replace(true);
        self.agenda.close();
    }

    pub fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    /// Ends when the server is told to stop.
    pub async fn stopping(&self) {
        let _ = self
            .stopping
            .subscribe()
            .wait_for(|stopping| *stopping)
            .await;
    }
}

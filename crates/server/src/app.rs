//! What all routes share.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use heirloom::Engine;
use tokio::sync::{Semaphore, watch};

use crate::Config;
use crate::error::Failure;
use crate::extension::Extension;
use crate::lanes::Lanes;
use crate::log::Log;
use crate::metrics::Metrics;
use crate::origin::Hosts;
use crate::transport::BUFFERED_BYTES;
use crate::workers::PendingSpaces;

/// The state of every router.
pub type App = Arc<Shared>;

/// What all routes share.
pub struct Shared {
    /// Handlers reach it through a `Caller`, so that no permission check can be left out.
    pub(crate) engine: Engine,
    pub(crate) hosts: Hosts,
    pub(crate) allow_unauthenticated: bool,
    pub(crate) lanes: Lanes,
    pub(crate) pending_spaces: PendingSpaces,
    pub(crate) metrics: Metrics,
    pub(crate) log: Log,
    pub(crate) log_requests: bool,
    /// How long a client may keep the server waiting.
    pub client_timeout: Duration,
    /// One permit for each byte of request bodies that may be held at once.
    pub(crate) body_budget: Arc<Semaphore>,
    pub(crate) extension: Option<Box<dyn Extension>>,
    pub(crate) hook_health: Box<dyn Fn() -> crate::HookHealth + Send + Sync>,
    pub(crate) machine: heirloom_agents::Machine,
    /// Of PostgreSQL and pgvector, as they were at the start.
    pub database_versions: [String; 2],
    stopping: watch::Sender<bool>,
}

impl Shared {
    pub(crate) fn new(engine: Engine, config: Config, on_loopback: bool) -> heirloom::Result<App> {
        Ok(Arc::new(Self {
            hosts: Hosts::new(&config.allowed_hosts, on_loopback),
            allow_unauthenticated: config.allow_unauthenticated,
            lanes: Lanes::new(config.max_waiting),
            pending_spaces: PendingSpaces::default(),
            metrics: Metrics::default(),
            log: Log::start(config.log, engine.clone())?,
            log_requests: config.log_requests,
            client_timeout: config.client_timeout,
            body_budget: Arc::new(Semaphore::new(BUFFERED_BYTES)),
            extension: config.extension,
            hook_health: config.hook_health,
            machine: config.machine,
            database_versions: engine.database_versions()?,
            stopping: watch::Sender::new(false),
            engine,
        }))
    }

    /// The server's extension, if it is a `T`.
    pub fn extension<T: Extension>(&self) -> Option<&T> {
        (self.extension.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> heirloom::Time {
        self.engine.now()
    }

    /// Whether the engine has an LLM or an extractor.
    pub fn has_llm(&self) -> bool {
        self.engine.has_llm()
    }

    /// Refuses a request that names a host which this server is not reached by.
    pub fn check_host(&self, headers: &HeaderMap) -> Result<(), Failure> {
        self.hosts.check_name(headers)
    }

    /// Fails if the store does not answer.
    pub async fn check_store(&self) -> Result<(), Failure> {
        let engine = self.engine.clone();
        let check = move || Ok(engine.has_tokens().map(drop)?);
        self.lanes.checks.run(check).await
    }

    pub(crate) fn stop(&self) {
        self.stopping.send_replace(true);
        self.pending_spaces.close();
    }

    pub(crate) fn is_stopping(&self) -> bool {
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

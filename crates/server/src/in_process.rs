//! The API without HTTP, for a program that has the store in its own process.
//!
//! It reads requests as the server does, and runs the server's background workers. It asks for no token.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use heirloom::operations::{self, Operation, Visitor};
use heirloom::{Access, Engine, Error, ErrorCode, Result, Space};

use crate::api::operations::{Call, call_of};
use crate::api::{self, input};
use crate::app::{App, Shared};
use crate::{Config, workers};

/// A write does its own jobs before it returns, unless more than this many are waiting.
const MOST_OWN_JOBS: u64 = 500;
const OWN_JOBS_BUDGET: Duration = Duration::from_secs(5);

/// An open store that takes requests and gives replies as JSON.
pub struct InProcess {
    app: App,
    calls: Calls,
    workers: Mutex<Vec<JoinHandle<()>>>,
}

/// The operations, by their ids in the OpenAPI document.
#[derive(Default)]
struct Calls(HashMap<String, (Access, Call)>);

impl Visitor for Calls {
    fn visit<O: Operation>(&mut self) {
        let id = api::operation_id(O::PATH);
        self.0.insert(id, (O::ACCESS, call_of::<O>()));
    }
}

impl InProcess {
    /// Starts the background workers. Nothing listens, so `config` matters only for them.
    pub fn start(engine: Engine, config: Config) -> Result<Self> {
        let sleep_every = config.sleep_every;
        let app = Shared::new(engine, config, true)?;
        let mut calls = Calls::default();
        operations::visit_all(&mut calls);
        let workers = Mutex::new(workers::start(&app, sleep_every)?.into());
        Ok(Self {
            app,
            calls,
            workers,
        })
    }

    /// Runs an operation on a space.
    pub fn call(&self, space: &str, operation: &str, request: &[u8]) -> Result<Vec<u8>> {
        let (access, call) = self
            .calls
            .0
            .get(operation)
            .ok_or_else(|| unknown(operation))?;
        let space = self.app.engine.space(space)?;
        let reply = call(&space, request)?;
        if *access > Access::Read {
            self.finish_write(&space);
        }
        Ok(reply)
    }

    /// Runs an operation on the whole store.
    pub fn call_on_store(&self, operation: &str, request: &[u8]) -> Result<Vec<u8>> {
        api::store::call(&self.app, operation, request)?.ok_or_else(|| unknown(operation))
    }

    /// Imports a stream, and returns the report.
    pub fn import(&self, space: &str, input: impl Read) -> Result<Vec<u8>> {
        let space = self.app.engine.space(space)?;
        let imported = space.import(input);
        self.finish_write(&space);
        api::to_json(imported)
    }

    /// Exports what meets a filter.
    pub fn export(&self, space: &str, filter: &[u8], output: impl Write) -> Result<()> {
        let space = self.app.engine.space(space)?;
        space.export(&input::parse(filter)?, output).map(drop)
    }

    /// Stops the workers, and waits for them. Jobs that are left stay in the store.
    pub fn stop(&self, timeout: Option<Duration>) {
        self.app.stop();
        let mut threads = self.workers.lock().unwrap_or_else(PoisonError::into_inner);
        workers::wait_for(std::mem::take(&mut *threads), timeout);
    }

    /// A script may read, or exit, right after it writes, and expects the facts and vectors to be there.
    fn finish_write(&self, space: &Space) {
        let pending = space.jobs().map_or(0, |jobs| jobs.pending_jobs);
        if (1..=MOST_OWN_JOBS).contains(&pending) {
            // The write is durable. A job that fails stays in the store with its cause, and a worker tries it again.
            let _ = space.work(OWN_JOBS_BUDGET);
        }
        self.app.pending_spaces.note_write(space.name());
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        self.app.stop();
    }
}

fn unknown(operation: &str) -> Error {
    let message = format!("this engine has no operation `{operation}`");
    Error::new(ErrorCode::NotFound, message)
        .with_hint("install the same version of heirloom-client and heirloom-engine")
}

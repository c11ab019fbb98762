//! A bounded set of connections. Writers may take only half, so that readers never queue behind their locks.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use postgres::error::SqlState;

use super::address::Address;
use super::connection::{Connection, Failure};
use super::errors;
use crate::{Error, ErrorCode, Result};

const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

pub(super) struct Pool {
    address: Arc<Address>,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Connection>,
    leases: usize,
    writers: usize,
}

/// A place in the pool, and the connection that fills it.
pub(super) struct Lease<'a> {
    pool: &'a Pool,
    access: Access,
    connection: Option<Connection>,
}

impl Pool {
    pub fn new(address: Arc<Address>) -> Self {
        Self {
            address,
            state: Mutex::default(),
            freed: Condvar::new(),
        }
    }

    /// Leases a connection and runs `opening` on it. A connection that died while idle is replaced.
    pub fn lease(
        &self,
        access: Access,
        lock_timeout: Duration,
        opening: &str,
    ) -> Result<Lease<'_>> {
        let mut lease = self.wait_for_place(access, lock_timeout)?;
        let open = |connection: Connection| {
            connection
                .script(opening.to_owned(), self.address.connect_timeout)
                .map(|()| connection)
        };
        let reused = lease
            .connection
            .take()
            .and_then(|idle| open(idle).inspect_err(|_| self.lock().idle.clear()).ok());
        let connection = reused.map_or_else(|| self.connect().and_then(open), Ok);
        lease.connection = Some(
            connection.map_err(|failure| errors::explain_connecting(&self.address, &failure))?,
        );
        Ok(lease)
    }

    fn wait_for_place(&self, access: Access, lock_timeout: Duration) -> Result<Lease<'_>> {
        let size = self.address.pool_size;
        let is_full = |state: &mut State| {
            state.leases >= size || access == Access::Write && state.writers >= size / 2
        };
        let waited = self
            .freed
            .wait_timeout_while(self.lock(), lock_timeout, is_full);
        let (mut state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            let message = format!("all connections to {} are in use", self.address.shown);
            return Err(Error::new(ErrorCode::Busy, message)
                .with_hint("try again, or raise `pool_size` in the URL"));
        }
        state.leases += 1;
        state.writers += usize::from(access == Access::Write);
        Ok(Lease {
            pool: self,
            access,
            connection: state.idle.pop(),
        })
    }

    /// Waits for a server that is starting up.
    fn connect(&self) -> Result<Connection, Failure> {
        let started = Instant::now();
        loop {
            match Connection::open(&self.address) {
                Err(Failure::Driver(cause))
                    if cause.code() == Some(&SqlState::CANNOT_CONNECT_NOW)
                        && started.elapsed() < self.address.connect_timeout =>
                {
                    std::thread::sleep(RETRY_PAUSE);
                }
                result => return result,
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lease<'_> {
    pub fn connection(&self) -> &Connection {
        self.connection
            .as_ref()
            .expect("filled before it is handed out")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.lock();
        state.leases -= 1;
        state.writers -= usize::from(self.access == Access::Write);
        state.idle.extend(
            self.connection
                .take()
                .filter(|connection| !connection.is_lost()),
        );
        self.pool.freed.notify_all();
    }
}

//! A connection that runs on its own thread.
//!
//! The driver has a Tokio runtime, which panics if it is used or dropped inside another. The thread makes it safe for
//! any caller, and lets the caller time out if the server stops responding.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use postgres::config::SslMode;
use postgres::fallible_iterator::FallibleIterator;
use postgres::types::Type;
use postgres::{Client, Row, RowIter, Statement};

use super::address::Address;
use super::value::Value;

const CACHED_STATEMENTS: usize = 256;
const ROWS_AT_ONCE: usize = 256;

pub(super) enum Failure {
    Driver(postgres::Error),
    /// No answer came in time.
    Silent,
    Thread(std::io::Error),
}

impl Failure {
    /// Whether a retry on a new connection might succeed.
    pub fn is_lost_connection(&self) -> bool {
        let Self::Driver(cause) = self else {
            return true;
        };
        cause
            .code()
            .is_none_or(|state| state.code().starts_with("08") || state.code().starts_with("57P"))
    }
}

pub(super) enum Reply {
    Rows(Vec<Row>),
    /// The last rows, and how many the statement changed.
    Done(Vec<Row>, u64),
}

type Answer = Result<Reply, postgres::Error>;
type Task = Box<dyn FnOnce(&mut Session) + Send>;

pub(super) struct Connection {
    tasks: Sender<Task>,
    is_lost: Cell<bool>,
}

/// The answers to one request.
pub(super) struct Replies<'a> {
    connection: &'a Connection,
    answers: Receiver<Answer>,
}

impl Connection {
    pub fn open(address: &Arc<Address>) -> Result<Self, Failure> {
        let (tasks, inbox) = mpsc::channel::<Task>();
        let (sender, answers) = mpsc::sync_channel(1);
        let target = address.clone();
        let serve = move || match Session::open(&target) {
            Ok(mut session) => {
                let _ = sender.send(Ok(Reply::Done(Vec::new(), 0)));
                inbox.into_iter().for_each(|task| task(&mut session));
            }
            Err(cause) => drop(sender.send(Err(cause))),
        };
        std::thread::Builder::new()
            .name("heirloom-postgres".into())
            .spawn(serve)
            .map_err(Failure::Thread)?;
        let connection = Self {
            tasks,
            is_lost: Cell::new(false),
        };
        let hosts = address.config.get_hosts().len().max(1) as u32;
        Replies {
            connection: &connection,
            answers,
        }
        .next(address.connect_timeout.saturating_mul(hosts))?;
        Ok(connection)
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.get()
    }

    /// Runs statements that have no parameters, in one round trip.
    pub fn script(&self, sql: String, limit: Duration) -> Result<(), Failure> {
        let run = move |session: &mut Session, _: &dyn Fn(Vec<Row>) -> bool| {
            session
                .client
                .batch_execute(&sql)
                .map(|()| Reply::Done(Vec::new(), 0))
        };
        self.request(run).next(limit).map(drop)
    }

    /// Rows come a few at a time, so that a large result is never held whole.
    pub fn statement(&self, sql: String, values: Vec<Value>) -> Replies<'_> {
        self.request(move |session, send| {
            let mut stream = session.query(sql, &values)?;
            let mut rows = Vec::new();
            while let Some(row) = stream.next()? {
                rows.push(row);
                if rows.len() == ROWS_AT_ONCE && !send(std::mem::take(&mut rows)) {
                    break;
                }
            }
            Ok(Reply::Done(rows, stream.rows_affected().unwrap_or(0)))
        })
    }

    /// Sends `ROLLBACK` without waiting. If it fails, the next `BEGIN` fails too.
    pub fn roll_back(&self) {
        let _ = self.tasks.send(Box::new(|session| {
            drop(session.client.batch_execute("ROLLBACK"))
        }));
    }

    fn request(
        &self,
        run: impl FnOnce(&mut Session, &dyn Fn(Vec<Row>) -> bool) -> Answer + Send + 'static,
    ) -> Replies<'_> {
        let (sender, answers) = mpsc::sync_channel(2);
        let task = move |session: &mut Session| {
            let last = run(session, &|rows| sender.send(Ok(Reply::Rows(rows))).is_ok());
            let _ = sender.send(last);
        };
        // An unsent task drops its sender, which `Replies` reports.
        if !self.is_lost() {
            let _ = self.tasks.send(Box::new(task));
        }
        Replies {
            connection: self,
            answers,
        }
    }
}

impl Replies<'_> {
    pub fn next(&self, limit: Duration) -> Result<Reply, Failure> {
        let reply = match self.answers.recv_timeout(limit) {
            Ok(answer) => answer.map_err(Failure::Driver),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => Err(Failure::Silent),
        };
        if reply.as_ref().is_err_and(Failure::is_lost_connection) {
            self.connection.is_lost.set(true);
        }
        reply
    }
}

/// Like libpq, `prefer` goes on without TLS if the server offers it and it then fails.
fn connect(address: &Address) -> Result<Client, postgres::Error> {
    let connector = || address.tls.connector.clone();
    address.config.connect(connector()).or_else(|cause| {
        let is_refused =
            cause.code() == Some(&postgres::error::SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        if address.tls.mode == SslMode::Prefer && (is_refused || super::errors::is_from_tls(&cause))
        {
            address
                .config
                .clone()
                .ssl_mode(SslMode::Disable)
                .connect(connector())
                .map_err(|_| cause)
        } else {
            Err(cause)
        }
    })
}

/// Whether the server session was started with our own settings. A pooler starts its sessions by itself, and applies
/// each client's application name later, with `SET`.
fn started_own_session(client: &mut Client, address: &Address) -> Result<bool, postgres::Error> {
    let sql = "SELECT 1 FROM pg_settings WHERE name = 'application_name' AND source = 'client' AND setting = $1";
    let name = address.config.get_application_name();
    Ok(!client.query_typed(sql, &[(&name, Type::TEXT)])?.is_empty())
}

struct Session {
    client: Client,
    /// Behind a pooler each transaction may get another server session, which has other clients' statements.
    is_pooled: bool,
    statements: HashMap<(String, Vec<Type>), Statement>,
}

impl Session {
    fn open(address: &Address) -> Result<Self, postgres::Error> {
        let mut client = connect(address)?;
        let is_pooled = address.names_pooler || !started_own_session(&mut client, address)?;
        Ok(Self {
            client,
            is_pooled,
            statements: HashMap::new(),
        })
    }

    fn query(&mut self, sql: String, values: &[Value]) -> Result<RowIter<'_>, postgres::Error> {
        if self.is_pooled {
            let params = values.iter().map(|value| (value, value.kind()));
            return self.client.query_typed_raw(&sql, params);
        }
        let statement = self.prepared(sql, values.iter().map(Value::kind).collect())?;
        self.client.query_raw(&statement, values)
    }

    fn prepared(&mut self, sql: String, types: Vec<Type>) -> Result<Statement, postgres::Error> {
        let key = (sql, types);
        if let Some(statement) = self.statements.get(&key) {
            return Ok(statement.clone());
        }
        if self.statements.len() >= CACHED_STATEMENTS {
            self.statements.clear();
        }
        let statement = self.client.prepare_typed(&key.0, &key.1)?;
        self.statements.insert(key, statement.clone());
        Ok(statement)
    }
}

//! 32 clients write and read through two servers while one server, and then the database, is restarted.

use std::collections::BTreeMap;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use heirloom_testkit::{Client, PostgresServer};
use serde_json::{Value, json};

use crate::server::Served;
use crate::support::User;

const CLIENTS: usize = 32;
const SPACES: usize = 4;
/// Acknowledged writes before, between and after the restarts.
const WRITES_PER_PHASE: usize = 100;
/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(300);

struct Cluster {
    /// Held while a request is under way, and while a server is replaced.
    servers: [RwLock<Client>; 2],
    acknowledged: AtomicUsize,
    retried: AtomicUsize,
    is_over: AtomicBool,
    deadline: Instant,
}

impl Cluster {
    /// Tries the servers in turn, as a client behind a load balancer would.
    fn call(&self, first: usize, path: &str, body: &Value) -> Value {
        for turn in first.. {
            assert!(Instant::now() < self.deadline, "no server answers");
            let Ok(server) = self.servers[turn % 2].try_read() else {
                continue;
            };
            match server.try_send("POST", path, body.to_string().as_bytes()) {
                Ok(reply) if reply.status != 503 => return reply.ok(),
                Ok(reply) => assert!(reply.headers.contains_key("retry-after")),
                Err(_) => {}
            }
            drop(server);
            self.retried.fetch_add(1, SeqCst);
            std::thread::sleep(Duration::from_millis(50));
        }
        unreachable!()
    }

    /// Writes through one server and reads through the other. Returns the ids that were acknowledged.
    fn client(&self, number: usize) -> Vec<String> {
        let (space, mut ids) = (format!("/v1/spaces/s{}", number % SPACES), Vec::new());
        while !self.is_over.load(SeqCst) {
            let (id, turn) = (format!("c{number}n{}x", ids.len()), number + ids.len());
            let message = json!({ "id": id, "thread": id, "text": format!("Crate {id} arrived.") });
            let recorded = self.call(
                turn,
                &format!("{space}/messages"),
                &json!({ "messages": [message] }),
            );
            assert_eq!(recorded["skipped"], 0);
            self.acknowledged.fetch_add(1, SeqCst);
            let query = json!({ "query": id, "method": "keyword", "k": 1 });
            assert_eq!(
                self.call(turn + 1, &format!("{space}/recall"), &query)["hits"][0]["ref"],
                id
            );
            ids.push(id);
        }
        ids
    }

    fn let_writes_pass(&self) {
        let goal = self.acknowledged.load(SeqCst) + WRITES_PER_PHASE;
        while self.acknowledged.load(SeqCst) < goal {
            assert!(Instant::now() < self.deadline, "the writes have stopped");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn every_acknowledged_write_is_there_exactly_once() {
    // On SQLite there is no database to restart, so the other server is killed instead.
    let database = PostgresServer::start_if_available();
    let mut host = User::new().with_model();
    if let Some(database) = &database {
        host = host.with("HEIRLOOM_DB", database.url());
    }
    let token = host.text(&[
        "token",
        "create",
        "ada",
        "--access",
        "admin",
        "--all-spaces",
    ]);
    let client = |served: &Served| Client::new(&served.url).with_token(token.trim());
    let mut served = [Served::start(&host), Served::start(&host)];
    let cluster = Cluster {
        servers: served.each_ref().map(|served| RwLock::new(client(served))),
        acknowledged: AtomicUsize::new(0),
        retried: AtomicUsize::new(0),
        is_over: AtomicBool::new(false),
        deadline: Instant::now() + PATIENCE,
    };
    let mut kill_and_restart = |at: usize| {
        served[at].kill();
        let mut server = cluster.servers[at].write().unwrap();
        served[at] = Served::start(&host);
        *server = client(&served[at]);
    };

    let acknowledged: BTreeMap<String, usize> = std::thread::scope(|scope| {
        let cluster = &cluster;
        let clients: Vec<_> = (0..CLIENTS)
            .map(|number| scope.spawn(move || cluster.client(number)))
            .collect();
        cluster.let_writes_pass();
        kill_and_restart(0);
        cluster.let_writes_pass();
        match &database {
            Some(database) => {
                database.stop();
                let server = cluster.servers[0].read().unwrap();
                assert_eq!(
                    (server.get("/health").status, server.get("/ready").status),
                    (200, 503)
                );
                database.restart();
            }
            None => kill_and_restart(1),
        }
        cluster.let_writes_pass();
        cluster.is_over.store(true, SeqCst);
        clients
            .into_iter()
            .flat_map(|client| client.join().unwrap())
            .map(|id| (id, 1))
            .collect()
    });

    let mut stored = BTreeMap::new();
    for space in (0..SPACES).map(|number| format!("s{number}")) {
        assert_eq!(
            cluster.call(0, &format!("/v1/spaces/{space}/sleep"), &json!({}))["pending_jobs"],
            0
        );
        for line in host
            .text(&["--space", &space, "export", "--kind", "episode"])
            .lines()
        {
            let line: Value = serde_json::from_str(line).unwrap();
            *stored
                .entry(line["ref"].as_str().unwrap().to_owned())
                .or_default() += 1;
        }
    }
    assert_eq!(stored, acknowledged);
    let retried = cluster.retried.load(SeqCst);
    assert!(retried > 0, "the restarts interrupted nobody");
    println!(
        "{} writes acknowledged and stored once; {retried} requests were sent again",
        stored.len()
    );
}

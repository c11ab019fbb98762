use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use heirloom::{Access, EmbedError, Embedder, Embedding, Engine, NewToken, Purpose};
use heirloom_server::{Config, Server, Stopper};
use heirloom_testkit::{Client, TestStore, WordEmbedder, exported, with};
use serde_json::{Value, json};

/// Only ends a test that would otherwise hang.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A server that stops with this value.
pub struct Running {
    /// With no token.
    pub anyone: Client,
    pub engine: Engine,
    pub address: SocketAddr,
    pub stopper: Stopper,
    pub store: Arc<TestStore>,
    log: Captured,
    thread: Option<JoinHandle<()>>,
}

impl Running {
    pub fn new() -> Self {
        Self::with(None, |_| {})
    }

    pub fn with(embedder: Option<Arc<dyn Embedder>>, change: impl FnOnce(&mut Config)) -> Self {
        Self::on(Arc::new(TestStore::new()), embedder, change)
    }

    pub fn on(
        store: Arc<TestStore>,
        embedder: Option<Arc<dyn Embedder>>,
        change: impl FnOnce(&mut Config),
    ) -> Self {
        let engine = store.open(with(store.options(), |options| options.embedder = embedder));
        let (log, mut config) = (Captured::default(), Config::default());
        config.listen = "127.0.0.1:0".into();
        config.log = Box::new(log.clone());
        config.extension = Some(Box::new(heirloom_compat::Dialects::default()));
        let server = Server::bind(engine.clone(), with(config, change)).unwrap();
        let (address, stopper) = (server.address(), server.stopper());
        let thread = Some(std::thread::spawn(|| server.run().unwrap()));
        Self {
            anyone: Client::new(&format!("http://{address}")),
            engine,
            address,
            stopper,
            store,
            log,
            thread,
        }
    }

    pub fn holder(&self, person: &str, access: Access, spaces: &[&str]) -> Client {
        let request = NewToken::new(person, access, spaces.iter().copied());
        self.anyone
            .with_token(&self.engine.create_token(&request).unwrap().token)
    }

    pub fn owner(&self) -> Client {
        let request = NewToken::for_all_spaces("owner", Access::Admin);
        self.anyone
            .with_token(&self.engine.create_token(&request).unwrap().token)
    }

    pub fn exported(&self, space: &str) -> String {
        exported(&self.engine.space(space).unwrap())
    }

    /// A connection that has sent these bytes.
    pub fn connect(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    /// The value of the metric whose line starts so.
    pub fn metric(&self, name: &str) -> u64 {
        let text = self.anyone.get("/metrics").text;
        text.lines()
            .find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
            .unwrap_or(0)
    }

    /// Stops the server, and returns its log.
    pub fn stop(&mut self) -> String {
        self.stopper.stop();
        self.thread
            .take()
            .map(JoinHandle::join)
            .transpose()
            .unwrap();
        String::from_utf8(self.log.0.lock().unwrap().clone()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// An embedder that makes texts with the word `linger` wait while the gate is locked.
pub struct Gated {
    words: Arc<WordEmbedder>,
    pub gate: Mutex<()>,
    arrived: AtomicUsize,
}

impl Gated {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            words: WordEmbedder::new("words"),
            gate: Mutex::default(),
            arrived: AtomicUsize::new(0),
        })
    }

    pub fn arrived(&self) -> usize {
        self.arrived.load(Ordering::SeqCst)
    }
}

impl Embedder for Gated {
    fn id(&self) -> &str {
        self.words.id()
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        if texts.iter().any(|text| text.contains("linger")) {
            self.arrived.fetch_add(1, Ordering::SeqCst);
            drop(self.gate.lock());
        }
        self.words.embed(texts, purpose)
    }
}

/// Records one message, and returns its id.
#[track_caller]
pub fn say(client: &Client, space: &str, text: &str) -> String {
    let recorded = client
        .post(
            &format!("/v1/spaces/{space}/messages"),
            json!({ "messages": [{ "text": text }] }),
        )
        .ok();
    recorded["ids"][0].as_str().unwrap().to_owned()
}

pub fn texts(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["text"].as_str().unwrap())
        .collect()
}

/// All that comes until the server closes the connection.
pub fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < TIMEOUT, "it never came to pass");
        std::thread::sleep(Duration::from_millis(10));
    }
}

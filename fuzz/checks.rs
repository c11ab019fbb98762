//! What each fuzz target checks. The test suite drives the same functions with mutations of `seeds/`.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::LazyLock;

pub use heirloom::fuzzing::import;
use heirloom::{Engine, Filter, Options, Selection, Sleep, Space, fuzzing};
use heirloom_server::{Config, Server};
use tempfile::TempDir;

pub fn dates(bytes: &[u8]) {
    fuzzing::dates(&String::from_utf8_lossy(bytes));
}

pub fn notebook(bytes: &[u8]) {
    fuzzing::notebook(&String::from_utf8_lossy(bytes));
}

pub fn rules(bytes: &[u8]) {
    fuzzing::rules(&String::from_utf8_lossy(bytes));
}

pub fn secrets(bytes: &[u8]) {
    fuzzing::secrets(&String::from_utf8_lossy(bytes));
}

pub fn terms(bytes: &[u8]) {
    fuzzing::terms(&String::from_utf8_lossy(bytes));
}

/// Whatever a file holds, what it leaves in a store can be slept on, exported, imported whole and erased.
pub fn store(bytes: &[u8]) {
    thread_local!(static STORE: (Engine, TempDir) = new_store());
    let [first, second] =
        STORE.with(|(engine, _)| ["first", "second"].map(|name| engine.space(name).unwrap()));
    if first.import(bytes).unwrap().stored > 0 {
        first.sleep(&Sleep::default()).unwrap();
        let restored = second.import(&exported(&first)[..]).unwrap();
        assert_eq!(restored.errors, []);
    }
    for space in [first, second] {
        space.erase(&Selection::all()).unwrap();
    }
}

/// A running server answers each whole frame on its socket with one frame, and survives the rest.
pub fn frames(bytes: &[u8]) {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
        let (engine, folder) = new_store();
        let mut dialects = heirloom_compat::Dialects::default();
        dialects.socket = Some(folder.path().join("socket"));
        dialects.socket_only = true;
        let mut config = Config::default();
        config.extension = Some(Box::new(dialects));
        config.listen = "127.0.0.1:0".into();
        let server = Server::bind(engine, config).unwrap();
        std::thread::spawn(|| server.run());
        folder
    });
    // Few mutations keep a length right, so the input is also sent as the payload of one frame.
    let stream = [&(bytes.len() as u32).to_le_bytes(), bytes, bytes].concat();
    let (mut socket, mut replies) = (
        UnixStream::connect(FOLDER.path().join("socket")).unwrap(),
        Vec::new(),
    );
    // The server hangs up on a frame that is too long, perhaps with bytes unread.
    let _ = socket
        .write_all(&stream)
        .and_then(|()| socket.shutdown(Shutdown::Write));
    let _ = socket.read_to_end(&mut replies);
    assert_eq!(payloads(&replies).count(), payloads(&stream).count());
    for mut reply in payloads(&replies) {
        let reply = rmpv::decode::read_value(&mut reply).unwrap();
        assert!(
            matches!(reply["status"].as_str(), Some("ok" | "error")),
            "{reply}"
        );
    }
}

fn payloads(mut stream: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = stream.split_first_chunk()?;
        let payload;
        (payload, stream) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(payload)
    })
}

fn new_store() -> (Engine, TempDir) {
    let mut options = Options::default();
    options.import_format = Some(&heirloom_compat::OldStores);
    let folder = tempfile::tempdir().unwrap();
    (
        Engine::open(folder.path().join("memory.db"), options).unwrap(),
        folder,
    )
}

fn exported(space: &Space) -> Vec<u8> {
    let mut bytes = Vec::new();
    space.export(&Filter::default(), &mut bytes).unwrap();
    bytes
}

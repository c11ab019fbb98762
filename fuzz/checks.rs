//! What each fuzz target checks. The test suite drives the same functions with mutations of `seeds/`.

use std::io::{Cursor, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::LazyLock;

use heirloom::{Engine, Filter, Options, Selection, Sleep, Space, fuzzing};
use heirloom_server::{Config, Server};
use tempfile::{NamedTempFile, TempDir};
use zip::write::{SimpleFileOptions, ZipWriter};

pub fn conduct(bytes: &[u8]) {
    fuzzing::conduct(&String::from_utf8_lossy(bytes));
}

/// The start of the input chooses the format. A form feed separates the files of an EPUB.
pub fn documents(bytes: &[u8]) {
    if bytes.starts_with(b"%PDF") {
        fuzzing::document(file_with(".pdf", bytes).path());
    } else if bytes.starts_with(b"<") {
        let names = [
            "META-INF/container.xml",
            "book/package.opf",
            "book/one.xhtml",
        ];
        fuzzing::document(file_with(".epub", &archive(&names, bytes)).path());
    } else {
        for extension in [".md", ".txt", ".rs"] {
            fuzzing::document(file_with(extension, bytes).path());
        }
        fuzzing::notebook(&String::from_utf8_lossy(bytes));
    }
}

pub fn import(bytes: &[u8]) {
    if bytes.starts_with(b"PK") {
        fuzzing::import_file(file_with(".zip", bytes).path());
    } else {
        fuzzing::import(bytes);
        fuzzing::chat(bytes);
    }
}

pub fn rules(bytes: &[u8]) {
    fuzzing::rules(&String::from_utf8_lossy(bytes));
}

pub fn secrets(bytes: &[u8]) {
    fuzzing::secrets(&String::from_utf8_lossy(bytes));
}

pub fn text(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    fuzzing::dates(&text);
    fuzzing::terms(&text);
    fuzzing::spans(&text);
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

fn file_with(extension: &str, bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::with_suffix(extension).unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Packs the parts of the input, since a mutated archive would fail its checksums.
fn archive(names: &[&str], bytes: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in names.iter().zip(bytes.split(|byte| *byte == b'\x0c')) {
        archive.start_file(*name, options).unwrap();
        archive.write_all(part).unwrap();
    }
    archive.finish().unwrap().into_inner()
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

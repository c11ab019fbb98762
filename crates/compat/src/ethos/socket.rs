//! Ethos's Unix socket. A frame is a little-endian length and one MessagePack map, and each gets one reply, in order.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use heirloom::{Error, ErrorCode, Result};
use heirloom_server::extension::{ACCEPT_PAUSE, App, Channel, check_value_count};
use rmp_serde::decode::ReadRefReader;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixSocket, UnixStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::routes::{VERSION, act, invalid_request};
use crate::http::client::Client;

const FRAME_BYTES: u32 = 8 << 20;
const NESTING: usize = 100;
/// A client may send this many requests before it reads a reply.
const UNREAD_REPLIES: usize = 4_096;
const BACKLOG: u32 = 1_024;

/// A listening socket. Dropping it removes its file.
pub(crate) struct Socket {
    listener: UnixListener,
    path: PathBuf,
    inode: u64,
}

impl Socket {
    /// Must be called inside a runtime.
    pub fn bind(path: &Path) -> Result<Self> {
        let listen = || {
            remove_if_stale(path)?;
            let socket = UnixSocket::new_stream()?;
            socket.bind(path)?;
            // Nobody can connect before `listen`, so the file is never open to others.
            fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
            Ok(Self {
                listener: socket.listen(BACKLOG)?,
                path: path.into(),
                inode: fs::metadata(path)?.ino(),
            })
        };
        listen().map_err(|cause: std::io::Error| {
            Error::new(
                ErrorCode::Unavailable,
                format!("cannot listen on {}: {cause}", path.display()),
            )
            .with_hint("stop the program that uses it, or choose another path with --socket")
        })
    }

    /// Serves until the server is told to stop, and returns the connections that are still open.
    pub async fn accept(self, app: App, most: usize) -> JoinSet<()> {
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                () = app.stopping() => return connections,
                Some(_) = connections.join_next() => {}
                accepted = self.listener.accept(), if connections.len() < most => match accepted {
                    Ok((stream, _)) => drop(connections.spawn(serve(app.clone(), stream))),
                    Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
                },
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        // Another server may have put its own in this place.
        if fs::metadata(&self.path).is_ok_and(|file| file.ino() == self.inode) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn remove_if_stale(path: &Path) -> std::io::Result<()> {
    let Ok(file) = fs::symlink_metadata(path) else {
        return Ok(());
    };
    if !file.file_type().is_socket() {
        return Err(std::io::Error::other(
            "a file that is no socket is in the way",
        ));
    }
    match std::os::unix::net::UnixStream::connect(path) {
        Ok(_) => Err(std::io::Error::other("another server is listening there")),
        Err(cause) if cause.kind() == ErrorKind::ConnectionRefused => fs::remove_file(path),
        Err(cause) => Err(cause),
    }
}

async fn serve(app: App, mut stream: UnixStream) {
    let (reader, mut writer) = stream.split();
    let (replies, mut unsent) = mpsc::channel::<Vec<u8>>(UNREAD_REPLIES);
    let answering = async move {
        let mut reader = BufReader::new(reader);
        while let Some(frame) = next_frame(&app, &mut reader).await {
            // Keep processing if the client has disconnected, so that the rest of its requests are stored.
            let _ = replies.send(reply(&app, &frame).await).await;
        }
    };
    let sending = async move {
        while let Some(reply) = unsent.recv().await
            && writer.write_all(&reply).await.is_ok()
        {}
    };
    tokio::join!(answering, sending);
}

/// A connection may idle between frames without limit, but times out within a frame.
async fn next_frame(app: &App, reader: &mut (impl AsyncRead + Unpin)) -> Option<Vec<u8>> {
    let length = tokio::select! {
        biased;
        () = app.stopping() => return None,
        length = reader.read_u32_le() => length.ok().filter(|length| *length <= FRAME_BYTES)?,
    };
    let mut frame = Vec::new();
    let mut payload = reader.take(length.into());
    let read = tokio::time::timeout(app.client_timeout, payload.read_to_end(&mut frame))
        .await
        .ok()?
        .ok()?;
    (read == length as usize).then_some(frame)
}

async fn reply(app: &App, frame: &[u8]) -> Vec<u8> {
    let outcome = async {
        check_value_count(&mut decoder(frame))?;
        let request = Value::deserialize(&mut decoder(frame)).map_err(invalid_request)?;
        let action = request["action"]
            .as_str()
            .ok_or_else(|| invalid_request("missing field `action`"))?
            .to_owned();
        let client = Client::without_token(app, Channel::OwnSocket).await;
        act(&client, &action, request).await
    };
    let encode = |status, data: Value, error: Option<String>| {
        let reply = json!({ "status": status, "data": data, "error": error, "version": VERSION });
        rmp_serde::to_vec(&reply).expect("JSON fits in MessagePack")
    };
    let mut payload = match outcome.await {
        Ok(data) => encode("ok", data, None),
        Err(failure) => encode("error", Value::Null, Some(failure.to_string())),
    };
    if payload.len() > FRAME_BYTES as usize {
        let error = "the results do not fit in a frame; ask for fewer";
        payload = encode("error", Value::Null, Some(error.into()));
    }
    [&(payload.len() as u32).to_le_bytes()[..], &payload].concat()
}

fn decoder(frame: &[u8]) -> rmp_serde::Deserializer<ReadRefReader<'_, [u8]>> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(frame);
    decoder.set_max_depth(NESTING);
    decoder
}

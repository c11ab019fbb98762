//! Import and export, in bounded memory whatever their size.

use std::io::{self, BufWriter, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes};
use axum::http::{Method, Uri};
use axum::response::Response;
use heirloom::{Access, Filter, Imported};
use http_body_util::BodyExt;
use hyper::body::Frame;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::document::Entry;
use super::input::{self, InPath};
use super::query::Parameters;
use super::{Api, Json, typed};
use crate::caller::{Caller, Permitted};
use crate::error::{Failure, Result};
use crate::transport::{failure_of, read_body};

pub(crate) const IMPORT_ROUTE: &str = "/v1/spaces/{space}/import";
const JSON_LINES: &str = "application/x-ndjson";
const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 4;

pub(super) fn add(api: &mut Api) {
    let summary = "Stream in messages, past chats or an export. Broken records are reported, and the others stored.";
    let importing = Entry::new(Method::POST, IMPORT_ROUTE, "import", summary).needs(Access::Write);
    api.add(importing.takes_file().gives::<Imported>(), import);
    let exporting = |method, id| {
        let summary = "Stream out the space, or the part that meets a filter, as JSON Lines that an import restores.";
        Entry::in_space(method, "export", id, summary, Access::Admin).gives_any(JSON_LINES)
    };
    api.add(
        exporting(Method::GET, "get_export").takes_in_query::<Filter>(),
        get_export,
    );
    api.add(
        exporting(Method::POST, "export").takes::<Filter>(),
        post_export,
    );
}

async fn import(caller: Caller, path: InPath, body: Body) -> Result<Json<Imported>> {
    let space = caller.space(path.get("space"), Access::Write)?.for_long();
    let mut upload = Upload {
        body,
        runtime: Handle::current(),
        unread: Bytes::new(),
        failure: None,
    };
    space
        .run(move |space| {
            let imported = space.import(&mut upload);
            let Some(mut failure) = upload.failure else {
                return Ok(Json(imported?));
            };
            failure.error.hint = Some(
                "what came before is stored; import it all again, as nothing is stored twice"
                    .into(),
            );
            Err(failure)
        })
        .await
}

/// A request's body, for a thread that may block.
struct Upload {
    body: Body,
    runtime: Handle,
    unread: Bytes,
    failure: Option<Failure>,
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            match self.runtime.block_on(self.body.frame()) {
                None => return Ok(0),
                Some(Ok(frame)) => self.unread = frame.into_data().unwrap_or_default(),
                Some(Err(error)) => {
                    return Err(io::Error::other(
                        self.failure.insert(failure_of(error)).clone(),
                    ));
                }
            }
        }
        let bytes = self.unread.split_to(buffer.len().min(self.unread.len()));
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

async fn get_export(caller: Caller, path: InPath, uri: Uri) -> Result<Response> {
    let space = caller.as_owner_or_admin(path.get("space"), Access::Read)?;
    export(
        space,
        input::convert(Parameters::of::<Filter>().read(uri.query().unwrap_or_default())?)?,
    )
    .await
}

async fn post_export(caller: Caller, path: InPath, body: Body) -> Result<Response> {
    let space = caller.as_owner_or_admin(path.get("space"), Access::Read)?;
    export(space, input::parse(&read_body(body).await?)?).await
}

/// An error before the first line sets the status. A later one closes the connection, so a partial export looks partial.
async fn export(space: Permitted, filter: Filter) -> Result<Response> {
    let (sender, mut chunks) = mpsc::channel(CHUNKS_AHEAD);
    let output = BufWriter::with_capacity(CHUNK_BYTES, Chunks(sender.clone()));
    tokio::spawn(async move {
        if let Err(failure) = space
            .for_long()
            .run(move |space| Ok(space.export(&filter, output)?))
            .await
        {
            let _ = sender.send(Err(failure)).await;
        }
    });
    let first = chunks.recv().await.transpose()?;
    Ok(typed(JSON_LINES, Body::new(Download { first, chunks })))
}

struct Chunks(mpsc::Sender<Result<Bytes>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.0.blocking_send(Ok(Bytes::copy_from_slice(bytes)));
        sent.map(|()| bytes.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Download {
    first: Option<Bytes>,
    chunks: mpsc::Receiver<Result<Bytes>>,
}

impl hyper::body::Body for Download {
    type Data = Bytes;
    type Error = Failure;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>>>> {
        match self.first.take() {
            Some(chunk) => Poll::Ready(Some(Ok(Frame::data(chunk)))),
            None => self.chunks.poll_recv(context).map_ok(Frame::data),
        }
    }
}

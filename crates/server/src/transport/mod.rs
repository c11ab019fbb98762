//! Connections, and the limits that keep slow or greedy clients from using up the server.

mod body;
mod peer;
mod shape;
mod stream;

use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::Router;
pub use body::read_body;
pub(crate) use body::{BUFFERED_BYTES, failure_of, meter};
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
pub(crate) use peer::Peer;
pub use shape::check_value_count;
use stream::TimeoutStream;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::app::App;
use crate::error::Failure;

/// The most that a request's line and headers may take.
const HEAD_BYTES: usize = 64 << 10;
/// How long a client may go on sending after the last reply.
const LINGER: Duration = Duration::from_secs(2);
/// How many connections over the limit get a refusal at one time. Further ones are closed without one.
const REFUSALS: usize = 128;
/// After a failed `accept`, as when the process has no file descriptors left.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Serves connections until the server is told to stop, and returns those that are still open.
pub(crate) async fn accept(
    app: &App,
    listener: TcpListener,
    router: Router,
    most: usize,
) -> JoinSet<()> {
    let mut connections = JoinSet::new();
    let mut refusals = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            () = app.stopping() => return connections,
            Some(_) = connections.join_next() => {}
            Some(_) = refusals.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) if connections.len() < most => {
                    connections.spawn(serve(app.clone(), stream, router.clone()));
                }
                Ok((stream, _)) => {
                    app.metrics.refused_connections.fetch_add(1, Ordering::Relaxed);
                    if refusals.len() < REFUSALS {
                        refusals.spawn(refuse(stream));
                    }
                }
                Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
            },
        }
        app.metrics
            .connections
            .store(connections.len() as u64, Ordering::Relaxed);
    }
}

async fn serve(app: App, mut stream: TcpStream, router: Router) {
    let _ = stream.set_nodelay(true);
    let (Ok(client), Ok(server)) = (stream.peer_addr(), stream.local_addr()) else {
        return;
    };
    let peer = Peer::new(client, server);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        router.call(request)
    });
    {
        let mut builder = http1::Builder::new();
        // The same timer ends a connection that is kept alive and not used.
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(app.client_timeout)
            .max_buf_size(HEAD_BYTES);
        let io = TokioIo::new(TimeoutStream::new(&mut stream, app.client_timeout));
        let mut connection = std::pin::pin!(builder.serve_connection(io, service));
        tokio::select! {
            biased;
            _ = connection.as_mut() => {}
            () = app.stopping() => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        }
    }
    if !app.is_stopping() {
        linger(stream).await;
    }
}

async fn refuse(mut stream: TcpStream) {
    let body = serde_json::to_string(&Failure::overloaded()).unwrap_or_default();
    let reply = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.write_all(reply.as_bytes()).await;
    linger(stream).await;
}

/// Closing with unread input resets the connection, and a client that is still sending would lose its reply.
async fn linger(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let _ =
        tokio::time::timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

//! Binds, runs and stops a server.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use heirloom::{Engine, Error, ErrorCode, Result};
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

use crate::app::{App, Shared};
use crate::extension::Pending;
use crate::{Config, origin, routes, transport, workers};

/// How long requests that have begun may take once the server is told to stop. Containers are killed after ten seconds.
const GRACE: Duration = Duration::from_secs(7);
/// The same for a batch of jobs. One that is cut off is done again when its lease ends.
const WORKERS_GRACE: Duration = Duration::from_secs(2);
const LOG_GRACE: Duration = Duration::from_millis(500);
const BACKLOG: u32 = 1024;

/// A server that is bound to its port.
pub struct Server {
    app: App,
    listener: TcpListener,
    socket: Option<Pending<JoinSet<()>>>,
    address: SocketAddr,
    max_connections: usize,
    sleep_every: Duration,
    runtime: Runtime,
}

/// Stops a server from another thread.
#[derive(Clone)]
pub struct Stopper(App);

impl Stopper {
    /// Makes [`Server::run`] finish the requests that have begun, and return.
    pub fn stop(&self) {
        self.0.stop();
    }
}

impl Server {
    /// Binds the port. Fails if that would expose the store beyond loopback without tokens, unless the config allows
    /// it.
    pub fn bind(engine: Engine, config: Config) -> Result<Self> {
        let address = resolve(&config.listen)?;
        check_exposure(
            address,
            config.allow_unauthenticated || engine.has_tokens()?,
        )?;
        if let Some(host) = config
            .allowed_hosts
            .iter()
            .find(|host| origin::authority(host).is_none())
        {
            return Err(Error::invalid(
                "allow_hosts",
                format_args!("contains {host:?}, which is not a host name"),
            ));
        }
        // These threads only do network I/O. Calls to the engine run on others.
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .div_ceil(4);
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(threads)
            .enable_all()
            .build()?;
        let listener = runtime
            .block_on(async { listen(address) })
            .map_err(|cause| {
                Error::new(
                    ErrorCode::Unavailable,
                    format!("cannot listen on {address}: {cause}"),
                )
                .with_hint("choose another address with --listen")
            })?;
        let Config {
            max_connections,
            sleep_every,
            ..
        } = config;
        let address = listener.local_addr()?;
        let app = Shared::new(engine, config, is_loopback(address))?;
        let socket = match &app.extension {
            Some(extension) => {
                runtime.block_on(async { extension.listen(&app, max_connections) })?
            }
            None => None,
        };
        Ok(Self {
            app,
            listener,
            socket,
            address,
            max_connections,
            sleep_every,
            runtime,
        })
    }

    /// Where it listens, with the port that it got.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A way to stop it from another thread.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.app.clone())
    }

    /// From now on Ctrl-C and, on Unix, SIGTERM stop it.
    pub fn stop_on_signals(&self) -> Result<()> {
        let _inside = self.runtime.enter();
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
            ]
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()?];
        for mut signal in signals {
            let app = self.app.clone();
            tokio::spawn(async move { signal.recv().await.inspect(|()| app.stop()) });
        }
        Ok(())
    }

    /// Serves until it is stopped.
    pub fn run(self) -> Result<()> {
        let Self {
            app,
            listener,
            socket,
            address,
            max_connections,
            sleep_every,
            runtime,
        } = self;
        let workers = workers::start(&app, sleep_every)?;
        app.log
            .write("listening", json!({ "url": format!("http://{address}") }));
        let cut_off = runtime.block_on(async {
            let serves_http = app.extension.as_ref().is_none_or(|more| more.serves_http());
            let listener = serves_http.then_some(listener);
            let http = async {
                Some(
                    transport::accept(&app, listener?, routes::router(&app), max_connections).await,
                )
            };
            let frames = async { Some(socket?.await) };
            let mut connections =
                <[_; 2]>::from(tokio::join!(http, frames)).map(Option::unwrap_or_default);
            let finishing = async {
                for open in &mut connections {
                    while open.join_next().await.is_some() {}
                }
            };
            let _ = tokio::time::timeout(GRACE, finishing).await;
            connections.iter().map(|open| open.len()).sum::<usize>()
        });
        runtime.shutdown_background();
        workers::wait_for(workers.into(), Some(WORKERS_GRACE));
        app.log
            .write("stopped", json!({ "requests_cut_off": cut_off }));
        app.log.flush(LOG_GRACE);
        Ok(())
    }
}

fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

fn check_exposure(address: SocketAddr, may_be_exposed: bool) -> Result<()> {
    if may_be_exposed || is_loopback(address) {
        return Ok(());
    }
    let message = format!(
        "anyone who reaches {address} could read and erase every memory, as no token exists"
    );
    let hint = "run `heirloom token create` first or, inside a private network, add --allow-unauthenticated";
    Err(Error::new(ErrorCode::Forbidden, message).with_hint(hint))
}

/// A bare port means loopback.
fn resolve(listen: &str) -> Result<SocketAddr> {
    let bare_port = listen
        .trim_start_matches(':')
        .parse()
        .ok()
        .map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    bare_port
        .or_else(|| {
            listen
                .to_socket_addrs()
                .ok()?
                .min_by_key(SocketAddr::is_ipv6)
        })
        .ok_or_else(|| {
            Error::invalid(
                "listen",
                format_args!("is {listen:?}, which is not an address of this machine"),
            )
            .with_hint("give a host and a port, such as 127.0.0.1:7411")
        })
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    // On Windows this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

#[cfg(test)]
mod tests {
    use super::*;

    // No socket is opened, so that a broken guard exposes nothing.
    #[test]
    fn only_loopback_may_be_open_to_anyone() {
        let check =
            |listen, may_be_exposed| check_exposure(resolve(listen).unwrap(), may_be_exposed);
        for listen in [
            "127.0.0.1:0",
            "[::1]:80",
            "[::ffff:127.0.0.1]:80",
            "7411",
            ":7411",
        ] {
            assert_eq!(check(listen, false), Ok(()), "{listen}");
        }
        for listen in ["0.0.0.0:7411", "[::]:7411", "192.0.2.1:80"] {
            assert_eq!(
                check(listen, false).unwrap_err().code,
                ErrorCode::Forbidden,
                "{listen}"
            );
            assert_eq!(check(listen, true), Ok(()), "{listen}");
        }
    }
}

//! Whether the program at the other end of a loopback connection belongs to the user who started the server.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

/// The two ends of a connection. The system is asked about it once, and only if a request comes without a token.
#[derive(Clone)]
pub struct Peer {
    client: SocketAddr,
    server: SocketAddr,
    is_own_user: Arc<OnceLock<bool>>,
}

impl Peer {
    pub fn new(client: SocketAddr, server: SocketAddr) -> Self {
        Self {
            client: canonical(client),
            server: canonical(server),
            is_own_user: Arc::default(),
        }
    }

    /// Blocks. It fails if the system does not say.
    pub fn is_own_user(&self) -> io::Result<bool> {
        if let Some(&known) = self.is_own_user.get() {
            return Ok(known);
        }
        let is_own = self.client.ip().is_loopback() && self.ask_system()?;
        Ok(*self.is_own_user.get_or_init(|| is_own))
    }

    #[cfg(target_os = "linux")]
    fn ask_system(&self) -> io::Result<bool> {
        // Some sandboxes have no socket diagnostics.
        let owner = linux::by_diagnostics(self).or_else(|_| linux::by_proc(self))?;
        Ok(owner == Some(rustix::process::geteuid().as_raw()))
    }

    #[cfg(all(unix, not(target_os = "linux")))]
    fn ask_system(&self) -> io::Result<bool> {
        by_lsof(self)
    }

    #[cfg(not(unix))]
    fn ask_system(&self) -> io::Result<bool> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// Each function gives the id of the user who holds the client's socket.
///
/// A socket that its program has closed has no inode, and is listed as root's. It counts as nobody's.
#[cfg(target_os = "linux")]
mod linux {
    use std::io::{self, Read};
    use std::net::{IpAddr, SocketAddr};

    use socket2::{Domain, Protocol, Socket, Type};

    use super::{Peer, canonical};

    const AF_NETLINK: i32 = 16;
    const NETLINK_SOCK_DIAG: i32 = 4;
    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const NLM_F_REQUEST: u16 = 1;
    const AF_INET: u8 = 2;
    const AF_INET6: u8 = 10;
    const IPPROTO_TCP: u8 = 6;
    const TCP_LISTEN: u8 = 10;
    const REQUEST_BYTES: u32 = 72;
    /// Offsets in a reply, which is an `nlmsghdr` and an `inet_diag_msg`.
    const TYPE_AT: usize = 4;
    const STATE_AT: usize = 17;
    const UID_AT: usize = 80;
    const INODE_AT: usize = 84;

    /// One lookup in the kernel's table, as described in sock_diag(7).
    pub fn by_diagnostics(peer: &Peer) -> io::Result<Option<u32>> {
        let protocol = Protocol::from(NETLINK_SOCK_DIAG);
        let mut socket = Socket::new(Domain::from(AF_NETLINK), Type::DGRAM, Some(protocol))?;
        // The kernel answers before `send` returns.
        socket.set_nonblocking(true)?;
        socket.send(&request(peer))?;
        let mut reply = [0; 1024];
        let length = socket.read(&mut reply)?;
        if length < INODE_AT + 4 || reply[TYPE_AT..TYPE_AT + 2] != SOCK_DIAG_BY_FAMILY.to_ne_bytes()
        {
            return Err(io::ErrorKind::NotFound.into());
        }
        let number = |at: usize| u32::from_ne_bytes(std::array::from_fn(|index| reply[at + index]));
        // Without such a connection, the kernel answers with any socket that listens on the client's port.
        let is_held = reply[STATE_AT] != TCP_LISTEN && number(INODE_AT) != 0;
        Ok(is_held.then(|| number(UID_AT)))
    }

    fn request(peer: &Peer) -> Vec<u8> {
        let family = if peer.client.is_ipv4() {
            AF_INET
        } else {
            AF_INET6
        };
        let mut request = Vec::new();
        request.extend(REQUEST_BYTES.to_ne_bytes());
        request.extend(SOCK_DIAG_BY_FAMILY.to_ne_bytes());
        request.extend(NLM_F_REQUEST.to_ne_bytes());
        request.extend([0; 8]); // Sequence number and port id
        request.extend([family, IPPROTO_TCP, 0, 0]);
        request.extend([0xFF; 4]); // Any state
        request.extend(peer.client.port().to_be_bytes());
        request.extend(peer.server.port().to_be_bytes());
        for address in [peer.client, peer.server] {
            match address.ip() {
                IpAddr::V4(ip) => request.extend(ip.octets().into_iter().chain([0; 12])),
                IpAddr::V6(ip) => request.extend(ip.octets()),
            }
        }
        request.extend([0; 4]); // Any interface
        request.extend([0xFF; 8]); // No cookie
        request
    }

    pub fn by_proc(peer: &Peer) -> io::Result<Option<u32>> {
        let mut table = std::fs::read_to_string("/proc/net/tcp")?;
        // Java, for one, reaches IPv4 addresses through IPv6 sockets.
        table += &std::fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
        let owner = |line: &str| {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [_, local, remote, _, _, _, _, uid, _, inode, ..] = fields[..] else {
                return None;
            };
            if address(local)? != peer.client || address(remote)? != peer.server || inode == "0" {
                return None;
            }
            uid.parse().ok()
        };
        Ok(table.lines().find_map(owner))
    }

    /// The kernel prints an address as hexadecimal words in the machine's byte order.
    fn address(field: &str) -> Option<SocketAddr> {
        let (words, port) = field.split_once(':')?;
        let mut bytes = Vec::new();
        for at in (0..words.len()).step_by(8) {
            bytes.extend(
                u32::from_str_radix(words.get(at..at + 8)?, 16)
                    .ok()?
                    .to_ne_bytes(),
            );
        }
        let ip = match <[u8; 4]>::try_from(&bytes[..]) {
            Ok(octets) => IpAddr::from(octets),
            Err(_) => IpAddr::from(<[u8; 16]>::try_from(&bytes[..]).ok()?),
        };
        Some(canonical(SocketAddr::new(
            ip,
            u16::from_str_radix(port, 16).ok()?,
        )))
    }
}

/// Looks for the client's socket among those of this user's programs.
#[cfg(all(unix, any(test, not(target_os = "linux"))))]
fn by_lsof(peer: &Peer) -> io::Result<bool> {
    let user = rustix::process::geteuid().as_raw().to_string();
    let port = format!("-iTCP:{}", peer.client.port());
    let program = if cfg!(target_os = "macos") {
        "/usr/sbin/lsof"
    } else {
        "lsof"
    };
    let listed = std::process::Command::new(program)
        .args(["-nP", "-Fn", "-a", "-u", &user, &port])
        .output()?;
    let socket = format!("n{}->{}", peer.client, peer.server);
    Ok(String::from_utf8_lossy(&listed.stdout)
        .lines()
        .any(|line| line == socket))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn an_open_socket_is_its_users_and_a_closed_one_nobodys() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap();
        let client = TcpStream::connect(server).unwrap();
        let (_accepted, address) = listener.accept().unwrap();
        let peer = Peer::new(address, server);
        let user = Some(rustix::process::geteuid().as_raw());
        assert_eq!(linux::by_proc(&peer).unwrap(), user);
        assert_eq!(linux::by_diagnostics(&peer).unwrap_or(user), user);
        // Not every machine has the program.
        assert!(by_lsof(&peer).unwrap_or(true));

        drop(client);
        assert_eq!(linux::by_proc(&peer).unwrap(), None);
        assert!(!peer.is_own_user().unwrap());
        assert!(!by_lsof(&peer).unwrap_or(false));
    }
}

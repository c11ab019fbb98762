//! Proxies, with mocks that send every connection to one service on loopback.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use heirloom_testkit::mock::{Mock, Reply};
use serde_json::json;

use crate::support::User;

/// Reads a client's request for a tunnel, grants it, and returns the host that it named.
type Handshake = fn(&mut TcpStream) -> String;

fn read_bytes(stream: &mut TcpStream, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn http_connect(stream: &mut TcpStream) -> String {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(read_bytes(stream, 1));
    }
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    String::from_utf8(head)
        .unwrap()
        .split([' ', ':'])
        .nth(1)
        .unwrap()
        .to_owned()
}

fn socks5(stream: &mut TcpStream) -> String {
    let methods = read_bytes(stream, 2)[1];
    read_bytes(stream, methods.into());
    stream.write_all(&[5, 0]).unwrap();
    let length = read_bytes(stream, 5)[4];
    let host = read_bytes(stream, length.into());
    read_bytes(stream, 2);
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    String::from_utf8(host).unwrap()
}

/// The proxy's address, and the hosts that it is asked for.
fn start_proxy(handshake: Handshake, service: &Mock) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let target = service.url.trim_start_matches("http://").to_owned();
    let (sender, hosts) = mpsc::channel();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let _ = sender.send(handshake(&mut client));
            let mut server = TcpStream::connect(&target).unwrap();
            let mut from_client = client.try_clone().unwrap();
            let mut to_server = server.try_clone().unwrap();
            thread::spawn(move || io::copy(&mut from_client, &mut to_server));
            let _ = io::copy(&mut server, &mut client);
        }
    });
    (address, hosts)
}

fn chat_service() -> Mock {
    let content = json!({ "answer": "On Fridays.", "cites": [1] }).to_string();
    Mock::start(move |_| {
        Reply::json(
            200,
            json!({ "choices": [{ "message": { "content": content } }] }),
        )
    })
}

fn assert_answers(user: &User, url: &str) {
    user.text(&["remember", "The kiln is fired on Fridays."]);
    let mut command = user.command(&["reflect", "When is the kiln fired?"]);
    let output = command
        .env("HEIRLOOM_LLM", "openai:small")
        .env("HEIRLOOM_LLM_URL", url)
        .output()
        .unwrap();
    assert!(output.stdout.starts_with(b"On Fridays."), "{output:?}");
}

#[test]
fn a_service_at_an_address_of_ones_own_is_reached_through_the_proxy() {
    let cases: [(&str, &str, Handshake); 2] = [
        ("http_proxy", "http", http_connect),
        ("ALL_PROXY", "socks5h", socks5),
    ];
    for (variable, scheme, handshake) in cases {
        let service = chat_service();
        let (address, hosts) = start_proxy(handshake, &service);
        let user = User::new()
            .with(variable, &format!("{scheme}://{address}"))
            .with("NO_PROXY", "other.invalid");
        assert_answers(&user, "http://llm.invalid/v1");
        assert_eq!(hosts.try_recv().unwrap(), "llm.invalid");
    }
}

#[test]
fn this_machine_is_reached_directly() {
    let service = chat_service();
    let (address, hosts) = start_proxy(http_connect, &service);
    assert_answers(&User::new().with("ALL_PROXY", &address), &service.url);
    assert!(hosts.try_recv().is_err());
}

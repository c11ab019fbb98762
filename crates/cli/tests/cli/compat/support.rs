use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::User;

/// A running server, which ends with this value.
pub struct Served {
    child: Child,
    pub url: String,
}

impl Served {
    /// On a port that the system chooses.
    pub fn start(user: &User, args: &[&str]) -> Self {
        Self::run(
            user,
            &[&["serve", "--listen", "127.0.0.1:0"], args].concat(),
        )
    }

    pub fn run(user: &User, args: &[&str]) -> Self {
        let log = std::fs::File::create(user.home().join("log")).unwrap();
        let mut child = user
            .command(args)
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let served = Self {
            child,
            url: line.trim().rsplit(' ').next().unwrap().to_owned(),
        };
        assert!(line.starts_with("Listening"), "{}", self::log(user));
        served
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> (u16, String) {
        let host = self.url.trim_start_matches("http://");
        let lines: String = headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let head = format!(
            "host: {host}\r\nconnection: close\r\ncontent-length: {}\r\n{lines}",
            body.len()
        );
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        stream
            .write_all(format!("{method} {path} HTTP/1.1\r\n{head}\r\n{body}").as_bytes())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    /// A null body is none.
    pub fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let (status, text) =
            self.send(method, path, &[("content-type", "application/json")], &body);
        (status, serde_json::from_str(&text).unwrap_or(text.into()))
    }

    #[track_caller]
    pub fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, reply) = self.call(method, path, body);
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.ok("POST", path, body)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn log(user: &User) -> String {
    std::fs::read_to_string(user.home().join("log")).unwrap()
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

pub fn keys(value: &Value) -> String {
    let mut keys: Vec<&str> = value
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    keys.sort_unstable();
    keys.join(" ")
}

pub fn column<'a>(list: &'a Value, name: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[name].as_str().unwrap())
        .collect()
}

/// A service on loopback. `answer` gets each request's head and JSON body.
pub fn mock(mut answer: impl FnMut(&str, Value) -> (u16, Value) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let (mut stream, mut head) = (BufReader::new(stream.unwrap()), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| {
                line.to_lowercase()
                    .strip_prefix("content-length: ")?
                    .parse()
                    .ok()
            });
            let mut body = vec![0; length.unwrap_or(0)];
            stream.read_exact(&mut body).unwrap();
            let (status, reply) = answer(&head, serde_json::from_slice(&body).unwrap_or_default());
            let reply = reply.to_string();
            let head = format!(
                "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                reply.len()
            );
            let _ = stream.get_mut().write_all((head + &reply).as_bytes());
        }
    });
    url
}

//! An HTTP server on loopback that records its requests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub time: Instant,
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub json: Value,
}

pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    sent: usize,
}

impl Reply {
    pub fn bytes(status: u16, body: &[u8]) -> Self {
        Self {
            status,
            headers: String::new(),
            body: body.to_vec(),
            sent: body.len(),
        }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(status, body.to_string().as_bytes())
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    /// Hangs up half way through the body.
    pub fn broken_off(self) -> Self {
        Self {
            sent: self.body.len() / 2,
            ..self
        }
    }
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let shared = Arc::new((mock.requests.clone(), answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || serve(stream, &shared.0, &shared.1));
            }
        });
        mock
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// The address of a server that has just stopped.
pub fn stopped_server() -> String {
    format!(
        "http://{}",
        TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
    )
}

fn serve(
    mut stream: TcpStream,
    log: &Mutex<Vec<Request>>,
    answer: &impl Fn(&Request) -> Reply,
) -> Option<()> {
    let mut request = read_request(&stream)?;
    {
        let mut log = log.lock().unwrap();
        request.number = log.len();
        log.push(request.clone());
    }
    let Reply {
        status,
        headers,
        body,
        sent,
    } = answer(&request);
    let head = format!(
        "HTTP/1.1 {status} Mock\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n",
        body.len()
    );
    stream
        .write_all(
            &[
                head.as_bytes(),
                &body[..if request.method == "HEAD" { 0 } else { sent }],
            ]
            .concat(),
        )
        .ok()
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let mut words = head.first()?.split(' ').map(str::to_owned);
    let headers = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = headers
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(0, |length| length.parse().unwrap())
    ];
    reader.read_exact(&mut body).ok()?;
    let json = serde_json::from_slice(&body).unwrap_or_default();
    Some(Request {
        number: 0,
        time: Instant::now(),
        method: words.next()?,
        path: words.next()?,
        headers,
        json,
    })
}

//! Just enough HTTP for servers on loopback, with every header under the test's control.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Response {
    pub status: u16,
    /// The status line and the headers, in lower case.
    pub head: String,
    pub body: String,
}

impl Response {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

/// Sends a request, and reads as far as the body of the answer.
fn begin(address: &str, request: &str) -> (String, BufReader<TcpStream>) {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let (mut head, mut reader) = (String::new(), BufReader::new(stream));
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0, "no answer to {request}");
    }
    (head.to_lowercase(), reader)
}

pub fn request(address: &str, method: &str, path: &str, headers: &[&str], body: &str) -> Response {
    let mut lines =
        vec![format!("{method} {path} HTTP/1.1"), format!("Content-Length: {}", body.len())];
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        lines.push(format!("Host: {address}"));
    }
    lines.extend(headers.iter().map(ToString::to_string));
    let (head, reader) = begin(address, &format!("{}\r\n\r\n{body}", lines.join("\r\n")));
    let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
    let mut body = String::new();
    let length = length.map_or(0, |length| length.trim().parse().unwrap());
    reader.take(length).read_to_string(&mut body).unwrap();
    Response { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
}

pub struct Events(BufReader<TcpStream>);

impl Events {
    pub fn open(address: &str) -> Events {
        // With version 1.0 the body is not cut into chunks.
        let (head, reader) = begin(address, "GET /api/events HTTP/1.0\r\n\r\n");
        assert!(head.contains("content-type: text/event-stream"), "{head}");
        Events(reader)
    }

    /// The data of the next event of this kind that is `wanted`.
    #[track_caller]
    pub fn until(&mut self, kind: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        let lines = (&mut self.0).lines().map(Result::unwrap);
        let mut lines = lines.take_while(|_| began.elapsed() < PATIENCE);
        while lines.any(|line| line.strip_prefix("event: ") == Some(kind)) {
            let data = serde_json::from_str(&lines.next().unwrap()["data: ".len()..]).unwrap();
            if wanted(&data) {
                return data;
            }
        }
        panic!("the wanted {kind} event never came");
    }
}

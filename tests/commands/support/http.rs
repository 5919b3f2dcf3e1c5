//! A minimal HTTP server side that can simulate server and network failures.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread::sleep;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub target: String,
    headers: Vec<String>,
    pub body: String,
}

#[derive(Clone)]
pub enum Reply {
    Complete(u16, String),
    Redirect(String),
    /// The normal reply, sent in slow chunks.
    Slow,
    DroppedAfterProcessing,
    DroppedBeforeProcessing,
    HalfBody,
    /// Declares a content length of 17 MiB.
    Huge,
    Hanging,
    /// Sends this many bytes every 10 ms, for ever.
    Endless(usize),
}

impl Reply {
    pub fn status(status: u16, body: &str) -> Self {
        Self::Complete(status, body.to_owned())
    }
}

impl Request {
    pub fn read(stream: &mut impl Read) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut head =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = head.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let mut request = Self {
            method: words.next()?,
            target: words.next()?,
            headers: head.collect(),
            body: String::new(),
        };
        let length =
            request.header("content-length").map_or(Some(0), |length| length.parse().ok())?;
        (reader.take(length).read_to_string(&mut request.body).ok()? as u64 == length)
            .then_some(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find_map(|header| header.strip_prefix(name)?.strip_prefix(": "))
    }
}

pub fn send(stream: &mut (impl Read + Write), reply: Reply, is_slow: bool) -> io::Result<()> {
    let mut head = |status: u16, header: String| {
        write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n{header}\r\n\r\n")
    };
    match reply {
        Reply::Complete(status, body) => {
            head(status, format!("content-length: {}", body.len()))?;
            for piece in body.as_bytes().chunks(body.len() / 4 + 1) {
                sleep(Duration::from_millis(if is_slow { 150 } else { 0 }));
                stream.write_all(piece)?;
            }
        }
        Reply::Redirect(target) => head(302, format!("content-length: 0\r\nlocation: {target}"))?,
        Reply::HalfBody => {
            head(200, "content-length: 8".to_owned()).and_then(|()| stream.write_all(b"A Y\n"))?
        }
        Reply::Huge => head(200, format!("content-length: {}", 17 << 20))?,
        // Block until the client disconnects.
        Reply::Hanging => drop(stream.read(&mut [0])?),
        Reply::Endless(bytes) => {
            head(200, "content-type: text/plain".to_owned())?;
            loop {
                stream.write_all(&vec![b'A'; bytes])?;
                sleep(Duration::from_millis(10));
            }
        }
        Reply::Slow | Reply::DroppedAfterProcessing | Reply::DroppedBeforeProcessing => {}
    }
    stream.flush()
}

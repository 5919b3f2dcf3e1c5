//! Tests handling of the `Retry-After` header.

use std::io::Write;
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::{GUIDE, Request, Sandbox};

/// Points the sandbox at a server that replies with `Retry-After` once, then with an input.
///
/// The receiver yields the arrival time of each request.
fn start_busy_server(sandbox: &mut Sandbox, status: u16, seconds: u32) -> Receiver<Instant> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.set("AOC_BASE_URL", format!("http://{}", listener.local_addr().unwrap()));

    let (sender, arrivals) = mpsc::channel();
    thread::spawn(move || {
        let mut head = format!("{status} Busy\r\nretry-after: {seconds}");
        let mut body = "";
        for stream in listener.incoming() {
            let mut stream = stream.unwrap();
            Request::read(&mut stream).unwrap();
            sender.send(Instant::now()).unwrap();
            let length = body.len();
            write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\n").unwrap();
            write!(stream, "content-length: {length}\r\n\r\n{body}").unwrap();
            head = "200 OK".to_owned();
            body = GUIDE;
        }
    });
    arrivals
}

#[test]
fn short_delay_is_honoured() {
    let mut sandbox = Sandbox::no_project().logged_in();
    // Without the header, tinsel would try again after half a second.
    let arrivals = start_busy_server(&mut sandbox, 429, 1);
    let output = sandbox.run("--day 2 --json").ok().has("(HTTP 429); trying again");
    assert_eq!(output.parts("answer"), "24 21");

    let arrivals: Vec<Instant> = arrivals.try_iter().collect();
    assert_eq!(arrivals.len(), 2);
    assert!(arrivals[1] - arrivals[0] >= Duration::from_secs(1));
}

#[test]
fn long_delay_aborts_all_requests() {
    let mut sandbox = Sandbox::no_project().logged_in();
    let arrivals = start_busy_server(&mut sandbox, 503, 3600);
    let running = sandbox.start("fetch --year 2022 --day 2-3");
    running.wait_for("down or overloaded (HTTP 503), and asks for a pause of 1h 00m");
    running.output_so_far().lacks("trying again");

    running.finish().exits(1);
    assert_eq!(arrivals.try_iter().count(), 1);
}

//! A fake Advent of Code site with an invented puzzle: sum the numbers, then multiply them.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::http::{self, Reply, Request};

pub const TOKEN: &str = "c0ffee5ec2e7c0ffee5ec2e7c0ffee5ec2e7c0ffee5ec2e7";
/// An input for 2022 day 2, whose answers are 24 and 21.
pub const GUIDE: &str = "A Y\nB X\nC Z\nB Z\n";

const PART_ONE: &str = "<article class=day-desc><h2>--- Day 5: Sleigh \"Bells\" ---</h2>\
    <p>A bell looks like this:</p><pre><code>/_\\\n</code></pre>\
    <p>You count the bells (your puzzle input). For example:</p><pre><code>2\n<em>5</em>\n</code></pre>\
    <p>Together they are <code><em>7</em></code>. <em>How many are there?</em></p></article>";
const PART_TWO: &str = "<article class=day-desc><h2>--- Part Two ---</h2>\
    <p>Multiplied, the bells above give <code><em>10</em></code>.</p></article>";

pub struct State {
    /// The input for every day except 2022 day 2.
    pub input: String,
    pub answers: [i64; 2],
    pub solved: usize,
    pub is_last_day: bool,
    pub board: String,
    /// Replies to send first, one per request.
    pub script: VecDeque<Reply>,
    /// The reply to every request once `script` is empty.
    pub always: Option<Reply>,
    pub requests: Vec<Request>,
}

pub struct Site {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Site {
    pub fn start() -> Self {
        Self::serve(None)
    }

    /// Returns a site that uses TLS, and its certificate as PEM.
    pub fn start_with_tls() -> (Self, String) {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(issued.signing_key.serialize_der());
        #[allow(deprecated, reason = "it is the provider that the launcher uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![issued.cert.der().clone()], key.into());
        (Self::serve(Some(Arc::new(config.unwrap()))), issued.cert.pem())
    }

    fn serve(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let (solved, is_last_day, board, script, always, requests) = Default::default();
        let (input, answers) = ("20\n30\n".to_owned(), [50, 600]);
        let state = Arc::new(Mutex::new(State {
            input,
            answers,
            solved,
            is_last_day,
            board,
            script,
            always,
            requests,
        }));
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, tls) = (Arc::clone(&shared), tls.clone());
                thread::spawn(move || match tls {
                    Some(config) => handle_connection(
                        StreamOwned::new(ServerConnection::new(config).unwrap(), stream),
                        &state,
                    ),
                    None => handle_connection(stream, &state),
                });
            }
        });
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn queue_reply(&self, reply: Reply) {
        self.state().script.push_back(reply);
    }

    /// The requests since the last call, each as "METHOD target body".
    pub fn take_requests(&self) -> Vec<String> {
        let brief = |Request { method, target, body, .. }| {
            format!("{method} {target} {body}").trim_end().to_owned()
        };
        self.state().requests.drain(..).map(brief).collect()
    }
}

fn handle_connection(mut stream: impl Read + Write, state: &Mutex<State>) {
    let Some(request) = Request::read(&mut stream) else { return };
    let mut state = state.lock().unwrap();
    state.requests.push(request.clone());
    let scripted = state.script.pop_front().or(state.always.clone());
    let is_slow = matches!(scripted, Some(Reply::Slow));
    let reply = match scripted {
        None | Some(Reply::Slow) => state.default_reply(&request),
        Some(Reply::DroppedAfterProcessing) => return drop(state.default_reply(&request)),
        Some(reply) => reply,
    };
    drop(state);
    let _ = http::send(&mut stream, reply, is_slow);
}

impl State {
    fn default_reply(&mut self, request: &Request) -> Reply {
        let token = request.header("cookie").and_then(|cookie| cookie.strip_prefix("session="));
        if token.is_some_and(|token| !token.chars().all(|c| c.is_ascii_hexdigit())) {
            return Reply::status(500, "Internal Server Error");
        }
        // Another account's token is this one with more digits.
        let is_logged_in = token.is_some_and(|token| token.starts_with(TOKEN));
        let page = |main: &str| {
            let header = if is_logged_in {
                "<div class=user>Pat <span>9*</span></div>"
            } else {
                "<a href=/2022/auth/login>[Log In]</a>"
            };
            Reply::Complete(
                200,
                format!("<!DOCTYPE html><header>{header}</header><main>{main}</main>"),
            )
        };
        match request.target.split('/').skip(1).collect::<Vec<_>>()[..] {
            ["about"] => page(""),
            [_, "day", _] => page(&self.puzzle(is_logged_in)),
            [_, "leaderboard", .., file] if is_logged_in || file.contains("?view_key=") => {
                Reply::status(200, &self.board)
            }
            [_, "day", _, "input"] if !is_logged_in => Reply::status(
                400,
                "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n",
            ),
            _ if !is_logged_in => Reply::Redirect("/".to_owned()),
            ["2022", "day", "2", "input"] => Reply::status(200, GUIDE),
            [_, "day", _, "input"] => Reply::status(200, &self.input),
            [_, "day", _, "answer"] => {
                page(&format!("<article><p>{}</p></article>", self.judge(&request.body)))
            }
            [_] => page("<a class='calendar-day3 calendar-verycomplete'></a>"),
            _ => Reply::status(404, "404 Not Found"),
        }
    }

    fn puzzle(&self, is_logged_in: bool) -> String {
        let solved = if is_logged_in { self.solved } else { 0 };
        let answer = |part: usize| {
            format!("<p>Your puzzle answer was <code>{}</code>.</p>", self.answers[part])
        };
        let button = "<form><input type=hidden name=level value=2><input type=hidden name=answer \
            value=0></form>";
        match solved {
            0 => PART_ONE.to_owned(),
            _ if self.is_last_day => format!("{PART_ONE}{}{button}", answer(0)),
            1 => format!("{PART_ONE}{}{PART_TWO}", answer(0)),
            _ => format!("{PART_ONE}{}{PART_TWO}{}", answer(0), answer(1)),
        }
    }

    fn judge(&mut self, form: &str) -> String {
        let Some(answer) = form.strip_prefix(&format!("level={}&answer=", self.solved + 1)) else {
            return "You don't seem to be solving the right level.".to_owned();
        };
        if self.is_last_day && self.solved == 1 {
            return "You've finished every puzzle in Advent of Code 2021!".to_owned();
        }
        let hint = match answer.parse().map(|number: i64| number.cmp(&self.answers[self.solved])) {
            Ok(Ordering::Equal) => {
                self.solved += 1;
                return "That's the right answer!".to_owned();
            }
            Ok(Ordering::Greater) => "; your answer is too high",
            Ok(Ordering::Less) => "; your answer is too low",
            Err(_) => "",
        };
        format!("That's not the right answer{hint}. Please wait one minute before trying again.")
    }
}

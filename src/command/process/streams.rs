//! Reads a worker's protocol records and printed output, each on its own thread.

use std::io::{BufRead, BufReader, PipeReader, Read};
use std::process::ChildStderr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel, sync_channel};
use std::thread;

use tinsel::internal::{Message, Record};

use crate::base::files::MIB;
use crate::base::terminal;

const RECORD_LIMIT: u64 = 16 * MIB;
/// Enough for the runtime's abort message and the backtrace after it.
const TAIL_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Prints {
    Show,
    /// Not shown, but still read, to explain crashes and detect runaway output.
    Hide,
    /// Sent to the null device, so that no reader thread runs during a timed call.
    Discard,
    /// The solution inherits the launcher's stdin, stdout and stderr.
    Attach,
}

#[derive(Clone, Default)]
pub struct Printed {
    /// The last 64 KiB.
    pub tail: String,
    pub lines: u64,
}

pub fn read_records(stream: PipeReader) -> Receiver<Result<Record, &'static str>> {
    let (sender, receiver) = sync_channel(256);
    thread::spawn(move || {
        let mut stream = BufReader::new(stream);
        let mut seen_valid_record = false;
        loop {
            let mut line = Vec::new();
            let _ = (&mut stream).take(RECORD_LIMIT).read_until(b'\n', &mut line);
            let record = match line.strip_suffix(b"\n") {
                Some(line) => Record::decode(&String::from_utf8_lossy(line))
                    .ok_or("the worker sent a malformed record"),
                None if line.len() as u64 == RECORD_LIMIT => {
                    Err("its answer is larger than 16 MiB")
                }
                None => return,
            };
            // Skip anything the user's `main` printed before the worker took over stdout.
            seen_valid_record |= record.is_ok();
            if seen_valid_record && sender.send(record).is_err() {
                return;
            }
        }
    });
    receiver
}

pub fn read_prints(
    stream: Option<ChildStderr>,
    prints: Prints,
    byte_count: Arc<AtomicU64>,
) -> Receiver<Printed> {
    let (sender, receiver) = channel();
    if let Some(mut stream) = stream {
        thread::spawn(move || {
            let (mut chunk, mut tail) = (vec![0; 1 << 16], Vec::new());
            let mut lines = 0;
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                lines += chunk[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
                byte_count.fetch_add(length as u64, Relaxed);
                if prints == Prints::Show {
                    terminal::relay(&chunk[..length]);
                }
                tail.extend_from_slice(&chunk[..length]);
                tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
            }
            lines += u64::from(tail.last().is_some_and(|&byte| byte != b'\n'));
            let _ =
                sender.send(Printed { tail: String::from_utf8_lossy(&tail).into_owned(), lines });
        });
    }
    receiver
}

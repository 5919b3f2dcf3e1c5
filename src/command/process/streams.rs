//! Reads a worker's records and its prints, each on a thread of its own.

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
/// Enough of the last prints to hold the runtime's dying words, and a backtrace after them.
const TAIL_BYTES: usize = 1 << 16;

/// What becomes of a solution's own output.
#[derive(Clone, Copy, PartialEq)]
pub enum Prints {
    Show,
    /// Read, to explain a crash and to notice a flood, but not shown.
    Hide,
    /// Not even read, so that nothing runs beside a timed call.
    Discard,
    /// The solution has the launcher's own standard input, output and error.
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
        let mut has_greeted = false;
        loop {
            let mut line = Vec::new();
            let _ = (&mut stream).take(RECORD_LIMIT).read_until(b'\n', &mut line);
            let record = match line.strip_suffix(b"\n") {
                Some(line) => {
                    Record::decode(&String::from_utf8_lossy(line)).ok_or("it sent a damaged record")
                }
                None if line.len() as u64 == RECORD_LIMIT => {
                    Err("its answer is larger than 16 MiB")
                }
                None => return,
            };
            // Until the worker takes its streams, the user's own `main` may print to this one.
            has_greeted |= record.is_ok();
            if has_greeted && sender.send(record).is_err() {
                return;
            }
        }
    });
    receiver
}

pub fn read_prints(
    stream: Option<ChildStderr>,
    prints: Prints,
    count: Arc<AtomicU64>,
) -> Receiver<Printed> {
    let (sender, receiver) = channel();
    if let Some(mut stream) = stream {
        thread::spawn(move || {
            let (mut chunk, mut tail) = (vec![0; 1 << 16], Vec::new());
            let mut lines = 0;
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                lines += chunk[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
                count.fetch_add(length as u64, Relaxed);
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

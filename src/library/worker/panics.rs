//! Converts a solution's panics and errors to records, and provides a large stack for recursion.

use std::backtrace::Backtrace;
use std::io;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::Path;
use std::sync::Mutex;
use std::thread::{Builder, JoinHandle};

use crate::day::Result;
use crate::protocol::Record;

/// Only address space is reserved. Memory is not used until a solution recurses that deep.
const STACK_BYTES: usize = if usize::BITS < 64 { 64 << 20 } else { 512 << 20 };

const MAX_CALLERS: usize = 8;

static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

pub fn spawn_with_large_stack<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    Builder::new().name("solution".to_owned()).stack_size(STACK_BYTES).spawn(work)
}

/// Installs a hook that saves the first panic on any thread for [`catch_failure`] instead of printing it.
pub fn install_panic_hook() {
    panic::set_hook(Box::new(|info| {
        if let Ok(mut first) = FIRST_PANIC.lock()
            && first.is_none()
        {
            *first = Some(format_panic(info));
        }
    }));
}

/// Formats a panic's message and location, followed by its callers in the day's code.
///
/// `RUST_BACKTRACE=0` omits the callers, which is faster. Any other value adds the full backtrace.
fn format_panic(info: &PanicHookInfo) -> String {
    let message = info.payload_as_str().unwrap_or("panicked without a message");
    let Some(location) = info.location() else { return message.to_owned() };
    let backtrace_setting = std::env::var_os("RUST_BACKTRACE");
    let wants_no_trace = backtrace_setting.as_ref().is_some_and(|value| value == "0");
    // An overflow in `sum()` is raised inside the standard library, far from the day's own line.
    let is_in_library = Path::new(location.file()).has_root();
    if wants_no_trace && !is_in_library {
        return format!("{message}\nat {location}");
    }

    let trace = Backtrace::force_capture().to_string();
    let mut frames = day_frames(&trace);
    if !is_in_library || frames.is_empty() {
        let line = format!("{}:{}:", location.file().replace('\\', "/"), location.line());
        frames.retain(|frame| !line.ends_with(frame.trim_end_matches(char::is_numeric)));
        frames.insert(0, location.to_string());
    }
    let mut text = format!("{message}\nat {}", frames[0]);
    if backtrace_setting.is_none() {
        for frame in frames.iter().skip(1).take(MAX_CALLERS) {
            text += &format!("\ncalled from {frame}");
        }
    } else if !wants_no_trace {
        text += &format!("\nstack backtrace:\n{}", trace.trim_end());
    }
    text
}

/// Returns distinct locations such as `days/y2022/day02.rs:12:5`, innermost first.
fn day_frames(trace: &str) -> Vec<String> {
    let mut frames = Vec::new();
    for line in trace.lines() {
        let Some(path) = line.trim_start().strip_prefix("at ") else { continue };
        let path = path.replace('\\', "/");
        let Some(slash) = path.rfind("/days/") else { continue };
        let frame = path[slash + 1..].to_owned();
        // The project itself may be in a directory named `days`.
        let is_library_code = frame.contains("/src/") || frame.starts_with("days/main.rs");
        if !is_library_code && !frames.contains(&frame) {
            frames.push(frame);
        }
    }
    frames
}

fn take_first_panic() -> Option<String> {
    FIRST_PANIC.lock().ok()?.take()
}

/// Runs `work`. Returns a [`Record::Failed`] if it returns an error or panics.
pub fn catch_failure<T>(work: &mut dyn FnMut() -> Result<T>) -> Result<T, Record> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let first_panic = take_first_panic();
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(Record::Failed { panicked: false, message: error.to_string() }),
        Err(_) => Err(Record::Failed { panicked: true, message: first_panic.unwrap_or_default() }),
    }
}

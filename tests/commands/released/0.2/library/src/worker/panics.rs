//! Turns a solution's panic or error into a record, and gives it room to recurse.

use std::backtrace::Backtrace;
use std::io;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::Path;
use std::sync::Mutex;
use std::thread::{Builder, JoinHandle};

use crate::day::Result;
use crate::protocol::Record;

/// The stack takes only address space, and no memory, until a solution recurses that deep.
const STACK_BYTES: usize = if usize::BITS < 64 { 64 << 20 } else { 512 << 20 };

const MOST_CALLERS: usize = 8;

static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

pub fn spawn_with_deep_stack<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    Builder::new().name("solution".to_owned()).stack_size(STACK_BYTES).spawn(work)
}

/// Keeps the first panic of any thread for [`contain`], instead of printing it.
pub fn record_panics() {
    panic::set_hook(Box::new(|info| {
        if let Ok(mut first) = FIRST_PANIC.lock()
            && first.is_none()
        {
            *first = Some(describe(info));
        }
    }));
}

/// The message and its place, and then the day's own lines that led there.
///
/// `RUST_BACKTRACE=0` leaves those out, which is quicker. Any other value gives the whole trace.
fn describe(info: &PanicHookInfo) -> String {
    let message = info.payload_as_str().unwrap_or("a panic with no message");
    let Some(location) = info.location() else { return message.to_owned() };
    let setting = std::env::var_os("RUST_BACKTRACE");
    let wants_no_trace = setting.as_ref().is_some_and(|value| value == "0");
    // An overflow in `sum()` is raised inside the standard library, far from the day's own line.
    let is_in_a_library = Path::new(location.file()).has_root();
    if wants_no_trace && !is_in_a_library {
        return format!("{message}\nat {location}");
    }

    let trace = Backtrace::force_capture().to_string();
    let mut places = places_in_days(&trace);
    if !is_in_a_library || places.is_empty() {
        let line = format!("{}:{}:", location.file().replace('\\', "/"), location.line());
        places.retain(|place| !line.ends_with(place.trim_end_matches(char::is_numeric)));
        places.insert(0, location.to_string());
    }
    let mut text = format!("{message}\nat {}", places[0]);
    if setting.is_none() {
        for place in places.iter().skip(1).take(MOST_CALLERS) {
            text += &format!("\ncalled from {place}");
        }
    } else if !wants_no_trace {
        text += &format!("\nstack backtrace:\n{}", trace.trim_end());
    }
    text
}

/// Places such as `days/y2022/day02.rs:12:5`, the innermost first. A recursion's are there once.
fn places_in_days(trace: &str) -> Vec<String> {
    let mut places = Vec::new();
    for line in trace.lines() {
        let Some(path) = line.trim_start().strip_prefix("at ") else { continue };
        let path = path.replace('\\', "/");
        let Some(slash) = path.rfind("/days/") else { continue };
        let place = path[slash + 1..].to_owned();
        // The project itself may lie in a folder called `days`.
        let is_ours = place.contains("/src/") || place.starts_with("days/main.rs");
        if !is_ours && !places.contains(&place) {
            places.push(place);
        }
    }
    places
}

fn take_first_panic() -> Option<String> {
    FIRST_PANIC.lock().ok()?.take()
}

/// Runs `work`, and gives a [`Record::Failed`] if it returns an error or panics.
pub fn contain<T>(work: &mut dyn FnMut() -> Result<T>) -> Result<T, Record> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let first_panic = take_first_panic();
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(Record::Failed { panicked: false, message: error.to_string() }),
        Err(_) => Err(Record::Failed { panicked: true, message: first_panic.unwrap_or_default() }),
    }
}

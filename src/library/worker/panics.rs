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

fn describe(info: &PanicHookInfo) -> String {
    let message = info.payload_as_str().unwrap_or("a panic with no message");
    let Some(location) = info.location() else { return message.to_owned() };
    // An overflow in `sum()` is raised inside the standard library, far from the day's own line.
    let is_in_a_library = Path::new(location.file()).has_root();
    if is_in_a_library && let Some(place) = innermost_frame_in_a_day() {
        return format!("{message}\nat {place}");
    }
    format!("{message}\nat {location}")
}

/// A place such as `days/y2022/day02.rs:12:5`, from the backtrace of the current thread.
fn innermost_frame_in_a_day() -> Option<String> {
    let trace = Backtrace::force_capture().to_string().replace('\\', "/");
    for line in trace.lines() {
        if let Some(place) = line.trim_start().strip_prefix("at ")
            && let Some(slash) = place.rfind("/days/")
        {
            return Some(place[slash + 1..].to_owned());
        }
    }
    None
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

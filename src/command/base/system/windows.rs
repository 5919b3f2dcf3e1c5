//! Windows.

use std::fs::{Metadata, Permissions};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use super::Access;

/// Nothing to do: the worker makes its own job.
pub fn lead_group(_: &mut Command) {}

/// Nothing to do: the command shares the console, and so gets Ctrl-C.
pub fn join_group(_: &mut Command, _leader: &Child) {}

pub fn kill_group(leader: &mut Child) {
    let _ = leader.kill();
}

/// From now on Ctrl-C only sets the flag that this gives.
pub fn catch_ctrl_c() -> &'static AtomicBool {
    static WAS_PRESSED: AtomicBool = AtomicBool::new(false);
    extern "system" fn on_event(event: u32) -> i32 {
        let is_ctrl_c = event == 0;
        WAS_PRESSED.fetch_or(is_ctrl_c, Relaxed);
        is_ctrl_c.into()
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }
    // SAFETY: the handler lives as long as the process, and only sets a flag.
    unsafe { SetConsoleCtrlHandler(on_event, 1) };
    &WAS_PRESSED
}

/// Nothing is done: here only its time limit stops a process that takes all memory.
pub fn limit_memory(_: &Child, _bytes: u64) {}

/// The console gives single keys in any mode, so there is nothing to change or to put back.
pub struct KeyMode;

impl KeyMode {
    pub fn enter() -> Option<Self> {
        Some(Self)
    }
}

pub fn read_key() -> Option<char> {
    match console::Term::stderr().read_key().ok()? {
        console::Key::Char(key) => Some(key),
        _ => Some(' '),
    }
}

/// How a process ended, in words that complete a sentence which starts with "it".
pub fn describe_exit(status: ExitStatus) -> String {
    format!("ended with {status}")
}

pub fn shell(command_line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(command_line);
    command
}

/// When a file was last written. A time in the future was set by hand, and tells nothing.
pub fn touched_at(metadata: &Metadata) -> Option<SystemTime> {
    let time = metadata.modified().ok()?;
    if time <= SystemTime::now() { Some(time) } else { None }
}

/// The variable that lists the folders in which a program looks for dynamic libraries.
pub const LIBRARY_PATH: &str = "PATH";

/// No permissions need to be set: a file in the user's profile inherits owner-only access.
pub fn permissions(_: Access) -> Option<Permissions> {
    None
}

/// A text as one word of a line for [`shell`].
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "\\/:._-~".contains(c));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}

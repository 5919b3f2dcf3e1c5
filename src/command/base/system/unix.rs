//! Process, file and terminal operations for Linux and macOS.

use std::fs::{File, Metadata, Permissions};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use rustix::termios;
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{
    SIGABRT, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGTTIN, SIGTTOU,
};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::Access;
use crate::base::terminal;

pub fn use_new_process_group(command: &mut Command) {
    command.process_group(0);
}

pub fn join_process_group(command: &mut Command, leader: &Child) {
    command.process_group(leader.id().cast_signed());
}

/// Kills a process group. Its ID cannot be reused while any member is alive.
pub fn kill_group(leader: &mut Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    // An attached worker is not a group leader.
    let _ = leader.kill();
}

/// Makes `pipe` inheritable by child processes, and returns the number that identifies it there.
pub fn pass_on(pipe: &impl AsFd) -> io::Result<String> {
    fcntl_setfd(pipe, FdFlags::empty())?;
    Ok(pipe.as_fd().as_raw_fd().to_string())
}

/// Flushes a file to disk, as far as its file system supports that.
pub fn sync(file: &File) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
        Errno::from_io_error(error).is_some_and(|code| codes.contains(&code))
    };
    let mut result = file.sync_all();
    // On macOS `sync_all` is `F_FULLFSYNC`, which network shares refuse even if `fsync` works.
    if result.as_ref().is_err_and(is_unsupported) {
        result = rustix::fs::fsync(file).map_err(io::Error::from);
    }
    if result.as_ref().is_err_and(is_unsupported) { Ok(()) } else { result }
}

/// Installs a Ctrl-C handler that only sets the returned flag.
pub fn catch_ctrl_c() -> &'static AtomicBool {
    let flag = Arc::default();
    let _ = signal_hook::flag::register(SIGINT, Arc::clone(&flag));
    Box::leak(Box::new(flag))
}

/// Makes a process's allocations fail beyond `bytes`. Does nothing except on Linux.
pub fn limit_memory(process: &Child, bytes: u64) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, prlimit};
        let limit = Rlimit { current: Some(bytes), maximum: Some(bytes) };
        let _ = prlimit(Some(Pid::from_child(process)), Resource::Data, limit);
    }
    let _ = (process, bytes);
}

/// Returns the total CPU time of all children that have exited and been waited for.
pub fn processor_time_of_children() -> Option<Duration> {
    // SAFETY: all zeroes is a valid `rusage`, and the call writes only to `usage`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) == 0).then_some(usage)?
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    Some(duration(usage.ru_utime) + duration(usage.ru_stime))
}

/// Returns `None` on Arm Linux, where `/proc/cpuinfo` has no model name.
pub(super) fn processor_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        // Clear the environment so that the child cannot inherit a token.
        let mut sysctl = Command::new("/usr/sbin/sysctl");
        let output = sysctl.env_clear().args(["-n", "machdep.cpu.brand_string"]).output();
        return String::from_utf8(output.ok()?.stdout).ok();
    }
    let description = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = description.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.to_owned())
}

/// Whether a process was stopped for using the terminal from the background.
pub fn is_waiting_for_terminal(process: &Child) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(Pid::from_child(process)), options).ok().flatten();
    matches!(status.and_then(|status| status.stopping_signal()), Some(SIGTTIN | SIGTTOU))
}

/// Describes how a process ended, as a phrase that follows "it".
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with code {code}"),
        (_, Some(SIGABRT)) => "aborted".to_owned(),
        (_, Some(SIGKILL)) => "was killed, perhaps for lack of memory".to_owned(),
        _ => format!("ended with {status}"),
    }
}

/// Splits a command line into arguments. Returns `None` if a quote is not closed.
pub fn words(command_line: &str) -> Option<Vec<String>> {
    shlex::split(command_line)
}

pub fn needs_shell(command_line: &str) -> bool {
    command_line.contains(|c| "|&;<>()$`*?~\\\n".contains(c))
}

/// Returns the program named by a command's first word, or `None` if a shell is needed.
pub fn resolve_program(word: &str) -> Option<PathBuf> {
    // A word such as `NAME=value` sets a variable.
    (!word.contains('=')).then(|| word.into())
}

/// A no-op on Unix, where descendants are killed along with their process group.
pub struct Descendants;

impl Descendants {
    pub fn of(_: &Child) -> Self {
        Self
    }
}

pub fn shell(command_line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(command_line);
    command
}

/// Returns when a file was last written or renamed. Unlike mtime, this cannot be set back.
pub fn touched_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
}

/// The environment variable with the search path for dynamic libraries.
pub const LIBRARY_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_FALLBACK_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

/// Returns the permissions for a new file, before the umask is applied.
pub fn permissions(access: Access) -> Option<Permissions> {
    let mode = match access {
        Access::Normal => 0o666,
        Access::OwnerOnly => 0o600,
    };
    Some(Permissions::from_mode(mode))
}

/// Quotes `word` as a single argument for [`shell`].
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The terminal's original settings, while a [`SavedModes`] exists.
static ORIGINAL_MODES: Mutex<Option<Termios>> = Mutex::new(None);
static IS_IN_KEY_MODE: AtomicBool = AtomicBool::new(false);
static IGNORES_CTRL_C: AtomicBool = AtomicBool::new(false);

/// Restores the terminal's settings when it is dropped, or when a signal ends the process.
pub struct SavedModes;

impl SavedModes {
    /// Returns `None` without a terminal, or in the background, where this would stop the process.
    pub fn save() -> Option<Self> {
        if termios::tcgetpgrp(io::stdin()).ok()? != rustix::process::getpgrp() {
            return None;
        }
        restore_terminal_on_signal();
        *ORIGINAL_MODES.lock().unwrap() = Some(termios::tcgetattr(io::stdin()).ok()?);
        Some(Self)
    }

    /// Also turns off echo and line buffering.
    pub fn enter_key_mode() -> Option<Self> {
        let saved = Self::save()?;
        IS_IN_KEY_MODE.store(true, Relaxed);
        apply_key_mode(ORIGINAL_MODES.lock().unwrap().as_ref()?);
        Some(saved)
    }
}

impl Drop for SavedModes {
    fn drop(&mut self) {
        IS_IN_KEY_MODE.store(false, Relaxed);
        restore(&mut ORIGINAL_MODES.lock().unwrap());
    }
}

/// Runs `work`, during which Ctrl-C only reaches child processes.
pub fn ignoring_ctrl_c<T>(work: impl FnOnce() -> T) -> T {
    restore_terminal_on_signal();
    IGNORES_CTRL_C.store(true, Relaxed);
    let result = work();
    // The signal thread may see a Ctrl-C only after the child has died of it.
    thread::sleep(Duration::from_millis(50));
    IGNORES_CTRL_C.store(false, Relaxed);
    result
}

/// Waits for a key. Reads unbuffered, so that later input reaches a prompt or pager.
pub fn read_key() -> Option<char> {
    let mut byte = [0];
    let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut byte)).ok()?;
    (length == 1).then_some(byte[0].into())
}

fn apply_key_mode(original: &Termios) {
    let mut modes = original.clone();
    modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
    modes.special_codes[SpecialCodeIndex::VMIN] = 1;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes);
}

/// Also discards unread keys, which would otherwise answer the next prompt.
fn restore(original: &mut Option<Termios>) {
    if let Some(modes) = original.take() {
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Flush, &modes);
    }
}

pub fn restore_terminal_on_signal() {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(|| {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCONT]) else {
            return;
        };
        thread::spawn(move || {
            for signal in signals.forever() {
                let mut original = ORIGINAL_MODES.lock().unwrap();
                if signal == SIGINT && IGNORES_CTRL_C.load(Relaxed) {
                    continue;
                }
                if signal != SIGCONT {
                    terminal::shut_down();
                    restore(&mut original);
                    let _ = emulate_default_handler(signal);
                } else if let Some(modes) = &*original
                    && IS_IN_KEY_MODE.load(Relaxed)
                {
                    // The shell may have reset the terminal while this process was suspended.
                    apply_key_mode(modes);
                }
            }
        });
    });
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn sync_accepts_a_file_that_cannot_be_flushed() {
    let (_reader, writer) = io::pipe().unwrap();
    let file = File::from(std::os::fd::OwnedFd::from(writer));
    assert!(file.sync_all().is_err());
    sync(&file).unwrap();
}

//! Linux and macOS.

use std::fs::{Metadata, Permissions};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use rustix::termios;
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{
    SIGABRT, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGTTIN, SIGTTOU,
};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::Access;

pub fn lead_group(command: &mut Command) {
    command.process_group(0);
}

pub fn join_group(command: &mut Command, leader: &Child) {
    command.process_group(leader.id().cast_signed());
}

/// A group's id is given to no other process for as long as any member of the group lives.
pub fn kill_group(leader: &mut Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    // An attached worker leads no group.
    let _ = leader.kill();
}

/// Lets the next process that is started inherit a pipe, and gives the number that it has there.
pub fn pass_on(pipe: &impl AsFd) -> io::Result<String> {
    fcntl_setfd(pipe, FdFlags::empty())?;
    Ok(pipe.as_fd().as_raw_fd().to_string())
}

/// From now on Ctrl-C only sets the flag that this gives.
pub fn catch_ctrl_c() -> &'static AtomicBool {
    let flag = Arc::default();
    let _ = signal_hook::flag::register(SIGINT, Arc::clone(&flag));
    Box::leak(Box::new(flag))
}

/// Makes a process's allocations fail beyond `bytes`. Only Linux can do that to another process.
pub fn limit_memory(process: &Child, bytes: u64) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, prlimit};
        let limit = Rlimit { current: Some(bytes), maximum: Some(bytes) };
        let _ = prlimit(Some(Pid::from_child(process)), Resource::Data, limit);
    }
    let _ = (process, bytes);
}

/// The processor time of all child processes that have ended and been waited for.
pub fn processor_time_of_children() -> Option<Duration> {
    // SAFETY: A `rusage` is only numbers, and the call writes nothing but that one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) == 0).then_some(usage)?
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    Some(duration(usage.ru_utime) + duration(usage.ru_stime))
}

/// Linux does not name an Arm processor.
pub(super) fn processor_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        // No child may inherit a token, and this one needs no variable at all.
        let mut sysctl = Command::new("/usr/sbin/sysctl");
        let output = sysctl.env_clear().args(["-n", "machdep.cpu.brand_string"]).output();
        return String::from_utf8(output.ok()?.stdout).ok();
    }
    let description = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = description.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.to_owned())
}

/// Whether the system has stopped a process, because it reached for the terminal from behind.
pub fn waits_for_the_terminal(process: &Child) -> bool {
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(Pid::from_child(process)), options).ok().flatten();
    matches!(status.and_then(|status| status.stopping_signal()), Some(SIGTTIN | SIGTTOU))
}

/// How a process ended, in words that complete a sentence which starts with "it".
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with code {code}"),
        (_, Some(SIGABRT)) => "aborted".to_owned(),
        (_, Some(SIGKILL)) => "was killed, perhaps for lack of memory".to_owned(),
        _ => format!("ended with {status}"),
    }
}

/// The words of a command line. `None` if a quote is not closed.
pub fn words(command_line: &str) -> Option<Vec<String>> {
    shlex::split(command_line)
}

pub fn needs_shell(command_line: &str) -> bool {
    command_line.contains(|c| "|&;<>()$`*?~\\\n".contains(c))
}

/// The program that the shell would start for a command's first word, unless only it can tell.
pub fn program_for(word: &str) -> Option<PathBuf> {
    // A word such as `NAME=value` sets a variable.
    (!word.contains('=')).then(|| word.into())
}

/// Nothing to hold: what a command starts is in its process group, and ends with that.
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

/// When a file was last written, renamed or put in place. No program can set this time back.
pub fn touched_at(metadata: &Metadata) -> Option<SystemTime> {
    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, nanoseconds))
}

/// The variable that lists the folders in which a program looks for dynamic libraries.
pub const LIBRARY_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_FALLBACK_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

/// The permissions that a new file asks for. The umask may take some of them away.
pub fn permissions(access: Access) -> Option<Permissions> {
    let mode = match access {
        Access::Usual => 0o666,
        Access::OwnerOnly => 0o600,
    };
    Some(Permissions::from_mode(mode))
}

/// A text as one word of a line for [`shell`].
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// The terminal's own modes, for as long as they are changed.
static ORIGINAL: Mutex<Option<Termios>> = Mutex::new(None);

/// While this lives, keys are neither shown nor held back until Enter.
pub struct KeyMode;

impl KeyMode {
    /// `None` without a terminal, and in the background, where to touch it would stop the process.
    pub fn enter() -> Option<Self> {
        if termios::tcgetpgrp(io::stdin()).ok()? != rustix::process::getpgrp() {
            return None;
        }
        listen_for_signals();
        let mut original = ORIGINAL.lock().unwrap();
        apply(original.insert(termios::tcgetattr(io::stdin()).ok()?));
        Some(Self)
    }
}

impl Drop for KeyMode {
    fn drop(&mut self) {
        restore(&mut ORIGINAL.lock().unwrap());
    }
}

/// Waits for a key. It reads no further, so that a question or a pager gets what follows.
pub fn read_key() -> Option<char> {
    let mut byte = [0];
    let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut byte)).ok()?;
    (length == 1).then_some(byte[0].into())
}

fn apply(original: &Termios) {
    let mut modes = original.clone();
    modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
    modes.special_codes[SpecialCodeIndex::VMIN] = 1;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &modes);
}

/// Keys that were pressed and not read are dropped, or they would answer the next question.
fn restore(original: &mut Option<Termios>) {
    if let Some(modes) = original.take() {
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Flush, &modes);
    }
}

fn listen_for_signals() {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(|| {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCONT]) else {
            return;
        };
        thread::spawn(move || {
            for signal in signals.forever() {
                let mut original = ORIGINAL.lock().unwrap();
                if signal != SIGCONT {
                    restore(&mut original);
                    let _ = emulate_default_handler(signal);
                } else if let Some(modes) = &*original {
                    // The shell has had the terminal in the meantime.
                    apply(modes);
                }
            }
        });
    });
}

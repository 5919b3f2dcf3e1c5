//! Process, file and terminal operations for Windows.

use std::env;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::ptr::{from_ref, null, null_mut};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{
    HANDLE_FLAG_INHERIT, STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
    SetHandleInformation,
};
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Limits,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::w;

use super::Access;
use crate::base::terminal;

/// A no-op: the worker creates its own job object.
pub fn use_new_process_group(_: &mut Command) {}

/// A no-op: [`Descendants`] kills the command, and Ctrl-C reaches it through the shared console.
pub fn join_process_group(_: &mut Command, _leader: &Child) {}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn kill_group(leader: &mut Child) {
    let _ = leader.kill();
}

/// Makes `pipe` inheritable by child processes, and returns the number that identifies it there.
pub fn pass_on(pipe: &impl AsRawHandle) -> io::Result<String> {
    let handle = pipe.as_raw_handle();
    // SAFETY: the handle is open.
    if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((handle as usize).to_string())
}

/// Installs a Ctrl-C handler that only sets the returned flag.
pub fn catch_ctrl_c() -> &'static AtomicBool {
    static WAS_PRESSED: AtomicBool = AtomicBool::new(false);
    extern "system" fn on_event(event: u32) -> i32 {
        let is_ctrl_c = event == CTRL_C_EVENT;
        WAS_PRESSED.fetch_or(is_ctrl_c, Relaxed);
        is_ctrl_c.into()
    }
    // SAFETY: the handler lives as long as the process, and only sets a flag.
    unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
    &WAS_PRESSED
}

/// Makes a process's allocations fail beyond `bytes`.
pub fn limit_memory(process: &Child, bytes: u64) {
    let mut limits = Limits { ProcessMemoryLimit: bytes as usize, ..Limits::default() };
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    // The job outlives its handle for as long as the process runs.
    put_in_job(process, &limits);
}

/// Kills a process and its descendants when dropped, or when the launcher exits.
pub struct Descendants {
    _job: Option<OwnedHandle>,
}

impl Descendants {
    pub fn of(process: &Child) -> Self {
        let mut limits = Limits::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        Self { _job: put_in_job(process, &limits) }
    }
}

fn put_in_job(process: &Child, limits: &Limits) -> Option<OwnedHandle> {
    // SAFETY: both handles are open, and `limits` matches the class and size passed.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        if job.is_null() {
            return None;
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of::<Limits>() as u32);
        SetInformationJobObject(job, class, from_ref(limits).cast(), size);
        AssignProcessToJobObject(job, process.as_raw_handle());
        Some(OwnedHandle::from_raw_handle(job))
    }
}

/// A no-op: the console can read single keys in any mode, and the shell resets its modes.
pub struct SavedModes;

impl SavedModes {
    pub fn save() -> Option<Self> {
        Some(Self)
    }

    pub fn enter_key_mode() -> Option<Self> {
        Some(Self)
    }
}

static IGNORES_CTRL_C: AtomicBool = AtomicBool::new(false);

pub fn restore_terminal_on_signal() {
    extern "system" fn on_event(event: u32) -> i32 {
        if event == CTRL_C_EVENT && IGNORES_CTRL_C.load(Relaxed) {
            return 1;
        }
        terminal::shut_down();
        0
    }
    static HANDLER: Once = Once::new();
    // SAFETY: the handler lives as long as the process, and runs on a thread of its own.
    HANDLER.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(on_event), 1) });
}

/// Runs `work`, during which Ctrl-C only reaches child processes.
pub fn ignoring_ctrl_c<T>(work: impl FnOnce() -> T) -> T {
    restore_terminal_on_signal();
    IGNORES_CTRL_C.store(true, Relaxed);
    let result = work();
    IGNORES_CTRL_C.store(false, Relaxed);
    result
}

pub fn read_key() -> Option<char> {
    match console::Term::stderr().read_key().ok()? {
        console::Key::Char(key) => Some(key),
        console::Key::Enter => Some('\n'),
        _ => Some(' '),
    }
}

/// Describes how a process ended, as a phrase that follows "it".
pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        STATUS_ACCESS_VIOLATION => "crashed with an invalid memory access".to_owned(),
        STATUS_CONTROL_C_EXIT => "was stopped by Ctrl-C".to_owned(),
        STATUS_ILLEGAL_INSTRUCTION => "executed an illegal instruction".to_owned(),
        // Rust aborts with this status on Windows.
        STATUS_STACK_BUFFER_OVERRUN => "aborted".to_owned(),
        STATUS_STACK_OVERFLOW => "overflowed its stack".to_owned(),
        code @ 0.. => format!("exited with code {code}"),
        code => format!("crashed with status {code:#x}"),
    }
}

/// Splits a command line into arguments. A backslash is an ordinary character.
///
/// Returns `None` if a quote is not closed.
pub fn words(command_line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut rest = command_line;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        // An apostrophe inside a word is literal, as in `O'Brien`.
        if c == '"' || (c == '\'' && word.is_none()) {
            let (quoted, after) = rest.split_once(c)?;
            word.get_or_insert_default().push_str(quoted);
            rest = after;
        } else if c.is_whitespace() {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(c);
        }
    }
    words.extend(word);
    Some(words)
}

pub fn needs_shell(command_line: &str) -> bool {
    let mut unquoted = command_line.split('"').step_by(2);
    command_line.contains('%') || unquoted.any(|text| text.contains(['|', '&', '<', '>', '^']))
}

/// Returns the executable named by a command's first word, or `None` if `cmd` is needed.
pub fn resolve_program(word: &str) -> Option<PathBuf> {
    let has_exe = Path::new(word).extension().is_some_and(|ext| ext.eq_ignore_ascii_case("exe"));
    let name = if has_exe { word.to_owned() } else { format!("{word}.exe") };
    let mut dirs = vec![env::current_dir().ok()?];
    if !word.contains(['\\', '/']) {
        dirs.extend(env::split_paths(&env::var_os("PATH")?));
    }
    // Microsoft Store aliases, such as Python's, are links that cannot be followed.
    dirs.iter().map(|dir| dir.join(&name)).find(|path| path.symlink_metadata().is_ok())
}

pub fn shell(command_line: &str) -> Command {
    let mut command = Command::new("cmd");
    // With /S, cmd strips exactly the outer quotes added here.
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{command_line}\""));
    command
}

/// Returns the modification time, unless it is in the future and so meaningless.
pub fn touched_at(metadata: &Metadata) -> Option<SystemTime> {
    let time = metadata.modified().ok()?;
    if time <= SystemTime::now() { Some(time) } else { None }
}

/// The environment variable with the search path for dynamic libraries.
pub const LIBRARY_PATH: &str = "PATH";

/// No permissions need to be set: a file in the user's profile inherits owner-only access.
pub fn permissions(_: Access) -> Option<Permissions> {
    None
}

/// Quotes `word` as a single argument for [`shell`].
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "\\/:._-~".contains(c));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}

/// Returns `None`: Windows counts CPU time in 16 ms ticks, longer than most solutions take.
pub fn processor_time_of_children() -> Option<Duration> {
    None
}

pub(super) fn processor_name() -> Option<String> {
    let key = w!(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0");
    let (value, mut name) = (w!("ProcessorNameString"), [0u16; 256]);
    let (buffer, mut bytes) = (name.as_mut_ptr().cast(), size_of_val(&name) as u32);
    // SAFETY: both strings are NUL-terminated, and `buffer` is `bytes` long.
    let error = unsafe {
        RegGetValueW(HKEY_LOCAL_MACHINE, key, value, RRF_RT_REG_SZ, null_mut(), buffer, &mut bytes)
    };
    if error != 0 {
        return None;
    }
    Some(String::from_utf16_lossy(name.split(|&unit| unit == 0).next()?))
}

/// Always false: any process can read the console, so only the timeout stops one that blocks.
pub fn is_waiting_for_terminal(_: &Child) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_path_keeps_backslashes_and_needs_no_shell() {
        let line = r#""C:\Tools (x86)\R&D\gdb.exe" O'Brien\day.py  -c 'a "b"' """#;
        let expected = [r"C:\Tools (x86)\R&D\gdb.exe", r"O'Brien\day.py", "-c", "a \"b\"", ""];
        assert_eq!(words(line).unwrap(), expected);
        assert!(!needs_shell(line) && needs_shell("a | b") && needs_shell("\"%TOOL%\""));
        assert_eq!(words("\"open"), None);
    }
}

//! Windows.

use std::env;
use std::fs::{Metadata, Permissions};
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::ptr::{from_ref, null, null_mut};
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

/// Nothing to do: the worker makes its own job.
pub fn lead_group(_: &mut Command) {}

/// Nothing to do: [`Descendants`] ends the command, and it shares the console for Ctrl-C.
pub fn join_group(_: &mut Command, _leader: &Child) {}

pub fn kill_group(leader: &mut Child) {
    let _ = leader.kill();
}

/// Lets the next process that is started inherit a pipe, and gives the number that it has there.
pub fn pass_on(pipe: &impl AsRawHandle) -> io::Result<String> {
    let handle = pipe.as_raw_handle();
    // SAFETY: the handle is open.
    if unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((handle as usize).to_string())
}

/// From now on Ctrl-C only sets the flag that this gives.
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
    // The job lives on for as long as the process does.
    put_in_job(process, &limits);
}

/// A process and all that it starts. They end when this is dropped, or when the launcher ends.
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
    // SAFETY: both handles are open, and `limits` has the type and the size that are named.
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
    match status.code().unwrap_or_default() {
        STATUS_ACCESS_VIOLATION => "touched memory that is not its own".to_owned(),
        STATUS_CONTROL_C_EXIT => "was stopped by Ctrl-C".to_owned(),
        STATUS_ILLEGAL_INSTRUCTION => "met an illegal instruction".to_owned(),
        // This is how Rust aborts here.
        STATUS_STACK_BUFFER_OVERRUN => "aborted".to_owned(),
        STATUS_STACK_OVERFLOW => "overflowed its stack".to_owned(),
        code @ 0.. => format!("exited with code {code}"),
        code => format!("crashed with status {code:#x}"),
    }
}

/// The words of a command line, in which a backslash is a plain character.
///
/// `None` if a quote is not closed.
pub fn words(command_line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut rest = command_line;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        // Inside a word, an apostrophe is a part of a name.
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

/// The program that `cmd` would start for a command's first word, unless only `cmd` can run that.
pub fn program_for(word: &str) -> Option<PathBuf> {
    let is_whole = Path::new(word).extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"));
    let name = if is_whole { word.to_owned() } else { format!("{word}.exe") };
    let mut dirs = vec![env::current_dir().ok()?];
    if !word.contains(['\\', '/']) {
        dirs.extend(env::split_paths(&env::var_os("PATH")?));
    }
    // The aliases of the Microsoft Store, such as Python's, cannot be followed to a file.
    dirs.iter().map(|dir| dir.join(&name)).find(|path| path.symlink_metadata().is_ok())
}

pub fn shell(command_line: &str) -> Command {
    let mut command = Command::new("cmd");
    // With /S it takes off only the outer quotes, which are added for that.
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{command_line}\""));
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

/// Windows counts it only in ticks of 16 ms, which is longer than most solutions take.
pub fn processor_time_of_children() -> Option<Duration> {
    None
}

pub(super) fn processor_name() -> Option<String> {
    let key = w!(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0");
    let (value, mut name) = (w!("ProcessorNameString"), [0u16; 256]);
    let (buffer, mut bytes) = (name.as_mut_ptr().cast(), size_of_val(&name) as u32);
    // SAFETY: both names end in a zero, and the buffer holds that many bytes.
    let error = unsafe {
        RegGetValueW(HKEY_LOCAL_MACHINE, key, value, RRF_RT_REG_SZ, null_mut(), buffer, &mut bytes)
    };
    if error != 0 {
        return None;
    }
    Some(String::from_utf16_lossy(name.split(|&unit| unit == 0).next()?))
}

/// Any process may read the console, so only the timeout stops one that does.
pub fn waits_for_the_terminal(_: &Child) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_backslashes_and_needs_no_shell() {
        let line = r#""C:\Tools (x86)\R&D\gdb.exe" O'Brien\day.py  -c 'a "b"' """#;
        let expected = [r"C:\Tools (x86)\R&D\gdb.exe", r"O'Brien\day.py", "-c", "a \"b\"", ""];
        assert_eq!(words(line).unwrap(), expected);
        assert!(!needs_shell(line) && needs_shell("a | b") && needs_shell("\"%TOOL%\""));
        assert_eq!(words("\"open"), None);
    }
}

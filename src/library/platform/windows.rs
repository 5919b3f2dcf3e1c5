//! Windows support. A worker joins a job object that kills a solution's children when it exits.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, IntoRawHandle, RawHandle};
use std::process::{Command, ExitStatus};
use std::ptr::null;

use super::Streams;

// Declared here because the library has no dependencies.
#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    fn GetCurrentProcess() -> RawHandle;
    fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> RawHandle;
    fn SetInformationJobObject(job: RawHandle, class: i32, info: &JobLimits, size: u32) -> i32;
    fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
}

const STD_INPUT_HANDLE: i32 = -10;
const STD_OUTPUT_HANDLE: i32 = -11;
const EXTENDED_LIMIT_INFORMATION: i32 = 9;
const KILL_ON_JOB_CLOSE: u32 = 0x2000;

/// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct JobLimits {
    times: [i64; 2],
    flags: u32,
    working_set: [usize; 2],
    processes: u32,
    affinity: usize,
    classes: [u32; 2],
    io_counters: [u64; 6],
    memory: [usize; 4],
}

/// Takes over stdin and stdout for the protocol. A solution then sees an empty stdin, and its
/// prints go to stderr.
pub fn take_streams() -> io::Result<Streams> {
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    let null_device = File::open("NUL")?.into_raw_handle();
    enter_own_job();
    // SAFETY: both handles stay open until the process ends.
    unsafe {
        if SetStdHandle(STD_INPUT_HANDLE, null_device) == 0
            || SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) == 0
        {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(Streams { input: input.into(), output: output.into() })
}

/// Uses two inherited pipes for the protocol, leaving the standard streams to the solution.
///
/// # Safety
///
/// Both handles must be open, and have no other owner.
pub unsafe fn inherited_pipes(input: usize, output: usize) -> io::Result<Streams> {
    enter_own_job();
    // SAFETY: guaranteed by the caller.
    let [input, output] =
        [input, output].map(|handle| unsafe { File::from_raw_handle(handle as _) });
    Ok(Streams { input, output })
}

fn enter_own_job() {
    let limits = JobLimits { flags: KILL_ON_JOB_CLOSE, ..JobLimits::default() };
    // SAFETY: the job stays open until the process ends, and `size` is the size of `limits`.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        let size = size_of::<JobLimits>() as u32;
        SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, &limits, size);
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
}

/// Exits. Closing the job object kills all child processes.
pub fn exit_with_children() -> ! {
    std::process::exit(0)
}

/// Does nothing. Code pages are only preloaded on Linux.
pub fn touch_code_pages() {}

/// Windows cannot replace a process, so this waits for `command`.
pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
    command.status()
}

//! Windows support. A worker joins a job object that kills a solution's children when it exits.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::ops::Range;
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
    fn GetModuleHandleW(name: *const u16) -> RawHandle;
    fn VirtualQuery(address: usize, region: &mut MemoryRegion, size: usize) -> usize;
    safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
}

const STD_INPUT_HANDLE: i32 = -10;
const STD_OUTPUT_HANDLE: i32 = -11;
const EXTENDED_LIMIT_INFORMATION: i32 = 9;
const KILL_ON_JOB_CLOSE: u32 = 0x2000;
const MEM_COMMIT: u32 = 0x1000;
const PAGE_READONLY: u32 = 0x02;
const PAGE_EXECUTE_READ: u32 = 0x20;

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

/// `MEMORY_BASIC_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct MemoryRegion {
    base: usize,
    allocation_base: usize,
    allocation_protection: u32,
    size: usize,
    state: u32,
    protection: u32,
    kind: u32,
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

/// Returns the addresses of the program's code and constants.
pub(super) fn code_ranges() -> Vec<Range<usize>> {
    // SAFETY: a null name means the executable. Its handle is the address that it was loaded at.
    let image = unsafe { GetModuleHandleW(null()) }.expose_provenance();
    let mut ranges = Vec::new();
    let mut region = MemoryRegion::default();
    let mut start = image;
    // SAFETY: any address may be queried, and `size` is the size of `region`.
    while unsafe { VirtualQuery(start, &mut region, size_of::<MemoryRegion>()) } != 0
        && region.state == MEM_COMMIT
        && region.allocation_base == image
    {
        if matches!(region.protection, PAGE_READONLY | PAGE_EXECUTE_READ) {
            ranges.push(start..start + region.size);
        }
        start += region.size;
    }
    ranges
}

/// Windows cannot replace a process, so this waits for `command`.
pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
    extern "system" fn ignore(_event: u32) -> i32 {
        1
    }
    // Ctrl-C goes to every process on the console, so let `command` decide when to exit. Unlike a
    // null handler, this one is not inherited.
    SetConsoleCtrlHandler(ignore, 1);
    command.status()
}

//! Linux and macOS support. A worker leads a process group that includes a solution's children.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};

use super::Streams;

// Declared here because the library has no dependencies. The C library provides them.
unsafe extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
    safe fn kill(pid: i32, signal: i32) -> i32;
}

const STDIN: i32 = 0;
const STDOUT: i32 = 1;
const STDERR: i32 = 2;
const SIGKILL: i32 = 9;

/// Takes over stdin and stdout for the protocol. A solution then sees an empty stdin, and its
/// prints go to stderr.
pub fn take_streams() -> io::Result<Streams> {
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    let null_device = File::open("/dev/null")?;
    for (from, to) in [(null_device.as_raw_fd(), STDIN), (STDERR, STDOUT)] {
        // SAFETY: both descriptors are open, and the standard streams stay valid.
        if unsafe { dup2(from, to) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(Streams { input: input.into(), output: output.into() })
}

/// Uses two inherited pipes for the protocol, leaving the standard streams to the solution.
///
/// # Safety
///
/// Both descriptors must be open, and have no other owner.
pub unsafe fn inherited_pipes(input: i32, output: i32) -> io::Result<Streams> {
    // SAFETY: guaranteed by the caller.
    let (input, output) = unsafe { (File::from_raw_fd(input), File::from_raw_fd(output)) };
    // The duplicates are close-on-exec, so a solution's child processes do not inherit them.
    Ok(Streams { input: input.try_clone()?, output: output.try_clone()? })
}

/// Kills this worker and all of its child processes.
pub fn exit_with_children() -> ! {
    // A negative pid means the whole process group.
    kill(-std::process::id().cast_signed(), SIGKILL);
    std::process::exit(0)
}

/// Returns the addresses of the `__TEXT` segment, which holds the program's code and constants.
#[cfg(target_os = "macos")]
pub(super) fn code_ranges() -> Vec<Range<usize>> {
    use std::ffi::c_char;

    unsafe extern "C" {
        static _mh_execute_header: u8;
        fn getsegmentdata(header: *const u8, name: *const c_char, size: &mut usize) -> *const u8;
    }
    let mut size = 0;
    // SAFETY: the linker defines the header in every executable, and the name is a C string.
    let start =
        unsafe { getsegmentdata(&raw const _mh_execute_header, c"__TEXT".as_ptr(), &mut size) };
    let segment = start.expose_provenance()..start.addr() + size;
    vec![segment]
}

/// Returns the addresses of the program's code and constants.
#[cfg(not(target_os = "macos"))]
pub(super) fn code_ranges() -> Vec<Range<usize>> {
    let Ok(maps) = std::fs::read_to_string("/proc/self/maps") else { return Vec::new() };
    let Ok(program) = std::fs::read_link("/proc/self/exe") else { return Vec::new() };
    let program = program.to_string_lossy();
    maps.lines().filter(|line| line.ends_with(&*program)).filter_map(read_only_range).collect()
}

/// Parses the range in a line such as `55d0a000-55d0c000 r-xp …`, if the mapping is read-only.
#[cfg(not(target_os = "macos"))]
fn read_only_range(line: &str) -> Option<Range<usize>> {
    let (addresses, rest) = line.split_once(' ')?;
    if !rest.starts_with("r-") {
        return None;
    }
    let (start, end) = addresses.split_once('-')?;
    let start = usize::from_str_radix(start, 16).ok()?;
    let end = usize::from_str_radix(end, 16).ok()?;
    Some(start..end)
}

/// Replaces this process with `command`, so that it gets the signals and sets the exit code.
pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
    Err(command.exec())
}

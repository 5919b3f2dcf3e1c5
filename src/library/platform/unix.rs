//! Linux and macOS. A worker leads a process group, which holds whatever a solution starts.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};

// Declared here because the library has no dependencies. The C library provides them.
unsafe extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
    safe fn kill(pid: i32, signal: i32) -> i32;
}

const SIGKILL: i32 = 9;

/// Takes standard input and output for the protocol. A solution then reads nothing, and its
/// prints go to standard error.
pub fn take_streams() -> io::Result<(File, File)> {
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    let records = io::stdout().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    for (from, to) in [(nothing.as_raw_fd(), 0), (2, 1)] {
        // SAFETY: both descriptors are open, and the standard streams stay valid.
        if unsafe { dup2(from, to) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((requests.into(), records.into()))
}

/// Ends this worker and all that it started.
pub fn end_with_children() -> ! {
    kill(-std::process::id().cast_signed(), SIGKILL);
    std::process::exit(0)
}

/// Maps the program's code, because faults on it depend on the linker and not on a solution.
pub fn touch_code_pages() {
    let Ok(maps) = std::fs::read_to_string("/proc/self/maps") else { return };
    let program = std::fs::read_link("/proc/self/exe").unwrap_or_default();
    let program = program.to_string_lossy();
    for line in maps.lines().filter(|line| line.ends_with(&*program)) {
        let mut fields = line.split([' ', '-']);
        let mut address = || usize::from_str_radix(fields.next()?, 16).ok();
        let (Some(start), Some(end)) = (address(), address()) else { continue };
        if fields.next() == Some("r") && !program.is_empty() {
            for page in (start..end).step_by(4096) {
                // SAFETY: the kernel lists this range of our own file as readable and constant.
                unsafe { std::ptr::with_exposed_provenance::<u8>(page).read_volatile() };
            }
        }
    }
}

/// Continues as `command`, so that signals and the exit code are its own.
pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
    Err(command.exec())
}

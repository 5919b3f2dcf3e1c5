//! Linux and macOS. A worker leads a process group, which holds whatever a solution starts.

// Declared here because the library has no dependencies. The C library provides them.
unsafe extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
    safe fn kill(pid: i32, signal: i32) -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
}

const SIGINT: i32 = 2;
const SIGKILL: i32 = 9;
const SIG_IGN: usize = 1;

fn kill_group(leader: u32) {
    kill(-leader.cast_signed(), SIGKILL);
}

pub mod worker {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, AsRawFd};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, ExitStatus};

    /// Takes standard input and output for the protocol. A solution then reads nothing, and its
    /// prints go to standard error.
    pub fn take_streams() -> io::Result<(File, File)> {
        let requests = io::stdin().as_fd().try_clone_to_owned()?;
        let records = io::stdout().as_fd().try_clone_to_owned()?;
        let nothing = File::open("/dev/null")?;
        for (from, to) in [(nothing.as_raw_fd(), 0), (2, 1)] {
            // SAFETY: both descriptors are open, and the standard streams stay valid.
            if unsafe { super::dup2(from, to) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok((requests.into(), records.into()))
    }

    /// Ends this worker and all that it started.
    pub fn end_with_children() -> ! {
        super::kill_group(std::process::id());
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
}

pub mod launcher {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};

    pub fn lead_group(command: &mut Command) {
        command.process_group(0);
    }

    pub fn join_group(command: &mut Command, leader: &Child) {
        command.process_group(leader.id().cast_signed());
    }

    /// Call it before waiting for `leader`, while its id cannot have been given to another.
    pub fn kill_group(leader: &mut Child) {
        super::kill_group(leader.id());
    }

    /// Leaves Ctrl-C to a child that has started already, such as a debugger.
    pub fn ignore_interrupts() {
        // SAFETY: no handler is installed, so no code of ours runs for the signal.
        unsafe { super::signal(super::SIGINT, super::SIG_IGN) };
    }

    /// How a process ended, to follow "it".
    pub fn describe_exit(status: ExitStatus) -> String {
        match (status.code(), status.signal()) {
            (Some(code), _) => format!("exited with code {code}"),
            (_, Some(6)) => "aborted".to_owned(),
            (_, Some(super::SIGKILL)) => "was killed, perhaps for lack of memory".to_owned(),
            _ => format!("ended with {status}"),
        }
    }

    pub fn shell(command_line: &str) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(command_line);
        command
    }

    /// For a new file: its owner's alone, or as open as the umask allows.
    pub fn permissions(private: bool) -> Option<Permissions> {
        Some(Permissions::from_mode(if private { 0o600 } else { 0o666 }))
    }
}

//! Runs a command in a pseudo-terminal, as a person at a keyboard would.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::process::{self, Pid, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Termios, Winsize};
use signal_hook::consts::SIGINT;

use super::{eventually, wait_for_text};

const ROWS: u16 = 24;

/// A command and the terminal that it runs in. The command is killed when this is dropped.
pub struct Terminal {
    child: Child,
    /// The master side of the pseudo-terminal. Anything written here counts as typed.
    keyboard: File,
    shown: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Terminal {
    /// The terminal becomes the command's controlling terminal and all three of its streams.
    pub fn start(mut command: Command, columns: u16) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        rustix::io::fcntl_setfd(&keyboard, FdFlags::CLOEXEC).unwrap();
        let device = open_slave(&keyboard);
        let size = Winsize { ws_row: ROWS, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&device, size).unwrap();

        command.env("TERM", "xterm-256color");
        command.stdin(device.try_clone().unwrap());
        command.stdout(device.try_clone().unwrap());
        command.stderr(device.try_clone().unwrap());
        // A shell makes its background jobs ignore SIGINT, and a child would inherit that. Handlers
        // are not inherited, so replace the ignored signal with a handler that acts like the
        // default.
        signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
        // SAFETY: the closure makes two system calls, and it neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(move || {
                process::setsid()?;
                process::ioctl_tiocsctty(&device)?;
                Ok(())
            });
        }
        let child = command.spawn().unwrap();
        // The reader sees the end of the output only when no copy of the device is open.
        drop(command);

        let shown = Arc::default();
        let reader = read_in_background(keyboard.try_clone().unwrap(), Arc::clone(&shown));
        Self { child, keyboard, shown, reader }
    }

    /// Returns the output so far, without escape sequences and with `\n` line endings.
    pub fn text(&self) -> String {
        console::strip_ansi_codes(&self.raw_text()).replace("\r\n", "\n")
    }

    pub fn raw_text(&self) -> String {
        String::from_utf8_lossy(&self.shown.lock().unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        wait_for_text(text, || self.text());
    }

    /// Enter is `\r`, Ctrl-C is `\x03` and Ctrl-D is `\x04`.
    pub fn type_keys(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn modes(&self) -> Termios {
        termios::tcgetattr(&self.keyboard).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits until the command has ended and all of its output is in [`Self::text`].
    #[track_caller]
    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the command ends", || self.child.try_wait().unwrap().is_some());
        eventually("the output ends", || self.reader.is_finished());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn open_slave(keyboard: &File) -> File {
    pty::grantpt(keyboard).unwrap();
    pty::unlockpt(keyboard).unwrap();
    let path = pty::ptsname(keyboard, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::open(path, flags, Mode::empty()).unwrap().into()
}

/// Reads continuously, because a command blocks when its terminal's buffer is full.
fn read_in_background(mut screen: File, shown: Arc<Mutex<Vec<u8>>>) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        loop {
            match screen.read(&mut buffer) {
                // Linux reports the end of a terminal's output as an error.
                Ok(0) | Err(_) => return,
                Ok(length) => shown.lock().unwrap().extend_from_slice(&buffer[..length]),
            }
        }
    })
}

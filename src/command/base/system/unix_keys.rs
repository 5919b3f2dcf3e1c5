//! Keys as they are pressed, on a terminal that is put back however the process ends.

use std::io;
use std::sync::{Mutex, Once};
use std::thread;

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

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

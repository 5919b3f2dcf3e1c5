//! Passes Ctrl-Z on to workers, which the terminal cannot reach in their own process groups.

use std::process::Child;
use std::sync::Mutex;
use std::time::Duration;

static STATE: Mutex<Pauses> = Mutex::new(Pauses { groups: Vec::new(), total: Duration::ZERO });

struct Pauses {
    /// The process group of each running worker.
    groups: Vec<u32>,
    total: Duration,
}

/// While this lives, a worker and its children stop and go on with the launcher.
pub struct Follower {
    group: u32,
}

impl Follower {
    pub fn new(worker: &Child) -> Self {
        #[cfg(unix)]
        unix::listen();
        STATE.lock().unwrap().groups.push(worker.id());
        Self { group: worker.id() }
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        STATE.lock().unwrap().groups.retain(|group| *group != self.group);
    }
}

/// How long this process has been suspended in all. That time counts towards no timeout.
pub fn total() -> Duration {
    STATE.lock().unwrap().total
}

#[cfg(unix)]
mod unix {
    use std::sync::Once;
    use std::thread;
    use std::time::Instant;

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::SIGTSTP;
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use super::STATE;

    pub fn listen() {
        static LISTENER: Once = Once::new();
        LISTENER.call_once(|| {
            let Ok(mut signals) = Signals::new([SIGTSTP]) else { return };
            thread::spawn(move || {
                for _ in signals.forever() {
                    suspend();
                }
            });
        });
    }

    /// Holds the lock throughout, so that nobody sees the time pass before it has been counted.
    fn suspend() {
        let mut state = STATE.lock().unwrap();
        let started = Instant::now();
        send(&state.groups, Signal::STOP);
        // This returns once the shell lets the launcher go on.
        let _ = emulate_default_handler(SIGTSTP);
        send(&state.groups, Signal::CONT);
        state.total += started.elapsed();
    }

    fn send(groups: &[u32], signal: Signal) {
        for group in groups {
            if let Some(group) = Pid::from_raw(group.cast_signed()) {
                let _ = kill_process_group(group, signal);
            }
        }
    }
}

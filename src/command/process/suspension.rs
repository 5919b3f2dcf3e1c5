//! Forwards Ctrl-Z to workers, which are in their own process groups and so miss the signal.

use std::process::Child;
use std::sync::Mutex;
use std::time::{Duration, Instant};

static STATE: Mutex<State> =
    Mutex::new(State { worker_groups: vec![], time_suspended: Duration::ZERO });

struct State {
    worker_groups: Vec<u32>,
    time_suspended: Duration,
}

/// Suspends and resumes a worker's process group along with the launcher, until dropped.
pub struct SuspendGuard {
    group: u32,
}

impl SuspendGuard {
    pub fn new(worker: &Child) -> Self {
        #[cfg(unix)]
        unix::install_handler();
        STATE.lock().unwrap().worker_groups.push(worker.id());
        Self { group: worker.id() }
    }
}

impl Drop for SuspendGuard {
    fn drop(&mut self) {
        STATE.lock().unwrap().worker_groups.retain(|group| *group != self.group);
    }
}

fn time_suspended() -> Duration {
    STATE.lock().unwrap().time_suspended
}

#[cfg(unix)]
mod unix {
    use std::sync::Once;
    use std::thread;

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::SIGTSTP;
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use super::STATE;

    pub fn install_handler() {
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

    /// Holds the lock throughout, so that no timeout fires before the pause has been recorded.
    fn suspend() {
        let mut state = STATE.lock().unwrap();
        let started = std::time::Instant::now();
        send(&state.worker_groups, Signal::STOP);
        // Blocks until the shell resumes the launcher.
        let _ = emulate_default_handler(SIGTSTP);
        send(&state.worker_groups, Signal::CONT);
        state.time_suspended += started.elapsed();
    }

    fn send(groups: &[u32], signal: Signal) {
        for group in groups {
            if let Some(group) = Pid::from_raw(group.cast_signed()) {
                let _ = kill_process_group(group, signal);
            }
        }
    }
}

/// A timer for timeouts, which does not count the time that the launcher is suspended.
#[derive(Clone, Copy)]
pub struct ActiveTime {
    started: Instant,
    suspended_before: Duration,
}

impl ActiveTime {
    pub fn start() -> Self {
        Self { suspended_before: time_suspended(), started: Instant::now() }
    }

    pub fn elapsed(self) -> Duration {
        self.started.elapsed().saturating_sub(time_suspended() - self.suspended_before)
    }
}

//! Makes a worker take samples on Linux, by sending `SIGPROF` to each of its running threads.
//!
//! The kernel's own profiling timer ticks too slowly, and merges the signals of threads that run at
//! the same time.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::base::files;

/// The mean time between samples, unless the run is long.
const PERIOD: Duration = Duration::from_micros(700);
const MAX_SAMPLES_PER_THREAD: u32 = 20_000;
/// The shortest time slice that the scheduler allows.
const TIME_SLICE_NS: u64 = 100_000;

/// Its thread ends when this is dropped.
pub struct Ticker {
    process: Arc<Mutex<Option<u32>>>,
}

impl Ticker {
    pub fn start(expected_duration: Duration) -> Self {
        let ticker = Self { process: Arc::default() };
        let shared = Arc::downgrade(&ticker.process);
        let period = PERIOD.max(expected_duration / MAX_SAMPLES_PER_THREAD);
        thread::spawn(move || {
            request_prompt_wakeups();
            while let Some(process) = shared.upgrade() {
                if let Some(id) = *process.lock().unwrap() {
                    signal_running_threads(id);
                }
                // Vary the interval, so that it cannot line up with a loop in the day.
                thread::sleep(period.mul_f64(0.5 + fastrand::f64()));
            }
        });
        ticker
    }

    /// Sets the worker to signal. It must have installed its signal handler.
    pub fn set_process(&self, id: Option<u32>) {
        *self.process.lock().unwrap() = id;
    }
}

/// Lets this thread preempt the worker, or a phase that keeps every core busy would get too few
/// samples. Kernels before 6.12 ignore the request.
fn request_prompt_wakeups() {
    // SAFETY: the struct has only integers, and zero selects the normal policy.
    let mut attributes: libc::sched_attr = unsafe { std::mem::zeroed() };
    attributes.size = size_of_val(&attributes) as u32;
    attributes.sched_runtime = TIME_SLICE_NS;
    // SAFETY: the kernel only reads the struct. Thread 0 is the calling thread.
    unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
}

fn signal_running_threads(process: u32) {
    for (name, dir) in files::list(format!("/proc/{process}/task").as_ref()) {
        let stat = std::fs::read(dir.join("stat")).unwrap_or_default();
        // The state follows the thread's name, which is in parentheses.
        let after_name = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        if after_name.starts_with(b" R")
            && let Ok(thread) = name.parse::<u32>()
        {
            // SAFETY: this system call takes only integers.
            unsafe { libc::syscall(libc::SYS_tgkill, process, thread, libc::SIGPROF) };
        }
    }
}

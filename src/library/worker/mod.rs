//! The worker process, which runs and times the days compiled into it.

mod handover;
mod heap;
mod panics;
mod phases;
mod registry;
#[cfg(all(any(target_os = "linux", target_os = "macos"), target_pointer_width = "64"))]
mod sampling;
mod serve;
mod solutions;
mod standalone;
mod timing;

use std::process::ExitCode;

use crate::protocol::{SERVE_FLAG, STANDALONE_FLAG};

pub use handover::{check_examples, hand_over};
pub use heap::CountingAllocator;
pub use registry::{DayEntry, Registry};

#[cfg(not(all(any(target_os = "linux", target_os = "macos"), target_pointer_width = "64")))]
mod sampling {
    pub fn start(_path: &str) -> crate::Result<()> {
        Err("it needs 64-bit Linux or macOS".into())
    }
}

impl Registry {
    /// The `main` of `days/main.rs`. Serves the `tinsel` command's requests for these days, or
    /// solves one of them in this process if it is given `--day`, `--example` or no arguments.
    pub fn main(self) -> ExitCode {
        let args: Vec<_> = std::env::args_os().skip(1).collect();
        let outcome = match args.split_first() {
            Some((flag, pipes)) if flag == SERVE_FLAG => serve::serve(self, pipes),
            Some((flag, rest)) if flag == STANDALONE_FLAG => standalone::run_file(self, rest),
            _ if standalone::are_debug_arguments(&args) => standalone::debug(self, &args),
            _ => return hand_over(),
        };
        match outcome {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }
}

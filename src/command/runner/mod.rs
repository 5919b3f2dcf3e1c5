//! Starts, watches and stops workers, and turns what they say into results.

mod catalog;
mod evaluate;
pub mod process;
pub mod results;
mod solve;
mod suspension;
mod watcher;
mod worker;
mod workspace;

pub use catalog::{Days, LoadedDay, Solution};
pub use evaluate::{Evaluation, Plan};
pub use solve::{Job, Solved};
pub use watcher::Watcher;
pub use worker::{Interrupted, Prints, Worker};
pub use workspace::Workspace;

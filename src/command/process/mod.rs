//! Starts workers and other programs, talks to them, and stops them.

mod catalog;
mod connection;
mod job;
mod outcome;
pub mod stopwatch;
mod suspension;
mod workspace;

pub use catalog::{Days, LoadedDay, Solution, Timeout};
pub use connection::{Interrupted, Prints, Worker, ensure_not_interrupted, set_interrupted};
pub use job::{Job, Solved};
pub use outcome::{Failure, FailureKind, Outcome};
pub use workspace::{Workspace, way_to_a_project};

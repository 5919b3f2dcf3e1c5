//! Starts workers and other programs, talks to them, and stops them.

mod catalog;
mod connection;
mod day;
mod job;
mod outcome;
mod printed;
mod solver;
pub mod stopwatch;
mod suspension;
mod workspace;

pub use connection::{Interrupted, Prints, Worker, ensure_not_interrupted, set_interrupted};
pub use day::{Days, LoadedDay, Solution, Timeout};
pub use job::{Job, Solved};
pub use outcome::{Failure, FailureKind, Outcome};
pub use solver::{Code, Solver};
pub use workspace::{Workspace, way_to_a_project};

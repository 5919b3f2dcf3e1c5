//! Starts workers and other programs, talks to them, and stops them.

mod catalog;
mod codebase;
mod connection;
mod day;
mod job;
mod outcome;
mod printed;
mod solver;
pub mod stopwatch;
mod suspension;

pub use codebase::{Codebase, way_to_a_project};
pub use connection::{Interrupted, Prints, Worker, ensure_not_interrupted, set_interrupted};
pub use day::{Days, LoadedDay, Solution, Timeout};
pub use job::{Job, Solved};
pub use outcome::{Failure, FailureKind, Outcome};
pub use solver::{Code, Solver};

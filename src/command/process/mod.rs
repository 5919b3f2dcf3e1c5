//! Starts workers and other programs, talks to them, and stops them.

mod catalog;
mod codebase;
mod command_line;
mod connection;
mod day;
mod external;
mod isolation;
mod job;
mod outcome;
mod output;
mod private_copy;
mod program_dir;
mod scratch;
mod script;
mod solver;
pub mod stopwatch;
mod streams;
mod suspension;
mod trial;

pub use codebase::{Codebase, no_project_hint};
pub use command_line::Placeholders;
pub use connection::{Interrupted, Worker, ensure_not_interrupted, set_interrupted};
pub use day::{Days, LoadedDay, Solution, Timeout};
pub use external::ExternalProgram;
pub use job::{Job, Solved};
pub use outcome::{Failure, FailureKind, Outcome};
pub use output::{AnswerPattern, Answers, Reference};
pub use private_copy::PrivateCopy;
pub use program_dir::ProgramDir;
pub use scratch::temp_dir;
pub use script::Script;
pub use solver::Solver;
pub use streams::Prints;
pub use trial::{Trial, TrialRun, is_data_file};

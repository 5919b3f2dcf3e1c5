//! What the launcher and a worker say to each other.
//!
//! The worker greets with [`Record::Hello`]. Then the launcher sends one [`Request`] at a time, and
//! the worker answers each with some records and [`Record::Done`].

mod wire;

use crate::day::{Part, Parts};

pub use wire::Message;

/// Raised whenever a message, or the `registry!` syntax, changes. The greeting never changes.
///
/// The launcher accepts only this version.
pub const PROTOCOL_VERSION: u64 = 4;
/// The argument that makes a worker serve requests, over its standard input and output. The numbers
/// of two inherited pipes may follow, which are then used instead.
pub const SERVE_FLAG: &str = "--serve";
/// The argument that makes a worker solve a day by itself, under a debugger or a profiler.
/// After it come a [`Request::Solve`] and a [`Request::Load`], encoded, and then the input's file.
/// A number of seconds to repeat the day for may follow.
pub const ALONE_FLAG: &str = "--alone";
/// The name of the solution that a day's own `part1` and `part2` make.
pub const MAIN: &str = "main";

/// Overrides for `Input::param`, as names and values.
pub type Params = Vec<(String, String)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Asks for the description of every day but the first `skip`, and for the bundled files.
    Describe { skip: u64 },
    /// Sets what later requests work on. `length` bytes of normalised input follow the message.
    Load { day: String, params: Params, length: u64 },
    /// Runs `parts` once. `wanted` is what the day is told will run. It is more than `parts` when
    /// part 1 has crashed an earlier worker.
    Solve { solution: String, parts: Parts, wanted: Parts },
    /// Times `batches` runs of `calls` calls each.
    Time { solution: String, parts: Parts, calls: u64, batches: u64 },
    /// Counts the allocations of one call, with those of parsing or without.
    Count { solution: String, parts: Parts, with_parse: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// `stamp` is what the launcher gave the build, which proves that the worker comes from it.
    Hello {
        version: u64,
        stamp: String,
    },
    Day {
        key: String,
        title: String,
        parts: u64,
    },
    /// One part of a solution of the day last described.
    Solution {
        name: String,
        part: Part,
        kind: Kind,
    },
    Bundled {
        path: String,
        text: String,
    },
    Parsed {
        ns: u64,
    },
    /// `answer` is `None` for an unsolved part.
    Solved {
        part: Part,
        ns: u64,
        answer: Option<String>,
    },
    /// The phase that was due, or the day last described, returned an error or panicked.
    Failed {
        panicked: bool,
        message: String,
    },
    UnreadParam {
        name: String,
    },
    /// The day asked for a parameter that nothing set.
    UnsetParam {
        name: String,
    },
    /// One batch of calls. A call that solves both parts is charged to part 1.
    Timed {
        parse_ns: u64,
        part1_ns: u64,
        part2_ns: u64,
    },
    /// One of the different answers that timed calls gave. `None` stands for an unsolved part.
    Answered {
        part: Part,
        answer: Option<String>,
    },
    Counted {
        allocations: u64,
        peak_bytes: u64,
    },
    Done,
}

/// What a solution's part starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Parsed,
    Raw,
    OnePass,
}

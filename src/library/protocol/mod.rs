//! The protocol between the launcher and a worker.
//!
//! The worker starts by sending [`Record::Hello`]. The launcher then sends one [`Request`] at a
//! time, and the worker replies to each with any number of records followed by [`Record::Done`].

mod wire;

use crate::day::{Part, Parts};

pub use wire::Message;

/// Incremented whenever a message or the `registry!` syntax changes. `Hello` must never change.
///
/// The launcher accepts only this version.
pub const PROTOCOL_VERSION: u64 = 4;
/// Makes a worker serve requests over stdin and stdout. If the numbers of two inherited pipes
/// follow, the worker uses those pipes instead.
pub const SERVE_FLAG: &str = "--serve";
/// Makes a worker run a script of requests by itself, under a debugger or profiler. The script's
/// path follows, and optionally a number of seconds to repeat the day for.
pub const STANDALONE_FLAG: &str = "--alone";
/// The name of the solution made up of a day's own `part1` and `part2`.
pub const MAIN: &str = "main";

/// Overrides for `Input::param`, as names and values.
pub type Params = Vec<(String, String)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Lists every day after the first `skip`, and the bundled files.
    Describe { skip: u64 },
    /// Sets the day and input for later requests. Followed by `length` bytes of normalised input.
    Load { day: String, params: Params, length: u64 },
    /// Runs `parts` once. `wanted` is what `Input::wants` reports. It includes more than `parts`
    /// when part 1 crashed an earlier worker.
    Solve { solution: String, parts: Parts, wanted: Parts },
    /// Times `batches` runs of `calls` calls each.
    Time { solution: String, parts: Parts, calls: u64, batches: u64 },
    /// Counts the allocations of one call, optionally including parsing.
    Count { solution: String, parts: Parts, with_parse: bool },
    /// From now on, appends a call stack to the existing file `path` on each `SIGPROF`.
    Sample { path: String },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// `stamp` is the ID that the launcher gave the build. It proves which build this worker is.
    Hello {
        version: u64,
        stamp: String,
    },
    Day {
        key: String,
        title: String,
        parts: u64,
    },
    /// One part of a solution to the day in the preceding `Day` record.
    Solution {
        name: String,
        part: Part,
        kind: SolutionKind,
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
    /// The current phase, or the day in the preceding `Day` record, returned an error or panicked.
    Failed {
        panicked: bool,
        message: String,
    },
    UnreadParam {
        name: String,
    },
    /// The day read a parameter that had no override.
    UnsetParam {
        name: String,
    },
    /// The times of one batch of calls. A call that solves both parts counts towards part 1.
    Timed {
        parse_ns: u64,
        part1_ns: u64,
        part2_ns: u64,
    },
    /// One distinct answer returned by the timed calls. `None` means unsolved.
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

/// Whether a solution was registered with `Rivals::parsed`, `Rivals::raw` or `Rivals::both`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionKind {
    Parsed,
    Raw,
    OnePass,
}

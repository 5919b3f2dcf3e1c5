//! The result of running one part of a solution.

use tinsel::internal::Record;

use crate::puzzle::letters::NormalisedAnswer;

const OVERFLOW_HINT: &str = "If the overflow is intended, use a method like `wrapping_add`, or put \
    `unchecked = true` at the top of the day's .toml.";

#[derive(Clone, Debug)]
pub enum Outcome {
    Solved {
        reading: NormalisedAnswer,
        ns: u64,
    },
    /// The part is not implemented yet. This is not a failure.
    Unsolved,
    Failed(Failure),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    Error,
    /// An external program ran, but its answers could not be identified in its output.
    Unreadable,
    Panic,
    Crash,
    Timeout,
    TooManyPrints,
    BuildFailed,
    NoInput,
}

impl Outcome {
    pub fn solved(answer: &str, ns: u64) -> Self {
        Self::Solved { reading: NormalisedAnswer::of(answer), ns }
    }

    /// Returns the answer in the form that is compared and submitted.
    pub fn answer(&self) -> Option<&str> {
        match self {
            Self::Solved { reading, .. } => Some(&reading.text),
            _ => None,
        }
    }

    pub fn picture(&self) -> Option<&str> {
        match self {
            Self::Solved { reading, .. } => reading.picture.as_deref(),
            _ => None,
        }
    }

    pub fn ns(&self) -> Option<u64> {
        match self {
            Self::Solved { ns, .. } => Some(*ns),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    pub fn is_unsolved(&self) -> bool {
        matches!(self, Self::Unsolved)
    }
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn from_unexpected_record(record: Record) -> Self {
        match record {
            Record::Failed { panicked: true, message } if is_overflow(&message) => {
                Self::new(FailureKind::Panic, format!("{message}\n{OVERFLOW_HINT}"))
            }
            Record::Failed { panicked: true, message } => Self::new(FailureKind::Panic, message),
            Record::Failed { panicked: false, message } => Self::new(FailureKind::Error, message),
            other => Self::new(
                FailureKind::Crash,
                format!("unexpected record from the worker: {other:?}"),
            ),
        }
    }

    pub fn exceeded_limit(&self) -> bool {
        matches!(self.kind, FailureKind::Timeout | FailureKind::TooManyPrints)
    }

    pub fn affects_whole_day(&self) -> bool {
        matches!(self.kind, FailureKind::BuildFailed | FailureKind::NoInput)
    }
}

/// Whether an overflow check caused the panic. Division and remainder panic even without checks.
fn is_overflow(panic: &str) -> bool {
    let line = panic.lines().next().unwrap_or_default();
    let is_division = line.contains("divide") || line.contains("remainder");
    line.starts_with("attempt to") && line.ends_with("with overflow") && !is_division
}

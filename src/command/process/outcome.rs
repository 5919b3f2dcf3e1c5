//! How one part of one solution ended.

use tinsel::internal::Record;

use crate::puzzle::letters::Reading;

const ON_OVERFLOW: &str = "If it wraps on purpose, use `wrapping_add` and its like, or put \
    `unchecked = true` at the top of the day's .toml.";

#[derive(Clone, Debug)]
pub enum Outcome {
    Solved {
        reading: Reading,
        ns: u64,
    },
    /// The part is not written yet, which is no failure.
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
    /// A program ran, but it is not clear which of the words that it printed are its answers.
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
        Self::Solved { reading: Reading::of(answer), ns }
    }

    /// The answer as it is compared and submitted.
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

    /// The failure that a record stands for, where another record was due.
    pub fn of_unexpected(record: Record) -> Self {
        match record {
            Record::Failed { panicked: true, message } if is_overflow(&message) => {
                Self::new(FailureKind::Panic, format!("{message}\n{ON_OVERFLOW}"))
            }
            Record::Failed { panicked: true, message } => Self::new(FailureKind::Panic, message),
            Record::Failed { panicked: false, message } => Self::new(FailureKind::Error, message),
            other => {
                Self::new(FailureKind::Crash, format!("the worker said {other:?} out of turn"))
            }
        }
    }

    /// Whether it was stopped because it seemed never to end.
    pub fn is_endless(&self) -> bool {
        matches!(self.kind, FailureKind::Timeout | FailureKind::TooManyPrints)
    }

    /// Whether it is about the whole day, and not about one of its parts.
    pub fn is_about_the_day(&self) -> bool {
        matches!(self.kind, FailureKind::BuildFailed | FailureKind::NoInput)
    }
}

/// A division overflows in every build, and so is not among these.
fn is_overflow(panic: &str) -> bool {
    let line = panic.lines().next().unwrap_or_default();
    let is_division = line.contains("divide") || line.contains("remainder");
    line.starts_with("attempt to") && line.ends_with("with overflow") && !is_division
}

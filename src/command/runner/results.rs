//! What became of a day. One set of types feeds every kind of report.

use serde::Serialize;
use tinsel::Part;
use tinsel::internal::Record;

use super::worker::{Interrupted, Stop};
use crate::puzzle::PuzzleId;
use crate::puzzle::letters::Reading;
use crate::settings::Account;
use crate::store::{PartKnowledge, PuzzleInput, Source};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Solved,
    Unsolved,
    Error,
    Panic,
    Crash,
    Timeout,
    BuildFailed,
    NoInput,
}

/// How one part of one solution ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: Status,
    pub reading: Option<Reading>,
    pub ns: Option<u64>,
    pub error: Option<String>,
}

impl Outcome {
    pub fn answered(answer: Option<&str>, ns: u64) -> Self {
        let status = if answer.is_some() { Status::Solved } else { Status::Unsolved };
        Self { status, reading: answer.map(Reading::of), ns: answer.map(|_| ns), error: None }
    }

    pub fn failed(status: Status, error: String) -> Self {
        Self { status, reading: None, ns: None, error: Some(error) }
    }

    /// For a record that came where another was due.
    pub fn of_unexpected(record: Record) -> Self {
        match record {
            Record::Failed { panicked: true, message } => Self::failed(Status::Panic, message),
            Record::Failed { panicked: false, message } => Self::failed(Status::Error, message),
            other => Self::failed(Status::Crash, format!("the worker said {other:?} out of turn")),
        }
    }

    pub fn answer(&self) -> Option<&str> {
        self.reading.as_ref().map(|reading| reading.text.as_str())
    }
}

impl From<Stop> for Outcome {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Crash(how) => Self::failed(Status::Crash, how),
            Stop::Timeout(how) => Self::failed(Status::Timeout, how),
            Stop::Interrupted => Self::failed(Status::Crash, Interrupted.to_string()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// With the reason, such as "expected 15".
    Wrong(String),
    Unknown,
}

impl Verdict {
    pub fn against(expected: Option<&str>, outcome: &Outcome) -> Self {
        match (expected, outcome.answer()) {
            (Some(expected), Some(answer)) if expected == answer => Self::Right,
            (Some(expected), Some(_)) => Self::Wrong(format!("expected {expected}")),
            _ => Self::Unknown,
        }
    }

    pub fn given(known: &PartKnowledge, outcome: &Outcome) -> Self {
        match Self::against(known.answer.as_deref(), outcome) {
            Self::Unknown => outcome
                .answer()
                .and_then(|answer| known.rules_out(answer))
                .map_or(Self::Unknown, Self::Wrong),
            verdict => verdict,
        }
    }
}

#[derive(Clone)]
pub struct PartResult {
    pub part: Part,
    pub solution: String,
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub expected: Option<String>,
}

impl PartResult {
    pub fn judge(&mut self, known: &PartKnowledge) {
        (self.verdict, self.expected) =
            (Verdict::given(known, &self.outcome), known.answer.clone());
    }

    pub fn has_failed(&self) -> bool {
        self.outcome.error.is_some() || matches!(self.verdict, Verdict::Wrong(_))
    }
}

#[derive(Clone)]
pub struct ExampleResult {
    /// From 1.
    pub number: usize,
    pub is_proposed: bool,
    pub result: PartResult,
}

impl ExampleResult {
    /// A proposal may be a wrong guess, so it fails nothing.
    pub fn has_failed(&self) -> bool {
        self.result.has_failed() && !self.is_proposed
    }
}

/// Where an input came from.
#[derive(Clone)]
pub struct Origin {
    pub source: Source,
    pub place: String,
}

impl From<&PuzzleInput> for Origin {
    fn from(input: &PuzzleInput) -> Self {
        Self { source: input.source, place: input.place.clone() }
    }
}

/// One day on one input, filled in as the run goes.
#[derive(Clone)]
pub struct DayResult {
    pub id: PuzzleId,
    /// `None` if the day did not build.
    pub title: Option<String>,
    pub account: Account,
    pub examples: Vec<ExampleResult>,
    pub origin: Option<Origin>,
    pub parse_ns: Option<u64>,
    pub parts: Vec<PartResult>,
    /// Failures that belong to no one part.
    pub problems: Vec<String>,
}

impl DayResult {
    pub fn new(id: PuzzleId, title: Option<String>) -> Self {
        let (account, examples, parts, problems) = Default::default();
        Self { id, title, account, examples, origin: None, parse_ns: None, parts, problems }
    }

    pub fn has_failed(&self) -> bool {
        !self.problems.is_empty()
            || self.parts.iter().any(PartResult::has_failed)
            || self.examples.iter().any(ExampleResult::has_failed)
    }

    pub fn has_unknown_answer(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.outcome.answer().is_some() && part.verdict == Verdict::Unknown)
    }

    /// The result of the first solution that ran `part`.
    pub fn leading(&self, part: Part) -> Option<&PartResult> {
        self.parts.iter().find(|result| result.part == part)
    }

    /// Of parsing, part 1 and part 2.
    pub fn times(&self) -> [Option<u64>; 3] {
        let of = |part| self.leading(part).and_then(|result| result.outcome.ns);
        [self.parse_ns, of(Part::One), of(Part::Two)]
    }

    pub fn total_ns(&self) -> Option<u64> {
        self.times().into_iter().flatten().reduce(|sum, ns| sum + ns)
    }
}

/// One solution's answer to a part.
pub struct Claim<'a> {
    pub solution: &'a str,
    pub answer: &'a str,
}

/// A sentence that gives each solution's answer, unless they are all the same.
pub fn disagreement(part: Part, claims: &[Claim]) -> Option<String> {
    if claims.iter().all(|claim| claim.answer == claims[0].answer) {
        return None;
    }
    let mut phrases = Vec::new();
    for Claim { solution, answer } in claims {
        phrases.push(format!("{solution} answers {answer}"));
    }
    Some(format!("the solutions disagree on part {part}: {}", phrases.join(", ")))
}

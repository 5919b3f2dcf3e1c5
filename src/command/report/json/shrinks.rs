//! The JSON output of `shrink`.

use std::collections::BTreeMap;

use serde::Serialize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::{DayName, part_number};
use crate::process::{Failure, FailureKind};
use crate::puzzle::PuzzleId;
use crate::shrink::{Agreement, Evidence, ShrinkResult};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    name: DayName,
    part: Option<u8>,
    text: Option<&'a str>,
    /// The line numbers of the smallest set of whole input lines that reproduces the failure.
    lines: Vec<usize>,
    answers: BTreeMap<&'a str, Option<&'a str>>,
    panic: Option<&'a str>,
    runs: usize,
    complete: bool,
}

/// The output when the solutions agree, so nothing was shrunk. Its `part` is the only one that
/// could be compared, or else the `requested` one.
pub fn agreement(id: &PuzzleId, requested: Option<Part>, agreements: &[Agreement]) -> String {
    let part = match agreements {
        [one, two] if two.names.is_empty() => Some(one.part),
        [one, two] if one.names.is_empty() => Some(two.part),
        _ => requested,
    };
    super::document(Document {
        name: id.into(),
        part: part.map(part_number),
        text: None,
        lines: Vec::new(),
        answers: BTreeMap::new(),
        panic: None,
        runs: 0,
        complete: true,
    })
}

pub fn finding(id: &PuzzleId, finding: &ShrinkResult) -> String {
    let ShrinkResult { symptom, shrunk, on_smallest, runs, .. } = finding;
    let mut answers = BTreeMap::from([(MAIN, None)]);
    let mut panic = None;
    match on_smallest {
        Evidence::Answers { own, other } => {
            answers.extend(symptom.other.iter().map(|solver| (&*solver.name, Some(&**other))));
            answers.insert(MAIN, Some(own));
        }
        Evidence::Failure(Failure { kind: FailureKind::Panic, message }) => {
            panic = Some(&**message)
        }
        Evidence::Failure(_) => {}
    }
    super::document(Document {
        name: id.into(),
        part: Some(part_number(symptom.part)),
        text: Some(&shrunk.smallest),
        lines: shrunk.lines.iter().map(|index| index + 1).collect(),
        answers,
        panic,
        runs: *runs,
        complete: shrunk.is_complete,
    })
}

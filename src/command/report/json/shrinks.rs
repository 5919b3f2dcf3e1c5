//! The document of `shrink`.

use std::collections::BTreeMap;

use serde::Serialize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::{DayName, part_number};
use crate::process::{Failure, FailureKind};
use crate::puzzle::PuzzleId;
use crate::shrink::{Agreement, Evidence, Reduction};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    name: DayName,
    part: Option<u8>,
    text: Option<&'a str>,
    /// The numbers of the fewest whole lines of the input that show the fault.
    lines: Vec<usize>,
    answers: BTreeMap<&'a str, Option<&'a str>>,
    panic: Option<&'a str>,
    runs: usize,
    complete: bool,
}

/// `asked` is the part that the user asked for. Where only one could be compared, that is named.
pub fn agreement(id: &PuzzleId, asked: Option<Part>, agreements: &[Agreement]) -> String {
    let part = match agreements {
        [one, two] if two.names.is_empty() => Some(one.part),
        [one, two] if one.names.is_empty() => Some(two.part),
        _ => asked,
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

pub fn finding(id: &PuzzleId, finding: &Reduction) -> String {
    let Reduction { fault, shrunk, on_smallest, runs, .. } = finding;
    let mut answers = BTreeMap::from([(MAIN, None)]);
    let mut panic = None;
    match on_smallest {
        Evidence::Answers { own, other } => {
            answers.extend(fault.other.iter().map(|it| (&*it.name, Some(&**other))));
            answers.insert(MAIN, Some(own));
        }
        Evidence::Failure(Failure { kind: FailureKind::Panic, message }) => {
            panic = Some(&**message)
        }
        Evidence::Failure(_) => {}
    }
    super::document(Document {
        name: id.into(),
        part: Some(part_number(fault.part)),
        text: Some(&shrunk.smallest),
        lines: shrunk.lines.iter().map(|index| index + 1).collect(),
        answers,
        panic,
        runs: *runs,
        complete: shrunk.is_complete,
    })
}

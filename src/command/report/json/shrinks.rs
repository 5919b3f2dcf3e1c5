//! The document of `shrink`.

use std::collections::BTreeMap;

use serde::Serialize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::{DayName, part_number};
use crate::puzzle::PuzzleId;
use crate::shrink::{Evidence, Finding};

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

/// `part` is the one that was asked for.
pub fn document(id: &PuzzleId, part: Option<Part>, finding: Option<&Finding>) -> String {
    let mut document = Document {
        name: id.into(),
        part: part.map(part_number),
        text: None,
        lines: Vec::new(),
        answers: BTreeMap::new(),
        panic: None,
        runs: 0,
        complete: true,
    };
    if let Some(Finding { fault, shrunk, on_smallest, runs, .. }) = finding {
        document.part = Some(part_number(fault.part));
        document.text = Some(&shrunk.smallest);
        document.lines = shrunk.lines.iter().map(|index| index + 1).collect();
        document.runs = *runs;
        document.complete = shrunk.is_complete;
        match on_smallest {
            Evidence::Answers { own, other } => {
                document.answers.extend(fault.other.iter().map(|it| (&*it.name, Some(&**other))));
                document.answers.insert(MAIN, Some(own));
            }
            Evidence::Panic(message) => {
                document.answers.insert(MAIN, None);
                document.panic = Some(message);
            }
        }
    }
    super::document(document)
}

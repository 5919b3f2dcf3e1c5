//! The JSON output of `run` and `check`.

use serde::Serialize;

use super::{DayName, failure_word, part_number, verdict_word};
use crate::process::Outcome;
use crate::run::results::{DayResult, ExampleResult, PartResult};
use crate::store::Source;

#[derive(Serialize)]
struct Document<'a> {
    days: Vec<Day<'a>>,
}

#[derive(Serialize)]
struct Day<'a> {
    #[serde(flatten)]
    name: DayName,
    title: Option<&'a str>,
    account: Option<&'a str>,
    input: Option<Source>,
    parse_ns: Option<u64>,
    parts: Vec<Part<'a>>,
    examples: Vec<Example<'a>>,
    errors: &'a [String],
}

#[derive(Serialize)]
struct Part<'a> {
    part: u8,
    solution: &'a str,
    status: &'a str,
    answer: Option<&'a str>,
    picture: Option<&'a str>,
    expected: Option<&'a str>,
    verdict: &'a str,
    ns: Option<u64>,
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Example<'a> {
    example: usize,
    proposed: bool,
    #[serde(flatten)]
    result: Part<'a>,
}

pub fn document(results: &[DayResult]) -> String {
    super::document(Document { days: results.iter().map(day).collect() })
}

fn day(result: &DayResult) -> Day<'_> {
    Day {
        name: DayName::from(&result.id),
        title: result.title.as_deref(),
        account: result.account.name(),
        input: result.origin.as_ref().map(|origin| origin.source),
        parse_ns: result.parse_ns,
        parts: result.parts.iter().map(part).collect(),
        examples: result.examples.iter().map(example).collect(),
        errors: &result.problems,
    }
}

fn example(example: &ExampleResult) -> Example<'_> {
    Example {
        example: example.number,
        proposed: example.is_proposed,
        result: part(&example.result),
    }
}

fn part(result: &PartResult) -> Part<'_> {
    let outcome = &result.outcome;
    Part {
        part: part_number(result.part),
        solution: &result.solution,
        status: match outcome {
            Outcome::Solved { .. } => "solved",
            Outcome::Unsolved => "unsolved",
            Outcome::Failed(failure) => failure_word(failure.kind),
        },
        answer: outcome.answer(),
        picture: outcome.picture(),
        expected: result.expected.as_deref(),
        verdict: verdict_word(&result.verdict),
        ns: outcome.ns(),
        error: outcome.failure().map(|failure| failure.message.as_str()),
    }
}

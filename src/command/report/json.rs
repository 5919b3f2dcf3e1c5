//! The documents that `--json` prints. Fields may be added; none is ever removed or changed.

use serde_json::{Value, json};
use tinsel::Part;
use tinsel::internal::Parts;

use crate::base::terminal;
use crate::puzzle::PuzzleId;
use crate::race::results::{Change, DayRace, Race, Standing};
use crate::race::stats::{Gap, Ratio};
use crate::runner::results::{DayResult, PartResult, Verdict};

const VERSION: u8 = 1;

/// Prints `fields`, which is an object, with the format's version.
pub fn print(fields: Value) {
    let text = merged(json!({"version": VERSION}), fields).to_string();
    // JSON allows these controls as they are, and a terminal would act on them.
    let escaped =
        |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    terminal::out(text.chars().map(escaped).collect::<String>());
}

/// The document of a command that could not begin. `list` is the field that would hold its results.
pub fn failure(list: Option<&str>, error: &str) -> Value {
    merged(list.map_or(json!({}), |list| json!({list: []})), json!({"error": error}))
}

pub(super) fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
    object
}

pub fn about(id: &PuzzleId, fields: Value) -> Value {
    merged(json!({"year": id.year(), "day": id.day()}), fields)
}

pub(super) fn number(part: Part) -> u8 {
    part as u8 + 1
}

fn verdict(verdict: &Verdict) -> &str {
    match verdict {
        Verdict::Right => "right",
        Verdict::Wrong(_) => "wrong",
        Verdict::Unknown => "unknown",
    }
}

pub fn days(results: &[DayResult]) -> Value {
    json!({"days": results.iter().map(day).collect::<Value>()})
}

fn day(result: &DayResult) -> Value {
    let examples = (result.examples.iter()).map(|example| {
        merged(
            part(&example.result),
            json!({"example": example.number, "proposed": example.is_proposed}),
        )
    });
    let fields = json!({
        "title": result.title,
        "account": result.account.name(),
        "input": result.origin.as_ref().map(|origin| origin.source),
        "parse_ns": result.parse_ns,
        "parts": result.parts.iter().map(part).collect::<Value>(),
        "examples": examples.collect::<Value>(),
        "errors": result.problems,
    });
    about(&result.id, fields)
}

fn part(result: &PartResult) -> Value {
    json!({
        "part": number(result.part),
        "solution": result.solution,
        "status": result.outcome.status,
        "answer": result.outcome.answer(),
        "picture": result.outcome.reading.as_ref().and_then(|reading| reading.picture.as_ref()),
        "expected": result.expected,
        "verdict": verdict(&result.verdict),
        "ns": result.outcome.ns,
        "error": result.outcome.error,
    })
}

/// `is_checked` says that the times include overflow checks, as an installed worker's do.
/// `other_errors` are those that belong to no day, such as a chart that could not be written.
pub fn races(days: &[DayRace], other_errors: &[String], is_checked: bool) -> Value {
    let mut races = Vec::new();
    let mut errors = Vec::new();
    for day in days {
        races.extend(day.races.iter().map(|one| about(&day.id, race(day, one))));
        errors.extend(day.problems.iter().map(|error| about(&day.id, json!({"error": error}))));
    }
    for error in other_errors {
        errors.push(json!({"year": null, "day": null, "error": error}));
    }
    json!({"races": races, "errors": errors, "overflow_checks": is_checked})
}

fn race(day: &DayRace, race: &Race) -> Value {
    json!({
        "title": day.title,
        "input": day.origin.as_ref().map(|origin| origin.source),
        "part": match race.parts {
            Parts::Only(part) => part.to_string(),
            Parts::Both => "both".to_owned(),
        },
        "basis": race.basis,
        "includes_parse": race.includes_parse(),
        "rounds": race.rounds,
        "winner": race.winner(),
        "summary": super::verdict::sentence(race),
        "solutions": race.standings.iter().map(standing).collect::<Value>(),
        "changes": race.changes.iter().map(change).collect::<Value>(),
        "uncompared": race.uncompared.iter().map(|one| json!({"name": one.name, "against": one.against, "reason": one.reason})).collect::<Value>(),
        "notes": race.notes,
    })
}

fn standing(standing: &Standing) -> Value {
    let figures = standing.figures();
    let whole = |ns: Option<f64>| ns.map(|ns| ns.round() as u64);
    let heap = figures.and_then(|figures| figures.heap);
    let fields = json!({
        "name": standing.entry.name,
        "status": standing.status(),
        "verdict": verdict(&standing.entry.verdict),
        "answers": standing.entry.answers,
        "error": standing.fault().map(|fault| &fault.reason),
        "first_ns": whole(figures.map(|figures| figures.first_ns)),
        "hot_ns": whole(figures.and_then(|figures| figures.hot_ns)),
        "parse_ns": whole(figures.and_then(|figures| figures.parse_ns)),
        "allocations": heap.map(|heap| heap.allocations),
        "peak_bytes": heap.map(|heap| heap.peak_bytes),
        "ran_once": figures.is_some_and(|figures| figures.ran_once),
    });
    merged(fields, ratio(figures.map(|figures| figures.ratio)))
}

fn change(change: &Change) -> Value {
    let word = match change.ratio.gap() {
        Gap::Slower => "slower",
        Gap::Faster => "faster",
        Gap::Tie => "same",
        Gap::TooClose | Gap::TooFewRounds => "unclear",
    };
    merged(
        json!({"name": change.name, "against": change.against, "change": word}),
        ratio(Some(change.ratio)),
    )
}

fn ratio(ratio: Option<Ratio>) -> Value {
    let (low, high) = ratio
        .and_then(|ratio| ratio.interval)
        .map(|interval| (interval.low, interval.high))
        .unzip();
    json!({"ratio": ratio.map(|ratio| ratio.middle), "ratio_low": low, "ratio_high": high})
}

//! The JSON output of `submit`, `new`, `examples`, `status` and `leaderboard`.

use serde::Serialize;
use tinsel::Part;

use super::{DayName, document, part_number};
use crate::examples::{self, extract};
use crate::fetch::FetchedBoard;
use crate::project::Scaffold;
use crate::puzzle::PuzzleId;
use crate::store::{DayProgress, YearProgress};
use crate::submit::{Submission, SubmitOutcome, SubmitResult};

#[derive(Serialize)]
struct Submitted<'a> {
    #[serde(flatten)]
    name: DayName,
    part: u8,
    answer: Option<&'a str>,
    sent: bool,
    outcome: SubmitOutcome,
    wait_seconds: Option<i64>,
    message: &'a str,
}

pub fn submitted(submission: &Submission, receipt: &SubmitResult) -> String {
    document(Submitted {
        name: DayName::from(&submission.date.into()),
        part: part_number(submission.part),
        answer: if submission.is_final_star() { None } else { Some(submission.answer) },
        sent: receipt.was_sent,
        outcome: receipt.outcome,
        wait_seconds: receipt.wait_seconds,
        message: &receipt.message,
    })
}

#[derive(Serialize)]
struct NewDays<'a> {
    days: &'a [NewDay],
}

#[derive(Serialize)]
pub struct NewDay {
    #[serde(flatten)]
    name: DayName,
    path: String,
    created: bool,
    /// Why the day's input or page could not be fetched.
    pub error: Option<String>,
}

impl NewDay {
    pub fn new(Scaffold { id, path, is_new, .. }: &Scaffold, error: Option<String>) -> Self {
        Self { name: id.into(), path: path.display().to_string(), created: *is_new, error }
    }
}

pub fn new_days(days: &[NewDay]) -> String {
    document(NewDays { days })
}

#[derive(Serialize)]
struct Examples<'a> {
    #[serde(flatten)]
    name: DayName,
    candidates: Vec<Candidate<'a>>,
    values: Vec<HighlightedValue<'a>>,
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct HighlightedValue<'a> {
    part: u8,
    value: &'a str,
}

#[derive(Serialize)]
struct Candidate<'a> {
    number: usize,
    part: u8,
    lead: &'a str,
    input: &'a str,
}

#[derive(Serialize)]
struct Example {
    input: String,
    part1: Option<String>,
    part2: Option<String>,
    proposed: bool,
    part2_proposed: bool,
}

pub fn examples(
    id: &PuzzleId,
    on_page: &extract::PageCandidates,
    in_file: &[examples::Example],
) -> String {
    let mut candidates = Vec::new();
    for (extract::Candidate { part, lead, text, .. }, number) in on_page.candidates.iter().zip(1..)
    {
        candidates.push(Candidate { number, part: part_number(*part), lead, input: text });
    }
    let mut examples = Vec::new();
    for example in in_file {
        examples.push(Example {
            input: example.input(),
            part1: example.expected(Part::One),
            part2: example.expected(Part::Two),
            proposed: example.is_proposed(Part::One),
            part2_proposed: example.is_proposed(Part::Two),
        });
    }
    let mut values = Vec::new();
    for (&part, highlighted) in &on_page.values {
        values.extend(
            highlighted.iter().map(|value| HighlightedValue { part: part_number(part), value }),
        );
    }
    document(Examples { name: id.into(), candidates, values, examples })
}

#[derive(Serialize)]
struct Status {
    years: Vec<StatusYear>,
}

#[derive(Serialize)]
struct StatusYear {
    year: u16,
    days: Vec<StatusDay>,
}

#[derive(Serialize)]
struct StatusDay {
    day: u8,
    stars: u8,
    written: bool,
    answers: u8,
}

pub fn status(progress: &[YearProgress]) -> String {
    let mut years = Vec::new();
    for year in progress {
        let mut days = Vec::new();
        for &DayProgress { day, stars, written, answers } in &year.days {
            days.push(StatusDay { day, stars, written, answers });
        }
        years.push(StatusYear { year: year.year, days });
    }
    document(Status { years })
}

#[derive(Serialize)]
struct Board {
    year: u16,
    id: u64,
    age_seconds: i64,
    members: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    id: i64,
    name: String,
    stars: u32,
    local_score: i64,
    days: Vec<MemberDay>,
}

#[derive(Serialize)]
struct MemberDay {
    day: u8,
    part1_at: Option<i64>,
    part2_at: Option<i64>,
}

pub fn board(fetched: &FetchedBoard, year: u16, id: u64) -> String {
    let mut members = Vec::new();
    for member in &fetched.board.members {
        let mut days = Vec::new();
        for day in member.days() {
            let [part1_at, part2_at] = member.times(day);
            days.push(MemberDay { day, part1_at, part2_at });
        }
        let (stars, local_score) = (member.stars, member.local_score);
        members.push(Member { id: member.id, name: member.name(), stars, local_score, days });
    }
    document(Board { year, id, age_seconds: fetched.age_seconds, members })
}

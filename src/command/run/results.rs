//! What became of a day. One set of types feeds every kind of report.

use tinsel::Part;
use tinsel::internal::{MAIN, Parts};

use crate::examples::Passed;
use crate::process::{Answers, Failure, Outcome, Solved};
use crate::puzzle::PuzzleId;
use crate::settings::Account;
use crate::store::{Knowledge, PartKnowledge, PuzzleInput, Source};

/// One day on one input.
#[derive(Clone)]
pub struct DayResult {
    pub id: PuzzleId,
    /// A day that did not build has no title.
    pub title: Option<String>,
    pub account: Account,
    pub examples: Vec<ExampleResult>,
    /// The proposed values that `main` arrived at. The caller confirms them in the examples file.
    pub passed_proposals: Vec<Passed>,
    /// The proposed values that `main` missed. The caller drops those of the `accepted_parts`.
    pub missed_proposals: Vec<Passed>,
    /// The parts for which `main` gave the answer that the site has accepted.
    pub accepted_parts: Vec<Part>,
    /// How many lines of prints on the input were not shown, because an example disagrees.
    pub lines_held_back: u64,
    pub origin: Option<Origin>,
    pub parse_ns: Option<u64>,
    pub parts: Vec<PartResult>,
    /// Failures that belong to no one part.
    pub problems: Vec<String>,
}

#[derive(Clone)]
pub struct PartResult {
    pub part: Part,
    pub solution: String,
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub expected: Option<String>,
}

#[derive(Clone)]
pub struct ExampleResult {
    /// Examples are numbered from 1.
    pub number: usize,
    pub is_proposed: bool,
    pub result: PartResult,
    /// What it printed unseen, if it disagrees and the user wants to see prints.
    pub prints: String,
    /// The parameters that the day asked for, and that the example does not set.
    pub unset_params: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// It holds the reason, such as "expected 15".
    Wrong(String),
    Unknown,
}

/// Where an input came from.
#[derive(Clone)]
pub struct Origin {
    pub source: Source,
    pub place: String,
}

/// One solution's answer to a part.
pub struct Claim<'a> {
    pub solution: &'a str,
    pub answer: &'a str,
}

impl DayResult {
    pub fn new(id: PuzzleId, title: Option<String>) -> Self {
        Self {
            id,
            title,
            account: Account::default(),
            examples: Vec::new(),
            passed_proposals: Vec::new(),
            missed_proposals: Vec::new(),
            accepted_parts: Vec::new(),
            lines_held_back: 0,
            origin: None,
            parse_ns: None,
            parts: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.is_suspect() || self.parts.iter().any(PartResult::has_failed)
    }

    /// Whether anything speaks against the day's code, apart from its answers to this input.
    pub fn is_suspect(&self) -> bool {
        !self.problems.is_empty() || self.examples.iter().any(ExampleResult::has_failed)
    }

    /// The first example that disagrees, a confirmed one before a proposed one.
    pub fn first_mismatch(&self) -> Option<&ExampleResult> {
        let is_disproved = |example: &ExampleResult| {
            let part = example.result.part;
            let mut missed = self.missed_proposals.iter();
            self.accepted_parts.contains(&part)
                && missed.any(|it| it.number == example.number && it.part == part)
        };
        let mismatches = self.examples.iter().filter(|it| it.disagrees() && !is_disproved(it));
        mismatches.min_by_key(|example| example.is_proposed)
    }

    /// Adds an answer of `main` that was computed in an earlier run.
    pub fn add_recalled(&mut self, part: Part, outcome: Outcome, input: &PuzzleInput) {
        self.origin = Some(input.into());
        self.parts.push(PartResult::unjudged(part, MAIN, outcome));
    }

    pub fn has_unknown_answer(&self) -> bool {
        Parts::Both.iter().any(|part| !self.unjudged_claims(part).is_empty())
    }

    /// Whether the examples stand in for the input.
    pub fn is_of_examples(&self) -> bool {
        matches!(self.origin, Some(Origin { source: Source::Example, .. }))
    }

    /// The result of the first solution that ran `part`.
    pub fn leading(&self, part: Part) -> Option<&PartResult> {
        self.parts.iter().find(|result| result.part == part)
    }

    pub fn answer(&self, part: Part) -> Option<&str> {
        self.leading(part)?.outcome.answer()
    }

    pub fn answers(&self) -> Answers {
        Parts::Both.iter().filter_map(|part| Some((part, self.answer(part)?.to_owned()))).collect()
    }

    /// The times of parsing, of part 1 and of part 2.
    pub fn times(&self) -> [Option<u64>; 3] {
        let time_of = |part| self.leading(part)?.outcome.ns();
        [self.parse_ns, time_of(Part::One), time_of(Part::Two)]
    }

    /// Makes it a failure if no example ran, for a run that was to do nothing else.
    pub fn require_an_example(&mut self) {
        if self.examples.is_empty() && !self.has_failed() {
            let file = self.id.examples_path();
            self.problems.push(format!("no example in {file} has a value to check"));
        }
    }

    pub(super) fn add(&mut self, solution: &str, solved: &Solved, known: &Knowledge) {
        if self.parts.is_empty() {
            self.parse_ns = solved.parse_ns;
        }
        for (&part, outcome) in &solved.parts {
            let mut result = PartResult::unjudged(part, solution, outcome.clone());
            result.judge(known.part(part));
            let accepted = known.part(part).accepted_answer();
            if solution == MAIN && accepted.is_some() && accepted == outcome.answer() {
                self.accepted_parts.push(part);
            }
            self.parts.push(result);
        }
    }

    pub(super) fn fail(&mut self, solution: &str, parts: Parts, failure: &Failure) {
        for part in parts.iter() {
            self.parts.push(PartResult::unjudged(part, solution, Outcome::Failed(failure.clone())));
        }
    }

    /// A proposed value that has passed counts as confirmed from then on, for every solution.
    pub(super) fn unmark_passed_proposals(&mut self) {
        for passed in &self.passed_proposals {
            for example in &mut self.examples {
                if example.number == passed.number && example.result.part == passed.part {
                    example.is_proposed = false;
                }
            }
        }
    }

    /// Takes the first confirmed example of each part for that part's result.
    pub(super) fn let_examples_stand_in(&mut self, parts: Parts) {
        for part in parts.iter() {
            let mut confirmed = self.examples.iter().filter(|it| !it.is_proposed && it.has_value());
            if let Some(example) = confirmed.find(|example| example.result.part == part) {
                self.parts.push(example.result.clone());
            }
        }
        self.origin = Some(Origin { source: Source::Example, place: self.id.examples_path() });
    }

    /// Where no answer is known, a disagreement is all that can be said.
    pub(super) fn note_disagreements(&mut self) {
        for part in Parts::Both.iter() {
            if let Some(sentence) = disagreement(part, &self.unjudged_claims(part))
                && !self.problems.contains(&sentence)
            {
                self.problems.push(sentence);
            }
        }
    }

    fn unjudged_claims(&self, part: Part) -> Vec<Claim<'_>> {
        let mut claims = Vec::new();
        for result in &self.parts {
            if result.part == part
                && result.verdict == Verdict::Unknown
                && let Some(answer) = result.outcome.answer()
            {
                claims.push(Claim { solution: &result.solution, answer });
            }
        }
        claims
    }
}

impl PartResult {
    pub fn unjudged(part: Part, solution: &str, outcome: Outcome) -> Self {
        let solution = solution.to_owned();
        Self { part, solution, outcome, verdict: Verdict::Unknown, expected: None }
    }

    pub fn judge(&mut self, known: &PartKnowledge) {
        self.verdict = Verdict::given(known, &self.outcome);
        self.expected = known.answer.clone();
    }

    pub fn has_failed(&self) -> bool {
        self.outcome.failure().is_some() || matches!(self.verdict, Verdict::Wrong(_))
    }
}

impl ExampleResult {
    pub fn new(number: usize, is_proposed: bool, result: PartResult) -> Self {
        Self { number, is_proposed, result, prints: String::new(), unset_params: Vec::new() }
    }

    pub fn has_value(&self) -> bool {
        self.result.expected.is_some()
    }

    /// An example with a value for the other part only may not suit this part at all.
    pub fn disagrees(&self) -> bool {
        self.result.has_failed() && (self.has_value() || self.is_proposed)
    }

    /// A proposal may be a wrong guess, so it fails nothing.
    pub fn has_failed(&self) -> bool {
        self.disagrees() && !self.is_proposed
    }

    /// A sentence on how it disagrees.
    pub fn mismatch(&self) -> String {
        let PartResult { part, outcome, expected, .. } = &self.result;
        let (kind, number) =
            (if self.is_proposed { "the proposed example" } else { "example" }, self.number);
        match (outcome.failure(), outcome.answer(), expected) {
            (Some(failure), ..) => {
                format!("part {part} fails on {kind} {number}: {}", failure.message)
            }
            (_, answer, expected) => format!(
                "part {part} gives {} on {kind} {number}, which expects {}",
                answer.unwrap_or_default(),
                expected.as_deref().unwrap_or_default()
            ),
        }
    }
}

impl Verdict {
    pub fn against(expected: Option<&str>, outcome: &Outcome) -> Self {
        match (expected, outcome.answer()) {
            (Some(expected), Some(answer)) if expected == answer => Self::Right,
            (Some(expected), Some(_)) => Self::Wrong(format!("expected {expected}")),
            _ => Self::Unknown,
        }
    }

    /// Goes by the known answer, or else by the site's verdicts on earlier guesses.
    pub fn given(known: &PartKnowledge, outcome: &Outcome) -> Self {
        if known.answer.is_none()
            && let Some(answer) = outcome.answer()
            && let Some(reason) = known.rules_out(answer)
        {
            return Self::Wrong(reason);
        }
        Self::against(known.answer.as_deref(), outcome)
    }
}

impl From<&PuzzleInput> for Origin {
    fn from(input: &PuzzleInput) -> Self {
        Self { source: input.source, place: input.place.clone() }
    }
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

//! The results of running a day, shared by every report format.

use tinsel::Part;
use tinsel::internal::{MAIN, Parts};

use crate::examples::ProposedValue;
use crate::process::{Answers, Failure, Outcome, Solved};
use crate::puzzle::PuzzleId;
use crate::settings::Account;
use crate::store::{PuzzleInput, Source, StoredAnswers, StoredPartAnswers};

/// One day on one input.
#[derive(Clone)]
pub struct DayResult {
    pub id: PuzzleId,
    /// `None` if the day did not build.
    pub title: Option<String>,
    pub account: Account,
    pub examples: Vec<ExampleResult>,
    /// Proposed values that `main` matched. The caller confirms them in the examples file.
    pub passed_proposals: Vec<ProposedValue>,
    /// Proposed values that `main` did not match. The caller drops those of `accepted_parts`.
    pub missed_proposals: Vec<ProposedValue>,
    /// The parts for which `main` gave the answer that the site has accepted.
    pub accepted_parts: Vec<Part>,
    /// The number of lines printed on the input that were hidden because an example disagrees.
    pub hidden_print_lines: u64,
    pub origin: Option<InputOrigin>,
    pub parse_ns: Option<u64>,
    pub parts: Vec<PartResult>,
    /// Errors that are not specific to a part.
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
    /// The day's hidden output, kept if the example disagrees and prints are enabled.
    pub prints: String,
    /// Parameters that the day read but the example does not set.
    pub unset_params: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Right,
    /// Contains the reason, such as "expected 15".
    Wrong(String),
    Unknown,
}

#[derive(Clone)]
pub struct InputOrigin {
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
            hidden_print_lines: 0,
            origin: None,
            parse_ns: None,
            parts: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.has_problem_or_failed_example() || self.parts.iter().any(PartResult::has_failed)
    }

    /// Ignores the answers to the input, unlike [`Self::has_failed`].
    pub fn has_problem_or_failed_example(&self) -> bool {
        !self.problems.is_empty() || self.examples.iter().any(ExampleResult::has_failed)
    }

    /// Returns the first example that disagrees, preferring confirmed examples to proposed ones.
    pub fn first_mismatch(&self) -> Option<&ExampleResult> {
        let is_disproved = |example: &ExampleResult| {
            let part = example.result.part;
            let mut missed = self.missed_proposals.iter();
            self.accepted_parts.contains(&part)
                && missed.any(|value| value.number == example.number && value.part == part)
        };
        let mismatches =
            self.examples.iter().filter(|example| example.disagrees() && !is_disproved(example));
        mismatches.min_by_key(|example| example.is_proposed)
    }

    pub fn add_cached(&mut self, part: Part, outcome: Outcome, input: &PuzzleInput) {
        self.origin = Some(input.into());
        self.parts.push(PartResult::unjudged(part, MAIN, outcome));
    }

    pub fn has_unknown_answer(&self) -> bool {
        Parts::Both.iter().any(|part| !self.unjudged_claims(part).is_empty())
    }

    pub fn is_examples_only(&self) -> bool {
        matches!(self.origin, Some(InputOrigin { source: Source::Example, .. }))
    }

    /// Returns the result of the first solution that ran `part`.
    pub fn first_result(&self, part: Part) -> Option<&PartResult> {
        self.parts.iter().find(|result| result.part == part)
    }

    pub fn answer(&self, part: Part) -> Option<&str> {
        self.first_result(part)?.outcome.answer()
    }

    pub fn answers(&self) -> Answers {
        Parts::Both.iter().filter_map(|part| Some((part, self.answer(part)?.to_owned()))).collect()
    }

    /// Returns the parse, part 1 and part 2 times, in nanoseconds.
    pub fn times(&self) -> [Option<u64>; 3] {
        let time_of = |part| self.first_result(part)?.outcome.ns();
        [self.parse_ns, time_of(Part::One), time_of(Part::Two)]
    }

    /// Fails the day if no example ran. For `--example`.
    pub fn require_an_example(&mut self) {
        if self.examples.is_empty() && !self.has_failed() {
            let file = self.id.examples_path();
            self.problems.push(format!("no example in {file} has a value to check"));
        }
    }

    pub(super) fn add(&mut self, solution: &str, solved: &Solved, known: &StoredAnswers) {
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

    /// Treats each proposed value that passed as confirmed, for every solution.
    pub(super) fn confirm_passed_proposals(&mut self) {
        for passed in &self.passed_proposals {
            for example in &mut self.examples {
                if example.number == passed.number && example.result.part == passed.part {
                    example.is_proposed = false;
                }
            }
        }
    }

    /// Uses the first confirmed example of each part as that part's result.
    pub(super) fn use_examples_as_result(&mut self, parts: Parts) {
        for part in parts.iter() {
            let mut confirmed =
                self.examples.iter().filter(|example| !example.is_proposed && example.has_value());
            if let Some(example) = confirmed.find(|example| example.result.part == part) {
                self.parts.push(example.result.clone());
            }
        }
        self.origin = Some(InputOrigin { source: Source::Example, place: self.id.examples_path() });
    }

    /// Adds a problem for each part with no known answer on which the solutions disagree.
    pub(super) fn report_disagreements(&mut self) {
        for part in Parts::Both.iter() {
            if let Some(message) = disagreement(part, &self.unjudged_claims(part))
                && !self.problems.contains(&message)
            {
                self.problems.push(message);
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

    pub fn judge(&mut self, known: &StoredPartAnswers) {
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

    /// Ignores a confirmed example with no value for this part: it may only suit the other part.
    pub fn disagrees(&self) -> bool {
        self.result.has_failed() && (self.has_value() || self.is_proposed)
    }

    /// A proposed example may be a wrong guess, so it never counts as a failure.
    pub fn has_failed(&self) -> bool {
        self.disagrees() && !self.is_proposed
    }

    /// Describes how the result differs from the expected value.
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

    /// Compares with the known answer, or else with the site's verdicts on earlier guesses.
    pub fn given(known: &StoredPartAnswers, outcome: &Outcome) -> Self {
        if known.answer.is_none()
            && let Some(answer) = outcome.answer()
            && let Some(reason) = known.rules_out(answer)
        {
            return Self::Wrong(reason);
        }
        Self::against(known.answer.as_deref(), outcome)
    }
}

impl From<&PuzzleInput> for InputOrigin {
    fn from(input: &PuzzleInput) -> Self {
        Self { source: input.source, place: input.place.clone() }
    }
}

/// Returns a message listing each solution's answer, or `None` if they all agree.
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

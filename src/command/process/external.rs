//! Runs an external program on an input, and reads the answers from its output.

use std::env;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use tinsel::internal::Parts;

use super::command_line::{CommandLine, Placeholders};
use super::day::LoadedDay;
use super::job::{Job, Solved};
use super::outcome::{Failure, FailureKind, Outcome};
use super::output::{AnswerPattern, OutputParts, ParsedOutput, Reference};
use super::program_dir::{ProgramDir, Readiness};
use super::stopwatch::{Finished, Stopwatch};

#[derive(Clone)]
pub struct ExternalProgram {
    /// One command line for all parts, or one for each part.
    pub runs: Vec<String>,
    /// The `answers` patterns from `opponents.toml`. If empty, the answers are found heuristically.
    pub patterns: Vec<AnswerPattern>,
    /// `None` for a program that runs in the current directory.
    pub program_dir: Option<Rc<ProgramDir>>,
    pub requested: Parts,
}

impl ExternalProgram {
    pub fn has_command_per_part(&self) -> bool {
        self.runs.len() > 1
    }

    pub(super) fn newline_marker(&self, day: &LoadedDay, text: &str) -> Option<PathBuf> {
        self.program_dir.as_ref()?.newline_marker(&day.id, text, &self.runs)
    }

    pub(super) fn solve(&self, day: &LoadedDay, job: Job, reference: &Reference) -> Result<Solved> {
        let mut solved = Solved::default();
        let stopwatch = Stopwatch::new(day, job.text, job.timeout)?;
        let placeholders = Placeholders::of(&day.id).with_input(stopwatch.input.path());
        let patterns: Vec<_> =
            self.patterns.iter().map(|pattern| pattern.filled(&placeholders)).collect();
        for (line, line_part) in self.runs.iter().zip(Parts::Both.iter()) {
            let parts = if self.has_command_per_part() {
                OutputParts { possible: Parts::Only(line_part), requested: Parts::Only(line_part) }
            } else {
                OutputParts { possible: day.parts, requested: self.requested }
            };
            let Some(wanted) = job.parts.filter(|part| parts.possible.contains(part)) else {
                continue;
            };
            let command = match &self.program_dir {
                Some(program_dir) if !program_dir.has_day(&day.id, line) => continue,
                Some(program_dir) => {
                    match program_dir.prepare(day, job.text, &self.runs)? {
                        Readiness::Ready => {}
                        Readiness::NoSuchDay => break,
                        Readiness::Broken(failure) => {
                            solved.fail(job.parts, &failure);
                            break;
                        }
                    }
                    program_dir.command(line, &placeholders)
                }
                None => CommandLine::new(line).command(&placeholders, &env::current_dir()?),
            };
            match stopwatch.run(command) {
                Ok(finished) => {
                    let mut output = ParsedOutput::parse(&finished.output.text, parts, &patterns);
                    if finished.output.is_truncated {
                        output.mark_truncated(parts.possible);
                    }
                    add_answers(&mut solved, &finished, &output, wanted, reference);
                }
                Err(failure) => solved.fail(wanted, &failure),
            }
        }
        Ok(solved)
    }

    /// Fails each part whose answer is unexpected and does not depend on the input. The program is
    /// probably reading its author's input, from a file that `opponents.toml` does not list.
    pub(super) fn fail_if_input_is_ignored(
        &self,
        day: &LoadedDay,
        job: Job,
        reference: &Reference,
        solved: &mut Solved,
    ) -> Result<()> {
        let Some(program_dir) = &self.program_dir else { return Ok(()) };
        let answers = solved.answers();
        let mut unchanged = answers.clone();
        // One end of the input can decide an answer, as when a puzzle asks for a first position.
        for text in &ends_of(job.text) {
            if reference.disputes(&unchanged) {
                let expected = Reference::known(answers.clone());
                let other = self.solve(day, Job { text, ..job }, &expected)?.answers();
                unchanged.retain(|part, answer| other.get(part) == Some(answer));
            }
        }
        if !reference.disputes(&unchanged) {
            return Ok(());
        }
        for &part in unchanged.keys() {
            let problem = if unchanged == answers {
                "it does not read the input: a different input gave the same answers".to_owned()
            } else {
                format!("its answer to part {part} does not depend on the input")
            };
            let message = format!(
                "{problem}. Set `input` in opponents.toml to the file that the program opens \
                 (currently {:?})",
                program_dir.inputs
            );
            solved.fail(Parts::Only(part), &Failure::new(FailureKind::Error, message));
        }
        Ok(())
    }
}

fn add_answers(
    solved: &mut Solved,
    finished: &Finished,
    output: &ParsedOutput,
    wanted: Parts,
    reference: &Reference,
) {
    // The process is timed as a whole, so the first part gets all of the time.
    let mut ns = finished.ns;
    for (part, answer) in output.answers(reference) {
        if wanted.contains(part) {
            let outcome = answer.map_or_else(Outcome::Failed, |text| Outcome::solved(&text, ns));
            solved.parts.insert(part, outcome);
            ns = 0;
        }
    }
    solved.cpu_ns = finished.cpu_ns.map(|ns| ns + solved.cpu_ns.unwrap_or(0.0));
}

/// Returns a short prefix and a short suffix. Each keeps a final newline.
fn ends_of(text: &str) -> [String; 2] {
    let lines: Vec<_> = text.trim_end().lines().collect();
    let ends = if let [first, .., last] = lines[..] {
        [first.to_owned(), last.to_owned()]
    } else {
        let quarter = text.len() / 4;
        let chars = || text.trim_end().chars();
        [chars().take(quarter).collect(), chars().skip(3 * quarter).collect()]
    };
    ends.map(|end| if text.ends_with('\n') { end + "\n" } else { end })
}

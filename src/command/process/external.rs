//! Somebody's program for one day, which is given a text and prints its answers.

use std::cell::OnceCell;
use std::env;
use std::rc::Rc;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::command_line::{CommandLine, Placeholders};
use super::day::LoadedDay;
use super::file_times::file_times;
use super::job::{Job, Solved};
use super::outcome::{Failure, FailureKind, Outcome};
use super::printed::{Answers, answers_in};
use super::stopwatch::Stopwatch;
use super::workplace::{Readiness, Workplace};

#[derive(Clone)]
pub struct External {
    /// One command line for all parts, or one for each part.
    runs: Vec<String>,
    /// `None` for a program that runs in the current folder.
    workplace: Option<Rc<Workplace>>,
    /// The parts that the user asked about. A lone value answers the first of them.
    asked: Parts,
    /// Its first run settles this.
    ending: OnceCell<TextEnding>,
}

/// How the text ends that a program is given.
#[derive(Clone, Copy, PartialEq)]
enum TextEnding {
    WithNewline,
    WithoutNewline,
}

impl External {
    pub fn new(runs: Vec<String>, workplace: Option<Rc<Workplace>>, asked: Parts) -> Self {
        Self { runs, workplace, asked, ending: OnceCell::new() }
    }

    /// Whether each part has a process, and so a time, of its own.
    pub fn runs_parts_apart(&self) -> bool {
        self.runs.len() > 1
    }

    pub fn solve(&self, day: &LoadedDay, job: Job, expected: &Answers) -> Result<Solved> {
        let attempt = |ending, text: &str| {
            self.attempt(day, Job { text: ended(text, ending), ..job }, expected)
        };
        if let Some(&ending) = self.ending.get() {
            return attempt(ending, job.text);
        }

        // An earlier race may have left it built for the ending that it needs.
        let mut endings = [TextEnding::WithNewline, TextEnding::WithoutNewline];
        let bare_text = ended(job.text, TextEnding::WithoutNewline);
        if self.workplace.as_ref().is_some_and(|it| {
            it.is_built(&day.id, bare_text, &self.runs)
                && !it.is_built(&day.id, job.text, &self.runs)
        }) {
            endings.reverse();
        }
        let mut ending = endings[0];
        let mut solved = attempt(ending, job.text)?;
        if !is_right(&solved, expected) && !is_beyond_help(&solved) {
            let again = attempt(endings[1], job.text)?;
            if is_right(&again, expected) || (solved.has_failed() && !again.has_failed()) {
                (ending, solved) = (endings[1], again);
            }
        }
        self.ending.get_or_init(|| ending);

        // It may be reading its author's input, from a place that the entry does not name.
        if let Some(workplace) = &self.workplace
            && !is_right(&solved, expected)
            && !solved.answers().is_empty()
            && attempt(ending, &small_piece_of(job.text))?.answers() == solved.answers()
        {
            let message = format!(
                "it does not read the input, as it answers the same to another. In opponents.toml, \
                 `input` must name the file that it opens; now input = {:?}",
                workplace.inputs
            );
            solved.fail(job.parts, &Failure::new(FailureKind::Error, message));
        }
        Ok(solved)
    }

    fn attempt(&self, day: &LoadedDay, job: Job, expected: &Answers) -> Result<Solved> {
        let Some(workplace) = &self.workplace else { return self.run(day, job, expected) };
        match workplace.prepare(day, job.text, &self.runs)? {
            Readiness::Ready => {
                let before = file_times(&workplace.copy);
                let solved = self.run(day, job, expected);
                workplace.restore(&before);
                solved
            }
            Readiness::NoSuchDay => Ok(Solved::default()),
            Readiness::Broken(failure) => {
                let mut solved = Solved::default();
                solved.fail(job.parts, &failure);
                Ok(solved)
            }
        }
    }

    fn run(&self, day: &LoadedDay, job: Job, expected: &Answers) -> Result<Solved> {
        let mut solved = Solved::default();
        let stopwatch = Stopwatch::new(day, job.text, job.timeout)?;
        let placeholders = Placeholders::of(&day.id).with_input(stopwatch.input.path());
        for (line, own_part) in self.runs.iter().zip(Parts::Both.iter()) {
            let (asked, all) = if self.runs_parts_apart() {
                (Parts::Only(own_part), Parts::Only(own_part))
            } else {
                (self.asked, day.parts)
            };
            let Some(wanted) = job.parts.filter(|part| all.contains(part)) else { continue };
            let command = match &self.workplace {
                Some(workplace) if !workplace.has(&day.id, line) => continue,
                Some(workplace) => workplace.command(line, &placeholders),
                None => CommandLine::new(line).command(&placeholders, &env::current_dir()?),
            };
            let mut expected = expected.clone();
            expected.retain(|&part, _| all.contains(part));
            match stopwatch.run(command) {
                Ok(finished) => match answers_in(&finished.output, asked, all, &expected) {
                    Ok(answers) => add(&mut solved, answers, wanted, finished.ns, finished.cpu_ns),
                    Err(error) => {
                        solved.fail(wanted, &Failure::new(FailureKind::Error, error.to_string()))
                    }
                },
                Err(failure) => solved.fail(wanted, &failure),
            }
        }
        Ok(solved)
    }
}

/// A process has one time, which goes to the first of its parts.
fn add(solved: &mut Solved, mut answers: Answers, wanted: Parts, mut ns: u64, cpu_ns: Option<f64>) {
    answers.retain(|&part: &Part, _| wanted.contains(part));
    for (part, answer) in answers {
        solved.parts.insert(part, Outcome::solved(&answer, ns));
        ns = 0;
    }
    solved.cpu_ns = cpu_ns.map(|ns| ns + solved.cpu_ns.unwrap_or(0.0));
}

fn ended(text: &str, ending: TextEnding) -> &str {
    match ending {
        TextEnding::WithNewline => text,
        TextEnding::WithoutNewline => text.strip_suffix('\n').unwrap_or(text),
    }
}

fn is_right(solved: &Solved, expected: &Answers) -> bool {
    let is_expected =
        |(part, answer): (&Part, &String)| expected.get(part).is_none_or(|it| it == answer);
    !solved.has_failed() && solved.answers().iter().all(is_expected)
}

/// Another try would take as long again, and the final newline is unlikely to be the cause.
fn is_beyond_help(solved: &Solved) -> bool {
    let mut failures = solved.parts.values().filter_map(Outcome::failure);
    failures.any(|failure| matches!(failure.kind, FailureKind::Timeout | FailureKind::BuildFailed))
}

/// So little of an input that its answers are all but sure to be others.
fn small_piece_of(text: &str) -> String {
    match text.trim_end().split_once('\n') {
        Some((first_line, _)) => format!("{first_line}\n"),
        None => text.chars().take(text.len() / 4).chain(['\n']).collect(),
    }
}

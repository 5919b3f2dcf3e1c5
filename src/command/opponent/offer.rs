//! Asks the user before running a folder's program, and then saves the entry that works for it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::discovery::{Attempt, Discovery};
use super::entries::{self, FILE, OneOrMore, OpponentConfig};
use super::families::{self, Family};
use super::languages::{Language, missing_library};
use super::proposal::{Proposal, proposals};
use super::{from_entry, wrap};
use crate::base::terminal::{self, Spinner};
use crate::base::text::{counted, printable};
use crate::foreign_rust::Repository;
use crate::process::stopwatch::states_an_error;
use crate::process::{LoadedDay, Trial};
use crate::project::Project;
use crate::project::layout::normalise_path;
use crate::puzzle::PuzzleId;

const QUOTED_LINES: usize = 6;

/// The user's own day and its input, on which another program is tried.
pub struct TrialDay {
    pub day: LoadedDay,
    pub input: String,
}

pub struct EntryOffer<'a> {
    pub own: &'a Project,
    /// The folder, as the user typed it.
    pub path: &'a str,
    pub repository: &'a Repository,
    /// The days that the entry is to run.
    pub ids: &'a [PuzzleId],
    /// Whether those are all the days that were asked for.
    pub is_for_all: bool,
}

impl EntryOffer<'_> {
    /// Returns the entry's name, if one was saved.
    pub fn make(
        &self,
        load: &mut dyn FnMut(&PuzzleId) -> Result<TrialDay>,
    ) -> Result<Option<String>> {
        let Self { own, repository, ids, .. } = *self;
        let Some(families) = families::choose(repository, ids) else { return Ok(None) };
        let language = Language::of(&repository.root.join(&families[0].path));
        if let Some(advice) = language.and_then(Language::missing_tool) {
            return self.give_up(&advice);
        }
        let taken = entries::read(own)?;
        let mut name = wrap::opponent_name(repository);
        while taken.contains_key(&name) {
            name += "2";
        }
        let candidates: Vec<_> =
            families.iter().map(|family| proposals(repository, family, &own.root)).collect();
        let first_guess =
            self.entry(candidates.iter().filter_map(|list| list.first()), Vec::new())?;
        if !self.ask(&first_guess.to_toml(&name)?)? {
            return Ok(None);
        }

        let (mut chosen, mut inputs, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for (family, candidates) in families.iter().zip(candidates) {
            let family = &family.for_first_of(ids, &repository.root);
            let TrialDay { day, input } = load(&family.id)?;
            let _spinner = Spinner::start(format!("{}, trying {name}'s program", family.id));
            let trial = &mut Trial::new(from_entry::trial_copy(own, &name, &repository.root)?, day);
            let mut discovery =
                Discovery { repository, family, trial, input: &input, attempts: Vec::new() };
            discovery.search(candidates)?;
            let best = best_attempt(&discovery.attempts).context("there is no command to try")?;
            chosen.push(best.proposal.clone());
            add_input_patterns(&mut inputs, &best.files, family);
            if !best.works {
                failed = discovery.attempts;
            }
        }
        if let Some(advice) =
            best_attempt(&failed).and_then(|best| missing_library(&best.run.output))
        {
            return self.give_up(&advice);
        }

        let text = self.entry(chosen.iter(), inputs)?.to_toml(&name)?;
        let first_line = entries::append(own, &text)?;
        terminal::aside(printable(&format!("Added to {FILE}:\n{}", indented(&text))));
        if let Some(best) = best_attempt(&failed) {
            terminal::warn(printable(&explain_failure(&failed, best, &text, first_line)));
        }
        Ok(Some(name))
    }

    /// Saves no entry, so that the offer is repeated once the user has followed `advice`.
    fn give_up(&self, advice: &str) -> Result<Option<String>> {
        let message = printable(&format!("cannot run the program in {}: {advice}", self.path));
        ensure!(!self.is_for_all, message);
        terminal::warn(message);
        Ok(None)
    }

    fn ask(&self, entry: &str) -> Result<bool> {
        let days = if self.is_for_all {
            String::new()
        } else {
            format!(" for {}", counted(self.ids.len(), "day"))
        };
        terminal::aside(printable(&format!(
            "{} has no Rust functions to call{days}, but it has a program:\n{}",
            self.path,
            indented(entry)
        )));
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            terminal::note(format!(
                "none of it was run; to race it, use a terminal, or add that to {FILE} with its `input`"
            ));
            return Ok(false);
        }
        Ok(terminal::confirm("Run it, with your permissions, to find its input?")?)
    }

    fn entry<'a>(
        &self,
        parts: impl Iterator<Item = &'a Proposal>,
        inputs: Vec<String>,
    ) -> Result<OpponentConfig> {
        let (mut builds, mut runs) = (Vec::new(), Vec::new());
        for Proposal { build, run, .. } in parts {
            builds.extend(build.clone());
            runs.push(run.clone());
        }
        Ok(OpponentConfig {
            dir: self.dir_from_root()?,
            build: if builds.is_empty() { None } else { Some(builds.join(" && ")) },
            run: OneOrMore::from_list(runs),
            input: OneOrMore::from_list(inputs),
            ..OpponentConfig::default()
        })
    }

    fn dir_from_root(&self) -> Result<PathBuf> {
        let here = dunce::canonicalize(".")?;
        let dir = match here.strip_prefix(dunce::canonicalize(&self.own.root)?) {
            Ok(here_from_root) => normalise_path(&here_from_root.join(self.path)),
            Err(_) => self.repository.root.clone(),
        };
        Ok(if dir == Path::new("") { ".".into() } else { dir })
    }
}

/// Returns the attempt that works, or else the earliest of those that got furthest.
fn best_attempt(attempts: &[Attempt]) -> Option<&Attempt> {
    attempts.iter().rev().max_by_key(|attempt| {
        let run = &attempt.run;
        (
            attempt.works,
            !run.build_failed,
            missing_library(&run.output).is_none() && !attempt.files.is_empty(),
        )
    })
}

fn add_input_patterns(patterns: &mut Vec<String>, files: &[PathBuf], family: &Family) {
    for file in files {
        for pattern in family.patterns_for(file) {
            if !patterns.contains(&pattern) {
                patterns.push(pattern);
            }
        }
    }
}

/// `entry` is the saved text of `best`, and starts on `first_line` of the file.
fn explain_failure(attempts: &[Attempt], best: &Attempt, entry: &str, first_line: usize) -> String {
    let (key, problem) = if best.run.build_failed {
        ("build", "it does not build".to_owned())
    } else {
        let mut tried = vec!["standard input".to_owned(), "an argument".to_owned()];
        for file in attempts.iter().flat_map(|attempt| &attempt.files) {
            if !tried.contains(&file.display().to_string()) {
                tried.push(file.display().to_string());
            }
        }
        ("run", format!("it gave no answers for the input. Tried: {}", tried.join(", ")))
    };
    let quoted = match &best.run.failure {
        _ if !best.run.output.trim().is_empty() => excerpt(&best.run.output),
        Some(failure) => failure.message.clone(),
        None => "(nothing)".to_owned(),
    };
    let line = first_line + entry.lines().position(|line| line.starts_with(key)).unwrap_or(0);
    let or_input = if key == "run" { ", or set `input` to the file that it opens" } else { "" };
    format!(
        "{problem}. From its output:\n{}\nEdit `{key}` at {FILE}:{line}{or_input}",
        indented(&quoted)
    )
}

/// Returns the last lines, or those from the first error if a stack trace would push it out.
fn excerpt(output: &str) -> String {
    let lines: Vec<_> = output.trim_end().lines().collect();
    let earlier = &lines[..lines.len().saturating_sub(QUOTED_LINES)];
    let start = earlier.iter().position(|line| states_an_error(line)).unwrap_or(earlier.len());
    lines[start..lines.len().min(start + QUOTED_LINES)].join("\n")
}

fn indented(text: &str) -> String {
    textwrap::indent(text.trim_end(), "  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpt_has_the_error_wherever_the_stack_trace_is() {
        let trace = "    at load (sleigh:1)\n".repeat(10);
        for error in [
            "TypeError: elves is not iterable",
            "Exception in thread \"main\" java.lang.NullPointerException",
            "panic: no elves",
            "sleigh.rb:1: no elves (RuntimeError)",
        ] {
            assert!(excerpt(&format!("starting\n{error}\n{trace}")).starts_with(error));
            assert!(excerpt(&format!("{trace}{error}\n")).ends_with(error));
        }
    }
}

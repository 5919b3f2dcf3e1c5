//! Finds out how a program gets its input, by running it in a private copy that has no data files.
//!
//! A way of passing the input works if the program then prints other values than it does without
//! an input, and does so repeatably. The expected answers play no part.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::families::Family;
use super::languages::{missing_library, read_source};
use super::proposal::Proposal;
use crate::foreign_rust::Repository;
use crate::process::{Trial, TrialRun, is_data_file};
use crate::project::layout::{normalise_path, stays_inside};

/// Limits the guesses for one working directory.
const MAX_GUESSES: usize = 6;
/// A program may read a separate copy of the input for each part.
const MAX_FILES: usize = 3;
const MISSING_FILE_WORDS: [&str; 8] = [
    "no such",
    "nosuchfile",
    "not find",
    "not found",
    "not exist",
    "couldn't read",
    "not open",
    "to open",
];

/// A proposal, with the files to write the input to, and what happened when it ran.
#[derive(Clone)]
pub struct Attempt {
    pub proposal: Proposal,
    pub files: Vec<PathBuf>,
    pub run: TrialRun,
    pub works: bool,
}

pub struct Discovery<'a> {
    pub repository: &'a Repository,
    pub family: &'a Family,
    pub trial: &'a mut Trial,
    pub input: &'a str,
    /// Every run that had the input, in order. If one works, it is the last.
    pub attempts: Vec<Attempt>,
}

impl Discovery<'_> {
    pub fn search(&mut self, mut proposals: Vec<Proposal>) -> Result<()> {
        while !proposals.is_empty() {
            let proposal = proposals.remove(0);
            let without_input =
                self.trial.run(proposal.build.as_deref(), &proposal.run, &[], "")?;
            if without_input.output.contains("E0554") && self.attempts.is_empty() {
                // The code has `#![feature]`.
                proposals.insert(0, proposal.clone());
                for build in proposals.iter_mut().filter_map(|other| other.build.as_mut()) {
                    *build = build.replacen(' ', " +nightly ", 1);
                }
                self.attempts.push(Attempt {
                    proposal,
                    files: Vec::new(),
                    run: without_input,
                    works: false,
                });
            } else if self.try_each_way(&proposal, &without_input)? {
                break;
            } else if self.attempts.last().is_some_and(|last| last.run.build_failed) {
                proposals.retain(|other| other.build != proposal.build);
            }
        }
        Ok(())
    }

    fn try_each_way(&mut self, proposal: &Proposal, without_input: &TrialRun) -> Result<bool> {
        let wanted = self.files_named_in_error(proposal, without_input);
        if wanted.is_empty()
            && (without_input.build_failed || missing_library(&without_input.output).is_some())
        {
            let (proposal, run) = (proposal.clone(), without_input.clone());
            self.attempts.push(Attempt { proposal, files: Vec::new(), run, works: false });
            return Ok(false);
        }
        for file in &wanted {
            if self.attempt(proposal, vec![file.clone()], without_input)? {
                return Ok(true);
            }
        }
        let with_path = Proposal { run: format!("{} {{input}}", proposal.run), ..proposal.clone() };
        if self.attempt(proposal, Vec::new(), without_input)?
            || self.attempt(&with_path, Vec::new(), without_input)?
        {
            return Ok(true);
        }
        // C, C++ and Rust programs rarely name the file that they could not open.
        for file in self.guessed_files(proposal) {
            if !wanted.contains(&file) && self.attempt(proposal, vec![file], without_input)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the program with the input in `files`, and adds any further file that it asks for.
    fn attempt(
        &mut self,
        proposal: &Proposal,
        mut files: Vec<PathBuf>,
        without_input: &TrialRun,
    ) -> Result<bool> {
        loop {
            let (run, works) = self.run_with_input(proposal, &files, without_input)?;
            let next = self
                .files_named_in_error(proposal, &run)
                .into_iter()
                .find(|file| !files.contains(file));
            self.attempts.push(Attempt {
                proposal: proposal.clone(),
                files: files.clone(),
                run,
                works,
            });
            match next {
                Some(file) if !works && (1..MAX_FILES).contains(&files.len()) => files.push(file),
                _ => return Ok(works),
            }
        }
    }

    /// Returns the run, and whether it shows that the program read the input.
    fn run_with_input(
        &mut self,
        proposal: &Proposal,
        files: &[PathBuf],
        without_input: &TrialRun,
    ) -> Result<(TrialRun, bool)> {
        let mut run_on =
            |text| self.trial.run(proposal.build.as_deref(), &proposal.run, files, text);
        let has_new_values =
            |run: &TrialRun| !run.values.is_empty() && run.values != without_input.values;
        let mut text = self.input;
        let mut run = run_on(text)?;
        if !run.is_slow_on_input && !has_new_values(&run) && run.output != without_input.output {
            // Many programs fail on a final newline.
            text = text.trim_end_matches('\n');
            run = run_on(text)?;
        }
        let mut works = has_new_values(&run);
        if works && !without_input.values.is_empty() {
            // The new value could be a process ID or the time, so repeat both runs in turn.
            let (empty_again, again) = (run_on("")?, run_on(text)?);
            works = depends_on_input(
                [&without_input.values, &empty_again.values],
                [&run.values, &again.values],
            );
        }
        works |= run.is_slow_on_input;
        Ok((run, works))
    }

    fn files_named_in_error(&self, proposal: &Proposal, run: &TrialRun) -> Vec<PathBuf> {
        // A compiler reports paths from the package or the repository root.
        let dirs = if run.build_failed {
            vec![&*proposal.dir, Path::new("")]
        } else {
            vec![&*proposal.dir]
        };
        let mut files = Vec::new();
        for line in run.output.lines() {
            if MISSING_FILE_WORDS.iter().any(|words| line.to_lowercase().contains(words)) {
                let words = line
                    .split([' ', '\'', '"', '`'])
                    .map(|word| word.trim_end_matches([':', ',', '.']));
                // Go and Java do not quote a path, even if it has spaces.
                let unquoted = line.split(": ").map(|text| {
                    text.trim_start_matches("open ").split(" (").next().unwrap_or(text)
                });
                let paths = words.chain(unquoted).filter(|text| {
                    text.contains(['.', '/']) || (text.contains("input") && !text.contains(' '))
                });
                for name in quoted_texts(line).chain(paths) {
                    files.extend(dirs.iter().filter_map(|dir| self.input_path(dir, name)));
                }
            }
        }
        without_repeats(files)
    }

    /// Returns the file names in the source, and the author's own inputs for the day.
    fn guessed_files(&self, proposal: &Proposal) -> Vec<PathBuf> {
        let Self { repository, family, .. } = self;
        let code = read_source(&repository.root.join(&family.path));
        // In `dir + "/input"` and `"{dir}/input"`, the directory is usually the source's own.
        let beside_source = |name: &str| {
            let (dir, file) = name.rsplit_once('/')?;
            let is_computed = dir.is_empty() || dir.contains(['{', '$']);
            if is_computed { self.input_path(family.path.parent()?, file) } else { None }
        };
        let mut files: Vec<_> = quoted_texts(&code)
            .filter_map(|name| self.input_path(&proposal.dir, name).or_else(|| beside_source(name)))
            .collect();
        for path in repository.files.iter().filter(|path| is_data_file(path)) {
            let info = repository.path_info(path);
            if let Some(date) = family.id.date()
                && info.day == Some(date.day)
                && info.year.is_none_or(|year| year == date.year)
                && !info.is_example_or_answer
            {
                files.extend(path.strip_prefix(&repository.root).map(Path::to_owned));
            }
        }
        without_repeats(files)
    }

    /// Resolves a name that a program opens in `dir`. Returns `None` unless it could be an input
    /// inside the private copy.
    fn input_path(&self, dir: &Path, name: &str) -> Option<PathBuf> {
        let name = PathBuf::from(name.replace("\\\\", "\\"));
        let path = match name.strip_prefix(self.trial.dir()) {
            Ok(inside) => normalise_path(inside),
            Err(_) => normalise_path(&dir.join(&name)),
        };
        let is_plain = path.to_str()?.chars().all(|c| c.is_alphanumeric() || "/\\._- ".contains(c));
        let is_input =
            is_plain && is_data_file(&name) && !self.repository.root.join(&path).is_dir();
        // Leave such a name to the proposal that runs in the directory that it is relative to.
        let is_misplaced = repeated_dir(dir, &path)
            .is_some_and(|repeated| !self.repository.root.join(repeated).is_dir());
        (is_input && !is_misplaced && stays_inside(&path)).then_some(path)
    }
}

/// Whether some value is the same in both runs with the input, and different in both without it.
fn depends_on_input(without_input: [&[String]; 2], [first, second]: [&[String]; 2]) -> bool {
    first.iter().enumerate().any(|(index, value)| {
        let has_value = |values: &[String]| values.get(index) == Some(value);
        has_value(second) && !without_input.into_iter().any(has_value)
    })
}

/// Returns `day2/day2` for the `path` `day2/day2/input.txt` in the `dir` `day2`.
fn repeated_dir(dir: &Path, path: &Path) -> Option<PathBuf> {
    let next = path.parent()?.strip_prefix(dir).ok()?.iter().next()?;
    dir.iter().any(|name| name == next).then(|| dir.join(next))
}

fn quoted_texts(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'', '`']).skip(1).filter(|piece| !piece.starts_with(' '))
}

fn without_repeats(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut distinct = Vec::new();
    for file in files {
        if !distinct.contains(&file) && distinct.len() < MAX_GUESSES {
            distinct.push(file);
        }
    }
    distinct
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_that_varies_by_itself_does_not_depend_on_the_input() {
        // The runs alternate, and the first has no input.
        for (runs, expected) in [
            (["0 0", "31 17", "0 0", "31 17"], true),
            (["701 0", "702 31", "703 0", "704 31"], true),
            (["701 0", "702 0", "703 0", "704 0"], false),
            (["58 0", "59 0", "59 0", "59 0"], false),
            (["3 0", "4 0", "3 0", "3 0"], false),
        ] {
            let values = runs.map(|run| run.split(' ').map(str::to_owned).collect::<Vec<_>>());
            let found = depends_on_input([&values[0], &values[2]], [&values[1], &values[3]]);
            assert_eq!(found, expected, "{runs:?}");
        }
    }

    #[test]
    fn path_from_a_higher_directory_is_recognised() {
        for (dir, path, repeated) in [
            ("day2", "day2/day2/input.txt", Some("day2/day2")),
            ("2021/day2", "2021/day2/2021/inputs/02.txt", Some("2021/day2/2021")),
            ("day2", "day2/inputs/day2", None),
            ("", "day2/day2/input.txt", None),
        ] {
            assert_eq!(repeated_dir(Path::new(dir), Path::new(path)), repeated.map(PathBuf::from));
        }
    }
}

//! Finds the days of a repository, and their solvers: the functions that solve the parts. Files are
//! assigned to days by path, then searched by `aoc_runner.rs` or `plain_functions.rs`.

mod aoc_runner;
mod callers;
mod calls;
mod examples;
mod format_string;
mod input_flow;
mod plain_functions;
#[cfg(test)]
mod tests;
mod wrapper;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail};
use tinsel::Part;

use super::package::ForeignPackage;
use super::syntax::{Aliases, RustFile};
use super::{Repository, is_rust};
use crate::base::files;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::{Date, PuzzleId};
use calls::{PartFunction, Trim};

/// With more Rust files than this, a numbered directory is probably not a day.
const MAX_FILES: usize = 60;

#[derive(Default)]
pub struct FoundDays {
    pub found: BTreeMap<PuzzleId, FoundDay>,
    pub skipped: Vec<SkippedDay>,
}

#[derive(Clone)]
pub struct FoundDay {
    pub id: PuzzleId,
    /// The file that solves the first part.
    pub path: PathBuf,
    pub(super) package: Rc<ForeignPackage>,
    /// Empty for a day from a tinsel project, which already implements `Day`.
    pub(super) solvers: Vec<PartFunction>,
}

#[derive(Clone)]
pub struct SkippedDay {
    /// `None` if the year is unknown.
    pub id: Option<PuzzleId>,
    pub path: PathBuf,
    pub reason: String,
}

impl Repository {
    pub fn days(&self, calendar: Calendar, fallback_year: Option<u16>) -> FoundDays {
        let mut days = FoundDays::default();
        let mut files_by_day: BTreeMap<PuzzleId, Vec<&Path>> = BTreeMap::new();
        for path in self.files.iter().filter(|path| is_rust(path)) {
            match self.id_of(path, fallback_year) {
                Ok(Some(id)) if id.date().is_none_or(|d| calendar.ensure_exists(d).is_ok()) => {
                    files_by_day.entry(id).or_default().push(path);
                }
                Ok(_) => {}
                Err(error) => days.skipped.push(SkippedDay::new(None, path, &error)),
            }
        }
        for (id, paths) in files_by_day {
            match self.day(&id, &paths) {
                Ok(day) => {
                    days.found.insert(id, day);
                }
                Err(error) => days.skipped.push(SkippedDay::new(Some(id), paths[0], &error)),
            }
        }
        days
    }

    fn id_of(&self, path: &Path, fallback_year: Option<u16>) -> Result<Option<PuzzleId>> {
        let info = self.path_info(path);
        if info.is_example_or_answer {
            return Ok(None);
        }
        if path.parent().is_some_and(|dir| dir.ends_with("days/bonus")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_tinsel_project = self.package_of(path)?.is_tinsel_project();
            return Ok(is_tinsel_project.then(|| PuzzleId::Bonus(name.into_owned())));
        }
        let Some(day) = info.day.or_else(|| self.day_by_attribute(path)) else {
            return Ok(None);
        };
        Ok(Some(Date { year: self.year_of(path).or(fallback_year)?, day }.into()))
    }

    /// With aoc-runner, a day's file may have any name.
    fn day_by_attribute(&self, path: &Path) -> Option<u8> {
        files::read_text(path).ok()??.find("#[aoc(")?;
        aoc_runner::day_of(&*self.source(path).ok()?)
    }

    fn day(&self, id: &PuzzleId, paths: &[&Path]) -> Result<FoundDay> {
        if paths.len() > MAX_FILES {
            bail!("it has {} Rust files, which is too many for a day", paths.len());
        }
        let package = self.package_of(paths[0])?;
        if package.is_tinsel_project() {
            let stem = package.root_dir().join(id.group()).join(id.stem());
            if let Some(path) = super::helpers::file_of_module(&stem) {
                return Ok(FoundDay { id: id.clone(), path, package, solvers: Vec::new() });
            }
        }

        let mut solvers: Vec<PartFunction> = Vec::new();
        let mut first_error = None;
        for group in self.group_by_name_match(paths) {
            let mut found: Vec<PartFunction> = Vec::new();
            for path in group {
                match self.solvers_in(path, id, paths) {
                    Ok(in_file) => found.extend(in_file),
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
            // A variant such as `day05_old.rs` is only used for a part that is still missing.
            found.retain(|new| solvers.iter().all(|old| old.part != new.part));
            solvers.extend(found);
            let has_part = |part| solvers.iter().any(|solver| solver.part == part);
            if has_part(Part::One) && has_part(Part::Two) {
                first_error = None;
                break;
            }
            // Don't import a day with a part missing.
            if first_error.is_some() {
                break;
            }
        }
        if let Some(first_error) = first_error {
            return Err(first_error);
        }
        self.ensure_one_file_for_each_part(&solvers)?;
        solvers.sort_by_key(|solver| solver.part);
        let Some(first) = solvers.first() else {
            bail!("it has no function for a part, such as `fn part1(input: &str) -> u32`");
        };
        let path = first.source.path.clone();
        self.ensure_no_part_is_missed(paths, &solvers)?;
        let mut day = FoundDay { id: id.clone(), package: self.package_of(&path)?, path, solvers };
        if day.examples(self)?.iter().any(|example| !example.input.ends_with('\n')) {
            day.drop_final_newline();
        }
        Ok(day)
    }

    /// Fails if a part has a file but no recognized function. A file without `let` is a stub.
    fn ensure_no_part_is_missed(&self, paths: &[&Path], solvers: &[PartFunction]) -> Result<()> {
        for path in paths {
            if let Some(part) = self.path_info(path).part
                && solvers.iter().all(|solver| solver.part != part)
                && self.source(path)?.mentions("let")
            {
                bail!("{} has no function for part {part} that tinsel knows", self.shown(path));
            }
        }
        Ok(())
    }

    /// Groups files by the number of unrecognized words in their names, so `day05.rs` comes first.
    fn group_by_name_match<'a>(&self, paths: &[&'a Path]) -> Vec<Vec<&'a Path>> {
        let mut groups: BTreeMap<usize, Vec<&Path>> = BTreeMap::new();
        for path in paths {
            let words = crate::puzzle::path_info::words_of(&self.shown(path));
            let is_variant = words.iter().any(|word| matches!(&**word, "alt" | "old" | "copy"));
            let unknown_words =
                self.path_info(path).unrecognised_words.len() + usize::from(is_variant);
            groups.entry(unknown_words).or_default().push(path);
        }
        groups.into_values().collect()
    }

    /// `paths` lists all the day's files, any of which may have the `main` that calls a part.
    fn solvers_in(&self, path: &Path, id: &PuzzleId, paths: &[&Path]) -> Result<Vec<PartFunction>> {
        let source = self.source(path)?;
        let package = self.package_of(path)?;
        let mut files_of_day = vec![Rc::clone(&source)];
        for other in paths.iter().filter(|other| **other != path) {
            let part = self.path_info(other).part;
            let is_for_other_part = part.is_some() && part != self.path_info(path).part;
            if !is_for_other_part && let Ok(other) = self.source(other) {
                files_of_day.push(other);
            }
        }
        let helpers = self.helpers_in(&package.root_dir());
        let mut aliases = Aliases::new();
        for other in helpers.iter().chain([&source]) {
            other.add_aliases(&mut aliases);
        }
        let mut file = callers::DayFile {
            repository: self,
            package: &package,
            source: &source,
            aliases,
            files_of_day: &files_of_day,
            helpers: &helpers,
            callers: Vec::new(),
            doubt: Default::default(),
        };
        match aoc_runner::day_of(&source) {
            Some(_) => aoc_runner::solvers(&file, id),
            // A doubt quotes the line at fault, so it explains a failure better.
            None => plain_functions::solvers(&mut file, self.path_info(path).part)
                .map_err(|error| file.doubt.take().map_or(error, anyhow::Error::msg)),
        }
    }

    fn helpers_in(&self, root: &Path) -> Vec<Rc<RustFile>> {
        let mut by_root = self.helpers.borrow_mut();
        let helpers = by_root.entry(root.to_owned()).or_insert_with(|| {
            let paths = self.files_in(root).iter();
            let helpers = paths.filter(|path| is_rust(path) && self.path_info(path).day.is_none());
            helpers.take(MAX_FILES).filter_map(|path| self.source(path).ok()).collect()
        });
        helpers.clone()
    }

    fn ensure_one_file_for_each_part(&self, solvers: &[PartFunction]) -> Result<()> {
        for one in solvers {
            for other in solvers {
                if one.part == other.part && one.source.path != other.source.path {
                    let [first, second] = [one, other].map(|s| self.shown(&s.source.path));
                    bail!("both {first} and {second} solve part {}", one.part);
                }
            }
        }
        Ok(())
    }
}

impl FoundDay {
    pub(super) fn is_in_one_file(&self) -> bool {
        self.solvers.iter().all(|solver| solver.source.path == self.path)
    }

    /// Returns why tinsel's calls may give different answers than the original program.
    pub fn doubt(&self) -> Option<&str> {
        self.solvers.iter().find_map(|solver| solver.doubt.as_deref())
    }

    /// Returns whether tinsel saw how the original code prepares the input for every part.
    pub fn is_traced(&self) -> bool {
        self.solvers.iter().all(|solver| solver.is_traced)
    }

    /// Returns whether the day gets the final newline only because no caller was seen.
    pub fn assumes_final_newline(&self) -> bool {
        !self.is_traced()
            && self.solvers.iter().all(|solver| !solver.is_traced && solver.trim == Trim::Nothing)
    }

    /// Quotes the first line that uses `cfg!(test)`.
    pub fn cfg_test_line(&self, repository: &Repository) -> Option<String> {
        self.solvers.iter().find_map(|PartFunction { source, .. }| {
            let mut windows = source.lexemes.windows(4);
            let found = windows.find(|four| {
                four.iter().map(|lexeme| &lexeme.text).eq(["cfg", "!", "(", "test"])
            })?;
            Some(repository.quote(source, &found[0]))
        })
    }

    pub fn splits_at_crlf(&self) -> bool {
        let splits = [r#"split("\r\n"#, r#"split_once("\r\n"#];
        let mut texts = self.solvers.iter().map(|solver| &solver.source.text);
        texts.any(|text| splits.iter().any(|split| text.contains(split)))
    }

    /// Makes the day receive its input without the final newline. Call this if the author's input
    /// or example has none, because the code may rely on that.
    pub fn drop_final_newline(&mut self) {
        for solver in &mut self.solvers {
            solver.trim = solver.trim.max(Trim::FinalNewline);
        }
    }
}

impl SkippedDay {
    pub fn new(id: Option<PuzzleId>, path: &Path, error: &anyhow::Error) -> Self {
        Self { id, path: path.to_owned(), reason: format!("{error:#}") }
    }
}

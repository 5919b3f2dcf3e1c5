//! Extracts examples from fspoettel's template, which keeps expected answers in each day's tests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use tinsel::Part;

use super::FoundDay;
use crate::base::files;
use crate::examples::{KnownExample, render_examples_file};
use crate::foreign_rust::Repository;
use crate::foreign_rust::syntax::{Lexeme, closing_bracket_index, split_at_commas};

impl FoundDay {
    /// Returns the text of the day's examples file. A day from a tinsel project keeps its own.
    pub(in crate::foreign_rust) fn examples_file(
        &self,
        repository: &Repository,
    ) -> Result<Option<String>> {
        if self.solvers.is_empty() {
            let path = self.package.dir.join(self.id.examples_path());
            return match repository.ensure_safe_to_copy(&path) {
                Ok(()) => files::read_text(&path),
                Err(_) => Ok(None),
            };
        }
        let examples = self.examples(repository)?;
        Ok(if examples.is_empty() { None } else { Some(render_examples_file(&examples)) })
    }

    pub(super) fn examples(&self, repository: &Repository) -> Result<Vec<KnownExample>> {
        let source = &self.solvers[0].source;
        let mut by_path: BTreeMap<PathBuf, BTreeMap<Part, String>> = BTreeMap::new();
        for tests in source.items.iter().filter(|item| item.is_for_tests()) {
            for test in source.lexemes_of(tests).split(|lexeme| lexeme.text == "fn") {
                if let Some(path) = self.example_read_by(test)
                    && let Some(part) = self.part_called_by(test)
                    && let Some(value) = value_expected_by(test)
                {
                    by_path.entry(path).or_default().insert(part, value);
                }
            }
        }
        let mut examples = Vec::new();
        for (path, values) in by_path {
            let input = files::read_text(&path)?.unwrap_or_default();
            if !input.trim().is_empty()
                && repository.ensure_safe_to_copy(&path).is_ok()
                && !self.is_real_input(repository, &input)
            {
                examples.push(KnownExample { input, values });
            }
        }
        Ok(examples)
    }

    /// Detects a real input pasted into an example file, which must not be committed.
    fn is_real_input(&self, repository: &Repository, text: &str) -> bool {
        repository.files.iter().any(|path| {
            let info = repository.path_info(path);
            !info.is_example_or_answer
                && info.day == self.id.date().map(|date| date.day)
                && files::read_text(path).is_ok_and(|other| {
                    other.is_some_and(|other| other.trim().lines().eq(text.trim().lines()))
                })
        })
    }

    /// Resolves `read_file("examples", DAY)` or `read_file_part("examples", DAY, 2)` to a path.
    fn example_read_by(&self, test: &[Lexeme]) -> Option<PathBuf> {
        let open = unique_position(test, "\"examples\"")?.checked_sub(1)?;
        let suffix = match split_at_commas(test, open)[..] {
            [_, _] => String::new(),
            [_, _, [number]] if number.is_literal() => format!("-{}", number.text),
            _ => return None,
        };
        let name = format!("examples/{:02}{suffix}.txt", self.id.date()?.day);
        let paths = ["data", "src"].map(|dir| self.package.dir.join(dir).join(&name));
        paths.into_iter().find(|path| path.is_file())
    }

    fn part_called_by(&self, test: &[Lexeme]) -> Option<Part> {
        // The first lexeme is the test's own name.
        let is_called = |name: &str| test.iter().skip(1).any(|lexeme| lexeme.text == name);
        let mut called = self.solvers.iter().filter(|solver| is_called(&solver.function.name));
        let solver = called.next()?;
        called.next().is_none().then_some(solver.part)
    }
}

/// Returns the literal in the test's `Some(…)`, if there is exactly one.
fn value_expected_by(test: &[Lexeme]) -> Option<String> {
    unique_position(test, "assert_eq")?;
    let open = unique_position(test, "Some")? + 1;
    let inside = test.get(open + 1..closing_bracket_index(test, open))?;
    let sign = if inside.first()?.text == "-" { "-" } else { "" };
    let mut literals = inside.iter().filter(|lexeme| lexeme.is_literal());
    let (literal, None) = (literals.next()?, literals.next()) else { return None };
    match syn::parse_str(&literal.text).ok()? {
        syn::Lit::Int(number) => Some(format!("{sign}{}", number.base10_digits())),
        syn::Lit::Str(text) => Some(text.value()),
        _ => None,
    }
}

fn unique_position(lexemes: &[Lexeme], text: &str) -> Option<usize> {
    let first = lexemes.iter().position(|lexeme| lexeme.text == text)?;
    lexemes[first + 1..].iter().all(|lexeme| lexeme.text != text).then_some(first)
}

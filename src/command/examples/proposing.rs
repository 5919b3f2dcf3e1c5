//! Adds examples from the puzzle page to a day's examples file, for `examples`, `new` and `submit`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use tinsel::Part;
use tinsel::internal::Parts;

use super::editor::Editor;
use super::extract::{self, Candidate, InputShape};
use super::file::Example;
use crate::site::page::Page;

pub struct Proposer<'a> {
    /// The day's examples file, which need not exist.
    pub file: PathBuf,
    /// The parts of the day that have an answer.
    pub parts: Parts,
    pub page: &'a Page,
    pub shape: Option<InputShape>,
}

impl Proposer<'_> {
    /// Proposes examples for each part that has no expected value.
    pub fn propose_missing(&self) -> Result<()> {
        self.propose_for(Part::One)?;
        self.propose_for(Part::Two)?;
        Ok(())
    }

    /// Returns whether any examples were added.
    pub fn propose_for(&self, part: Part) -> Result<bool> {
        let mut editor = Editor::open(&self.file)?;
        let examples = editor.examples()?;
        if !self.parts.contains(part)
            || examples.iter().any(|example| example.expected(part).is_some())
        {
            return Ok(false);
        }
        let mut added_any = false;
        for mut proposal in extract::propose(self.page, self.shape.as_ref(), part) {
            // Part 2 reuses the example from part 1, which the user may have deleted.
            if proposal.input.is_none()
                && examples.iter().all(|example| example.expected(Part::One).is_none())
            {
                let first =
                    extract::propose(self.page, self.shape.as_ref(), Part::One).into_iter().next();
                proposal.input = first.and_then(|first| first.input);
            }
            added_any |= editor.add(&proposal)?.is_some();
        }
        if added_any {
            editor.save()?;
        }
        Ok(added_any)
    }

    /// Replaces unedited proposals with candidate `number`, counted from 1.
    pub fn pick(&self, number: usize, part: Option<Part>) -> Result<()> {
        let candidates = extract::candidates(self.page, self.shape.as_ref());
        if !(1..=candidates.len()).contains(&number) {
            bail!("there is no candidate {number}; the page has {}", candidates.len());
        }
        let chosen = &candidates[number - 1];
        let part = part.unwrap_or(chosen.part);
        let proposal =
            extract::propose_from_candidate(self.page, self.shape.as_ref(), part, chosen)
                .context("the cached page has no part 2; try `tinsel read --refresh`")?;

        let mut editor = Editor::open(&self.file)?;
        editor.remove_proposals(|example| {
            // Picking an example for part 2 must not remove the one for part 1.
            let is_replaced = part == Part::One || example.expected(Part::One).is_none();
            is_replaced && self.is_unedited(example, &candidates)
        })?;
        editor.add(&proposal)?;
        editor.save()?;
        self.propose_missing()
    }

    /// Whether an example's input and values still match what the page suggests.
    fn is_unedited(&self, example: &Example, candidates: &[Candidate]) -> bool {
        let input = example.input();
        let Some(candidate) = candidates.iter().find(|candidate| candidate.text == input) else {
            return false;
        };
        for part in Parts::Both.iter() {
            let guess =
                extract::propose_from_candidate(self.page, self.shape.as_ref(), part, candidate)
                    .and_then(|guess| guess.value);
            if example.expected(part).is_some() && example.expected(part) != guess {
                return false;
            }
        }
        true
    }
}

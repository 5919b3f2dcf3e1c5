//! Confirms or removes proposed values, which are expected answers guessed from the puzzle page. A
//! mismatch counts as a failure only once the value is confirmed.

use std::path::Path;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::Example;
use super::editor::Editor;

/// A proposed value that a run has checked.
#[derive(Clone)]
pub struct ProposedValue {
    /// The example's number in that run, counted from 1.
    pub number: usize,
    pub example: Example,
    pub part: Part,
}

/// Matches examples by content, because the user may have edited the file since it was read.
pub fn confirm_passed(file: &Path, passed: &[ProposedValue]) -> Result<()> {
    let mut editor = Editor::open(file)?;
    for ProposedValue { example, part, .. } in passed {
        for (index, other) in editor.examples()?.iter().enumerate() {
            if other.is_same_as(example, *part) {
                editor.confirm(index, *part)?;
            }
        }
    }
    editor.save()
}

/// Removes a proposed value that a correct solution disagrees with. Returns whether it was removed.
pub fn remove_wrong_proposal(
    file: &Path,
    ProposedValue { example, part, .. }: &ProposedValue,
) -> Result<bool> {
    let mut editor = Editor::open(file)?;
    let is_match = |other: &Example| other.is_same_as(example, *part) && other.is_proposed(*part);
    let Some(index) = editor.examples()?.iter().position(is_match) else { return Ok(false) };
    let was_removed = editor.remove_value(index, *part)?;
    editor.save()?;
    Ok(was_removed)
}

pub fn confirm_all(file: &Path) -> Result<()> {
    let mut editor = Editor::open(file)?;
    for index in 0..editor.examples()?.len() {
        for part in Parts::Both.iter() {
            editor.confirm(index, part)?;
        }
    }
    editor.save()
}

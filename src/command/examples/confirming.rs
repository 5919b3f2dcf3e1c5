//! Takes the mark off proposed values, after which they can fail a day.

use std::path::Path;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::Example;
use super::editor::Editor;

/// A proposed value that a day has arrived at.
#[derive(Clone)]
pub struct Passed {
    /// The example's number in that run, counted from 1.
    pub number: usize,
    pub example: Example,
    pub part: Part,
}

/// Goes by content, because the user may have changed the file since its examples were read.
pub fn confirm_passed(file: &Path, passed: &[Passed]) -> Result<()> {
    let mut editor = Editor::open(file)?;
    for Passed { example, part, .. } in passed {
        editor.confirm_as_run(example, *part)?;
    }
    editor.save()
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

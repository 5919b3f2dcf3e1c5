//! Applies the edits to an examples file that the user requests on the command line.

use std::path::Path;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::Params;

use super::Example;
use super::editor::{Editor, Proposal};

pub struct ExampleEdit {
    pub part: Part,
    /// The example's normalised input. The example is added if the file does not have it.
    pub input: Option<String>,
    pub value: Option<String>,
    pub params: Params,
}

impl ExampleEdit {
    pub fn apply(&self, file: &Path) -> Result<()> {
        let mut editor = Editor::open(file)?;
        let examples = editor.examples()?;
        let index = match &self.input {
            Some(input) => match examples.iter().position(|example| example.input() == *input) {
                Some(index) => index,
                None => editor.push_input(input)?,
            },
            None => example_to_edit(&examples, self.part)?,
        };
        if let Some(value) = &self.value {
            editor.set_value(index, self.part, value)?;
        }
        for (name, value) in &self.params {
            editor.set_param(index, name, value)?;
        }
        editor.save()
    }
}

/// Picks the example to edit: the one with a proposed value for `part`, else the one with any value
/// for it, else the only one.
fn example_to_edit(examples: &[Example], part: Part) -> Result<usize> {
    let priority = |example: &Example| example.expected(part).map(|_| example.is_proposed(part));
    let Some(highest) = examples.iter().map(priority).max() else {
        bail!("the day has no example yet; add one with --add FILE or --pick N");
    };
    let matches: Vec<_> =
        (0..examples.len()).filter(|&i| priority(&examples[i]) == highest).collect();
    match matches[..] {
        [index] => Ok(index),
        _ => bail!(
            "{} examples match; choose one with --pick N or --add FILE, or edit the file",
            matches.len()
        ),
    }
}

/// Adds a proposed example, and returns its number, counted from 1.
pub fn add_proposal(
    file: &Path,
    part: Part,
    input: String,
    value: Option<String>,
) -> Result<usize> {
    let mut editor = Editor::open(file)?;
    let added = editor.add(&Proposal { part, input: Some(input.clone()), value })?;
    editor.save()?;
    let existing = editor.examples()?.iter().position(|example| example.input() == input);
    Ok(added.or(existing).unwrap_or_default() + 1)
}

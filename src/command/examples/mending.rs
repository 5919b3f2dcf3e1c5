//! The changes to an examples file that the user asks for by a flag.

use std::path::Path;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::Params;

use super::Example;
use super::editor::{Editor, Proposal};

pub struct Mend {
    pub part: Part,
    /// The normalised input of the example, which is added if the file lacks it.
    pub input: Option<String>,
    pub value: Option<String>,
    pub params: Params,
}

impl Mend {
    pub fn apply(&self, file: &Path) -> Result<()> {
        let mut editor = Editor::open(file)?;
        let examples = editor.examples()?;
        let index = match &self.input {
            Some(input) => match examples.iter().position(|example| example.input() == *input) {
                Some(index) => index,
                None => editor.push(input)?,
            },
            None => the_one_meant(&examples, self.part)?,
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

/// The example with a proposed value for `part`, else the one with any, else the only one.
fn the_one_meant(examples: &[Example], part: Part) -> Result<usize> {
    let claim = |example: &Example| example.expected(part).map(|_| example.is_proposed(part));
    let Some(strongest) = examples.iter().map(claim).max() else {
        bail!("the day has no example yet; add one with --add FILE or --pick N");
    };
    let meant: Vec<_> = (0..examples.len()).filter(|&i| claim(&examples[i]) == strongest).collect();
    match meant[..] {
        [index] => Ok(index),
        _ => bail!(
            "{} examples could be meant. Say which with --pick N or --add FILE, or edit the file",
            meant.len()
        ),
    }
}

/// Adds an example that nothing vouches for yet, and gives its number.
pub fn add_proposal(
    file: &Path,
    part: Part,
    input: String,
    value: Option<String>,
) -> Result<usize> {
    let mut editor = Editor::open(file)?;
    let added = editor.add(&Proposal { part, input: Some(input.clone()), value })?;
    editor.save()?;
    let known = editor.examples()?.iter().position(|example| example.input() == input);
    Ok(added.or(known).unwrap_or_default() + 1)
}

//! Reads and appends to `opponents.toml`, which says how to build and run other people's programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tinsel::internal::{Parts, normalise};

use crate::base::files::{self, shown};
use crate::base::text::{line_number_after, with_line_ends_of};
use crate::base::versioned;
use crate::process::AnswerPattern;
use crate::project::Project;
use crate::project::layout::stays_inside;

pub const FILE: &str = "opponents.toml";

#[derive(Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct OpponentConfig {
    /// Relative to the project root.
    #[serde(rename = "folder")]
    pub dir: PathBuf,
    pub build: Option<String>,
    pub run: Option<OneOrMore>,
    pub input: Option<OneOrMore>,
    /// For each part, a pattern such as `score {}` that finds its answer in the output.
    pub answers: Option<OneOrMore>,
    /// A Rust expression that computes both answers from `text`.
    pub rust: Option<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl OneOrMore {
    pub fn from_list(mut list: Vec<String>) -> Option<Self> {
        if list.len() > 1 { Some(Self::More(list)) } else { list.pop().map(Self::One) }
    }
}

fn to_list(value: &Option<OneOrMore>) -> Vec<String> {
    match value.clone() {
        None => Vec::new(),
        Some(OneOrMore::One(one)) => vec![one],
        Some(OneOrMore::More(list)) => list,
    }
}

pub fn read(project: &Project) -> Result<BTreeMap<String, OpponentConfig>> {
    let path = project.root.join(FILE);
    parse(&path, &files::read_text(&path)?.unwrap_or_default())
}

fn parse(path: &Path, text: &str) -> Result<BTreeMap<String, OpponentConfig>> {
    let entries: BTreeMap<String, OpponentConfig> =
        versioned::parse(path, &normalise(text.to_owned()))?;
    for (name, config) in &entries {
        config.validate().with_context(|| format!("{}, [{name}]", shown(path)))?;
    }
    Ok(entries)
}

/// Appends an entry's TOML to the file, leaving the existing text unchanged. Returns the number of
/// its first line.
pub fn append(project: &Project, entry: &str) -> Result<usize> {
    let path = project.root.join(FILE);
    let old = files::read_text(&path)?.unwrap_or_default();
    let gap = if old.trim().is_empty() {
        ""
    } else if old.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    files::write(&path, old.clone() + &with_line_ends_of(&old, format!("{gap}{entry}")))?;
    Ok(line_number_after((old + gap).as_bytes()))
}

impl OpponentConfig {
    pub fn dir_in(&self, project: &Project) -> Result<PathBuf> {
        match dunce::canonicalize(project.root.join(&self.dir)) {
            Ok(dir) if dir.is_dir() => Ok(dir),
            _ => bail!("there is no folder {}", self.dir.display()),
        }
    }

    pub fn uses_rust(&self) -> bool {
        let mut lines = self.runs().into_iter().chain(self.build.clone());
        lines.any(|line| line.split_whitespace().any(|word| word == "cargo" || word == "rustc"))
    }

    pub fn runs(&self) -> Vec<String> {
        to_list(&self.run)
    }

    pub fn inputs(&self) -> Vec<String> {
        to_list(&self.input)
    }

    pub fn patterns(&self) -> Result<Vec<AnswerPattern>> {
        let patterns = to_list(&self.answers);
        ensure!(
            self.answers.is_none() || (self.runs().len()..=2).contains(&patterns.len()),
            "`answers` needs one pattern for each part"
        );
        Parts::Both
            .iter()
            .zip(patterns)
            .map(|(part, text)| AnswerPattern::new(part, &text))
            .collect()
    }

    pub fn to_toml(&self, name: &str) -> Result<String> {
        let mut file = toml_edit::DocumentMut::new();
        file[name] = toml_edit::ser::to_document(self)?.into_item();
        Ok(file.to_string())
    }

    fn validate(&self) -> Result<()> {
        match (self.runs().as_slice(), &self.rust) {
            ([_] | [_, _], None) => {}
            ([], Some(_))
                if self.build.is_none() && self.input.is_none() && self.answers.is_none() => {}
            (_, Some(_)) => {
                bail!("`rust` cannot be combined with `run`, `build`, `input` or `answers`")
            }
            ([], None) => bail!("an entry needs `run` or `rust`"),
            _ => bail!("`run` must be one command, or one for each of the two parts"),
        }
        ensure!(self.runs().iter().all(|run| !run.trim().is_empty()), "`run` is empty");
        self.patterns()?;
        for input in self.inputs() {
            // Writing the input outside the private copy could overwrite a real file.
            let is_inside = stays_inside(Path::new(&input));
            ensure!(is_inside, "`input` must be a path inside `folder`, but is {input:?}");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_entry_reports_the_cause() {
        for (lines, cause) in [
            ("rnu = 'a'", "line 3: unknown field `rnu`"),
            ("run = 3", "expected a string or a list of strings"),
            ("", "[ann]: an entry needs `run` or `rust`"),
            ("run = ['a', 'b', 'c']", "one for each of the two parts"),
            ("run = 'a'\nrust = 'b'", "`rust` cannot be combined with"),
            ("run = 'a'\ninput = ['in', 'a/../../in']", "inside `folder`"),
            ("run = 'a'\nanswers = ['got']", "needs exactly one {}"),
            ("run = ['a', 'b']\nanswers = '{}'", "one pattern for each part"),
            ("run = 'a'\ninput = '/in'", "inside `folder`"),
        ] {
            let error =
                parse(Path::new(FILE), &format!("[ann]\nfolder = 'a'\n{lines}")).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
    }
}

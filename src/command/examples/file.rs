//! Parses a day's examples file, including the per-day settings at its top.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;
use tinsel::Part;
use tinsel::internal::{Params, normalise};

use crate::base::{files, versioned};
use crate::puzzle::letters::NormalisedAnswer;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    input: String,
    part1: Option<Scalar>,
    part2: Option<Scalar>,
    #[serde(default)]
    params: BTreeMap<String, Scalar>,
    /// The whole example was taken from the page, and is not confirmed.
    #[serde(default)]
    proposed: bool,
    /// Only the value of part 2 was taken from the page, and is not confirmed.
    #[serde(default)]
    part2_proposed: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a number or a string")]
enum Scalar {
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Text(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExamplesFile {
    #[serde(rename = "version")]
    _version: Option<i64>,
    #[serde(default)]
    unchecked: bool,
    timeout: Option<f64>,
    #[serde(default)]
    slow: Vec<String>,
    #[serde(default)]
    example: Vec<Example>,
}

/// Top-level settings, which apply to every command.
#[derive(Default)]
pub struct DaySettings {
    /// Whether to build without overflow checks, for a day that relies on wrapping arithmetic.
    pub is_unchecked: bool,
    /// The time limit per part, unless `--timeout` overrides it.
    pub timeout: Option<Duration>,
    /// The rivals that run on a real input only when they are named.
    pub slow: Vec<String>,
}

impl DaySettings {
    /// Returns the defaults for an invalid file. The error is reported when the examples are read.
    pub fn read(path: &Path) -> Self {
        let Ok(Some(text)) = files::read_text(path) else { return Self::default() };
        let Ok(file) = parse_file(path, &text) else { return Self::default() };
        Self {
            is_unchecked: file.unchecked,
            timeout: file.timeout.map(Duration::from_secs_f64),
            slow: file.slow,
        }
    }
}

impl Scalar {
    fn text(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => number.to_string(),
            Self::Boolean(flag) => flag.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Example {
    pub fn input(&self) -> String {
        normalise(self.input.clone())
    }

    pub fn expected(&self, part: Part) -> Option<String> {
        let value = match part {
            Part::One => self.part1.as_ref()?,
            Part::Two => self.part2.as_ref()?,
        };
        Some(NormalisedAnswer::of(&value.text()).text)
    }

    pub fn is_proposed(&self, part: Part) -> bool {
        self.proposed || (part == Part::Two && self.part2_proposed)
    }

    /// Whether this is a proposal with no expected values, such as `shrink` saves for a panic.
    pub fn is_bare_proposal(&self) -> bool {
        self.proposed
            && self.part1.is_none()
            && self.part2.is_none()
            && !self.input.trim().is_empty()
    }

    pub fn is_same_as(&self, other: &Self, part: Part) -> bool {
        self.input() == other.input()
            && self.params() == other.params()
            && self.expected(part) == other.expected(part)
    }

    pub fn params(&self) -> Params {
        self.params.iter().map(|(name, value)| (name.clone(), value.text())).collect()
    }
}

/// `path` is used only in error messages.
pub fn parse(path: &Path, text: &str) -> Result<Vec<Example>> {
    let examples = parse_file(path, text)?.example;
    for (example, number) in examples.iter().zip(1..) {
        let has_value = example.part1.is_some() || example.part2.is_some();
        if has_value && example.input.trim().is_empty() {
            bail!("{}: the input of example {number} is empty", files::shown(path));
        }
    }
    Ok(examples)
}

fn parse_file(path: &Path, text: &str) -> Result<ExamplesFile> {
    let file: ExamplesFile = versioned::parse(path, &normalise(text.to_owned()))?;
    if file.timeout.is_some_and(|seconds| !(0.001..1e9).contains(&seconds)) {
        bail!("{}: timeout must be a positive number of seconds", files::shown(path));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Example>> {
        parse(Path::new("day.toml"), text)
    }

    #[test]
    fn values_are_numbers_or_strings_and_spaces_are_kept() {
        let text =
            "[[example]]\r\ninput = '''\r\n  a \r\n'''\r\npart2 = 1_000\r\nparams = { n = 6 }";
        let example = &read(text).unwrap()[0];
        assert_eq!(example.input(), "  a \n");
        assert_eq!(example.expected(Part::One), None);
        assert_eq!(example.expected(Part::Two).as_deref(), Some("1000"));
        assert_eq!(example.params(), [("n".to_owned(), "6".to_owned())]);
    }

    #[test]
    fn errors_include_the_line_number() {
        for (line, cause) in [
            ("Part1 = 3", "line 3: unknown field `Part1`"),
            ("part1 = [3]", "line 3: expected a number or a string"),
            ("part1 = 18446744073709551615", "put a large number in quotes"),
            ("part1 = abc", "line 3: "),
        ] {
            let error = read(&format!("[[example]]\ninput = 'x'\n{line}")).unwrap_err().to_string();
            assert!(error.starts_with("day.toml, line 3") && error.contains(cause), "{error}");
        }
        assert!(read("timeout = -1").unwrap_err().to_string().contains("positive number"));
        assert!(read("version = 2\nnew = 1").unwrap_err().to_string().contains("version 2"));
        assert!(read("[[example]]\ninput = ''\npart1 = 0").is_err());
    }
}

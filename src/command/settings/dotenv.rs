//! Reads `.env` one line at a time, because dotenvy stops at a bad line and quotes it,
//! token and all.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::read_settings;
use super::sources::AOC_CLI_VARIABLE;
use crate::base::files::shown;
use crate::base::terminal;

pub struct Dotenv {
    path: PathBuf,
    lines: Vec<Line>,
    /// Why the file could not be read at all.
    unreadable: Option<String>,
}

struct Line {
    number: usize,
    /// In upper case. For a broken line, its first word.
    name: String,
    /// `None` for a broken line.
    value: Option<String>,
}

impl Dotenv {
    pub fn read(path: PathBuf) -> Self {
        // A folder of this name is usually a Python environment.
        let text = if path.is_dir() { Ok(None) } else { read_settings(&path) };
        let unreadable = text.as_ref().err().map(|error| format!("{error:#}"));
        let lines = parse(&text.ok().flatten().unwrap_or_default());
        let dotenv = Self { path, lines, unreadable };
        if let Err(error) = dotenv.ensure_whole() {
            terminal::warn(error);
        }
        dotenv
    }

    /// The last value given to `name` that is not empty, and where it stands.
    pub fn get(&self, name: &str) -> Result<Option<(String, String)>> {
        for line in self.lines.iter().rev().filter(|line| line.name == name) {
            let place = format!("{}, line {}", shown(&self.path), line.number);
            match &line.value {
                None => {
                    bail!("{place}: cannot read {name}. Write {name}='value' or {name}=${{OTHER}}")
                }
                Some(value) if value.trim().is_empty() => {}
                Some(value) => return Ok(Some((value.clone(), place))),
            }
        }
        Ok(None)
    }

    /// The values of all names that start with `prefix`.
    pub fn values_of(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.name.starts_with(prefix))
            .filter_map(|line| line.value.as_deref())
    }

    /// The names that are given a value which is not empty.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_set = |line: &&Line| line.value.as_ref().is_some_and(|text| !text.trim().is_empty());
        self.lines.iter().filter(is_set).map(|line| line.name.as_str())
    }

    /// Fails if any of the file could not be read.
    pub fn ensure_whole(&self) -> Result<()> {
        if let Some(reason) = &self.unreadable {
            bail!("{reason}");
        }
        match self.lines.iter().find(|line| line.value.is_none()) {
            Some(line) => bail!("{}, line {} is not NAME=value", shown(&self.path), line.number),
            None => Ok(()),
        }
    }
}

fn parse(text: &str) -> Vec<Line> {
    let text = tinsel::internal::normalise(text.to_owned());
    let mut lines = Vec::new();
    let mut earlier = String::new();
    let all: Vec<_> = text.lines().map(str::trim).collect();
    let mut passed_until = 0;
    for (&line, number) in all.iter().zip(1..) {
        if line.is_empty() || line.starts_with('#') || number <= passed_until {
            continue;
        }
        let alone = pair_in(line);
        if alone.is_none()
            && let Some(length) = foreign_value_length(&all[number - 1..])
        {
            passed_until = number + length - 1;
            continue;
        }
        let (name, value) = match alone {
            Some((name, mut value)) => {
                earlier += &format!("{line}\n");
                // `$NAME` may refer to an earlier line.
                if line.contains('$')
                    && let Some(Ok((_, full))) = dotenvy::from_read_iter(earlier.as_bytes()).last()
                {
                    value = full;
                }
                (name, Some(value))
            }
            None => {
                let line = line.strip_prefix("export ").unwrap_or(line).trim_start();
                (line.split(['=', ':', ' ', '\t']).next().unwrap_or_default().to_owned(), None)
            }
        };
        lines.push(Line { number, name: name.to_uppercase(), value });
    }
    lines
}

/// `None` also for one of our values with `$A_B`, which dotenvy would read as `${A}_B`.
fn pair_in(line: &str) -> Option<(String, String)> {
    let (name, value) = dotenvy::from_read_iter(line.as_bytes()).next()?.ok()?;
    let is_cut_short = |rest: &str| rest.trim_start_matches(char::is_alphanumeric).starts_with('_');
    let is_misread = !value.contains('$') && line.split('$').skip(1).any(is_cut_short);
    (!(is_ours(&name) && is_misread)).then_some((name, value))
}

/// How many of `lines` a quoted value of some other program takes, if one starts there.
fn foreign_value_length(lines: &[&str]) -> Option<usize> {
    let foreign = lines.iter().take(200).take_while(|line| !is_ours(line)).count();
    (2..=foreign).find(|&length| {
        lines[length - 1].contains(['"', '\'']) && pair_in(&lines[..length].join("\n")).is_some()
    })
}

fn is_ours(text: &str) -> bool {
    let text = text.to_uppercase();
    text.contains("AOC_") || text.contains(AOC_CLI_VARIABLE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::jumbles;

    fn token_in(text: &str) -> Result<Option<String>> {
        let dotenv = Dotenv { path: ".env".into(), lines: parse(text), unreadable: None };
        Ok(dotenv.get("AOC_SESSION")?.map(|(value, _)| value))
    }

    #[test]
    fn ordinary_forms_give_the_token() {
        for text in [
            "AOC_SESSION=abc ",
            "export aoc_session = 'abc' # mine\r\n",
            "AOC_SESSION=old\rAOC_SESSION=abc\rAOC_SESSION=\r",
            "KEPT_HERE=abc\nAOC_SESSION=${KEPT_HERE}",
        ] {
            assert_eq!(token_in(text).unwrap().as_deref(), Some("abc"), "{text:?}");
        }
    }

    #[test]
    fn a_broken_token_line_is_named_and_not_quoted() {
        for line in [
            "AOC_SESSION='abc",
            "AOC_SESSION: abc",
            "export AOC_SESSION=abc def",
            "AOC_SESSION=$abc_TOKEN",
        ] {
            let error = token_in(&format!("# mine\n{line}")).unwrap_err().to_string();
            assert!(error.starts_with(".env, line 2:") && !error.contains("abc"), "{error}");
        }
    }

    #[test]
    fn another_programs_long_value_is_not_broken() {
        let lines = parse("KEY=\"one\ntwo three\"\nAOC_YEAR=2020");
        assert_eq!(
            lines.iter().map(|line| (line.number, line.value.is_some())).collect::<Vec<_>>(),
            [(3, true)]
        );
    }

    #[test]
    fn no_other_line_hides_the_token() {
        for junk in jumbles(&["X", "=", "'", "\"", "\\", " ", "#", "$", "{", "é", "\n"], 8) {
            let token = token_in(&format!("{junk}\nAOC_SESSION=abc\n{junk}")).unwrap();
            assert_eq!(token.as_deref(), Some("abc"), "{junk:?}");
        }
    }
}

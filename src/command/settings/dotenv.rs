//! Reads `.env` one line at a time, because dotenvy stops at a bad line and quotes it,
//! token and all.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::sources::AOC_CLI_VARIABLE;
use super::{Found, read_settings};
use crate::base::files::shown;
use crate::base::terminal;

/// The most lines that another program's quoted value is expected to take.
const LONGEST_FOREIGN_VALUE: usize = 200;

pub struct Dotenv {
    path: PathBuf,
    lines: Vec<DotenvLine>,
    /// Why the file could not be read at all.
    unreadable: Option<String>,
}

struct DotenvLine {
    number: usize,
    /// The name in upper case. The first word of a broken line counts as its name.
    name: String,
    /// `None` for a broken line.
    value: Option<String>,
}

/// A `NAME=value` that dotenvy could read.
struct Assignment {
    name: String,
    value: String,
}

impl Dotenv {
    pub fn read(path: PathBuf) -> Self {
        let mut dotenv = Self { path, lines: Vec::new(), unreadable: None };
        // A folder of this name is usually a Python environment.
        if dotenv.path.is_dir() {
            return dotenv;
        }
        match read_settings(&dotenv.path) {
            Ok(text) => dotenv.lines = parse(&text.unwrap_or_default()),
            Err(error) => dotenv.unreadable = Some(format!("{error:#}")),
        }
        if let Err(error) = dotenv.ensure_whole() {
            terminal::warn(error);
        }
        dotenv
    }

    /// The last value given to `name` that is not empty, and where it stands.
    pub fn get(&self, name: &str) -> Result<Option<Found>> {
        for line in self.lines.iter().rev() {
            if line.name != name {
                continue;
            }
            let place = format!("{}, line {}", shown(&self.path), line.number);
            let Some(value) = &line.value else {
                bail!("{place}: cannot read {name}. Write {name}='value' or {name}=${{OTHER}}");
            };
            if !value.trim().is_empty() {
                return Ok(Some(Found { text: value.clone(), place }));
            }
        }
        Ok(None)
    }

    /// The values of all names that start with `prefix`.
    pub fn values_of(&self, prefix: &str) -> Vec<String> {
        let mut values = Vec::new();
        for line in &self.lines {
            if line.name.starts_with(prefix)
                && let Some(value) = &line.value
            {
                values.push(value.clone());
            }
        }
        values
    }

    /// The names that are given a value which is not empty.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for line in &self.lines {
            if let Some(value) = &line.value
                && !value.trim().is_empty()
            {
                names.push(line.name.as_str());
            }
        }
        names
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

fn parse(text: &str) -> Vec<DotenvLine> {
    let text = tinsel::internal::normalise(text.to_owned());
    let all: Vec<_> = text.lines().map(str::trim).collect();
    let mut lines = Vec::new();
    let mut good_so_far = String::new();
    let mut index = 0;
    while index < all.len() {
        let line = all[index];
        let number = index + 1;
        let mut lines_taken = 1;
        if line.is_empty() || line.starts_with('#') {
            // There is nothing to read in this line.
        } else if let Some(Assignment { name, mut value }) = assignment_in(line) {
            good_so_far += &format!("{line}\n");
            // `$NAME` may refer to an earlier line.
            if line.contains('$')
                && let Some(expanded) = last_value_in(&good_so_far)
            {
                value = expanded;
            }
            lines.push(DotenvLine { number, name: name.to_uppercase(), value: Some(value) });
        } else if let Some(length) = foreign_value_length(&all[index..]) {
            lines_taken = length;
        } else {
            lines.push(DotenvLine { number, name: first_word(line).to_uppercase(), value: None });
        }
        index += lines_taken;
    }
    lines
}

fn assignment_in(text: &str) -> Option<Assignment> {
    let (name, value) = dotenvy::from_read_iter(text.as_bytes()).next()?.ok()?;
    // dotenvy reads `$A_B` as `${A}_B`. For tinsel's own settings, no value beats a wrong value.
    let was_expanded = !value.contains('$');
    if is_ours(&name) && was_expanded && refers_to_a_name_with_underscore(text) {
        return None;
    }
    Some(Assignment { name, value })
}

fn refers_to_a_name_with_underscore(text: &str) -> bool {
    let mut references = text.split('$').skip(1);
    references.any(|rest| rest.trim_start_matches(char::is_alphanumeric).starts_with('_'))
}

fn last_value_in(text: &str) -> Option<String> {
    let (_, value) = dotenvy::from_read_iter(text.as_bytes()).last()?.ok()?;
    Some(value)
}

fn first_word(line: &str) -> &str {
    let line = line.strip_prefix("export ").unwrap_or(line).trim_start();
    line.split(['=', ':', ' ', '\t']).next().unwrap_or_default()
}

/// How many of `lines` a quoted value of some other program takes, if such a value starts there.
fn foreign_value_length(lines: &[&str]) -> Option<usize> {
    for (index, line) in lines.iter().enumerate().take(LONGEST_FOREIGN_VALUE) {
        if is_ours(line) {
            return None;
        }
        let may_close_the_quote = index > 0 && line.contains(['"', '\'']);
        if may_close_the_quote && assignment_in(&lines[..=index].join("\n")).is_some() {
            return Some(index + 1);
        }
    }
    None
}

/// Whether the text mentions one of the variables that tinsel reads.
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
        Ok(dotenv.get("AOC_SESSION")?.map(|found| found.text))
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
        assert_eq!(lines.len(), 1);
        assert_eq!(lines[0].number, 3);
        assert!(lines[0].value.is_some());
    }

    #[test]
    fn no_other_line_hides_the_token() {
        for junk in jumbles(&["X", "=", "'", "\"", "\\", " ", "#", "$", "{", "é", "\n"], 8) {
            let token = token_in(&format!("{junk}\nAOC_SESSION=abc\n{junk}")).unwrap();
            assert_eq!(token.as_deref(), Some("abc"), "{junk:?}");
        }
    }
}

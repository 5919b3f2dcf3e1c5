//! Parses `.env`. Each line goes to dotenvy separately, because dotenvy stops at the first bad line
//! and quotes it in the error, which could leak a token.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::token_sources::AOC_CLI_VARIABLE;
use super::{RawSetting, read_settings_file};
use crate::base::files::shown;
use crate::base::terminal;

/// The line limit for a multi-line quoted value that belongs to another program.
const MAX_MULTILINE_VALUE_LINES: usize = 200;

pub struct Dotenv {
    path: PathBuf,
    lines: Vec<DotenvLine>,
    /// Why the file could not be read at all.
    read_error: Option<String>,
}

struct DotenvLine {
    number: usize,
    /// The name in upper case. For a malformed line, this is its first word.
    name: String,
    /// `None` for a malformed line.
    value: Option<String>,
}

impl Dotenv {
    pub fn read(path: PathBuf) -> Self {
        let mut dotenv = Self { path, lines: Vec::new(), read_error: None };
        // A directory named `.env` is usually a Python virtual environment.
        if dotenv.path.is_dir() {
            return dotenv;
        }
        match read_settings_file(&dotenv.path) {
            Ok(text) => dotenv.lines = parse(&text.unwrap_or_default()),
            Err(error) => dotenv.read_error = Some(format!("{error:#}")),
        }
        if let Err(error) = dotenv.ensure_fully_parsed() {
            terminal::warn(error);
        }
        dotenv
    }

    /// Returns the last non-empty value of `name`.
    pub fn get(&self, name: &str) -> Result<Option<RawSetting>> {
        for line in self.lines.iter().rev() {
            if line.name != name {
                continue;
            }
            let place = format!("{}, line {}", shown(&self.path), line.number);
            let Some(value) = &line.value else {
                bail!("{place}: cannot read {name}. Write {name}='value' or {name}=${{OTHER}}");
            };
            if !value.trim().is_empty() {
                return Ok(Some(RawSetting { text: value.clone(), place }));
            }
        }
        Ok(None)
    }

    /// Returns each name and its value, if that is not empty.
    pub fn assignments(&self) -> Vec<(&str, &str)> {
        let mut assignments = Vec::new();
        for line in &self.lines {
            if let Some(value) = &line.value
                && !value.trim().is_empty()
            {
                assignments.push((line.name.as_str(), value.as_str()));
            }
        }
        assignments
    }

    pub fn ensure_fully_parsed(&self) -> Result<()> {
        if let Some(reason) = &self.read_error {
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
    let raw_lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut lines = Vec::new();
    let mut valid_lines = String::new();
    let mut index = 0;
    while index < raw_lines.len() {
        let line = raw_lines[index];
        let number = index + 1;
        let mut consumed = 1;
        if line.is_empty() || line.starts_with('#') {
            // Skip blank lines and comments.
        } else if let Some((name, mut value)) = parse_assignment(line) {
            valid_lines += &format!("{line}\n");
            // `$NAME` may refer to an earlier line.
            if line.contains('$')
                && let Some(expanded) = last_value_in(&valid_lines)
            {
                value = expanded;
            }
            lines.push(DotenvLine { number, name: name.to_uppercase(), value: Some(value) });
        } else if let Some(length) = multiline_value_length(&raw_lines[index..]) {
            consumed = length;
        } else {
            lines.push(DotenvLine { number, name: first_word(line).to_uppercase(), value: None });
        }
        index += consumed;
    }
    lines
}

/// Returns the name and the value.
fn parse_assignment(text: &str) -> Option<(String, String)> {
    let (name, value) = dotenvy::from_read_iter(text.as_bytes()).next()?.ok()?;
    // dotenvy misreads `$A_B` as `${A}_B`, so reject that in tinsel's own settings.
    let was_expanded = !value.contains('$');
    if mentions_tinsel_variable(&name) && was_expanded && refers_to_a_name_with_underscore(text) {
        return None;
    }
    Some((name, value))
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

/// If another program's multi-line quoted value starts at `lines[0]`, returns its line count.
fn multiline_value_length(lines: &[&str]) -> Option<usize> {
    for (index, line) in lines.iter().enumerate().take(MAX_MULTILINE_VALUE_LINES) {
        if mentions_tinsel_variable(line) {
            return None;
        }
        let may_close_the_quote = index > 0 && line.contains(['"', '\'']);
        if may_close_the_quote && parse_assignment(&lines[..=index].join("\n")).is_some() {
            return Some(index + 1);
        }
    }
    None
}

fn mentions_tinsel_variable(text: &str) -> bool {
    let text = text.to_uppercase();
    text.contains("AOC_") || text.contains(AOC_CLI_VARIABLE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::random_strings;

    fn token_in(text: &str) -> Result<Option<String>> {
        let dotenv = Dotenv { path: ".env".into(), lines: parse(text), read_error: None };
        Ok(dotenv.get("AOC_SESSION")?.map(|found| found.text))
    }

    #[test]
    fn reads_the_token_in_common_syntaxes() {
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
    fn a_malformed_token_line_is_reported_without_its_text() {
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
    fn skips_another_programs_multiline_value() {
        let lines = parse("KEY=\"one\ntwo three\"\nAOC_YEAR=2020");
        assert_eq!(lines.len(), 1);
        assert_eq!(lines[0].number, 3);
        assert!(lines[0].value.is_some());
    }

    #[test]
    fn no_other_line_hides_the_token() {
        for junk in random_strings(&["X", "=", "'", "\"", "\\", " ", "#", "$", "{", "é", "\n"], 8)
        {
            let token = token_in(&format!("{junk}\nAOC_SESSION=abc\n{junk}")).unwrap();
            assert_eq!(token.as_deref(), Some("abc"), "{junk:?}");
        }
    }
}

//! Finds the session token in the environment, `.env` and token files, in order of precedence.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Document, Item};

use super::{Account, RawSetting, Settings, Token, env_var, read_settings_file, user_dirs};
use crate::base::files::{self, shown};

/// Longer variable names are never printed, because a token may have been pasted into them.
const MAX_NAME_LEN: usize = 32;

pub const TOKEN_VARIABLE: &str = "AOC_SESSION";
pub const AOC_CLI_VARIABLE: &str = "ADVENT_OF_CODE_SESSION";

#[derive(Clone)]
pub struct Credentials {
    pub token: Token,
    pub source: String,
    /// Lower-precedence sources that contain a different token.
    pub hidden: Vec<String>,
}

/// The result of checking one source. The text has not been validated as a token yet.
type Lookup = Result<Option<RawSetting>>;

enum FileFormat {
    WholeFile,
    FirstWord,
    /// A TOML file, with the token under the key `session`.
    Toml,
}

impl Settings {
    /// Returns the account's token, or `None` if none is set. An unreadable token is an error.
    pub fn credentials(&self) -> Result<Option<Credentials>> {
        let mut chosen: Option<Credentials> = None;
        for lookup in self.check_all_sources() {
            let candidate = credentials_from(lookup);
            match &mut chosen {
                None => chosen = candidate?,
                // Once a token is chosen, errors in lower-precedence sources are ignored.
                Some(chosen) => {
                    if let Ok(Some(other)) = candidate
                        && other.token != chosen.token
                    {
                        chosen.hidden.push(other.source);
                    }
                }
            }
        }
        if chosen.is_none() {
            self.dotenv
                .ensure_fully_parsed()
                .context("found no session token, but part of .env could not be read")?;
        }
        Ok(chosen)
    }

    pub fn how_to_set_a_token(&self) -> String {
        let flag = self.account.flag();
        let variable = self.token_variable();
        let advice =
            format!("run `tinsel login{flag}`, or set {variable} in .env (see .env.example)");
        let misnamed = self.misnamed_variables(&variable);
        if misnamed.is_empty() {
            return advice;
        }
        format!("{advice}.\nFound {}, but the name must be {variable}", misnamed.join(" and "))
    }

    pub fn save_token(&self, token: &Token) -> Result<PathBuf> {
        let path = token_path(&self.account).context("cannot find a config folder; set HOME")?;
        files::write_private(&path, &format!("{}\n", token.reveal()))?;
        Ok(path)
    }

    /// Returns `AOC_SESSION` for the default account, and `AOC_SESSION_NAME` otherwise.
    fn token_variable(&self) -> String {
        self.account.file_stem(TOKEN_VARIABLE).replace(['.', '-'], "_").to_uppercase()
    }

    fn check_all_sources(&self) -> Vec<Lookup> {
        let variable = self.token_variable();
        let mut lookups = vec![read_variable(&variable), self.read_dotenv(&variable)];
        if let Some(path) = token_path(&self.account) {
            lookups.push(read_token_file(&path, FileFormat::WholeFile));
        }
        // Other tools' tokens apply only to the default account.
        if self.account.name().is_some() {
            return lookups;
        }
        lookups.push(read_variable(AOC_CLI_VARIABLE));
        lookups.push(self.read_dotenv(AOC_CLI_VARIABLE));
        lookups.extend(read_other_tools_files());
        lookups
    }

    fn read_dotenv(&self, name: &str) -> Lookup {
        let Some(RawSetting { text, place }) = self.dotenv.get(name)? else { return Ok(None) };
        Ok(Some(RawSetting { text, place: format!("{name} in {place}") }))
    }

    /// Lists the variables that may have been meant as `wanted`. Never includes their values.
    fn misnamed_variables(&self, wanted: &str) -> Vec<String> {
        let mut misnamed = Vec::new();
        for (name, _) in env::vars_os() {
            let name = name.to_string_lossy();
            if is_misnamed(&name, wanted) && env_var(&name).is_some() {
                misnamed.push(format!("{name} in the environment"));
            }
        }
        for (name, _) in self.dotenv.assignments() {
            if is_misnamed(name, wanted) || is_generic_token_name(name) {
                misnamed.push(format!("{name} in .env"));
            }
        }
        misnamed.sort();
        misnamed.dedup();
        misnamed
    }
}

/// Returns the tokens saved by `login` for any account, and by other tools.
pub fn saved_tokens() -> Vec<String> {
    let mut lookups = read_other_tools_files();
    if let Some(config) = user_dirs::config() {
        for (name, path) in files::list(&config.join("tinsel")) {
            if name.starts_with("session") {
                lookups.push(read_token_file(&path, FileFormat::WholeFile));
            }
        }
    }
    lookups.into_iter().flatten().flatten().map(|found| found.text).collect()
}

fn read_other_tools_files() -> Vec<Lookup> {
    let mut lookups = Vec::new();
    for (dir, name, format) in [
        (user_dirs::home(), ".adventofcode.session", FileFormat::WholeFile),
        (user_dirs::config(), "adventofcode.session", FileFormat::WholeFile),
        (user_dirs::aocd(), "token", FileFormat::FirstWord),
        (user_dirs::cargo_aoc(), "credentials.toml", FileFormat::Toml),
    ] {
        if let Some(dir) = dir {
            lookups.push(read_token_file(&dir.join(name), format));
        }
    }
    lookups
}

fn credentials_from(lookup: Lookup) -> Result<Option<Credentials>> {
    let Some(RawSetting { text, place }) = lookup? else { return Ok(None) };
    match Token::parse(&text).with_context(|| format!("cannot use {place}"))? {
        Some(token) => Ok(Some(Credentials { token, source: place, hidden: Vec::new() })),
        None => Ok(None),
    }
}

/// Returns the file where `tinsel login` saves the account's token.
fn token_path(account: &Account) -> Option<PathBuf> {
    Some(user_dirs::config()?.join("tinsel").join(account.file_stem("session")))
}

fn read_variable(name: &str) -> Lookup {
    let Some(text) = env_var(name) else { return Ok(None) };
    Ok(Some(RawSetting { text, place: format!("{name} in the environment") }))
}

fn read_token_file(path: &Path, format: FileFormat) -> Lookup {
    let Some(content) = read_settings_file(path)? else { return Ok(None) };
    let text = match format {
        FileFormat::WholeFile => content,
        FileFormat::FirstWord => content.split_whitespace().next().unwrap_or_default().to_owned(),
        FileFormat::Toml => {
            session_key(&content).with_context(|| format!("cannot use {}", shown(path)))?
        }
    };
    Ok(Some(RawSetting { text, place: format!("the file {}", shown(path)) }))
}

fn session_key(toml: &str) -> Result<String> {
    // Discard the parser's error, which would quote the line and so leak the token.
    let document = Document::parse(toml).ok().context("the file is not valid TOML")?;
    let session = document.get("session").and_then(Item::as_str);
    Ok(session.unwrap_or_default().to_owned())
}

fn is_misnamed(name: &str, wanted: &str) -> bool {
    let is_supported = [wanted, TOKEN_VARIABLE, AOC_CLI_VARIABLE].contains(&name);
    !is_supported && suggests_a_token(name)
}

/// These names suggest a token only in `.env`. In the environment they belong to other programs.
fn is_generic_token_name(name: &str) -> bool {
    matches!(name.to_uppercase().as_str(), "SESSION" | "SESSIONID" | "TOKEN" | "COOKIE")
}

fn suggests_a_token(name: &str) -> bool {
    let name = name.to_uppercase();
    let is_about_the_site = name.starts_with("AOC") || name.starts_with("ADVENT");
    let is_about_a_token = ["SESSION", "TOKEN", "COOKIE"].iter().any(|word| name.contains(word));
    let is_common =
        matches!(name.as_str(), "SESSION_COOKIE" | "SESSION_TOKEN" | "SESSION_ID" | "SESSION_KEY");
    is_common || (is_about_the_site && is_about_a_token && name.len() <= MAX_NAME_LEN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_misnamed_token_variables() {
        for name in ["SESSION_ID", "session_key", "AOC_TOKEN", "ADVENT_COOKIE"] {
            assert!(is_misnamed(name, TOKEN_VARIABLE), "{name}");
        }
        for name in [TOKEN_VARIABLE, "XDG_SESSION_ID", "GITHUB_TOKEN", "AOC_YEAR"] {
            assert!(!is_misnamed(name, TOKEN_VARIABLE), "{name}");
        }
    }
}

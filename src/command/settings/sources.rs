//! Where a token may be, in the order in which those places are tried.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Document, Item};

use super::{Account, Found, Settings, Token, from_environment, read_settings, user_dirs};
use crate::base::files;
use crate::base::files::shown;

/// A longer name could have a token pasted into it.
const LONGEST_NAME: usize = 32;

pub const VARIABLE: &str = "AOC_SESSION";
pub const AOC_CLI_VARIABLE: &str = "ADVENT_OF_CODE_SESSION";

/// A token, with what a message needs to say about it.
#[derive(Clone)]
pub struct Credentials {
    pub token: Token,
    pub source: String,
    /// Places further down the order that hold a different token.
    pub hidden: Vec<String>,
}

/// The result of looking in one place. The text that was found may or may not be a token.
type Lookup = Result<Option<Found>>;

/// How a file holds its token.
enum Format {
    WholeFile,
    FirstWord,
    /// A TOML file, with the token under the key `session`.
    Toml,
}

impl Settings {
    /// The account's token. `None` means that there is no token at all. An unreadable
    /// one is an error.
    pub fn credentials(&self) -> Result<Option<Credentials>> {
        let mut chosen: Option<Credentials> = None;
        for lookup in self.look_everywhere() {
            let candidate = credentials_from(lookup);
            match &mut chosen {
                None => chosen = candidate?,
                // Once a token is chosen, a fault in a later place does not matter.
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
                .ensure_whole()
                .context("found no token, but one may be where .env is broken")?;
        }
        Ok(chosen)
    }

    pub fn how_to_set_a_token(&self) -> String {
        let flag = self.account.flag();
        let variable = self.token_variable();
        let advice =
            format!("run `tinsel login{flag}`, or set {variable} in .env (see .env.example)");
        let misses = self.near_misses(&variable);
        if misses.is_empty() {
            return advice;
        }
        format!("{advice}.\nFound {}, but the name must be {variable}", misses.join(" and "))
    }

    pub fn save_token(&self, token: &Token) -> Result<PathBuf> {
        let path = saved_token(&self.account).context("cannot find a config folder; set HOME")?;
        files::write_private(&path, &format!("{}\n", token.reveal()))?;
        Ok(path)
    }

    /// `AOC_SESSION` for the default account, and `AOC_SESSION_NAME` for another account.
    fn token_variable(&self) -> String {
        self.account.file_stem(VARIABLE).replace(['.', '-'], "_").to_uppercase()
    }

    fn look_everywhere(&self) -> Vec<Lookup> {
        let variable = self.token_variable();
        let mut lookups = vec![in_variable(&variable), self.in_dotenv(&variable)];
        if let Some(path) = saved_token(&self.account) {
            lookups.push(in_file(&path, Format::WholeFile));
        }
        // The tokens of other tools count only for the default account.
        if self.account.name().is_some() {
            return lookups;
        }
        lookups.push(in_variable(AOC_CLI_VARIABLE));
        lookups.push(self.in_dotenv(AOC_CLI_VARIABLE));
        lookups.extend(in_files_of_other_tools());
        lookups
    }

    fn in_dotenv(&self, name: &str) -> Lookup {
        let Some(Found { text, place }) = self.dotenv.get(name)? else { return Ok(None) };
        Ok(Some(Found { text, place: format!("{name} in {place}") }))
    }

    /// The name and place of each variable that may be meant for `wanted`. No value is given out.
    pub(super) fn near_misses(&self, wanted: &str) -> Vec<String> {
        let mut misses = Vec::new();
        for (name, _) in env::vars_os() {
            let name = name.to_string_lossy();
            if is_near_miss(&name, wanted) && from_environment(&name).is_some() {
                misses.push(format!("{name} in the environment"));
            }
        }
        for name in self.dotenv.names() {
            if is_near_miss(name, wanted) || is_bare_name(name) {
                misses.push(format!("{name} in .env"));
            }
        }
        misses.sort();
        misses.dedup();
        misses
    }
}

/// What `login` has saved for any account, and what other tools have saved.
pub fn saved_tokens() -> Vec<String> {
    let mut lookups = in_files_of_other_tools();
    if let Some(config) = user_dirs::config() {
        for (name, path) in files::list(&config.join("tinsel")) {
            if name.starts_with("session") {
                lookups.push(in_file(&path, Format::WholeFile));
            }
        }
    }
    lookups.into_iter().flatten().flatten().map(|found| found.text).collect()
}

fn in_files_of_other_tools() -> Vec<Lookup> {
    let mut lookups = Vec::new();
    for (dir, name, format) in [
        (user_dirs::home(), ".adventofcode.session", Format::WholeFile),
        (user_dirs::config(), "adventofcode.session", Format::WholeFile),
        (user_dirs::aocd(), "token", Format::FirstWord),
        (user_dirs::cargo_aoc(), "credentials.toml", Format::Toml),
    ] {
        if let Some(dir) = dir {
            lookups.push(in_file(&dir.join(name), format));
        }
    }
    lookups
}

fn credentials_from(lookup: Lookup) -> Result<Option<Credentials>> {
    let Some(Found { text, place }) = lookup? else { return Ok(None) };
    match Token::parse(&text).with_context(|| format!("cannot use {place}"))? {
        Some(token) => Ok(Some(Credentials { token, source: place, hidden: Vec::new() })),
        None => Ok(None),
    }
}

/// The file in which `tinsel login` saves the account's token.
fn saved_token(account: &Account) -> Option<PathBuf> {
    Some(user_dirs::config()?.join("tinsel").join(account.file_stem("session")))
}

fn in_variable(name: &str) -> Lookup {
    let Some(text) = from_environment(name) else { return Ok(None) };
    Ok(Some(Found { text, place: format!("{name} in the environment") }))
}

fn in_file(path: &Path, format: Format) -> Lookup {
    let Some(content) = read_settings(path)? else { return Ok(None) };
    let text = match format {
        Format::WholeFile => content,
        Format::FirstWord => content.split_whitespace().next().unwrap_or_default().to_owned(),
        Format::Toml => {
            session_key(&content).with_context(|| format!("cannot use {}", shown(path)))?
        }
    };
    Ok(Some(Found { text, place: format!("the file {}", shown(path)) }))
}

fn session_key(toml: &str) -> Result<String> {
    // The parser's own error would quote the line.
    let document = Document::parse(toml).ok().context("it is not valid TOML")?;
    let session = document.get("session").and_then(Item::as_str);
    Ok(session.unwrap_or_default().to_owned())
}

fn is_near_miss(name: &str, wanted: &str) -> bool {
    let is_read = [wanted, VARIABLE, AOC_CLI_VARIABLE].contains(&name);
    !is_read && suggests_a_token(name)
}

/// In the environment these names belong to other programs, but in `.env` they do not.
fn is_bare_name(name: &str) -> bool {
    matches!(name.to_uppercase().as_str(), "SESSION" | "SESSIONID" | "TOKEN" | "COOKIE")
}

fn suggests_a_token(name: &str) -> bool {
    let name = name.to_uppercase();
    let is_about_the_site = name.starts_with("AOC") || name.starts_with("ADVENT");
    let is_about_a_token = ["SESSION", "TOKEN", "COOKIE"].iter().any(|word| name.contains(word));
    let is_common =
        matches!(name.as_str(), "SESSION_COOKIE" | "SESSION_TOKEN" | "SESSION_ID" | "SESSION_KEY");
    is_common || (is_about_the_site && is_about_a_token && name.len() <= LONGEST_NAME)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_near_miss_if_it_suggests_the_sites_token_and_is_not_read() {
        for name in ["SESSION_ID", "session_key", "AOC_TOKEN", "ADVENT_COOKIE"] {
            assert!(is_near_miss(name, VARIABLE), "{name}");
        }
        for name in [VARIABLE, "XDG_SESSION_ID", "GITHUB_TOKEN", "AOC_YEAR"] {
            assert!(!is_near_miss(name, VARIABLE), "{name}");
        }
    }
}

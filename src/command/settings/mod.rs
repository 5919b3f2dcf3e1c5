//! Reads the environment, `.env` and token files, and hides tokens from child processes.

mod account;
mod dotenv;
mod endpoint;
mod token;
mod token_sources;
mod user_dirs;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

pub use account::Account;
use dotenv::Dotenv;
pub use endpoint::{SITE_URL, test_server};
pub use token::Token;
pub use token_sources::Credentials;
use token_sources::{AOC_CLI_VARIABLE, TOKEN_VARIABLE};

use crate::base::files;
use crate::base::text::decode_lossy;

/// The tokens in `.env` and in token files, kept so that copies can be hidden from child processes.
static TOKENS_IN_FILES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Settings {
    dotenv: Dotenv,
    pub account: Account,
}

struct RawSetting {
    text: String,
    /// Where it was found, for use in messages, such as `.env, line 3`.
    place: String,
}

impl Settings {
    /// Reads the `.env` in `dir`, without changing this process's environment.
    pub fn load(dir: &Path, account: Account) -> Self {
        let dotenv = Dotenv::read(dir.join(".env"));
        let mut tokens = token_sources::saved_tokens();
        for (name, value) in dotenv.assignments() {
            if name.starts_with(TOKEN_VARIABLE) || name.starts_with(AOC_CLI_VARIABLE) {
                tokens.push(value.to_owned());
            }
        }
        *TOKENS_IN_FILES.lock().unwrap() = tokens;
        Self { dotenv, account }
    }

    /// Reads a setting from the environment, or else `.env`. `expected` describes a valid value.
    pub fn get<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let found = match env_var(name) {
            Some(text) => Some(RawSetting { text, place: "the environment".to_owned() }),
            None => self.dotenv.get(name)?,
        };
        let Some(RawSetting { text, place }) = found else { return Ok(None) };
        match text.trim().parse() {
            Ok(value) => Ok(Some(value)),
            Err(_) => bail!("{name} in {place} must be {expected}"),
        }
    }
}

fn read_settings_file(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = files::read_bytes(path, files::TEXT_LIMIT)? else { return Ok(None) };
    let text =
        decode_lossy(&bytes).with_context(|| format!("cannot read {}", files::shown(path)))?;
    Ok(Some(text))
}

/// Reads an environment variable, treating a blank one as unset.
pub fn env_var(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    if value.trim().is_empty() { None } else { Some(value) }
}

pub fn cache_dir() -> Result<PathBuf> {
    Ok(user_dirs::cache().context("cannot find a cache folder; set HOME")?.join("tinsel"))
}

/// Removes the token variables, and any other variable that contains a token, from a child's
/// environment. This includes variables already set on `command`.
pub fn without_secrets(command: &mut Command) -> &mut Command {
    let mut variables: Vec<_> = env::vars_os().collect();
    for (name, value) in command.get_envs() {
        if let Some(value) = value {
            variables.push((name.to_owned(), value.to_owned()));
        }
    }
    let tokens = known_tokens(&variables);
    for (name, value) in variables {
        let value = value.to_string_lossy();
        if is_token_variable(&name)
            || contains_token_pattern(&value)
            || tokens.iter().any(|token| token.occurs_in(&value))
        {
            command.env_remove(name);
        }
    }
    command
}

/// Whether `bytes` contain one of the user's tokens, or anything in the site's token format.
pub fn contains_session_token(bytes: &[u8]) -> bool {
    // Dropping NUL bytes makes ASCII text in UTF-16 searchable too.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let variables: Vec<_> = env::vars_os().collect();
    contains_token_pattern(&text)
        || known_tokens(&variables).iter().any(|token| token.occurs_in(&text))
}

fn contains_token_pattern(text: &str) -> bool {
    text.split(TOKEN_PREFIX).skip(1).any(|rest| {
        rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= MIN_DIGITS_AFTER_PREFIX
    })
}

/// The site's tokens start with `Salted__` in hex, and have at least 96 digits.
const TOKEN_PREFIX: &str = "53616c7465645f5f";
const MIN_DIGITS_AFTER_PREFIX: usize = 80;

/// Returns the tokens of all accounts, from files and from `variables`.
fn known_tokens(variables: &[(OsString, OsString)]) -> Vec<Token> {
    let mut texts = TOKENS_IN_FILES.lock().unwrap().clone();
    for (name, value) in variables {
        if is_token_variable(name) {
            texts.push(value.to_string_lossy().into_owned());
        }
    }
    let mut tokens = Vec::new();
    for text in texts {
        if let Ok(Some(token)) = Token::parse(&text) {
            tokens.push(token);
        }
    }
    tokens
}

fn is_token_variable(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    name.starts_with(TOKEN_VARIABLE) || name == AOC_CLI_VARIABLE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_that_was_set_on_the_command_is_removed_with_its_copies() {
        let mut command = Command::new("day");
        command.envs([("AOC_SESSION", "5EC7E70"), ("COPY", "session=5EC7E70"), ("STEPS", "6")]);
        let variables = without_secrets(&mut command).get_envs();
        let kept: Vec<_> = variables.filter_map(|(name, value)| value.and(Some(name))).collect();
        assert_eq!(kept, ["STEPS"]);
    }
}

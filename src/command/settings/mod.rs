//! What the user has set, in the environment, in `.env` and in token files.

mod account;
mod dotenv;
mod endpoint;
mod sources;
mod token;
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
pub use sources::Credentials;
pub use token::Token;

use crate::base::files;
use crate::base::text::decode_lossy;

/// The tokens in `.env` and in token files. Any variable may hold a copy, which a child process
/// must not inherit.
static TOKENS_IN_FILES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Settings {
    dotenv: Dotenv,
    pub account: Account,
}

/// The text of a setting, and where it was found.
struct Found {
    text: String,
    /// The place as a message names it, such as `.env, line 3`.
    place: String,
}

impl Settings {
    /// Reads the `.env` in `folder`, without changing this process's environment.
    pub fn load(dir: &Path, account: Account) -> Self {
        let dotenv = Dotenv::read(dir.join(".env"));
        let mut tokens = dotenv.values_of(sources::VARIABLE);
        tokens.extend(dotenv.values_of(sources::AOC_CLI_VARIABLE));
        tokens.extend(sources::saved_tokens());
        *TOKENS_IN_FILES.lock().unwrap() = tokens;
        Self { dotenv, account }
    }

    /// A setting from the environment, else from `.env`. `expected` describes a good value.
    pub fn get<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let found = match from_environment(name) {
            Some(text) => Some(Found { text, place: "the environment".to_owned() }),
            None => self.dotenv.get(name)?,
        };
        let Some(Found { text, place }) = found else { return Ok(None) };
        match text.trim().parse() {
            Ok(value) => Ok(Some(value)),
            Err(_) => bail!("{name} in {place} must be {expected}"),
        }
    }
}

/// The text of a file of settings, or `None` if there is no such file.
fn read_settings(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = files::read_bytes(path, files::TEXT_LIMIT)? else { return Ok(None) };
    let text =
        decode_lossy(&bytes).with_context(|| format!("cannot read {}", files::shown(path)))?;
    Ok(Some(text))
}

/// A variable's value. A variable that is empty counts as unset.
pub fn from_environment(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    if value.trim().is_empty() { None } else { Some(value) }
}

pub fn cache_dir() -> Result<PathBuf> {
    Ok(user_dirs::cache().context("cannot find a cache folder; set HOME")?.join("tinsel"))
}

/// Keeps tokens from a child process. It gets neither the variables that are meant for a token,
/// nor any other variable that holds one. That includes those set on `command` so far.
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
            || has_a_tokens_form(&value)
            || tokens.iter().any(|token| token.occurs_in(&value))
        {
            command.env_remove(name);
        }
    }
    command
}

/// Whether a file's content has one of the user's tokens in it, or anybody's of the site's form.
pub fn holds_a_token(bytes: &[u8]) -> bool {
    // Without their zeros, the letters of UTF-16 read as those of UTF-8 do.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    has_a_tokens_form(&text)
        || known_tokens(&Vec::from_iter(env::vars_os())).iter().any(|it| it.occurs_in(&text))
}

fn has_a_tokens_form(text: &str) -> bool {
    text.split(TOKENS_START).skip(1).any(|rest| {
        rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= SHORTEST_REST_OF_TOKEN
    })
}

/// The site's tokens begin with `Salted__` in hexadecimal, and have 96 digits or more.
const TOKENS_START: &str = "53616c7465645f5f";
const SHORTEST_REST_OF_TOKEN: usize = 80;

/// The tokens of all accounts, from files and from `variables`.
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
    name.starts_with(sources::VARIABLE) || name == sources::AOC_CLI_VARIABLE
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

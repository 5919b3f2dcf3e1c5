//! What the user has set, in the environment, in `.env` and in token files.

mod account;
mod dotenv;
mod endpoint;
mod folders;
mod near_misses;
mod sources;
mod token;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::sync::Mutex;

use anyhow::{Context, Result};

pub use account::Account;
use dotenv::Dotenv;
pub use endpoint::{SITE_URL, test_server};
pub use sources::Credentials;
pub use token::Token;

use crate::base::files;
use crate::base::text::decode_leniently;

/// `.env` can take a token from any variable, which children must then not inherit.
static DOTENV_TOKENS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Settings {
    dotenv: Dotenv,
    pub account: Account,
}

impl Settings {
    /// Reads the `.env` in `folder`, without changing this process's environment.
    pub fn load(folder: &Path, account: Account) -> Self {
        let dotenv = Dotenv::read(folder.join(".env"));
        let tokens =
            dotenv.values_of(sources::VARIABLE).chain(dotenv.values_of(sources::AOC_CLI_VARIABLE));
        *DOTENV_TOKENS.lock().unwrap() = tokens.map(str::to_owned).collect();
        Self { dotenv, account }
    }

    /// A setting from the environment, else from `.env`. `expected` describes a good value.
    pub fn get<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let found = match from_environment(name) {
            Some(value) => Some((value, "the environment".to_owned())),
            None => self.dotenv.get(name)?,
        };
        let parse = |(value, place): (String, String)| {
            value
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("{name} in {place} must be {expected}"))
        };
        found.map(parse).transpose()
    }
}

/// The text of a file of settings, or `None` if there is no such file.
fn read_settings(path: &Path) -> Result<Option<String>> {
    let text = files::read_bytes(path, files::TEXT_LIMIT)?.map(decode_leniently).transpose();
    text.with_context(|| format!("cannot read {}", files::shown(path)))
}

/// A variable's value. Empty counts as unset.
pub fn from_environment(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    (!value.trim().is_empty()).then_some(value)
}

pub fn cache_folder() -> Result<PathBuf> {
    Ok(folders::cache().context("cannot find a cache folder; set HOME")?.join("tinsel"))
}

/// Keeps tokens from a child: the variables that hold one, and any other that repeats it.
pub fn without_secrets(command: &mut Command) -> &mut Command {
    let holds_token = |name: &OsStr| {
        let name = name.to_string_lossy().to_uppercase();
        name.starts_with(sources::VARIABLE) || name == sources::AOC_CLI_VARIABLE
    };
    let variables: Vec<_> = env::vars_os().collect();
    let mut values = DOTENV_TOKENS.lock().unwrap().clone();
    let own = variables.iter().filter(|(name, _)| holds_token(name));
    values.extend(own.map(|(_, value)| value.to_string_lossy().into_owned()));
    let tokens: Vec<_> = values.iter().filter_map(|value| Token::parse(value).ok()?).collect();
    for (name, value) in &variables {
        if holds_token(name) || tokens.iter().any(|token| token.occurs_in(&value.to_string_lossy()))
        {
            command.env_remove(name);
        }
    }
    command
}

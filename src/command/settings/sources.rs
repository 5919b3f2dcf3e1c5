//! Where a token may be, in the order in which those places are tried.

use std::path::PathBuf;

use anyhow::{Context, Result};
use toml_edit::Document;

use super::{Account, Settings, Token, folders, from_environment, read_settings};
use crate::base::files::{self, shown};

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

/// Some text that may be a token, and where it was found.
type Find = Result<Option<(String, String)>>;

impl Settings {
    /// The account's token. `None` means that there is none at all, not that one was unreadable.
    pub fn credentials(&self) -> Result<Option<Credentials>> {
        let mut tokens = self.finds().into_iter().filter_map(|find| {
            let parse = |(text, place): (String, String)| {
                let token = Token::parse(&text).with_context(|| format!("cannot use {place}"))?;
                Ok(token.map(|token| (token, place)))
            };
            find.and_then(|found| found.map_or(Ok(None), parse)).transpose()
        });
        let Some((token, source)) = tokens.next().transpose()? else {
            self.dotenv
                .ensure_whole()
                .context("found no token, but one may be where .env is broken")?;
            return Ok(None);
        };
        let hidden = tokens.flatten().filter(|(other, _)| *other != token).map(|(_, place)| place);
        Ok(Some(Credentials { hidden: hidden.collect(), token, source }))
    }

    pub fn how_to_set_a_token(&self) -> String {
        let (flag, variable) = (self.account.flag(), self.token_variable());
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

    fn token_variable(&self) -> String {
        self.account.file_stem(VARIABLE).replace(['.', '-'], "_").to_uppercase()
    }

    fn finds(&self) -> Vec<Find> {
        let variable = self.token_variable();
        let mut finds = vec![
            in_variable(&variable),
            self.in_dotenv(&variable),
            in_file(saved_token(&self.account), whole),
        ];
        if self.account.name().is_none() {
            let file = |folder: Option<PathBuf>, name| Some(folder?.join(name));
            finds.extend([
                in_variable(AOC_CLI_VARIABLE),
                self.in_dotenv(AOC_CLI_VARIABLE),
                in_file(file(folders::home(), ".adventofcode.session"), whole),
                in_file(file(folders::config(), "adventofcode.session"), whole),
                in_file(file(folders::aocd(), "token"), first_word),
                in_file(file(folders::cargo_aoc(), "credentials.toml"), session_key),
            ]);
        }
        finds
    }

    fn in_dotenv(&self, name: &str) -> Find {
        Ok(self.dotenv.get(name)?.map(|(text, place)| (text, format!("{name} in {place}"))))
    }
}

fn saved_token(account: &Account) -> Option<PathBuf> {
    Some(folders::config()?.join("tinsel").join(account.file_stem("session")))
}

fn in_variable(name: &str) -> Find {
    Ok(from_environment(name).map(|text| (text, format!("{name} in the environment"))))
}

fn in_file(path: Option<PathBuf>, extract: fn(&str) -> Result<String>) -> Find {
    let Some(path) = path else { return Ok(None) };
    let Some(text) = read_settings(&path)? else { return Ok(None) };
    let token = extract(&text).with_context(|| format!("cannot use {}", shown(&path)))?;
    Ok(Some((token, format!("the file {}", shown(&path)))))
}

fn whole(text: &str) -> Result<String> {
    Ok(text.to_owned())
}

fn first_word(text: &str) -> Result<String> {
    whole(text.split_whitespace().next().unwrap_or_default())
}

fn session_key(text: &str) -> Result<String> {
    // The parser's own error would quote the line.
    let document = Document::parse(text).ok().context("it is not valid TOML")?;
    whole(document.get("session").and_then(|session| session.as_str()).unwrap_or_default())
}

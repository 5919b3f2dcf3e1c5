//! Parses stored TOML files, rejecting unknown format versions.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml_edit::{Document, Item};

use super::files::shown;
use super::text::{line_number_after, printable};

pub const FORMAT_VERSION: i64 = 1;

/// Parses `text`, read from `path`. Errors name the file and line, but never quote the line.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let document = match Document::parse(text) {
        Ok(document) => document,
        Err(error) => return Err(describe(path, text, error.span(), error.message())),
    };
    if let Some(version) = document.get("version").and_then(Item::as_integer)
        && version != FORMAT_VERSION
    {
        bail!(
            "{} has format version {version}, but this tinsel reads version {FORMAT_VERSION}; \
             update tinsel (the file was not changed)",
            shown(path)
        );
    }
    toml_edit::de::from_str(text)
        .map_err(|error| describe(path, text, error.span(), error.message()))
}

/// Converts a TOML error at `span` into a message with a line number and, if possible, a hint.
fn describe(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> anyhow::Error {
    let start = span.unwrap_or_default().start;
    let line = line_number_after(text.as_bytes().get(..start).unwrap_or_default());
    let hint = if message.contains("overflow") {
        " (put a large number in quotes)"
    } else if message.contains("map, expected a sequence") {
        " (write [[name]], with two brackets)"
    } else if ["unchecked", "timeout", "slow"]
        .iter()
        .any(|field| message.contains(&format!("field `{field}`")))
    {
        " (a day's settings go at the top, before the first example)"
    } else {
        ""
    };
    anyhow!("{}, line {line}: {}{hint}", shown(path), printable(message.trim()))
}

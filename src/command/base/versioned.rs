//! Stored TOML files. One with another format version is refused.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml_edit::{Document, Item};

use super::files::shown;
use super::text::{line_after, printable};

pub const FORMAT_VERSION: i64 = 1;

/// Parses the text of the file at `path`. An error names file and line, and quotes nothing.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let document = match Document::parse(text) {
        Ok(document) => document,
        Err(error) => return Err(damaged(path, text, error.span(), error.message())),
    };
    if let Some(version) = document.get("version").and_then(Item::as_integer)
        && version != FORMAT_VERSION
    {
        bail!(
            "{} has format version {version}, and this tinsel reads version {FORMAT_VERSION}. \
             Update tinsel; the file was left as it is",
            shown(path)
        );
    }
    toml_edit::de::from_str(text)
        .map_err(|error| damaged(path, text, error.span(), error.message()))
}

/// The error for what the TOML parser says about the bytes in `span`.
fn damaged(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> anyhow::Error {
    let start = span.unwrap_or_default().start;
    let line = line_after(text.as_bytes().get(..start).unwrap_or_default());
    let hint = if message.contains("overflow") {
        " (put a large number in quotes)"
    } else if message.contains("map, expected a sequence") {
        " (write [[name]], with two brackets)"
    } else if ["unchecked", "timeout", "slow"]
        .iter()
        .any(|it| message.contains(&format!("field `{it}`")))
    {
        " (a day's settings go at the top, before the first example)"
    } else {
        ""
    };
    anyhow!("{}, line {line}: {}{hint}", shown(path), printable(message.trim()))
}

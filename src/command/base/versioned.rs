//! Stored TOML files, which all carry a format version.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml_edit::{Document, Item};

use super::files::shown;
use super::text::{line_after, printable};

pub const FORMAT_VERSION: i64 = 1;

/// Parses the text of the file at `path`. An error names file and line, and quotes nothing.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    let damaged = |span: Option<std::ops::Range<usize>>, message: &str| {
        let before = span.and_then(|span| text.as_bytes().get(..span.start));
        let hints = [
            ("overflow", " (put a large number in quotes)"),
            ("map, expected a sequence", " (write [[name]], with two brackets)"),
        ];
        let hint =
            hints.iter().find(|(cause, _)| message.contains(cause)).map_or("", |(_, hint)| hint);
        let line = line_after(before.unwrap_or_default());
        anyhow!("{}, line {line}: {}{hint}", shown(path), printable(message.trim()))
    };
    let document = Document::parse(text).map_err(|error| damaged(error.span(), error.message()))?;
    if let Some(version) = document.get("version").and_then(Item::as_integer)
        && version != FORMAT_VERSION
    {
        bail!(
            "{} has format version {version}, and this tinsel reads version {FORMAT_VERSION}. \
             Update tinsel; the file was left as it is",
            shown(path)
        );
    }
    toml_edit::de::from_str(text).map_err(|error| damaged(error.span(), error.message()))
}

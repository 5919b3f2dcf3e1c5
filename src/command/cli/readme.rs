//! Updates the table of timings in README.md for `race --readme`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::context::Context;
use crate::base::files::{self, shown};
use crate::base::system;
use crate::puzzle::{Date, PuzzleId};
use crate::race::scoreboard::Scoreboard;
use crate::report::markdown::{self, ReadmeInfo};

/// Returns whether the file has changed.
pub fn update(context: &Context, path: &Path, board: &Scoreboard) -> Result<bool> {
    // Check before reading, because reading a FIFO would block forever.
    files::ensure_writable(path)?;
    // Read raw bytes, so that everything outside the table is written back unchanged.
    let bytes = files::read_bytes(path, files::TEXT_LIMIT)?.unwrap_or_default();
    let old = match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text,
        _ => bail!("{} is not UTF-8, so it was not updated", shown(path)),
    };
    let new = markdown::update_readme(&old, board, &publication(context)?);
    let new = new.context(format!("{} was not updated", shown(path)))?;
    if new != old {
        files::write(path, &new)?;
    }
    Ok(new != old)
}

fn publication(context: &Context) -> Result<ReadmeInfo> {
    let project = context.codebase.project()?;
    let mut publication = ReadmeInfo {
        date: context.clock.now().date_naive().to_string(),
        machine: system::machine(),
        compiler: project.context.compiler_name(),
        author: project.author(),
        ..ReadmeInfo::default()
    };
    for id in &context.written {
        publication.code.insert(id.clone(), project.code_path(id));
    }
    let years: BTreeSet<_> = context.written.iter().filter_map(PuzzleId::year).collect();
    for year in years {
        for day in context.store.progress(context.calendar, year, &context.written)?.days {
            publication.stars.insert(Date { year, day: day.day }.into(), day.stars);
        }
    }
    Ok(publication)
}

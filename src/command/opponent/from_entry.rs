//! Creates an opponent from an entry in `opponents.toml`, using a private copy of its directory.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::entries::{FILE, OpponentConfig};
use super::{Commands, Opponent, Side, SideKind, expression};
use crate::base::files::fingerprint;
use crate::base::text::one_line;
use crate::process::{PrivateCopy, ProgramDir};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::settings::cache_dir;

pub fn create(
    own: &Project,
    name: &str,
    config: &OpponentConfig,
    ids: &[PuzzleId],
) -> Result<Opponent> {
    let state_dir = state_dir(own, name)?;
    let original = config.dir_in(own).with_context(|| format!("{FILE}, [{name}]"))?;
    let (build, inputs, runs) = (config.build.clone(), config.inputs(), config.runs());

    // The copy is reset when these change, to remove files left by the old `input` and `build`.
    let settings = format!("{:?}", (&original, &inputs, &build));
    let copy = open_copy(own, &original, &state_dir, &settings)?;

    let mut opponent = Opponent::new(Side::new(&one_line(name), SideKind::Friend));
    if let Some(rust) = &config.rust {
        opponent.is_expression = true;
        opponent.projects.push(expression::write_project(own, rust, &copy.dir, &state_dir, ids)?);
        return Ok(opponent);
    }
    let program_dir = Rc::new(ProgramDir { copy: copy.into(), state_dir, build, inputs });
    let mut ids = ids.to_vec();
    ids.retain(|id| runs.iter().any(|run| program_dir.has_day(id, run)));
    let patterns = config.patterns()?;
    opponent.commands = Some(Commands { runs, patterns, program_dir: Some(program_dir), ids });
    Ok(opponent)
}

/// Returns a fresh copy of `original`, in which to try its program before it has an entry.
pub fn trial_copy(own: &Project, name: &str, original: &Path) -> Result<PrivateCopy> {
    open_copy(own, original, &state_dir(own, name)?, &format!("trial {}", fastrand::u64(..)))
}

fn state_dir(own: &Project, name: &str) -> Result<PathBuf> {
    Ok(cache_dir()?.join("entries").join(fingerprint([format!("{:?}", (&own.root, name))])))
}

fn open_copy(
    own: &Project,
    original: &Path,
    state_dir: &Path,
    settings: &str,
) -> Result<PrivateCopy> {
    // Don't copy the cache or the user's project, which may be inside the opponent's directory.
    let excluded = [dunce::canonicalize(cache_dir()?)?, dunce::canonicalize(&own.root)?];
    PrivateCopy::open(original, state_dir, settings, &excluded)
}

//! Makes an opponent of an entry, in a copy of its folder.

use std::rc::Rc;

use anyhow::{Context, Result};

use super::entries::{FILE, OpponentConfig};
use super::{Commands, Opponent, Side, SideKind, library};
use crate::base::files::fingerprint;
use crate::base::text::one_line;
use crate::process::{PrivateCopy, ProgramDir};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::settings::cache_dir;

pub fn enter(
    own: &Project,
    name: &str,
    config: &OpponentConfig,
    ids: &[PuzzleId],
) -> Result<Opponent> {
    let cache = cache_dir()?;
    let home = cache.join("entries").join(fingerprint([format!("{:?}", (&own.root, name))]));
    let original = config.dir_in(own).with_context(|| format!("{FILE}, [{name}]"))?;
    let (build, inputs, runs) = (config.build.clone(), config.inputs(), config.runs());

    // What an earlier `input` has replaced must come back, and what an earlier `build` made must go.
    let settings = format!("{:?}", (&original, &inputs, &build));
    // Their folder may hold the user's project, with its inputs.
    let excluded = [dunce::canonicalize(&cache)?, dunce::canonicalize(&own.root)?];
    let copy = PrivateCopy::open(&original, &home, &settings, &excluded)?;

    let mut opponent = Opponent::new(Side::new(&one_line(name), SideKind::Friend));
    if let Some(expression) = &config.rust {
        opponent.is_expression = true;
        opponent.projects.push(library::stage(own, expression, &copy.dir, &home, ids)?);
        return Ok(opponent);
    }
    let program_dir = Rc::new(ProgramDir { copy: copy.into(), notes: home, build, inputs });
    let mut ids = ids.to_vec();
    ids.retain(|id| runs.iter().any(|run| program_dir.has(id, run)));
    let patterns = config.patterns()?;
    opponent.commands = Some(Commands { runs, patterns, program_dir: Some(program_dir), ids });
    Ok(opponent)
}

//! Makes an opponent of an entry, in a copy of its folder.

use std::fs;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::entries::{FILE, Recipe};
use super::{Kind, Opponent, TheirProgram, copy, library};
use crate::base::files::{self, fingerprint};
use crate::base::text::one_line;
use crate::process::Workplace;
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::settings::cache_folder;

pub fn enter(own: &Project, name: &str, recipe: &Recipe, ids: &[PuzzleId]) -> Result<Opponent> {
    let cache = cache_folder()?;
    let home = cache.join("entries").join(fingerprint([format!("{:?}", (&own.root, name))]));
    let original = recipe.folder_in(own).with_context(|| format!("{FILE}, [{name}]"))?;
    let (build, inputs, runs) = (recipe.build.clone(), recipe.inputs(), recipe.runs());

    // What an earlier `input` has replaced must come back, and what an earlier `build` made must go.
    let terms = fingerprint([format!("{:?}", (&original, &inputs, &build))]);
    let record = home.join(format!("copied-{terms:.12}"));
    for (name, path) in files::list(&home) {
        if name.starts_with("copied-") && path != record {
            fs::remove_file(path)?;
        }
    }
    // Their folder may hold the user's project, with its inputs.
    let private = [dunce::canonicalize(&cache)?, dunce::canonicalize(&own.root)?];
    let copy = home.join("copy");
    let version = copy::update(&original, &copy, &record, &[&private[0], &private[1]])?;

    if let Some(expression) = &recipe.rust {
        let mut opponent = Opponent::new(one_line(name), Kind::Library);
        opponent.projects.push(library::stage(own, expression, &copy, &home, ids)?);
        return Ok(opponent);
    }
    let _ = fs::remove_dir_all(home.join("aocd"));
    fs::create_dir_all(home.join("aocd"))?;
    let workplace = Rc::new(Workplace { original, copy, notes: home, version, build, inputs });
    let mut ids = ids.to_vec();
    ids.retain(|id| runs.iter().any(|run| workplace.has(id, run)));
    let mut opponent = Opponent::new(one_line(name), Kind::Program);
    opponent.program = Some(TheirProgram { runs, workplace, ids });
    Ok(opponent)
}

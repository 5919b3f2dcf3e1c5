//! Shows the user a proposed entry, and stores it after a yes.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::entries::{self, FILE};
use super::{proposal, wrap};
use crate::base::terminal;
use crate::base::text::{counted, printable};
use crate::foreign_rust::Repository;
use crate::project::Project;
use crate::project::layout::normalise_path;
use crate::puzzle::PuzzleId;

pub struct Offer<'a> {
    pub own: &'a Project,
    /// Their folder, as the user has typed it.
    pub path: &'a str,
    pub repository: &'a Repository,
    /// The days that the entry is to run.
    pub ids: &'a [PuzzleId],
    /// Whether those are all the days that were asked for.
    pub is_for_all: bool,
}

impl Offer<'_> {
    /// Gives the entry's name, if one was stored.
    pub fn make(&self) -> Result<Option<String>> {
        let Self { own, path, repository, ids, is_for_all } = *self;
        let Some(mut config) = proposal::propose(repository, ids, &own.root) else {
            return Ok(None);
        };
        config.dir = self.dir_from_root()?;
        let taken = entries::read(own)?;
        let mut name = wrap::opponent_name(repository);
        while taken.contains_key(&name) {
            name += "2";
        }

        let text = config.text(&name)?;
        let days =
            if is_for_all { String::new() } else { format!(" for {}", counted(ids.len(), "day")) };
        let shown = textwrap::indent(text.trim_end(), "  ");
        terminal::aside(printable(&format!(
            "{path} has no Rust functions to call{days}. It looks as if this would run it:\n{shown}"
        )));
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            terminal::note(format!("none of it was run; add it to {FILE} to race it"));
            return Ok(None);
        }
        if !terminal::confirm(&format!("Add that to {FILE}, and run it with your rights?"))? {
            return Ok(None);
        }
        entries::append(own, &text)?;
        Ok(Some(name))
    }

    fn dir_from_root(&self) -> Result<PathBuf> {
        let here = dunce::canonicalize(".")?;
        let dir = match here.strip_prefix(dunce::canonicalize(&self.own.root)?) {
            Ok(way_here) => normalise_path(&way_here.join(self.path)),
            Err(_) => self.repository.top.clone(),
        };
        Ok(if dir == Path::new("") { ".".into() } else { dir })
    }
}

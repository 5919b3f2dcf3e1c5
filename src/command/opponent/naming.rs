//! Finds out what each value of `--against` names.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::entries::{self, Recipe};
use super::{Kind, Opponent, TheirProgram, copy, folder, library, proposal, revision};
use crate::base::text::{counted, one_line, printable};
use crate::base::{files, terminal};
use crate::foreign_rust::Repository;
use crate::process::{Codebase, NamedCommand, Workplace};
use crate::project::Project;
use crate::project::layout::without_dots;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::cache_folder;

struct Finder<'a> {
    own: &'a Project,
    ids: &'a [PuzzleId],
    calendar: Calendar,
    entries: BTreeMap<String, Recipe>,
    /// The folders and the entries that are in use. To lock one twice would wait for ever.
    taken: Vec<PathBuf>,
}

/// Finds each of `names` before any is built, so that a mistake in one shows at once.
///
/// `commands` are the programs of `--with`, as names and command lines. A folder gives two
/// opponents of one name if some of its days are called and the others are run.
pub fn find_all(
    codebase: &Codebase,
    names: &[String],
    commands: &[NamedCommand],
    ids: &[PuzzleId],
    calendar: Calendar,
) -> Result<Vec<Opponent>> {
    let mut opponents: Vec<Opponent> = Vec::new();
    if names.is_empty() {
        return Ok(opponents);
    }
    let own = codebase.project()?;
    let mut finder = Finder { own, ids, calendar, entries: entries::read(own)?, taken: Vec::new() };
    for name in names {
        let revisions = opponents.iter().filter(|it| it.kind == Kind::Revision).count();
        let mut found = finder.find(name, revisions)?;
        let is_taken = |label: &str| {
            opponents.iter().any(|other| other.label == label)
                || commands.iter().any(|command| command.name == label)
        };
        for opponent in &mut found {
            // Many people call their folder `aoc`.
            if is_taken(&opponent.label) {
                opponent.label = one_line(name);
            }
            ensure!(!is_taken(&opponent.label), "two opponents are called {name}");
            for project in &mut opponent.projects {
                project.is_opponents = true;
            }
        }
        opponents.extend(found);
    }
    Ok(opponents)
}

impl Finder<'_> {
    /// A name is an entry's, or else a revision's, or else a folder's. A path is always a folder's.
    fn find(&mut self, name: &str, revisions: usize) -> Result<Vec<Opponent>> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if self.entries.contains_key(name) {
            Ok(vec![self.enter(name, self.ids)?])
        } else if looks_like_a_path
            || (path.is_dir() && revision::commit_of(self.own, name).is_err())
        {
            self.read_folder(name)
        } else {
            Ok(vec![revision::export(self.own, name, revisions)?])
        }
    }

    fn take(&mut self, place: &Path, name: &str) -> Result<()> {
        ensure!(!self.taken.iter().any(|it| it == place), "--against names {name} twice");
        self.taken.push(place.to_owned());
        Ok(())
    }

    /// Calls the folder's Rust where that can be done, and has its entry run the other days.
    fn read_folder(&mut self, name: &str) -> Result<Vec<Opponent>> {
        let repository = Repository::read(Path::new(name), &self.own.root)?;
        self.take(&repository.top, name)?;
        let called = folder::wrap(self.own, &repository, self.ids, self.calendar);
        let mut rest = self.ids.to_vec();
        rest.retain(|id| !called.as_ref().is_ok_and(|called| called.has(id)));

        let is_for_it =
            |recipe: &Recipe| self.folder_of(recipe).is_ok_and(|it| it == repository.top);
        let mut entry =
            self.entries.iter().find(|(_, recipe)| is_for_it(recipe)).map(|it| it.0.clone());
        if entry.is_none() {
            entry = self.offer_an_entry(name, &repository, &rest)?;
        }
        let Some(entry) = entry else { return Ok(vec![called?]) };
        if rest.is_empty() {
            return Ok(vec![called?]);
        }
        let run = self.enter(&entry, &rest)?;
        match called {
            Ok(mut called) if rest.len() < self.ids.len() => {
                called.absences.retain(|id, _| !run.has(id));
                called.label = entry;
                Ok(if rest.iter().any(|id| run.has(id)) { vec![called, run] } else { vec![called] })
            }
            _ => Ok(vec![run]),
        }
    }

    /// Shows an entry that may run `ids`. If the user says yes, it is stored, and this is its name.
    fn offer_an_entry(
        &mut self,
        path: &str,
        repository: &Repository,
        ids: &[PuzzleId],
    ) -> Result<Option<String>> {
        let Some(mut recipe) = proposal::propose(repository, ids, &self.own.root) else {
            return Ok(None);
        };
        let here = dunce::canonicalize(".")?;
        recipe.folder = match here.strip_prefix(dunce::canonicalize(&self.own.root)?) {
            Ok(way_here) => without_dots(&way_here.join(path)),
            Err(_) => repository.top.clone(),
        };
        if recipe.folder == Path::new("") {
            recipe.folder = ".".into();
        }
        let mut name = folder::label_of(repository);
        while self.entries.contains_key(&name) {
            name += "2";
        }

        let text = recipe.text(&name)?;
        let days = if ids.len() < self.ids.len() {
            format!(" for {}", counted(ids.len(), "day"))
        } else {
            String::new()
        };
        let shown = textwrap::indent(text.trim_end(), "  ");
        terminal::aside(printable(&format!(
            "{path} has no Rust functions to call{days}. It looks as if this would run it:\n{shown}"
        )));
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            terminal::note(format!("none of it was run; add it to {} to race it", entries::FILE));
            return Ok(None);
        }
        if !terminal::confirm(&format!(
            "Add that to {}, and run it with your rights?",
            entries::FILE
        ))? {
            return Ok(None);
        }
        entries::append(self.own, &text)?;
        self.entries = entries::read(self.own)?;
        Ok(Some(name))
    }

    fn folder_of(&self, recipe: &Recipe) -> Result<PathBuf> {
        let folder = dunce::canonicalize(self.own.root.join(&recipe.folder)).ok();
        let folder = folder.filter(|folder| folder.is_dir());
        folder.with_context(|| format!("there is no folder {}", recipe.folder.display()))
    }

    /// Makes an opponent of an entry, in a copy of its folder.
    fn enter(&mut self, name: &str, ids: &[PuzzleId]) -> Result<Opponent> {
        let (own, cache) = (self.own, cache_folder()?);
        let home =
            cache.join("entries").join(files::fingerprint([format!("{:?}", (&own.root, name))]));
        self.take(&home, name)?;
        let recipe = &self.entries[name];
        let folder =
            self.folder_of(recipe).with_context(|| format!("{}, [{name}]", entries::FILE))?;
        let kind = if recipe.rust.is_some() { Kind::Library } else { Kind::Program };
        let mut opponent = Opponent::new(one_line(name), kind, files::lock(&home.join("lock"))?);

        // Files of theirs that an earlier `input` has replaced must come back.
        let record = home.join(format!(
            "copied-{:.12}",
            files::fingerprint([format!("{:?}", (&folder, recipe.inputs()))])
        ));
        for (_, old) in files::list(&home).iter().filter(|(name, _)| name.starts_with("copied-")) {
            if *old != record {
                fs::remove_file(old)?;
            }
        }
        // Their folder may hold the user's project, with its inputs.
        let private = [dunce::canonicalize(&cache)?, dunce::canonicalize(&own.root)?];
        let copy = home.join("copy");
        let version = copy::update(&folder, &copy, &record, &[&private[0], &private[1]])?;

        if let Some(expression) = &recipe.rust {
            opponent.projects.push(library::stage(own, expression, &copy, &home, ids)?);
            return Ok(opponent);
        }
        let _ = fs::remove_dir_all(home.join("aocd"));
        fs::create_dir_all(home.join("aocd"))?;
        let (build, inputs, runs) = (recipe.build.clone(), recipe.inputs(), recipe.runs());
        let workplace = Rc::new(Workplace { copy, notes: home, version, build, inputs });
        let mut ids = ids.to_vec();
        ids.retain(|id| runs.iter().any(|run| workplace.has(id, run)));
        opponent.program = Some(TheirProgram { runs, workplace, ids });
        Ok(opponent)
    }
}

//! `--watch`: repeats a run or a race whenever a file is saved.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use owo_colors::OwoColorize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::DaySelection;
use super::keys::Keys;
use super::{Exit, json_error, race, read, run, submit};
use crate::base::files::shown;
use crate::base::terminal::{self, Output};
use crate::process::{Codebase, Interrupted};
use crate::project::Project;
use crate::puzzle::{Date, PuzzleId};
use crate::run::{Event, Events, Save, WatchList, Watcher};

pub enum WatchCommand {
    Run(run::Args),
    Race(race::Args),
}

struct Session<'a> {
    context: &'a Context,
    project: &'a Project,
    command: WatchCommand,
    ids: Vec<PuzzleId>,
    events: Arc<Events>,
}

impl WatchCommand {
    fn selection(&self) -> &DaySelection {
        match self {
            Self::Run(args) => &args.selection,
            Self::Race(args) => &args.selection,
        }
    }

    fn input(&self) -> Option<&PathBuf> {
        match self {
            Self::Run(args) => args.input.as_ref(),
            Self::Race(args) => args.input.as_ref(),
        }
    }

    /// Returns the help line for the keys, or `None` if keys are disabled.
    fn key_help(&self) -> Option<&'static str> {
        match self {
            Self::Run(_) => Some("s submits, e toggles examples only, r reads the puzzle, q quits"),
            Self::Race(args) if args.against.is_empty() => Some("q quits"),
            // Racing a directory may prompt the user, and the reply must not be read as a key.
            Self::Race(_) => None,
        }
    }
}

pub fn watch(context: &Context, command: WatchCommand) -> Result<Exit> {
    context.codebase.project()?;
    let ids = context.days_or_last_edited(command.selection())?;
    watch_days(context, command, ids)
}

/// Watches `ids`. Without `--day`, switches to whichever day is saved.
pub fn watch_days(context: &Context, command: WatchCommand, ids: Vec<PuzzleId>) -> Result<Exit> {
    ensure!(
        command.input().is_none_or(|path| path != "-"),
        "--watch cannot read standard input twice, so --input must be a file"
    );
    let (project, events) = (context.codebase.project()?, Arc::default());
    let mut keys = if command.key_help().is_some() { Keys::listen(&events) } else { None };
    let mut session = Session { context, project, command, ids, events };
    let mut _watcher = session.watcher();
    loop {
        let exit = session.run(&mut keys);
        // Stop once stdout is closed.
        if terminal::output() != Output::Open {
            return Ok(exit);
        }
        let watched = session.ids.clone();
        if session.wait(&mut keys) == Next::Quit {
            return Ok(Exit::Success);
        }
        if session.ids != watched {
            _watcher = session.watcher();
        }
    }
}

#[derive(PartialEq)]
enum Next {
    Run,
    Quit,
}

impl Session<'_> {
    fn follows_saves(&self) -> bool {
        self.command.selection().day.is_none() && self.command.input().is_none()
    }

    fn watcher(&self) -> Watcher {
        let root = &self.project.root;
        let mut data_files = vec![root.join(".env")];
        data_files.extend(self.command.input().cloned());
        for id in &self.ids {
            data_files.extend([id.examples_path(), id.sample_path()].map(|path| root.join(path)));
            data_files.push(self.context.store.input_path(id));
        }
        let (project, ids) = (self.project.clone(), self.ids.clone());
        let watched =
            WatchList { project, ids, data_files, includes_other_days: self.follows_saves() };
        Watcher::start(watched, &self.events)
    }

    /// Creates a new context, to pick up a changed token or setting.
    fn fresh_context(&self) -> Result<Context> {
        let mut context = Context::new(self.context.store.account.clone())?;
        // Share the project, which tells the watcher which files the builds read.
        context.codebase = Codebase::Project(self.project.clone(), context.calendar);
        Ok(context)
    }

    fn run(&self, keys: &mut Option<Keys>) -> Exit {
        let during_part_two = &mut || {
            if let Some(key) = self.events.poll_key() {
                self.handle_key(&key, Some(Part::One), keys);
            }
        };
        let outcome = self.fresh_context().and_then(|context| match &self.command {
            WatchCommand::Run(args) => run::run_days(&context, args, &self.ids, during_part_two),
            WatchCommand::Race(args) => race::race_and_show(&context, args, &self.ids),
        });
        match outcome {
            Ok(exit) => return exit,
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => {
                terminal::error(&error);
                json_error::print(&format!("{error:#}"));
            }
        }
        Exit::Failure
    }

    /// Handles keys until it is time to run again or quit.
    fn wait(&mut self, keys: &mut Option<Keys>) -> Next {
        let key_help = keys.as_ref().and(self.command.key_help()).unwrap_or("Ctrl-C quits");
        loop {
            let on_idle = || terminal::aside(format!("watching for changes; {key_help}").dimmed());
            match self.events.next(on_idle) {
                Event::Quit => return Next::Quit,
                Event::Saved(Save { path, day }) => {
                    terminal::aside(format!("\n── {} changed", shown(&path)).dimmed());
                    self.follow(day);
                    return Next::Run;
                }
                Event::ToggleExamples => {
                    let WatchCommand::Run(args) = &mut self.command else { continue };
                    args.example = !args.example;
                    let mode = if args.example { "examples only" } else { "examples and input" };
                    terminal::aside(format!("\n── {mode}").dimmed());
                    return Next::Run;
                }
                key @ (Event::Submit | Event::Read) => self.handle_key(&key, None, keys),
            }
        }
    }

    /// If `part` is `None`, submits the first part that the site has not accepted.
    fn handle_key(&self, key: &Event, part: Option<Part>, keys: &mut Option<Keys>) {
        let Some(keys) = keys else { return };
        let outcome = keys.with_normal_terminal(|| match (key, &self.command) {
            (Event::Submit, WatchCommand::Run(args)) => self.submit(args, part),
            (Event::Submit, WatchCommand::Race(_)) => Ok(()),
            _ => self.read(),
        });
        if let Err(error) = outcome {
            terminal::error(&error);
        }
    }

    fn follow(&mut self, saved: Option<PuzzleId>) {
        let is_in_year =
            |id: &PuzzleId| self.command.selection().year.is_none_or(|y| id.year() == Some(y));
        if self.follows_saves()
            && let Some(id) = saved.filter(is_in_year)
        {
            self.ids = vec![id];
        }
    }

    fn date(&self) -> Result<Date> {
        let [id] = self.ids.as_slice() else {
            bail!("this key only works when watching a single day")
        };
        id.date().context(format!("{id} is a bonus day, so it is not on adventofcode.com"))
    }

    /// Runs the day again instead of sending the answer on screen, which may be stale or come from
    /// a build without overflow checks.
    fn submit(&self, args: &run::Args, part: Option<Part>) -> Result<()> {
        let run::Args { param, offline, example, input, solution, .. } = args;
        ensure!(param.is_empty() && !offline, "cannot submit from a run with --param or --offline");
        ensure!(
            !example && input.is_none(),
            "the answers shown are not for your puzzle input, so nothing was sent"
        );
        let solution = solution.as_deref().unwrap_or(MAIN);
        submit::submit_by_key(&self.fresh_context()?, self.date()?, part, solution)
    }

    fn read(&self) -> Result<()> {
        read::show(self.date()?, &self.fresh_context()?.fetcher().page(self.date()?)?, None);
        Ok(())
    }
}

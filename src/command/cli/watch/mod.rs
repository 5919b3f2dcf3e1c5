//! `--watch`: repeats a run or a race whenever a file is saved.

mod keys;
mod prompt;
mod reader;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use owo_colors::OwoColorize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::DaySelection;
use super::{Exit, json_error, race, run, submit};
use crate::base::files::shown;
use crate::base::screen;
use crate::base::terminal::{self, Output, Spinner};
use crate::base::text::format_wait;
use crate::process::{Codebase, Interrupted};
use crate::project::Project;
use crate::puzzle::{Date, PuzzleId};
use crate::run::{Event, Events, Save, WatchList, Watcher};
use keys::Keys;
use reader::Reader;

/// A run that starts this soon after a command was caused by it, or by the save that cancelled it.
const KEEP_OUTPUT_FOR: Duration = Duration::from_secs(1);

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
    /// `None` without a terminal.
    keys: Option<Keys>,
    reader: Reader,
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

    fn prints_json(&self) -> bool {
        match self {
            Self::Run(args) => args.json,
            Self::Race(args) => args.json,
        }
    }

    /// Racing a directory may ask a question, and the reply must not be read as a key.
    fn may_prompt(&self) -> bool {
        matches!(self, Self::Race(args) if args.against.iter().any(|name| Path::new(name).is_dir()))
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
    let keys = if command.may_prompt() { None } else { Keys::listen(&events) };
    let mut session =
        Session { context, project, command, ids, events, keys, reader: Reader::default() };
    let mut _watcher = session.watcher();
    loop {
        let exit = session.run();
        // Stop once stdout is closed.
        if terminal::output() != Output::Open {
            return Ok(exit);
        }
        let watched = session.ids.clone();
        if session.wait() == Next::Quit {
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

    fn run(&mut self) -> Exit {
        self.reader.is_open = false;
        let ids = self.ids.clone();
        let outcome = self.fresh_context().and_then(|context| match &self.command {
            WatchCommand::Run(args) => {
                run::run_days(&context, &args.clone(), &ids, &mut |has_part_one| {
                    if let Some(key) = self.events.poll_key(has_part_one) {
                        self.handle_key(&key, Some(Part::One));
                    }
                })
            }
            WatchCommand::Race(args) => race::race_and_show(&context, args, &ids),
        });
        if screen::finish_diagnostics() {
            terminal::note("some compiler output is hidden; press : and type `run` to see it all");
        }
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
    fn wait(&mut self) -> Next {
        let mut command_ended: Option<Instant> = None;
        let heading = loop {
            match self.next_event() {
                Event::Quit => return Next::Quit,
                Event::Saved(Save { path, day }) => {
                    self.follow(day);
                    break format!("{} changed", shown(&path));
                }
                Event::Rerun => break "running again".to_owned(),
                Event::ToggleExamples => {
                    let WatchCommand::Run(args) = &mut self.command else { continue };
                    args.example = !args.example;
                    break if args.example { "examples only" } else { "examples and input" }
                        .to_owned();
                }
                key => {
                    self.handle_key(&key, None);
                    command_ended = Some(Instant::now());
                }
            }
        };
        let keeps_output = command_ended.is_some_and(|time| time.elapsed() < KEEP_OUTPUT_FOR);
        if keeps_output || self.command.prints_json() || !screen::is_interactive() {
            terminal::aside("");
        } else {
            screen::clear();
        }
        terminal::aside(format!("── {heading}").dimmed());
        Next::Run
    }

    fn footer(&self) -> &'static str {
        match (&self.keys, &self.command) {
            (Some(_), WatchCommand::Run(_)) => {
                "watching: s submit, r read, e examples only, Enter rerun, : command, q quit"
            }
            (Some(_), WatchCommand::Race(_)) => "watching: r read, Enter rerun, : command, q quit",
            (None, command) if command.may_prompt() => {
                "watching for changes; keys are off when racing a folder; Ctrl-C quits"
            }
            (None, _) => "watching for changes; Ctrl-C quits",
        }
    }

    /// Shows the footer, and counts down the site's cooldown while it waits.
    fn next_event(&self) -> Event {
        let mut footer = Some(self.footer());
        let cooldown_until = self.cooldown_until().unwrap_or(0);
        let mut countdown = None;
        self.events.next(|| {
            if let Some(footer) = footer.take() {
                terminal::aside(footer.dimmed());
            }
            let seconds = cooldown_until - self.context.clock.now().timestamp();
            if seconds > 0 {
                let text = format!("you can submit again in {}", format_wait(seconds));
                countdown.get_or_insert_with(|| Spinner::countdown(&text)).update(&text);
            } else if countdown.take().is_some() {
                terminal::aside("you can submit again now".green());
            }
        })
    }

    fn cooldown_until(&self) -> Option<i64> {
        let (store, id) = (&self.context.store, self.date().ok()?.into());
        // Only a day with an answers file is worth reading the input for.
        if !store.answers(&id).exists() {
            return None;
        }
        store.known(&id, &store.cached(&id).ok()??).ok()?.cooldown_until
    }

    /// If `part` is `None`, submits the first part that the site has not accepted.
    fn handle_key(&mut self, key: &Event, part: Option<Part>) {
        let Some(mut keys) = self.keys.take() else { return };
        let outcome = match (key, &self.command) {
            (Event::Read, _) => self.read(),
            (Event::Submit, WatchCommand::Run(args)) => {
                keys.with_normal_terminal(|| self.submit(args, part))
            }
            (Event::Command, _) => {
                // Leaving key mode discards unread input, such as the rest of a pasted command.
                let line = terminal::without_spinner(|| terminal::edit_line("tinsel "));
                keys.with_normal_terminal(|| prompt::run_typed_command(&line?, &self.ids))
            }
            _ => keys.with_normal_terminal(|| Ok(())),
        };
        self.keys = Some(keys);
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

    fn read(&mut self) -> Result<()> {
        let date = self.date()?;
        let page = self.fresh_context()?.fetcher().page(date)?;
        self.reader.show_next(date, &page);
        Ok(())
    }
}

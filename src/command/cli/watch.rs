use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use owo_colors::OwoColorize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::Which;
use super::keys::Keys;
use super::{Exit, json_failure, race, read, run, submit};
use crate::base::files::shown;
use crate::base::terminal::{self, Output};
use crate::process::{Codebase, Interrupted};
use crate::project::Project;
use crate::puzzle::{Date, PuzzleId};
use crate::run::{Event, Events, Save, Watched, Watcher};

/// What is done at every save.
pub enum Task {
    Run(run::Args),
    Race(race::Args),
}

struct Session<'a> {
    context: &'a Context,
    project: &'a Project,
    task: Task,
    ids: Vec<PuzzleId>,
    events: Arc<Events>,
}

impl Task {
    fn which(&self) -> &Which {
        match self {
            Self::Run(args) => &args.which,
            Self::Race(args) => &args.which,
        }
    }

    fn input(&self) -> Option<&PathBuf> {
        match self {
            Self::Run(args) => args.input.as_ref(),
            Self::Race(args) => args.input.as_ref(),
        }
    }

    /// `None` if keys are not to be read.
    fn legend(&self) -> Option<&'static str> {
        match self {
            Self::Run(_) => Some("s submits, e toggles examples only, r reads the puzzle, q quits"),
            Self::Race(args) if args.against.is_empty() => Some("q quits"),
            // A folder may raise a question, whose answer must not be taken for a key.
            Self::Race(_) => None,
        }
    }
}

pub fn watch(context: &Context, task: Task) -> Result<Exit> {
    context.codebase.project()?;
    let ids = context.days_at_hand(task.which())?;
    watch_days(context, task, ids)
}

/// Starts with `ids`. With no `--day`, it then follows the day that is saved.
pub fn watch_days(context: &Context, task: Task, ids: Vec<PuzzleId>) -> Result<Exit> {
    ensure!(
        task.input().is_none_or(|path| path != "-"),
        "--watch cannot read standard input twice; give --input a file"
    );
    let (project, events) = (context.codebase.project()?, Arc::default());
    let mut keys = if task.legend().is_some() { Keys::listen(&events) } else { None };
    let mut session = Session { context, project, task, ids, events };
    let mut _watcher = session.watcher();
    loop {
        let exit = session.run(&mut keys);
        // Nobody would see the next run's results.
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
        self.task.which().day.is_none() && self.task.input().is_none()
    }

    fn watcher(&self) -> Watcher {
        let root = &self.project.root;
        let mut data = vec![root.join(".env")];
        data.extend(self.task.input().cloned());
        for id in &self.ids {
            data.extend([id.examples_path(), id.sample_path()].map(|path| root.join(path)));
            data.push(self.context.store.input_path(id));
        }
        let (project, ids) = (self.project.clone(), self.ids.clone());
        let watched = Watched { project, ids, data, has_other_days: self.follows_saves() };
        Watcher::start(watched, &self.events)
    }

    /// A new context takes in a changed token or setting.
    fn fresh_context(&self) -> Result<Context> {
        let mut context = Context::new(self.context.store.account.clone())?;
        // The watcher learns from this project which files the builds read.
        context.codebase = Codebase::Project(self.project.clone(), context.calendar);
        Ok(context)
    }

    fn run(&self, keys: &mut Option<Keys>) -> Exit {
        let during_part_two = &mut || {
            if let Some(key) = self.events.key_during_run() {
                self.serve(&key, Some(Part::One), keys);
            }
        };
        let outcome = self.fresh_context().and_then(|context| match &self.task {
            Task::Run(args) => run::run_days(&context, args, &self.ids, during_part_two),
            Task::Race(args) => race::race_and_show(&context, args, &self.ids),
        });
        match outcome {
            Ok(exit) => return exit,
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => {
                terminal::error(&error);
                json_failure::print(&format!("{error:#}"));
            }
        }
        Exit::Failure
    }

    /// Serves keys until there is a reason to run again, or to end.
    fn wait(&mut self, keys: &mut Option<Keys>) -> Next {
        let legend = keys.as_ref().and(self.task.legend()).unwrap_or("Ctrl-C ends it");
        loop {
            let on_idle = || terminal::aside(format!("watching for changes; {legend}").dimmed());
            match self.events.next(on_idle) {
                Event::Quit => return Next::Quit,
                Event::Saved(Save { path, day }) => {
                    terminal::aside(format!("\n── {} changed", shown(&path)).dimmed());
                    self.follow(day);
                    return Next::Run;
                }
                Event::ToggleExamples => {
                    let Task::Run(args) = &mut self.task else { continue };
                    args.example = !args.example;
                    let what = if args.example { "examples only" } else { "examples and input" };
                    terminal::aside(format!("\n── {what}").dimmed());
                    return Next::Run;
                }
                key @ (Event::Submit | Event::Read) => self.serve(&key, None, keys),
            }
        }
    }

    /// Without a `part`, the first one that the site has not accepted is submitted.
    fn serve(&self, key: &Event, part: Option<Part>, keys: &mut Option<Keys>) {
        let Some(keys) = keys else { return };
        let outcome = keys.lend(|| match (key, &self.task) {
            (Event::Submit, Task::Run(args)) => self.submit(args, part),
            (Event::Submit, Task::Race(_)) => Ok(()),
            _ => self.read(),
        });
        if let Err(error) = outcome {
            terminal::error(&error);
        }
    }

    fn follow(&mut self, saved: Option<PuzzleId>) {
        let is_in_year =
            |id: &PuzzleId| self.task.which().year.is_none_or(|y| id.year() == Some(y));
        if self.follows_saves()
            && let Some(id) = saved.filter(is_in_year)
        {
            self.ids = vec![id];
        }
    }

    fn date(&self) -> Result<Date> {
        let [id] = self.ids.as_slice() else { bail!("this key is for one day") };
        id.date().context(format!("{id} is a bonus day, which the site does not know"))
    }

    /// The answer on the screen may be older than the code, or come from a build without overflow
    /// checks. So it is never the one that is sent.
    fn submit(&self, args: &run::Args, part: Option<Part>) -> Result<()> {
        let run::Args { param, offline, example, input, solution, .. } = args;
        ensure!(
            param.is_empty() && !offline,
            "nothing is sent from a run with --param or --offline"
        );
        ensure!(
            !example && input.is_none(),
            "the answers on the screen are not those to your input, so nothing was sent"
        );
        let solution = solution.as_deref().unwrap_or(MAIN);
        submit::submit_by_key(&self.fresh_context()?, self.date()?, part, solution)
    }

    fn read(&self) -> Result<()> {
        read::show(self.date()?, &self.fresh_context()?.fetcher().page(self.date()?)?, None);
        Ok(())
    }
}

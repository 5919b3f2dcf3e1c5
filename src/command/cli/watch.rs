use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use super::context::Context;
use super::keys::{Keys, LEGEND};
use super::{Exit, read, run, submit};
use crate::base::files::shown;
use crate::base::terminal::{self, Output};
use crate::process::{Codebase, Interrupted};
use crate::project::Project;
use crate::puzzle::{Date, PuzzleId};
use crate::report::json;
use crate::run::{Event, Events, Watched, Watcher};

struct Session<'a> {
    context: &'a Context,
    project: &'a Project,
    args: run::Args,
    ids: Vec<PuzzleId>,
    events: Arc<Events>,
}

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    context.codebase.project()?;
    watch_days(context, args, context.days_at_hand(&args.which)?)
}

/// Starts with `ids`. With no `--day` among `args`, it then follows the day that is saved.
pub fn watch_days(context: &Context, args: &run::Args, ids: Vec<PuzzleId>) -> Result<Exit> {
    ensure!(
        args.input.as_ref().is_none_or(|path| path != "-"),
        "--watch cannot read standard input twice; give --input a file"
    );
    let (project, args, events) = (context.codebase.project()?, args.clone(), Arc::default());
    let mut session = Session { context, project, args, ids, events };
    let mut keys = Keys::listen(&session.events);
    let mut _watcher = session.watcher();
    loop {
        let exit = session.run();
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
        self.args.which.day.is_none() && self.args.input.is_none()
    }

    fn watcher(&self) -> Watcher {
        let root = &self.project.root;
        let mut data = vec![root.join(".env")];
        data.extend(self.args.input.clone());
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

    fn run(&self) -> Exit {
        let run = |context| run::run_days(&context, &self.args, &self.ids, &mut || ());
        match self.fresh_context().and_then(run) {
            Ok(exit) => return exit,
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => {
                terminal::error(&error);
                if self.args.json {
                    terminal::out(json::failure("run", &format!("{error:#}")));
                }
            }
        }
        Exit::Failure
    }

    /// Serves keys until there is a reason to run again, or to end.
    fn wait(&mut self, keys: &mut Option<Keys>) -> Next {
        let legend = if keys.is_some() { LEGEND } else { "Ctrl-C ends it" };
        loop {
            let on_idle = || terminal::aside(format!("watching for changes; {legend}").dimmed());
            let work = match self.events.next(on_idle) {
                Event::Quit => return Next::Quit,
                Event::Saved(path) => {
                    terminal::aside(format!("\n── {} changed", shown(&path)).dimmed());
                    self.follow(&path);
                    return Next::Run;
                }
                Event::ToggleExamples => {
                    self.args.example = !self.args.example;
                    let what =
                        if self.args.example { "examples only" } else { "examples and input" };
                    terminal::aside(format!("\n── {what}").dimmed());
                    return Next::Run;
                }
                Event::Submit => Self::submit,
                Event::Read => Self::read,
            };
            if let Some(Err(error)) = keys.as_mut().map(|keys| keys.lend(|| work(self))) {
                terminal::error(&error);
            }
        }
    }

    fn follow(&mut self, saved: &std::path::Path) {
        let is_in_year = |id: &PuzzleId| self.args.which.year.is_none_or(|y| id.year() == Some(y));
        if self.follows_saves()
            && let Some(id) = self.project.day_with_file(saved).filter(is_in_year)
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
    fn submit(&self) -> Result<()> {
        let run::Args { param, offline, example, input, solution, .. } = &self.args;
        ensure!(
            param.is_empty() && !offline,
            "nothing is sent from a run with --param or --offline"
        );
        ensure!(
            !example && input.is_none(),
            "the answers on the screen are not those to your input, so nothing was sent"
        );
        let solution = solution.as_deref().unwrap_or(MAIN);
        submit::submit_open_part(&self.fresh_context()?, self.date()?, solution)
    }

    fn read(&self) -> Result<()> {
        read::show(self.date()?, &self.fresh_context()?.fetcher().page(self.date()?)?, None);
        Ok(())
    }
}

use anyhow::{Result, ensure};
use owo_colors::OwoColorize;

use super::Exit;
use super::context::Context;
use super::run;
use crate::base::files::shown;
use crate::base::terminal::{self, Output};
use crate::process::{Interrupted, Workspace};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::report::json;
use crate::run::Watcher;

pub fn watch(context: &Context, args: &run::Args) -> Result<Exit> {
    let project = context.workspace.project()?;
    let ids = context.days_at_hand(&args.which)?;
    ensure!(
        args.input.as_ref().is_none_or(|path| path != "-"),
        "--watch cannot read standard input twice; give --input a file"
    );

    let mut data = vec![project.root.join(".env")];
    data.extend(args.input.clone());
    for id in &ids {
        data.extend([id.examples_path(), id.sample_path()].map(|path| project.root.join(path)));
        data.push(context.store.input_path(id));
    }
    let watcher = Watcher::start(project, &ids, data);
    loop {
        let run = run_afresh(context, project, args, &ids);
        // Nobody would see the next run's results.
        if terminal::output() != Output::Open {
            return run;
        }
        match run {
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => {
                terminal::error(&error);
                if args.json {
                    terminal::out(json::failure("run", &format!("{error:#}")));
                }
            }
            Ok(_) => terminal::aside("watching for changes; Ctrl-C ends it".dimmed()),
        }
        terminal::aside(format!("\n── {} changed", shown(&watcher.next_change())).dimmed());
    }
}

/// A new context takes in a changed token or setting.
fn run_afresh(
    old: &Context,
    project: &Project,
    args: &run::Args,
    ids: &[PuzzleId],
) -> Result<Exit> {
    let mut context = Context::new(old.store.account.clone())?;
    // The watcher learns from this project which files the builds read.
    context.workspace = Workspace::Project(project.clone(), context.calendar);
    run::run_days(&context, args, ids)
}

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use owo_colors::OwoColorize;

use super::context::Context;
use super::run;
use crate::base::files::shown;
use crate::base::terminal;
use crate::report::json;
use crate::runner::{Interrupted, Watcher};

pub fn watch(context: &Context, args: &run::Args) -> Result<bool> {
    let project = context.workspace.project()?;
    let ids = context.days_at_hand(&args.which)?;
    ensure!(
        args.input.as_ref().is_none_or(|path| path != "-"),
        "--watch cannot read standard input twice; give --input a file"
    );

    let mut data: Vec<PathBuf> =
        args.input.iter().map(|path| resolved(path)).collect::<Result<_>>()?;
    data.push(project.root.join(".env"));
    for id in &ids {
        data.extend([id.examples_path(), id.sample_path()].map(|path| project.root.join(path)));
        data.push(context.store.input_path(id));
    }
    let watcher = Watcher::start(project, &ids, data)?;
    loop {
        // A new context takes in a changed token or setting.
        let run = Context::new(context.store.account.clone())
            .and_then(|context| run::run_days(&context, args, &ids));
        match run {
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => {
                terminal::error(&error);
                if args.json {
                    json::print(json::failure(Some("days"), &format!("{error:#}")));
                }
            }
            Ok(_) => terminal::aside("watching for changes; Ctrl-C ends it".dimmed()),
        }
        terminal::aside(format!("\n── {} changed", shown(&watcher.next_change())).dimmed());
    }
}

fn resolved(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot watch {}", shown(path)))
}

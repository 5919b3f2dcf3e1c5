//! `tinsel test`: builds and runs the unit tests of the selected days.

use std::io::{self, IsTerminal, Read};
use std::process::{ExitStatus, Stdio};

use anyhow::{Context as _, Result};

use super::Exit;
use super::context::Context;
use super::flags::DaySelection;
use crate::base::terminal;
use crate::build::Program;
use crate::build::build;
use crate::cargo::Profile;
use crate::project::Project;
use crate::puzzle::PuzzleId;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tinsel test --day 2 -- --nocapture")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Arguments for the test harness
    #[arg(last = true)]
    harness: Vec<String>,
}

pub fn test(context: &Context, args: &Args) -> Result<Exit> {
    let project = context.codebase.project()?;
    let ids = context.days_or_last_edited(&args.selection)?;
    let mut has_failed = false;
    for build in build(project, &ids, Profile::Test)? {
        for id in build.broken.keys() {
            terminal::error(format!("{id} does not compile"));
            has_failed = true;
        }
        if let Some(program) = &build.program {
            has_failed |= !run_harness(project, program, &build.ids, args)?.success();
        }
    }
    Ok(Exit::failure_if(has_failed))
}

fn run_harness(
    project: &Project,
    program: &Program,
    ids: &[PuzzleId],
    args: &Args,
) -> Result<ExitStatus> {
    let mut harness = program.command();
    for id in ids {
        harness.arg(format!("{}::{}::", id.group(), id.stem()));
    }
    harness.args(&args.harness).current_dir(&project.root);
    // Forward piped output, because a closed pipe would make the harness fail passing tests.
    if !io::stdout().is_terminal() {
        harness.stdout(Stdio::piped());
    }
    let mut child = harness.spawn().context("cannot start the tests")?;
    if let Some(mut output) = child.stdout.take() {
        let mut chunk = [0; 8192];
        while let Ok(length @ 1..) = output.read(&mut chunk) {
            terminal::pass_on(&chunk[..length]);
        }
    }
    Ok(child.wait()?)
}

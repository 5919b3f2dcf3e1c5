//! `tinsel test`: builds and runs the unit tests of the selected days.

use std::io::{self, IsTerminal, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::slice;

use anyhow::{Context as _, Result};

use super::context::Context;
use super::flags::DaySelection;
use super::{Exit, run};
use crate::base::terminal;
use crate::build::{Program, build};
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
        let Some(program) = &build.program else { continue };
        if !args.harness.is_empty() || has_tests(program, &build.ids)? {
            has_failed |= !run_harness(project, program, &build.ids, args)?.success();
            continue;
        }
        for id in &build.ids {
            if context.codebase.examples(id)?.is_empty() {
                terminal::note(format!("{id} has no unit tests and no examples"));
            } else {
                terminal::note(format!("{id} has no unit tests, so its examples run instead"));
                let (args, ids) = (run::Args::examples_only(), slice::from_ref(id));
                has_failed |= run::run_days(context, &args, ids, &mut |_| ())? == Exit::Failure;
            }
        }
    }
    Ok(Exit::failure_if(has_failed))
}

fn harness_for(program: &Program, ids: &[PuzzleId]) -> Command {
    let mut harness = program.command();
    harness.args(ids.iter().map(|id| format!("{}::{}::", id.group(), id.stem())));
    harness
}

fn has_tests(program: &Program, ids: &[PuzzleId]) -> Result<bool> {
    let list = harness_for(program, ids).args(["--list", "--format=terse"]).output();
    Ok(!list.context("cannot list the tests")?.stdout.is_empty())
}

fn run_harness(
    project: &Project,
    program: &Program,
    ids: &[PuzzleId],
    args: &Args,
) -> Result<ExitStatus> {
    let mut harness = harness_for(program, ids);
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

use std::process::Command;

use anyhow::{Context as _, Result};

use super::context::Context;
use super::flags::Which;
use crate::base::terminal;
use crate::project::Profile;
use crate::settings::without_secrets;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tinsel test --day 2 -- --nocapture")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Arguments for the test harness
    #[arg(last = true)]
    harness: Vec<String>,
}

pub fn test(context: &Context, args: &Args) -> Result<bool> {
    let project = context.workspace.project()?;
    let ids = context.days_at_hand(&args.which)?;
    let build = project.build(&ids, Profile::Test)?;
    build.broken.keys().for_each(|id| terminal::error(format!("{id} does not compile")));
    let Some(program) = build.program else { return Ok(false) };

    let mut harness = Command::new(&program.path);
    harness
        .args(ids.iter().map(|id| format!("{}::{}::", id.group(), id.stem())))
        .args(&args.harness);
    let status = without_secrets(&mut harness)
        .current_dir(&project.root)
        .status()
        .context("cannot start the tests")?;
    Ok(status.success() && build.broken.is_empty())
}

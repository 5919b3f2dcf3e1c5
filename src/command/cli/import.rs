//! `tinsel import`: imports inputs, answers and days from another repository or tool.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::Exit;
use super::context::Context;
use crate::base::{system, terminal};
use crate::foreign_rust::Repository;
use crate::import::Import;
use crate::report::{self, json};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel import ../advent-of-code --days
  tinsel import ~/.config/aocd")]
pub struct Args {
    /// A repository of solutions, or another tool's folder of inputs (never modified)
    dir: PathBuf,

    /// Also import its Rust days, with their helpers, crates and examples
    #[arg(long)]
    days: bool,

    /// The year to assume for files whose path has none
    #[arg(long, short)]
    year: Option<u16>,

    /// Show what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn import(context: &Context, args: &Args) -> Result<Exit> {
    let project = context.codebase.project()?;
    let never_interrupted = AtomicBool::new(false);
    let import = Import {
        project,
        // Ignore AOC_YEAR: it is the year being worked on now, not that of the old files.
        given_year: if args.year.is_some() { context.year(args.year)? } else { None },
        repository: &Repository::read(&args.dir, &project.root)?,
        store: &context.store,
        calendar: context.calendar,
        wants_days: args.days,
        is_dry_run: args.dry_run,
        is_interrupted: if args.days && !args.dry_run {
            system::catch_ctrl_c()
        } else {
            &never_interrupted
        },
    };
    let report = import.run()?;
    if args.json {
        terminal::out(json::imports::document(&import, &report));
    } else {
        terminal::print(report::import::lines(&import, &report));
    }
    Ok(Exit::failure_if(report.has_problems()))
}

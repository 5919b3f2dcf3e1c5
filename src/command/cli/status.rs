//! `tinsel status`: shows stars, written days and known answers.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Exit;
use super::context::Context;
use crate::base::terminal;
use crate::puzzle::calendar::FIRST_YEAR;
use crate::puzzle::{Date, PuzzleId};
use crate::report::{self, json};

#[derive(clap::Args)]
pub struct Args {
    /// Show only this year
    #[arg(long, short)]
    year: Option<u16>,

    /// Fetch the site's calendars first, to include stars earned outside tinsel
    #[arg(long)]
    refresh: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn status(context: &Context, args: &Args) -> Result<Exit> {
    let fetcher = context.fetcher();
    let mut progress = Vec::new();
    for year in years(context, args)? {
        if args.refresh && fetcher.ensure_open(Date { year, day: 1 }).is_ok() {
            fetcher.refresh_calendar(year)?;
        }
        progress.push(context.store.progress(context.calendar, year, &context.written)?);
    }
    if args.json {
        terminal::out(json::others::status(&progress));
    } else {
        terminal::out(report::status::render(&progress));
    }
    Ok(Exit::Success)
}

/// Returns `--year`, else every year with code or inputs, else the default year.
fn years(context: &Context, args: &Args) -> Result<BTreeSet<u16>> {
    let mut years = BTreeSet::new();
    if args.year.is_none() {
        years.extend(context.written.iter().filter_map(PuzzleId::year));
        years.extend(context.store.years());
        years.retain(|&year| year >= FIRST_YEAR);
    }
    if years.is_empty() {
        years.insert(context.year(args.year)?.unwrap_or(context.latest_event()));
    }
    Ok(years)
}

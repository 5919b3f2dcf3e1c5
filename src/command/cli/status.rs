use std::collections::BTreeSet;

use anyhow::Result;

use super::context::Context;
use crate::puzzle::calendar::FIRST_YEAR;
use crate::puzzle::{Date, PuzzleId};
use crate::report::{self, json};

#[derive(clap::Args)]
pub struct Args {
    /// Show only this year
    #[arg(long, short)]
    year: Option<u16>,

    /// Fetch the site's calendars first, for stars that were won elsewhere
    #[arg(long)]
    refresh: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn status(context: &Context, args: &Args) -> Result<bool> {
    let Context { site, store, written, .. } = context;
    let known = written
        .iter()
        .filter_map(PuzzleId::year)
        .chain(store.years())
        .filter(|&year| year >= FIRST_YEAR);
    let mut years: BTreeSet<_> = known.filter(|_| args.year.is_none()).collect();
    if years.is_empty() {
        years.insert(context.year(args.year)?.unwrap_or(context.latest_event()));
    }
    let mut progress = Vec::new();
    for year in years {
        if args.refresh && site.ensure_open(Date { year, day: 1 }).is_ok() {
            store.refresh_calendar(site, year)?;
        }
        progress.push(store.progress(site.calendar, year, written)?);
    }
    if args.json {
        json::print(report::status::as_json(&progress));
    } else {
        report::status::print(&progress);
    }
    Ok(true)
}

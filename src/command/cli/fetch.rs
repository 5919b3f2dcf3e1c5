//! `tinsel fetch`: downloads inputs and accepted answers.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use super::Exit;
use super::context::Context;
use super::flags::DaySelection;
use crate::base::terminal;
use crate::base::text::counted;
use crate::puzzle::calendar::default_wait_year;
use crate::puzzle::{Date, PuzzleId};
use crate::store::{PuzzleInput, Source};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel fetch                        The input of every day written
  tinsel fetch --year 2021 --day 1-25 --answers")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Download an input even if it is cached
    #[arg(long)]
    refresh: bool,

    /// Also store the accepted answers that the puzzle page shows
    #[arg(long)]
    answers: bool,

    /// Wait for the day to unlock; without --day, for the next puzzle
    #[arg(long)]
    wait: bool,
}

pub fn fetch(context: &Context, args: &Args) -> Result<Exit> {
    let mut errors = Vec::new();
    for id in days_to_fetch(context, args)? {
        let Some(date) = id.date() else {
            terminal::note(format!("{id} is a bonus day, and has nothing to fetch"));
            continue;
        };
        if let Err(error) = fetch_day(context, args, date) {
            // A bad token or an outage causes the same error for every day, so print it once.
            let cause = error.root_cause().to_string();
            if !errors.contains(&cause) {
                terminal::error(error);
                errors.push(cause);
            }
        }
    }
    Ok(Exit::failure_if(!errors.is_empty()))
}

fn days_to_fetch(context: &Context, args: &Args) -> Result<Vec<PuzzleId>> {
    let (calendar, now) = (context.calendar, context.clock.now());
    let mut scope = context.scope(args.selection.year)?;
    if let Some(list) = &args.selection.day {
        if args.wait {
            scope.year = scope.year.or(Some(default_wait_year(now)));
        }
        return list.any(&scope);
    }
    if args.wait {
        let is_missing = |date: Date| !context.store.input_path(&date.into()).exists();
        let awaited = calendar.date_to_wait_for(now, is_missing);
        let year = args.selection.year.unwrap_or(awaited.year);
        match year.cmp(&awaited.year) {
            Ordering::Equal => return Ok(vec![awaited.into()]),
            Ordering::Greater => return Ok(vec![Date { year, day: 1 }.into()]),
            Ordering::Less => terminal::note(format!("no day of {year} is left to wait for")),
        }
    }
    let mut written = context.written_in(args.selection.year);
    written.retain(|id| id.date().is_some());
    if !written.is_empty() {
        return Ok(written);
    }
    let Some(year) = args.selection.year else {
        bail!("no day is written yet; choose what to fetch with --day or --year");
    };
    calendar.ensure_open(Date { year, day: 1 }, now)?;
    Ok(calendar.dates(year).filter(|date| date.unlock() <= now).map(PuzzleId::from).collect())
}

fn fetch_day(context: &Context, args: &Args, date: Date) -> Result<()> {
    if args.wait {
        context.site.required_credentials()?;
        context.clock.wait_for_unlock(date);
    }
    let fetcher = context.fetcher();
    let input = if args.refresh { fetcher.refresh_input(date)? } else { fetcher.input(date)? };
    let verb = if input.source == Source::Download { "fetched" } else { "cached" };
    let lines = counted(input.text.lines().count(), "line");
    let mut summary = format!("{date}: {verb} {} ({lines})", input.place);
    if args.answers {
        let count = fetch_answers(context, args, date, &input)?;
        summary += &format!(", {} accepted", counted(count, "answer"));
    }
    terminal::out(summary);
    Ok(())
}

/// Returns the number of accepted answers. Skips the request if all of them are known.
fn fetch_answers(context: &Context, args: &Args, date: Date, input: &PuzzleInput) -> Result<usize> {
    let id = date.into();
    let part_count = context.calendar.parts_of(&id, 2).iter().count();
    if args.refresh || context.store.known(&id, input)?.accepted_count() < part_count {
        context.site.required_credentials()?;
        context.fetcher().learn_answers(date, input)?;
    }
    Ok(context.store.known(&id, input)?.accepted_count())
}

use std::cmp::Ordering;

use anyhow::{Result, bail};
use tinsel::internal::Parts;

use super::context::Context;
use super::flags::Which;
use crate::base::terminal;
use crate::base::text::counted;
use crate::puzzle::calendar::year_to_wait_in;
use crate::puzzle::{Date, PuzzleId};
use crate::store::{PuzzleInput, Source};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel fetch                        The input of every day written
  tinsel fetch --year 2021 --day 1-25 --answers")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Download an input again though it is cached
    #[arg(long)]
    refresh: bool,

    /// Also store the accepted answers that the puzzle page shows
    #[arg(long)]
    answers: bool,

    /// Count down to a locked day; without --day, to the next one
    #[arg(long)]
    wait: bool,
}

pub fn fetch(context: &Context, args: &Args) -> Result<bool> {
    let mut errors = Vec::new();
    for id in chosen(context, args)? {
        let Some(date) = id.date() else {
            terminal::note(format!("{id} is a bonus day, and has nothing to fetch"));
            continue;
        };
        if let Err(error) = fetch_day(context, args, date) {
            // A bad token or an outage fails every later day in the same words.
            let cause = error.root_cause().to_string();
            if !errors.contains(&cause) {
                terminal::error(error);
                errors.push(cause);
            }
        }
    }
    Ok(errors.is_empty())
}

fn chosen(context: &Context, args: &Args) -> Result<Vec<PuzzleId>> {
    let (calendar, now) = (context.site.calendar, context.site.clock.now());
    let mut scope = context.scope(args.which.year)?;
    if let Some(list) = &args.which.day {
        if args.wait {
            scope.year = scope.year.or(Some(year_to_wait_in(now)));
        }
        return list.any(&scope);
    }
    if args.wait {
        let is_missing = |date: Date| !context.store.input_path(&date.into()).exists();
        let awaited = calendar.worth_waiting_for(now, is_missing);
        let year = args.which.year.unwrap_or(awaited.year);
        match year.cmp(&awaited.year) {
            Ordering::Equal => return Ok(vec![awaited.into()]),
            Ordering::Greater => return Ok(vec![Date { year, day: 1 }.into()]),
            Ordering::Less => terminal::note(format!("no day of {year} is left to wait for")),
        }
    }
    let mut written = context.written_in(args.which.year);
    written.retain(|id| id.date().is_some());
    match args.which.year {
        Some(year) if written.is_empty() => {
            context.site.ensure_open(Date { year, day: 1 })?;
            Ok(calendar
                .dates(year)
                .filter(|date| date.unlock() <= now)
                .map(PuzzleId::from)
                .collect())
        }
        _ if written.is_empty() => {
            bail!("no day is written yet; say what to fetch with --day or --year")
        }
        _ => Ok(written),
    }
}

fn fetch_day(context: &Context, args: &Args, date: Date) -> Result<()> {
    let Context { site, store, .. } = context;
    if args.wait {
        site.required_credentials()?;
        site.wait_for_unlock(date);
    }
    let input = if args.refresh {
        store.download(site, date, true)
    } else {
        store.cached_or_downloaded(site, date)
    }?;
    let how = if input.source == Source::Download { "fetched" } else { "cached" };
    let answers =
        args.answers.then(|| fetch_answers(context, date, &input, args.refresh)).transpose()?;
    let answers =
        answers.map(|count| format!(", {} accepted", counted(count, "answer"))).unwrap_or_default();
    terminal::out(format!(
        "{date}: {how} {} ({}){answers}",
        input.place,
        counted(input.text.lines().count(), "line")
    ));
    Ok(())
}

/// How many answers the site has accepted. It is not asked once that is all of them.
fn fetch_answers(
    context: &Context,
    date: Date,
    input: &PuzzleInput,
    refresh: bool,
) -> Result<usize> {
    let Context { site, store, .. } = context;
    let id = date.into();
    let accepted = || {
        store
            .known(&id, input)
            .map(|known| Parts::Both.iter().filter(|&part| known.part(part).accepted).count())
    };
    if refresh || accepted()? < site.calendar.parts_of(&id, 2).iter().count() {
        site.required_credentials()?;
        store.learn_answers(site, date, input)?;
    }
    accepted()
}

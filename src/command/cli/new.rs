//! `tinsel new`: creates a day's files, and fetches its input, title and example.

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::flags::DaySelection;
use super::{Exit, run, watch};
use crate::base::files::shown;
use crate::base::terminal;
use crate::build::build;
use crate::cargo::Profile;
use crate::project::Scaffold;
use crate::puzzle::calendar::default_wait_year;
use crate::puzzle::{Date, PuzzleId, is_module_name};
use crate::report;
use crate::report::json::others::{NewDay, new_days};

/// With less time than this until the unlock, only build what the first answer needs.
const MIN_SECONDS_FOR_RACE_BUILD: i64 = 300;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel new                    Today's puzzle, or else the first day not yet written
  tinsel new --wait --watch
  tinsel new --year 2019 --day 3
  tinsel new --bonus sudoku")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Create a bonus day, which is not part of any event
    #[arg(long, value_name = "NAME", conflicts_with_all = ["day", "year", "wait"])]
    bonus: Option<String>,

    /// Count down to the unlock, and build in the meantime
    #[arg(long)]
    wait: bool,

    /// Start watching the new day
    #[arg(long, short, conflicts_with = "json")]
    watch: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<Exit> {
    let project = context.codebase.project()?;
    let mut created = Vec::new();
    let ids = days_to_create(context, args)?;
    for id in &ids {
        let scaffold = project.scaffold(id)?;
        if !args.json {
            terminal::out(report::new_day::code(&scaffold));
        }
        let mut error = None;
        if let Some(date) = id.date() {
            if let Err(cause) = fetch_puzzle(context, args, date, &scaffold) {
                terminal::error(&cause);
                error = Some(format!("{cause:#}"));
            }
        } else {
            terminal::note(format!(
                "put the day's input in {}",
                shown(&context.store.input_path(id))
            ));
        }
        project.scaffold_examples(id)?;
        created.push(NewDay::new(&scaffold, error));
    }
    if args.json {
        terminal::out(new_days(&created));
    }
    if args.watch {
        return watch::watch_days(context, watch::WatchCommand::Run(run::Args::default()), ids);
    }
    Ok(Exit::failure_if(created.iter().any(|day| day.error.is_some())))
}

fn days_to_create(context: &Context, args: &Args) -> Result<Vec<PuzzleId>> {
    if let Some(name) = &args.bonus {
        return Ok(vec![bonus_day(name)?]);
    }
    let mut scope = context.scope(args.selection.year)?;
    let now = context.clock.now();
    let default_year = if args.wait {
        default_wait_year(now)
    } else if context.calendar.today(now).is_some() {
        scope.latest_event
    } else {
        year_in_progress(context).unwrap_or(scope.latest_event)
    };
    let year = *scope.year.get_or_insert(default_year);
    let Some(list) = &args.selection.day else {
        return Ok(vec![next_day(context, args, year)?.into()]);
    };
    let ids = list.any(&scope)?;
    ensure!(ids.iter().all(|id| id.date().is_some()), "use --bonus NAME to create a bonus day");
    Ok(ids)
}

/// Returns the year of the day last edited, unless all of its days are written.
fn year_in_progress(context: &Context) -> Option<u16> {
    let year = context.codebase.project().ok()?.last_edited(|id| id.year().is_some())?.year()?;
    let mut dates = context.calendar.dates(year);
    dates.any(|date| !context.written.contains(&date.into())).then_some(year)
}

fn bonus_day(name: &str) -> Result<PuzzleId> {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    ensure!(
        is_module_name(&name),
        "a bonus day's name must be a valid module name: letters, digits and _, not a keyword"
    );
    let id = PuzzleId::Bonus(name);
    let struct_name = id.struct_name();
    let reserved = ["Answer", "Day", "Input", "Part", "Result", "Rivals", "Vec", "Ok"];
    ensure!(
        !reserved.contains(&struct_name.as_str()),
        "the struct {struct_name} would shadow a name that days use; choose another name"
    );
    Ok(id)
}

/// Returns the day to wait for, else today's puzzle, else the first unwritten day of `year`.
fn next_day(context: &Context, args: &Args, year: u16) -> Result<Date> {
    let (calendar, now) = (context.calendar, context.clock.now());
    let is_unwritten = |date: Date| !context.written.contains(&date.into());
    let awaited = calendar.date_to_wait_for(now, is_unwritten);
    // Ignore AOC_YEAR here, so that a stale value cannot make the user miss the unlock.
    if args.wait && args.selection.year.unwrap_or(awaited.year) == awaited.year {
        return Ok(awaited);
    }
    if let Some(today) = calendar.today(now)
        && today.year == year
    {
        return Ok(today);
    }
    let first_unwritten = calendar.dates(year).find(|&date| is_unwritten(date));
    first_unwritten.context(format!("every day of {year} is written; try --year"))
}

/// Fetches a day's input, title and example, unless the day is locked or there is no token.
fn fetch_puzzle(context: &Context, args: &Args, date: Date, scaffold: &Scaffold) -> Result<()> {
    let (fetcher, project) = (context.fetcher(), context.codebase.project()?);
    // Report a missing token before the countdown, while there is still time to log in.
    if context.site.credentials()?.is_some() && args.wait {
        build(project, &[date.into()], Profile::Checked)?;
        if (date.unlock() - context.clock.now()).num_seconds() > MIN_SECONDS_FOR_RACE_BUILD {
            // Races need a separate build of the dependencies, without overflow checks.
            build(project, &[date.into()], Profile::Timed)?;
        }
        context.clock.wait_for_unlock(date);
    }
    if let Err(reason) = context.site.required_credentials().and(fetcher.ensure_open(date)) {
        terminal::note(format!("nothing was fetched: {reason}"));
        return Ok(());
    }

    let input = fetcher.input(date)?;
    let is_page_new = context.store.cached_page(date)?.is_none();
    // A cached page may show the answers to an input that has since been replaced.
    let page =
        if is_page_new { fetcher.learn_answers(date, &input)? } else { fetcher.page(date)? };
    if let Some(title) = &page.title {
        scaffold.set_title(title)?;
    }
    // Running `new` again must not restore a proposal that the user removed.
    if scaffold.is_new || is_page_new {
        context.proposer(date, &page)?.propose_missing()?;
    }
    if !args.json {
        let examples = context.codebase.examples(&date.into())?;
        terminal::print(report::new_day::fetched(&input, &page, &examples));
    }
    if args.wait {
        build(project, &[date.into()], Profile::Checked)?;
    }
    Ok(())
}

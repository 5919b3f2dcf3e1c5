use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::flags::Which;
use super::{Exit, run, watch};
use crate::base::files::shown;
use crate::base::terminal;
use crate::build::build;
use crate::cargo::Profile;
use crate::project::Scaffold;
use crate::puzzle::calendar::year_to_wait_in;
use crate::puzzle::{Date, PuzzleId, is_module_name};
use crate::report;
use crate::report::json::others::{NewDay, new_days};

/// With less time than this to the unlock, nothing is built that the first answer does not need.
const SECONDS_TO_SPARE: i64 = 300;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel new                    Today's puzzle, or else the first day not yet written
  tinsel new --wait --watch
  tinsel new --year 2019 --day 3
  tinsel new --bonus sudoku")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Make a bonus day, which belongs to no event
    #[arg(long, value_name = "NAME", conflicts_with_all = ["day", "year", "wait"])]
    bonus: Option<String>,

    /// Count down to the unlock, and build in the meantime
    #[arg(long)]
    wait: bool,

    /// Go straight on to watching the day
    #[arg(long, short, conflicts_with = "json")]
    watch: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<Exit> {
    let project = context.codebase.project()?;
    let mut made = Vec::new();
    let ids = chosen(context, args)?;
    for id in &ids {
        let scaffold = project.scaffold(id)?;
        if !args.json {
            terminal::out(report::new_day::code(&scaffold));
        }
        let mut error = None;
        if let Some(date) = id.date() {
            if let Err(cause) = furnish(context, args, date, &scaffold) {
                terminal::error(&cause);
                error = Some(format!("{cause:#}"));
            }
        } else {
            terminal::note(format!("its input goes in {}", shown(&context.store.input_path(id))));
        }
        project.scaffold_examples(id)?;
        made.push(NewDay::new(&scaffold, error));
    }
    if args.json {
        terminal::out(new_days(&made));
    }
    if args.watch {
        return watch::watch_days(context, watch::Task::Run(run::Args::default()), ids);
    }
    Ok(Exit::failure_if(made.iter().any(|day| day.error.is_some())))
}

fn chosen(context: &Context, args: &Args) -> Result<Vec<PuzzleId>> {
    if let Some(name) = &args.bonus {
        return Ok(vec![bonus_day(name)?]);
    }
    let mut scope = context.scope(args.which.year)?;
    let usual_year =
        if args.wait { year_to_wait_in(context.clock.now()) } else { scope.latest_event };
    let year = *scope.year.get_or_insert(usual_year);
    let Some(list) = &args.which.day else {
        return Ok(vec![next_day(context, args, year)?.into()]);
    };
    let ids = list.any(&scope)?;
    ensure!(ids.iter().all(|id| id.date().is_some()), "a bonus day is made with --bonus NAME");
    Ok(ids)
}

fn bonus_day(name: &str) -> Result<PuzzleId> {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    ensure!(
        is_module_name(&name),
        "a bonus day's name is that of a module: letters, digits and _, and no keyword"
    );
    let id = PuzzleId::Bonus(name);
    let struct_name = id.struct_name();
    let taken = ["Answer", "Day", "Input", "Part", "Result", "Rivals", "Vec", "Ok"];
    ensure!(
        !taken.contains(&struct_name.as_str()),
        "the struct {struct_name} would hide a name that a day needs"
    );
    Ok(id)
}

/// The day that is waited for, else today's puzzle, else the first of `year` that is not written.
fn next_day(context: &Context, args: &Args, year: u16) -> Result<Date> {
    let (calendar, now) = (context.calendar, context.clock.now());
    let is_unwritten = |date: Date| !context.written.contains(&date.into());
    let awaited = calendar.worth_waiting_for(now, is_unwritten);
    // An AOC_YEAR that was left at an old event must not cost anyone the unlock.
    if args.wait && args.which.year.unwrap_or(awaited.year) == awaited.year {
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

/// Gives a day its input, title and example, as far as the site can be asked.
fn furnish(context: &Context, args: &Args, date: Date, scaffold: &Scaffold) -> Result<()> {
    let (fetcher, project) = (context.fetcher(), context.codebase.project()?);
    // A missing token is told before the countdown, while there is still time to log in.
    if context.site.credentials()?.is_some() && args.wait {
        build(project, &[date.into()], Profile::Checked)?;
        if (date.unlock() - context.clock.now()).num_seconds() > SECONDS_TO_SPARE {
            // A race builds the dependencies again, without overflow checks.
            build(project, &[date.into()], Profile::Timed)?;
        }
        context.clock.wait_for_unlock(date);
    }
    if let Err(obstacle) = context.site.required_credentials().and(fetcher.ensure_open(date)) {
        terminal::note(format!("nothing was fetched: {obstacle}"));
        return Ok(());
    }

    let input = fetcher.input(date)?;
    let is_page_new = context.store.cached_page(date)?.is_none();
    // An older page may show the answers to an input that has been replaced since.
    let page =
        if is_page_new { fetcher.learn_answers(date, &input)? } else { fetcher.page(date)? };
    if let Some(title) = &page.title {
        scaffold.set_title(title)?;
    }
    // A second `new` must not bring back a proposal that the user has removed.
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

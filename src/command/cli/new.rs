use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::flags::Which;
use super::proposing::propose_missing;
use crate::base::files::shown;
use crate::base::terminal;
use crate::project::{Profile, Scaffold};
use crate::puzzle::calendar::year_to_wait_in;
use crate::puzzle::{Date, PuzzleId, is_module_name};
use crate::report::{self, json};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel new                    Today's puzzle, or else the first day not yet written
  tinsel new --wait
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

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn new(context: &Context, args: &Args) -> Result<bool> {
    let project = context.workspace.project()?;
    let mut made = Vec::new();
    for id in chosen(context, args)? {
        let scaffold = project.scaffold(&id)?;
        if !args.json {
            report::new_day::print_code(&scaffold);
        }
        let furnished = id.date().map_or(Ok(()), |date| furnish(context, args, date, &scaffold));
        project.scaffold_examples(&id)?;
        if id.date().is_none() {
            terminal::note(format!("its input goes in {}", shown(&context.store.input_path(&id))));
        }
        let error = furnished.err().map(|error| format!("{error:#}"));
        error.iter().for_each(terminal::error);
        made.push((scaffold, error));
    }
    if args.json {
        json::print(report::new_day::as_json(&made));
    }
    Ok(made.iter().all(|(_, error)| error.is_none()))
}

fn chosen(context: &Context, args: &Args) -> Result<Vec<PuzzleId>> {
    if let Some(name) = &args.bonus {
        let name = name.trim().to_lowercase().replace(['-', ' '], "_");
        ensure!(
            is_module_name(&name),
            "a bonus day's name is that of a module: letters, digits and _, and no keyword"
        );
        let id = PuzzleId::Bonus(name);
        let taken = ["Answer", "Day", "Input", "Part", "Result", "Rivals", "Vec", "Ok"];
        ensure!(
            !taken.contains(&&*id.struct_name()),
            "the struct {} would hide a name that a day needs",
            id.struct_name()
        );
        return Ok(vec![id]);
    }
    let (calendar, now) = (context.site.calendar, context.site.clock.now());
    let is_unwritten = |date: Date| !context.written.contains(&date.into());
    let awaited = calendar.worth_waiting_for(now, is_unwritten);
    let mut scope = context.scope(args.which.year)?;
    let usual_year = if args.wait { year_to_wait_in(now) } else { scope.latest_event };
    let year = *scope.year.get_or_insert(usual_year);

    if let Some(list) = &args.which.day {
        let ids = list.any(&scope)?;
        ensure!(ids.iter().all(|id| id.date().is_some()), "a bonus day is made with --bonus NAME");
        return Ok(ids);
    }
    // A default year that was left at an old event must not cost anyone the unlock.
    let date =
        (args.wait && args.which.year.is_none_or(|year| year == awaited.year)).then_some(awaited);
    let date = date.or(calendar.today(now).filter(|today| today.year == year));
    let date = date.or_else(|| calendar.dates(year).find(|&date| is_unwritten(date)));
    let date = date.with_context(|| format!("every day of {year} is written; try --year"))?;
    Ok(vec![date.into()])
}

/// Gives a day its input, title and example, as far as the site can be asked.
fn furnish(context: &Context, args: &Args, date: Date, scaffold: &Scaffold) -> Result<()> {
    let Context { site, store, workspace, .. } = context;
    let id = PuzzleId::from(date);
    let build = || workspace.project()?.build(&[date.into()], Profile::Checked).map(drop);
    // A missing token is told before the countdown, while there is still time to log in.
    if args.wait && site.credentials()?.is_some() {
        build()?;
        site.wait_for_unlock(date);
    }
    site.credentials()?;
    if let Err(obstacle) = site.required_credentials().and_then(|_| site.ensure_open(date)) {
        terminal::note(format!("nothing was fetched: {obstacle}"));
        return Ok(());
    }

    let input = store.cached_or_downloaded(site, date)?;
    let is_page_new = store.cached_page(date)?.is_none();
    // An older page may show the answers to an input that has been replaced since.
    let page = if is_page_new {
        store.learn_answers(site, date, &input)?
    } else {
        store.page(site, date)?
    };
    page.title.iter().try_for_each(|title| scaffold.set_title(title))?;
    // A second `new` must not bring back a proposal that the user has removed.
    if scaffold.is_new || is_page_new {
        propose_missing(context, date, &page)?;
    }
    if !args.json {
        report::new_day::print_fetched(&input, &page, &workspace.examples(&id)?);
    }
    if args.wait { build() } else { Ok(()) }
}

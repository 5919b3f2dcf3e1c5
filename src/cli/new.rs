use anyhow::{Context as _, Result, ensure};
use owo_colors::OwoColorize;
use serde_json::{Value, json};

use super::context::Context;
use super::examples::propose_missing;
use super::flags::Which;
use crate::base::files::shown;
use crate::base::terminal;
use crate::project::{Profile, Scaffold};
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
    let mut days = Vec::new();
    for id in chosen(context, args)? {
        let scaffold = project.scaffold(&id)?;
        if !args.json {
            let what = if scaffold.is_new {
                format!("wrote {}", shown(&scaffold.path))
            } else {
                "it is written already".to_owned()
            };
            terminal::out(format!("{}: {what}", id.bold()));
        }
        let furnished = id.date().map_or(Ok(()), |date| furnish(context, args, date, &scaffold));
        project.scaffold_examples(&id)?;
        let error = furnished.err().map(|error| format!("{error:#}"));
        error.iter().for_each(terminal::error);
        days.push(json::about(&id, json!({"path": scaffold.path.to_string_lossy(), "created": scaffold.is_new, "error": error})));
    }
    let is_well = days.iter().all(|day| day["error"].is_null());
    if args.json {
        json::print(json!({"days": Value::Array(days)}));
    }
    Ok(is_well)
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
    let year = *scope.year.get_or_insert(if args.wait { awaited.year } else { scope.latest_event });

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
    Ok(vec![
        date.with_context(|| {
            format!("every day of {year} is written; choose another with --year")
        })?
        .into(),
    ])
}

/// Gives a day its input, title and example, as far as the site can be asked.
fn furnish(context: &Context, args: &Args, date: Date, scaffold: &Scaffold) -> Result<()> {
    let Context { site, store, workspace, .. } = context;
    let build = || workspace.project()?.build(&[date.into()], Profile::Checked).map(drop);
    // Said before the countdown, while there is still time to log in.
    let obstacle = site
        .credentials()?
        .is_none()
        .then(|| format!("no session token is set; {}", site.settings.how_to_set_a_token()));
    if args.wait && obstacle.is_none() {
        build()?;
        site.wait_for_unlock(date);
    }
    let page =
        match obstacle.or_else(|| site.ensure_open(date).err().map(|locked| locked.to_string())) {
            Some(obstacle) => {
                terminal::note(format!("nothing was fetched: {obstacle}"));
                store.cached_page(date)?
            }
            None => {
                let input = store.cached_or_downloaded(site, date)?;
                let page = store.page(site, date)?;
                store
                    .answers(&date.into())
                    .open(&input.key())?
                    .update(|known| known.learn_from(&page))?;
                if !args.json {
                    terminal::out(format!("  {} {}", "input    ".dimmed(), input.place));
                }
                Some(page)
            }
        };
    let Some(page) = page else { return Ok(()) };
    if let Some(title) = &page.title {
        scaffold.set_title(title)?;
    }
    // A second `new` must not bring back a proposal that the user has removed.
    if scaffold.is_new || workspace.examples(&date.into())?.is_empty() {
        propose_missing(context, date, &page)?;
    }
    if !args.json {
        terminal::out(format!("  {} {}", "title    ".dimmed(), page.title.unwrap_or_default()));
        report::examples::print_examples(&workspace.examples(&date.into())?);
        terminal::aside(
            "`tinsel read` shows the puzzle, and `tinsel --watch` runs the day as you save"
                .dimmed(),
        );
    }
    if args.wait { build() } else { Ok(()) }
}

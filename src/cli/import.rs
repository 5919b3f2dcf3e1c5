use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use crate::base::files::shown;
use crate::base::terminal;
use crate::base::text::{counted, one_line};
use crate::puzzle::Date;
use crate::store::import::{self, Find, Imported};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tinsel import ../advent-of-code\n  tinsel import ~/.config/aocd"
)]
pub struct Args {
    /// A project of cargo-aoc, of fspoettel's template or of a similar layout, or aocd's folder
    dir: PathBuf,

    /// The year of inputs whose layout does not say
    #[arg(long, short)]
    year: Option<u16>,
}

pub fn import(context: &Context, args: &Args) -> Result<bool> {
    context.workspace.project()?;
    let folder =
        args.dir.canonicalize().with_context(|| format!("cannot read {}", shown(&args.dir)))?;
    let finds = import::search(&folder);
    ensure!(
        !finds.is_empty(),
        "{} holds no input in a known layout, such as input/2022/day2.txt",
        shown(&args.dir)
    );

    let (mut inputs, mut answers, mut skipped) = (0, 0, 0);
    for find in &finds {
        let imported = match date_of(context, args, find) {
            Ok(date) => context.store.import(find, date)?.map(|imported| (date, imported)),
            Err(reason) => Err(reason),
        };
        let line = match imported {
            Ok((date, Imported { input_is_new, new_answers })) => {
                inputs += usize::from(input_is_new);
                answers += new_answers;
                let input = if input_is_new { "copied" } else { "was here already" };
                format!("{date}, {input}, {}", counted(new_answers, "new answer"))
            }
            Err(reason) => {
                skipped += 1;
                format!("skipped: {reason:#}")
            }
        };
        terminal::out(one_line(&format!("{}: {line}", find.path.strip_prefix(&folder)?.display())));
    }
    terminal::out(format!(
        "Imported {} and {}; skipped {skipped}.",
        counted(inputs, "input"),
        counted(answers, "answer")
    ));
    Ok(true)
}

fn date_of(context: &Context, args: &Args, find: &Find) -> Result<Date> {
    let year =
        context.year(find.year.or(args.year))?.context("its year is unknown; give --year")?;
    let date = Date { year, day: find.day };
    context.site.calendar.ensure_exists(date)?;
    Ok(date)
}

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Exit;
use super::context::Context;
use crate::base::files::shown;
use crate::base::terminal;
use crate::base::text::{counted, one_line};
use crate::import::{self, Choice, Imported};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tinsel import ../advent-of-code\n  tinsel import ~/.config/aocd"
)]
pub struct Args {
    /// A project of cargo-aoc, of fspoettel's template or of a similar layout, or aocd's folder
    dir: PathBuf,

    /// The year of inputs whose path does not say
    #[arg(long, short)]
    year: Option<u16>,
}

#[derive(Default)]
struct Tally {
    inputs: usize,
    answers: usize,
    /// Files whose input is here now, copied or not.
    files_here: usize,
}

pub fn import(context: &Context, args: &Args) -> Result<Exit> {
    context.workspace.project()?;
    // AOC_YEAR says what the user works on now, and nothing about old files.
    let given_year = if args.year.is_some() { context.year(args.year)? } else { None };
    let folder =
        args.dir.canonicalize().with_context(|| format!("cannot read {}", shown(&args.dir)))?;
    let candidates = import::search(&folder);
    ensure!(
        !candidates.is_empty(),
        "{} holds no input in a known layout, such as input/2022/day2.txt",
        shown(&args.dir)
    );

    let decision = import::decide(&candidates, context.calendar, given_year);
    let report = |path: &Path, line: &str| {
        let path = path.strip_prefix(&folder).unwrap_or(path);
        terminal::out(one_line(&format!("{}: {line}", path.display())));
    };
    let mut tally = Tally::default();
    for choice in &decision.choices {
        report(&choice.paths[0], &copy(context, choice, &mut tally)?);
        for path in &choice.paths[1..] {
            report(path, &format!("{}, the same input again", choice.date));
        }
    }
    for skip in &decision.skips {
        let reason = skip.reason.replace(&shown(&skip.path), "it");
        report(&skip.path, &format!("skipped: {reason}"));
    }
    for doubt in &decision.doubts {
        terminal::error(doubt);
    }
    terminal::out(format!(
        "Imported {} and {}; skipped {}.",
        counted(tally.inputs, "input"),
        counted(tally.answers, "answer"),
        candidates.len() - tally.files_here
    ));
    Ok(Exit::failure_if(!decision.doubts.is_empty()))
}

/// Copies one day's input and answers, and says what came of it.
fn copy(context: &Context, choice: &Choice, tally: &mut Tally) -> Result<String> {
    let date = choice.date;
    match context.store.import(choice)? {
        Imported::Occupied => {
            let taken = shown(&context.store.input_path(&date.into()));
            Ok(format!("skipped: {taken} holds another input; --account NAME keeps both"))
        }
        Imported::Done { input_is_new, new_answers, contradictions } => {
            tally.inputs += usize::from(input_is_new);
            tally.answers += new_answers;
            tally.files_here += choice.paths.len();
            for contradiction in contradictions {
                terminal::warn(format!("{date}, {contradiction}"));
            }
            let input = if input_is_new { "copied" } else { "was here already" };
            Ok(format!("{date}, {input}, {}", counted(new_answers, "new answer")))
        }
    }
}

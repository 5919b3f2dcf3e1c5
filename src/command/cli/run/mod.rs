//! `tinsel run`, the default command: runs days on their examples and inputs.

mod interactive;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::{self, DaySelection, read_input_flag};
use super::printer::Printer;
use super::{Exit, proposals};
use crate::base::terminal;
use crate::cargo::Profile;
use crate::process::{LoadedDay, Prints};
use crate::puzzle::PuzzleId;
use crate::run::results::DayResult;
use crate::run::{AnswerCache, InputFinder, Inputs, MainInput, Plan, run_day};
use crate::settings::Account;

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(after_help = "\
Examples:
  tinsel run --day 2 --part 1 --input big.txt
  tinsel run --day 2 --example
  tinsel run --day 25 --attach
  tinsel run --day 2 --under 'gdb --args'
  tinsel run --day 2 --unchecked --repeat 5 --under 'samply record'")]
pub struct Args {
    #[command(flatten)]
    pub selection: DaySelection,

    /// Run only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Read the input from a file, or from standard input with -
    #[arg(long, short, value_name = "FILE", conflicts_with = "example")]
    pub input: Option<PathBuf>,

    /// Run only the examples, and show what the day prints on them
    #[arg(long, short)]
    pub example: bool,

    /// Run this rival instead of the main solution
    #[arg(long, short, value_name = "NAME")]
    pub solution: Option<String>,

    /// Override a value that the day reads with Input::param
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE")]
    pub param: Vec<(String, String)>,

    /// Build without overflow checks, as a race does
    #[arg(long)]
    unchecked: bool,

    /// Stop a part after this long [default: none for one day, 60 for several]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Do not access the network
    #[arg(long)]
    pub offline: bool,

    /// Run again whenever the day, its helpers, examples or input change
    #[arg(long, short)]
    pub watch: bool,

    /// Attach one day to the terminal, for games and animations; skips the examples
    #[arg(long, conflicts_with_all = ["watch", "json", "example", "under"])]
    attach: bool,

    /// Run one day under a debugger, or with --unchecked under a profiler
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["watch", "json"])]
    under: Option<String>,

    /// With --under: repeat the day for this long, so that a profiler gets enough samples
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS", requires = "under")]
    repeat: Option<Duration>,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    /// For `tinsel-days`, which then solves the day in its own process
    #[arg(long, hide = true)]
    print_script: bool,
}

impl Args {
    pub fn examples_only() -> Self {
        Self { example: true, ..Self::default() }
    }

    fn profile(&self, context: &Context) -> Profile {
        if self.unchecked && context.codebase.is_installed() {
            terminal::note(
                "the built-in days always have overflow checks; --unchecked needs a project",
            );
        }
        if self.unchecked { Profile::Timed } else { Profile::Checked }
    }

    fn plan(&self, ids: &[PuzzleId]) -> Plan {
        Plan {
            solution: Some(self.solution.clone().unwrap_or(MAIN.to_owned())),
            part: self.part,
            timeout: flags::timeout(self.timeout, ids.len()),
            params: flags::params(&self.param),
            prints: if self.attach { Prints::Attach } else { Prints::Show },
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    if args.print_script {
        return interactive::print_script(context, args);
    }
    let ids = context.days_or_all(&args.selection)?;
    if let Some(tool) = &args.under {
        return interactive::run_under(tool, context, args, &ids);
    }
    if args.attach {
        return interactive::run_attached(context, args, &ids);
    }
    run_days(context, args, &ids, &mut |_| ())
}

/// Runs the days and prints their results.
///
/// `on_progress` is called periodically while a day runs, with whether part 1 has finished.
pub fn run_days(
    context: &Context,
    args: &Args,
    ids: &[PuzzleId],
    on_progress: &mut dyn FnMut(bool),
) -> Result<Exit> {
    let mut finder = input_finder(context, args, ids)?;
    let plan = args.plan(ids);
    let mut printer = if args.json { Printer::Json } else { Printer::for_days(ids.len()) };

    let mut results = Vec::new();
    for (id, day) in context.codebase.load(ids, args.profile(context))? {
        let mut result = match day {
            Err(failure) => plan.unrunnable(&id, context.calendar, &failure),
            Ok(day) if !plan.applies_to(&day) && ids.len() > 1 => continue,
            // Reporting a missing part or solution does not need the input.
            Ok(day) if args.example || !plan.applies_to(&day) => {
                run_day(&day, &plan, Inputs::examples_only(&context.codebase, &id), &mut |_| ())?
            }
            Ok(day) => run_on_input(&day, &plan, &mut finder, &mut printer, on_progress)?,
        };
        proposals::confirm_or_drop(&context.codebase, &result);
        if args.example && ids.len() == 1 {
            result.require_an_example();
        }
        results.push(result);
    }
    ensure!(!results.is_empty(), "none of these days has that part or solution");
    printer.finish(&results);
    Ok(Exit::failure_if(results.iter().any(DayResult::has_failed)))
}

fn input_finder<'a>(
    context: &'a Context,
    args: &Args,
    ids: &[PuzzleId],
) -> Result<InputFinder<'a>> {
    let explicit_input = read_input_flag(args.input.as_deref(), ids)?;
    Ok(InputFinder { is_offline: args.offline, ..context.input_finder(explicit_input) })
}

fn run_on_input(
    day: &LoadedDay,
    plan: &Plan,
    finder: &mut InputFinder,
    printer: &mut Printer,
    on_progress: &mut dyn FnMut(bool),
) -> Result<DayResult> {
    let examples = finder.codebase.examples(&day.id);
    let input = match finder.find(&day.id) {
        Ok(input) => input,
        Err(reason) => {
            let (main, account) = (MainInput::Missing(reason), Account::default());
            return run_day(day, plan, Inputs { examples, main, account }, &mut |so_far| {
                printer.show(so_far)
            });
        }
    };
    let main =
        MainInput::Found { input: &input, known: finder.known(&day.id, &input, &plan.params) };
    let account = finder.fetcher.store.account.clone();
    let cache_answers = |result: &DayResult| {
        if plan.params.is_empty() {
            AnswerCache { day, input: &input }.update(result);
        }
    };
    let mut has_part_one = false;
    let result = run_day(day, plan, Inputs { examples, main, account }, &mut |so_far| {
        if so_far.first_result(Part::One).is_some() && !has_part_one {
            cache_answers(so_far);
            has_part_one = true;
        }
        on_progress(has_part_one);
        printer.show(so_far);
    })?;
    cache_answers(&result);
    Ok(result)
}

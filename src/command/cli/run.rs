use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::system;
use anyhow::{Context as _, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, Which, given_input};
use crate::base::terminal;
use crate::project::Profile;
use crate::puzzle::PuzzleId;
use crate::report::day::DayPrinter;
use crate::report::days::conclude;
use crate::runner::process::InputFile;
use crate::runner::results::DayResult;
use crate::runner::{Evaluation, Plan, Prints};
use crate::store::PuzzleInput;

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(after_help = "\
Examples:
  tinsel run --day 2 --part 1 --input big.txt
  tinsel run --day 2 --example
  tinsel run --day 2 --under 'gdb --args'
  tinsel run --day 2 --unchecked --under 'perf record -g'")]
pub struct Args {
    #[command(flatten)]
    pub which: Which,

    /// Run only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Take the input from a file, or with - from standard input
    #[arg(long, short, value_name = "FILE", conflicts_with = "example")]
    pub input: Option<PathBuf>,

    /// Run only the examples, and show what the day prints on them
    #[arg(long, short)]
    example: bool,

    /// Run this rival instead of the main solution
    #[arg(long, short, value_name = "NAME")]
    solution: Option<String>,

    /// Override a value that the day reads with Input::param
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE")]
    param: Vec<(String, String)>,

    /// Build without overflow checks, as a race does
    #[arg(long)]
    unchecked: bool,

    /// Stop a part after this long [default: none for one day, 60 for several]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Make no request
    #[arg(long)]
    offline: bool,

    /// Run again whenever the day, its helpers, examples or input change
    #[arg(long, short)]
    pub watch: bool,

    /// Run one day under a debugger, or with --unchecked under a profiler
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["watch", "json", "example"])]
    under: Option<String>,

    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<bool> {
    let ids = context.written_days(&args.which)?;
    match &args.under {
        Some(tool) => run_under(tool, context, args, &ids),
        None => run_days(context, args, &ids),
    }
}

pub fn run_days(context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<bool> {
    let mut given = given_input(args.input.as_deref(), ids)?;
    let profile = if args.unchecked { Profile::Timed } else { Profile::Checked };
    if args.unchecked && context.workspace.project().is_err() {
        terminal::note(
            "the installed worker always has overflow checks; --unchecked needs a project",
        );
    }
    let timeout = args.timeout.or((ids.len() > 1).then_some(BATCH_TIMEOUT));
    let plan =
        Plan { solution: Some(args.solution.as_deref().unwrap_or(MAIN)), part: args.part, timeout };
    let mut printer = (ids.len() == 1 && !args.json).then(DayPrinter::default);

    let mut results = Vec::new();
    for (id, day) in context.workspace.load(ids, profile)? {
        let mut evaluation = match &day {
            Ok(day) => Evaluation::new(day, plan),
            Err(outcome) => {
                results.push(plan.unrunnable(&id, context.site.calendar, outcome));
                continue;
            }
        };
        if evaluation.has_work() {
            let mut show = |result: &DayResult| {
                printer.iter_mut().for_each(|printer| printer.show_so_far(result))
            };
            evaluate(context, args, given.take(), &mut evaluation, &mut show)?;
        } else if ids.len() > 1 {
            continue;
        }
        if args.example
            && ids.len() == 1
            && evaluation.result.examples.is_empty()
            && !evaluation.result.has_failed()
        {
            evaluation
                .result
                .problems
                .push(format!("no example in {} has a value to check", id.examples_path()));
        }
        results.push(evaluation.result);
    }
    ensure!(!results.is_empty(), "none of these days has that part or solution");
    Ok(conclude(&results, printer, args.json))
}

fn evaluate(
    context: &Context,
    args: &Args,
    given: Option<PuzzleInput>,
    evaluation: &mut Evaluation,
    show: &mut dyn FnMut(&DayResult),
) -> Result<()> {
    let params = flags::params(&args.param);
    if args.example {
        evaluation.run_examples(&context.workspace, &params, Prints::Show)?;
        evaluation.end_with_examples();
        return Ok(());
    }
    evaluation.run_examples(&context.workspace, &Vec::new(), Prints::Hide)?;
    show(&evaluation.result);

    let id = evaluation.result.id.clone();
    let input = match given.map_or_else(|| context.input(&id, args.offline), Ok) {
        Ok(input) => input,
        Err(reason) => {
            evaluation.lacks_input(&reason);
            return Ok(());
        }
    };
    evaluation.result.account = context.store.account.clone();
    let known = context.known(&id, &input, &params);
    evaluation.run_input(&input, known, &params, Prints::Show, show)
}

fn run_under(tool: &str, context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<bool> {
    let [id] = ids else { bail!("--under is for one day; say which with --day") };
    let day = context
        .workspace
        .load_one(id, if args.unchecked { Profile::Timed } else { Profile::Debug })?;
    let input = given_input(args.input.as_deref(), ids)?
        .map_or_else(|| context.input(id, args.offline), Ok)?;
    let solution = day.solution(args.solution.as_deref().unwrap_or(MAIN))?;
    let parts = day.parts_within(args.part).context("this day has no part 2")?;

    let file = InputFile::new(&input.text)?;
    let mut words: Vec<OsString> = Vec::new();
    for word in shlex::split(tool).context("--under has an unclosed quote")? {
        words.push(word.into());
    }
    words.push(day.program.path.clone().into());
    words.extend(file.arguments(&day, &solution.name, parts, &flags::params(&args.param)));
    let child = day.program.command_for(&words[0]).args(&words[1..]).spawn();
    let mut child = child.with_context(|| format!("cannot start {}", words[0].display()))?;
    system::ignore_interrupts();
    Ok(child.wait()?.success())
}

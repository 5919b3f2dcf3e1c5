use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::Exit;
use super::context::Context;
use super::flags::{self, Which, given_input};
use super::screen::Screen;
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::process::stopwatch::InputFile;
use crate::process::{LoadedDay, Prints};
use crate::puzzle::PuzzleId;
use crate::run::results::DayResult;
use crate::run::{InputFinder, Inputs, MainInput, Memo, Plan, proposals, run_day};
use crate::settings::Account;

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(after_help = "\
Examples:
  tinsel run --day 2 --part 1 --input big.txt
  tinsel run --day 2 --example
  tinsel run --day 2 --under 'gdb --args'
  tinsel run --day 2 --unchecked --repeat 5 --under 'perf record -g'")]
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

    /// Make no request
    #[arg(long)]
    pub offline: bool,

    /// Run again whenever the day, its helpers, examples or input change
    #[arg(long, short)]
    pub watch: bool,

    /// Run one day under a debugger, or with --unchecked under a profiler
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["watch", "json", "example"])]
    under: Option<String>,

    /// With --under: solve the day again and again for this long, so that a profiler gets samples
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS", requires = "under")]
    repeat: Option<Duration>,

    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let ids = context.written_days(&args.which)?;
    match &args.under {
        Some(tool) => run_under(tool, context, args, &ids),
        None => {
            let results = run_days(context, args, &ids)?;
            Ok(Exit::failure_if(results.iter().any(DayResult::has_failed)))
        }
    }
}

/// Runs the days and shows their results.
pub fn run_days(context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Vec<DayResult>> {
    let mut finder = input_finder(context, args, ids)?;
    let profile = if args.unchecked { Profile::Timed } else { Profile::Checked };
    if args.unchecked && context.codebase.is_installed() {
        terminal::note(
            "the installed worker always has overflow checks; --unchecked needs a project",
        );
    }
    let plan = Plan {
        solution: Some(args.solution.clone().unwrap_or(MAIN.to_owned())),
        part: args.part,
        timeout: flags::timeout(args.timeout, ids.len()),
        params: flags::params(&args.param),
        prints: Prints::Show,
    };
    let mut screen = if args.json { Screen::Json } else { Screen::for_days(ids.len()) };

    let mut results = Vec::new();
    for (id, day) in context.codebase.load(ids, profile)? {
        let mut result = match day {
            Err(failure) => plan.unrunnable(&id, context.calendar, &failure),
            Ok(day) if !plan.applies_to(&day) && ids.len() > 1 => continue,
            // A day that lacks the part or the solution says so without an input.
            Ok(day) if args.example || !plan.applies_to(&day) => {
                run_day(&day, &plan, Inputs::of_examples(&context.codebase, &id), &mut |_| ())?
            }
            Ok(day) => run_on_input(&day, &plan, &mut finder, &mut screen)?,
        };
        proposals::settle(&context.codebase, &result);
        if args.example && ids.len() == 1 {
            result.require_an_example();
        }
        results.push(result);
    }
    ensure!(!results.is_empty(), "none of these days has that part or solution");
    screen.finish(&results);
    Ok(results)
}

fn input_finder<'a>(
    context: &'a Context,
    args: &Args,
    ids: &[PuzzleId],
) -> Result<InputFinder<'a>> {
    let given = given_input(args.input.as_deref(), ids)?;
    Ok(InputFinder { is_offline: args.offline, ..context.input_finder(given) })
}

fn run_on_input(
    day: &LoadedDay,
    plan: &Plan,
    finder: &mut InputFinder,
    screen: &mut Screen,
) -> Result<DayResult> {
    let examples = finder.codebase.examples(&day.id);
    let show = &mut |so_far: &DayResult| screen.show(so_far);
    let input = match finder.find(&day.id) {
        Ok(input) => input,
        Err(reason) => {
            let (main, account) = (MainInput::Missing(reason), Account::default());
            return run_day(day, plan, Inputs { examples, main, account }, show);
        }
    };
    let main =
        MainInput::Found { input: &input, known: finder.known(&day.id, &input, &plan.params) };
    let account = finder.fetcher.store.account.clone();
    let result = run_day(day, plan, Inputs { examples, main, account }, show)?;
    if plan.params.is_empty() {
        Memo { day, input: &input }.keep(&result);
    }
    Ok(result)
}

fn run_under(tool: &str, context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Exit> {
    let [id] = ids else { bail!("--under is for one day; say which with --day") };
    let profile = if args.unchecked { Profile::Timed } else { Profile::Debug };
    let day = context.codebase.load_one(id, profile)?;
    let input = input_finder(context, args, ids)?.find(id)?;
    let solution = day.solution(args.solution.as_deref().unwrap_or(MAIN))?;
    let parts = day.parts_within(args.part).context("this day has no part 2")?;

    let file = InputFile::new(&input.text)?;
    let mut words: Vec<OsString> = Vec::new();
    for word in system::words(tool).context("--under has an unclosed quote")? {
        words.push(word.into());
    }
    words.push(day.program.path.clone().into());
    words.extend(file.arguments(&day, &solution.name, parts, &flags::params(&args.param)));
    if let Some(time) = args.repeat {
        ensure!(
            !day.speaks_first_protocol(),
            "--repeat needs a newer library; run `tinsel init .`"
        );
        words.push(time.as_secs_f64().to_string().into());
    }
    let program = system::program_for(&words[0].to_string_lossy());
    let program = program.unwrap_or(words[0].clone().into());
    let child = day.program.command_for(program).args(&words[1..]).spawn();
    let mut child = child.context(format!("cannot start {}", words[0].display()))?;
    // Ctrl-C is for the debugger.
    system::catch_ctrl_c();
    Ok(Exit::failure_if(!child.wait()?.success()))
}

//! `tinsel check`: runs every solution on the examples and all stored inputs.

use std::time::Duration;

use anyhow::Result;
use tinsel::internal::{MAIN, Params};

use super::context::Context;
use super::flags::{self, DaySelection};
use super::printer::Printer;
use super::{Exit, proposals};
use crate::base::terminal;
use crate::base::text::{counted, one_line};
use crate::cargo::Profile;
use crate::opponent::{self, NamedCommand, Opponent};
use crate::process::{Days, LoadedDay, Prints, Solver};
use crate::run::check::{Check, Recording};
use crate::run::results::DayResult;
use crate::run::{InputFinder, Inputs, Plan, run_day};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel check                  Every day, on every account's input
  tinsel check --day 2 --record
  tinsel check --against ../bob --with 'py=python3 day{dd}.py'")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Record the current answers as known if nothing fails; with --day, replace old ones
    #[arg(long, conflicts_with = "example")]
    record: bool,

    /// Check only the examples
    #[arg(long, short)]
    example: bool,

    /// Also run a git revision, a Rust repository or an entry of opponents.toml; may be repeated
    #[arg(long, value_name = "REV-OR-PATH", conflicts_with_all = ["record", "example"])]
    against: Vec<String>,

    /// Also run a program that prints its answers; {input}, {year}, {day} and {dd} are filled in
    #[arg(long, value_parser = flags::named_command, value_name = "NAME=COMMAND")]
    #[arg(conflicts_with_all = ["record", "example"])]
    with: Vec<NamedCommand>,

    /// Stop a part after this long [default: none for one day, 60 for several]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Has no effect, because check is always offline
    #[arg(long)]
    offline: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Build every day, so that the tests in `cargo test` share one build
    #[arg(long, hide = true)]
    build_all: bool,
}

pub fn check(context: &Context, args: &Args) -> Result<Exit> {
    let Context { codebase, store, .. } = context;
    let ids = context.days_or_all(&args.selection)?;
    let ids_to_build = if args.build_all { &context.written } else { &ids };
    let plan = Plan {
        solution: None,
        part: None,
        // Opponents count too, because their code could hang even on a single day.
        timeout: flags::timeout(
            args.timeout,
            ids_to_build.len() + args.against.len() + args.with.len(),
        ),
        params: Params::new(),
        prints: Prints::Hide,
    };
    let recording = if !args.record {
        Recording::Off
    } else if args.selection.day.is_some() {
        Recording::Overwrite
    } else {
        Recording::IfUnknown
    };
    let check = Check { codebase, store, plan: &plan, recording };

    let mut finder = InputFinder { is_offline: true, ..context.input_finder(None) };
    let input_for = &mut |id: &_| finder.peek_text(id);
    let mut opponents = Vec::new();
    for opponent in opponent::resolve_opponents(
        codebase,
        &args.against,
        &args.with,
        &ids,
        context.calendar,
        input_for,
    )? {
        let built = opponent.load_for_answers(&ids, context.calendar)?;
        opponent.ensure_runnable(&built, &ids)?;
        opponents.push((opponent, built));
    }
    let days = codebase.load(ids_to_build, Profile::Checked)?;
    let mut results = Vec::new();
    for id in &ids {
        let day_results = match &days[id] {
            Err(failure) => vec![plan.unrunnable(id, context.calendar, failure)],
            Ok(day) if args.example => {
                vec![run_day(day, &plan, Inputs::examples_only(codebase, id), &mut |_| ())?]
            }
            Ok(day) => check.day(day, &opponent_solvers(day, &opponents))?,
        };
        proposals::confirm_or_drop(&context.codebase, &day_results[0]);
        results.extend(day_results);
    }

    let printer = if args.json { Printer::Json } else { Printer::for_days(results.len()) };
    printer.finish(&results);
    for (opponent, _) in &opponents {
        let name = opponent.side.qualify(MAIN);
        let has_answered = |result: &&DayResult| {
            result.parts.iter().any(|part| part.solution == name && part.outcome.answer().is_some())
        };
        let count = results.iter().filter(has_answered).count();
        terminal::note(format!(
            "{name} answered on {count} of {}",
            counted(results.len(), "input")
        ));
    }
    if results.iter().any(DayResult::has_failed) {
        return Ok(Exit::Failure);
    }
    if results.iter().any(DayResult::has_unknown_answer) {
        terminal::note(
            "answers without ✓ are unverified; store the right ones with `check --record` or \
             `fetch --answers`",
        );
    }
    Ok(Exit::Success)
}

fn opponent_solvers(day: &LoadedDay, opponents: &[(Opponent, Days)]) -> Vec<Solver> {
    let mut solvers = Vec::new();
    for (opponent, built) in opponents {
        match opponent.solver(built, day, day.parts) {
            Ok(solver) => solvers.extend(solver),
            Err(reason) => {
                let (id, name) = (&day.id, &opponent.side.name);
                terminal::warn(one_line(&format!("{id}: {name} cannot run: {reason}")));
            }
        }
    }
    solvers
}

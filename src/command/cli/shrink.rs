//! `tinsel shrink`: reduces an input on which a solution fails or disagrees with another.

use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use tinsel::Part;
use tinsel::internal::{MAIN, Parts};

use super::Exit;
use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, DaySelection, read_input_flag};
use crate::base::terminal;
use crate::cargo::Profile;
use crate::examples::manual_edit;
use crate::opponent::{self, NamedCommand, Opponent};
use crate::process::{LoadedDay, Solver};
use crate::report::{self, json};
use crate::run::AnswerCache;
use crate::shrink::{self, Diagnosis, Evidence};
use crate::store::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel shrink                 Shrink a panic, an error or a disagreement with a rival
  tinsel shrink --day 1 --against ../a-friends-repo --save
  tinsel shrink --day 1 --with 'py=python3 day01.py'")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Shrink only this part [default: the first that fails or disagrees]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Read the input from a file, or from standard input with -
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Compare with this rival
    #[arg(long, short, value_name = "NAME", group = "other")]
    solution: Option<String>,

    /// Compare with a git revision, another repository or an entry of opponents.toml
    #[arg(long, value_name = "REV-OR-PATH", group = "other")]
    against: Option<String>,

    /// Compare with a program that prints its answers
    #[arg(long, value_parser = flags::named_command, value_name = "NAME=COMMAND", group = "other")]
    with: Option<NamedCommand>,

    /// Time limit for the search
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS", default_value = "60")]
    budget: Duration,

    /// Add the result to the day's examples, as a proposal
    #[arg(long)]
    save: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn shrink(context: &Context, args: &Args) -> Result<Exit> {
    let ids = context.days_or_last_edited(&args.selection)?;
    let [id] = ids.as_slice() else { bail!("shrink needs a single day; choose one with --day") };
    let file = if args.save { Some(context.codebase.examples_file(id)?) } else { None };
    let day = context.codebase.load_one(id, Profile::Checked)?;
    let parts = day.parts_to_run(args.part).context("this day has no part 2")?;
    // Each opponent holds the lock on its private copy, so keep it alive until the end.
    let (against, with) = (args.against.as_slice(), args.with.as_slice());
    let input = context.input_finder(read_input_flag(args.input.as_deref(), &ids)?).find(id)?;
    let input_for = &mut |_: &_| Ok(input.text.clone());
    let opponents = opponent::resolve_opponents(
        &context.codebase,
        against,
        with,
        &ids,
        context.calendar,
        input_for,
    )?;
    let mut others = match opponents.first() {
        Some(opponent) => vec![opponent_solver(opponent, context, &day, parts)?],
        None => rivals(&day, args.solution.as_deref())?,
    };
    AnswerCache { day: &day, input: &input }.forget(parts);

    let mut main = Solver::from_solution(MAIN.to_owned(), &day, day.solution(MAIN)?);
    let limit = day.timeout.unwrap_or(BATCH_TIMEOUT.max(args.budget));
    let known = context.store.known(id, &input)?.answers();
    let mut symptom = match shrink::compare(&main, &mut others, parts, &input.text, &known, limit)?
    {
        Diagnosis::Symptom(symptom) => *symptom,
        Diagnosis::Agreement(agreements) => {
            if args.json {
                terminal::out(json::shrinks::agreement(id, args.part, &agreements));
            } else {
                terminal::print(report::shrink::agreements(&agreements));
            }
            terminal::print(report::shrink::parts_not_compared(&agreements));
            return Ok(Exit::Success);
        }
    };
    for solver in [&mut main].into_iter().chain(&mut symptom.other) {
        solver.day.has_resource_limits = true;
    }
    let finding = shrink::shrink(&main, symptom, &input.text, args.budget)?;
    if args.json {
        terminal::out(json::shrinks::finding(id, &finding));
    } else {
        terminal::print(report::shrink::finding(&finding, terminal::width()));
    }

    let Some(file) = file else { return Ok(Exit::Success) };
    if input.source != Source::Sample && !finding.may_be_published(&input.text) {
        terminal::error(format!(
            "nothing was saved: the result contains too much of your input to commit in {}. \
             To add it anyway, use `tinsel examples --add FILE`",
            id.examples_path()
        ));
        return Ok(Exit::Failure);
    }
    let value = match finding.on_smallest {
        Evidence::Answers { other, .. } => Some(other),
        Evidence::Failure(_) => None,
    };
    let number =
        manual_edit::add_proposal(&file, finding.symptom.part, finding.shrunk.smallest, value)?;
    terminal::note(format!("saved as example {number} in {}", id.examples_path()));
    Ok(Exit::Success)
}

fn rivals(day: &LoadedDay, name: Option<&str>) -> Result<Vec<Solver>> {
    let rivals = match name {
        Some(name) => slice::from_ref(day.solution(name)?),
        None => &day.solutions[1..],
    };
    Ok(rivals.iter().map(|rival| Solver::from_solution(rival.name.clone(), day, rival)).collect())
}

fn opponent_solver(
    opponent: &Opponent,
    context: &Context,
    day: &LoadedDay,
    parts: Parts,
) -> Result<Solver> {
    let (id, ids) = (&day.id, slice::from_ref(&day.id));
    let name = &opponent.side.name;
    if let Some(calls) = opponent.calls.get(id) {
        terminal::note(format!("in {name}, tinsel calls {calls}"));
    }
    let built = opponent.load_for_answers(ids, context.calendar)?;
    opponent.ensure_runnable(&built, ids)?;
    opponent.solver(&built, day, parts)?.with_context(|| format!("{name} does not have {id}"))
}

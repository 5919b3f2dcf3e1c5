use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use tinsel::Part;
use tinsel::internal::{MAIN, Parts};

use super::Exit;
use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, Which, given_input};
use crate::base::terminal;
use crate::cargo::Profile;
use crate::examples::mending;
use crate::opponent::{self, NamedCommand, Opponent};
use crate::process::{LoadedDay, Solver};
use crate::report::{self, json};
use crate::run::Memo;
use crate::shrink::{self, Diagnosis, Evidence};
use crate::store::Source;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel shrink                 Against a rival that disagrees, or down to a panic or an error
  tinsel shrink --day 1 --against ../a-friends-repo --save
  tinsel shrink --day 1 --with 'py=python3 day01.py'")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Look at this part only [default: the first that goes wrong]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Take the input from a file, or with - from standard input
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Compare with this rival
    #[arg(long, short, value_name = "NAME", group = "other")]
    solution: Option<String>,

    /// Compare with the day as it was at a git revision, in another repository, or by an entry of opponents.toml
    #[arg(long, value_name = "REV-OR-PATH", group = "other")]
    against: Option<String>,

    /// Compare with a program that prints its answers
    #[arg(long, value_parser = flags::named_command, value_name = "NAME=COMMAND", group = "other")]
    with: Option<NamedCommand>,

    /// The most time to search for
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS", default_value = "60")]
    budget: Duration,

    /// Add the result to the day's examples, as a proposal
    #[arg(long)]
    save: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn shrink(context: &Context, args: &Args) -> Result<Exit> {
    let ids = context.days_at_hand(&args.which)?;
    let [id] = ids.as_slice() else { bail!("shrink is for one day; say which with --day") };
    let file = if args.save { Some(context.codebase.examples_file(id)?) } else { None };
    let day = context.codebase.load_one(id, Profile::Checked)?;
    let parts = day.parts_within(args.part).context("this day has no part 2")?;
    // An opponent holds the lock on its private copy, and so must live until the end.
    let (against, with) = (args.against.as_slice(), args.with.as_slice());
    let opponents = opponent::find_all(&context.codebase, against, with, &ids, context.calendar)?;
    let mut others = match opponents.first() {
        Some(opponent) => vec![solver_of(opponent, context, &day, parts)?],
        None => rivals(&day, args.solution.as_deref())?,
    };
    let input = context.input_finder(given_input(args.input.as_deref(), &ids)?).find(id)?;
    Memo { day: &day, input: &input }.forget(parts);

    let mut main = Solver::of_solution(MAIN.to_owned(), &day, day.solution(MAIN)?);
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
        solver.day.is_confined = true;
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
            "nothing was saved: too much of your input is left for {}, which git commits. \
             `tinsel examples --add FILE` adds any text",
            id.examples_path()
        ));
        return Ok(Exit::Failure);
    }
    let value = match finding.on_smallest {
        Evidence::Answers { other, .. } => Some(other),
        Evidence::Failure(_) => None,
    };
    let number = mending::add_proposal(&file, finding.fault.part, finding.shrunk.smallest, value)?;
    terminal::note(format!("it is example {number} in {}", id.examples_path()));
    Ok(Exit::Success)
}

/// The rival called `name`, or else all of them.
fn rivals(day: &LoadedDay, name: Option<&str>) -> Result<Vec<Solver>> {
    let rivals = match name {
        Some(name) => slice::from_ref(day.solution(name)?),
        None => &day.solutions[1..],
    };
    Ok(rivals.iter().map(|rival| Solver::of_solution(rival.name.clone(), day, rival)).collect())
}

fn solver_of(
    opponent: &Opponent,
    context: &Context,
    day: &LoadedDay,
    asked: Parts,
) -> Result<Solver> {
    let (id, ids) = (&day.id, slice::from_ref(&day.id));
    let name = &opponent.side.name;
    if let Some(calls) = opponent.calls.get(id) {
        terminal::note(format!("in {name}, tinsel calls {calls}"));
    }
    let profile = opponent.profile_for_answers(Profile::Checked, Profile::Timed);
    let built = opponent.load(ids, profile, context.calendar)?;
    opponent.ensure_runnable(&built, ids)?;
    opponent.solver(&built, day, asked)?.with_context(|| format!("{name} does not have {id}"))
}

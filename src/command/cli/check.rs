use std::time::Duration;

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, Which};
use crate::base::terminal;
use crate::project::Profile;
use crate::puzzle::PuzzleId;
use crate::report::day::DayPrinter;
use crate::report::days::conclude;
use crate::runner::results::{DayResult, PartResult, Status};
use crate::runner::{Evaluation, LoadedDay, Plan, Prints};
use crate::store::{PuzzleInput, Store};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel check                  Every day, on every account's input
  tinsel check --day 2 --record")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Store today's answers as the known ones, where nothing fails; with --day, in
    /// place of old ones
    #[arg(long, conflicts_with = "example")]
    record: bool,

    /// Check only the examples
    #[arg(long, short)]
    example: bool,

    /// Stop a part after this long [default: none for one day, 60 for several]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Changes nothing, because a check never makes a request
    #[arg(long)]
    offline: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,

    /// For `cargo test`, whose tests then share one build of all days
    #[arg(long, hide = true)]
    build_all: bool,
}

pub fn check(context: &Context, args: &Args) -> Result<bool> {
    let ids = context.written_days(&args.which)?;
    let built = if args.build_all { &context.written } else { &ids };
    let timeout = args.timeout.or((built.len() > 1).then_some(BATCH_TIMEOUT));
    let plan = Plan { solution: None, part: None, timeout };

    let mut results = Vec::new();
    for (id, day) in
        context.workspace.load(built, Profile::Checked)?.iter().filter(|(id, _)| ids.contains(id))
    {
        match day {
            Ok(day) => results.extend(check_day(context, args, day, plan)?),
            Err(outcome) => results.push(plan.unrunnable(id, context.site.calendar, outcome)),
        }
    }
    let is_well = conclude(&results, Some(DayPrinter::default()), args.json);
    if is_well && results.iter().any(DayResult::has_unknown_answer) {
        terminal::note(
            "an answer with no ✓ is not known to be right; `check --record` or \
             `fetch --answers` stores one",
        );
    }
    Ok(is_well)
}

/// One result for each input. The examples go with the first.
fn check_day(
    context: &Context,
    args: &Args,
    day: &LoadedDay,
    plan: Plan,
) -> Result<Vec<DayResult>> {
    let mut examples = Evaluation::new(day, plan);
    examples.run_examples(&context.workspace, &Vec::new(), Prints::Hide)?;
    if args.example {
        examples.end_with_examples();
        return Ok(vec![examples.result]);
    }
    let may_record = args.record && !examples.result.has_failed();
    let mut pending = Some(examples);
    let mut results = Vec::new();
    for (store, input) in inputs(context, &day.id) {
        let mut evaluation = pending.take().unwrap_or_else(|| Evaluation::new(day, plan));
        evaluation.result.account = store.account.clone();
        match input {
            Ok(input) => {
                // A recorded answer is replaced only for a day that is named, and then
                // judges nothing.
                let may_replace = may_record && args.which.day.is_some();
                let known = store
                    .known(&day.id, &input)
                    .map(|known| if may_replace { known.vouched_for() } else { known });
                evaluation.run_input(&input, known, &Vec::new(), Prints::Hide, &mut |_| ())?;
                if may_record && let Err(error) = record(&store, &input, &mut evaluation.result) {
                    evaluation.result.problems.push(format!("{error:#}"));
                }
            }
            Err(reason) => evaluation.lacks_input(&reason),
        }
        results.push(evaluation.result);
    }
    if args.record && results.iter().any(DayResult::has_failed) {
        terminal::note(format!(
            "{}: answers are recorded only where nothing fails, and replaced only with --day",
            day.id
        ));
    }
    if results.is_empty() && context.store.answers(&day.id).exists() {
        terminal::note(format!(
            "{}: its input is missing, so its known answers were not checked",
            day.id
        ));
    }
    let lost = |part: &&PartResult| {
        part.outcome.status == Status::Unsolved && part.expected.is_some() && part.solution == MAIN
    };
    for part in results.iter().flat_map(|result| &result.parts).filter(lost) {
        terminal::warn(format!(
            "{}: part {} has a known answer, and is unsolved",
            day.id, part.part
        ));
    }
    Ok(results.into_iter().chain(pending.map(|examples| examples.result)).collect())
}

/// Every account's cached input, or only the named account's. Where there is none, the sample.
fn inputs(context: &Context, id: &PuzzleId) -> Vec<(Store, Result<PuzzleInput>)> {
    let mut stores = context.store.accounts_with(id);
    stores.retain(|store| {
        context.store.account.name().is_none() || store.account == context.store.account
    });
    if stores.is_empty() {
        return context
            .workspace
            .sample(id)
            .transpose()
            .map(|sample| (context.store.clone(), sample))
            .into_iter()
            .collect();
    }
    stores
        .into_iter()
        .filter_map(|store| store.cached(id).transpose().map(|input| (store, input)))
        .collect()
}

fn record(store: &Store, input: &PuzzleInput, result: &mut DayResult) -> Result<()> {
    let Some(book) = store.answers_to(&result.id, input.source).filter(|_| !result.has_failed())
    else {
        return Ok(());
    };
    let key = input.key();
    let book = book.open(&key)?;
    let before = book.read()?;
    let after = book.update(|known| {
        for part in &result.parts {
            match part.outcome.answer() {
                Some(answer) if answer.trim().is_empty() => terminal::note(format!(
                    "{}, part {}: an empty answer is not recorded",
                    result.id, part.part
                )),
                Some(answer) => known.record(part.part, answer),
                None => {}
            }
        }
    })?;
    for part in Parts::Both.iter().filter(|&part| before.part(part) != after.part(part)) {
        let replaced = before.part(part).answer.as_ref().map(|old| format!(" in place of {old}"));
        let new = after.part(part).answer.as_deref().unwrap_or_default();
        terminal::note(format!(
            "{}, part {part}: recorded {new}{}",
            result.id,
            replaced.unwrap_or_default()
        ));
    }
    result.parts.iter_mut().for_each(|part| part.judge(after.part(part.part)));
    Ok(())
}

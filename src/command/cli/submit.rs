//! `tinsel submit`: computes an answer, asks for confirmation, and sends it.

use std::io::{self, IsTerminal};
use std::slice;

use anyhow::{Result, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::{self, DaySelection};
use super::printer::Printer;
use super::{Exit, proposals};
use crate::base::files::FileFingerprints;
use crate::base::pager;
use crate::base::system::SavedModes;
use crate::base::terminal::{self, Line};
use crate::process::Prints;
use crate::puzzle::{Date, PuzzleId};
use crate::report::{self, json};
use crate::run::results::DayResult;
use crate::settings::without_secrets;
use crate::submit::validate::{self, AnswerToSend, Target};
use crate::submit::{Computed, Submission, SubmitOutcome, SubmitResult, compute};

#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  tinsel submit                 Run the next unsolved part, confirm, and send its answer
  tinsel submit --part 2 1234
  tinsel submit --yes --wait")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Which part [default: the first that the site has not accepted]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// The answer to send [default: what the day computes]
    #[arg(allow_negative_numbers = true)]
    answer: Option<String>,

    /// Do not ask for confirmation
    #[arg(long)]
    yes: bool,

    /// Wait for the site's cooldown to end, then send
    #[arg(long)]
    wait: bool,

    /// Send the answer even if examples fail or earlier guesses rule it out
    #[arg(long)]
    force: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[arg(skip)]
    is_from_watch: bool,
}

pub fn submit(context: &Context, args: &Args) -> Result<Exit> {
    send(context, args, context.date_or_last_edited(&args.selection)?, MAIN)
}

/// Handles the `s` key of `--watch`: runs `solution` and submits, like plain `tinsel submit`.
pub fn submit_by_key(
    context: &Context,
    date: Date,
    part: Option<Part>,
    solution: &str,
) -> Result<()> {
    send(context, &Args { part, is_from_watch: true, ..Args::default() }, date, solution)?;
    Ok(())
}

fn send(context: &Context, args: &Args, date: Date, solution: &str) -> Result<Exit> {
    let fetcher = context.fetcher();
    fetcher.ensure_fetchable(date)?;
    let input = &fetcher.input(date)?;
    let known = context.store.known(&date.into(), input)?;
    let part = args.part.unwrap_or(known.current_part());

    let target = Target { codebase: &context.codebase, id: date.into(), part, input };
    let (mut run, mut sources) = (None, FileFingerprints::new());
    let AnswerToSend { answer, doubt } = if context.calendar.is_final_star(date, part) {
        validate::final_star(fetcher, date, &known)?
    } else if let Some(typed) = &args.answer {
        target.check_typed(typed)?
    } else {
        let computed = solve(context, args, &target, solution)?;
        sources = computed.sources;
        target.check_computed(run.insert(computed.result))?
    };

    let (force, wait) = (args.force, args.wait);
    let submission =
        Submission { fetcher, date, input, part, answer: &answer, sources, force, wait };
    let submitted = match submission.refusal(&known, doubt.as_deref()) {
        Some(refusal) => refusal,
        None if args.yes || confirm(args, &submission, run.as_ref())? => submission.send()?,
        None => SubmitResult::unsent(SubmitOutcome::Refused, "you did not confirm"),
    };
    let verdict = report::receipt::line(&submission, &submitted);
    if args.json {
        terminal::out(json::others::submitted(&submission, &submitted));
    } else {
        terminal::print(vec![verdict.clone()]);
    }

    if submitted.outcome == SubmitOutcome::TooSoon && !args.is_from_watch {
        terminal::note("use --wait to send the answer when the cooldown ends");
    }
    if submitted.outcome.is_rejection() && run.is_some() {
        terminal::note("`tinsel shrink` finds the lines on which another solution disagrees");
    }
    if !submitted.outcome.is_success() {
        return Ok(Exit::Failure);
    }
    if let Some(result) = &run {
        proposals::drop_missed(&context.codebase, result, part);
    }
    if submitted.was_sent
        && part == Part::One
        && let Err(error) = show_part_two(context, args, date, &verdict)
    {
        terminal::warn(format!("{error:#}. Run `tinsel read --refresh` to try again"));
    }
    Ok(Exit::Success)
}

fn solve(context: &Context, args: &Args, target: &Target, solution: &str) -> Result<Computed> {
    let id = &target.id;
    ensure!(context.written.contains(id), "{id} is not written; pass the answer as an argument");
    let mut printer = if args.json { Printer::ErrorsOnly } else { Printer::for_days(1) };
    let prints = if args.json { Prints::Hide } else { Prints::Show };
    let computed =
        compute(target, solution, &context.store, prints, &mut |so_far| printer.show(so_far))?;
    if computed.is_cached {
        terminal::note(format!(
            "reusing the last answer to part {}, because the code and input are unchanged",
            target.part
        ));
    }
    proposals::confirm_or_drop(&context.codebase, &computed.result);
    printer.finish(slice::from_ref(&computed.result));
    Ok(computed)
}

fn confirm(args: &Args, submission: &Submission, run: Option<&DayResult>) -> Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "nothing was sent: cannot ask for confirmation without a terminal; use --yes"
    );
    let question = report::receipt::question(submission, run);
    if !args.is_from_watch {
        return Ok(terminal::confirm(&question)?);
    }
    // Ctrl-C must cancel the question, not quit the watch.
    let _key_mode = SavedModes::enter_key_mode();
    Ok(terminal::is_yes(&terminal::edit_line(&format!("{question} [y/N] "))?))
}

/// Refetches the page, shows part 2, and proposes the example's expected value for it.
fn show_part_two(context: &Context, args: &Args, date: Date, verdict: &Line) -> Result<()> {
    let id = PuzzleId::from(date);
    let page = match context.store.cached_page(date)? {
        Some(page) if !page.answers.is_empty() => page,
        _ => context.fetcher().refresh_page(date)?,
    };
    let has_examples_file = context.written.contains(&id) && !context.codebase.is_installed();
    let has_proposed =
        has_examples_file && context.proposer(date, &page)?.propose_for(Part::Two)?;

    if args.is_from_watch {
        terminal::note("press r to read part 2");
    } else if !args.json
        && let Some(article) = page.articles.get(1)
    {
        let mut text =
            format!("\n{}", report::puzzle::render(date, article, None, terminal::width()));
        // Repeat the verdict above a long text, which would push it off the screen.
        if let Line::Result(verdict) = verdict
            && terminal::height().is_some_and(|rows| text.lines().count() + 2 > rows)
        {
            text = format!("{verdict}\n{text}");
        }
        pager::show(&text, without_secrets);
        if has_proposed {
            terminal::print(report::examples::examples(&context.codebase.examples(&id)?));
        }
    }
    if page.offers_final_star {
        terminal::note("run `tinsel submit` again to claim the final star");
    }
    Ok(())
}

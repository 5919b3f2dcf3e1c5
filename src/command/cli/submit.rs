use std::io::{self, IsTerminal};
use std::slice;

use anyhow::{Context as _, Result, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::Exit;
use super::context::Context;
use super::flags::{self, Which};
use super::screen::Screen;
use crate::base::pager;
use crate::base::terminal::{self, Line};
use crate::process::{Prints, ensure_not_interrupted};
use crate::puzzle::{Date, PuzzleId};
use crate::report::{self, json};
use crate::run::proposals;
use crate::run::results::DayResult;
use crate::settings::without_secrets;
use crate::submit::doubts::{self, AnswerToSend, Question};
use crate::submit::{Ending, Receipt, Submission, compute};

#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  tinsel submit                 Run the next open part, ask, and send its answer
  tinsel submit --part 2 1234
  tinsel submit --yes --wait")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Which part [default: the first that the site has not accepted]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// The answer to send [default: what the day computes]
    #[arg(allow_negative_numbers = true)]
    answer: Option<String>,

    /// Do not ask first
    #[arg(long)]
    yes: bool,

    /// Sit out a cooldown
    #[arg(long)]
    wait: bool,

    /// Send it though examples fail, or earlier guesses rule it out
    #[arg(long)]
    force: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn submit(context: &Context, args: &Args) -> Result<Exit> {
    send(context, args, context.date_at_hand(&args.which)?, MAIN)
}

/// Sends the answer that `solution` gives now, as a plain `tinsel submit` does.
pub fn submit_by_key(
    context: &Context,
    date: Date,
    part: Option<Part>,
    solution: &str,
) -> Result<()> {
    send(context, &Args { part, ..Args::default() }, date, solution)?;
    Ok(())
}

fn send(context: &Context, args: &Args, date: Date, solution: &str) -> Result<Exit> {
    let fetcher = context.fetcher();
    fetcher.ensure_within_reach(date)?;
    let input = &fetcher.input(date)?;
    let known = context.store.known(&date.into(), input)?;
    let part = args.part.unwrap_or(known.open_part());

    let question = Question { codebase: &context.codebase, id: date.into(), part, input };
    let mut run = None;
    let AnswerToSend { answer, doubt } = if context.calendar.is_final_star(date, part) {
        doubts::final_star(fetcher, date, &known)?
    } else if let Some(typed) = &args.answer {
        question.typed(typed)?
    } else {
        question.computed(run.insert(solve(context, args, &question, solution)?))?
    };

    let (force, waits) = (args.force, args.wait);
    let submission = Submission { fetcher, date, input, part, answer: &answer, force, waits };
    let receipt = match submission.refusal(&known, doubt.as_deref()) {
        Some(refusal) => refusal,
        None if args.yes || ask(&submission, run.as_ref())? => submission.send()?,
        None => Receipt::unsent(Ending::Refused, "you did not say yes"),
    };
    let verdict = report::receipt::line(&submission, &receipt);
    if args.json {
        terminal::out(json::others::submitted(&submission, &receipt));
    } else {
        terminal::print(vec![verdict.clone()]);
    }

    if receipt.ending.is_rejection() && run.is_some() {
        terminal::note("`tinsel shrink` finds the lines on which another solution disagrees");
    }
    if !receipt.ending.is_success() {
        return Ok(Exit::Failure);
    }
    if let Some(result) = &run {
        proposals::drop_missed(&context.codebase, result, part);
    }
    if receipt.was_sent
        && part == Part::One
        && let Err(error) = open_part_two(context, args, date, &verdict)
    {
        terminal::warn(format!("{error:#}. `tinsel read --refresh` tries again"));
    }
    Ok(Exit::Success)
}

fn solve(context: &Context, args: &Args, question: &Question, solution: &str) -> Result<DayResult> {
    let id = &question.id;
    ensure!(context.written.contains(id), "{id} is not written; give the answer to send");
    let mut screen = if args.json { Screen::ErrorsOnly } else { Screen::for_days(1) };
    let prints = if args.json { Prints::Hide } else { Prints::Show };
    let result = compute(question, solution, &context.store, prints, &mut |it| screen.show(it))?;
    screen.finish(slice::from_ref(&result));
    Ok(result)
}

fn ask(submission: &Submission, run: Option<&DayResult>) -> Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "nothing was sent: there is no terminal to ask at; --yes sends without asking"
    );
    let is_confirmed = terminal::confirm(&report::receipt::question(submission, run))?;
    // In `--watch`, a save may have made the answer outdated while the question stood.
    ensure_not_interrupted().context("nothing was sent")?;
    Ok(is_confirmed)
}

/// Fetches the page once more, shows what it now says, and proposes part 2's value.
fn open_part_two(context: &Context, args: &Args, date: Date, star: &Line) -> Result<()> {
    let id = PuzzleId::from(date);
    let page = match context.store.cached_page(date)? {
        Some(page) if !page.answers.is_empty() => page,
        _ => context.fetcher().fresh_page(date)?,
    };
    let has_own_file = context.written.contains(&id) && !context.codebase.is_installed();
    let has_proposed = has_own_file && context.proposer(date, &page)?.propose_for(Part::Two)?;

    if !args.json
        && let Some(article) = page.articles.get(1)
    {
        let mut text =
            format!("\n{}", report::puzzle::render(date, article, None, terminal::width()));
        // A text that fills the screen would push the star off it, and so starts with the star.
        if let Line::Result(star) = star
            && terminal::height().is_some_and(|rows| text.lines().count() + 2 > rows)
        {
            text = format!("{star}\n{text}");
        }
        pager::show(&text, without_secrets);
        if has_proposed {
            terminal::print(report::examples::examples(&context.codebase.examples(&id)?));
        }
    }
    if page.offers_final_star {
        terminal::note("`tinsel submit` once more claims the final star");
    }
    Ok(())
}

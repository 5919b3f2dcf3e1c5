use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::{self, Which};
use super::proposing::propose_missing;
use crate::base::terminal;
use crate::project::Profile;
use crate::puzzle::letters::Reading;
use crate::puzzle::{Date, PuzzleId};
use crate::report::day::DayPrinter;
use crate::report::{self, days, json, receipt};
use crate::runner::results::{DayResult, ExampleResult};
use crate::runner::{Evaluation, Plan, Prints};
use crate::store::submission::{Ending, FINAL_STAR, Receipt, Submission};
use crate::store::{Knowledge, PuzzleInput, Source};

/// How often `--wait` sends again after the site says "too soon".
const MOST_TRIES: usize = 3;
/// A solution that never ends must not hold up an answer that the user typed.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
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

pub fn submit(context: &Context, args: &Args) -> Result<bool> {
    let Context { site, store, .. } = context;
    let date = context.date_at_hand(&args.which)?;
    site.ensure_open(date)?;
    site.required_credentials()?;
    let input = store.cached_or_downloaded(site, date)?;
    let known = store.known(&date.into(), &input)?;
    let part =
        args.part.unwrap_or(if known.part(Part::One).accepted { Part::Two } else { Part::One });

    let is_final_star = site.calendar.is_final_star(date, part);
    let (answer, doubt) = match is_final_star {
        true => (FINAL_STAR.to_owned(), final_star_doubt(context, date, &known)?),
        false => answer_to_send(context, args, date, part, &input)?,
    };
    let submission =
        Submission { site, store, date, input: &input, part, answer: &answer, force: args.force };
    let refusal = (submission.objection(&known))
        .or(doubt.filter(|_| !args.force).map(|doubt| Receipt::refused(&doubt)))
        .or(submission.cooldown(&known).filter(|_| !args.wait));
    let shown_answer = (!is_final_star).then_some(answer.as_str());
    let receipt = refusal.map_or_else(|| ask_and_send(&submission, shown_answer, args), Ok)?;

    if args.json {
        json::print(receipt::as_json(date, part, shown_answer, &receipt));
    } else {
        receipt::print(date, part, shown_answer, &receipt);
    }
    if receipt.ending.is_success()
        && receipt.was_sent
        && part == Part::One
        && let Err(error) = open_part_two(context, date, args.json)
    {
        terminal::warn(format!("{error:#}. `tinsel read --refresh` tries again"));
    }
    Ok(receipt.ending.is_success())
}

/// The answer, and any reason to think that it was not meant for the site.
fn answer_to_send(
    context: &Context,
    args: &Args,
    date: Date,
    part: Part,
    input: &PuzzleInput,
) -> Result<(String, Option<String>)> {
    let id = PuzzleId::from(date);
    let (answer, mut doubt) = match &args.answer {
        Some(given) => (Reading::of(given).text, None),
        None => {
            ensure!(context.written.contains(&id), "{id} is not written; give the answer to send");
            let result = solve(context, &id, part, input, !args.json)?;
            let answer = result.leading(part).and_then(|result| result.outcome.answer());
            let answer = answer
                .with_context(|| format!("part {part} gave no answer, so nothing was sent"))?;
            let examples_fail = result.examples.iter().any(ExampleResult::has_failed)
                || !result.problems.is_empty();
            (answer.to_owned(), examples_fail.then(|| "its examples fail".to_owned()))
        }
    };
    ensure!(!answer.is_empty(), "the answer is empty, so nothing was sent");
    ensure!(
        !answer.contains('\n'),
        "the picture has a letter that cannot be read, so nothing was sent; give the letters: \
         tinsel submit ANSWER"
    );

    let examples = context.workspace.examples(&id).unwrap_or_default();
    let mut examples = examples
        .iter()
        .filter(|example| !example.is_proposed(part) && example.input() != input.text);
    if examples.any(|example| example.expected(part).as_ref() == Some(&answer)) {
        doubt = Some("it is the answer to an example".to_owned());
    } else if args.answer.is_some()
        && let Some(sample) =
            context.workspace.sample(&id)?.filter(|sample| sample.text != input.text)
        && let Ok(result) = solve(context, &id, part, &sample, false)
        && result.leading(part).is_some_and(|result| result.outcome.answer() == Some(&answer))
    {
        doubt = Some("it is the answer to the sample".to_owned());
    }
    Ok((answer, doubt))
}

fn solve(
    context: &Context,
    id: &PuzzleId,
    part: Part,
    input: &PuzzleInput,
    is_shown: bool,
) -> Result<DayResult> {
    let day = context.workspace.load_one(id, Profile::Checked)?;
    let timeout = (input.source == Source::Sample).then_some(SAMPLE_TIMEOUT);
    let mut evaluation =
        Evaluation::new(&day, Plan { solution: Some(MAIN), part: Some(part), timeout });
    evaluation.run_examples(&context.workspace, &Vec::new(), Prints::Hide)?;
    let mut printer = is_shown.then(DayPrinter::default);
    let mut show =
        |result: &DayResult| printer.iter_mut().for_each(|printer| printer.show_so_far(result));
    let prints = if is_shown { Prints::Show } else { Prints::Hide };
    evaluation.run_input(input, context.store.known(id, input), &Vec::new(), prints, &mut show)?;
    match printer {
        Some(printer) => printer.finish(&evaluation.result),
        None => days::print_errors(std::slice::from_ref(&evaluation.result)),
    }
    Ok(evaluation.result)
}

fn final_star_doubt(context: &Context, date: Date, known: &Knowledge) -> Result<Option<String>> {
    let is_offered = known.final_star
        || context.store.cached_page(date)?.is_some_and(|page| page.offers_final_star)
        || context.store.fresh_page(&context.site, date)?.offers_final_star;
    Ok((!is_offered)
        .then(|| format!("the site gives it only for all other stars of {}", date.year)))
}

fn ask_and_send(submission: &Submission, answer: Option<&str>, args: &Args) -> Result<Receipt> {
    if !args.yes {
        if !io::stdin().is_terminal() {
            bail!("nothing was sent: there is no terminal to ask at; --yes sends without asking");
        }
        let Submission { date, part, .. } = submission;
        let question = answer.map_or(format!("Claim the final star of {}?", date.year), |answer| {
            format!("Send {answer} for {date}, part {part}?")
        });
        if !terminal::confirm(&question)? {
            return Ok(Receipt::unsent(Ending::Refused, "you did not say yes".to_owned()));
        }
    }
    let mut tries = 1;
    loop {
        if args.wait {
            submission.sit_out_cooldown()?;
        }
        let receipt = submission.send()?;
        if !args.wait || receipt.ending != Ending::TooSoon || tries == MOST_TRIES {
            return Ok(receipt);
        }
        tries += 1;
    }
}

/// Fetches the page once more, shows what it now says, and proposes part 2's value.
fn open_part_two(context: &Context, date: Date, is_quiet: bool) -> Result<()> {
    let id = PuzzleId::from(date);
    let cached = context.store.cached_page(date)?.filter(|page| !page.answers.is_empty());
    let page = cached.map_or_else(|| context.store.fresh_page(&context.site, date), Ok)?;
    let has_proposed = context.written.contains(&id)
        && context.workspace.project().is_ok()
        && propose_missing(context, date, &page)?;
    if let Some(article) = page.articles.get(1).filter(|_| !is_quiet) {
        terminal::out("");
        report::puzzle::print(date, article, None);
        if has_proposed {
            report::examples::print_examples(&context.workspace.examples(&id)?);
        }
    }
    if page.offers_final_star {
        terminal::note("`tinsel submit` once more claims the final star");
    }
    Ok(())
}

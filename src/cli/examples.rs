use anyhow::{Context as _, Result};
use tinsel::Part;
use tinsel::internal::Parts;

use super::context::Context;
use super::flags::{self, Which};
use crate::base::terminal;
use crate::base::text::counted;
use crate::puzzle::examples::Example;
use crate::puzzle::proposals::Editor;
use crate::puzzle::{Date, PuzzleId};
use crate::report::{self, json};
use crate::site::extract::{self, Candidate};
use crate::site::page::Page;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel examples --list
  tinsel examples --pick 2
  tinsel examples --confirm")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Show the page's code blocks, numbered, and change nothing
    #[arg(long, conflicts_with_all = ["pick", "confirm"])]
    list: bool,

    /// Take this block as the example
    #[arg(long, value_name = "N")]
    pick: Option<usize>,

    /// The part that the picked block is for [default: the one that it stands in]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2", requires = "pick")]
    part: Option<Part>,

    /// Mark the proposed values as right
    #[arg(long)]
    confirm: bool,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn examples(context: &Context, args: &Args) -> Result<bool> {
    let date = context.date_at_hand(&args.which)?;
    let id = PuzzleId::from(date);
    let only_confirms = args.confirm && args.pick.is_none();
    let page = (!only_confirms).then(|| context.store.page(&context.site, date)).transpose()?;
    let candidates = page.as_ref().map(extract::candidates).unwrap_or_default();

    match (&page, args.pick) {
        (Some(page), Some(number)) => pick(context, date, page, &candidates, number, args.part)?,
        (Some(page), None) if !args.list => drop(propose_missing(context, date, page)?),
        _ => {}
    }
    if args.confirm {
        let mut editor = editor(context, date)?;
        for index in 0..editor.examples()?.len() {
            Parts::Both.iter().try_for_each(|part| editor.confirm(index, part))?;
        }
        editor.save()?;
    }

    let examples = context.workspace.examples(&id)?;
    if args.json {
        json::print(json::about(&id, report::examples::as_json(&candidates, &examples)));
    } else if args.list {
        terminal::out(format!("{date}: {}", counted(candidates.len(), "candidate")));
        report::examples::print_candidates(&candidates);
    } else {
        terminal::out(format!(
            "{date}: {} in {}",
            counted(examples.len(), "example"),
            id.examples_path()
        ));
        report::examples::print_examples(&examples);
    }
    Ok(true)
}

fn editor(context: &Context, date: Date) -> Result<Editor> {
    Editor::open(&context.workspace.project()?.root.join(PuzzleId::from(date).examples_path()))
}

/// Proposes a value for each part that has none in any example, and says whether it did.
pub fn propose_missing(context: &Context, date: Date, page: &Page) -> Result<bool> {
    let mut editor = editor(context, date)?;
    let mut has_added = false;
    for part in context.site.calendar.parts_of(&date.into(), 2).iter() {
        let is_missing = editor.examples()?.iter().all(|example| example.expected(part).is_none());
        if is_missing && let Some(proposal) = extract::propose(page, part) {
            has_added |= editor.add(&proposal)?.is_some();
        }
    }
    if has_added {
        editor.save()?;
    }
    Ok(has_added)
}

/// Puts the user's choice in place of what was proposed for that part, if that is still untouched.
fn pick(
    context: &Context,
    date: Date,
    page: &Page,
    candidates: &[Candidate],
    number: usize,
    part: Option<Part>,
) -> Result<()> {
    let chosen = number.checked_sub(1).and_then(|index| candidates.get(index));
    let chosen = chosen.with_context(|| {
        format!("there is no candidate {number}; the page has {}", candidates.len())
    })?;
    let part = part.unwrap_or(chosen.part);
    let proposal = extract::propose_with(page, part, chosen)
        .context("the cached page has no part 2; try `tinsel read --refresh`")?;

    let is_stock = |example: &Example| {
        let source = candidates.iter().find(|candidate| candidate.text == example.input());
        let is_guessed = |part| {
            let guess = source.and_then(|source| extract::propose_with(page, part, source)?.value);
            example.expected(part).is_none_or(|value| Some(value) == guess)
        };
        source.is_some()
            && Parts::Both.iter().all(is_guessed)
            && (part == Part::One || example.expected(Part::One).is_none())
    };
    let mut editor = editor(context, date)?;
    editor.withdraw(is_stock)?;
    editor.add(&proposal)?;
    editor.save()?;
    propose_missing(context, date, page).map(drop)
}

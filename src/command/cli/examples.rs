//! `tinsel examples`: lists, proposes, edits and confirms a day's examples.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tinsel::Part;

use super::Exit;
use super::context::Context;
use super::flags::{self, DaySelection};
use crate::base::terminal;
use crate::base::text::counted;
use crate::examples::confirm_all;
use crate::examples::extract::PageCandidates;
use crate::examples::manual_edit::ExampleEdit;
use crate::puzzle::PuzzleId;
use crate::report::{self, json};
use crate::store::PuzzleInput;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").multiple(true))]
#[command(after_help = "\
Examples:
  tinsel examples --list
  tinsel examples --pick 2
  tinsel examples --expect 142 --param steps=6
  tinsel examples --add small.txt --part 2 --expect 7")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// List the page's examples and highlighted values, without changing anything
    #[arg(long, conflicts_with_all = ["change", "confirm"])]
    list: bool,

    /// Use the example with this number in --list
    #[arg(long, value_name = "N", group = "change")]
    pick: Option<usize>,

    /// Add an example from a file, or from standard input with -
    #[arg(long, value_name = "FILE", group = "change", conflicts_with = "pick")]
    add: Option<PathBuf>,

    /// Set the example's expected answer
    #[arg(long, value_name = "VALUE", group = "change", allow_negative_numbers = true)]
    expect: Option<String>,

    /// Set a value that the day reads with Input::param, for the example
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE", group = "change")]
    param: Vec<(String, String)>,

    /// Which part to change [default: that of the picked example, else the first unsolved one]
    #[arg(long, short, value_parser = flags::part, value_name = "1|2", requires = "change")]
    part: Option<Part>,

    /// Mark the proposed values as correct
    #[arg(long)]
    confirm: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn examples(context: &Context, args: &Args) -> Result<Exit> {
    let is_editing = args.add.is_some() || args.expect.is_some() || !args.param.is_empty();
    let needs_page = args.pick.is_some() || !(args.confirm || is_editing);
    // A bonus day has no page, but its examples can still be edited.
    let id = if !needs_page
        && args.selection.day.is_some()
        && let Ok([id]) = context.days_or_all(&args.selection).as_deref()
    {
        id.clone()
    } else {
        context.date_or_last_edited(&args.selection)?.into()
    };
    let mut page_candidates = PageCandidates::default();
    if needs_page && let Some(date) = id.date() {
        let page = context.fetcher().page(date)?;
        page_candidates = PageCandidates::of(&page, context.input_shape(&id).as_ref());
        if let Some(number) = args.pick {
            context.proposer(date, &page)?.pick(number, args.part)?;
        } else if !args.list {
            context.proposer(date, &page)?.propose_missing()?;
        }
    }
    if is_editing {
        edit_from_args(context, args, &id, &page_candidates)?
            .apply(&context.codebase.examples_file(&id)?)?;
    }
    if args.confirm {
        confirm_all(&context.codebase.examples_file(&id)?)?;
    }

    let examples = context.codebase.examples(&id)?;
    if args.json {
        terminal::out(json::others::examples(&id, &page_candidates, &examples));
    } else if args.list {
        terminal::out(format!("{id}: {}", counted(page_candidates.candidates.len(), "candidate")));
        terminal::print(report::examples::page_candidates(&page_candidates));
    } else {
        let count = counted(examples.len(), "example");
        terminal::out(format!("{id}: {count} in {}", id.examples_path()));
        terminal::print(report::examples::examples(&examples));
    }
    Ok(Exit::Success)
}

fn edit_from_args(
    context: &Context,
    args: &Args,
    id: &PuzzleId,
    page_candidates: &PageCandidates,
) -> Result<ExampleEdit> {
    let picked = args.pick.map(|number| &page_candidates.candidates[number - 1]);
    let mut input = picked.map(|candidate| candidate.text.clone());
    if let Some(path) = &args.add {
        input = Some(PuzzleInput::given(path)?.text);
    }
    let part =
        match (args.part.or(picked.map(|candidate| candidate.part)), context.store.cached(id)?) {
            (Some(part), _) => part,
            (None, Some(input)) => context.store.known(id, &input)?.current_part(),
            (None, None) => Part::One,
        };
    let value = args.expect.as_ref().map(|value| value.trim().to_owned());
    ensure!(value.as_deref() != Some(""), "--expect needs a value");
    Ok(ExampleEdit { part, input, value, params: flags::params(&args.param) })
}

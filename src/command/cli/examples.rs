use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use super::context::Context;
use super::flags::{self, Which};
use super::proposing::{editor, pick, propose_missing};
use crate::base::terminal;
use crate::base::text::counted;
use crate::examples::extract;
use crate::puzzle::PuzzleId;
use crate::report::{self, json};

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

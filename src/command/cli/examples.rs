use anyhow::Result;
use tinsel::Part;

use super::Exit;
use super::context::Context;
use super::flags::{self, Which};
use crate::base::terminal;
use crate::base::text::counted;
use crate::examples::{confirm_all, extract};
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

pub fn examples(context: &Context, args: &Args) -> Result<Exit> {
    let date = context.date_at_hand(&args.which)?;
    let id = PuzzleId::from(date);
    let mut candidates = Vec::new();
    let needs_page = !args.confirm || args.pick.is_some();
    if needs_page {
        let page = context.fetcher().page(date)?;
        candidates = extract::candidates(&page);
        if let Some(number) = args.pick {
            context.proposer(date, &page)?.pick(number, args.part)?;
        } else if !args.list {
            context.proposer(date, &page)?.propose_missing()?;
        }
    }
    if args.confirm {
        confirm_all(&context.examples_file(&id)?)?;
    }

    let examples = context.workspace.examples(&id)?;
    if args.json {
        terminal::out(json::others::examples(&id, &candidates, &examples));
    } else if args.list {
        terminal::out(format!("{date}: {}", counted(candidates.len(), "candidate")));
        terminal::print(report::examples::candidates(&candidates));
    } else {
        let count = counted(examples.len(), "example");
        terminal::out(format!("{date}: {count} in {}", id.examples_path()));
        terminal::print(report::examples::examples(&examples));
    }
    Ok(Exit::Success)
}

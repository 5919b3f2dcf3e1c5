//! `tinsel read`: shows a puzzle's text.

use anyhow::{Result, ensure};
use tinsel::Part;

use super::Exit;
use super::context::Context;
use super::flags::{self, DaySelection};
use crate::base::{pager, terminal};
use crate::report;
use crate::settings::without_secrets;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tinsel read --part 2\n  tinsel read --day 2 > puzzle.md")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Show only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Fetch the page again, for example after solving a part in the browser
    #[arg(long)]
    refresh: bool,
}

pub fn read(context: &Context, args: &Args) -> Result<Exit> {
    let fetcher = context.fetcher();
    let date = context.date_or_last_edited(&args.selection)?;
    let page = if args.refresh { fetcher.refresh_page(date)? } else { fetcher.page(date)? };
    ensure!(
        args.part != Some(Part::Two) || page.articles.len() > 1,
        "the cached page of {date} has no part 2; solve part 1, then use --refresh"
    );
    let mut texts = Vec::new();
    for (index, article) in page.articles.iter().enumerate() {
        if args.part.is_none_or(|part| part as usize == index) {
            let answer = page.answers.get(index);
            texts.push(report::puzzle::render(date, article, answer, terminal::width()));
        }
    }
    pager::show(&texts.join("\n"), without_secrets);
    Ok(Exit::Success)
}

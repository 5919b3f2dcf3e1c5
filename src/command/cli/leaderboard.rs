//! `tinsel leaderboard`: shows a private leaderboard.

use anyhow::{Context as _, Result};

use super::Exit;
use super::context::Context;
use crate::base::terminal;
use crate::fetch;
use crate::puzzle::Date;
use crate::report::{board, json};
use crate::site::board::BoardLink;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel leaderboard 12345
  tinsel leaderboard 12345 --year 2022 --day 2")]
pub struct Args {
    /// The leaderboard's ID or link. A link with a view key needs no token [default: the last one
    /// shown]
    #[arg(value_name = "ID-OR-LINK")]
    board: Option<String>,

    /// Show each member's times on this day
    #[arg(long, short, value_parser = clap::value_parser!(u8).range(1..=25))]
    day: Option<u8>,

    /// Which year [default: the link's, else AOC_YEAR, else the latest]
    #[arg(long, short)]
    year: Option<u16>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn leaderboard(context: &Context, args: &Args) -> Result<Exit> {
    let link = match &args.board {
        Some(text) => BoardLink::parse(text)?,
        None => fetch::last_board()?
            .context("no leaderboard has been shown yet; pass its ID or link")?,
    };
    let year = context.year(args.year.or(link.year))?.unwrap_or(context.latest_event());
    let date = args.day.map(|day| Date { year, day });
    if let Some(date) = date {
        context.calendar.ensure_exists(date)?;
    }
    let fetched = context.fetcher().board(year, &link)?;
    fetch::save_last_board(&link);
    if args.json {
        terminal::out(json::others::board(&fetched, year, link.id));
    } else if let Some(date) = date {
        terminal::out(board::heading(link.id, &date.to_string(), fetched.age_seconds));
        terminal::out(board::of_day(&fetched.board, date, terminal::width()));
    } else {
        let days = context.calendar.days_in(year);
        terminal::out(board::heading(link.id, &year.to_string(), fetched.age_seconds));
        terminal::out(board::of_year(&fetched.board, days, terminal::width()));
    }
    Ok(Exit::Success)
}

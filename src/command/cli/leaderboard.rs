use anyhow::Result;
use owo_colors::OwoColorize;

use super::context::Context;
use crate::base::terminal;
use crate::base::text::wait_in_words;
use crate::puzzle::Date;
use crate::report::{board, json};
use crate::site::board::BoardLink;
use crate::store::boards;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel leaderboard 12345
  tinsel leaderboard 12345 --year 2022 --day 2")]
pub struct Args {
    /// The board's id, or its link. A link with a view key needs no token
    #[arg(value_name = "ID-OR-LINK")]
    board: String,

    /// Show each member's times on this day
    #[arg(long, short, value_parser = clap::value_parser!(u8).range(1..=25))]
    day: Option<u8>,

    /// Which year [default: the link's, else AOC_YEAR, else the latest]
    #[arg(long, short)]
    year: Option<u16>,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn leaderboard(context: &Context, args: &Args) -> Result<bool> {
    let link = BoardLink::parse(&args.board)?;
    let year = context.year(args.year.or(link.year))?.unwrap_or(context.latest_event());
    let date = args.day.map(|day| Date { year, day });
    date.iter().try_for_each(|&date| context.site.calendar.ensure_exists(date))?;
    let (board, age) = boards::board(&context.site, year, &link)?;
    if args.json {
        json::print(board::as_json(&board, year, link.id, age));
        return Ok(true);
    }
    let when = date.map_or_else(|| year.to_string(), |date| date.to_string());
    let age = if age > 0 { format!(" (as of {} ago)", wait_in_words(age)) } else { String::new() };
    terminal::out(format!("{}{}", format!("Board {}, {when}", link.id).bold(), age.dimmed()));
    match date {
        Some(date) => board::print_day(&board, date),
        None => board::print_year(&board, context.site.calendar.days_in(year)),
    }
    Ok(true)
}

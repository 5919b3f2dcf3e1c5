//! Formats a private leaderboard.

use owo_colors::OwoColorize;

use super::table::{Column, Table};
use crate::base::text::format_wait;
use crate::puzzle::Date;
use crate::site::board::{Board, Member};

/// `when` is a year or a day.
pub fn heading(id: u64, when: &str, age_seconds: i64) -> String {
    let mut heading = format!("Board {id}, {when}").bold().to_string();
    if age_seconds > 0 {
        heading += &format!(" (as of {} ago)", format_wait(age_seconds)).dimmed().to_string();
    }
    heading
}

pub fn of_year(board: &Board, days_in_year: u8, width: Option<usize>) -> String {
    let last_day = board.members.iter().flat_map(Member::days).fold(days_in_year, u8::max);
    let day_digits: String = (1..=last_day).map(|day| (day % 10).to_string()).collect();
    let mut table = Table::new([
        Column::right(""),
        Column::right("score"),
        Column::right("stars"),
        Column::left(&day_digits),
        Column::left("name").cuttable(),
    ]);
    for (member, place) in board.members.iter().zip(1..) {
        let mut stars = String::new();
        for day in 1..=last_day {
            stars += &match member.times(day) {
                [_, Some(_)] => "*".yellow().to_string(),
                [Some(_), None] => "+".cyan().to_string(),
                [None, None] => "·".dimmed().to_string(),
            };
        }
        let (score, count) = (member.local_score.to_string(), member.stars.to_string());
        table.row([format!("{place})"), score, count, stars, member.name()]);
    }
    format!("{}\n{}", table.render(width), "* both parts, + part 1 only".dimmed())
}

/// Lists each member's times since the unlock, in finishing order.
pub fn of_day(board: &Board, date: Date, width: Option<usize>) -> String {
    let mut finishers: Vec<_> = board.members.iter().collect();
    finishers.retain(|member| matches!(member.times(date.day), [Some(_), _]));
    if finishers.is_empty() {
        return format!("Nobody has a star on {date} yet.");
    }
    finishers.sort_by_key(|member| {
        let [first, second] = member.times(date.day);
        (second.is_none(), second, first)
    });

    let mut table = Table::new([
        Column::right(""),
        Column::right("part 1"),
        Column::right("part 2"),
        Column::right("between"),
        Column::left("name").cuttable(),
    ]);
    let unlock = Some(date.unlock().timestamp());
    for (member, place) in finishers.iter().zip(1..) {
        let [first, second] = member.times(date.day);
        table.row([
            format!("{place})"),
            time_between(unlock, first),
            time_between(unlock, second),
            time_between(first, second),
            member.name(),
        ]);
    }
    table.render(width)
}

fn time_between(from: Option<i64>, to: Option<i64>) -> String {
    let (Some(from), Some(to)) = (from, to) else { return String::new() };
    let seconds = to.saturating_sub(from).max(0);
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

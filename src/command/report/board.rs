//! A private leaderboard.

use owo_colors::OwoColorize;
use serde_json::{Value, json};

use super::table::{Column, Table};
use crate::base::terminal;
use crate::puzzle::Date;
use crate::site::board::{Board, Member};

pub fn print_year(board: &Board, days_in_year: u8) {
    let days = 1..=board.members.iter().flat_map(Member::days).fold(days_in_year, u8::max);
    let ruler: String = days.clone().map(|day| (day % 10).to_string()).collect();
    let mut table = Table::new([
        Column::right(""),
        Column::right("score"),
        Column::right("stars"),
        Column::left(&ruler),
        Column::left("name").cuttable(),
    ]);
    for (member, place) in board.members.iter().zip(1..) {
        let stars = days.clone().map(|day| match member.times(day) {
            [_, Some(_)] => "*".yellow().to_string(),
            [Some(_), None] => "+".cyan().to_string(),
            [None, None] => "·".dimmed().to_string(),
        });
        table.row([
            format!("{place})"),
            member.local_score.to_string(),
            member.stars.to_string(),
            stars.collect(),
            member.name(),
        ]);
    }
    terminal::out(table.render(terminal::width()));
    terminal::out("* both parts, + the first only".dimmed());
}

/// Each member's times since the unlock, the first to finish first.
pub fn print_day(board: &Board, date: Date) {
    let mut finishers: Vec<_> =
        board.members.iter().map(|member| (member.times(date.day), member)).collect();
    finishers.retain(|([first, _], _)| first.is_some());
    finishers.sort_by_key(|&([first, second], _)| (second.is_none(), second, first));
    if finishers.is_empty() {
        return terminal::out(format!("Nobody has a star on {date} yet."));
    }
    let mut table = Table::new([
        Column::right(""),
        Column::right("part 1"),
        Column::right("part 2"),
        Column::right("between"),
        Column::left("name").cuttable(),
    ]);
    let unlock = Some(date.unlock().timestamp());
    for (&([first, second], member), place) in finishers.iter().zip(1..) {
        table.row([
            format!("{place})"),
            span(unlock, first),
            span(unlock, second),
            span(first, second),
            member.name(),
        ]);
    }
    terminal::out(table.render(terminal::width()));
}

fn span(from: Option<i64>, to: Option<i64>) -> String {
    let clock =
        |seconds: i64| format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    from.zip(to).map(|(from, to)| clock(to.saturating_sub(from).max(0))).unwrap_or_default()
}

pub fn as_json(board: &Board, year: u16, id: u64, age_seconds: i64) -> Value {
    let member = |member: &Member| {
        let days = member.days().map(|day| {
            let [first, second] = member.times(day);
            json!({"day": day, "part1_at": first, "part2_at": second})
        });
        json!({
            "id": member.id,
            "name": member.name(),
            "stars": member.stars,
            "local_score": member.local_score,
            "days": days.collect::<Value>(),
        })
    };
    let members: Value = board.members.iter().map(member).collect();
    json!({"year": year, "id": id, "age_seconds": age_seconds, "members": members})
}

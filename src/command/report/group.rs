//! Several days of the user's side and of two or more others, in one table.

use owo_colors::OwoColorize;

use super::figures::{factor, reading_cell, sum};
use super::standings::fault_label;
use super::table::{Column, Table};
use super::verdict::listed;
use crate::base::text::{counted, one_line};
use crate::race::results::{Contest, DayRace, Finding, Placing};
use crate::race::scores::Score;
use crate::race::side::Side;

pub fn render(days: &[DayRace], scores: &[Score], width: Option<usize>) -> String {
    let mut columns = vec![Column::left("day"), Column::left("title").optional(1)];
    for Score { side, .. } in scores {
        let name = console::truncate_str(&one_line(&side.heading()), 14, "…").into_owned();
        columns.push(Column::right(&if side.is_command() { name + "*" } else { name }));
    }
    columns.push(Column::left("fastest").cuttable());
    let mut table = Table::new(columns);
    for day in days {
        let mut row = vec![day.id.to_string(), day.title.clone().unwrap_or_default()];
        row.extend(scores.iter().map(|score| cell(day, &score.side)));
        row.push(day.deciding_race().map(|race| fastest(&race.contest)).unwrap_or_default());
        table.row(row);
    }

    let mut row = vec!["days won".bold().to_string(), String::new()];
    row.extend(scores.iter().map(|score| score.won.to_string()));
    table.row(row);
    let shared = days_that_all_have(days, scores);
    if !shared.is_empty() {
        let mut row = vec!["total".bold().to_string(), String::new()];
        for Score { side, .. } in scores {
            row.push(reading_cell(sum(shared.iter().map(|day| time_of(day, side)))));
        }
        row.push(format!("of {} that all have", counted(shared.len(), "day")));
        table.row(row);
    }

    let mut text = table.render(width);
    if scores.iter().any(|score| score.side.is_command()) {
        let footnote = "* timed as a whole process, and compared with the others' whole processes";
        text += &format!("\n{}", footnote.dimmed());
    }
    text
}

/// A side's time on the finest clock that it has, with parsing.
fn time_of(day: &DayRace, side: &Side) -> Option<f64> {
    let race = day.deciding_race()?;
    Some(race.ns_with_parsing(race.standing_of(side)?.figures()?))
}

/// A side that could enter on no day at all does not count.
fn days_that_all_have<'a>(days: &'a [DayRace], scores: &[Score]) -> Vec<&'a DayRace> {
    let all_have = |day: &&DayRace| {
        // One person has two columns if some of their days are called, and others run.
        let mut people = scores.chunk_by(|one, next| one.side.heading() == next.side.heading());
        people.all(|columns| {
            columns.iter().all(|it| it.days == 0)
                || columns.iter().any(|it| time_of(day, &it.side).is_some())
        })
    };
    days.iter().filter(|day| day.deciding_race().is_some()).filter(all_have).collect()
}

fn cell(day: &DayRace, side: &Side) -> String {
    let has_obstacle = day.others.iter().any(|it| it.side == *side && it.obstacle.is_some());
    if has_obstacle || (side.is_own() && day.races.is_empty() && day.has_failed()) {
        return "✗ cannot run".red().to_string();
    }
    let Some(race) = day.deciding_race() else { return String::new() };
    match race.standing_of(side).map(|standing| &standing.placing) {
        Some(Placing::Ranked(_)) => reading_cell(time_of(day, side)),
        Some(Placing::Unranked(fault)) => fault_label(fault.kind),
        None if day.races.iter().any(|race| race.standing_of(side).is_some()) => {
            "one part".dimmed().to_string()
        }
        None => String::new(),
    }
}

fn fastest(contest: &Contest) -> String {
    let [first, second, ..] = &contest.standings[..] else { return String::new() };
    let leader = first.entry.side.heading();
    let sides_of = |names: &[String]| {
        let named = contest.standings.iter().filter(|it| names.contains(&it.entry.name));
        Vec::from_iter(named.map(|it| it.entry.side.heading()))
    };
    one_line(&match (&contest.finding, second.figures()) {
        (Finding::Winner, Some(figures)) => {
            let (gap, runner_up) = (factor(figures.ratio.middle), second.entry.side.heading());
            format!("{leader}, {gap} faster than {runner_up}")
        }
        (Finding::Tie(others), _) => listed(&leader, &sides_of(others)),
        (Finding::TooClose(others), _) => {
            format!("{leader} or {}: too close", sides_of(others).join(" or "))
        }
        (Finding::TooFewRounds, _) => "too few rounds; raise --budget".to_owned(),
        (Finding::TooShortToTime, _) => "too short for the clock".to_owned(),
        _ => String::new(),
    })
}

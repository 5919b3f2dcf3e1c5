//! One day's races, for the terminal.

use owo_colors::OwoColorize;
use tinsel::internal::Parts;

use super::day::{heading, provenance, status_label};
use super::figures::{bar, bytes, factor, time, time_if};
use super::table::Table;
use crate::base::terminal;
use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, Change, DayRace, Figures, Finding, Race, Standing};
use crate::race::stats::{Gap, Ratio, median};

const BAR_WIDTH: usize = 10;

pub fn print(day: &DayRace) {
    let input = day.origin.as_ref().map(|origin| format!(", on {}", provenance(origin)));
    terminal::out(heading(&day.id, day.title.as_deref()) + &input.unwrap_or_default());
    if day.races.is_empty() && day.problems.is_empty() {
        terminal::out("  No part is solved yet.");
    }
    for race in &day.races {
        terminal::out(format!("\n{}  {}", name(race).bold(), terms(race).dimmed()));
        terminal::out(table(race));
        let sentence = (race.standings.len() > 1).then(|| sentence(race).bold().to_string());
        for line in sentence.into_iter().chain(notes(race)).chain(race.changes.iter().map(change)) {
            terminal::out(format!("  {line}"));
        }
    }
}

/// Why entrants got no rank, on standard error.
pub fn print_errors(day: &DayRace) {
    let standings = day.races.iter().flat_map(|race| &race.standings);
    let faults = standings.filter_map(|standing| {
        Some(format!("{} gets no rank: {}", standing.name, standing.fault.as_ref()?))
    });
    let mut seen = Vec::new();
    for error in day.problems.iter().cloned().chain(faults) {
        if !seen.contains(&error) {
            terminal::error(format!("{}: {error}", day.id));
            seen.push(error);
        }
    }
}

pub fn name(race: &Race) -> String {
    match race.parts {
        Parts::Only(part) => format!("Part {part}"),
        Parts::Both => "Both parts".to_owned(),
    }
}

fn ranked(race: &Race) -> impl Iterator<Item = (&Standing, &Figures)> {
    race.standings.iter().filter_map(|standing| Some((standing, standing.figures.as_ref()?)))
}

fn terms(race: &Race) -> String {
    let parse_times: Vec<_> = ranked(race).filter_map(|(_, figures)| figures.parse_ns).collect();
    let scope = match (race.basis, race.includes_parse, median(&parse_times)) {
        (Basis::Process, ..) => "whole process against whole process".to_owned(),
        (_, false, Some(parse)) => format!("without the shared parser's {}", time(parse)),
        _ => "parsing included".to_owned(),
    };
    let basis =
        if race.basis == Basis::Hot { ", ranked hot as first calls are too short" } else { "" };
    format!("{}, {scope}{basis}", counted(race.rounds, "round"))
}

fn table(race: &Race) -> String {
    let first = if race.basis == Basis::Process { ">process" } else { ">first call" };
    let mut table =
        Table::new(&["", first, ">parse", ">hot", ">ratio", "", "", ">allocs", ">peak"]);
    let slowest = ranked(race).map(|(_, figures)| figures.ratio.middle).fold(1.0, f64::max);
    let is_contest = ranked(race).count() > 1;
    for (place, standing) in race.standings.iter().enumerate() {
        let name = one_line(&standing.name);
        let Some(Figures { first_ns, hot_ns, parse_ns, ratio, heap, .. }) = standing.figures else {
            table.row([name.red().to_string(), status_label(standing.status)]);
            continue;
        };
        let is_winner = place == 0 && race.winner().is_some();
        let highlight =
            |text: String| if is_winner { text.green().bold().to_string() } else { text };
        let comparison = [
            factor(ratio.middle) + "×",
            if place == 0 { String::new() } else { interval(ratio).dimmed().to_string() },
            highlight(bar(ratio.middle / slowest, BAR_WIDTH)),
        ];
        let times = [Some(first_ns), parse_ns.filter(|_| race.includes_parse), hot_ns];
        table.row(
            [highlight(name)]
                .into_iter()
                .chain(times.map(|ns| time_if(ns).cyan().to_string()))
                .chain(comparison.map(|cell| if is_contest { cell } else { String::new() }))
                .chain(
                    heap.into_iter()
                        .flat_map(|(allocations, peak)| [allocations.to_string(), bytes(peak)]),
                ),
        );
    }
    table.render(2)
}

fn interval(ratio: Ratio) -> String {
    ratio
        .interval
        .map(|(low, high)| format!("{}–{}", factor(low), factor(high)))
        .unwrap_or_default()
}

/// The verdict, in one plain sentence.
pub fn sentence(race: &Race) -> String {
    let order: Vec<_> = ranked(race).collect();
    let Some((first, _)) = order.first() else { return "No solution could be ranked.".to_owned() };
    let first = &first.name;
    one_line(&match &race.finding {
        Finding::Winner => {
            let (second, figures) = order[1];
            format!(
                "{first} is the fastest: {} takes {}× as long.",
                second.name,
                factor(figures.ratio.middle)
            )
        }
        Finding::Tie(others) => format!("A tie: {} are within 5%.", listed(first, others)),
        Finding::TooClose(others) => {
            format!("Too close to call between {}.", listed(first, others))
        }
        Finding::TooFewRounds => {
            "No verdict: too few rounds fit in the time. Raise --budget for one.".to_owned()
        }
        Finding::TooShortToTime => "No verdict: these are too short for the clock.".to_owned(),
        Finding::NoContest => format!("Only {first} is ranked."),
    })
}

fn listed(first: &str, others: &[String]) -> String {
    let (last, middle) = others.split_last().map_or(("", others), |(last, middle)| (last, middle));
    format!(
        "{first}{} and {last}",
        middle.iter().map(|name| format!(", {name}")).collect::<String>()
    )
}

fn notes(race: &Race) -> impl Iterator<Item = String> {
    let once = ranked(race).filter(|(_, figures)| figures.ran_once);
    let once = once.map(|(standing, _)| {
        format!(
            "{} ran once, in the check of its answer: the budget allows no more.",
            standing.name
        )
    });
    let hot = race
        .hot_winner
        .iter()
        .map(|name| format!("In a hot loop {name} wins, but a puzzle is solved only once."));
    once.chain(hot).map(|note| one_line(&note).yellow().to_string())
}

pub fn change(Change { name, revision, ratio }: &Change) -> String {
    let verdict = match ratio.gap() {
        Gap::Slower => "slower".red().to_string(),
        Gap::Faster => "faster".green().to_string(),
        Gap::Tie => "no change".to_owned(),
        Gap::TooClose => "too close to call".to_owned(),
        Gap::TooFewRounds => "too few rounds to call".to_owned(),
    };
    let range = ratio.interval.map(|_| format!(" ({})", interval(*ratio))).unwrap_or_default();
    format!(
        "{} takes {}×{range} its time at {}: {verdict}.",
        one_line(name),
        factor(ratio.middle),
        one_line(revision)
    )
}

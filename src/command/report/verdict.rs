//! What a race found, in plain sentences.

use owo_colors::OwoColorize;
use tinsel::internal::Parts;

use super::figures::{factor, relation, time};
use crate::base::text::one_line;
use crate::race::results::{Basis, Caveat, Comparison, Figures, Finding, Race, Span};
use crate::race::stats::{FLOOR, Gap, Ratio, median};

/// A parser that takes this many times as long as the parts may well be doing their work.
const DWARFING_RATIO: f64 = 10.0;

/// The verdict, in one sentence.
pub fn sentence(race: &Race) -> String {
    let ranked = race.ranked();
    let Some((first, _)) = ranked.first() else { return "No solution could be ranked.".to_owned() };
    let comparison = match &race.finding {
        Finding::Winner => {
            let (second, figures) = ranked[1];
            let ratio = factor(figures.ratio.middle);
            format!("{first} is the fastest: {ratio} faster than {second}")
        }
        Finding::Tie(others) => {
            let tied = ranked.iter().filter(|(name, _)| others.iter().any(|other| other == name));
            let floor = tied.map(|(_, figures)| figures.ratio.floor).fold(1.0, f64::max);
            format!("A tie: {} are within {:.0}%", listed(first, others), 100.0 * (floor - 1.0))
        }
        Finding::TooClose(others) => format!("Too close to call between {}", listed(first, others)),
        Finding::TooFewRounds => {
            return "No verdict: too few rounds fit in the time. Raise --budget for one."
                .to_owned();
        }
        Finding::TooShortToTime => {
            return "No verdict: these are too short for the clock.".to_owned();
        }
        Finding::NotComparable(name) => {
            return one_line(&format!(
                "No verdict: the time of {name} may include the other part."
            ));
        }
        Finding::NoContest => return one_line(&format!("Only {first} is ranked.")),
    };

    let longer_part_ns = ranked[0].1.first_ns.max(ranked[1].1.first_ns);
    let mut doubts = caveats(race);
    if let Some(ns) = shared_parser_ns(race)
        && ns > DWARFING_RATIO * longer_part_ns
    {
        doubts.push(format!("the shared parser's {} dwarfs them and is left out", time(ns)));
    }
    let but = if doubts.is_empty() { "" } else { ", but " };
    one_line(&format!("{comparison}{but}{}.", doubts.join(", and ")))
}

/// What has swayed the times besides solving, each as a clause.
pub fn caveats(race: &Race) -> Vec<String> {
    let mut printers = Vec::new();
    let mut clauses = Vec::new();
    let slowest_ns = race.ranked().iter().map(|(_, it)| it.first_ns).fold(0.0, f64::max);
    for caveat in &race.caveats {
        match caveat {
            Caveat::Prints(name) => printers.push(name.clone()),
            Caveat::WorkInRivals { ns } if *ns > (FLOOR - 1.0) * slowest_ns => {
                clauses.push(format!("the {} that `rivals` takes are on no clock", time(*ns)));
            }
            Caveat::WorkInRivals { .. } => {}
        }
    }
    if let [first, others @ ..] = printers.as_slice() {
        clauses.push(format!("what {} printed is timed too", listed(first, others)));
    }
    clauses
}

/// The time of the parser that all entrants share, where the race leaves it out.
pub fn shared_parser_ns(race: &Race) -> Option<f64> {
    if race.span != Span::WithoutParsing {
        return None;
    }
    let times: Vec<_> = race.ranked().iter().filter_map(|(_, figures)| figures.parse_ns).collect();
    median(&times)
}

/// "a, b and c".
pub fn listed(first: &str, others: &[String]) -> String {
    let mut text = first.to_owned();
    for (index, name) in others.iter().enumerate() {
        text += if index + 1 == others.len() { " and " } else { ", " };
        text += name;
    }
    text
}

/// A sentence on a solution and its namesake. There is none for a command of `--with`.
pub fn change(Comparison { name, against, ratio, .. }: &Comparison) -> Option<String> {
    if !against.is_opponent() {
        return None;
    }
    Some(comparison(&one_line(name), &one_line(&against.after_than()), *ratio) + ".")
}

/// Such as "main is 1.6× slower than bob".
pub fn comparison(name: &str, other: &str, ratio: Ratio) -> String {
    let percent = 100.0 * (ratio.floor - 1.0);
    match ratio.gap {
        Gap::Slower | Gap::Faster => format!("{name} is {} than {other}", gap(ratio)),
        Gap::Tie => format!("{name} is as fast as {other}, within {percent:.0}%"),
        Gap::TooClose => format!("{name} is about as fast as {other}: too close to call"),
        Gap::TooFewRounds => format!("{name} may be as fast as {other}: too few rounds to call"),
        Gap::NotComparable => format!("{name} cannot be compared with {other} on one part"),
    }
}

/// What a ratio says about the entrant that it is of, in a few words.
pub fn gap(ratio: Ratio) -> String {
    match ratio.gap {
        Gap::Slower => relation(ratio.middle).red().to_string(),
        Gap::Faster => relation(ratio.middle).green().to_string(),
        Gap::Tie => "a tie".to_owned(),
        Gap::TooClose => "too close".to_owned(),
        Gap::TooFewRounds => "too few rounds".to_owned(),
        Gap::NotComparable => "not comparable".to_owned(),
    }
}

/// Sentences on the entrants whose figures are not like the others'.
pub fn remarks(race: &Race) -> Vec<String> {
    let mut remarks = Vec::new();
    if race.basis == Basis::Hot && race.ranked().len() > 1 {
        remarks.push("The quickest first calls are too short for the clock.".to_owned());
    }
    for (name, figures) in race.ranked() {
        if figures.ran_once {
            let how = if figures.has_checks { ", with overflow checks" } else { "" };
            remarks.push(format!("{name} ran once{how}: the budget allows no more."));
        } else if race.basis == Basis::Hot && figures.basis != race.basis {
            remarks.push(format!("{name} is ranked on its first call, which is longer."));
        }
    }
    for standing in race.standings.iter().filter(|it| it.entry.side.is_foreign()) {
        if let Some(&Figures { first_ns, parse_ns: Some(parse_ns), .. }) = standing.figures()
            && race.parts != Parts::Both
            && parse_ns > DWARFING_RATIO * (first_ns - parse_ns)
        {
            let name = &standing.entry.name;
            remarks.push(format!("{name} does nearly all in its parser, perhaps both parts."));
        }
    }
    if let Some(name) = &race.hot_winner {
        remarks.push(format!("In a hot loop {name} wins, but a puzzle is solved only once."));
    }
    remarks
}

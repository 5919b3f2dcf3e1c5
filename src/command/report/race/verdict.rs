//! Puts a race's findings into words.

use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, Caveat, Comparison, Finding, Race, Ranked, SinceLast, Span};
use crate::race::stats::{Gap, LARGE_GAP, Ratio};
use crate::report::figures::{factor, interval, relation, rough_relation, time};

/// Describes a ratio, such as "1.6× slower" or "too close to call".
pub fn gap(ratio: Ratio) -> String {
    match ratio.gap {
        Gap::Slower | Gap::Faster => relation(ratio.estimate),
        Gap::Tie => format!("within {:.0}%", 100.0 * (ratio.floor - 1.0)),
        Gap::TooClose => "too close to call".to_owned(),
        Gap::WithinStartUp => "within start-up cost".to_owned(),
        Gap::TooFewRounds => "too few rounds; raise --budget".to_owned(),
        Gap::SavedTime => format!("a saved time needs a gap over {LARGE_GAP}×"),
        Gap::NotComparable => "one time may include the other part".to_owned(),
        Gap::TooShort => "too short for the clock".to_owned(),
    }
}

pub fn sentence(race: &Race) -> String {
    let Some(finding) = Finding::of(&race.ranked) else { return "Nobody is ranked.".to_owned() };
    let leader = &finding.leader.entrant.label;
    let Some(Ranked { entrant, ratio, basis, .. }) = finding.closest else {
        return one_line(&format!("Only {leader} is ranked."));
    };
    let mut qualifiers = String::new();
    if *basis == Basis::Hot {
        qualifiers += " in a hot loop";
    }
    if race.span == Span::WithoutParsing {
        qualifiers += " without parsing";
    }
    let names = contenders(&finding, |ranked| ranked.entrant.label.clone());
    one_line(&match ratio.gap {
        Gap::Slower => {
            let range = interval(*ratio).map(|range| format!(" (95% interval {range})"));
            let (lead, second) = (factor(ratio.estimate), &entrant.label);
            let range = range.unwrap_or_default();
            format!("{leader} is the fastest{qualifiers}, {lead} faster than {second}{range}.")
        }
        Gap::Tie => format!("A tie between {names}{qualifiers}: {}.", gap(*ratio)),
        _ => format!("No verdict between {names}{qualifiers}: {}.", gap(*ratio)),
    })
}

/// Describes how the user and the opponents compare, briefly enough for a table cell.
pub fn between_sides(finding: &Finding) -> String {
    let name_of = |ranked: &Ranked| ranked.entrant.side.heading();
    let names = contenders(finding, name_of);
    let Some(closest) = finding.closest else { return one_line(&format!("{names}, unopposed")) };
    let hot = if closest.basis == Basis::Hot { " (hot)" } else { "" };
    one_line(&if closest.ratio.gap == Gap::Slower {
        format!("{names}, {} faster than {}{hot}", factor(closest.ratio.estimate), name_of(closest))
    } else {
        format!("{names}: {}{hot}", gap(closest.ratio))
    })
}

/// The leader and everybody it has not beaten, as in "a, b and c".
fn contenders(finding: &Finding, name_of: impl Fn(&Ranked) -> String) -> String {
    let mut text = name_of(finding.leader);
    for (index, other) in finding.unbeaten.iter().enumerate() {
        text += if index + 1 == finding.unbeaten.len() { " and " } else { ", " };
        text += &name_of(other);
    }
    text
}

pub fn caveat(caveat: &Caveat) -> String {
    match caveat {
        Caveat::Prints(name) => format!("{name} prints, and that is timed too"),
        Caveat::WorkInRivals { ns } => format!("`rivals()` took {}, which is not timed", time(*ns)),
        Caveat::SlowSharedParser { ns } => {
            format!("the shared parser takes {}, far more than the part that is ranked", time(*ns))
        }
        Caveat::SolvesInParser(name) => {
            format!("{name} spends most of its time parsing, and may solve both parts there")
        }
    }
}

/// Such as "main is 1.6× slower than bob".
pub fn comparison(Comparison { name, against, ratio, .. }: &Comparison) -> String {
    let (name, other) = (one_line(name), one_line(&against.comparison_label()));
    match ratio.gap {
        Gap::Slower => format!("{name} is {} than {other}", gap(*ratio).red()),
        Gap::Faster => format!("{name} is {} than {other}", gap(*ratio).green()),
        Gap::Tie => format!("{name} is as fast as {other}, {}", gap(*ratio)),
        _ => format!("{name} may be as fast as {other}: {}", gap(*ratio)),
    }
}

/// Such as "600 ms → 300 ms, one run each".
pub fn before_and_after(change: &Comparison) -> String {
    let times = format!("{} → {}", time(change.other_ns), time(change.own_ns));
    match change.rounds {
        _ if change.ratio.gap < Gap::TooFewRounds => times,
        1 => format!("{times}, one run each"),
        rounds => format!("{times}, {} each", counted(rounds, "run")),
    }
}

/// How `main` compares with its earlier versions. `None` if the code has not changed.
pub fn progress(race: &Race) -> Option<String> {
    let not_compared = |reason| format!("{MAIN} was not compared with your last race, {reason}");
    let mut text = match race.since_last.as_ref()? {
        SinceLast::Timed(change) => format!("{}: {}", before_and_after(change), comparison(change)),
        SinceLast::Saved { then_ns, now_ns, ratio } => {
            let verdict = match ratio {
                Some(ratio) => {
                    format!("{MAIN} is {} than at your last race", rough_gap(*ratio))
                }
                None => {
                    "no verdict, because a saved time is too unreliable for that gap".to_owned()
                }
            };
            format!("{} (saved) → {}: {verdict}", time(*then_ns), time(*now_ns))
        }
        SinceLast::Gone => not_compared("because that program is gone"),
        SinceLast::TooSlow => not_compared("which needs a larger --budget"),
        SinceLast::DifferentAnswers => not_compared("which gave different answers"),
    };
    if let Some(ratio) = race.since_first {
        text += &format!(".\nIt is {} than at your first race", rough_gap(ratio));
    }
    Some(text + ".")
}

/// Such as "about 410× faster".
pub fn rough_gap(ratio: f64) -> String {
    let words = format!("about {}", rough_relation(ratio));
    if ratio < 1.0 { words.green().to_string() } else { words.red().to_string() }
}

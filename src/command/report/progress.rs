//! The sentence on how `main` compares with its earlier versions.

use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use super::figures::rough_relation;
use super::verdict::comparison;
use crate::race::progress::{Obstacle, SinceLast};
use crate::race::results::DayRace;
use crate::race::side::Side;
use crate::race::stats::Gap;

/// It is about all the parts that were raced. There is none if the code has not changed.
pub fn sentence(day: &DayRace) -> Option<String> {
    let race = day.races.iter().rfind(|race| race.main().is_some())?;
    let progress = race.progress.as_ref()?;

    let last = Side::of_last_race().after_than();
    let mut text = match progress.since_last {
        SinceLast::Timed(ratio) => comparison(MAIN, &last, ratio),
        SinceLast::Stored(ratio) => format!("{MAIN} is {} than {last}", about(ratio)),
        SinceLast::NotCompared(obstacle) => {
            format!("{MAIN} was not compared with your last race, {}", reason(obstacle))
        }
    };
    if let Some(ratio) = progress.since_first {
        let has_a_gap = match progress.since_last {
            SinceLast::Timed(ratio) => matches!(ratio.gap, Gap::Faster | Gap::Slower),
            SinceLast::Stored(_) => true,
            SinceLast::NotCompared(_) => false,
        };
        let joint = if has_a_gap { ", and" } else { ". It is" };
        text += &format!("{joint} {} than at your first", about(ratio));
    }
    Some(text + ".")
}

/// Such as "about 410× faster".
pub fn about(ratio: f64) -> String {
    let words = format!("about {}", rough_relation(ratio));
    if ratio < 1.0 { words.green().to_string() } else { words.red().to_string() }
}

fn reason(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Gone => "as that program is gone",
        Obstacle::TooSlow => "as that needs a larger --budget",
        Obstacle::TooShort => "as both are too short for the clock",
        Obstacle::OtherAnswers => "as that version answers otherwise",
    }
}

//! Each year as a calendar, 80 columns wide.

use owo_colors::OwoColorize;
use serde_json::{Value, json};

use crate::base::terminal;
use crate::base::text::counted;
use crate::store::{DayProgress, YearProgress};

pub fn print(years: &[YearProgress]) {
    terminal::out(years.iter().map(calendar).collect::<Vec<_>>().join("\n\n"));
}

fn calendar(YearProgress { year, days }: &YearProgress) -> String {
    let sum = |of: fn(&DayProgress) -> u8| days.iter().map(|day| usize::from(of(day))).sum();
    let row = |of: fn(&DayProgress) -> String| {
        let cell =
            |day| Some(of(day)).filter(|cell| !cell.is_empty()).unwrap_or_else(|| "·".to_owned());
        days.iter().map(|day| format!("{:>3}", cell(day))).collect::<String>()
    };
    let lines = [
        format!(
            "{}: {}, {} written, {} known",
            year.bold(),
            counted(sum(|day| day.stars), "star"),
            counted(sum(|day| day.written.into()), "day"),
            counted(sum(|day| day.answers), "answer"),
        ),
        format!("day  {}", row(|day| day.day.to_string())).dimmed().to_string(),
        format!("stars{}", row(|day| "*".repeat(day.stars.into())).yellow()),
        format!("code {}", row(|day| "rs".repeat(day.written.into())).cyan()),
        format!("known{}", row(|day| "✓".repeat(day.answers.into())).green()),
    ];
    lines.join("\n")
}

pub fn as_json(years: &[YearProgress]) -> Value {
    json!({"years": years.iter().map(year_as_json).collect::<Value>()})
}

fn year_as_json(YearProgress { year, days }: &YearProgress) -> Value {
    json!({"year": year, "days": days.iter().map(day_as_json).collect::<Value>()})
}

fn day_as_json(DayProgress { day, stars, written, answers }: &DayProgress) -> Value {
    json!({"day": day, "stars": stars, "written": written, "answers": answers})
}

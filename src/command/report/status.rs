//! Formats each year's progress as a calendar, 80 columns wide.

use owo_colors::OwoColorize;

use crate::base::text::counted;
use crate::store::YearProgress;

pub fn render(years: &[YearProgress]) -> String {
    years.iter().map(calendar).collect::<Vec<_>>().join("\n\n")
}

fn calendar(YearProgress { year, days }: &YearProgress) -> String {
    let (mut stars, mut written, mut answers) = (0, 0, 0);
    let [mut day_row, mut star_row, mut code_row, mut answer_row] = [const { String::new() }; 4];
    for day in days {
        stars += usize::from(day.stars);
        written += usize::from(day.written);
        answers += usize::from(day.answers);
        day_row += &cell(&day.day.to_string());
        star_row += &cell(&"*".repeat(day.stars.into()));
        code_row += &cell(if day.written { "rs" } else { "" });
        answer_row += &cell(&"✓".repeat(day.answers.into()));
    }

    let (stars, written) = (counted(stars, "star"), counted(written, "day"));
    let lines = [
        format!(
            "{}: {stars}, {written} written, {} known",
            year.bold(),
            counted(answers, "answer")
        ),
        format!("day  {day_row}").dimmed().to_string(),
        format!("stars{}", star_row.yellow()),
        format!("code {}", code_row.cyan()),
        format!("known{}", answer_row.green()),
    ];
    lines.join("\n")
}

fn cell(text: &str) -> String {
    format!("{:>3}", if text.is_empty() { "·" } else { text })
}

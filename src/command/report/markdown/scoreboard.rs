//! Renders the README's scoreboard, with days as rows and people as columns.

use super::{ReadmeInfo, escape_markdown, rows};
use crate::race::scoreboard::Scoreboard;
use crate::report::race::{Marks, cell_text, shared_days_text, total_text};

const REPLACED_NOTICE: &str =
    "<!-- Each race with friends replaces this block. Put your own notes outside it. -->";

pub fn render(board: &Scoreboard, info: &ReadmeInfo) -> String {
    let mut header = vec!["Day".to_owned()];
    for score in &board.sides {
        header.push(escape_markdown(&info.name_of(&score.side)));
    }
    let mut lines =
        vec![rows::format_row(&header), format!("|---|{}", "--:|".repeat(header.len() - 1))];

    for day in &board.days {
        let results = day.results;
        let mut name = results.id.to_string();
        if let Some(title) = &results.title {
            name += &format!(": {}", escape_markdown(title));
        }
        if let Some(date) = results.id.date() {
            name = format!("[{name}]({})", date.url());
        }
        let mut cells = vec![name + if results.is_on_sample() { " (sample)" } else { "" }];
        for (&cell, score) in day.cells.iter().zip(&board.sides) {
            let text = escape_markdown(&cell_text(cell));
            let is_winner = day.winner == Some(&score.side);
            cells.push(if is_winner { format!("**{text}**") } else { text });
        }
        lines.push(rows::format_row(&cells));
    }

    let mut won = vec!["**Days won**".to_owned()];
    won.extend(board.sides.iter().map(|score| score.won.to_string()));
    lines.push(rows::format_row(&won));
    if board.shared_days > 0 {
        let mut totals = vec![format!("**Total** {}", shared_days_text(board))];
        totals.extend(board.sides.iter().map(|score| escape_markdown(&total_text(score))));
        lines.push(rows::format_row(&totals));
    }

    let mut note = "A time is bold if it clearly beat all the others.".to_owned();
    if let Some(footnote) = Marks::of_sides(&board.sides).footnote() {
        note += &format!(" {}.", escape_markdown(footnote));
    }
    format!("{REPLACED_NOTICE}\n\n{}\n\n{note} Timed on {}.\n", lines.join("\n"), info.conditions())
}

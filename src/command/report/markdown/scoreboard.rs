//! The README's scoreboard, with days as rows and people as columns.

use super::{Publication, escaped, rows};
use crate::race::scoreboard::Scoreboard;
use crate::report::race::{START_UP_NOTE, cell_text, shared_days, total_text};

/// The content of the block.
pub fn render(board: &Scoreboard, publication: &Publication) -> String {
    let mut header = vec!["Day".to_owned()];
    for score in &board.sides {
        header.push(escaped(&publication.name_of(&score.side)));
    }
    let mut lines =
        vec![rows::of_cells(&header), format!("|---|{}", "--:|".repeat(header.len() - 1))];

    for day in &board.days {
        let results = day.results;
        let mut name = results.id.to_string();
        if let Some(title) = &results.title {
            name += &format!(": {}", escaped(title));
        }
        if let Some(date) = results.id.date() {
            name = format!("[{name}]({})", date.url());
        }
        let mut cells = vec![name + if results.is_on_sample() { " (sample)" } else { "" }];
        for (&cell, score) in day.cells.iter().zip(&board.sides) {
            let text = escaped(&cell_text(cell));
            let is_winner = day.winner == Some(&score.side);
            cells.push(if is_winner { format!("**{text}**") } else { text });
        }
        lines.push(rows::of_cells(&cells));
    }

    let mut won = vec!["**Days won**".to_owned()];
    won.extend(board.sides.iter().map(|score| score.won.to_string()));
    lines.push(rows::of_cells(&won));
    if board.shared_days > 0 {
        let mut totals = vec![format!("**Total** {}", shared_days(board))];
        totals.extend(board.sides.iter().map(|score| escaped(&total_text(score))));
        lines.push(rows::of_cells(&totals));
    }

    let mut note = "A time is bold if it clearly beat all the others.".to_owned();
    if board.sides.iter().any(|score| score.includes_start_up) {
        note += &format!(" {}.", escaped(START_UP_NOTE));
    }
    format!("{}\n\n{note} Timed on {}.\n", lines.join("\n"), publication.conditions())
}

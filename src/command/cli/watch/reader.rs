//! The `r` key of `--watch`, which shows the puzzle one screen at a time and never blocks a save.

use owo_colors::OwoColorize;

use crate::base::{screen, terminal};
use crate::puzzle::Date;
use crate::report;
use crate::site::page::Page;

/// The rows for the line that numbers the screen, the footer and the cursor.
const RESERVED_ROWS: usize = 3;

/// Remembers where the user is in the puzzle's text, even across saves.
#[derive(Default)]
pub struct Reader {
    /// The day and the number of parts that `index` refers to.
    text: Option<(Date, usize)>,
    index: usize,
    /// Whether a screen of the puzzle is being shown.
    pub is_open: bool,
}

impl Reader {
    /// Shows the next screen, or the one that was shown last. A new part starts at its beginning.
    pub fn show_next(&mut self, date: Date, page: &Page) {
        let rows = terminal::height().unwrap_or(usize::MAX).saturating_sub(RESERVED_ROWS).max(1);
        let mut screens = Vec::new();
        let mut start_of_last_part = 0;
        for (index, article) in page.articles.iter().enumerate() {
            let text =
                report::puzzle::render(date, article, page.answers.get(index), terminal::width());
            start_of_last_part = screens.len();
            screens.extend(
                text.lines().collect::<Vec<_>>().chunks(rows).map(|lines| lines.join("\n")),
            );
        }
        if self.text.replace((date, page.articles.len())) != Some((date, page.articles.len())) {
            self.index = start_of_last_part;
        } else if self.is_open {
            self.index += 1;
        }
        self.index %= screens.len().max(1);
        self.is_open = true;

        screen::clear();
        terminal::out(screens.get(self.index).map_or("", String::as_str));
        let position = format!("── {} of {}; r for the next", self.index + 1, screens.len());
        terminal::aside(position.dimmed());
    }
}

use console::{Alignment, measure_text_width, pad_str};
use owo_colors::OwoColorize;

use crate::base::terminal;

/// Columns as wide as their widest cell. Cells may hold colours and wide letters.
pub struct Table {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` makes its column align to the right.
    pub fn new(headings: &[&str]) -> Self {
        let alignment = |heading: &&str| {
            if heading.starts_with('>') { Alignment::Right } else { Alignment::Left }
        };
        let dimmed = |heading: &&str| heading.trim_start_matches('>').dimmed().to_string();
        Self {
            alignments: headings.iter().map(alignment).collect(),
            rows: vec![headings.iter().map(dimmed).collect()],
        }
    }

    /// A row may stop short of the last columns.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// On a terminal that is too narrow, the `spare` columns are given up one by one.
    pub fn render_to_fit(mut self, spare: &[usize]) -> String {
        let fits = |text: &str| {
            terminal::width()
                .is_none_or(|width| text.lines().all(|line| measure_text_width(line) <= width))
        };
        for &column in spare {
            if !fits(&self.render(0)) {
                self.rows.iter_mut().filter_map(|row| row.get_mut(column)).for_each(String::clear);
            }
        }
        self.render(0)
    }

    /// A column with nothing under its heading is left out.
    pub fn render(&self, indent: usize) -> String {
        let widest = |rows: &[Vec<String>], column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| measure_text_width(cell))
                .max()
                .unwrap_or(0)
        };
        let used = (0..self.alignments.len()).filter(|&column| widest(&self.rows[1..], column) > 0);
        let widths: Vec<_> = used.map(|column| (column, widest(&self.rows, column))).collect();
        let line = |row: &Vec<String>| {
            let cells = widths.iter().filter_map(|&(column, width)| {
                Some(pad_str(row.get(column)?, width, self.alignments[column], None))
            });
            format!("{:indent$}{}", "", cells.collect::<Vec<_>>().join("  ")).trim_end().to_owned()
        };
        self.rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

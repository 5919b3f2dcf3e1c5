//! Tables that fit the terminal.

use console::{Alignment, measure_text_width, pad_str, truncate_str};
use owo_colors::OwoColorize;

const GUTTER: &str = "  ";
const MIN_TRUNCATED_WIDTH: usize = 12;

/// Each column is as wide as its widest cell. Cells may contain colours and wide characters.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
    indent: usize,
}

pub struct Column {
    heading: String,
    alignment: Alignment,
    /// A column with a minimum width is shown even if it is empty.
    min_width: usize,
    /// If the table is too wide, optional columns are dropped in ascending order of this number.
    drop_order: Option<u8>,
    /// Whether its cells may be truncated, if dropping columns is not enough.
    is_cuttable: bool,
}

impl Column {
    pub fn left(heading: &str) -> Self {
        let heading = if heading.is_empty() { String::new() } else { heading.dimmed().to_string() };
        Self {
            heading,
            alignment: Alignment::Left,
            min_width: 0,
            drop_order: None,
            is_cuttable: false,
        }
    }

    pub fn right(heading: &str) -> Self {
        Self { alignment: Alignment::Right, ..Self::left(heading) }
    }

    pub fn optional(self, order: u8) -> Self {
        Self { drop_order: Some(order), ..self }
    }

    pub fn at_least(self, min_width: usize) -> Self {
        Self { min_width, ..self }
    }

    pub fn cuttable(self) -> Self {
        Self { is_cuttable: true, ..self }
    }
}

impl Table {
    pub fn new(columns: impl Into<Vec<Column>>) -> Self {
        Self { columns: columns.into(), rows: Vec::new(), indent: 0 }
    }

    pub fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    /// A row may stop short of the last columns.
    pub fn row(&mut self, cells: impl Into<Vec<String>>) {
        self.rows.push(cells.into());
    }

    pub fn render(&self, width: Option<usize>) -> String {
        let widths = self.widths_within(width.unwrap_or(usize::MAX));
        let headings: Vec<_> = self.columns.iter().map(|column| column.heading.clone()).collect();
        let mut lines = vec![self.line(&headings, &widths)];
        for row in &self.rows {
            lines.push(self.line(row, &widths));
        }
        lines.join("\n")
    }

    /// Each column's width, which is zero for one that is left out.
    fn widths_within(&self, room: usize) -> Vec<usize> {
        let mut widths: Vec<_> =
            (0..self.columns.len()).map(|index| self.natural_width(index)).collect();
        let mut orders: Vec<_> =
            self.columns.iter().filter_map(|column| column.drop_order).collect();
        orders.sort_unstable();
        for order in orders {
            if self.total_width(&widths) <= room {
                break;
            }
            for (column, width) in self.columns.iter().zip(&mut widths) {
                if column.drop_order == Some(order) {
                    *width = 0;
                }
            }
        }
        while self.total_width(&widths) > room {
            let cuttable = (0..widths.len()).filter(|&index| self.columns[index].is_cuttable);
            match cuttable.max_by_key(|&index| widths[index]) {
                Some(widest) if widths[widest] > MIN_TRUNCATED_WIDTH => widths[widest] -= 1,
                _ => break,
            }
        }
        widths
    }

    /// Returns zero if all the cells are empty, which hides the column.
    fn natural_width(&self, index: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(index));
        let column = &self.columns[index];
        match cells.map(|cell| measure_text_width(cell)).fold(column.min_width, usize::max) {
            0 => 0,
            widest => widest.max(measure_text_width(&column.heading)),
        }
    }

    fn total_width(&self, widths: &[usize]) -> usize {
        let shown = widths.iter().filter(|&&width| width > 0).count();
        self.indent + widths.iter().sum::<usize>() + GUTTER.len() * shown.saturating_sub(1)
    }

    fn line(&self, cells: &[String], widths: &[usize]) -> String {
        let mut padded = Vec::new();
        for ((cell, column), &width) in cells.iter().zip(&self.columns).zip(widths) {
            if width == 0 {
                continue;
            }
            let is_too_long = measure_text_width(cell) > width;
            let cell = if is_too_long { truncate_str(cell, width, "…") } else { cell.into() };
            padded.push(pad_str(&cell, width, column.alignment, None).into_owned());
        }
        let line = " ".repeat(self.indent) + &padded.join(GUTTER);
        line.trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(width: Option<usize>) -> String {
        let mut table = Table::new([
            Column::left("name").cuttable(),
            Column::right("time"),
            Column::left("bar").optional(2),
            Column::left("note").optional(1),
            Column::left("unused"),
        ]);
        table.row([
            "a-name-that-is-long".green().to_string(),
            "5".into(),
            "##".into(),
            "ok".into(),
        ]);
        table.row(["b".to_owned(), "10000".into()]);
        console::strip_ansi_codes(&table.render(width)).into_owned()
    }

    #[test]
    fn a_narrow_terminal_costs_optional_columns_first_and_then_the_ends_of_long_cells() {
        let second_line = |width| plain(width).lines().nth(1).unwrap().to_owned();
        assert_eq!(second_line(None), "a-name-that-is-long      5  ##   ok");
        assert_eq!(second_line(Some(36)), "a-name-that-is-long      5  ##");
        assert_eq!(second_line(Some(30)), "a-name-that-is-long      5");
        assert_eq!(
            plain(Some(20)),
            "name            time\na-name-that-…      5\nb              10000"
        );
    }
}

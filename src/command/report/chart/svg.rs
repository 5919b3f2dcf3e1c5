//! Draws a chart.

use super::{Chart, Row, Section};
use crate::base::text::one_line;

/// Mid tones on no background, which read on a light page and on a dark one.
const INK: &str = "#778089";
const COLOURS: [&str; 6] = ["#2f81f7", "#d9730d", "#2da44e", "#a371f7", "#db61a2", "#1b9aaa"];

const MARGIN: f64 = 8.0;
const GUTTER: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;
const BAR_HEIGHT: f64 = 12.0;
const LONGEST_BAR: f64 = 280.0;
/// Even the quickest has a bar that can be seen.
const SHORTEST_BAR: f64 = 1.5;
/// The reader's font is not known, so this is a little more than the average in a wide one.
const LETTER_WIDTH: f64 = 7.0;
const BOLD: &str = "font-weight='bold'";

/// The shapes so far, and where the next ones go.
struct Canvas {
    shapes: Vec<String>,
    /// The baseline of the current line.
    y: f64,
    width: f64,
    bars_left: f64,
    /// The right edge of each column of figures.
    columns: Vec<f64>,
}

impl Chart {
    pub fn svg(&self) -> String {
        let mut canvas = Canvas::for_sections(&self.sections);
        canvas.text(MARGIN, "font-size='15' font-weight='bold'", &self.title);
        canvas.width = canvas.width.max(MARGIN + 1.4 * width_of(&self.title));
        if !self.legend.is_empty() {
            canvas.legend(&self.legend);
        }
        for section in &self.sections {
            canvas.section(section);
        }
        canvas.y += MARGIN;
        for footnote in &self.footnotes {
            canvas.y += LINE_HEIGHT;
            canvas.text(MARGIN, "font-size='11'", footnote);
        }

        let (width, height) = ((canvas.width + MARGIN).ceil(), canvas.y + MARGIN);
        let (title, shapes) = (escaped(&self.title), canvas.shapes.join("\n"));
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='Helvetica, Arial, sans-serif' \
             font-size='12' fill='{INK}' role='img'>\n<title>{title}</title>\n{shapes}\n</svg>\n"
        )
    }
}

impl Canvas {
    /// Makes room for the longest label, and for the widest figure of each column.
    fn for_sections(sections: &[Section]) -> Self {
        let mut labels = 0f64;
        let mut widths: Vec<f64> = Vec::new();
        for section in sections {
            for row in section.rows.iter().filter(|row| !row.figures.is_empty()) {
                labels = labels.max(width_of(&row.label));
                widths.resize(widths.len().max(row.figures.len()), 0.0);
                for (index, figure) in row.figures.iter().enumerate() {
                    let heading = section.columns.get(index).unwrap_or(&"");
                    widths[index] = widths[index].max(width_of(figure)).max(width_of(heading));
                }
            }
        }
        let bars_left = MARGIN + labels + GUTTER;
        let mut width = bars_left + LONGEST_BAR;
        let mut columns = Vec::new();
        for column in widths {
            width += GUTTER + column;
            columns.push(width);
        }
        Self { shapes: Vec::new(), y: MARGIN + 14.0, width, bars_left, columns }
    }

    fn legend(&mut self, names: &[String]) {
        self.y += LINE_HEIGHT + 4.0;
        let mut x = MARGIN;
        for (colour, name) in names.iter().enumerate() {
            self.bar(x, BAR_HEIGHT, colour);
            self.text(x + BAR_HEIGHT + 5.0, "", name);
            x += BAR_HEIGHT + GUTTER + width_of(name);
        }
    }

    fn section(&mut self, Section { heading, columns, rows }: &Section) {
        self.y += MARGIN;
        if !heading.is_empty() || !columns.is_empty() {
            self.y += LINE_HEIGHT;
            self.text(MARGIN, BOLD, heading);
            self.figures(columns, "font-style='italic'");
        }
        let ns_of = |row: &Row| row.bar.iter().map(|segment| segment.ns).sum::<f64>();
        let longest_ns = rows.iter().map(ns_of).fold(1.0, f64::max);
        for row in rows {
            self.y += LINE_HEIGHT;
            let style = if row.is_bold { BOLD } else { "" };
            self.text(MARGIN, style, &row.label);
            let length = (LONGEST_BAR * ns_of(row) / longest_ns).max(SHORTEST_BAR);
            let mut x = self.bars_left;
            for segment in &row.bar {
                let width = length * segment.ns / ns_of(row).max(1.0);
                self.bar(x, width, segment.colour);
                x += width;
            }
            self.figures(&row.figures, style);
        }
    }

    fn figures(&mut self, figures: &[impl AsRef<str>], style: &str) {
        for (figure, x) in figures.iter().zip(&self.columns) {
            self.shapes.extend(text(
                *x,
                self.y,
                &format!("text-anchor='end' {style}"),
                figure.as_ref(),
            ));
        }
    }

    fn text(&mut self, x: f64, style: &str, content: &str) {
        self.width = self.width.max(x + width_of(content));
        self.shapes.extend(text(x, self.y, style, content));
    }

    fn bar(&mut self, x: f64, width: f64, colour: usize) {
        let (top, colour) = (self.y + 2.0 - BAR_HEIGHT, COLOURS[colour % COLOURS.len()]);
        self.shapes.push(format!(
            "<rect x='{x:.1}' y='{top}' width='{width:.1}' height='{BAR_HEIGHT}' fill='{colour}'/>"
        ));
    }
}

fn text(x: f64, y: f64, style: &str, content: &str) -> Option<String> {
    if content.is_empty() {
        return None;
    }
    Some(format!("<text x='{x:.1}' y='{y}' {style}>{}</text>", escaped(content)))
}

fn width_of(text: &str) -> f64 {
    let capitals = text.chars().filter(|c| c.is_uppercase()).count();
    LETTER_WIDTH * (console::measure_text_width(&one_line(text)) as f64 + 0.3 * capitals as f64)
}

fn escaped(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "")
}

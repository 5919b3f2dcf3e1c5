//! Renders a chart as SVG, from top to bottom. Each row has a label, a plot, and columns of
//! figures.

use super::{Chart, DataPoint, Row, Scale, Section};
use crate::base::text::one_line;
use crate::race::SHORTEST_READING_NS;

/// Mid tones on a transparent background are legible in both light and dark themes.
pub const TEXT_COLOUR: &str = "#778089";
const COLOURS: [&str; 6] = ["#2f81f7", "#d9730d", "#2da44e", "#a371f7", "#db61a2", "#1b9aaa"];
/// A shape for each colour, as a path from its centre, for readers who cannot tell colours apart.
const MARKERS: [&str; 4] = [
    "m-4.5,0a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0z",
    "m-4,-4h8v8h-8z",
    "m0,-5l5,9h-10z",
    "m0,-5.5l5.5,5.5l-5.5,5.5l-5.5,-5.5z",
];

const MARGIN: f64 = 8.0;
const GUTTER: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;
const BAR_HEIGHT: f64 = 12.0;
const PLOT_WIDTH: f64 = 300.0;
/// Keeps the shortest bar visible.
const MIN_BAR_WIDTH: f64 = 1.5;
/// The reader's font is unknown, so this slightly exceeds the average character of a wide font.
const CHAR_WIDTH: f64 = 7.0;
const BOLD: &str = "font-weight='bold'";

struct Canvas {
    shapes: Vec<String>,
    /// The baseline of the current line.
    y: f64,
    width: f64,
    bars_left: f64,
    /// One for each column of figures.
    right_edges: Vec<f64>,
}

impl Chart {
    pub fn svg(&self) -> String {
        let mut canvas = Canvas::for_sections(&self.sections);
        canvas.text(MARGIN, "font-size='15' font-weight='bold'", &self.title);
        canvas.width = canvas.width.max(MARGIN + 1.4 * width_of(&self.title));
        if !self.legend.is_empty() {
            canvas.legend(&self.legend, self.sections[0].scale);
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
        let (title, shapes) = (escape_xml(&self.title), canvas.shapes.join("\n"));
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='Helvetica, Arial, sans-serif' \
             font-size='12' fill='{TEXT_COLOUR}' role='img'>\n\
             <title>{title}</title>\n{shapes}\n</svg>\n"
        )
    }
}

impl Canvas {
    /// Makes room for the longest label, and for the widest figure of each column.
    fn for_sections(sections: &[Section]) -> Self {
        let mut label_width = 0f64;
        let mut widths: Vec<f64> = Vec::new();
        for section in sections {
            for row in section.rows.iter().filter(|row| !row.figures.is_empty()) {
                label_width = label_width.max(width_of(&row.label));
                widths.resize(widths.len().max(row.figures.len()), 0.0);
                for (index, figure) in row.figures.iter().enumerate() {
                    let heading = section.column_headings.get(index).map_or("", String::as_str);
                    widths[index] = widths[index].max(width_of(figure)).max(width_of(heading));
                }
            }
        }
        let bars_left = MARGIN + label_width + GUTTER;
        let mut width = bars_left + PLOT_WIDTH + MARGIN;
        let mut right_edges = Vec::new();
        for column in widths {
            width += GUTTER + column;
            right_edges.push(width);
        }
        Self { shapes: Vec::new(), y: MARGIN + 14.0, width, bars_left, right_edges }
    }

    fn legend(&mut self, names: &[String], scale: Scale) {
        self.y += LINE_HEIGHT + 4.0;
        let mut x = MARGIN;
        for (colour, name) in names.iter().enumerate() {
            match scale {
                Scale::Linear => self.bar(x, BAR_HEIGHT, colour),
                Scale::Logarithmic => self.marker(x + BAR_HEIGHT / 2.0, colour),
            }
            self.text(x + BAR_HEIGHT + 5.0, "", name);
            x += BAR_HEIGHT + GUTTER + width_of(name);
        }
    }

    fn section(&mut self, Section { heading, column_headings, rows, scale }: &Section) {
        self.y += MARGIN;
        if !heading.is_empty() {
            self.y += LINE_HEIGHT;
            self.text(MARGIN, BOLD, heading);
        }
        if !column_headings.is_empty() || *scale == Scale::Logarithmic {
            self.y += LINE_HEIGHT;
            for (index, column) in column_headings.iter().enumerate() {
                self.figure(index, column, "font-style='italic'");
            }
        }
        let axis = LogAxis::covering(rows);
        if *scale == Scale::Logarithmic {
            self.grid(&axis, rows.iter().rposition(|row| !row.is_bold).map_or(0, |last| last + 1));
        }
        let longest_ns = rows.iter().map(Row::sum_ns).fold(1.0, f64::max);
        for row in rows {
            self.y += LINE_HEIGHT;
            self.text(MARGIN, if row.is_bold { BOLD } else { "" }, &row.label);
            let length = (PLOT_WIDTH * row.sum_ns() / longest_ns).max(MIN_BAR_WIDTH);
            let mut x = self.bars_left;
            for &DataPoint { colour, ns } in &row.times {
                if *scale == Scale::Logarithmic {
                    self.marker(self.bars_left + axis.offset(ns), colour);
                } else {
                    let width = length * ns / row.sum_ns().max(1.0);
                    self.bar(x, width, colour);
                    x += width;
                }
            }
            for (index, figure) in row.figures.iter().enumerate() {
                let is_bold = row.is_bold || row.bold_figure == Some(index);
                self.figure(index, figure, if is_bold { BOLD } else { "" });
            }
        }
    }

    /// Draws a labelled line at each power of ten, and a faint one along each of the next rows.
    fn grid(&mut self, axis: &LogAxis, row_count: usize) {
        let (left, top, height) = (self.bars_left, self.y + 5.0, LINE_HEIGHT * row_count as f64);
        let mut path = String::new();
        for power in axis.low..=axis.high {
            let x = left + axis.offset(10f64.powi(power));
            let unit = ["ns", "µs", "ms", "s"][(power / 3).min(3) as usize];
            let label = format!("{} {unit}", 10f64.powi(power - 3 * (power / 3).min(3)));
            self.shapes.extend(text_element(
                x,
                self.y,
                "font-size='10' text-anchor='middle'",
                &label,
            ));
            path += &format!("M{x:.1},{top}v{height}");
        }
        for row in 0..row_count {
            path += &format!("M{left:.1},{}h{PLOT_WIDTH}", top + LINE_HEIGHT * (row as f64 + 0.5));
        }
        self.shapes
            .push(format!("<path d='{path}' stroke='{TEXT_COLOUR}' stroke-opacity='0.25'/>"));
    }

    fn marker(&mut self, x: f64, colour: usize) {
        let (shape, fill) = (MARKERS[colour % MARKERS.len()], COLOURS[colour % COLOURS.len()]);
        let y = self.y - 4.0;
        self.shapes
            .push(format!("<path d='M{x:.1},{y}{shape}' fill='{fill}' fill-opacity='0.85'/>"));
    }

    fn figure(&mut self, column: usize, figure: &str, style: &str) {
        let style = format!("text-anchor='end' {style}");
        let Some(&x) = self.right_edges.get(column) else { return };
        self.shapes.extend(text_element(x, self.y, &style, figure));
    }

    fn text(&mut self, x: f64, style: &str, content: &str) {
        self.width = self.width.max(x + width_of(content));
        self.shapes.extend(text_element(x, self.y, style, content));
    }

    fn bar(&mut self, x: f64, width: f64, colour: usize) {
        let (top, colour) = (self.y + 2.0 - BAR_HEIGHT, COLOURS[colour % COLOURS.len()]);
        self.shapes.push(format!(
            "<rect x='{x:.1}' y='{top}' width='{width:.1}' height='{BAR_HEIGHT}' fill='{colour}'/>"
        ));
    }
}

/// The powers of ten, in nanoseconds, at the two ends of a logarithmic axis.
struct LogAxis {
    low: i32,
    high: i32,
}

impl LogAxis {
    fn covering(rows: &[Row]) -> Self {
        let times = rows.iter().flat_map(|row| &row.times);
        let powers = times.map(|time| time.ns.max(SHORTEST_READING_NS).log10());
        let low = powers.clone().reduce(f64::min).unwrap_or(3.0).floor() as i32;
        Self { low, high: (powers.fold(0.0, f64::max).ceil() as i32).max(low + 1) }
    }

    fn offset(&self, ns: f64) -> f64 {
        let decades = ns.max(SHORTEST_READING_NS).log10() - f64::from(self.low);
        PLOT_WIDTH * decades / f64::from(self.high - self.low)
    }
}

fn text_element(x: f64, y: f64, style: &str, content: &str) -> Option<String> {
    if content.is_empty() {
        return None;
    }
    Some(format!("<text x='{x:.1}' y='{y}' {style}>{}</text>", escape_xml(content)))
}

fn width_of(text: &str) -> f64 {
    let capitals = text.chars().filter(|c| c.is_uppercase()).count();
    CHAR_WIDTH * (console::measure_text_width(&one_line(text)) as f64 + 0.3 * capitals as f64)
}

pub fn escape_xml(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "")
}

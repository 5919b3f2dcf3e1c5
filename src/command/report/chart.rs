//! An SVG chart of times. They are dots, because on a log scale a bar's length means nothing.

use super::cells;
use super::figures::time;
use crate::base::text::one_line;
use crate::race::results::{DayRace, Figures};
use crate::race::scores::{Score, scores};
use crate::race::side::Side;

/// Mid tones on no background, which read on a light page and on a dark one.
const INK: &str = "#7a828e";
const COLOURS: [&str; 6] = ["#2f81f7", "#d9730d", "#2da44e", "#a371f7", "#db61a2", "#1b9aaa"];

const PLOT_LEFT: f64 = 240.0;
const PLOT_RIGHT: f64 = 676.0;
const FIGURE_WIDTH: f64 = 64.0;
const PLOT_TOP: f64 = 58.0;
const ROW_HEIGHT: f64 = 21.0;
const LABEL_COLUMNS: usize = 32;

pub struct Chart {
    title: String,
    series: Vec<String>,
    /// Each row's figures are written out for this many of the series.
    written_series: usize,
    rows: Vec<Row>,
}

enum Row {
    Heading(String),
    /// A label, and a time for each series that has one.
    Times(String, Vec<Option<f64>>),
}

/// The horizontal axis, which runs from one power of ten to another.
struct Axis {
    lowest_power: i32,
    highest_power: i32,
}

impl Chart {
    pub fn of_race(day: &DayRace) -> Self {
        let mut rows = Vec::new();
        for race in &day.races {
            let parsing = if race.includes_parse() { "with parsing" } else { "without parsing" };
            rows.push(Row::Heading(format!("{}, {parsing}", cells::parts(race.parts))));
            let mut processes = Vec::new();
            for standing in &race.standings {
                let (entry, Some(figures)) = (&standing.entry, standing.figures()) else {
                    continue;
                };
                if !entry.side.is_command() {
                    rows.push(Row::Times(
                        entry.name.clone(),
                        vec![Some(figures.first_ns), figures.hot_ns],
                    ));
                }
                if figures.process_ns.is_some() {
                    processes.push(Row::Times(entry.name.clone(), vec![figures.process_ns]));
                }
            }
            if !processes.is_empty() {
                rows.push(Row::Heading(format!(
                    "{}, as whole processes",
                    cells::parts(race.parts)
                )));
                rows.extend(processes);
            }
        }
        let title = cells::titled(&day.id, day.title.as_deref());
        let series = ["first call", "hot"].map(String::from).into();
        Self { title, series, written_series: 1, rows }
    }

    pub fn of_days(days: &[DayRace]) -> Self {
        let scores = scores(days);
        if scores.len() > 1 {
            return Self::of_sides(days, &scores);
        }
        let mut rows = Vec::new();
        for day in days {
            let [parse, first, second, total] = day.timings().columns();
            if total.is_some() {
                let label = cells::titled(&day.id, day.title.as_deref());
                rows.push(Row::Times(label, vec![total, parse, first, second]));
            }
        }
        let series = ["total", "parse", "part 1", "part 2"].map(String::from).into();
        Self { title: "Time to solve".to_owned(), series, written_series: 1, rows }
    }

    /// Each clock has a section of its own, if two sides or more have times by it.
    fn of_sides(days: &[DayRace], scores: &[Score]) -> Self {
        let mut rows = Vec::new();
        if scores.iter().filter(|score| !score.side.is_command()).count() > 1 {
            rows.push(Row::Heading("First calls, with parsing".to_owned()));
            rows.extend(rows_of_sides(days, scores, |side, figures| {
                if side.is_command() { None } else { Some(figures.first_ns) }
            }));
        }
        if scores.iter().any(|score| score.side.is_command()) {
            rows.push(Row::Heading("Whole processes".to_owned()));
            rows.extend(rows_of_sides(days, scores, |_, figures| figures.process_ns));
        }
        let mut series = Vec::new();
        for Score { side, won, .. } in scores {
            series.push(format!("{}, won {won}", cut(&side.heading())));
        }
        Self { title: "Time to solve".to_owned(), written_series: series.len(), series, rows }
    }

    pub fn svg(&self) -> String {
        let axis = Axis::around(&self.rows);
        let bottom = PLOT_TOP + ROW_HEIGHT * self.rows.len() as f64;
        let mut shapes = vec![text(8.0, 20.0, "font-size='15' font-weight='bold'", &self.title)];
        let mut x = 26.0;
        for (series, name) in self.series.iter().enumerate() {
            shapes.extend([mark(series, x, 41.0), text(x + 11.0, 45.0, "", name)]);
            x += f64::max(96.0, 32.0 + 7.0 * name.chars().count() as f64);
        }
        shapes.extend(axis.shapes(bottom));
        for (index, row) in self.rows.iter().enumerate() {
            let y = PLOT_TOP + ROW_HEIGHT * (index as f64 + 0.5);
            shapes.extend(row.shapes(&axis, y, self.written_series));
        }

        let width = x.max(PLOT_RIGHT + 20.0 + FIGURE_WIDTH * self.written_series as f64);
        let height = bottom + 28.0;
        let (title, shapes) = (escaped(&self.title), shapes.join("\n"));
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='12' fill='{INK}' \
             role='img'>\n<title>{title}</title>\n{shapes}\n</svg>\n"
        )
    }
}

fn rows_of_sides(
    days: &[DayRace],
    scores: &[Score],
    time_in: fn(&Side, &Figures) -> Option<f64>,
) -> Vec<Row> {
    let mut rows = Vec::new();
    for day in days {
        let Some(race) = day.deciding_race() else { continue };
        let time_of =
            |Score { side, .. }: &Score| time_in(side, race.standing_of(side)?.figures()?);
        let times: Vec<_> = scores.iter().map(time_of).collect();
        if times.iter().any(Option::is_some) {
            rows.push(Row::Times(cells::titled(&day.id, day.title.as_deref()), times));
        }
    }
    rows
}

impl Row {
    fn shapes(&self, axis: &Axis, y: f64, written_series: usize) -> Vec<String> {
        let baseline = y + 4.0;
        let (label, times) = match self {
            Self::Heading(label) => {
                return vec![text(8.0, baseline, "font-weight='bold'", &cut(label))];
            }
            Self::Times(label, times) => (label, times),
        };
        let mut shapes = vec![
            text(20.0, baseline, "", &cut(label)),
            line((PLOT_LEFT, y), (PLOT_RIGHT, y), 0.15),
        ];
        for (series, ns) in times.iter().enumerate() {
            if let Some(ns) = *ns {
                shapes.push(mark(series, axis.x_of(ns), y));
            }
        }
        for (series, ns) in times.iter().enumerate().take(written_series) {
            let x = PLOT_RIGHT + 12.0 + FIGURE_WIDTH * (series + 1) as f64;
            let colour = if written_series > 1 { COLOURS[series % COLOURS.len()] } else { INK };
            let attributes = format!("text-anchor='end' fill='{colour}'");
            shapes.extend(ns.map(|ns| text(x, baseline, &attributes, &time(ns))));
        }
        shapes
    }
}

impl Axis {
    fn around(rows: &[Row]) -> Self {
        let mut powers = Vec::new();
        for row in rows {
            if let Row::Times(_, times) = row {
                powers.extend(times.iter().flatten().map(|ns| ns.max(1.0).log10()));
            }
        }
        let lowest = powers.iter().copied().reduce(f64::min).unwrap_or(0.0).floor();
        let highest = powers.into_iter().fold(lowest + 1.0, f64::max).ceil();
        Self { lowest_power: lowest as i32, highest_power: highest as i32 }
    }

    fn x_of(&self, ns: f64) -> f64 {
        let from_left = ns.max(1.0).log10() - f64::from(self.lowest_power);
        let share = from_left / f64::from(self.highest_power - self.lowest_power);
        PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT)
    }

    /// A line and a label for each power of ten.
    fn shapes(&self, bottom: f64) -> Vec<String> {
        let mut shapes = Vec::new();
        for power in self.lowest_power..=self.highest_power {
            let ns = 10f64.powi(power);
            let x = self.x_of(ns);
            let label = time(ns).replace(".00", "").replace(".0", "");
            shapes.push(line((x, PLOT_TOP), (x, bottom), 0.35));
            shapes.push(text(x, bottom + 17.0, "text-anchor='middle'", &label));
        }
        shapes
    }
}

fn cut(label: &str) -> String {
    console::truncate_str(&one_line(label), LABEL_COLUMNS, "…").into_owned()
}

fn escaped(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "")
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' {attributes}>{}</text>", escaped(content))
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), opacity: f64) -> String {
    format!(
        "<path d='M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}' stroke='{INK}' stroke-opacity='{opacity}'/>"
    )
}

/// Each series has a shape as well as a colour.
fn mark(series: usize, x: f64, y: f64) -> String {
    let outlines = [
        "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
        "m0-5l5 5-5 5-5-5z",
        "m-3.5-3.5h7v7h-7z",
        "m0-4.5l4.5 8h-9z",
    ];
    let (outline, colour) = (outlines[series % outlines.len()], COLOURS[series % COLOURS.len()]);
    format!("<path d='M{x:.1} {y:.1}{outline}' fill='{colour}'/>")
}

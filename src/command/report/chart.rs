//! An SVG chart of times. They are dots, because on a log scale a bar's length means nothing.

use super::figures::time;
use super::race;
use super::year::columns;
use crate::base::text::one_line;
use crate::race::results::DayRace;

/// Mid tones on no background, which read on a light page and on a dark one.
const INK: &str = "#7a828e";
const COLOURS: [&str; 4] = ["#2f81f7", "#d9730d", "#2da44e", "#a371f7"];

const WIDTH: f64 = 760.0;
const PLOT_LEFT: f64 = 240.0;
const PLOT_RIGHT: f64 = WIDTH - 84.0;
const PLOT_TOP: f64 = 58.0;
const ROW_HEIGHT: f64 = 21.0;
const LABEL_COLUMNS: usize = 32;

pub struct Chart {
    title: String,
    /// The first is the one that each row's figure is written for.
    series: &'static [&'static str],
    /// A label and a time for each series. A row with no times is a heading.
    rows: Vec<(String, Vec<Option<f64>>)>,
}

impl Chart {
    pub fn of_race(day: &DayRace) -> Self {
        let mut rows = Vec::new();
        for race in &day.races {
            let parsing = if race.includes_parse() { "with parsing" } else { "without parsing" };
            rows.push((format!("{}, {parsing}", race::name(race)), Vec::new()));
            rows.extend(race.standings.iter().filter_map(|standing| {
                let figures = standing.figures()?;
                Some((standing.entry.name.clone(), vec![Some(figures.first_ns), figures.hot_ns]))
            }));
        }
        let title = format!("{}: {}", day.id, day.title.as_deref().unwrap_or_default());
        Self { title, series: &["first call", "hot"], rows }
    }

    pub fn of_days(days: &[DayRace]) -> Self {
        let row = |day: &DayRace| {
            let [parse, first, second, total] = columns(&day.timings());
            let label = format!("{}: {}", day.id, day.title.as_deref().unwrap_or_default());
            total.map(|_| (label, vec![total, parse, first, second]))
        };
        let (title, series) = ("Time to solve".to_owned(), &["total", "parse", "part 1", "part 2"]);
        Self { title, series, rows: days.iter().filter_map(row).collect() }
    }

    pub fn svg(&self) -> String {
        let decades = || {
            self.rows.iter().flat_map(|(_, times)| times).flatten().map(|ns| ns.max(1.0).log10())
        };
        let lowest = decades().reduce(f64::min).unwrap_or(0.0).floor();
        let highest = decades().fold(lowest + 1.0, f64::max).ceil();
        let x_of = |ns: f64| {
            PLOT_LEFT
                + (PLOT_RIGHT - PLOT_LEFT) * (ns.max(1.0).log10() - lowest) / (highest - lowest)
        };
        let bottom = PLOT_TOP + ROW_HEIGHT * self.rows.len() as f64;

        let mut shapes = vec![text(8.0, 20.0, "font-size='15' font-weight='bold'", &self.title)];
        for (series, name) in self.series.iter().enumerate() {
            let x = PLOT_LEFT + 96.0 * series as f64;
            shapes.extend([mark(series, x, 41.0), text(x + 11.0, 45.0, "", name)]);
        }
        for decade in lowest as i32..=highest as i32 {
            let x = x_of(10f64.powi(decade));
            let label = time(10f64.powi(decade)).replace(".00", "").replace(".0", "");
            shapes.extend([
                line((x, PLOT_TOP), (x, bottom), 0.35),
                text(x, bottom + 17.0, "text-anchor='middle'", &label),
            ]);
        }
        for (index, (label, times)) in self.rows.iter().enumerate() {
            let y = PLOT_TOP + ROW_HEIGHT * (index as f64 + 0.5);
            let label = console::truncate_str(&one_line(label), LABEL_COLUMNS, "…").into_owned();
            let Some(Some(leading)) = times.first() else {
                shapes.push(text(8.0, y + 4.0, "font-weight='bold'", &label));
                continue;
            };
            shapes.extend([
                text(20.0, y + 4.0, "", &label),
                line((PLOT_LEFT, y), (PLOT_RIGHT, y), 0.15),
            ]);
            shapes.extend(
                times
                    .iter()
                    .enumerate()
                    .filter_map(|(series, ns)| Some(mark(series, x_of((*ns)?), y))),
            );
            shapes.push(text(WIDTH - 8.0, y + 4.0, "text-anchor='end'", &time(*leading)));
        }
        let height = bottom + 28.0;
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
             viewBox='0 0 {WIDTH} {height}' \
             font-family='sans-serif' font-size='12' fill='{INK}' role='img'>\n<title>{}</title>\n{}\n</svg>\n",
            escaped(&self.title),
            shapes.join("\n"),
        )
    }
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
    format!("<path d='M{x:.1} {y:.1}{}' fill='{}'/>", outlines[series], COLOURS[series])
}

//! Turns race results into a chart's rows and labels, which `svg.rs` draws.

mod svg;

pub(super) use svg::{TEXT_COLOUR, escape_xml};

use super::figures::{reading, relation};
use super::race::{Marks, cell_text, shared_days_text, total_text};
use super::{cells, history};
use crate::puzzle::PuzzleId;
use crate::race::SHORTEST_READING_NS;
use crate::race::results::{Breakdown, Span};
use crate::race::scoreboard::{Cell, DayScore, Scoreboard};
use crate::race::stats::Gap;
use crate::store::times::{History, prune_versions};

/// More rows than this would be hard to read at a glance.
const MAX_VERSIONS: usize = 20;
/// If the times span more than this factor, bars would hide the short ones.
const MAX_LINEAR_RANGE: f64 = 30.0;
const PHASES: [&str; 3] = ["parse", "part 1", "part 2"];

#[derive(Default)]
pub struct Chart {
    title: String,
    legend: Vec<String>,
    sections: Vec<Section>,
    footnotes: Vec<String>,
}

struct Section {
    heading: String,
    column_headings: Vec<String>,
    rows: Vec<Row>,
    scale: Scale,
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    /// A row's times are the segments of one bar.
    Linear,
    /// Each time is a marker on a logarithmic axis.
    Logarithmic,
}

#[derive(Default)]
struct Row {
    label: String,
    times: Vec<DataPoint>,
    /// The text in the columns to the right of the plot.
    figures: Vec<String>,
    bold_figure: Option<usize>,
    is_bold: bool,
}

struct DataPoint {
    colour: usize,
    ns: f64,
}

impl Chart {
    pub fn of_day(day: &DayScore) -> Self {
        let mut rows = Vec::new();
        for (place, result) in day.rows.iter().enumerate() {
            let mut row = Row { label: result.entrant.label.clone(), ..Row::default() };
            if let Some(ranked) = result.ranked {
                row.times.push(DataPoint { colour: 0, ns: ranked.first_ns });
                let mark = Marks::of([ranked]).symbols();
                row.figures.push(reading(ranked.first_ns) + mark);
                if place > 0 && ranked.ratio.gap == Gap::Slower {
                    row.figures.push(relation(ranked.ratio.estimate));
                }
            } else {
                row.figures.push(cell_text(result.fault.map_or(Cell::OnePart, Cell::Fault)));
            }
            rows.push(row);
        }
        let title = title_of(day);
        let mut chart =
            Self { title, sections: vec![Section::with_auto_scale(rows)], ..Self::default() };
        if day.deciding.is_some_and(|race| race.span == Span::WithoutParsing) {
            chart.footnotes.push("Parsing is not included.".to_owned());
        }
        if let Some(footnote) = Marks::of(day.rows.iter().filter_map(|row| row.ranked)).footnote() {
            chart.footnotes.push(footnote.to_owned());
        }
        chart
    }

    /// One row for each day. `author` is the user's name.
    pub fn of_days(board: &Scoreboard, author: Option<String>) -> Self {
        if board.has_opponents() {
            return Self::of_sides(board, author);
        }
        let row_of = |label, breakdown: Breakdown| {
            let figures = breakdown.columns().map(|ns| ns.map(reading).unwrap_or_default());
            Row { label, figures: figures.into(), ..Row::default() }
        };
        let mut rows = Vec::new();
        for day in &board.days {
            let Some(own) = day.own else { continue };
            let mut row = row_of(title_of(day), own.breakdown);
            for (colour, ns) in own.breakdown.phases.into_iter().enumerate() {
                row.times.extend(ns.map(|ns| DataPoint { colour, ns }));
            }
            rows.push(row);
        }
        let mut section = Section::with_auto_scale(rows);
        section.column_headings =
            PHASES.iter().chain(&["total"]).map(|&name| name.to_owned()).collect();
        if let Some(total) = board.own_total {
            section.rows.push(Row { is_bold: true, ..row_of("Total".to_owned(), total) });
        }
        let legend =
            if section.scale == Scale::Linear { &section.column_headings[..3] } else { &[] };
        let (title, legend) = ("Time to solve".to_owned(), legend.to_vec());
        Self { title, legend, sections: vec![section], footnotes: Vec::new() }
    }

    fn of_sides(board: &Scoreboard, author: Option<String>) -> Self {
        let mut names: Vec<_> = board.sides.iter().map(|score| score.side.heading()).collect();
        if let Some(author) = author {
            names[0] = author;
        }
        let mut rows = Vec::new();
        for day in &board.days {
            let mut row = Row { label: title_of(day), ..Row::default() };
            for (colour, &cell) in day.cells.iter().enumerate() {
                row.times
                    .extend(cell.time().map(|time| DataPoint { colour, ns: time.breakdown.total }));
                row.figures.push(cell_text(cell));
            }
            row.bold_figure = board.sides.iter().position(|score| day.winner == Some(&score.side));
            rows.push(row);
        }
        let figures = board.sides.iter().map(|score| score.won.to_string()).collect();
        rows.push(Row { label: "Days won".to_owned(), figures, is_bold: true, ..Row::default() });
        if board.shared_days > 0 {
            let label = format!("Total {}", shared_days_text(board));
            let figures = board.sides.iter().map(total_text).collect();
            rows.push(Row { label, figures, is_bold: true, ..Row::default() });
        }

        let mut footnotes = Vec::new();
        if let Some(footnote) = Marks::of_sides(&board.sides).footnote() {
            footnotes.push(footnote.to_owned());
        }
        let (heading, column_headings) = (String::new(), names.clone());
        let sections = vec![Section { heading, column_headings, rows, scale: Scale::Logarithmic }];
        Self { title: "Time to solve".to_owned(), legend: names, sections, footnotes }
    }

    pub fn of_history(id: &PuzzleId, history: &History) -> Self {
        let mut chart =
            Self { title: cells::day_heading(id, Some(&history.title)), ..Self::default() };
        for mut group in history::groups(&history.versions) {
            let summary = group.summary().map(|text| console::strip_ansi_codes(&text).into_owned());
            prune_versions(&mut group.versions, MAX_VERSIONS);
            let mut rows = Vec::new();
            for version in &group.versions {
                let label = match &version.commit {
                    Some(commit) => commit.subject.clone(),
                    None => history::date_of(version),
                };
                let (times, figures) =
                    (vec![DataPoint { colour: 0, ns: version.ns() }], vec![reading(version.ns())]);
                rows.push(Row { label, times, figures, ..Row::default() });
            }
            rows.extend(summary.map(|label| Row { label, is_bold: true, ..Row::default() }));
            chart
                .sections
                .push(Section { heading: group.heading, ..Section::with_auto_scale(rows) });
        }
        if let Some(newest) = history.versions.last() {
            chart = chart.timed_on(&newest.conditions.machine, &newest.compiler);
        }
        chart
    }

    pub fn timed_on(mut self, machine: &str, compiler: &str) -> Self {
        self.footnotes.push(format!("Timed on {machine}, with {compiler}."));
        self
    }
}

fn title_of(day: &DayScore) -> String {
    cells::day_heading(&day.results.id, day.results.title.as_deref())
}

impl Section {
    /// Draws bars, or one marker for each row's sum if the sums are too far apart for bars.
    fn with_auto_scale(mut rows: Vec<Row>) -> Self {
        let sums = rows.iter().filter(|row| !row.times.is_empty()).map(Row::sum_ns);
        let shortest = sums.clone().fold(f64::INFINITY, f64::min).max(SHORTEST_READING_NS);
        let mut scale = Scale::Linear;
        if sums.fold(0.0, f64::max) > MAX_LINEAR_RANGE * shortest {
            scale = Scale::Logarithmic;
            for row in rows.iter_mut().filter(|row| !row.times.is_empty()) {
                row.times = vec![DataPoint { colour: 0, ns: row.sum_ns() }];
            }
        }
        Self { heading: String::new(), column_headings: Vec::new(), rows, scale }
    }
}

impl Row {
    fn sum_ns(&self) -> f64 {
        self.times.iter().map(|time| time.ns).sum()
    }
}

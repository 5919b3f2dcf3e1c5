//! What the bar charts show. Each section has a linear scale of its own, and every figure is written.

mod svg;

use super::figures::{reading, relation, sum, time};
use super::race_table::totals;
use super::{cells, history};
use crate::base::text::counted;
use crate::puzzle::PuzzleId;
use crate::race::results::{Basis, DayRace, Figures, Race};
use crate::race::scores::{Score, scores};
use crate::race::side::Side;
use crate::race::stats::Gap;
use crate::store::times::{History, thin_out};

/// More bars than this would not be taken in at a glance.
const MOST_VERSIONS: usize = 20;

#[derive(Default)]
pub struct Chart {
    title: String,
    /// What each colour stands for.
    legend: Vec<String>,
    sections: Vec<Section>,
    footnotes: Vec<String>,
}

#[derive(Default)]
struct Section {
    heading: String,
    /// The headings of the rows' figures.
    columns: Vec<&'static str>,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Row {
    label: String,
    bar: Vec<Segment>,
    figures: Vec<String>,
    is_bold: bool,
}

struct Segment {
    colour: usize,
    ns: f64,
}

impl Chart {
    pub fn of_race(day: &DayRace) -> Self {
        let mut sections = Vec::new();
        for race in &day.races {
            sections.extend([calls_in(race), processes_in(race)]);
        }
        sections.retain(|section| !section.rows.is_empty());
        Self { title: cells::titled(&day.id, day.title.as_deref()), sections, ..Self::default() }
    }

    pub fn of_days(days: &[DayRace]) -> Self {
        let scores = scores(days);
        if scores.len() > 1 {
            return Self::of_sides(days, &scores);
        }
        let mut rows = Vec::new();
        for day in days.iter().filter(|day| day.timings().total.is_some()) {
            let times = day.timings().columns();
            let mut row = Row::of_times(cells::titled(&day.id, day.title.as_deref()), &times);
            for (colour, ns) in times[..3].iter().enumerate() {
                row.bar.extend(ns.map(|ns| Segment { colour, ns }));
            }
            rows.push(row);
        }
        rows.push(Row { is_bold: true, ..Row::of_times("Total".to_owned(), &totals(days)) });
        let columns = vec!["parse", "part 1", "part 2", "total"];
        Self {
            title: "Time to solve".to_owned(),
            legend: columns[..3].iter().map(|&name| name.to_owned()).collect(),
            sections: vec![Section { columns, rows, ..Section::default() }],
            ..Self::default()
        }
    }

    /// Each clock has sections of its own, if two sides or more have times by it.
    fn of_sides(days: &[DayRace], scores: &[Score]) -> Self {
        let mut sections = Vec::new();
        if scores.iter().filter(|score| !score.side.is_command()).count() > 1 {
            sections.extend(by_clock(
                "First calls, with parsing",
                days,
                scores,
                |side, figures| {
                    if side.is_command() { None } else { Some(figures.first_ns) }
                },
            ));
        }
        if scores.iter().any(|score| score.side.is_command()) {
            sections.extend(by_clock("Whole processes", days, scores, |_, it| it.process_ns));
        }
        let mut legend = Vec::new();
        for Score { side, won, .. } in scores {
            legend.push(format!("{}, won {won}", side.heading()));
        }
        let footnotes = vec!["Each day has a scale of its own.".to_owned()];
        Self { title: "Time to solve".to_owned(), legend, sections, footnotes }
    }

    pub fn of_history(id: &PuzzleId, history: &History) -> Self {
        let mut chart = Self { title: cells::titled(id, Some(&history.title)), ..Self::default() };
        for mut group in history::groups(&history.versions) {
            let summary = group.summary().map(|it| console::strip_ansi_codes(&it).into_owned());
            thin_out(&mut group.versions, MOST_VERSIONS);
            let mut rows = Vec::new();
            for version in &group.versions {
                let label = match &version.commit {
                    Some(commit) => commit.subject.clone(),
                    None => history::date_of(version),
                };
                rows.push(Row::of_one_time(label, 0, version.ns()));
            }
            rows.extend(summary.map(|label| Row { label, is_bold: true, ..Row::default() }));
            chart.sections.push(Section { heading: group.heading, rows, ..Section::default() });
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

impl Row {
    fn of_times(label: String, times: &[Option<f64>]) -> Self {
        let figures = times.iter().map(|ns| ns.map(reading).unwrap_or_default()).collect();
        Self { label, figures, ..Self::default() }
    }

    fn of_one_time(label: String, colour: usize, ns: f64) -> Self {
        Self { bar: vec![Segment { colour, ns }], ..Self::of_times(label, &[Some(ns)]) }
    }
}

fn calls_in(race: &Race) -> Section {
    let mut rows = Vec::new();
    for standing in race.standings.iter().filter(|it| !it.entry.side.is_command()) {
        let Some(figures) = standing.figures() else { continue };
        let mut row = Row::of_one_time(standing.entry.name.clone(), 0, figures.first_ns);
        row.figures.push(figures.hot_ns.map(time).unwrap_or_default());
        row.figures.push(if figures.basis == Basis::Process {
            String::new()
        } else {
            gap(figures)
        });
        rows.push(row);
    }
    let parsing = if race.includes_parse() { "with parsing" } else { "without parsing" };
    let heading = format!("{}, {parsing}", cells::parts(race.parts));
    Section { heading, columns: vec!["first call", "hot"], rows }
}

fn processes_in(race: &Race) -> Section {
    let mut rows = Vec::new();
    for (name, figures) in race.ranked() {
        let Some(ns) = figures.process_ns else { continue };
        let mut row = Row::of_one_time(name.to_owned(), 1, ns);
        if figures.basis == Basis::Process {
            row.figures.extend([String::new(), gap(figures)]);
        }
        rows.push(row);
    }
    let heading = format!("{}, as whole processes", cells::parts(race.parts));
    Section { heading, columns: vec!["process"], rows }
}

fn gap(figures: &Figures) -> String {
    if figures.ratio.gap == Gap::Slower { relation(figures.ratio.middle) } else { String::new() }
}

/// A heading, a section for each day, and one for the total of the days that all sides have.
fn by_clock(
    heading: &str,
    days: &[DayRace],
    scores: &[Score],
    time_in: fn(&Side, &Figures) -> Option<f64>,
) -> Vec<Section> {
    let time_of = |day: &DayRace, side: &Side| {
        time_in(side, day.deciding_race()?.standing_of(side)?.figures()?)
    };
    let mut sections = vec![Section { heading: heading.to_owned(), ..Section::default() }];
    for day in days {
        let label = cells::titled(&day.id, day.title.as_deref());
        sections.extend(side_by_side(label, scores, &|side| time_of(day, side)));
    }

    let mut shared = Vec::from_iter(days);
    for Score { side, .. } in scores {
        if days.iter().any(|day| time_of(day, side).is_some()) {
            shared.retain(|day| time_of(day, side).is_some());
        }
    }
    let label = format!("Total of {} that all have", counted(shared.len(), "day"));
    let total_of = |side: &Side| sum(shared.iter().map(|day| time_of(day, side)));
    if let Some(mut total) = side_by_side(label, scores, &total_of) {
        for row in &mut total.rows {
            row.is_bold = true;
        }
        sections.push(total);
    }
    sections
}

/// `None` if no side has a time.
fn side_by_side(
    label: String,
    scores: &[Score],
    time_of: &dyn Fn(&Side) -> Option<f64>,
) -> Option<Section> {
    let mut rows = Vec::new();
    for (colour, Score { side, .. }) in scores.iter().enumerate() {
        if let Some(ns) = time_of(side) {
            let mut row = Row::of_one_time(String::new(), colour, ns);
            row.figures.push(side.heading());
            rows.push(row);
        }
    }
    rows.first_mut()?.label = label;
    Some(Section { rows, ..Section::default() })
}

//! Formats a day's race history, with one table for each group of comparable versions.

use chrono::DateTime;
use owo_colors::OwoColorize;

use super::cells;
use super::figures::{bar, reading_cell};
use super::race::verdict::rough_gap;
use super::table::{Column, Table};
use crate::base::text::one_line;
use crate::puzzle::PuzzleId;
use crate::race::history::significant_ratio;
use crate::store::times::{History, Version};

const BAR_WIDTH: usize = 20;

/// Versions whose times are comparable, oldest first.
pub struct Group {
    /// The parts that were timed, and the conditions that differ from other groups.
    pub heading: String,
    pub versions: Vec<Version>,
}

pub fn groups(all: &[Version]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for version in all {
        match groups.iter_mut().find(|group| group.versions[0].is_comparable_with(version)) {
            Some(group) => group.versions.push(version.clone()),
            None => groups
                .push(Group { heading: heading(version, all), versions: vec![version.clone()] }),
        }
    }
    groups
}

fn heading(version: &Version, all: &[Version]) -> String {
    let conditions = &version.conditions;
    let mut words: Vec<_> = version.times.widest().map(cells::parts).into_iter().collect();
    words.push("with parsing".to_owned());
    if all.iter().any(|other| other.conditions.input != conditions.input) {
        words.push(format!("on input {:.6}", conditions.input));
    }
    words.extend(conditions.params.iter().map(|(name, value)| format!("{name}={value}")));
    if conditions.native {
        words.push("native".to_owned());
    }
    if all.iter().any(|other| other.conditions.machine != conditions.machine) {
        words.push(format!("on {}", conditions.machine));
    }
    let has_same_setup = |other: &&Version| {
        other.conditions == *conditions && other.times.widest() == version.times.widest()
    };
    if all.iter().find(has_same_setup).is_some_and(|first| first.answers() != version.answers()) {
        words.push("with different answers".to_owned());
    }
    one_line(&words.join(", "))
}

impl Group {
    pub fn summary(&self) -> Option<String> {
        let ratio = significant_ratio(self.versions.last()?.ns(), self.versions[0].ns())?;
        Some(format!("The newest is {} than the first.", rough_gap(ratio)))
    }
}

pub fn date_of(version: &Version) -> String {
    let time = DateTime::from_timestamp(version.raced_at, 0).unwrap_or_default();
    time.format("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn render(id: &PuzzleId, history: &History, width: Option<usize>) -> String {
    if history.versions.is_empty() {
        return format!("{id} has not been raced yet; run `tinsel race {}`.", id.flags());
    }
    let mut text = one_line(&cells::day_heading(id, Some(&history.title))).bold().to_string();
    for group in groups(&history.versions) {
        let mut table = Table::new([
            Column::left("raced (UTC)"),
            Column::right("first call"),
            Column::left("").optional(1),
            Column::left("commit").cuttable(),
        ]);
        let longest_ns = group.versions.iter().map(Version::ns).fold(1.0, f64::max);
        for version in &group.versions {
            let mut row = vec![date_of(version), reading_cell(Some(version.ns()))];
            row.push(bar(version.ns() / longest_ns, BAR_WIDTH));
            if let Some(commit) = &version.commit {
                row.push(one_line(&format!("{} {}", commit.id, commit.subject)));
            }
            table.row(row);
        }
        text += &format!("\n\n{}\n{}", group.heading.bold(), table.indented(2).render(width));
        text.extend(group.summary().map(|summary| format!("\n  {summary}")));
    }
    text
}

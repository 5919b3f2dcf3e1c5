//! Formats a profile for the terminal.

use console::{Alignment, measure_text_width, pad_str, truncate_str};
use owo_colors::OwoColorize;

use super::{cells, figures};
use crate::base::text::{counted, one_line};
use crate::process::LoadedDay;
use crate::profile::{DayProfile, HotLine};

const MAX_LINES: usize = 12;
const MIN_SHARE: f64 = 0.01;
/// With fewer samples, a share's 95% interval can be wider than 5 points either way.
const MIN_SAMPLES: usize = 400;
const BAR_WIDTH: usize = 6;
const MAX_CALLEE_WIDTH: usize = 18;
const MIN_SOURCE_WIDTH: usize = 12;
const DEFAULT_WIDTH: usize = 120;

pub fn heading(day: &LoadedDay, profile: &DayProfile) -> String {
    format!(
        "{}, {} a run, {}",
        cells::day_heading(&day.id, Some(&day.title)),
        figures::time(profile.timings.mean_ns()),
        counted(profile.samples, "sample")
    )
}

pub fn hot_lines(day: &LoadedDay, profile: &DayProfile, width: Option<usize>) -> String {
    let mut rows = vec![heading(day, profile).bold().to_string(), phases(profile)];
    let mut shown = vec![&profile.lines[0]];
    let others = profile.lines[1..].iter().take(MAX_LINES - 1);
    shown.extend(others.filter(|line| profile.share(line.samples) >= MIN_SHARE));

    let widest = |cell: fn(&HotLine) -> String| {
        shown.iter().map(|line| measure_text_width(&cell(line))).max().unwrap_or(0)
    };
    let (location_width, callee_width) = (widest(location), widest(callee));
    let fixed_width = "100.0%".len() + BAR_WIDTH + location_width + callee_width + 8;
    let room = width.unwrap_or(DEFAULT_WIDTH).saturating_sub(fixed_width).max(MIN_SOURCE_WIDTH);
    let source_width = widest(source).min(room);
    for line in &shown {
        let share = profile.share(line.samples);
        let row = format!(
            "{:5.1}%  {:BAR_WIDTH$}  {}  {}",
            100.0 * share,
            figures::bar(share / profile.share(shown[0].samples), BAR_WIDTH).red(),
            pad_str(&location(line), location_width, Alignment::Left, None).cyan(),
            pad_str(
                &truncate_str(&source(line), source_width, "…"),
                source_width,
                Alignment::Left,
                None
            ),
        );
        rows.push(match line.callee {
            Some(_) => format!("{row}  {}", callee(line).dimmed()),
            None => row.trim_end().to_owned(),
        });
    }

    let rest = &profile.lines[shown.len()..];
    for (samples, label) in [
        (rest.iter().map(|line| line.samples).sum(), counted(rest.len(), "other line")),
        (
            profile.samples_outside_user_code(),
            "outside your code, in tinsel or in idle threads".into(),
        ),
    ] {
        let share = profile.share(samples);
        if share >= MIN_SHARE {
            rows.push(
                format!("{:5.1}%  {:BAR_WIDTH$}  {label}", 100.0 * share, "").dimmed().to_string(),
            );
        }
    }
    rows.join("\n")
}

pub fn few_samples_warning(profile: &DayProfile) -> Option<String> {
    if profile.samples >= MIN_SAMPLES {
        return None;
    }
    let samples = counted(profile.samples, "sample");
    Some(format!(
        "{samples} are too few to trust; raise --budget. Time spent waiting is not sampled"
    ))
}

fn phases(profile: &DayProfile) -> String {
    let phase_ns = profile.timings.phase_ns;
    let total_ns = phase_ns.iter().sum::<u64>() as f64;
    let mut shares = Vec::new();
    for (name, ns) in ["parse", "part 1", "part 2"].into_iter().zip(phase_ns) {
        if ns as f64 >= total_ns / 2000.0 {
            shares.push(format!("{name} {:.1}%", 100.0 * ns as f64 / total_ns));
        }
    }
    // A one-pass solution has a single time, which is not that of part 1.
    if shares.len() > 1 { format!("  {}\n", shares.join("   ")) } else { String::new() }
}

fn location(line: &HotLine) -> String {
    let mut names = line.file.rsplit('/');
    let name = match (names.next(), names.next()) {
        (Some(name @ ("mod.rs" | "lib.rs")), Some(dir)) => &format!("{dir}/{name}"),
        (name, _) => name.unwrap_or_default(),
    };
    one_line(&format!("{name}:{}", line.line))
}

fn source(line: &HotLine) -> String {
    one_line(&line.source)
}

fn callee(line: &HotLine) -> String {
    let name = one_line(line.callee.as_deref().unwrap_or_default());
    truncate_str(&name, MAX_CALLEE_WIDTH, "…").into_owned()
}

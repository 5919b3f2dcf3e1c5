//! Formats times, sizes and ratios, mostly to three significant figures.

use std::ops::Add;

use owo_colors::OwoColorize;

use crate::race::SHORTEST_READING_NS;
use crate::race::results::Ranked;
use crate::race::stats::{Interval, Ratio};

pub const BELOW_RESOLUTION: &str = "< 1 µs";

fn three_figures(value: f64) -> String {
    let decimals = match value {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

pub fn time(ns: f64) -> String {
    match ns {
        ..9.95 => format!("{ns:.1} ns"),
        ..999.5 => format!("{ns:.0} ns"),
        ..999.5e3 => three_figures(ns / 1e3) + " µs",
        ..999.5e6 => three_figures(ns / 1e6) + " ms",
        _ => three_figures(ns / 1e9) + " s",
    }
}

/// Formats the time of a single call. Cold code makes times under 1 µs meaningless.
pub fn reading(ns: f64) -> String {
    if ns < SHORTEST_READING_NS { BELOW_RESOLUTION.to_owned() } else { time(ns) }
}

pub fn time_cell(ns: Option<f64>) -> String {
    ns.map(|ns| time(ns).cyan().to_string()).unwrap_or_default()
}

pub fn reading_cell(ns: Option<f64>) -> String {
    ns.map(|ns| reading(ns).cyan().to_string()).unwrap_or_default()
}

/// The spread of an entrant's first calls. It means nothing if they are too short for the clock.
pub fn spread_cell(ranked: &Ranked) -> String {
    match ranked.spread {
        Some(spread) if ranked.first_ns >= SHORTEST_READING_NS => format!("{:.0}%", 100.0 * spread),
        _ => String::new(),
    }
}

pub fn sum<T: Add<Output = T>>(times: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    times.into_iter().flatten().reduce(T::add)
}

pub fn bytes(count: u64) -> String {
    const KIB: f64 = 1024.0;
    const MIB: f64 = 1024.0 * KIB;
    const GIB: f64 = 1024.0 * MIB;
    match count as f64 {
        ..KIB => format!("{count} B"),
        bytes @ ..MIB => three_figures(bytes / KIB) + " KiB",
        bytes @ ..GIB => three_figures(bytes / MIB) + " MiB",
        bytes => three_figures(bytes / GIB) + " GiB",
    }
}

/// Formats a ratio or its inverse, whichever is larger, such as "1.08×", "2.7×" or "127×".
pub fn factor(ratio: f64) -> String {
    factor_digits(ratio) + "×"
}

fn factor_digits(ratio: f64) -> String {
    let times = ratio.max(1.0 / ratio);
    let decimals = match times {
        ..1.495 => 2,
        ..9.95 => 1,
        _ => 0,
    };
    format!("{times:.decimals$}")
}

/// Formats a ratio of times, such as "1.6× slower".
pub fn relation(ratio: f64) -> String {
    format!("{} {}", factor(ratio), if ratio < 1.0 { "faster" } else { "slower" })
}

/// Like [`relation`], but to two figures, for times that were not measured in the same rounds.
pub fn rough_relation(ratio: f64) -> String {
    let times = ratio.max(1.0 / ratio);
    let step = 10f64.powf(times.log10().floor() - 1.0);
    let rounded = (times / step).round() * step;
    relation(if ratio < 1.0 { 1.0 / rounded } else { rounded })
}

/// The interval of a ratio, such as "20–33×".
pub fn interval(ratio: Ratio) -> Option<String> {
    let Interval { low, high } = ratio.interval?;
    let low = if low < 1.0 { format!("{low:.2}") } else { factor_digits(low) };
    Some(format!("{low}–{}", factor(high)))
}

/// A bar that fills `share` of `width` cells. It is never empty.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = ((share * width as f64 * 8.0).round() as usize).clamp(1, width * 8);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_gives_a_fourth_figure() {
        let times = [0.31, 999.4, 999.6, 9_996.0, 99_960.0, 3.14e9].map(time);
        assert_eq!(times, ["0.3 ns", "999 ns", "1.00 µs", "10.0 µs", "100 µs", "3.14 s"]);
        assert_eq!(
            [1.084, 0.37, 127.3].map(relation),
            ["1.08× slower", "2.7× faster", "127× slower"]
        );
        assert_eq!([1.0 / 413.0, 4.26].map(rough_relation), ["410× faster", "4.3× slower"]);
        assert_eq!([0, 1023, 8 << 20].map(bytes), ["0 B", "1023 B", "8.00 MiB"]);
    }
}

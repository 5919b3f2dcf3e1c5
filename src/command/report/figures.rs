//! Numbers with units, to three figures.

fn three_figures(value: f64) -> String {
    let decimals = if value < 9.995 { 2 } else { usize::from(value < 99.95) };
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

/// Nothing where there is no time.
pub fn time_if(ns: Option<f64>) -> String {
    ns.map(time).unwrap_or_default()
}

pub fn whole_time_if(ns: Option<u64>) -> String {
    time_if(ns.map(|ns| ns as f64))
}

pub fn bytes(count: u64) -> String {
    match count.checked_ilog2().unwrap_or(0) / 10 {
        0 => format!("{count} B"),
        1 => three_figures(count as f64 / 1024.0) + " KiB",
        2 => three_figures(count as f64 / 1024f64.powi(2)) + " MiB",
        _ => three_figures(count as f64 / 1024f64.powi(3)) + " GiB",
    }
}

pub fn factor(ratio: f64) -> String {
    three_figures(ratio)
}

/// A bar of `share` times `width` cells, and never of none.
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
        assert_eq!([0, 1023, 8 << 20].map(bytes), ["0 B", "1023 B", "8.00 MiB"]);
    }
}

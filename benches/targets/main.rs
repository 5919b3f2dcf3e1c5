//! Measures tinsel against its targets, through the real command. `docs/performance.md`
//! has the results.
//!
//! `cargo bench` runs all of it, and `cargo bench -- hot edit` some sections.

mod edit_loop;
mod project;
mod racing;

/// Days that the benchmark copies into its projects. They are declared here for rustfmt and clippy.
#[allow(dead_code)]
mod days {
    use super::day02;

    mod baselines;
    mod spin;
    mod stopwatch;
}

#[allow(dead_code)]
#[path = "../../days/game.rs"]
mod game;

/// What `baselines` takes from day 2.
#[allow(dead_code)]
#[path = "../../days/y2022/day02"]
mod day02 {
    pub mod reader;
    pub mod scorers;
    pub mod simd;
}

fn main() {
    let sections: [(&str, fn()); 8] = [
        ("verdicts", racing::verdicts),
        ("hot", racing::hot_figures),
        ("first-call", racing::first_calls),
        ("simd", racing::simd),
        ("large", racing::large_input),
        ("edit", edit_loop::edit_and_rerun),
        ("all-days", edit_loop::all_days),
        ("init", edit_loop::cold_start),
    ];
    let args: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if args.iter().any(|arg| arg == "--bench") {
        let chosen: Vec<_> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
        for (name, section) in sections {
            if chosen.is_empty() || chosen.iter().any(|wanted| *wanted == name) {
                println!("\n{name}");
                section();
            }
        }
    }
}

//! Benchmarks the real `tinsel` command. The results are in `docs/performance.md`.
//!
//! `cargo bench` runs every section, and `cargo bench -- hot edit` runs only the named ones.

mod edit_loop;
mod kit;
mod memory;
mod output;
mod project;
mod racing;

/// Days that the benchmark copies into its projects. They are declared here for rustfmt and clippy.
#[allow(dead_code)]
mod days {
    use super::day02;

    mod baselines;
    mod heavy;
    mod kit_trial;
    mod spin;
    mod stopwatch;
}

#[allow(dead_code)]
#[path = "../../days/game.rs"]
mod game;

/// The parts of day 2 that `baselines` uses.
#[allow(dead_code)]
#[path = "../../days/y2022/day02"]
mod day02 {
    pub mod reader;
    pub mod scorers;
    pub mod simd;
}

fn main() {
    let sections: [(&str, fn()); 15] = [
        ("verdicts", racing::verdicts),
        ("gaps", racing::large_gaps),
        ("programs", racing::against_programs),
        ("slow-days", racing::slow_days),
        ("since-last", memory::since_last),
        ("hot", racing::hot_times),
        ("first-call", racing::first_calls),
        ("simd", racing::simd),
        ("large", racing::large_input),
        ("edit", edit_loop::edit_and_rerun),
        ("all-days", edit_loop::all_days),
        ("target", edit_loop::target_dir_size),
        ("reader", output::reader),
        ("kit", kit::overhead),
        ("init", edit_loop::cold_start),
    ];
    let args: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` also runs this program, but without `--bench`.
    if !args.contains(&"--bench".to_owned()) {
        return;
    }
    let chosen: Vec<&str> =
        args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect();
    for (name, section) in sections {
        if chosen.is_empty() || chosen.contains(&name) {
            println!("\n{name}");
            section();
        }
    }
}

//! The days of this project. `tinsel` rewrites the marked block, and leaves the rest to you.

// With `--cfg only`, `tinsel` builds a subset of the days, so some helpers may be unused.
#![allow(unexpected_cfgs)]
#![cfg_attr(only, allow(dead_code))]

// tinsel:begin
#[cfg_attr(only, allow(unused_imports, unused_macros))]
mod game;

mod bonus {
    #[cfg(any(not(only), only = "rochambo"))]
    pub mod rochambo;
}

mod y2022 {
    #[cfg(any(not(only), only = "2022/2"))]
    pub mod day02;
}

tinsel::registry! {
    bonus {
        "rochambo" => rochambo::Rochambo,
    }
    y2022 {
        "2022/2" => day02::Day02,
    }
    @bundle {
        "days/bonus/rochambo.toml",
        "inputs/samples/rochambo.txt",
        "days/y2022/day02.toml",
        "inputs/samples/2022/day02.txt",
    }
}
// tinsel:end

fn main() -> std::process::ExitCode {
    DAYS.main()
}

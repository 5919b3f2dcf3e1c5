//! The `tinsel` command. It holds no day: it has cargo build a worker that does, and drives that.
//!
//! Each module uses only those after it in this order: `cli`, `report`, `race`, `runner`,
//! `project`, `store`, `site`, `puzzle`, `settings`, `base`.

mod base;
mod cli;
mod examples;
mod import;
mod project;
mod puzzle;
mod race;
mod report;
mod runner;
mod settings;
mod site;
mod store;

fn main() -> std::process::ExitCode {
    cli::main()
}

//! The `tinsel` command. It contains no solutions: it has cargo build a worker that does, and sends
//! that worker requests.
//!
//! `docs/architecture.md` describes each module and which others it may use.

mod base;
mod build;
mod cargo;
mod cli;
mod examples;
mod fetch;
mod foreign_rust;
mod git;
mod import;
mod opponent;
mod process;
mod profile;
mod project;
mod puzzle;
mod race;
mod report;
mod run;
mod settings;
mod shrink;
mod site;
mod store;
mod submit;

fn main() -> std::process::ExitCode {
    cli::main()
}

//! Reports errors as JSON. `--json` always prints one document, even for a usage error.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, value_parser};

use super::Cli;
use crate::base::terminal;
use crate::report::json;

const FLAG: &str = "json";

/// Prints `error` as a JSON document if the arguments include `--json`.
pub fn print(error: &str) {
    let Some(matches) = parse_leniently() else { return };
    let (command, sub_matches) = matches.subcommand().unwrap_or(("run", &matches));
    if asks_for_json(&matches) || asks_for_json(sub_matches) {
        terminal::out(json::failure(command, error));
    }
}

fn asks_for_json(matches: &ArgMatches) -> bool {
    matches!(matches.try_get_one(FLAG), Ok(Some(true)))
}

/// Parses the arguments, dropping each invalid one because clap would stop at the first.
fn parse_leniently() -> Option<ArgMatches> {
    let mut command = lenient(Cli::command());
    let mut words = Vec::new();
    for word in std::env::args_os() {
        words.push(word);
        if let Err(error) = command.try_get_matches_from_mut(&words)
            && !matches!(
                error.kind(),
                ErrorKind::MissingRequiredArgument | ErrorKind::ArgumentConflict
            )
        {
            words.pop();
        }
    }
    lenient(Cli::command()).ignore_errors(true).try_get_matches_from(words).ok()
}

/// Relaxes `command` to accept `--json`, repeated options, and any value or none.
fn lenient(mut command: Command) -> Command {
    if command.get_arguments().all(|arg| arg.get_id() != FLAG) {
        command = command.arg(Arg::new(FLAG).long(FLAG).action(ArgAction::SetTrue));
    }
    command.args_override_self(true).mut_args(with_any_value).mut_subcommands(lenient)
}

fn with_any_value(arg: Arg) -> Arg {
    if !arg.get_action().takes_values() {
        return arg;
    }
    let arg = arg.value_parser(value_parser!(OsString));
    if arg.is_positional() { arg } else { arg.num_args(0..=1) }
}

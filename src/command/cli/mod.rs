//! Arguments, and one small file for each command, which only wires the other modules together.

mod check;
mod context;
mod examples;
mod fetch;
mod flags;
mod import;
mod init;
mod json_failure;
mod keys;
mod leaderboard;
mod login;
mod new;
mod race;
mod read;
mod readme;
mod run;
mod screen;
mod shrink;
mod status;
mod submit;
mod test;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::base::terminal;
use crate::settings::Account;
use context::Context;
use watch::Task;

const EXAMPLES: &str = "\
Examples:
  tinsel --day 2              Check day 2's examples, then solve and time it
  tinsel                      Every day, as a table
  tinsel new --wait           Count down to the next puzzle, then set it up
  tinsel --watch              Rerun the day that you are editing on every save
  tinsel submit               Send the next open part's answer, after asking
  tinsel race --day 2         Find out which of a day's solutions is fastest
  tinsel init aoc             Make a project of your own";

/// An Advent of Code runner: fetches inputs, checks answers and races your solutions
#[derive(Parser)]
#[command(name = "tinsel", bin_name = "tinsel", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: run::Args,

    /// Use this account's token, inputs and answers
    #[arg(long, global = true, value_name = "NAME", help_heading = "Everywhere")]
    account: Option<Account>,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Everywhere"
    )]
    color: ColorChoice,

    /// Show each build and request
    #[arg(long, short, global = true, help_heading = "Everywhere")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Check a day's examples, then solve and time it (the default)
    Run(run::Args),
    /// Compare every solution with the examples, the known answers and each other, offline
    Check(check::Args),
    /// Time solutions against each other
    Race(race::Args),
    /// Cut the input down to a few lines on which two solutions disagree, or one fails
    Shrink(shrink::Args),
    /// Run a day's own unit tests, even while another day is broken
    Test(test::Args),
    /// Write a new day, and fetch its input, title and example
    New(new::Args),
    /// Download inputs, and with --answers the accepted answers
    Fetch(fetch::Args),
    /// Show a puzzle's text; in a pipe, as Markdown
    Read(read::Args),
    /// Propose examples from the puzzle's page, or mend or add one
    Examples(examples::Args),
    /// Send an answer, after asking
    Submit(submit::Args),
    /// Show stars, days written and answers known
    Status(status::Args),
    /// Show a private leaderboard
    Leaderboard(leaderboard::Args),
    /// Verify a session token and save it
    Login,
    /// Make a project of your own, or update one's copy of the library
    Init(init::Args),
    /// Bring in inputs, answers and days from another repository or tool
    Import(import::Args),
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
}

/// How a command has ended. It has reported any failure itself.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Success,
    Failure,
}

impl Exit {
    fn failure_if(has_failed: bool) -> Self {
        if has_failed { Self::Failure } else { Self::Success }
    }
}

pub fn main() -> ExitCode {
    let cli = match parse() {
        Ok(cli) => cli,
        Err(error) => exit_with_usage(error),
    };
    let colour = match cli.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    };
    colour.write_global();
    terminal::set_verbose(cli.verbose);

    let command = cli.command.unwrap_or(Command::Run(cli.run));
    match execute(command, cli.account.unwrap_or_default()) {
        Ok(Exit::Success) if terminal::output() != terminal::Output::Failed => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            terminal::error(&error);
            json_failure::print(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn parse() -> Result<Cli, clap::Error> {
    let cli = Cli::try_parse()?;
    if cli.command.is_some() && cli.run != run::Args::default() {
        let complaint = "options go after the command, as in `tinsel check --day 2`";
        return Err(Cli::command().error(ErrorKind::ArgumentConflict, complaint));
    }
    Ok(cli)
}

/// An error is a failure that has not been reported yet.
fn execute(command: Command, account: Account) -> Result<Exit> {
    let context = || Context::new(account.clone());
    match command {
        Command::Run(args) if args.watch => watch::watch(&context()?, Task::Run(args)),
        Command::Run(args) => run::run(&context()?, &args),
        Command::Check(args) => check::check(&context()?, &args),
        Command::Race(args) if args.watch => watch::watch(&context()?, Task::Race(args)),
        Command::Race(args) => race::race(&context()?, &args),
        Command::Shrink(args) => shrink::shrink(&context()?, &args),
        Command::Test(args) => test::test(&context()?, &args),
        Command::New(args) => new::new(&context()?, &args),
        Command::Fetch(args) => fetch::fetch(&context()?, &args),
        Command::Read(args) => read::read(&context()?, &args),
        Command::Examples(args) => examples::examples(&context()?, &args),
        Command::Submit(args) => submit::submit(&context()?, &args),
        Command::Status(args) => status::status(&context()?, &args),
        Command::Leaderboard(args) => leaderboard::leaderboard(&context()?, &args),
        Command::Login => login::login(&context()?),
        Command::Init(args) => init::init(args),
        Command::Import(args) => import::import(&context()?, &args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tinsel", &mut script);
            terminal::out(String::from_utf8(script)?.trim_end());
            Ok(Exit::Success)
        }
    }
}

fn exit_with_usage(mut error: clap::Error) -> ! {
    // clap repeats a word that it does not expect, and that may be a pasted token or a
    // board's link.
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidSubcommand, ContextKind::InvalidValue]
    {
        if let Some(ContextValue::String(word)) = error.get(kind)
            && (word.contains("view_key") || (word.len() >= 32 && !word.starts_with('-')))
        {
            error.insert(kind, ContextValue::String("…".to_owned()));
        }
    }
    if let Some(flag) = flag_meant(&error) {
        let tip = format!("did you mean `{flag}`?");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    if error.use_stderr() {
        let message = error.to_string();
        let first_line = message.lines().next().unwrap_or_default();
        json_failure::print(first_line.trim_start_matches("error: "));
    }
    error.exit()
}

/// The flag that a stray number was probably meant for.
fn flag_meant(error: &clap::Error) -> Option<String> {
    let word = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg))?;
    match word.to_string().trim_start_matches("day").parse::<u16>().ok()? {
        day @ 1..=25 => Some(format!("--day {day}")),
        year @ 2015..2100 => Some(format!("--year {year}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_number_is_taken_for_a_day_or_a_year() {
        for (line, flag) in [
            ("tinsel 2", Some("--day 2")),
            ("tinsel day07", Some("--day 7")),
            ("tinsel race 12", Some("--day 12")),
            ("tinsel 2022 2", Some("--year 2022")),
            ("tinsel 99", None),
            ("tinsel rcae", None),
        ] {
            let error = Cli::try_parse_from(line.split(' ')).err().unwrap();
            assert_eq!(flag_meant(&error).as_deref(), flag, "{line}");
        }
    }
}

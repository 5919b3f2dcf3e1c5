//! Parses the command line and dispatches to one small module per command.

mod check;
mod context;
mod examples;
mod fetch;
mod flags;
mod import;
mod init;
mod json_error;
mod leaderboard;
mod login;
mod new;
mod printer;
mod profile;
mod proposals;
mod race;
mod read;
mod readme;
mod run;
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
use watch::WatchCommand;

const EXAMPLES: &str = "\
Examples:
  tinsel --day 2              Check day 2's examples, then solve and time it
  tinsel                      Every day, as a table
  tinsel new --wait           Count down to the next puzzle, then set it up
  tinsel --watch              Rerun the day that you are editing on every save
  tinsel submit               Submit the answer to the next unsolved part
  tinsel race --day 2         Find out which of a day's solutions is fastest
  tinsel profile --day 2      Show the lines that take the time
  tinsel init aoc             Create your own project";

/// An Advent of Code runner: fetches inputs, checks answers and races your solutions
#[derive(Parser)]
#[command(name = "tinsel", bin_name = "tinsel", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    run: run::Args,

    /// Use this account's token, inputs and answers
    #[arg(long, global = true, value_name = "NAME", help_heading = "Global options")]
    account: Option<Account>,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Global options"
    )]
    color: ColorChoice,

    /// Show each build and request
    #[arg(long, short, global = true, help_heading = "Global options")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Check a day's examples, then solve and time it (the default)
    Run(run::Args),
    /// Check every solution against the examples, known answers and each other (offline)
    Check(check::Args),
    /// Time solutions against each other
    Race(race::Args),
    /// Show the lines in which a day spends its time
    Profile(profile::Args),
    /// Reduce the input to a few lines on which two solutions disagree, or one fails
    Shrink(shrink::Args),
    /// Run a day's unit tests, even if another day does not compile
    Test(test::Args),
    /// Create a new day, and fetch its input, title and example
    New(new::Args),
    /// Download inputs, and with --answers the accepted answers
    Fetch(fetch::Args),
    /// Show a puzzle's text (as Markdown when piped)
    Read(read::Args),
    /// Propose examples from the puzzle page, or edit or add one
    Examples(examples::Args),
    /// Submit an answer, after asking for confirmation
    Submit(submit::Args),
    /// Show stars, days written and answers known
    Status(status::Args),
    /// Show a private leaderboard
    Leaderboard(leaderboard::Args),
    /// Verify a session token and save it
    Login,
    /// Create a project, or update a project's copy of the library
    Init(init::Args),
    /// Import inputs, answers and days from another repository or tool
    Import(import::Args),
    /// Print a shell completion script
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

/// A command's exit status. With `Failure`, the command has already printed the error.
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
            json_error::print(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn parse() -> Result<Cli, clap::Error> {
    let cli = Cli::try_parse()?;
    if cli.command.is_some() && cli.run != run::Args::default() {
        let message = "options go after the command, as in `tinsel check --day 2`";
        return Err(Cli::command().error(ErrorKind::ArgumentConflict, message));
    }
    Ok(cli)
}

/// Runs a command. The caller must print any `Err`.
fn execute(command: Command, account: Account) -> Result<Exit> {
    let context = || Context::new(account.clone());
    match command {
        Command::Run(args) if args.watch => watch::watch(&context()?, WatchCommand::Run(args)),
        Command::Run(args) => run::run(&context()?, &args),
        Command::Check(args) => check::check(&context()?, &args),
        Command::Race(args) if args.watch => watch::watch(&context()?, WatchCommand::Race(args)),
        Command::Race(args) => race::race(&context()?, &args),
        Command::Profile(args) => profile::profile(&context()?, &args),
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
    // clap echoes an unexpected argument, which could be a pasted token or a leaderboard link.
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidSubcommand, ContextKind::InvalidValue]
    {
        if let Some(ContextValue::String(word)) = error.get(kind)
            && (word.contains("view_key") || (word.len() >= 32 && !word.starts_with('-')))
        {
            error.insert(kind, ContextValue::String("…".to_owned()));
        }
    }
    if let Some(flag) = suggest_flag(&error) {
        let tip = format!("did you mean `{flag}`?");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    if error.use_stderr() {
        let message = error.to_string();
        let first_line = message.lines().next().unwrap_or_default();
        json_error::print(first_line.trim_start_matches("error: "));
    }
    error.exit()
}

/// Suggests `--day` or `--year` for a bare number, as in `tinsel 2`.
fn suggest_flag(error: &clap::Error) -> Option<String> {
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
    fn bare_number_suggests_day_or_year_flag() {
        for (line, flag) in [
            ("tinsel 2", Some("--day 2")),
            ("tinsel day07", Some("--day 7")),
            ("tinsel race 12", Some("--day 12")),
            ("tinsel 2022 2", Some("--year 2022")),
            ("tinsel 99", None),
            ("tinsel rcae", None),
        ] {
            let error = Cli::try_parse_from(line.split(' ')).err().unwrap();
            assert_eq!(suggest_flag(&error).as_deref(), flag, "{line}");
        }
    }
}

//! The `:` key of `--watch`, which runs any other tinsel command on the watched day.

use std::env;
use std::io::{self, Write};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use clap::CommandFactory;

use crate::base::system;
use crate::cli::Cli;
use crate::puzzle::PuzzleId;
use crate::settings::Account;

/// Reads a command line and runs it. The command prints its own errors.
pub fn run_typed_command(ids: &[PuzzleId], account: &Account) -> Result<()> {
    write!(io::stderr(), "tinsel ")?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let words = system::words(&line).context("the command has an unclosed quote")?;
    if words.is_empty() {
        return Ok(());
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments(words, ids, account)?);
    system::ignoring_ctrl_c(|| command.status())?;
    Ok(())
}

/// Adds the watched day and account, unless the user chose others or the command is not about a day.
fn arguments(mut words: Vec<String>, ids: &[PuzzleId], account: &Account) -> Result<Vec<String>> {
    // Advice is often pasted whole.
    if words[0] == "tinsel" && words.len() > 1 {
        words.remove(0);
    }
    if words[0].starts_with('-') {
        words.insert(0, "run".to_owned());
    }
    let has =
        |flags: &[&str]| words.iter().any(|word| flags.iter().any(|flag| word.starts_with(flag)));
    ensure!(!has(&["--watch", "-w"]), "you are already watching");
    let takes_day = Cli::command().find_subcommand(&words[0]).is_some_and(|command| {
        !matches!(command.get_name(), "new" | "leaderboard")
            && command.get_arguments().any(|argument| argument.get_id() == "day")
    });

    let mut defaults = Vec::new();
    if let [id] = ids
        && takes_day
        && !has(&["--day", "-d", "--year", "-y"])
    {
        defaults.extend(id.flags().split(' ').map(str::to_owned));
    }
    if let Some(name) = account.name()
        && !has(&["--account"])
    {
        defaults.extend(["--account".to_owned(), name.to_owned()]);
    }
    words.splice(1..1, defaults);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn command_applies_to_the_watched_day_unless_it_names_another() {
        let ids = [PuzzleId::from_key("2021/5").unwrap()];
        for (typed, run) in [
            ("tinsel submit --yes", "submit --day 5 --year 2021 --yes"),
            ("--attach", "run --day 5 --year 2021 --attach"),
            ("read -d 3", "read -d 3"),
            ("new", "new"),
            ("login", "login"),
        ] {
            let words = system::words(typed).unwrap();
            assert_eq!(arguments(words, &ids, &Account::default()).unwrap().join(" "), run);
        }
    }
}

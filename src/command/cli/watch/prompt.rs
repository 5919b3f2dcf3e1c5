//! The `:` key of `--watch`, which runs any other tinsel command on the watched day.

use std::env;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use clap::{ArgMatches, CommandFactory};

use crate::base::system;
use crate::cli::Cli;
use crate::puzzle::PuzzleId;

/// These commands inherit the flags that say what the watch runs. Others give the same flags another
/// meaning: `examples --param` edits a file.
const INHERITING_COMMANDS: [&str; 4] = ["run", "race", "profile", "shrink"];
const INHERITED_OPTIONS: [&str; 5] = ["input", "param", "timeout", "against", "with"];
const INHERITED_SWITCHES: [&str; 3] = ["unchecked", "native", "offline"];

/// Runs a command line. The command prints its own errors.
pub fn run_typed_command(line: &str, ids: &[PuzzleId]) -> Result<()> {
    let words = system::words(line).context("the command has an unclosed quote")?;
    if words.is_empty() {
        return Ok(());
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments(words, ids, &Cli::command().try_get_matches()?)?);
    system::ignoring_ctrl_c(|| command.status())?;
    Ok(())
}

/// Adds the watched day and the flags of `watch`, unless the user chose others.
fn arguments(mut words: Vec<String>, ids: &[PuzzleId], watch: &ArgMatches) -> Result<Vec<String>> {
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
    let (watch_name, watch) = watch.subcommand().unwrap_or(("run", watch));
    let name = words[0].as_str();

    let mut defaults = vec![flags_for(watch, "account")];
    if !has(&["--day", "-d", "--year", "-y"]) && !matches!(name, "new" | "leaderboard") {
        if let [id] = ids {
            defaults.push(id.flags().split(' ').map(str::to_owned).collect());
        }
        defaults.push(flags_for(watch, "part"));
        if INHERITING_COMMANDS.contains(&name) {
            defaults.extend(INHERITED_OPTIONS.map(|option| flags_for(watch, option)));
            for switch in INHERITED_SWITCHES {
                if matches!(watch.try_get_one(switch), Ok(Some(true))) {
                    defaults.push(vec![format!("--{switch}")]);
                }
            }
            // A race's `--solution` is a list of entrants, not the one solution to run.
            if (name == "race") == (watch_name == "race") && !has(&["--solution", "-s"]) {
                defaults.push(flags_for(watch, "solution"));
            }
        }
    }
    // Skip a default that the command lacks, or that repeats or conflicts with a typed flag.
    for flags in defaults {
        let extended = [&words[..1], &flags, &words[1..]].concat();
        if Cli::command().no_binary_name(true).try_get_matches_from(&extended).is_ok() {
            words = extended;
        }
    }
    Ok(words)
}

/// Returns `--option=VALUE` for each value that the option was given.
fn flags_for(matches: &ArgMatches, option: &str) -> Vec<String> {
    let Ok(Some(values)) = matches.try_get_raw(option) else { return Vec::new() };
    values.map(|value| format!("--{option}={}", value.display())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn command_inherits_the_watched_day_and_flags_unless_it_names_others() {
        let ids = [PuzzleId::from_key("2021/5").unwrap()];
        for (watch, typed, run) in [
            ("-w", "tinsel submit --yes", "submit DAY --yes"),
            ("-w", "--attach", "run DAY --attach"),
            ("-w", "read -d 3", "read -d 3"),
            ("-w", "new", "new"),
            ("new -w --account ann", "login", "login --account=ann"),
            ("-w --account ann", "status --account bo", "status --account bo"),
            ("-w -s slow --param n=3", "run", "run --solution=slow --param=n=3 DAY"),
            (
                "-w -s slow --param n=3",
                "-s main --param n=4",
                "run --param=n=3 DAY -s main --param n=4",
            ),
            ("-w -s slow --param n=3", "run -d 3", "run -d 3"),
            ("-w -s slow --param n=3", "race", "race --param=n=3 DAY"),
            ("-w -p 2 --param n=3", "examples", "examples DAY"),
            ("-w -p 2", "examples --expect 7", "examples --part=2 DAY --expect 7"),
            ("run -w -i big.txt --unchecked", "run -e", "run --unchecked DAY -e"),
            ("race -w -s a,b --against HEAD", "run", "run DAY"),
            ("race -w -s a --against HEAD", "race", "race --solution=a --against=HEAD DAY"),
        ] {
            let watch = Cli::command().no_binary_name(true).get_matches_from(watch.split(' '));
            let words = arguments(system::words(typed).unwrap(), &ids, &watch).unwrap();
            assert_eq!(words.join(" "), run.replace("DAY", "--day 5 --year 2021"));
        }
    }
}

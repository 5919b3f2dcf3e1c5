//! `tinsel race`: times solutions against each other and reports the results.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, DaySelection, read_input_flag};
use super::{Exit, readme};
use crate::base::files::{self, shown};
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::opponent::{NamedCommand, Side};
use crate::process::Timeout;
use crate::puzzle::PuzzleId;
use crate::race::history::load_history;
use crate::race::results::{Comparison, DayRace};
use crate::race::scoreboard::Scoreboard;
use crate::race::{RaceOptions, race_days};
use crate::report::chart::Chart;
use crate::report::json::races::Races;
use crate::report::race::day::Layout;
use crate::report::race::verdict;
use crate::report::{self, json};
use crate::run::InputFinder;

#[derive(clap::Args, Clone)]
#[command(after_help = "\
Examples:
  tinsel race --day 2
  tinsel race --day 2 --watch
  tinsel race --day 2 --history --svg progress.svg
  tinsel race --day 2 --against HEAD --fail-if-slower 10
  tinsel race --year 2022 --against ../bob --against ../carol
  tinsel race --year 2022 --with 'py=python3 day{dd}.py {input}'
  tinsel race --year 2022 --readme --svg timings.svg")]
pub struct Args {
    #[command(flatten)]
    pub selection: DaySelection,

    /// Race only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2", conflicts_with = "readme")]
    part: Option<Part>,

    /// Race only these solutions, even if they are marked as slow
    #[arg(long, short, value_name = "NAMES", value_delimiter = ',')]
    solution: Vec<String>,

    /// Read the input from a file, or from standard input with -
    #[arg(long, short, value_name = "FILE")]
    pub input: Option<PathBuf>,

    /// Override a value that the day reads with Input::param
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE")]
    param: Vec<(String, String)>,

    /// Time limit for measuring, not counting the build [default: 5 per day]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    budget: Option<Duration>,

    /// Stop a part after this long [default: 60]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Do not access the network
    #[arg(long)]
    offline: bool,

    /// Build for this processor (target-cpu=native)
    #[arg(long)]
    native: bool,

    /// Also race a git revision, another repository or an entry of opponents.toml; may be repeated
    #[arg(long, value_name = "REV-OR-PATH")]
    pub against: Vec<String>,

    /// Exit with status 1 if a solution is slower by more than this percentage
    #[arg(long, value_name = "PERCENT", requires = "against", value_parser = percent)]
    fail_if_slower: Option<f64>,

    /// Also race a program that prints its answers; {input}, {year}, {day} and {dd} are filled in
    #[arg(long, value_parser = flags::named_command, value_name = "NAME=COMMAND")]
    #[arg(conflicts_with = "readme")]
    with: Vec<NamedCommand>,

    /// Race again on every save, and compare with the previous version
    #[arg(long, short, conflicts_with = "readme")]
    pub watch: bool,

    /// List a day's previously raced versions, without building anything
    #[arg(long, conflicts_with_all = [
        "part", "solution", "input", "param", "budget", "timeout", "native", "against", "with",
        "watch", "readme",
    ])]
    history: bool,

    /// Update the table of timings in the project's README.md
    #[arg(long)]
    readme: bool,

    /// Write a chart to this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(percent @ 0.0..1e9) => Ok(percent),
        _ => Err("expected a percentage, such as 10"),
    }
}

pub fn race(context: &Context, args: &Args) -> Result<Exit> {
    if args.history {
        return show_history(context, args);
    }
    race_and_show(context, args, &context.days_or_all(&args.selection)?)
}

fn show_history(context: &Context, args: &Args) -> Result<Exit> {
    let project = context.codebase.project()?;
    let ids = context.days_or_last_edited(&args.selection)?;
    let [id] = ids.as_slice() else { bail!("--history needs a single day; choose one with --day") };
    let history = load_history(id, project, &context.store)?;
    if let Some(path) = &args.svg {
        ensure!(!history.versions.is_empty(), "{id} has not been raced yet, so there is no chart");
        write_chart(path, &Chart::of_history(id, &history))?;
        terminal::note(format!("wrote {}", shown(path)));
    }
    terminal::out(if args.json {
        json::history::document(id, &history)
    } else {
        report::history::render(id, &history, terminal::width())
    });
    Ok(Exit::Success)
}

fn write_chart(path: &Path, chart: &Chart) -> Result<()> {
    files::ensure_writable_svg(path)?;
    files::write(path, chart.svg())
}

fn show_first_result(so_far: &Comparison) {
    let times = verdict::before_and_after(so_far);
    terminal::aside(format!("{times}. Measuring more for a verdict."));
}

pub fn race_and_show(context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Exit> {
    let mut readme = None;
    let has_main = args.solution.is_empty() || args.solution.iter().any(|name| name == MAIN);
    if args.readme && (args.input.is_some() || !args.param.is_empty() || !has_main) {
        terminal::warn(
            "README.md was not updated: --readme needs main, without --input or --param",
        );
    } else if args.readme {
        readme = Some(context.codebase.project()?.root.join("README.md"));
    }
    let options = RaceOptions {
        part: args.part,
        solutions: args.solution.clone(),
        params: flags::params(&args.param),
        budget: args.budget,
        timeout: Timeout { given: args.timeout, usual: Some(BATCH_TIMEOUT) },
        profile: if args.native { Profile::Native } else { Profile::Timed },
        against: args.against.clone(),
        commands: args.with.clone(),
        is_for_readme: readme.is_some(),
        is_watching: args.watch,
        uses_saved_times: args.fail_if_slower.is_none(),
        on_interim_result: show_first_result,
    };
    let explicit_input = read_input_flag(args.input.as_deref(), ids)?;
    let mut finder =
        InputFinder { is_offline: args.offline, ..context.input_finder(explicit_input) };
    let mut days = race_days(ids, &options, &mut finder)?;
    if let Some(percent) = args.fail_if_slower {
        for day in &mut days {
            day.fail_if_slower(percent);
        }
    }

    let is_one_day = ids.len() == 1 && (args.selection.day.is_some() || args.watch);
    let board = Scoreboard::new(&days);
    let mut write_errors = Vec::new();
    let mut written_files = Vec::new();
    if let Some(path) = &args.svg {
        let project = context.codebase.project().ok();
        let mut chart = if is_one_day {
            Chart::of_day(&board.days[0])
        } else {
            Chart::of_days(&board, project.and_then(|project| project.author()))
        };
        if let Some(project) = project {
            chart = chart.timed_on(&system::machine(), &project.context.compiler_name());
        }
        let has_times = days.iter().flat_map(|day| &day.races).any(|race| !race.ranked.is_empty());
        let outcome = if has_times {
            write_chart(path, &chart)
        } else {
            Err(anyhow!("nothing was timed, so {} was not written", shown(path)))
        };
        match outcome {
            Ok(()) => written_files.push(shown(path)),
            Err(error) => write_errors.push(format!("{error:#}")),
        }
    }
    if let Some(path) = &readme {
        match readme::update(context, path, &board) {
            Ok(true) => written_files.push(shown(path)),
            Ok(false) => {}
            Err(error) => write_errors.push(format!("{error:#}")),
        }
    }

    let has_overflow_checks = context.codebase.is_installed();
    terminal::out(if args.json {
        Races { board: &board, other_errors: &write_errors, has_overflow_checks }.document()
    } else if is_one_day {
        let has_detail = args.part.is_some() || terminal::is_verbose();
        let layout = if has_detail { Layout::Detail } else { Layout::Summary };
        report::race::day::render(&board.days[0], layout, terminal::width())
    } else {
        report::race::days::render(&board, terminal::width())
    });
    terminal::print(report::race::messages(&board));
    if has_overflow_checks {
        terminal::note(
            "these times include overflow checks; race inside a project to time without them",
        );
    }
    if !written_files.is_empty() {
        terminal::note(format!("wrote {}", written_files.join(" and ")));
    }
    for error in &write_errors {
        terminal::error(error);
    }
    if !args.json
        && let Some(race) = days.first().and_then(|day| day.widest_race_of(&Side::own()))
        && let Some(sentence) = verdict::progress(race)
    {
        terminal::out(sentence);
    }
    Ok(Exit::failure_if(!write_errors.is_empty() || days.iter().any(DayRace::has_failed)))
}

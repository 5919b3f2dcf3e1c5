use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use tinsel::Part;

use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, Which, given_input};
use crate::base::files::{self, shown};
use crate::base::terminal;
use crate::project::Profile;
use crate::puzzle::PuzzleId;
use crate::race::results::DayRace;
use crate::race::{Built, Meeting};
use crate::report::chart::Chart;
use crate::report::{self, json, markdown};
use crate::runner::Workspace;
use crate::store::PuzzleInput;

const BUDGET_PER_DAY: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel race --day 2
  tinsel race --day 2 --against HEAD --fail-if-slower 10
  tinsel race --day 2 --with 'py=python3 day02.py'
  tinsel race --year 2022 --readme --svg timings.svg")]
pub struct Args {
    #[command(flatten)]
    which: Which,

    /// Race only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2", conflicts_with = "readme")]
    part: Option<Part>,

    /// Take the input from a file, or with - from standard input
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Override a value that the day reads with Input::param
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE")]
    param: Vec<(String, String)>,

    /// The most time to spend, once built [default: 5 for each day]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    budget: Option<Duration>,

    /// Stop a part after this long [default: 60]
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS")]
    timeout: Option<Duration>,

    /// Build for this processor (target-cpu=native)
    #[arg(long)]
    native: bool,

    /// Also enter the day as it was at a git revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,

    /// Exit with 1 if a solution has become slower by more than this
    #[arg(long, value_name = "PERCENT", requires = "against", value_parser = percent)]
    fail_if_slower: Option<f64>,

    /// Also enter a program that reads the input on standard input and prints one answer a line
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=COMMAND", conflicts_with = "readme")]
    with: Vec<(String, String)>,

    /// Update the table of timings in the project's README.md
    #[arg(long)]
    readme: bool,

    /// Draw a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent =
        text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..1e9).contains(percent));
    percent.ok_or("expected a percentage, such as 10")
}

pub fn race(context: &Context, args: &Args) -> Result<bool> {
    let ids = context.written_days(&args.which)?;
    ensure!(args.with.is_empty() || ids.len() == 1, "--with is for one day; say which with --day");
    let readme = args
        .readme
        .then(|| context.workspace.project())
        .transpose()?
        .map(|project| project.root.join("README.md"));
    let mut days = hold_all(context, args, &ids)?;
    if let Some(percent) = args.fail_if_slower {
        days.iter_mut().for_each(|day| day.fail_if_slower(percent));
    }

    let is_checked = context.workspace.project().is_err();
    let single = days.first().filter(|_| ids.len() == 1 && args.which.day.is_some());
    match single {
        _ if args.json => json::print(json::races(&days, is_checked)),
        Some(day) => report::race::print(day),
        None => report::year::print(&days),
    }
    days.iter().for_each(report::race::print_errors);
    if is_checked {
        terminal::note(
            "these times include overflow checks, as this is the installed worker; a project's \
             races do not",
        );
    }

    let svg = args.svg.as_ref().map(|path| {
        files::write(path, single.map_or_else(|| Chart::of_days(&days), Chart::of_race).svg())
    });
    let failures: Vec<_> = svg
        .into_iter()
        .chain(readme.map(|path| update_readme(&path, &days)))
        .filter_map(Result::err)
        .collect();
    failures.iter().for_each(terminal::error);
    Ok(failures.is_empty() && !days.iter().any(DayRace::has_failed))
}

fn hold_all(context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Vec<DayRace>> {
    let mut given = given_input(args.input.as_deref(), ids)?;
    let profile = if args.native { Profile::Native } else { Profile::Timed };
    let copy = args
        .against
        .as_ref()
        .map(|revision| context.workspace.project()?.at_revision(revision))
        .transpose()?;
    let today = Built::build(&context.workspace, ids, profile)?;
    let past = copy.map(|(project, _lock)| {
        Built::build(&Workspace::Project(project, context.site.calendar), ids, profile)
    });
    let past = past.transpose().context("cannot build the revision")?;

    let mut left = args.budget;
    let mut days = Vec::new();
    for (index, id) in ids.iter().enumerate() {
        let budget = left.map_or(BUDGET_PER_DAY, |left| left / (ids.len() - index) as u32);
        let started = Instant::now();
        match hold(context, args, id, (&today, past.as_ref()), given.take(), budget) {
            Ok(Some(day)) => days.push(day),
            Ok(None) => ensure!(ids.len() > 1, "{id} has no part 2"),
            Err(error) => days.push(DayRace::failed(id, format!("{error:#}"))),
        }
        left = left.map(|left| left.saturating_sub(started.elapsed()));
    }
    Ok(days)
}

/// `None` for a day that does not have the part asked for.
fn hold(
    context: &Context,
    args: &Args,
    id: &PuzzleId,
    (today, past): (&Built, Option<&Built>),
    given: Option<PuzzleInput>,
    budget: Duration,
) -> Result<Option<DayRace>> {
    let today = today.builds(id)?.context("it was not built")?;
    let Some(parts) = today.checked.parts_within(args.part) else { return Ok(None) };
    let input = given.map_or_else(|| context.input(id, false), Ok)?;
    let revision = args.against.as_deref().unwrap_or_default();
    let then =
        past.map(|past| past.builds(id)).transpose().with_context(|| format!("at {revision}"))?;
    if matches!(then, Some(None)) {
        terminal::note(format!("{id} did not exist at {revision}"));
    }
    let params = flags::params(&args.param);
    let meeting = Meeting {
        today,
        past: then.flatten().map(|builds| (revision, builds)),
        commands: &args.with,
        parts,
        known: &context.known(id, &input, &params)?,
        input: &input,
        params: &params,
        examples: &context.workspace.examples(id)?,
        budget,
        timeout: args.timeout.unwrap_or(BATCH_TIMEOUT),
    };
    meeting.hold().map(Some)
}

fn update_readme(path: &Path, days: &[DayRace]) -> Result<()> {
    // Read as it is, so that every byte outside the block is written back.
    let bytes = files::read_bytes(path, files::TEXT_LIMIT)?.unwrap_or_default();
    let old = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let old =
        old.with_context(|| format!("{} is not UTF-8, and was left as it is", shown(path)))?;
    let new = markdown::with_timings(&old, days);
    files::write(
        path,
        new.with_context(|| format!("{} has only one of its two tinsel markers", shown(path)))?,
    )
}

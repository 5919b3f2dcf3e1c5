use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use tinsel::Part;

use super::context::Context;
use super::flags::{self, BATCH_TIMEOUT, Which, given_input};
use crate::base::files::{self, shown};
use crate::base::terminal;
use crate::project::{Profile, Revision};
use crate::puzzle::PuzzleId;
use crate::race::results::DayRace;
use crate::race::{Against, Built, Setup, race_day};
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

    /// Make no request
    #[arg(long)]
    offline: bool,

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

    let is_one_day = ids.len() == 1 && args.which.day.is_some();
    let single = if is_one_day { days.first() } else { None };
    let mut write_errors = Vec::new();
    if let Some(path) = &args.svg {
        let chart = single.map_or_else(|| Chart::of_days(&days), Chart::of_race);
        write_errors.extend(files::write(path, chart.svg()).err());
    }
    if let Some(path) = &readme {
        write_errors.extend(update_readme(path, &days).err());
    }
    let write_errors: Vec<_> = write_errors.iter().map(|error| format!("{error:#}")).collect();

    let is_checked = context.workspace.project().is_err();
    match single {
        _ if args.json => json::print(json::races(&days, &write_errors, is_checked)),
        Some(day) => report::race::print(day),
        None => report::year::print(&days),
    }
    report::race::print_doubts(&days);
    if is_checked {
        terminal::note(
            "these times include overflow checks, as this is the installed worker; a project's \
             races do not",
        );
    }
    write_errors.iter().for_each(terminal::error);
    Ok(write_errors.is_empty() && !days.iter().any(DayRace::has_failed))
}

/// The other side of `--against`, built.
struct Past {
    built: Built,
    differences: Vec<String>,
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
    let mut past = None;
    if let Some(Revision { project, differences, .. }) = &copy {
        let workspace = Workspace::Project(project.clone(), context.site.calendar);
        let built = Built::build(&workspace, ids, profile).context("cannot build the revision")?;
        past = Some(Past { built, differences: differences.clone() });
    }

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
    (today, past): (&Built, Option<&Past>),
    given: Option<PuzzleInput>,
    budget: Duration,
) -> Result<Option<DayRace>> {
    let today = today.builds(id)?.context("it was not built")?;
    let Some(parts) = today.checked.parts_within(args.part) else { return Ok(None) };
    let input = match given {
        Some(input) => input,
        None => context.input(id, args.offline)?,
    };
    let mut against = None;
    if let (Some(label), Some(Past { built, differences })) = (&args.against, past) {
        let builds = built.builds(id).with_context(|| format!("at {label}"))?;
        against = Some(Against { label, builds, differences });
    }
    let params = flags::params(&args.param);
    let setup = Setup {
        today,
        against,
        commands: &args.with,
        parts,
        known: &context.known(id, &input, &params)?,
        input: &input,
        params: &params,
        examples: &context.workspace.examples(id)?,
        budget,
        timeout: args.timeout.unwrap_or(BATCH_TIMEOUT),
    };
    race_day(&setup).map(Some)
}

fn update_readme(path: &Path, days: &[DayRace]) -> Result<()> {
    // Asked before reading, because reading a FIFO would wait for ever.
    files::ensure_writable(path)?;
    // Read as it is, so that every byte outside the block is written back.
    let bytes = files::read_bytes(path, files::TEXT_LIMIT)?.unwrap_or_default();
    let old = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let old =
        old.with_context(|| format!("{} is not UTF-8, and was left as it is", shown(path)))?;
    let new = markdown::with_timings(&old, days)
        .with_context(|| format!("{} was left as it is", shown(path)))?;
    files::write(path, new)
}

//! `tinsel profile`: shows the lines in which a day spends its time.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::Exit;
use super::context::Context;
use super::flags::{self, DaySelection, read_input_flag};
use crate::base::files;
use crate::base::terminal::{self, Spinner};
use crate::cargo::Profile;
use crate::process::{Job, Prints};
use crate::profile::{DayProfile, Workload, record};
use crate::report::one_day::DayView;
use crate::report::{self, json};
use crate::run::{AnswerCache, Inputs, MainInput, Plan, run_day};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel profile --day 23
  tinsel profile --day 23 --part 2 --svg flame.svg")]
pub struct Args {
    #[command(flatten)]
    selection: DaySelection,

    /// Profile only this part
    #[arg(long, short, value_parser = flags::part, value_name = "1|2")]
    part: Option<Part>,

    /// Profile this rival instead of the main solution
    #[arg(long, short, value_name = "NAME")]
    solution: Option<String>,

    /// Read the input from a file, or from standard input with -
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Override a value that the day reads with Input::param
    #[arg(long, value_parser = flags::assignment, value_name = "NAME=VALUE")]
    param: Vec<(String, String)>,

    /// Repeat the day for this long
    #[arg(long, value_parser = flags::seconds, value_name = "SECONDS", default_value = "2")]
    budget: Duration,

    /// Also write a flame graph
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn profile(context: &Context, args: &Args) -> Result<Exit> {
    ensure!(
        cfg!(any(target_os = "linux", target_os = "macos")),
        "profile needs Linux or macOS; here, use \
         `tinsel run --day N --unchecked --repeat 5 --under \"samply record\"`"
    );
    let root = &context.codebase.project()?.root;
    let ids = context.days_or_last_edited(&args.selection)?;
    let [id] = ids.as_slice() else { bail!("profile needs a single day; choose one with --day") };
    if let Some(path) = &args.svg {
        files::ensure_writable_svg(path)?;
    }
    let day = context.codebase.load_one(id, Profile::Timed)?;
    let solution = day.solution(args.solution.as_deref().unwrap_or(MAIN))?.name.as_str();
    let parts = day.parts_to_run(args.part).context("this day has no part 2")?;
    let mut finder = context.input_finder(read_input_flag(args.input.as_deref(), &ids)?);
    let input = &finder.find(id)?;
    AnswerCache { day: &day, input }.forget(parts);

    // A plain run comes first, so that a failure is reported as usual and not blamed on sampling.
    let spinner = Spinner::start(format!("profiling {id}"));
    let (params, timeout) = (flags::params(&args.param), flags::timeout(None, 1));
    let main = MainInput::Found { input, known: finder.known(id, input, &params) };
    let examples = context.codebase.examples(id);
    let inputs = Inputs { examples, main, account: context.store.account.clone() };
    let name = Some(solution.to_owned());
    let plan = Plan { solution: name, part: args.part, timeout, params, prints: Prints::Hide };
    let result = run_day(&day, &plan, inputs, &mut |_| ())?;
    if result.has_failed() {
        drop(spinner);
        if args.json {
            terminal::out(json::runs::document(&[result]));
        } else {
            terminal::print(DayView::default().finish(&result));
        }
        return Ok(Exit::Failure);
    }

    let (text, params, timeout) = (&input.text, &plan.params, timeout.for_day(&day));
    let workload = Workload {
        day: &day,
        solution,
        job: Job { parts, text, params, timeout, prints: Prints::Discard },
        answers: result.answers(),
        phase_ns: result.times().map(|ns| ns.unwrap_or(0)),
        budget: args.budget,
    };
    let profile = DayProfile::new(record(&workload)?, &day.program, root)?;
    drop(spinner);

    if let Some(path) = &args.svg {
        files::write(path, report::flame_graph::svg(&day, &profile))?;
    }
    if args.json {
        terminal::out(json::profiles::document(id, &profile));
    } else {
        terminal::out(report::profile::hot_lines(&day, &profile, terminal::width()));
    }
    if let Some(warning) = report::profile::few_samples_warning(&profile) {
        terminal::warn(warning);
    }
    Ok(Exit::Success)
}

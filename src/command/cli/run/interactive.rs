//! `--attach` and `--under`: runs in which the day or a debugger controls the terminal.

use std::ffi::OsString;

use anyhow::{Context as _, Result, bail, ensure};
use tinsel::internal::MAIN;

use super::{Args, input_finder};
use crate::base::terminal::Line;
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::cli::context::Context;
use crate::cli::{Exit, flags};
use crate::process::stopwatch::InputFile;
use crate::puzzle::PuzzleId;
use crate::report::one_day::DayView;
use crate::run::{AnswerCache, Inputs, MainInput, run_day};

pub fn run_attached(context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Exit> {
    let [id] = ids else { bail!("--attach needs a single day; choose one with --day") };
    ensure!(
        args.input.as_ref().is_none_or(|path| path != "-"),
        "--attach connects standard input to the day, so --input must be a file"
    );
    let day = context.codebase.load_one(id, args.profile(context))?;
    let plan = args.plan(ids);
    let mut finder = input_finder(context, args, ids)?;
    let input = &finder.find(id)?;
    let inputs = Inputs {
        examples: Ok(Vec::new()),
        main: MainInput::Found { input, known: finder.known(id, input, &plan.params) },
        account: context.store.account.clone(),
    };
    let result = terminal::without_spinner(|| run_day(&day, &plan, inputs, &mut |_| ()))?;
    // These answers may depend on what the user typed, so `submit` must not reuse any.
    AnswerCache { day: &day, input }.forget(day.parts);

    // Print results to stderr, so that stdout contains only the day's own output.
    for line in DayView::without_examples().finish(&result) {
        match line {
            Line::Result(text) => terminal::aside(text),
            other => terminal::print(vec![other]),
        }
    }
    Ok(Exit::failure_if(result.has_failed()))
}

pub fn run_under(tool: &str, context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Exit> {
    let [id] = ids else { bail!("--under needs a single day; choose one with --day") };
    let profile = if args.unchecked { Profile::Timed } else { Profile::Debug };
    let day = context.codebase.load_one(id, profile)?;
    let input = input_finder(context, args, ids)?.find(id)?;
    let solution = day.solution(args.solution.as_deref().unwrap_or(MAIN))?;
    let parts = day.parts_to_run(args.part).context("this day has no part 2")?;

    AnswerCache { day: &day, input: &input }.forget(parts);
    let file = InputFile::new(&input.text)?;
    let mut words: Vec<OsString> = Vec::new();
    for word in system::words(tool).context("--under has an unclosed quote")? {
        words.push(word.into());
    }
    words.push(day.program.path.clone().into());
    words.extend(file.arguments(&day, &solution.name, parts, &flags::params(&args.param)));
    if let Some(time) = args.repeat {
        words.push(time.as_secs_f64().to_string().into());
    }
    let program = system::resolve_program(&words[0].to_string_lossy());
    let program = program.unwrap_or(words[0].clone().into());
    let child = day.program.command_for(program).args(&words[1..]).spawn();
    let mut child = child.context(format!("cannot start {}", words[0].display()))?;
    // Let the debugger handle Ctrl-C.
    system::catch_ctrl_c();
    Ok(Exit::failure_if(!child.wait()?.success()))
}

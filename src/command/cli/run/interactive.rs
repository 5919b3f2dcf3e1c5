//! `--attach`, `--under` and the editor's Debug button: runs in which the day or a debugger controls the terminal.

use std::ffi::OsString;
use std::slice;

use anyhow::{Context as _, Result, bail, ensure};
use tinsel::internal::{MAIN, Parts, STANDALONE_FLAG};

use super::{Args, input_finder};
use crate::base::terminal::Line;
use crate::base::text::one_line;
use crate::base::{screen, system, terminal};
use crate::cargo::Profile;
use crate::cli::context::Context;
use crate::cli::{Exit, flags};
use crate::examples::Example;
use crate::process::Script;
use crate::process::stopwatch::InputFile;
use crate::puzzle::PuzzleId;
use crate::report::one_day::DayView;
use crate::run::{AnswerCache, Inputs, MainInput, run_day, with_overrides};
use crate::store::PuzzleInput;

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
    let modes = system::SavedModes::save();
    screen::mark_dirty();
    let result = terminal::without_spinner(|| run_day(&day, &plan, inputs, &mut |_| ()))?;
    // A crash in part 1 has reset the screen already, before part 2 ran.
    screen::mark_dirty();
    screen::reset();
    drop(modes);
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

/// Prints the script for a `tinsel-days` that a debugger has started. This builds nothing.
pub fn print_script(context: &Context, args: &Args) -> Result<Exit> {
    let ids = context.days_or_last_edited(&args.selection)?;
    let [id] = ids.as_slice() else { bail!("debugging needs a single day; choose one with --day") };
    if let Ok(project) = context.codebase.project() {
        project.register()?;
        if project.settings_of(id).is_unchecked {
            terminal::warn(
                "this build has overflow checks despite `unchecked = true`; \
                 to debug without them, use `tinsel run --under`",
            );
        }
    }
    let parts = args.part.map_or(context.calendar.parts_of(id, 2), Parts::Only);
    let mut script = Script::new();
    add_to_script(&mut script, context, args, id, parts)?;
    terminal::pass_on(script.text.as_bytes());
    Ok(Exit::Success)
}

/// Adds the day's input and returns it, or with `--example` adds each example.
fn add_to_script(
    script: &mut Script,
    context: &Context,
    args: &Args,
    id: &PuzzleId,
    parts: Parts,
) -> Result<Option<PuzzleInput>> {
    let (solution, params) = (args.solution.as_deref().unwrap_or(MAIN), flags::params(&args.param));
    if !args.example {
        let input = input_finder(context, args, slice::from_ref(id))?.find(id)?;
        script.add(id, solution, parts, &input.text, params);
        return Ok(Some(input));
    }
    let examples = context.codebase.examples(id)?;
    ensure!(!examples.is_empty(), "{id} has no example; add one with `tinsel examples`");
    let has_values = |example: &Example| parts.filter(|part| example.expected(part).is_some());
    // An example for one part may not suit the other, unless there is nothing else to run.
    let runs_all = examples.iter().all(|example| has_values(example).is_none());
    for (example, number) in examples.iter().zip(1..) {
        let Some(parts) = (if runs_all { Some(parts) } else { has_values(example) }) else {
            continue;
        };
        for part in parts.iter() {
            if let Some(value) = example.expected(part) {
                terminal::note(format!(
                    "example {number} expects {} for part {part}",
                    one_line(&value)
                ));
            }
        }
        script.add(
            id,
            solution,
            parts,
            &example.input(),
            with_overrides(example.params(), &params),
        );
    }
    Ok(None)
}

pub fn run_under(tool: &str, context: &Context, args: &Args, ids: &[PuzzleId]) -> Result<Exit> {
    let [id] = ids else { bail!("--under needs a single day; choose one with --day") };
    let profile = if args.unchecked { Profile::Timed } else { Profile::Debug };
    let day = context.codebase.load_one(id, profile)?;
    day.solution(args.solution.as_deref().unwrap_or(MAIN))?;
    let parts = day.parts_to_run(args.part).context("this day has no part 2")?;
    let mut script = Script::new();
    if let Some(input) = add_to_script(&mut script, context, args, id, parts)? {
        AnswerCache { day: &day, input: &input }.forget(parts);
    }

    let file = InputFile::new(&script.text)?;
    let mut words: Vec<OsString> = Vec::new();
    for word in system::words(tool).context("--under has an unclosed quote")? {
        words.push(word.into());
    }
    words.push(day.program.path.clone().into());
    words.extend([STANDALONE_FLAG.into(), file.path().into()]);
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

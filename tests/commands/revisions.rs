//! Tests that both sides of `race --against` are built the same way, or the difference is reported.

use crate::support::{Output, Sandbox};

const RACE: &str = "race --day 1 --budget 0.2 --against HEAD --json";

fn answer_of(output: &Output, name: &str) -> String {
    output.entrant(0, name)["answers"][0].as_str().unwrap().to_owned()
}

fn flags(name: &str) -> String {
    format!("build.rustflags = ['--cfg={name}']\n")
}

#[test]
fn untracked_config_is_shared_and_diffs_are_reported() {
    let mut sandbox = Sandbox::no_project();
    sandbox.write(".cargo/config.toml", flags("above"));
    sandbox.init("repository");
    sandbox.root.push("repository");
    // Different compiler flags would invalidate the builds in a shared target directory.
    sandbox.set("CARGO_TARGET_DIR", sandbox.home.join("target"));
    // The day's answer shows which flags it was built with.
    sandbox.day(1, ["u8::from(cfg!(above)) + 2 * u8::from(cfg!(inside))", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.commit();

    sandbox.write(".cargo/config.toml", flags("inside"));
    let output = sandbox.run(RACE).ok().lacks("not built as");
    assert_eq!(answer_of(&output, "main"), "3");
    assert_eq!(answer_of(&output, "main@HEAD"), "3");

    sandbox.git("add .cargo");
    sandbox.append("Cargo.toml", "[profile.release]\ncodegen-units = 1\n");
    let output = sandbox.run(RACE).fails_with(".cargo/config.toml differs");
    assert_eq!(answer_of(&output, "main"), "3");
    assert_eq!(answer_of(&output, "main@HEAD"), "1");
    assert!(output.json()["races"][0]["notes"][0].as_str().unwrap().contains("release profile"));
}

#[test]
#[cfg(unix)]
fn both_sides_are_built_from_the_project_dir() {
    use std::os::unix::fs::PermissionsExt;

    // rustup picks a toolchain by cargo's working directory, which this wrapper logs.
    let mut sandbox = Sandbox::project();
    let log = sandbox.home.join("folders");
    let script = format!("#!/bin/sh\npwd -P >> {log:?}\nexec {:?} \"$@\"\n", env!("CARGO"));
    sandbox.write("../cargo", script);
    let cargo = sandbox.home.join("cargo");
    std::fs::set_permissions(&cargo, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.set("CARGO", cargo);
    sandbox.solved_day(1);
    sandbox.commit();

    sandbox.run(RACE).ok();
    let folders = sandbox.read(log);
    assert!(folders.lines().count() >= 4, "{folders}");
    for dir in folders.lines() {
        assert_eq!(sandbox.root.canonicalize().unwrap(), *dir);
    }
}

#[test]
fn path_dep_is_versioned_only_inside_the_repository() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("outer", "../outer", "pub const N: u8 = 10;");
    let absolute_path = sandbox.root.join("inner");
    sandbox.add_crate("inner", absolute_path.to_str().unwrap(), "pub const N: u8 = 1;");
    sandbox.day(1, ["outer::N + inner::N", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.commit();
    sandbox.write("inner/src/lib.rs", "pub const N: u8 = 2;");
    let output = sandbox.run(RACE).exits(1);
    assert_eq!(answer_of(&output, "main"), "12");
    assert_eq!(answer_of(&output, "main@HEAD"), "11");
}

#[test]
#[cfg(unix)]
fn revision_handles_submodules_links_and_line_ends() {
    let mut sandbox = Sandbox::project();
    let link = sandbox.home.join("link");
    std::os::unix::fs::symlink(&sandbox.root, &link).unwrap();
    sandbox.add_crate("linked", link.join("linked").to_str().unwrap(), "pub const N: u8 = 1;");
    let change_submodule = |sandbox: &mut Sandbox, number: u8| {
        sandbox.root.push("days/shared");
        sandbox.write("mod.rs", format!("pub const N: u8 = {number};"));
        sandbox.commit();
        sandbox.root = sandbox.root.ancestors().nth(2).unwrap().to_owned();
    };
    change_submodule(&mut sandbox, 1);
    sandbox.write("days/y2021/lines.txt", "a\nb\n");
    sandbox.write("far.txt", "1");
    let numbers = format!(
        "format!(\"{{:?}}\", [linked::N, crate::shared::N, include!({:?}), \
         include_str!(\"lines.txt\").len() as u8])",
        link.join("far.txt")
    );
    sandbox.day(1, [&numbers, "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.commit();
    sandbox.git("config core.autocrlf true");
    change_submodule(&mut sandbox, 2);
    sandbox.write("linked/src/lib.rs", "pub const N: u8 = 2;");
    sandbox.write("far.txt", "2");

    let output = sandbox.run(RACE).fails_with("it uses the current version of far.txt");
    assert_eq!(answer_of(&output, "main"), "[2, 2, 2, 4]");
    assert_eq!(answer_of(&output, "main@HEAD"), "[1, 1, 2, 4]");
}

#[test]
fn params_are_not_held_against_code_with_constants() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["70", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.commit();
    sandbox.day(1, ["input.param(\"size\", 71)?", "Answer::Unsolved"]);
    sandbox.examples(1, &["input = 'x'\nparams.size = 6\npart1 = 6"]);
    let output = sandbox.run(RACE).fails_with("nothing shows who is right");
    assert_eq!(output.lacks("fails example").json()["standings"][0]["won"], 0);
}

#[test]
fn race_works_from_a_hook_in_a_linked_worktree() {
    let mut sandbox = Sandbox::no_project();
    sandbox.init("hooked");
    sandbox.root.push("hooked");
    let rival = |name: &str| format!("rivals.raw(Part::One, \"{name}\", |_| Ok(1.into()));");
    sandbox.day_with(1, ["1", "Answer::Unsolved"], &rival("old"));
    sandbox.root.pop();
    sandbox.commit();
    sandbox.git("worktree add ../linked");

    let git_dir = sandbox.root.join(".git/worktrees/linked");
    sandbox.set("GIT_INDEX_FILE", git_dir.join("index"));
    sandbox.set("GIT_DIR", git_dir);
    sandbox.root = sandbox.home.join("linked/hooked");
    sandbox.input(1, "x");
    sandbox.day_with(1, ["1", "Answer::Unsolved"], &rival("new"));
    let output = sandbox.run(&format!("{RACE} --fail-if-slower 100000 --offline")).ok();
    output
        .has("new was not compared with HEAD: HEAD does not have it")
        .has("old was not compared with HEAD: only HEAD has it");
}

#[test]
fn missing_revision_in_a_shallow_clone_suggests_fetching() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.commit();
    let race = "race --day 1 --against HEAD~1";
    sandbox.run(race).fails_with("no revision of that name").lacks("shallow");
    sandbox.write(".git/shallow", format!("{}\n", sandbox.git("rev-parse HEAD").trim()));
    sandbox.run(race).fails_with("`fetch-depth: 0`");
}

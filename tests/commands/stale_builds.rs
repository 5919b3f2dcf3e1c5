//! Tests that answers come from current file contents, regardless of modification times.

use crate::support::Sandbox;

#[test]
fn any_source_file_with_an_old_mtime_is_rebuilt() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.add_crate("tools", "../tools", "pub const N: u32 = 1000;");
    sandbox.append("Cargo.toml", "[lib]\nname = 'own'\n");
    sandbox.write("src/lib.rs", "pub const N: u32 = 100;");
    sandbox.write("elsewhere.rs", "pub const N: u32 = 10;");
    sandbox.write("days/y2021/table.txt", "1");
    let sum = "tools::N + own::N + elsewhere::N + include_str!(\"table.txt\").parse::<u32>()?";
    sandbox.day(1, [sum, "0"]);
    sandbox.append("days/y2021/day01.rs", "#[path = \"../../elsewhere.rs\"] mod elsewhere;");
    sandbox.input(1, "x");
    assert_eq!(sandbox.part1_answer(1), "1111");

    for (path, text, answer) in [
        ("elsewhere.rs", "pub const N: u32 = 20;", "1121"),
        ("src/lib.rs", "pub const N: u32 = 200;", "1221"),
        ("../tools/src/lib.rs", "pub const N: u32 = 2000;", "2221"),
    ] {
        sandbox.write_backdated(path, text);
        assert_eq!(sandbox.part1_answer(1), answer, "{path}");
    }
    sandbox.write_backdated("days/y2021/table.txt", "2");
    sandbox.run("submit --day 1 --yes").exits(1);
    assert_eq!(sandbox.site.take_requests(), ["POST /2021/day/1/answer level=1&answer=2222"]);
}

#[cfg(target_os = "linux")]
#[test]
fn edit_that_is_undone_after_an_interrupted_build_is_not_used() {
    let mut sandbox = Sandbox::optimised_project();
    sandbox.set("CARGO_TARGET_DIR", sandbox.root.join("target"));
    let shell = |script| {
        let mut command = sandbox.program("sh");
        command.current_dir(sandbox.root.join("target/tinsel-checked")).args(["-c", script]);
        crate::support::Output::of(&mut command).ok();
    };
    // A smaller day would share its codegen unit with `main`, which is compiled every time.
    let sum_plus = |n: u8| format!("input.lines_as::<u64>()?.iter().sum::<u64>() + {n}");
    sandbox.input(1, "1");
    sandbox.day(1, [&sum_plus(10), "0"]);
    assert_eq!(sandbox.part1_answer(1), "11");

    // Put back the hard links from before the next build, as if it had never finished.
    shell("cp --archive --link incremental before");
    sandbox.day(1, [&sum_plus(20), "0"]);
    assert_eq!(sandbox.part1_answer(1), "21");
    shell("rm -r incremental ../tinsel && mv before incremental");

    sandbox.day(1, [&sum_plus(10), "0"]);
    assert_eq!(sandbox.part1_answer(1), "11");
}

#[test]
fn library_from_a_failed_build_is_not_trusted() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("shaky", "../shaky", "pub const N: u8 = 1;");
    sandbox.day(1, ["shaky::N", "0"]);
    sandbox.input(1, "x");
    assert_eq!(sandbox.part1_answer(1), "1");

    sandbox.write("../shaky/src/lib.rs", "pub const N: u8 = 2;");
    sandbox.day(1, ["shaky::N +", "0"]);
    sandbox.run("--day 1").exits(1);
    sandbox.write_backdated("../shaky/src/lib.rs", "pub const N: u8 = 1;");
    sandbox.day(1, ["shaky::N", "0"]);
    assert_eq!(sandbox.part1_answer(1), "1");
}

#[test]
fn restored_shared_file_invalidates_every_worker() {
    let sandbox = Sandbox::project();
    sandbox.write("days/y2021/table.txt", "1");
    for day in [1, 2] {
        sandbox.day(day, ["include_str!(\"table.txt\")", "0"]);
        sandbox.input(day, "x");
        assert_eq!(sandbox.part1_answer(day), "1");
    }
    sandbox.write_backdated("days/y2021/table.txt", "2");
    assert_eq!(sandbox.part1_answer(2), "2");
    assert_eq!(sandbox.part1_answer(1), "2");
}

#[test]
fn file_saved_mid_build_then_restored_is_rebuilt() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["2", "0"]);
    sandbox.write("saved.rs", sandbox.read("days/y2021/day01.rs"));
    sandbox.day(1, ["1", "0"]);
    sandbox.input(1, "x");
    let original = sandbox.read("days/y2021/day01.rs");
    // A build script runs after tinsel has read the day, and before the compiler does.
    let save = "println!(\"cargo::rerun-if-changed=build.rs\");
        let _ = std::fs::rename(\"saved.rs\", \"days/y2021/day01.rs\");";
    sandbox.write("build.rs", format!("fn main() {{ {save} }}"));
    assert_eq!(sandbox.part1_answer(1), "2");
    sandbox.write_backdated("days/y2021/day01.rs", &original);
    assert_eq!(sandbox.part1_answer(1), "1");
}

#[test]
fn unchanged_project_is_not_rebuilt() {
    let mut sandbox = Sandbox::project();
    sandbox.set("CARGO_TARGET_DIR", sandbox.root.join("target"));
    sandbox.write("days/y2021/table.txt", "1");
    sandbox.day(1, ["include_str!(\"table.txt\")", "0"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1 --verbose").ok().has("cargo rustc").lacks("may be old");
    sandbox.run("--day 1 --verbose").ok().lacks("cargo");
    assert!(sandbox.read("target/CACHEDIR.TAG").contains("created by cargo"));
}

#[test]
fn no_setting_turns_overflow_checks_off() {
    let mut sandbox = Sandbox::project();
    // Under Wine, rustc crashes on the third incremental build of an unchanged library.
    sandbox.set("CARGO_INCREMENTAL", "0");
    sandbox.set("CARGO_TARGET_DIR", sandbox.root.join("target"));
    for name in ["any", "named"] {
        let code = "#[inline(never)] pub fn double(n: u8) -> u8 { n * 2 }";
        sandbox.add_crate(name, &format!("../{name}"), code);
    }
    let unchecked = "\"*\".overflow-checks = false\nnamed.overflow-checks = false";
    sandbox.append("Cargo.toml", &format!("[profile.release.package]\n{unchecked}\n"));
    sandbox.day(1, ["any::double(input.text().parse()?)", "named::double(input.text().parse()?)"]);
    sandbox.input(1, "200");
    let statuses =
        |sandbox: &Sandbox| sandbox.run("--day 1 --json").has("overflow\n").parts("status");
    assert_eq!(statuses(&sandbox), "panic panic");

    for flags in ["['-C', 'overflow-checks=off']", "'-C overflow-checks=no'"] {
        sandbox.write(".cargo/config.toml", format!("build.rustflags = {flags}"));
        assert_eq!(statuses(&sandbox), "panic panic", "{flags}");
    }
    // Where both checks and assertions are on, cargo passes only the flag for assertions.
    sandbox.append("Cargo.toml", "[profile.release]\ndebug-assertions = true\n");
    sandbox.set("RUSTFLAGS", "-Cdebug-assertions=off");
    assert_eq!(statuses(&sandbox), "panic panic");

    sandbox.append("Cargo.toml", "[profile.dev]\noverflow-checks = false\n");
    if cfg!(unix) {
        sandbox.run("--day 1 --under env").fails_with("with overflow");
    }
}

//! An answer comes from what the files hold now, whatever their times say.

use crate::support::Sandbox;

#[test]
fn any_file_that_the_compiler_read_may_be_put_back_with_an_old_time() {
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
    assert_eq!(sandbox.first_answer(1), "1111");

    for (path, text, answer) in [
        ("elsewhere.rs", "pub const N: u32 = 20;", "1121"),
        ("src/lib.rs", "pub const N: u32 = 200;", "1221"),
        ("../tools/src/lib.rs", "pub const N: u32 = 2000;", "2221"),
    ] {
        sandbox.put_back(path, text);
        assert_eq!(sandbox.first_answer(1), answer, "{path}");
    }
    sandbox.put_back("days/y2021/table.txt", "2");
    sandbox.run("submit --day 1 --yes").exits(1);
    assert_eq!(sandbox.site.take_requests(), ["POST /2021/day/1/answer level=1&answer=2222"]);
}

#[test]
fn a_library_that_was_compiled_in_a_failed_build_is_not_trusted() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("shaky", "../shaky", "pub const N: u8 = 1;");
    sandbox.day(1, ["shaky::N", "0"]);
    sandbox.input(1, "x");
    assert_eq!(sandbox.first_answer(1), "1");

    sandbox.write("../shaky/src/lib.rs", "pub const N: u8 = 2;");
    sandbox.day(1, ["shaky::N +", "0"]);
    sandbox.run("--day 1").exits(1);
    sandbox.put_back("../shaky/src/lib.rs", "pub const N: u8 = 1;");
    sandbox.day(1, ["shaky::N", "0"]);
    assert_eq!(sandbox.first_answer(1), "1");
}

#[test]
fn a_worker_for_other_days_is_not_reused_after_a_shared_file_was_put_back() {
    let sandbox = Sandbox::project();
    sandbox.write("days/y2021/table.txt", "1");
    for day in [1, 2] {
        sandbox.day(day, ["include_str!(\"table.txt\")", "0"]);
        sandbox.input(day, "x");
        assert_eq!(sandbox.first_answer(day), "1");
    }
    sandbox.put_back("days/y2021/table.txt", "2");
    assert_eq!(sandbox.first_answer(2), "2");
    assert_eq!(sandbox.first_answer(1), "2");
}

#[test]
fn a_file_that_is_saved_during_a_build_and_then_put_back_is_compiled_again() {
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
    assert_eq!(sandbox.first_answer(1), "2");
    sandbox.put_back("days/y2021/day01.rs", &original);
    assert_eq!(sandbox.first_answer(1), "1");
}

#[test]
fn a_run_with_nothing_changed_compiles_nothing() {
    let mut sandbox = Sandbox::project();
    sandbox.set("CARGO_TARGET_DIR", sandbox.root.join("target"));
    sandbox.write("days/y2021/table.txt", "1");
    sandbox.day(1, ["include_str!(\"table.txt\")", "0"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1 --verbose").ok().has("cargo rustc").lacks("may be old");
    sandbox.run("--day 1 --verbose").ok().lacks("cargo");
    assert!(sandbox.read("target/CACHEDIR.TAG").starts_with("Signature: 8a477f597d28d172"));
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

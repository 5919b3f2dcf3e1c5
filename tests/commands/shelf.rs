//! A day that has not changed is not compiled again, and no answer becomes stale by that.

use crate::support::Sandbox;

/// Writes a day whose part 1 is `code`, with `items` after it.
fn day(sandbox: &Sandbox, day: u8, code: &str, items: &str) {
    sandbox.day(day, [code, "Answer::Unsolved"]);
    sandbox.append(&format!("days/y2021/day{day:02}.rs"), items);
    sandbox.input(day, "x");
}

#[track_caller]
fn answers(sandbox: &Sandbox) -> String {
    sandbox.run("--part 1 --json").ok().parts("answer")
}

#[test]
fn only_the_days_that_changed_are_compiled_whichever_ran_in_between() {
    let sandbox = Sandbox::project();
    // It answers with the stamp of the build that it is in, and has a warning.
    let stamp = "option_env!(\"TINSEL_STAMP\").unwrap()";
    day(&sandbox, 1, stamp, "#[warn(warnings, dead_code)] const IDLE: u8 = 0;");
    day(&sandbox, 2, "2", "");
    let first_build = answers(&sandbox).replace(" 2", "");

    day(&sandbox, 2, "22", "");
    sandbox.run("--day 2").ok().has("22").lacks("IDLE");
    sandbox.run("--verbose").ok().lacks("cargo").has("IDLE");
    day(&sandbox, 3, "3", "");
    assert_eq!(answers(&sandbox), format!("{first_build} 22 3"));

    day(&sandbox, 2, "2", "");
    sandbox.run("--day 2 --verbose").ok().lacks("cargo").lacks("IDLE");
}

#[test]
fn a_day_is_compiled_again_when_what_it_takes_from_another_changes() {
    let sandbox = Sandbox::project();
    sandbox.write("days/common.rs", "pub struct Shared;");
    let ways = [
        ("super::day01::N", "", "pub const N: u8 = #;"),
        ("crate::common::Shared::N", "", "impl crate::common::Shared { pub const N: u8 = #; }"),
        ("crate::number!()", "", "#[macro_export] macro_rules! number { () => { # } }"),
        ("copy::N", "#[path = \"day01.rs\"] mod copy;", "pub const N: u8 = #;"),
    ];
    for (code, items, given) in ways {
        day(&sandbox, 1, "0", &given.replace("= #", "= 1").replace("{ # }", "{ 1 }"));
        day(&sandbox, 2, code, items);
        assert_eq!(answers(&sandbox), "0 1", "{code}");
        day(&sandbox, 1, "0", &given.replace("= #", "= 2").replace("{ # }", "{ 2 }"));
        assert_eq!(answers(&sandbox), "0 2", "{code}");
        day(&sandbox, 2, &format!("{code} + 1"), items);
        assert_eq!(answers(&sandbox), "0 3", "{code}");
    }
}

#[test]
fn a_day_is_compiled_again_when_a_variable_a_feature_or_a_build_script_changes() {
    let mut sandbox = Sandbox::project();
    let code = "(option_env!(\"SIZE\").unwrap_or(\"-\"), u8::from(cfg!(feature = \"big\")))";
    day(&sandbox, 1, code, "");
    assert_eq!(answers(&sandbox), "-,0");
    sandbox.set("SIZE", "7");
    assert_eq!(answers(&sandbox), "7,0");
    sandbox.append("Cargo.toml", "[features]\ndefault = ['big']\nbig = []\n");
    assert_eq!(answers(&sandbox), "7,1");

    let script = r#"fn main() {
        println!("cargo::rerun-if-env-changed=WIDTH");
        println!("cargo::rustc-env=SIZE={}", std::env::var("WIDTH").unwrap());
    }"#;
    sandbox.write("build.rs", script);
    for width in ["8", "9"] {
        sandbox.set("WIDTH", width);
        assert_eq!(answers(&sandbox), format!("{width},1"));
    }
}

#[test]
fn a_revision_shares_the_dependencies_and_keeps_its_own_libraries() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("afar", "../afar", "pub const N: u8 = 1;");
    sandbox.add_crate("near", "near", "pub const OLD: u8 = 1;");
    day(&sandbox, 1, "afar::N + near::OLD", "");
    sandbox.commit();
    sandbox.write("near/src/lib.rs", "pub const NEW: u8 = 2;");
    day(&sandbox, 1, "afar::N + near::NEW", "");
    sandbox.run("race --day 1 --budget 0.1 --verbose").ok().has("compiling afar");

    let race = sandbox.run("race --day 1 --budget 0.1 --against HEAD --verbose");
    race.lacks("compiling afar").has("main answers 3, main@HEAD answers 2");
    day(&sandbox, 1, "afar::N + near::NEW + 1", "");
    assert_eq!(answers(&sandbox), "4");
}

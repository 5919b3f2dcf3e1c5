//! Tests that unchanged days are not recompiled, and that the build cache is never stale.

use crate::support::{Sandbox, with_slashes};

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
fn editing_or_adding_a_day_does_not_rebuild_others() {
    let sandbox = Sandbox::project();
    // Day 1 returns its build's stamp, and has a compiler warning.
    let stamp = "option_env!(\"TINSEL_STAMP\").unwrap()";
    day(&sandbox, 1, stamp, "#[warn(warnings, dead_code)] const IDLE: u8 = 0;");
    for number in 2..=5 {
        day(&sandbox, number, &number.to_string(), "");
    }
    let first_build = answers(&sandbox).replace(" 2 3 4 5", "");
    sandbox.run("--day 2 --verbose").ok().lacks("cargo").lacks("IDLE");

    day(&sandbox, 5, "55", "");
    assert_eq!(answers(&sandbox), format!("{first_build} 2 3 4 55"));
    day(&sandbox, 6, "6", "");
    assert_eq!(answers(&sandbox), format!("{first_build} 2 3 4 55 6"));
    sandbox.run("--verbose").ok().lacks("cargo").has("IDLE");
}

#[test]
fn impl_from_another_day_works_despite_broken_days() {
    let sandbox = Sandbox::project();
    sandbox.write("days/common.rs", "pub struct Vm;");
    day(&sandbox, 1, "0", "impl crate::common::Vm { pub const N: u8 = 1; }");
    day(&sandbox, 2, "crate::common::Vm::N", "");
    day(&sandbox, 3, "crate::common::Vm::NOWHERE", "");
    sandbox.run("--day 2").ok().lacks("error");
    let all = sandbox.run("--part 1 --json").fails_with("NOWHERE").lacks("`N`");
    assert_eq!(all.parts("answer"), "0 1 -");
}

#[test]
#[cfg(unix)]
fn include_through_a_symlink_is_tracked() {
    let sandbox = Sandbox::project();
    sandbox.write("../afar/helpers/mod.rs", "pub const N: u8 = include!(\"../table.txt\");");
    std::os::unix::fs::symlink("../../afar/helpers", sandbox.root.join("days/helpers")).unwrap();
    day(&sandbox, 1, "crate::helpers::N", "");
    for number in ["1", "2"] {
        sandbox.write("../afar/table.txt", number);
        assert_eq!(answers(&sandbox), number);
    }
}

#[test]
fn excluded_project_tracks_lock_file_and_dep_env() {
    let mut sandbox = Sandbox::no_project();
    sandbox.write("Cargo.toml", "[workspace]\nexclude = ['apart']\n");
    sandbox.init("apart");
    assert!(!sandbox.read("Cargo.toml").contains("members"));
    sandbox.set("CARGO_HOME", sandbox.home.join("cargo"));
    sandbox.unset("CARGO_NET_OFFLINE");
    let script = r#"fn main() {
        println!("cargo::rerun-if-env-changed=WIDTH");
        println!("cargo::rustc-env=SEEN={}", std::env::var("WIDTH").unwrap());
    }"#;
    let publish = |sandbox: &mut Sandbox, number: u8| {
        let root = std::mem::replace(&mut sandbox.root, sandbox.home.join("remote"));
        sandbox.write("Cargo.toml", "[package]\nname = 'remote'\nedition = '2024'\n");
        sandbox.write("build.rs", script);
        sandbox
            .write("src/lib.rs", format!("pub const N: (u8, &str) = ({number}, env!(\"SEEN\"));"));
        sandbox.commit();
        sandbox.root = root;
    };
    publish(&mut sandbox, 1);
    sandbox.root.push("apart");
    let url = with_slashes(&format!("file://{}", sandbox.home.join("remote").display()));
    sandbox.append("Cargo.toml", &format!("remote = {{ git = '{url}' }}\n"));
    day(&sandbox, 1, "remote::N", "");
    for width in ["7", "8"] {
        sandbox.set("WIDTH", width);
        assert_eq!(answers(&sandbox), format!("1,{width}"));
    }
    publish(&mut sandbox, 2);
    sandbox.cargo("update remote").ok();
    assert_eq!(answers(&sandbox), "2,8");
}

#[test]
fn env_feature_or_build_script_change_rebuilds() {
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
    sandbox.run("--verbose").ok().lacks("cargo");

    // A build script with no `rerun-if` lines may have read any file in its package.
    let script = r#"fn main() {
        println!("cargo::rustc-env=SIZE={}", std::fs::read_to_string("size.txt").unwrap());
    }"#;
    sandbox.write("build.rs", script);
    for size in ["3", "4"] {
        sandbox.write_backdated("size.txt", size);
        assert_eq!(answers(&sandbox), format!("{size},1"));
    }
}

#[test]
fn revision_shares_deps_but_not_local_libraries() {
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

    // Neither side has replaced the other's library, and a new commit changes only its own files.
    sandbox.commit();
    sandbox.run("race --day 1 --budget 0.1 --against HEAD").ok();
    day(&sandbox, 1, "afar::N + near::NEW + 2", "");
    sandbox.commit();
    sandbox.run("race --day 1 --budget 0.1 --against HEAD --verbose").ok().lacks("compiling");
}

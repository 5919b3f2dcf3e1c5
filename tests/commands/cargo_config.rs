//! Tests that a day gets the same environment as under `cargo run`, wherever `target/` is.

use crate::support::Sandbox;

#[test]
fn days_and_their_tests_get_cargo_env() {
    let mut sandbox = Sandbox::project();
    let settings = "[env]\nPLAIN = 'p'\nPLACE = { value = 'data', relative = true }\n\
        KEPT = 'theirs'\nFORCED = { value = 'f', force = true }";
    sandbox.write(".cargo/config.toml", settings);
    sandbox.write("build.rs", "fn main() { println!(\"cargo::rustc-env=SCRIPTED=s\") }");
    for name in ["KEPT", "FORCED"] {
        sandbox.set(name, "mine");
    }

    // Cargo passes the same variables to the compiler, so `env!` has the expected values.
    let names = "PLAIN PLACE KEPT FORCED SCRIPTED OUT_DIR CARGO_MANIFEST_DIR CARGO_PKG_NAME \
        CARGO_PKG_VERSION_MINOR CARGO_PKG_AUTHORS";
    let mut checks = String::new();
    for name in names.split_whitespace() {
        checks += &format!("assert_eq!(std::env::var({name:?}).unwrap(), env!({name:?}));");
    }
    sandbox.day(1, [&format!("{checks} 1"), "2"]);
    sandbox.append("days/y2021/day01.rs", &format!("#[test] fn sees_them() {{ {checks} }}"));
    sandbox.input(1, "x");
    sandbox.run("--day 1").ok();
    sandbox.run("test --day 1").ok().has("1 passed");
    sandbox.run("race --day 1 --budget 0.1").ok();
}

#[test]
#[cfg(target_os = "linux")]
fn dynamic_library_is_found_or_loader_message_is_shown() {
    let sandbox = Sandbox::project();
    sandbox.write("seven.c", "int seven(void) { return 7; }");
    let script = r#"fn main() {
        let folder = std::env::var("OUT_DIR").unwrap();
        let folder = if std::path::Path::new("hidden").is_dir() { "hidden" } else { &folder };
        let library = format!("{folder}/libseven.so");
        std::process::Command::new("cc").args(["-shared", "seven.c", "-o", &library]).status().unwrap();
        println!("cargo::rerun-if-changed=seven.c\ncargo::rustc-link-search=native={folder}");
    }"#;
    sandbox.write("build.rs", script);
    let call = "#[link(name = \"seven\")] unsafe extern \"C\" { safe fn seven() -> i32; } seven()";
    sandbox.day(1, [call, "0"]);
    sandbox.input(1, "x");
    assert_eq!(sandbox.part1_answer(1), "7");

    sandbox.write("hidden/.keep", "");
    sandbox.append("seven.c", "\n");
    sandbox.run("--day 1").fails_with("libseven.so: cannot open shared object file");
}

#[test]
fn error_in_external_file_fails_only_its_days() {
    let sandbox = Sandbox::project();
    for day in 1..=4 {
        sandbox.day(day, ["1", "2"]);
        sandbox.input(day, "x");
    }
    sandbox.write("elsewhere.rs", "const N: u8 = \"\";");
    sandbox.append("days/y2021/day02.rs", "#[path = \"../../elsewhere.rs\"] mod elsewhere;");
    // The linker's errors name no file at all.
    sandbox.day(3, ["unsafe extern \"C\" { safe fn nowhere() -> u8; } nowhere()", "2"]);
    let output = sandbox.run("--part 1 --json").fails_with("elsewhere.rs:1: mismatched types");
    assert_eq!(output.parts("status"), "solved build-failed build-failed solved");
}

#[test]
fn target_and_build_dirs_follow_cargo_config() {
    let mut sandbox = Sandbox::no_project();
    sandbox.run("init .").ok();
    sandbox.write(".cargo/config.toml", "[build]\ntarget-dir = 'final'\nbuild-dir = 'between'");
    sandbox.unset("CARGO_TARGET_DIR");
    sandbox.write("days/y2021/table.txt", "1");
    sandbox.day(1, ["include_str!(\"table.txt\")", "0"]);
    sandbox.examples(1, &["input = 'x'\npart1 = 1"]);
    sandbox.run("--day 1 --example").ok();
    sandbox.write_backdated("days/y2021/table.txt", "2");
    sandbox.cargo("test").exits(101).has("2 ✗ expected 1");
    assert!(sandbox.exists("final/CACHEDIR.TAG") && !sandbox.exists("target"));
}

#[test]
#[cfg(unix)]
fn runner_from_included_config_is_used() {
    let sandbox = Sandbox::project();
    let version = sandbox.cargo("--version").ok().text();
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    // Cargo supports `include` since 1.94.
    if minor < 94 {
        return;
    }
    sandbox.write(".cargo/config.toml", "[[include]]\npath = 'more.toml'\n");
    let runners = "target.'cfg(windows)'.runner = 'false'\n\
        target.'cfg(unix)'.runner = ['env', 'RUN_BY=env']";
    sandbox.write(".cargo/more.toml", format!("env.SIZE = '1'\n{runners}"));
    sandbox.day(1, ["(env!(\"SIZE\"), std::env::var(\"RUN_BY\")?)", "0"]);
    sandbox.input(1, "x");
    assert_eq!(sandbox.part1_answer(1), "1,env");
    sandbox.replace(".cargo/more.toml", "'1'", "'2'");
    assert_eq!(sandbox.part1_answer(1), "2,env");
}

//! Tests `init`, `import` and shell completions.

use crate::support::{Output, Sandbox};

#[test]
fn standalone_project_works_from_init_to_check() {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.run("new").fails_with("tinsel init");
    sandbox.run("init 'my aoc'").ok();
    sandbox.root.push("my aoc");
    sandbox.set("CARGO_TARGET_DIR", "built here");
    sandbox.run("new --year 2021 --day 5").ok();
    sandbox.cargo("check --quiet").ok().lacks("warning");

    let code = sandbox.read("days/y2021/day05.rs");
    let solved = "Ok(self.lines.iter().flat_map(|line| line.parse::<u32>()).sum::<u32>().into())";
    sandbox.write("days/y2021/day05.rs", code.replacen("Ok(Answer::Unsolved)", solved, 1));
    assert_eq!(sandbox.cargo("run -- --day 5 --json").ok().parts("answer"), "50 -");
    sandbox.run("check --record").ok().has("50 ✓");
    sandbox.cargo("test").ok().has("test examples::y2021::day05 ... ok");
    sandbox.examples(5, &["input = '1'\npart1 = 2"]);
    sandbox.cargo("test").exits(101).has("1 ✗ expected 2");
    assert!(!sandbox.exists("target") && !sandbox.read("Cargo.lock").contains("registry"));

    // The project's own binary only starts an installed tinsel.
    let handover = sandbox.root.join("built here/debug/my-aoc");
    Output::of(sandbox.program(handover).env("PATH", "")).fails_with("cargo install");

    // `init` replaces a copy of the library that has a different protocol version.
    let protocol = ".tinsel/core/src/protocol/mod.rs";
    sandbox.replace(protocol, "PROTOCOL_VERSION: u64 = ", "PROTOCOL_VERSION: u64 = 9");
    sandbox.run("--day 5").fails_with("library is newer than this command");
    sandbox.run("init .").ok();
    assert!(!sandbox.read(protocol).contains("u64 = 9"));
    assert!(sandbox.read("days/y2021/day05.rs").contains(solved));
}

#[test]
fn workspace_member_keeps_checks_and_uses_crates() {
    let mut sandbox = Sandbox::no_project();
    let manifest = "[workspace]
        resolver = '3'
        members = ['util'] # mine
        [profile.release]
        panic = 'abort'";
    sandbox.write("Cargo.toml", manifest);
    sandbox.write("util/Cargo.toml", "[package]\nname = 'util'\nedition = '2024'\n");
    sandbox.write("util/src/lib.rs", "pub fn double(n: u8) -> u8 { n * 2 }");
    sandbox.run("init .").fails_with("Cargo.toml exists");
    sandbox.init("member");
    assert!(sandbox.read("Cargo.toml").contains("members = ['util', \"member\"] # mine"));

    sandbox.write("other/.tinsel/core/Cargo.toml", "");
    sandbox.run("init second").fails_with("add --path other/.tinsel/core");

    sandbox.root.push("member");
    sandbox.append("Cargo.toml", "util = { path = '../util' }\n");
    sandbox.day(1, ["util::double(21)", "util::double(input.text().parse()?)"]);
    sandbox.write("days/y2021/day02.rs", "broken");
    sandbox.input(1, "200");
    sandbox.input(2, "200");
    assert_eq!(
        sandbox.run("--json").fails_with("overflow").parts("status"),
        "solved panic build-failed build-failed"
    );
}

#[test]
fn init_with_git_sets_manifest_and_workflow() {
    let sandbox = Sandbox::no_project();
    sandbox.write("README.md", "mine");
    sandbox.run("init . --git file:///somewhere/tinsel").ok().has("README.md already exists");
    let dependency = r#"{ git = "file:///somewhere/tinsel", default-features = false }"#;
    assert!(sandbox.read("Cargo.toml").contains(dependency));
    let workflow = sandbox.read(".github/workflows/check.yml");
    assert!(workflow.contains(r#"TINSEL_GIT: "file:///somewhere/tinsel""#));
    assert!(
        workflow.contains("Install tinsel\n        if: steps.cache.outputs.cache-hit != 'true'")
    );
    assert!(!sandbox.exists(".tinsel/core"));
    assert_eq!(sandbox.read("README.md"), "mine");
}

#[test]
fn import_reads_every_layout_and_overwrites_nothing() {
    let sandbox = Sandbox::project();
    sandbox.input(6, "mine");
    for (path, text) in [
        ("aocd/github.pat.1/2021_01_input.txt", "one\r\n"),
        ("aocd/github.pat.1/2021_01a_answer.txt", "11\n"),
        ("cargo-aoc/input/2021/day2.txt", "two"),
        ("cargo-aoc/input/2021/day6.txt", "theirs"),
        (
            "cargo-aoc/input/2021/day7.txt",
            "Please don't repeatedly request this endpoint before it unlocks!",
        ),
        ("template/data/inputs/03.txt", "three"),
        ("template/data/inputs/08.txt", ""),
        ("template/data/examples/09.txt", "an example"),
        ("template/.cargo/config.toml", "[env]\nAOC_YEAR = '2021'"),
        ("ape/input/year2021/day04.txt", "four"),
        ("robot/inputs/year2021/day05.txt", "five"),
        ("robot/inputs/year2021/day05-part2.txt", "55"),
    ] {
        sandbox.write(format!("../old/{path}"), text);
    }
    sandbox
        .run("import ../old")
        .ok()
        .has("Imported 5 inputs and 2 answers; skipped 3.")
        .has("locked day");
    let inputs = [1, 2, 3, 4, 5, 6].map(|day| sandbox.read(format!("inputs/2021/day0{day}.txt")));
    assert_eq!(inputs, ["one\r\n", "two", "three", "four", "five", "mine"]);
    sandbox.run("import ../old").ok().has("Imported 0 inputs and 0 answers");
    sandbox.run("import days").fails_with("no input in a known layout");

    sandbox.day(1, ["11", "0"]);
    sandbox.run("--day 1").ok().has("11 ✓");
}

#[test]
fn completions_and_help_list_the_commands() {
    let sandbox = Sandbox::no_project();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&format!("completions {shell}")).ok().has("fail-if-slower");
    }
    sandbox.run("--help").ok().has("tinsel race --day 2");
}

#[test]
fn duplicate_registry_markers_are_rejected() {
    let sandbox = Sandbox::project();
    let registry = format!("// tinsel:begin\nfn mine() {{}}\n{}", sandbox.read("days/main.rs"));
    sandbox.write("days/main.rs", &registry);
    sandbox.run("new --year 2021 --day 1").fails_with("`// tinsel:begin` is on lines 1 and 9");
    assert_eq!(sandbox.read("days/main.rs"), registry);
}

#[test]
#[cfg(unix)]
fn fifo_readme_is_rejected() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    std::fs::remove_file(sandbox.root.join("README.md")).unwrap();
    Output::of(sandbox.program("mkfifo").arg("README.md")).ok();
    let running = sandbox.start("race --budget 0.1 --readme");
    running.wait_for("cannot write README.md: it is a FIFO");
    running.finish().exits(1);
}

/// Creates a project with these `(path, contents)` files in a directory named `old`.
fn with_old_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::project();
    for (path, text) in files {
        sandbox.write(format!("old/{path}"), text);
    }
    sandbox
}

#[test]
fn import_takes_the_year_from_the_path() {
    let mut sandbox = with_old_files(&[
        ("2018/inputs/01.txt", "of 2018"),
        ("aoc-2019/inputs/01.txt", "of 2019"),
        ("2015-2020/inputs/02.txt", "of some year"),
        ("aoc2017/data/inputs/03.txt", "disputed"),
        ("aoc2017/.cargo/config.toml", "[env]\nAOC_YEAR = '2016'"),
    ]);
    sandbox.set("AOC_YEAR", "2020");
    let output = sandbox.run("import old").fails_with("02.txt: its year is unknown; pass --year");
    output.has("its path says 2017 and its .cargo/config.toml says 2016");
    for year in [2016, 2017, 2020] {
        assert!(!sandbox.exists(format!("inputs/{year}")));
    }

    std::fs::remove_dir_all(sandbox.root.join("old/aoc2017")).unwrap();
    sandbox.run("import old --year 2019").ok().has("Imported 1 input");
    assert_eq!(sandbox.read("inputs/2018/day01.txt"), "of 2018");
    assert_eq!(sandbox.read("inputs/2019/day01.txt"), "of 2019");
    assert_eq!(sandbox.read("inputs/2019/day02.txt"), "of some year");
}

#[test]
fn import_skips_conflicting_files() {
    let sandbox = with_old_files(&[
        ("example/2021/day1.txt", "an example"),
        ("Test_Inputs/2021/day1.txt", "a test"),
        ("input/2021/day1.txt", "real"),
        ("input/2021/day2.txt", "one"),
        ("input/2021/day02.txt", "another"),
        ("input/2021/day3.txt", "same\n"),
        ("input/2021/day3-part1.txt", "31"),
        ("input/2021/day3-part2.txt", "32"),
        ("other/2021/day3.txt", "same\r\n"),
        ("other/2021/day3-part2.txt", "33"),
        ("input/2021/day4.txt", ""),
        ("other/2021/day4.txt", "four"),
        ("input/2021/day5.txt", "version https://git-lfs.github.com/spec/v1\n"),
        ("input/2021/day25.txt", "last"),
        ("input/2021/day25-part1.txt", "251"),
        ("input/2021/day25-part2.txt", "🎄"),
    ]);
    sandbox
        .run("import old")
        .fails_with("day02.txt and old/input/2021/day2.txt differ, so neither was imported")
        .has("day3-part2.txt and old/other/2021/day3-part2.txt differ")
        .has("git lfs pull")
        .has("Imported 4 inputs and 2 answers; skipped 4.");
    assert_eq!(sandbox.read("inputs/2021/day01.txt"), "real");
    assert_eq!(sandbox.read("inputs/2021/day03.txt"), "same\n");
    assert_eq!(sandbox.read("inputs/2021/day04.txt"), "four");
    assert!(!sandbox.exists("inputs/2021/day02.txt") && !sandbox.exists("inputs/2021/day05.txt"));
    for (name, answer) in [("day03.answers.toml", "\"31\""), ("day25.answers.toml", "\"251\"")] {
        let book = sandbox.read(format!("inputs/2021/{name}"));
        assert!(book.contains(answer) && !book.contains("part2"), "{book}");
    }

    sandbox.write("old/input/2021/day25-part1.txt", "252");
    sandbox.run("import old").has("252 was not imported, because the stored answer is 251");
}

#[test]
fn import_never_mixes_aocd_accounts() {
    let sandbox = with_old_files(&[
        ("github.pat.1/2021_01_input.txt", "Pat's"),
        ("google.sam.2/2021_02_input.txt", "Sam's"),
    ]);
    sandbox.run("import old").fails_with("several accounts (github.pat.1, google.sam.2)");
    assert!(!sandbox.exists("inputs/2021"));
    sandbox.run("import old/google.sam.2 --account sam").ok();
    assert_eq!(sandbox.read("inputs/2021/day02.sam.txt"), "Sam's");
}

#[test]
fn workflow_is_written_at_the_repository_root() {
    let sandbox = Sandbox::no_project();
    sandbox.git("init");
    sandbox.run("init 2023/rust").ok().has("check-rust.yml, because GitHub only looks");
    sandbox.run("init 2024/rust").ok().has("check-2024-rust.yml");
    for (name, folder) in [("check-rust", "2023/rust"), ("check-2024-rust", "2024/rust")] {
        let workflow = sandbox.read(format!(".github/workflows/{name}.yml"));
        let defaults = format!("\ndefaults:\n  run:\n    working-directory: \"{folder}\"\n\njobs:");
        assert!(workflow.contains(&defaults) && workflow.contains("checkout@v6"), "{workflow}");
        assert!(!sandbox.exists(format!("{folder}/.github")));
    }

    sandbox.write(".gitignore", "/private");
    sandbox.run("init private").ok().lacks("workflow");
    let workflow = sandbox.read("private/.github/workflows/check.yml");
    assert!(workflow.starts_with("name: Check\n\non: [push, pull_request]\n\njobs:"), "{workflow}");
}

#[test]
fn messages_mention_bundled_days_outside_a_project() {
    let sandbox = Sandbox::no_project();
    sandbox.run("--day 2").ok().lacks("built-in");
    sandbox.write("Cargo.toml", "[package]\nname = 'mine'\n");
    for line in ["--day 1", "check --year 2019", "race --day 1"] {
        sandbox.run(line).fails_with("built-in days").has("tinsel init").has("tinsel import");
    }
    sandbox.run("--day 2").ok().has("built-in days");
}

//! Tests that `import` preserves the imported code's behaviour and breaks no existing day.

use crate::import::{answers, write_repository};
use crate::support::Sandbox;

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}")
}

#[test]
fn manifest_settings_are_preserved() {
    let sandbox = Sandbox::project();
    let own_manifest = sandbox.read("Cargo.toml");
    let own_name = own_manifest.split('"').nth(1).unwrap();
    let days = manifest(
        own_name,
        "[lib]\nname = 'own'\n\
         [features]\ndefault = ['fast']\nfast = ['dep:spare']\nslow = []\n\
         [dependencies]\nspare = { path = 'spare', optional = true }\n\
         [target.'cfg(all())'.dependencies]\nsizes = { path = 'sizes', features = ['big'] }\n",
    );
    let day = "fn part1(_: &str) -> String {\n\
        let on = [cfg!(feature = \"fast\"), cfg!(feature = \"slow\")];\n\
        format!(\"{:?}\", (own::N, spare::N, measures::SIZE, measures::BUILT, on)).replace(' ', \"\")\n}\n\
        fn part2(text: &str) -> u8 { include_bytes!(\"table.bin\")[text.len()] }\n";
    let sizes = "pub const SIZE: u8 = if cfg!(feature = \"big\") { 71 } else { 7 };\n\
        pub const BUILT: &str = env!(\"BUILT\");\n";
    let files = [
        ("Cargo.toml", days.as_str()),
        ("src/lib.rs", r#"include!(concat!(env!("CARGO_MANIFEST_DIR"), "/n.in"));"#),
        ("n.in", "pub const N: u8 = 1;\n"),
        ("src/bin/day01.rs", day),
        ("src/bin/table.bin", "abc"),
        ("spare/Cargo.toml", &manifest("spare", "")),
        ("spare/src/lib.rs", "pub const N: u8 = 2;\n"),
        (
            "sizes/Cargo.toml",
            &manifest("sizes", "[lib]\nname = 'measures'\n[features]\nbig = []\n"),
        ),
        ("sizes/build.rs", "fn main() { println!(\"cargo:rustc-env=BUILT=3\") }\n"),
        ("sizes/src/lib.rs", sizes),
        ("rust-toolchain", "no-such-toolchain\n"),
        ("inputs/01.txt", "x\n"),
    ];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.run("import aoc-2021 --days").ok().has("dependency: sizes, added for 2021 day 1");
    assert_eq!(answers(&sandbox), "(1,2,71,\"3\",[true,false]) 99");
    assert!(!sandbox.exists("aoc-2021/Cargo.lock") && !sandbox.exists("aoc-2021/target"));
}

#[test]
fn conflicting_days_are_skipped_and_broken_counted() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["7", "8"]);
    sandbox.input(1, "x");
    let files = [
        ("src/day01.rs", "pub fn part1(_: &str) -> u32 { 1 }"),
        ("src/day02.rs", "pub fn part1(t: &str) -> u32 { crate::day01::part1(t) }"),
        ("src/day03.rs", "pub fn part1(_: &str) -> u32 { crate::util::grow(1) }"),
        ("src/util.rs", "pub fn grow(gen: u32) -> u32 { gen + 1 }"),
        ("src/day04.rs", "pub fn part1(_: &str) -> u32 { \"four\" }"),
        ("src/day05.rs", "struct Day05(u32); fn part1(_: &str) -> u32 { Day05(5).0 }"),
        ("src/day06.rs", "fn part1(_: &str) -> u32 { 6 }"),
        ("2021_05_input.txt", "x\n"),
        ("2021_05a_answer.txt", "5\n"),
        ("2021_06_input.txt", "x\n"),
        ("2021_06a_answer.txt", "60\n"),
    ];
    write_repository(&sandbox, "aoc-2021", &files);
    let output = sandbox.run("import aoc-2021 --days").exits(1);
    output
        .has("day 2 was skipped, because it uses its own 2021 day 1, and the project has a different one")
        .has("day 3 was skipped, because its helpers or dependencies would break 2021 day 1")
        .has("it does not build")
        .has("confirmed by a known answer")
        .has("part 1 gives 6: expected 60; tinsel calls `part1(input.text_with_newline())`")
        .has("Copied 2 days; skipped 2. Also copied, but failing to build: 1.");
    assert!(!sandbox.exists("days/util.rs") && sandbox.exists("days/y2021/day04.rs"));
    assert_eq!(sandbox.part1_answer(1), "7");
}

#[test]
fn second_import_reuses_existing_helpers() {
    let sandbox = Sandbox::project();
    let first = "pub fn size(p: crate::P) -> u32 { p.0 }\n\
        pub fn part1(_: &str) -> u32 { size(crate::common::p(1)) }\n";
    let files = [
        (
            "src/main.rs",
            "mod common;\npub struct P(pub u32);\nconst MORE: u32 = 5;\nfn main() {}\n",
        ),
        ("src/common.rs", "pub fn p(n: u32) -> crate::P { crate::P(n) }\n"),
        ("src/day01.rs", first),
        ("inputs/01.txt", "x\n"),
        ("inputs/02.txt", "x\n"),
    ];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.run("import aoc-2021 --days").ok().has("Copied 1 day");

    let second = "fn part1(_: &str) -> u32 { crate::day01::size(crate::common::p(crate::MORE)) }";
    sandbox.write("aoc-2021/src/day02.rs", second);
    sandbox.write("days/y2021/.tinsel-draft-left", "");
    sandbox.run("import aoc-2021 --days").ok().has("Copied 1 day").lacks("helper:");
    assert_eq!(answers(&sandbox), "1 - 5 -");
    assert!(!sandbox.exists("days/y2021/.tinsel-draft-left"));
}

#[test]
fn ignored_and_unread_files_are_not_copied() {
    let sandbox = Sandbox::project();
    let library = "pub const N: u32 = 1;\npub const FILE: &str = \"src/session.txt\";\n";
    let files = [
        (".gitignore", "src/secret.rs\nsrc/key.txt\n"),
        ("src/lib.rs", library),
        ("src/session.txt", "token"),
        ("src/unused.rs", "// token"),
        ("src/secret.rs", "pub const N: u32 = 2;"),
        ("src/key.txt", "token"),
        ("src/bin/day01.rs", "fn part1(_: &str) -> u32 { old::N }"),
        ("src/day02.rs", "fn part1(_: &str) -> u32 { crate::secret::N }"),
        (
            "src/day03.rs",
            "fn part1(t: &str) -> usize { t.len() + include_str!(\"key.txt\").len() }",
        ),
    ];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.git("-C aoc-2021 init --quiet");
    let output = sandbox.run("import aoc-2021 --days --dry-run").exits(1).has("Would copy 1 day");
    output
        .has("secret.rs, which is hidden or ignored by git")
        .has("key.txt, which is hidden or ignored by git")
        .has("lib.rs")
        .lacks("session.txt")
        .lacks("unused.rs");
}

#[test]
fn imported_example_cannot_fail_until_it_has_passed() {
    let sandbox = Sandbox::project();
    let day = "pub fn part_one(text: &str) -> Option<usize> { Some(text.len() + SIZE) }\n\
        const SIZE: usize = if cfg!(test) { 10 } else { 70 };\n\
        #[test] fn example() { assert_eq!(part_one(&read_file(\"examples\", DAY)), Some(11)); }\n";
    let files =
        [("src/bin/01.rs", day), ("data/examples/01.txt", "x"), ("data/inputs/01.txt", "ab\n")];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.run("import aoc-2021 --days").ok().has("gives 71 on the proposed example 1");
    sandbox.run("check").ok().has("72");
}

#[test]
fn function_returning_both_answers_is_called_once() {
    let sandbox = Sandbox::project();
    let counting = "use std::sync::atomic::{AtomicU32, Ordering::Relaxed};\n\
        static CALLS: AtomicU32 = AtomicU32::new(1);\n\
        pub fn solve(_: &str) -> (u32, u32) { let n = CALLS.fetch_add(1, Relaxed); (n, n) }\n";
    let files = [
        ("src/day01/mod.rs", "pub mod solution;\n"),
        ("src/day01/solution.rs", counting),
        ("src/bin/02.rs", "#[rig::day(2)]\nfn main(text: &str) -> (usize, u8) { (text.len(), 4) }"),
        ("inputs/01.txt", "x\n"),
        ("inputs/02.txt", "x\n"),
    ];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.run("import aoc-2021 --days").ok();
    assert_eq!(answers(&sandbox), "1 1 2 4");
}

#[test]
fn trait_imports_and_include_macros_still_work() {
    let sandbox = Sandbox::project();
    let day = "use crate::tools::Twice;\n\
        fn part1(text: &str) -> usize { text.twice() }\n\
        #[test] fn real() { use crate::tools::Twice; std::fs::read_to_string(\"in\").unwrap(); }\n";
    let tools = "macro_rules! embedded { ($path:literal) => { include_bytes!($path) }; }\n\
        pub trait Twice { fn twice(&self) -> usize; }\n\
        impl Twice for str { fn twice(&self) -> usize { 2 * self.len() } }\n";
    let files = [("src/day01.rs", day), ("src/tools.rs", tools), ("inputs/01.txt", "x\n")];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.run("import aoc-2021 --days").ok();
    assert_eq!(answers(&sandbox), "4 -");
}

#[test]
fn dry_run_handles_versions_patches_and_features() {
    let sandbox = Sandbox::project();
    for (day, rest) in [
        (1, "bell = '0.4'"),
        (2, "bell = '1'"),
        (3, "bell = '1.2'"),
        (4, "bell = '1'\n[patch.crates-io]\nbell = { path = 'fork' }"),
    ] {
        let manifest = manifest("day", &format!("[dependencies]\n{rest}\n"));
        sandbox.write(format!("aoc-2021/day{day}/Cargo.toml"), manifest);
        sandbox.write(format!("aoc-2021/day{day}/src/main.rs"), "fn p1(_: &str) -> u8 { bell::N }");
    }
    sandbox.write("aoc-2021/d5p1.rs", "#![feature(bells)]\npub fn run(_: &str) -> u8 { 1 }");
    let output = sandbox.run("import aoc-2021 --days --dry-run --json").exits(1);
    assert_eq!(output.json()["dependencies"].to_string(), r#"["bell","bell2"]"#);
    output.has("it uses bell, which its [patch] may change").has("use #![feature]");
}

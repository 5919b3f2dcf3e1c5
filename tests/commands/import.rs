//! Tests importing days and inputs from invented repositories.

use crate::support::{Sandbox, with_slashes};

const TWO_PARTS: &str = "fn part1(text: &str) -> usize { text.len() }\n\
                         fn part2(text: &str) -> usize { text.lines().count() }\n";

/// Writes a package named `name` inside the project's directory, separate from its days.
pub fn write_repository(sandbox: &Sandbox, name: &str, files: &[(&str, &str)]) {
    let manifest = "[package]\nname = \"old\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    sandbox.write(format!("{name}/Cargo.toml"), manifest);
    // Cargo refuses a package that has no target.
    sandbox.write(format!("{name}/examples/old.rs"), "fn main() {}\n");
    for (path, text) in files {
        sandbox.write(format!("{name}/{path}"), text);
    }
}

pub fn answers(sandbox: &Sandbox) -> String {
    sandbox.run("--json").ok().parts("answer")
}

#[test]
fn plain_functions_are_imported_with_their_helpers() {
    let sandbox = Sandbox::project();
    let borrowing = "use crate::util::double;\n\
        pub struct Input<'a>(Vec<&'a str>);\n\
        type Result = u32;\n\
        pub fn parse(text: &str) -> Input<'_> { Input(text.lines().collect()) }\n\
        pub fn part1(input: &Input) -> Result { double(input.0.len() as u32) }\n\
        pub fn part2<'a>(input: &Input<'a>) -> Option<&'a str> { input.0.last().copied() }\n";
    let with_constants = "const INPUT: &str = include_str!(\"../../inputs/03.txt\");\n\
        fn main() { println!(\"{}\", part_one(numbers(INPUT), 100)); }\n\
        fn numbers(text: &str) -> Vec<u32> { text.lines().flat_map(str::parse).collect() }\n\
        fn part_one(mut all: Vec<u32>, more: u32) -> u32 { all.pop().unwrap() + more }\n";
    let reaching_out = "use crate::{day1, Count};\n\
        pub fn solve(text: &str) -> (Count, u32) { (5, day1::part1(&day1::parse(text))) }\n";
    write_repository(
        &sandbox,
        "aoc-2021",
        &[
            ("src/main.rs", "mod day1; mod day_02; mod util;\ntype Count = u8;\nfn main() {}\n"),
            ("src/util.rs", "pub fn double(n: u32) -> u32 { 2 * n }\n"),
            ("src/day1.rs", borrowing),
            ("src/day_02.rs", reaching_out),
            ("src/bin/03.rs", with_constants),
            ("day04/Cargo.toml", "[package]\nname = \"day04\"\nedition = \"2021\"\n"),
            ("day04/src/bin/part1.rs", "fn main() {}\nfn process(t: String) -> usize { t.len() }"),
            ("day04/src/bin/part2.rs", "fn main() {}\nfn part2(t: &[u8]) -> u8 { t[0] }"),
        ],
    );
    for day in 1..=4 {
        sandbox.write(format!("aoc-2021/inputs/0{day}.txt"), "7\n8\n9\n");
    }

    sandbox.run("import aoc-2021 --days --dry-run").ok().has("Would copy 4 days; skipped 0.");
    assert!(!sandbox.exists("days/y2021") && !sandbox.exists("inputs/2021"));
    sandbox.run("import aoc-2021").ok().has("Imported 4 inputs");
    assert!(!sandbox.exists("days/y2021"));

    sandbox.run("import aoc-2021 --days").ok().has("Copied 4 days").has("Next: tinsel check");
    assert_eq!(answers(&sandbox), "6 9 5 6 109 - 6 55");
    assert!(sandbox.read("days/y2021/day01.rs").starts_with(borrowing));
    assert!(sandbox.read("Cargo.toml").contains("edition = \"2021\""));

    sandbox.append("days/y2021/day01.rs", "// Mine\n");
    sandbox.run("import aoc-2021 --days").ok().has("Copied 0 days").has("already has 2021 day 1");
    assert!(sandbox.read("days/y2021/day01.rs").contains("// Mine\n"));
}

#[test]
fn template_days_bring_their_library_and_examples() {
    let sandbox = Sandbox::project();
    let day = "advent_of_code::solution!(1);\n\
        pub fn part_one(input: &str) -> Option<usize> { Some(advent_of_code::size(input)) }\n\
        pub fn part_two(_: &str) -> Option<u32> { None }\n\
        #[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn test_part_one() {\n\
        let result = part_one(&advent_of_code::template::read_file(\"examples\", DAY));\n\
        assert_eq!(result, Some(1_000));\n    }\n}\n";
    for (year, size) in [(2020, "998 + text.len()"), (2021, "500 * text.len()")] {
        let name = format!("old{year}");
        let library = "pub fn size(text: &str) -> usize { include!(\"size.txt\") }\n";
        let files = [
            ("src/lib.rs", library),
            ("src/size.txt", size),
            ("src/bin/01.rs", day),
            ("data/examples/01.txt", "x\n"),
            ("data/inputs/01.txt", "abc\n"),
        ];
        write_repository(&sandbox, &name, &files);
        sandbox.replace(&format!("{name}/Cargo.toml"), "\"old\"", "\"advent_of_code\"");
        sandbox.run(&format!("import {name} --days")).ok().has("with its examples");
    }
    assert_eq!(answers(&sandbox), "1002 - 2000 -");
    let examples = "[[example]]\ninput = '''\nx\n'''\npart1 = 1000\n";
    assert_eq!(sandbox.read("days/y2021/day01.toml"), examples);
}

#[test]
fn aoc_runner_alternatives_become_rivals() {
    let sandbox = Sandbox::project();
    let day = "use aoc_runner_derive::{aoc, aoc_generator};\n\
        #[aoc_generator(day5, part1)]\n\
        fn numbers(text: &str) -> Result<Vec<u32>, std::num::ParseIntError> {\n\
            text.split('\\n').map(str::parse).collect()\n}\n\
        #[aoc(day5, part1, Fold)] fn fold(all: &[u32]) -> u32 { all.iter().fold(0, |a, b| a + b) }\n\
        #[aoc(day5, part1)]\nfn sum(all: &[u32]) -> u32 { all.iter().sum() }\n\
        #[aoc(day5, part2)]\nfn size(text: &[u8]) -> usize { text.len() }\n";
    let root = "mod bells;\naoc_runner_derive::aoc_lib! { year = 2021 }\n";
    let files = [("src/lib.rs", root), ("src/bells.rs", day), ("input/2021/day5.txt", "3\n4\n")];
    write_repository(&sandbox, "old", &files);
    sandbox.append("old/Cargo.toml", "[dependencies]\naoc-runner = \"0.3\"\n");

    let report = sandbox.run("import old --days --json").ok().json();
    assert_eq!(with_slashes(report["days"][0]["from"].as_str().unwrap()), "src/bells.rs");
    assert_eq!(report["dependencies"].to_string(), "[]");
    assert_eq!(answers(&sandbox), "7 3");
    sandbox.run("check --day 5").ok().has("7 (2 agree)");
}

#[test]
fn unsupported_day_is_skipped_with_a_reason() {
    let sandbox = Sandbox::project();
    let deep = format!("const X: u8 = {}1{};", "(".repeat(50_000), ")".repeat(50_000));
    let negated = format!("const X: i8 = {}1;", "-".repeat(50_000));
    write_repository(
        &sandbox,
        "aoc-2021",
        &[
            ("src/day01.rs", TWO_PARTS),
            ("src/day02.rs", "fn part1(text: &str) -> u32 {\n1 +\n}"),
            ("src/day03.rs", "fn main() { println!(\"3\") }"),
            ("src/day04.rs", "fn part1(text: &str) { println!(\"{text}\") }"),
            ("src/day05.rs", "fn part1(_: &str) -> usize { include_str!(\"input.txt\").len() }"),
            ("src/day06.rs", "fn part1(text: &str, size: usize) -> usize { text.len() + size }"),
            ("src/day07.rs", &deep),
            ("src/day08.rs", &negated),
            ("src/day09.rs", &format!("use crate::broken::*;\n{TWO_PARTS}")),
            ("src/broken.rs", "fn"),
            ("src/day11.rs", &format!("fn main() {{ TEXT.lines().map(part1); }}\n{TWO_PARTS}")),
            ("target/day10.rs", TWO_PARTS),
        ],
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.root.join("aoc-2021/src/circle")).unwrap();

    let output = sandbox.run("import aoc-2021 --days").exits(1).has("Copied 1 day; skipped 9.");
    output
        .has("day 2 was skipped, because src/day02.rs does not parse: line 3")
        .has("day 3 was skipped, because it has no function for a part")
        .has("`part1` returns nothing")
        .has("which may be its author's input")
        .has("`part1` does more than read and parse the input: `fn main() { TEXT.lines().map(part1); }`")
        .has("`part1` has extra arguments")
        .has("src/day07.rs does not parse: line 1: the code is nested too deeply")
        .has("src/day08.rs does not parse")
        .has("src/broken.rs does not parse");
    assert!(!sandbox.exists("days/broken.rs") && !sandbox.exists("days/y2021/day09.rs"));
}

#[test]
fn imported_helper_never_replaces_an_existing_one() {
    let sandbox = Sandbox::project();
    sandbox.write("days/util.rs", "pub const MINE: u32 = 1;\n");
    sandbox.day(1, ["crate::util::MINE", "2"]);
    let day = "use crate::util;\nfn part1(_: &str) -> u32 { util::THEIRS }\n";
    let files = [("src/day02.rs", day), ("src/util.rs", "pub const THEIRS: u32 = 9;\n")];
    write_repository(&sandbox, "old", &files);
    sandbox.run("import old --days").fails_with("its year is unknown; pass --year");
    sandbox.run("import old --days --year 2021").ok().has("the project stays on 2024");
    sandbox.input(1, "x");
    sandbox.input(2, "x");
    assert_eq!(answers(&sandbox), "1 2 9 -");
}

#[test]
fn final_newline_is_preserved_and_crlf_is_reported() {
    let sandbox = Sandbox::project();
    let day = r#"fn part1(text: &str) -> usize { text.split("\r\n").count() + text.len() }"#;
    write_repository(&sandbox, "aoc-2021", &[("src/day01.rs", day), ("inputs/01.txt", "a\r\nb")]);
    let output = sandbox.run("import aoc-2021 --days").ok();
    output.has("2021 day 1 splits at \\r\\n").has("no function for part 2 was found");
    assert_eq!(answers(&sandbox), "4 -");
}

#[test]
fn inputs_are_found_by_path_and_other_files_skipped() {
    let sandbox = Sandbox::project();
    let real = "real\n".repeat(20);
    for path in [
        "day1/input.txt",
        "day-02/src/input.txt",
        "inputs/03.in",
        "src/Day04.txt",
        "5/input",
        "day6/input2.txt",
    ] {
        sandbox.write(format!("aoc-2021/{path}"), &real);
    }
    for (path, text) in [
        ("day6/input1.txt", "tiny\n"),
        ("day7/example.txt", "sample\n"),
        ("day7/input_test.txt", "sample\n"),
        ("day8/input.txt", "--- Day 8: Bells ---\nThe elves ring.\n"),
        ("day9/part1.txt", "12\n"),
        ("day9/day9", "program"),
        ("solutions/10.txt", "12\n"),
        ("tests/day11.txt", "sample\n"),
        ("inputs/bob/12.txt", "his\n"),
        ("day13/input.txt", "pasted\n"),
        ("day13/sample.txt", "pasted\n"),
    ] {
        sandbox.write(format!("aoc-2021/{path}"), text);
    }
    let output = sandbox.run("import aoc-2021").exits(1).has("Imported 6 inputs");
    output.has("the inputs in bob may be somebody else's").has("is the same as");
    for day in 1..=6 {
        assert_eq!(sandbox.read(format!("inputs/2021/day0{day}.txt")), real);
    }
}

#[test]
fn macro_use_helper_is_imported_without_being_named() {
    let sandbox = Sandbox::project();
    let files = [
        ("src/lib.rs", "#[macro_use]\nmod zoo;\npub mod day01;\n"),
        ("src/zoo.rs", "//! Macros.\nmacro_rules! rows { ($t:expr) => { $t.lines().count() } }\n"),
        ("src/day01.rs", "pub fn part1(text: &str) -> usize { rows!(text) }\n"),
    ];
    write_repository(&sandbox, "old", &files);
    sandbox.run("import old --days --year 2021").ok().has("it builds");
}

#[test]
fn caller_may_print_and_read_through_nested_helpers() {
    let sandbox = Sandbox::project();
    let main = "fn fetch() -> String { std::fs::read_to_string(\"in\").unwrap() }\n\
                fn start() -> String { greet(); let text = fetch(); println!(\"go\"); text }\n\
                fn main() { let text = start(); println!(\"{}\", day01::part1(&text)); }\n";
    let day = "pub fn part1(text: &str) -> usize { text.len() }\n";
    write_repository(&sandbox, "old", &[("src/main.rs", main), ("src/day01.rs", day)]);
    let import = "import old --days --year 2021 --dry-run";
    sandbox.run(import).ok().has("Would copy 1 day");

    sandbox.replace("old/src/main.rs", "= fetch();", "= fetch().to_uppercase();");
    sandbox.run(import).fails_with("does more than read and parse");
}

#[test]
fn cfg_test_and_const_unsafe_functions_are_reported() {
    let sandbox = Sandbox::project();
    let sized = "pub fn part1(_: &str) -> u32 {\nif cfg!(test) { 7 } else { 70 }\n}\n";
    let not_safe = "pub const unsafe fn part1(_: &str) -> u32 { 1 }\n";
    write_repository(&sandbox, "old", &[("src/day01.rs", sized), ("src/day02.rs", not_safe)]);
    let output = sandbox.run("import old --days --year 2021 --dry-run");
    output.fails_with("`part1` is unsafe or async").has("`if cfg!(test) { 7 } else { 70 }` (src");
}

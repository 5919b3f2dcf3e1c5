//! Tests races against other directories and programs, and per-day settings.

use crate::import::write_repository;
use crate::support::Sandbox;

fn two_days() -> Sandbox {
    let sandbox = Sandbox::project();
    for day in 1..=2 {
        sandbox.day(day, ["input.lines().count()", "44"]);
        sandbox.input(day, "a\nb\n");
    }
    sandbox
}

#[test]
fn directory_is_raced_on_own_input_and_not_modified() {
    let sandbox = two_days();
    // This code uses edition 2021, where `gen` is not a keyword, and overflows on purpose.
    let wrapping = "pub fn part1(gen: &str) -> usize { gen.matches('\\n').count() }\n\
                    pub fn part2(text: &str) -> u8 { text.as_bytes()[0] + 203 }\n";
    let broken = "pub fn part1(_: &str) -> u32 { \"two\" }\n";
    let files = [("src/day01.rs", wrapping), ("src/day02.rs", broken), ("inputs/01.txt", "theirs")];
    write_repository(&sandbox, "friend", &files);

    let output = sandbox.run("race --against ./friend --budget 0.5 --svg chart.svg").ok();
    output.has("days won").has("2021 day 2: friend cannot run: it does not build");
    assert!(sandbox.read("chart.svg").contains(">✗ cannot run<"));

    let output = sandbox.run("race --day 1 --against friend --budget 0.2 --json").ok();
    assert_eq!(output.entrant(2, "main@friend")["answers"].to_string(), r#"["2","44"]"#);
    assert_eq!(std::fs::read_dir(sandbox.root.join("friend")).unwrap().count(), 4);

    sandbox.replace("friend/src/day01.rs", "203", "204");
    // An example is no evidence against a friend, whose code may only suit the real input.
    sandbox.examples(1, &["input = 'a'\npart2 = 44"]);
    let output = sandbox.run("race --day 1 --against ./friend --budget 0.2");
    output.fails_with("it answers 45, and nothing shows").has("In friend, tinsel calls `part1(");
    sandbox.run("race --day 2 --against ./friend").fails_with("no Rust that tinsel can call");
    sandbox.run("race --day 1 --against ./nowhere").fails_with("cannot read ./nowhere");
}

#[test]
fn other_project_races_with_its_rivals_and_helpers() {
    let sandbox = two_days();
    sandbox.init("other");
    let rival = r#"rivals.raw(Part::One, "quick", |_| Ok(crate::shared::TWO.into()));"#;
    sandbox.day_with(3, ["2", "44"], rival);
    let code = sandbox.read("days/y2021/day03.rs").replace("Day03", "Day01");
    std::fs::remove_file(sandbox.root.join("days/y2021/day03.rs")).unwrap();
    sandbox.write("other/days/y2021/day01.rs", code);
    sandbox.write("other/days/shared.rs", "pub const TWO: u8 = 2;\n");
    let registry = sandbox.read("other/days/main.rs");

    let output = sandbox.run("race --day 1 --against ./other --budget 0.2 --json").ok();
    assert_eq!(output.entrant(0, "quick@other")["answers"][0], "2");
    assert_eq!(sandbox.read("other/days/main.rs"), registry);
}

#[cfg(unix)]
#[test]
fn command_placeholders_and_labels_work_for_each_day() {
    let mut sandbox = two_days();
    let folder = sandbox.root.join("a folder");
    std::fs::create_dir(&folder).unwrap();
    sandbox.set("TMPDIR", folder);
    for day in 1..=2 {
        let script = "echo Solving $2\necho Part 2: 44\necho \"Part 1: $(wc -l < \"$1\")\"\n";
        sandbox.write(format!("2021-0{day}.sh"), script);
    }
    for command in ["sh {year}-{dd}.sh {input} {day}", "day=0{day}; sh 2021-${day}.sh {input}"] {
        let output = sandbox.run(&format!("race --budget 0.4 --with 'sh={command}'")).ok();
        output.has("* includes start-up").has("of 2 days");
    }
}

#[test]
fn unchecked_and_timeout_apply_to_one_day_only() {
    let sandbox = Sandbox::project();
    for day in 1..=2 {
        sandbox.day(day, ["input.bytes()[0] + 203", "2"]);
        sandbox.input(day, "a");
    }
    sandbox.write("days/y2021/day01.toml", "unchecked = true\n");
    for command in ["--json", "check --json"] {
        let output = sandbox.run(command).exits(1).has("`unchecked = true`").has("wrapping_add");
        assert_eq!(output.parts("answer"), "44 2 - 2");
    }

    sandbox.day(3, ["loop { std::thread::park() } 1", "2"]);
    sandbox.input(3, "a");
    sandbox.write("days/y2021/day03.toml", "timeout = 0.25\n");
    sandbox.run("--day 3 --part 1").fails_with("stopped after 0.25 s");
    sandbox.run("--day 3 --part 1 --timeout 0.5").fails_with("stopped after 0.5 s");
    sandbox.write("days/y2021/day03.toml", "[[example]]\ninput = 'a'\ntimeout = 1\n");
    sandbox.run("--day 3 --example").fails_with("settings go at the top");
}

#[test]
fn known_answers_decide_when_a_caller_does_more_than_call() {
    let sandbox = two_days();
    let day = |part2: &str, printed: &str| {
        format!(
            "fn part1(text: &str) -> usize {{ text.lines().count() }}\n\
             fn part2(_: &str) -> u32 {{ {part2} }}\n\
             fn main() {{\nlet text = read(\"in\").replace('\\t', \"\");\n\
             println!(\"{{}} {{}}\", part1(&text), {printed});\n}}\n"
        )
    };
    let (same, halved) = (day("44", "part2(&text)"), day("22", "2 * part2(&text)"));
    write_repository(&sandbox, "friend", &[("src/day01.rs", &same), ("src/day02.rs", &halved)]);

    sandbox.run("check --day 1 --against ./friend").fails_with("no known answer").lacks("2 agree");
    sandbox.run("check --day 1 --record").ok();
    let output = sandbox.run("race --day 1 --against ./friend --budget 0.2 --json").ok();
    assert_eq!(output.entrant(2, "main@friend")["answers"].to_string(), r#"["2","44"]"#);
    let output = sandbox.run("race --day 2 --against ./friend --budget 0.2");
    output.has("call may differ from theirs").lacks("disputed");
    sandbox.run("check --day 2 --against ./friend").has("call may differ from theirs");
    sandbox.run("import friend --days --year 2020 --dry-run").fails_with("does more than read");
}

#[test]
fn unavailable_dependency_stops_only_its_day() {
    let sandbox = two_days();
    let plain = "pub fn part1(_: &str) -> u32 { 2 }\npub fn part2(_: &str) -> u32 { 44 }\n";
    let needy = plain.replace("44", "gone::ANSWER");
    write_repository(&sandbox, "friend", &[("src/day01.rs", plain), ("src/day02.rs", &needy)]);
    let dependency = "[dependencies]\ngone = { git = \"file:///no/such/repository\" }\n";
    sandbox.write("friend/Cargo.toml", sandbox.read("friend/Cargo.toml") + dependency);

    let output = sandbox.run("race --against ./friend --budget 0.4").ok();
    output.has("2021 day 2: friend cannot run").lacks("2021 day 1: friend cannot run");
}

//! Tests other people's programs configured in `opponents.toml`, using shell scripts.

use std::path::Path;

use crate::support::{Output, Sandbox, TOKEN};

/// Prints the sum and the product of the numbers in the file `$1`, in sentences.
const SUM_AND_PRODUCT: &str = r#"awk '{ s += $1; p = (NR == 1 ? 1 : p) * $1 }
    END { print "The sum of", NR, "lines is", s; print "Their product is", p }' "$1""#;

fn sum_and_product_script(file: &str) -> String {
    SUM_AND_PRODUCT.replace("\"$1\"", file)
}

fn race(sandbox: &Sandbox, flags: &str) -> Output {
    sandbox.run(&format!("race --budget 0.05 --json {flags}"))
}

/// Lists each file in a directory with its contents and modification time.
fn snapshot(dir: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(dir).sort_by_file_name() {
        let entry = entry.unwrap();
        let modified = entry.metadata().unwrap().modified().unwrap();
        files.push(format!("{entry:?} {modified:?} {:?}", std::fs::read(entry.path()).ok()));
    }
    files
}

#[test]
fn proposed_entry_needs_consent_and_keeps_their_dir() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.solved_day(2);
    let script = format!("touch ran\n{}", sum_and_product_script("'inputs/day01.txt'"));
    sandbox.write("../carol/2021/day01.sh", script);
    sandbox.write("../theirs/day01.txt", "1\n2\n");
    std::os::unix::fs::symlink("../theirs", sandbox.home.join("carol/inputs")).unwrap();
    let theirs = || ["carol", "theirs"].map(|name| snapshot(&sandbox.home.join(name)));
    let before = theirs();

    let entry = "run = \"cd {year} && bash day{dd}.sh\"";
    race(&sandbox, "--against ../carol").fails_with(entry).has("none of it was run");
    assert!(!sandbox.exists("opponents.toml") && !sandbox.cache().join("entries").exists());

    sandbox.write("opponents.toml", "# Mine");
    let mut terminal = sandbox.start_in_terminal("race --budget 0.05 --against ../carol", 100);
    terminal.wait_for("to find its input? [y/N]");
    terminal.type_keys("y\n");
    terminal.wait_for("of 1 day");
    assert!(terminal.exit_status().success());
    assert!(
        sandbox.read("opponents.toml").starts_with("# Mine\n\n[carol]\nfolder = \"../carol\"\n")
    );

    for name in ["carol", "../carol"] {
        let output = race(&sandbox, &format!("--against {name} --verbose")).ok().lacks("copying");
        assert_eq!(output.entrant(2, "main@carol")["answers"].to_string(), r#"["50","600"]"#);
        assert_eq!(output.json()["races"][2]["changes"][0]["against"], "carol");
        assert_eq!(output.json()["standings"][1]["days"], 1);
    }
    assert_eq!(theirs(), before);
}

#[test]
fn entry_is_rebuilt_only_after_a_change() {
    let sandbox = Sandbox::project();
    let log = sandbox.home.join("builds");
    // The build embeds the input in one program for all days, and fails on a final newline.
    let build = format!(
        "echo >> {log:?}; tail -c1 in | grep -q . || exit 0; cp in baked; cat src/{{dd}}.sh > main.sh"
    );
    let entry = format!("[dave]\nfolder = '../dave'\nbuild = '''rm -f main.sh; {build}'''\n");
    sandbox.write("opponents.toml", entry + "run = 'sh main.sh'\ninput = 'in'\n");
    for day in 1..=3 {
        sandbox.solved_day(day);
    }
    sandbox.write("../dave/src/01.sh", sum_and_product_script("baked"));
    sandbox.write("../dave/src/02.sh", sum_and_product_script("baked"));
    sandbox.input(2, "3\n4\n");
    let builds_of = |day: u8| {
        sandbox.write(&log, "");
        race(&sandbox, &format!("--day {day} --against dave")).ok().entrant(2, "main@dave");
        sandbox.read(&log).lines().count()
    };
    assert_eq!([builds_of(1), builds_of(1)], [2, 0]);
    assert!(builds_of(2) > 0 && builds_of(1) > 0);

    sandbox.write("../dave/src/01.sh", "echo Part 1: $(wc -c < baked)");
    race(&sandbox, "--day 1 --against dave").fails_with("dave answers 5");
    race(&sandbox, "--day 3 --against dave").fails_with("has none of the files");
}

#[test]
fn misbehaving_program_does_not_affect_others() {
    let mut sandbox = Sandbox::project().logged_in();
    sandbox.set("MY_COOKIE", format!("53616c7465645f5f{}", "a".repeat(112)));
    sandbox.solved_day(1);
    sandbox.write("../all/.env", "SESSION=theirs");
    sandbox.write("../all/cookie.txt", TOKEN);
    sandbox.write("../all/theirs.txt", "7\n8\n");
    let spy = r#"! grep -r . .env cookie.txt "$AOCD_DIR" && test -d "$MY_COOKIE$AOCD_CONFIG_DIR""#;
    let cases = [
        ("spy", format!("{spy} && {}", sum_and_product_script("-")), ""),
        ("deaf", "head theirs.txt".to_owned(), "it does not read the input"),
        (
            "half",
            format!("echo 15; {} | tail -n 1", sum_and_product_script("-")),
            "its answer to part 1 does not depend on the input",
        ),
        ("vague", "seq 5".to_owned(), "its output cannot be read"),
        ("flood", "yes".to_owned(), "it was stopped because it printed 256 MiB"),
        ("parent", "sleep 100 &".to_owned(), "it was stopped because it left a process running"),
        ("lost", "no-such-tool".to_owned(), "cannot start no-such-tool"),
        ("sorry", "echo Alas >&2; exit 3".to_owned(), "it exited with code 3: Alas"),
    ];
    let mut flags = "--day 1".to_owned();
    let mut entries = "[tty]\nfolder = '../all'\nrun = 'cat /dev/tty'\n".to_owned();
    for (name, run, _) in &cases {
        entries += &format!("[{name}]\nfolder = '../all'\nrun = '''{run}'''\n");
        flags += &format!(" --against {name}");
    }
    sandbox.write("opponents.toml", entries + "[gone]\nfolder = 'nowhere'\nrun = 'a'\n");

    let output = race(&sandbox, &flags).exits(1).lacks(TOKEN).lacks("disagree");
    for (name, _, complaint) in cases {
        let error = &output.entrant(2, &format!("main@{name}"))["error"];
        assert_eq!(error.is_null(), complaint.is_empty(), "{error}");
        assert!(error.as_str().unwrap_or_default().starts_with(complaint), "{error}");
    }
    assert!(output.entrant(2, "main")["ratio"].is_number());
    // This answer is decided by the first line, so it is a real disagreement.
    sandbox.append("opponents.toml", "[early]\nfolder = '../all'\nrun = 'head -n 1'\n");
    race(&sandbox, "--against early").fails_with("early answers 20").lacks("does not read");
    race(&sandbox, "--against gone").fails_with("[gone]: there is no folder nowhere");
    sandbox.start_in_terminal("race --against tty", 200).wait_for("it tried to read the terminal");
}

#[test]
fn per_part_entry_works_in_shrink_and_check() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["input.lines_as::<i64>()?.iter().map(|n| n % 100).sum::<i64>()", "1"]);
    sandbox.input(1, "1\n2\n3\n104\n5\n6\n");
    sandbox.write("../erin/one.sh", "awk '{ s += $1 } END { print \"It is\", s }' input.txt");
    let entry = "[erin]\nfolder = '../erin'\nrun = ['sh one.sh', 'echo 1']\ninput = 'input.txt'";
    sandbox.write("opponents.toml", entry);
    sandbox.run("shrink --day 1 --against erin").ok().has("main@erin says 104");
    sandbox.run("check --against erin").fails_with("main answers 21, main@erin answers 121");
    let output = race(&sandbox, "--against erin");
    assert!(output.entrant(1, "main@erin")["ratio"].is_number());
}

#[test]
fn leftover_files_never_supply_an_answer() {
    let sandbox = Sandbox::project();
    for (day, answer) in [(1, "1"), (2, "2")] {
        sandbox.day(day, [answer, "Answer::Unsolved"]);
        sandbox.input(day, "x");
        sandbox.write(format!("../gil/{day}.sh"), format!("echo {answer}"));
    }
    let with_build = |build: &str| {
        let entry = format!("[gil]\nfolder = '../gil'\nbuild = '{build}'\nrun = 'sh run.sh'");
        sandbox.write("opponents.toml", entry);
    };
    // All days share one program, which `run` does not name. It fails if it finds earlier output.
    let script = "test ! -e cache && test ! -s log && touch cache && echo ran > log && sh built";
    sandbox.write("../gil/run.sh", script);
    sandbox.write("../gil/log", "");
    with_build("cp {day}.sh built");
    for _ in 0..2 {
        sandbox.run("check --against gil").ok().has("answered on 2 of 2");
    }

    // Like `make`, this build does nothing if the program already exists.
    with_build("test -e built || cp 1.sh built");
    sandbox.run("check --day 1 --against gil").ok();
    sandbox.write("../gil/1.sh", "echo 7; cat > /dev/null");
    sandbox.run("check --day 1 --against gil").exits(1);
}

#[test]
fn single_part_race_warns_if_program_solves_both() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "2"]);
    sandbox.input(1, "x");
    let line = "race --day 1 --budget 0.05 --with 'both=sleep 0.05; echo 1 2'";
    sandbox.run(line).ok().lacks("the other part");
    sandbox.run(&format!("{line} --part 1")).ok().has("one time may include the other part");
}

#[test]
fn called_and_run_days_count_as_one_side() {
    let mut sandbox = Sandbox::project();
    sandbox.write("../.gitconfig", "[user]\nname = Ann | Lee");
    sandbox.set("GIT_CONFIG_GLOBAL", sandbox.home.join(".gitconfig"));
    for day in 1..=3 {
        sandbox.day(day, ["7", "Answer::Unsolved"]);
        sandbox.input(day, "x");
    }
    sandbox.write("../hal/2021/day01.rs", "pub fn part1(_: &str) -> u8 { 7 }");
    sandbox.write("../hal/2021/day02.rs", r#"fn main() { println!("Part 1: 7") }"#);
    // Calling this function is not how its author gets the answer.
    sandbox.write("../hal/2021/day03.rs", "pub fn part1(_: &str) -> u8 { 6 }");
    sandbox.write("../hal/seven", "#!/bin/sh\necho 7");
    let build = "test {day} = 2 && rustc -o a 2021/day{dd}.rs || cp seven a; chmod +x a";
    sandbox.write(
        "opponents.toml",
        format!("[hal]\nfolder = '../hal'\nbuild = '{build}'\nrun = './a'"),
    );

    for name in ["hal", "../hal"] {
        let document = race(&sandbox, &format!("--against {name} --readme")).ok().json();
        let is_run = [0, 1, 2].map(|day| document["races"][day]["basis"] == "process");
        assert_eq!(is_run, [false, true, true], "{name}");
        assert_eq!(document["standings"].as_array().unwrap().len(), 2);
        assert_eq!(document["standings"][1]["days"], 3);
    }
    let readme = sandbox.read("README.md");
    assert_eq!(readme.matches("| Day | Ann \\| Lee | hal |").count(), 1, "{readme}");
    assert!(readme.contains("**Total** of 3 days"), "{readme}");
}

/// Races the script `../ann/day01.sh`, and answers yes to the offer.
fn accept_offer(sandbox: &Sandbox, script: &str) -> String {
    sandbox.write("../ann/day01.sh", script);
    sandbox.write("opponents.toml", "# Mine\n");
    let mut terminal = sandbox.start_in_terminal("race --budget 0.05 --against ../ann", 200);
    terminal.wait_for("[y/N]");
    terminal.type_keys("y\n");
    terminal.exit_status();
    terminal.text()
}

#[test]
fn trial_run_finds_how_a_program_gets_its_input() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.write("../ann/texts/01.txt", "1\n2\n");
    sandbox.write("../ann/words.txt", "holly");
    for (setup, file, ending) in [
        ("cat words.txt >/dev/null", "input1", "input = \"input{day}\"\n"),
        ("echo $$; d=.; test -f \"$d/input\" || exit 0", "\"$d/input\"", "input = \"input\"\n"),
        ("n=01", "\"texts/$n.txt\"", "input = \"texts/{dd}.txt\"\n"),
        ("n=1; cat \"in/a$n.txt\" >/dev/null", "\"in/b$n.txt\"", "\"in/b{day}.txt\"]\n"),
        ("test -f \"$1\"", "\"$1\"", "day{dd}.sh {input}\"\n"),
    ] {
        let script =
            format!("set -e\n{setup}\ncat {file} >/dev/null\n{}", sum_and_product_script(file));
        let screen = accept_offer(&sandbox, &script);
        assert!(sandbox.read("opponents.toml").ends_with(ending), "{screen}");
        let output = race(&sandbox, "--against ann").ok();
        assert_eq!(output.entrant(2, "main@ann")["answers"].to_string(), r#"["50","600"]"#);
    }
}

#[test]
fn path_outside_the_private_copy_is_never_written() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    let outside = sandbox.home.join("input.txt");
    let screen = accept_offer(&sandbox, &format!("cat ../input.txt '{}'", outside.display()));
    assert!(screen.contains("No such file") && screen.contains("opponents.toml:5"), "{screen}");
    assert!(!outside.exists());
    for state_dir in std::fs::read_dir(sandbox.cache().join("entries")).unwrap() {
        assert!(!state_dir.unwrap().path().join("input.txt").exists());
    }
}

#[test]
fn answer_that_depends_on_the_final_newline_neither_agrees_nor_disputes() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["input.text().trim_end().len()", "Answer::Unsolved"]);
    sandbox.input(1, "holly\n");
    let output = sandbox.run("race --budget 0.05 --with 'bytes=wc -c'");
    output.fails_with("it answers 6 where main answers 5, but").lacks("disputed");
}

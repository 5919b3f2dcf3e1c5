//! Tests that commands which write to the project never lose work or expose a token or input.

use crate::support::{Output, Sandbox};

fn write_old_repository(sandbox: &Sandbox, helper: &str) {
    sandbox.write("../old/Cargo.toml", "package = { name = 'old', edition = '2021' }");
    sandbox.write("../old/src/lib.rs", "mod util; pub mod day02;");
    sandbox.write("../old/src/util.rs", helper);
    let day = "pub fn part1(input: &str) -> usize { crate::util::grow(input.len()) }";
    sandbox.write("../old/src/day02.rs", day);
}

#[test]
fn init_adds_to_an_existing_gitignore() {
    let sandbox = Sandbox::no_project();
    let path = sandbox.root.join(".gitignore");
    std::fs::write(&path, b"# caf\xe9\r\ntarget/\r\n*.bk").unwrap();
    sandbox.init(".");
    assert_eq!(std::fs::read(path).unwrap(), b"# caf\xe9\r\ntarget/\r\n*.bk\r\n.env\r\n");
}

#[test]
fn init_keeps_the_previous_library_and_never_downgrades() {
    let sandbox = Sandbox::no_project();
    Output::of(sandbox.command("init").arg(".")).ok();
    sandbox.run("init .").ok().lacks("previous");
    sandbox.write(".tinsel/core/src/obsolete.rs", "mine");
    sandbox.run("init .").ok().has("previous-library");
    assert!(!sandbox.exists(".tinsel/core/src/obsolete.rs"));
    assert_eq!(sandbox.read("target/tinsel/previous-library/1/src/obsolete.rs"), "mine");
    assert!(sandbox.read("target/CACHEDIR.TAG").contains("created by cargo"));

    sandbox.replace(".tinsel/core/Cargo.toml", env!("CARGO_PKG_VERSION"), "0.99.0");
    sandbox.run("init .").fails_with("update the command");
    assert!(sandbox.read(".tinsel/core/Cargo.toml").contains("0.99.0"));
}

#[test]
fn import_copies_no_token() {
    let sandbox = Sandbox::project();
    let token = format!("53616c7465645f5f{}", "ab".repeat(56));
    write_old_repository(
        &sandbox,
        &format!("pub fn grow(n: usize) -> usize {{ n + {token:?}.len() }}"),
    );
    sandbox
        .run("import ../old --days --year 2021")
        .fails_with("contains a session token")
        .lacks(&token);
    assert!(!sandbox.exists("days/util.rs"));
}

#[test]
fn import_rejects_a_post_processed_answer() {
    let sandbox = Sandbox::project();
    sandbox.write("../old/Cargo.toml", "package = { name = 'old', edition = '2021' }");
    let code = r#"fn part1(text: &str) -> usize { text.len() }
        fn squared(n: usize) -> usize { n * n }
        fn main() {
            let input = std::fs::read_to_string("input.txt").unwrap();
            let answer = squared(part1(&input));
            println!("{answer}");
        }"#;
    sandbox.write("../old/src/bin/day01.rs", code);
    sandbox.run("import ../old --days --year 2021").fails_with("does more than print its result");
}

#[test]
#[cfg(unix)]
fn interrupted_import_is_undone_unless_its_files_were_edited() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["7", "0"]);
    sandbox.input(1, "x");
    // The build script stalls the trial build, and `gen` is a keyword in the project's edition.
    let script = r#"fn main() { while std::path::Path::new("days/util.rs").exists() {
        std::fs::write("../on-trial", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
    } }"#;
    sandbox.write("build.rs", script);
    write_old_repository(&sandbox, "pub fn grow(n: usize) -> usize { let gen = n + 1; gen }");
    let import = sandbox.start("import ../old --days --year 2021");
    crate::support::eventually("the trial starts", || sandbox.exists("../on-trial"));
    import.signal(rustix::process::Signal::KILL);
    import.finish();

    sandbox.run("--day 1").ok().has("undid an import");
    assert!(!sandbox.exists("days/util.rs") && !sandbox.exists("days/y2021/day02.rs"));

    let remove = |path| std::fs::remove_file(sandbox.root.join(path)).unwrap();
    remove("../on-trial");
    let import = sandbox.start("import ../old --days --year 2021");
    crate::support::eventually("the trial starts", || sandbox.exists("../on-trial"));
    sandbox.append("days/y2021/day02.rs", "// My edit.");
    import.signal(rustix::process::Signal::INT);
    remove("days/util.rs");
    import.finish().fails_with("was not undone");
    assert!(sandbox.read("days/y2021/day02.rs").ends_with("// My edit."));
}

#[test]
fn race_keeps_user_columns_and_the_existing_chart() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    let race = "race --budget 0.05 --readme --svg chart.svg";
    sandbox.run(race).ok();
    let chart = sandbox.read("chart.svg");
    sandbox.replace("README.md", "| Parse |", "| Idea | Parse |");
    let readme = sandbox.read("README.md");
    sandbox.run("race --budget 0.05 --readme").fails_with("move your own columns after Total");

    std::fs::remove_file(sandbox.root.join("inputs/2021/day01.txt")).unwrap();
    sandbox.run(race).fails_with("chart.svg was not written").lacks("wrote");
    assert_eq!([sandbox.read("chart.svg"), sandbox.read("README.md")], [chart, readme]);
}

#[test]
fn race_discards_the_answer_saved_for_submit() {
    let sandbox = Sandbox::project().logged_in();
    let slow = r#"{ let text = std::fs::read_to_string("number")?;
        if text == "5" { std::thread::sleep(std::time::Duration::from_millis(1100)); } text }"#;
    sandbox.day(1, [slow, "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.write("number", "5");
    sandbox.run("--day 1").ok();
    sandbox.write("number", "6");
    sandbox.run("race --day 1 --budget 0.05").ok();
    assert_eq!(sandbox.run("submit --day 1 --yes --json").json()["answer"], "6");
}

//! Tests killed processes, concurrent runs and misbehaving solutions.

use std::time::Duration;

use crate::support::{Reply, Sandbox, eventually};

#[test]
fn concurrent_launchers_each_get_their_own_day() {
    let sandbox = Sandbox::project();
    for day in 1..=16 {
        sandbox.day(day, [&day.to_string(), "0"]);
        sandbox.input(day, "x");
    }
    let mut launchers = Vec::new();
    for day in 1..=16 {
        launchers.push((day, sandbox.start(&format!("--day {day} --part 1 --json"))));
    }
    for (day, running) in launchers {
        assert_eq!(running.finish().ok().parts("answer"), day.to_string());
    }
}

#[test]
#[cfg(unix)]
fn worker_and_children_exit_with_the_launcher() {
    let sandbox = Sandbox::optimised_project();
    // The child inherits the locked file, so the lock is free only once both have ended.
    let start_child = r#"let held = std::fs::File::create("held")?; held.lock()?;
        std::process::Command::new("sleep").arg("1000").stdin(held.try_clone()?).spawn()?;
        println!("started");"#;
    sandbox.day(1, [&format!("{start_child} 1"), &format!("{start_child} loop {{}} 2")]);
    sandbox.input(1, "x");
    let is_free = || std::fs::File::open(sandbox.root.join("held")).unwrap().try_lock().is_ok();

    sandbox.run("--day 1 --part 1").ok();
    eventually("the child ends with its part", is_free);
    let running = sandbox.start("--day 1 --part 2");
    running.wait_for("started");
    assert!(!is_free());
    drop(running);
    eventually("worker and child end with the launcher", is_free);
}

#[test]
fn endless_prints_are_stopped_and_stdin_is_empty() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(
        1,
        ["loop { println!(\"{:4000}\", 1) } 1", "std::io::read_to_string(std::io::stdin())?.len()"],
    );
    sandbox.input(1, "x");
    let output = sandbox
        .run_with_stdin("check --day 1 --json", "not for the day")
        .fails_with("after printing 32 MiB; use `run --attach`");
    assert_eq!(output.parts("answer"), "- 0");
}

#[test]
fn no_request_is_made_if_the_store_is_unwritable() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.write("inputs/2021", "a file where a folder should be");
    sandbox.run("fetch --year 2021 --day 5").fails_with("cannot write in inputs/2021");
    sandbox.run("submit --year 2021 --day 5 --yes 1").fails_with("cannot write");
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn random_kills_corrupt_nothing_and_lose_no_guess() {
    let sandbox = Sandbox::no_project().logged_in();
    let mut rng = fastrand::Rng::with_seed(6);
    let book = sandbox.cache().join("inputs/2022/day02.answers.toml");
    sandbox.run("fetch --day 2").ok();
    for round in 0..60 {
        let running = match round % 3 {
            0 => sandbox.start(&format!("submit --day 2 --yes --force guess{round}")),
            1 => sandbox.start("fetch --day 2 --refresh"),
            _ => sandbox.start("check --day 2 --record"),
        };
        std::thread::sleep(Duration::from_micros(rng.u64(..60_000)));
        drop(running);

        assert_eq!(sandbox.run("--day 2 --offline --json").ok().parts("answer"), "24 21");
    }
    // This launcher is guaranteed to be killed after the site has received its answer.
    sandbox.site.queue_reply(Reply::Hanging);
    let running = sandbox.start("submit --day 2 --yes --force last");
    eventually("it is sent", || {
        sandbox.site.state().requests.iter().any(|request| request.body.ends_with("last"))
    });
    drop(running);

    let book = sandbox.read(book);
    for request in sandbox.site.take_requests() {
        if let Some((_, guess)) = request.split_once("answer=") {
            assert!(book.contains(&format!("\"{guess}\"")), "{request}");
        }
    }
}

#[test]
#[cfg(unix)]
fn forked_child_is_killed_when_the_solution_exits() {
    let sandbox = Sandbox::optimised_project();
    let fork = r#"let held = std::fs::File::create("held")?; held.lock()?;
        unsafe extern "C" { safe fn fork() -> i32; safe fn pause() -> i32; }
        if fork() == 0 { loop { pause(); } }
        std::process::exit(0); 1"#;
    sandbox.day(1, [fork, "2"]);
    sandbox.input(1, "x");
    assert_eq!(sandbox.run("--day 1 --json").exits(1).parts("status"), "crash solved");
    let held = std::fs::File::open(sandbox.root.join("held")).unwrap();
    eventually("the child ends", || held.try_lock().is_ok());
}

#[cfg(target_os = "linux")]
fn process_status(pid: &str, field: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let (_, rest) = status.split_once(&format!("\n{field}:")).unwrap();
    rest.lines().next().unwrap().trim().to_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn solution_suspends_and_resumes_with_the_launcher() {
    use rustix::process::Signal;

    let sandbox = Sandbox::optimised_project();
    let wait = r#"std::fs::write("pid", std::process::id().to_string())?; println!("started");
        while !std::path::Path::new("go").exists() { std::thread::yield_now() } 1"#;
    sandbox.day(1, [wait, "2"]);
    sandbox.input(1, "x");
    let running = sandbox.start("--day 1 --json");
    running.wait_for("started");
    running.signal(Signal::TSTP);
    let worker = sandbox.read("pid");
    eventually("the worker stops", || process_status(&worker, "State") == "T (stopped)");
    let launcher = process_status(&worker, "PPid");
    eventually("the launcher stops", || process_status(&launcher, "State") == "T (stopped)");

    sandbox.write("go", "");
    running.signal(Signal::CONT);
    assert_eq!(running.finish().ok().parts("answer"), "1 2");
}

#[test]
fn out_of_memory_is_reported_despite_a_backtrace() {
    let mut sandbox = Sandbox::optimised_project();
    sandbox.set("RUST_BACKTRACE", "full");
    sandbox.day(1, ["std::hint::black_box(vec![1u8; usize::MAX / 4]).len()", "2"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1").fails_with("it ran out of memory");
}

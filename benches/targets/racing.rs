//! Whether a race's verdicts and figures can be trusted, and how fast day 2 is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;

use crate::project::{Project, dates, medians};

const RACES: usize = 100;

/// With the day `spin`, and the steps that it takes in a nanosecond.
fn spinner() -> (Project, f64) {
    let project = Project::init();
    project.copy("benches/targets/days/spin.rs", "days/bonus/spin.rs");
    project.copy("benches/targets/days/stopwatch.rs", "days/bonus/stopwatch.rs");
    for day in ["spin", "stopwatch"] {
        project.write(&format!("inputs/bonus/{day}.txt"), "1");
    }
    let steps_per_ns = 1e5 / project.readings("--day stopwatch --param steps=100000")[0];
    (project, steps_per_ns)
}

fn figure(document: &Value, race: usize, solution: &str, field: &str) -> f64 {
    let solutions = document["races"][race]["solutions"].as_array().unwrap();
    solutions.iter().find(|other| other["name"] == solution).unwrap()[field].as_f64().unwrap()
}

pub fn verdicts() {
    let (project, steps_per_ns) = spinner();
    let steps = (50_000.0 * steps_per_ns) as u64;
    let count = |rival_steps: u64, test: fn(&Value) -> bool| {
        let line =
            format!("race --day spin --param steps={steps} --param rival_steps={rival_steps}");
        (0..RACES).filter(|_| test(&project.json(&line).0["races"][0]["winner"])).count()
    };
    println!(
        "  a function against itself, idle: {} of {RACES} name a winner",
        count(steps, Value::is_string)
    );

    let is_busy = AtomicBool::new(true);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while is_busy.load(Relaxed) {
                std::hint::black_box(());
            }
        });
        println!("  the same with one core busy: {} of {RACES}", count(steps, Value::is_string));
        is_busy.store(false, Relaxed);
    });
    println!(
        "  a gap of 15% on 50 µs: found in {} of {RACES}",
        count(steps * 115 / 100, |winner| winner == "main")
    );
}

pub fn hot_figures() {
    let (project, steps_per_ns) = spinner();
    // Short calls overlap in the processor, so it takes more steps than 20 ns holds to last that long.
    for ns in [0.0, 32.0, 200.0, 2e3, 2e4, 1e6] {
        let steps = (ns * steps_per_ns).round();
        let [hot, ratio] = medians(15, |_| {
            let hot = figure(
                &project.json(&format!("race --day spin --param steps={steps}")).0,
                0,
                "main",
                "hot_ns",
            );
            [hot, hot / project.readings(&format!("--day stopwatch --param steps={steps}"))[0]]
        });
        match steps {
            0.0 => println!("  an empty function: {hot} ns"),
            _ => println!("  {hot} ns: {ratio:.3}× a long loop"),
        }
    }
}

/// With day 2, and as day 3 the loops that it is compared with.
fn day_2_and_baselines() -> Project {
    let project = Project::with_day_2();
    let code = include_str!("../../days/y2022/day02.rs");
    project.write("days/y2022/day02.rs", code.replace("\nmod ", "\npub mod "));
    project.copy("benches/targets/days/baselines.rs", "days/y2022/day03.rs");
    project.copy("inputs/samples/2022/day02.txt", "inputs/2022/day03.txt");
    project
}

pub fn first_calls() {
    const RACE: &str = "race --year 2022 --day 2";
    let (alone, crowded) = (day_2_and_baselines(), Project::with_day_2());
    dates(260).filter(|&date| date != (2022, 2)).for_each(|date| crowded.small_day(date, 0));
    // A helper that names every day brings them all into every build.
    let names: Vec<_> = dates(260).map(|(year, day)| format!("y{year} day{day:02}")).collect();
    crowded.write("days/all.rs", format!("const _: &str = stringify!({});", names.join(" ")));

    let [fresh, crowd, seconds] = medians(25, |_| {
        let [own, other] = [&alone, &crowded].map(|project| project.json(RACE).0);
        [
            figure(&own, 0, "branches", "first_ns") / alone.readings("--day 3 --solution fresh")[0],
            figure(&other, 2, "main", "first_ns") / figure(&own, 2, "main", "first_ns"),
            alone.seconds(RACE),
        ]
    });
    println!("  `branches`: {fresh:.2}× a loop that gives it new input each call");
    println!("  day 2 in a worker of 260 days: {crowd:.2}× its figure alone");
    println!("  all of `race --day 2`: {seconds:.2} s");
}

pub fn simd() {
    let project = day_2_and_baselines();
    let [simd, read, widest, lines] = project.readings("--day 3")[..] else {
        panic!("four readings are due")
    };
    println!("  `simd`, hot: {simd:.0} ns");
    println!("  {:.2}× reading the bytes in plain Rust ({read:.0} ns)", simd / read);
    println!("  {:.2}× reading them with the widest vectors here ({widest:.0} ns)", simd / widest);
    println!("  {:.0}× faster than a plain line-by-line solver", lines / simd);
}

pub fn large_input() {
    let project = Project::with_day_2();
    let guide = include_str!("../../inputs/samples/2022/day02.txt");
    let run = |megabytes: usize| format!("--day 2 --input {megabytes}.txt");
    for megabytes in [10, 100] {
        project
            .write(&format!("{megabytes}.txt"), guide.repeat(megabytes * 1_000_000 / guide.len()));
    }
    let [none, small, large] = medians(5, |_| {
        ["--day 2".to_owned(), run(10), run(100)].map(|line| project.seconds(&line))
    });
    println!(
        "  100 MB: {large:.2} s, {:.1}× the time that 10 MB adds to a run",
        (large - none) / (small - none)
    );
    let (launcher, worker) = project.peak_megabytes(&run(100));
    println!(
        "  peak memory: launcher {:.2}×, worker {:.2}× the input",
        launcher / 100.0,
        worker / 100.0
    );
}

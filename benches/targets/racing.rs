//! Measures the accuracy of race results and times, and the speed of day 2.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use serde_json::Value;

use crate::project::{Date, Project, dates, medians};

pub const RACES: usize = 100;

/// A project with the day `spin`, which runs for a configurable number of steps.
pub struct SpinProject {
    pub project: Project,
    pub steps_per_ns: f64,
}

pub fn spin_project() -> SpinProject {
    let project = Project::init();
    project.copy("benches/targets/days/spin.rs", "days/bonus/spin.rs");
    project.copy("benches/targets/days/stopwatch.rs", "days/bonus/stopwatch.rs");
    for day in ["spin", "stopwatch"] {
        project.write(&format!("inputs/bonus/{day}.txt"), "1");
    }
    let steps_per_ns = 1e5 / project.readings("--day stopwatch --param steps=100000")[0];
    SpinProject { project, steps_per_ns }
}

fn solution_field(document: &Value, race: usize, solution: &str, field: &str) -> f64 {
    let solutions = document["races"][race]["solutions"].as_array().unwrap();
    solutions.iter().find(|other| other["name"] == solution).unwrap()[field].as_f64().unwrap()
}

fn race_command(steps: u64, rival_steps: u64) -> String {
    format!("race --day spin --param steps={steps} --param rival_steps={rival_steps}")
}

/// Races `spin` against its copy many times. Returns the winner of each race that has one.
fn winners(project: &Project, steps: u64, rival_steps: u64, flags: &str) -> Vec<String> {
    let line = format!("{} {flags}", race_command(steps, rival_steps));
    let mut winners = Vec::new();
    for _ in 0..RACES {
        if let Some(winner) = project.json(&line).document["races"][0]["winner"].as_str() {
            winners.push(winner.to_owned());
        }
    }
    winners
}

pub fn verdicts() {
    let SpinProject { project, steps_per_ns } = spin_project();
    let steps = (50_000.0 * steps_per_ns) as u64;
    let against_itself = |machine: &str| {
        for (steps, flags, case) in [
            (steps, "", "50 µs"),
            (steps, "--budget 0.001", "50 µs with no time for it"),
            (1200 * steps, "--budget 0.1", "60 ms, run twice"),
            (2200 * steps, "--budget 0.1", "110 ms, run once"),
        ] {
            let count = winners(&project, steps, steps, flags).len();
            println!("  {case}, against itself, {machine}: {count} of {RACES} name a winner");
        }
    };
    against_itself("idle");

    let is_busy = AtomicBool::new(true);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while is_busy.load(Relaxed) {
                std::hint::black_box(());
            }
        });
        against_itself("with one core busy");
        is_busy.store(false, Relaxed);
    });

    let with_gap = winners(&project, steps, steps * 108 / 100, "");
    let found = with_gap.iter().filter(|winner| *winner == "main").count();
    println!("  a gap of 8% on 50 µs: found in {found} of {RACES}");
}

pub fn large_gaps() {
    let SpinProject { project, steps_per_ns } = spin_project();
    let mut pairs = vec![[1e3, 1e6], [1e3, 5e9], [13e6, 592e6]];
    pairs.extend([1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 4e8, 1.4e9].map(|ns| [ns, 3.5 * ns]));
    for [quick_ns, slow_ns] in pairs {
        let line = race_command((quick_ns * steps_per_ns) as u64, (slow_ns * steps_per_ns) as u64);
        let summary = &project.json(&line).document["races"][0]["summary"];
        println!("  {quick_ns:.1e} ns against {slow_ns:.1e} ns: {summary}");
    }
}

/// Races `spin` against a C program that has a third of its work, or three times its work.
pub fn against_programs() {
    let SpinProject { project, steps_per_ns } = spin_project();
    for ns in [1e4, 1e6, 5e7] {
        let steps = (ns * steps_per_ns) as u64;
        for (their_steps, faster) in [(steps / 3, "c"), (steps * 3, "main")] {
            let code = format!(
                "#include <stdio.h>
                int main(void) {{
                    unsigned long long state = {their_steps};
                    for (long i = 0; i < {their_steps}; i++)
                        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15;
                    printf(\"%d\\n\", state == 1);
                }}"
            );
            project.compile_c(&code, "spin");
            let line = format!("{} --solution main --with c=./spin", race_command(steps, steps));
            let (mut right, mut wrong) = (0, 0);
            for _ in 0..20 {
                match project.json(&line).document["races"][0]["winner"].as_str() {
                    Some(winner) if winner == faster => right += 1,
                    Some(_) => wrong += 1,
                    None => {}
                }
            }
            println!(
                "  {ns:.0e} ns, {faster} has less work: {right} right and {wrong} wrong of 20"
            );
        }
    }
}

/// Makes a slow day twice as fast or twice as slow, and times the race that follows.
pub fn slow_days() {
    let SpinProject { project, steps_per_ns } = spin_project();
    for (index, ms) in [1000.0, 500.0, 250.0, 500.0, 1000.0, 2000.0].into_iter().enumerate() {
        let steps = (ms * 1e6 * steps_per_ns) as u64;
        let code =
            include_str!("days/spin.rs").replace("\"steps\", 0", &format!("\"steps\", {steps}"));
        project.write("days/bonus/spin.rs", code);
        let started = Instant::now();
        let race = project.json("race --day spin --solution main").document;
        let (change, seconds) =
            (&race["races"][0]["since_last"]["change"], started.elapsed().as_secs_f64());
        if index > 0 {
            println!("  to {ms} ms: {change} after {seconds:.1} s, including the builds");
        }
    }
}

pub fn hot_times() {
    let SpinProject { project, steps_per_ns } = spin_project();
    // Short calls overlap in the processor, so a call needs the steps of 32 ns to last 20 ns.
    for ns in [0.0, 32.0, 200.0, 2e3, 2e4, 1e6] {
        let steps = (ns * steps_per_ns).round();
        let [hot, ratio] = medians(15, |_| {
            let race = project.json(&format!("race --day spin --param steps={steps}"));
            let hot = solution_field(&race.document, 0, "main", "hot_ns");
            let long_loop = project.readings(&format!("--day stopwatch --param steps={steps}"))[0];
            [hot, hot / long_loop]
        });
        if steps == 0.0 {
            println!("  an empty function: {hot} ns");
        } else {
            println!("  {hot} ns: {ratio:.3}× a long loop");
        }
    }
}

/// A project with day 2. Its day 3 holds the loops that day 2 is compared with.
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
    let alone = day_2_and_baselines();
    let crowded = Project::with_day_2();
    let mut names = Vec::new();
    for date in dates(260) {
        if date != (Date { year: 2022, day: 2 }) {
            crowded.day(date, 0);
        }
        names.push(format!("y{} day{:02}", date.year, date.day));
    }
    // A helper that mentions every day pulls them all into every build.
    crowded.write("days/all.rs", format!("const _: &str = stringify!({});", names.join(" ")));

    let [fresh, crowd, seconds] = medians(25, |_| {
        let race_alone = alone.json(RACE).document;
        let race_in_crowd = crowded.json(RACE).document;
        let branches = solution_field(&race_alone, 0, "branches", "first_ns");
        let on_new_inputs = alone.readings("--day 3 --solution fresh")[0];
        let main_alone = solution_field(&race_alone, 2, "main", "first_ns");
        let main_in_crowd = solution_field(&race_in_crowd, 2, "main", "first_ns");
        [branches / on_new_inputs, main_in_crowd / main_alone, alone.seconds(RACE)]
    });
    println!("  `branches`: {fresh:.2}× a loop that gives it new input each call");
    println!("  day 2 in a worker of 260 days: {crowd:.2}× its figure alone");
    println!("  all of `race --day 2`: {seconds:.2} s");
}

pub fn simd() {
    let project = day_2_and_baselines();
    let [simd, read, widest, lines] = project.readings("--day 3")[..] else {
        panic!("expected four readings")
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
        let copies = megabytes * 1_000_000 / guide.len();
        project.write(&format!("{megabytes}.txt"), guide.repeat(copies));
    }
    let [none, small, large] = medians(5, |_| {
        [project.seconds("--day 2"), project.seconds(&run(10)), project.seconds(&run(100))]
    });
    println!(
        "  100 MB: {large:.2} s, {:.1}× the time that 10 MB adds to a run",
        (large - none) / (small - none)
    );
    let peak = project.peak_memory(&run(100));
    println!(
        "  peak memory: launcher {:.2}×, worker {:.2}× the input",
        peak.launcher / 100.0,
        peak.largest_child / 100.0
    );
}

//! How the time from an edit to its answer grows with a project.

use std::time::Instant;

use crate::project::{Project, dates, medians};

fn project_of(days: usize) -> Project {
    let project = Project::init();
    dates(days).for_each(|date| project.small_day(date, 0));
    project
}

pub fn edit_and_rerun() {
    const RUN: &str = "--year 2015 --day 1";
    let (one, many) = (project_of(1), project_of(260));
    let edited = |project: &Project, edit| {
        project.small_day((2015, 1), edit);
        project.seconds(RUN)
    };
    let [alone, among, unchanged] =
        medians(21, |edit| [edited(&one, edit), edited(&many, edit), many.seconds(RUN)]);
    println!(
        "  edit to answer: {among:.3} s among 260 days, {:.2}× a project of one day",
        among / alone
    );
    println!("  rerun with nothing changed: {unchanged:.3} s");
}

pub fn all_days() {
    let (year, all) = (project_of(25), project_of(260));
    println!("  first build of 260 days, and a run: {:.1} s", all.seconds(""));
    let [few, many] = medians(7, |_| [year.seconds(""), all.seconds("")]);
    println!("  25 built days: {few:.3} s");
    println!("  260 built days: {many:.3} s, {:.2}× the time per day", many / 260.0 / (few / 25.0));
    println!("  launcher's peak memory for 260 days: {:.1} MB", all.peak_megabytes("").0);

    all.write("days/y2016/day03.rs", "fn ( {");
    all.write("days/y2019/day09.rs", "pub struct Day09; const N: u8 = \"\";");
    all.write("days/y2023/day20.rs", "use nowhere::Day20;");
    let (document, log) = all.json("--verbose");
    let count = |status: &str| {
        document["days"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|day| day["parts"][0]["status"] == status)
            .count()
    };
    let builds = log.matches("cargo rustc").count();
    println!(
        "  with 3 broken: {} results and {} failures, in {builds} builds",
        count("solved"),
        count("build-failed")
    );
}

pub fn cold_start() {
    let [seconds] = medians(5, |_| {
        let started = Instant::now();
        project_of(1).seconds("--day 1");
        [started.elapsed().as_secs_f64()]
    });
    println!("  init to first answer: {seconds:.2} s");
}

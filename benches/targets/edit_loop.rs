//! Measures how the time from an edit to its answer grows with the size of a project.

use std::time::Instant;

use crate::project::{Date, Project, dates, medians};

fn project_with_days(days: usize) -> Project {
    let project = Project::init();
    for date in dates(days) {
        project.day(date, 0);
    }
    project
}

pub fn edit_and_rerun() {
    const RUN: &str = "--year 2015 --day 1";
    let one = project_with_days(1);
    let many = project_with_days(260);
    let edited = |project: &Project, edit| {
        project.day(Date { year: 2015, day: 1 }, edit);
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
    let year = project_with_days(25);
    let all = project_with_days(260);
    println!("  first build of 260 days, and a run: {:.1} s", all.seconds(""));
    let [few, many] = medians(7, |_| [year.seconds(""), all.seconds("")]);
    println!("  25 built days: {few:.3} s");
    println!("  260 built days: {many:.3} s, {:.2}× the time per day", many / 260.0 / (few / 25.0));
    let [edited, unchanged] = medians(5, |edit| {
        all.day(Date { year: 2015, day: edit as u8 }, edit);
        [all.seconds(""), all.seconds("")]
    });
    println!("  building, in a run of 260 days after one edit: {:.2} s", edited - unchanged);
    println!("  launcher's peak memory for 260 days: {:.1} MB", all.peak_memory("").launcher);

    all.write("days/y2016/day03.rs", "fn ( {");
    all.write("days/y2019/day09.rs", "pub struct Day09; const N: u8 = \"\";");
    all.write("days/y2023/day20.rs", "use nowhere::Day20;");
    let output = all.json("--verbose");
    let mut solved = 0;
    let mut failed = 0;
    for day in output.document["days"].as_array().unwrap() {
        match day["parts"][0]["status"].as_str() {
            Some("solved") => solved += 1,
            Some("build-failed") => failed += 1,
            _ => {}
        }
    }
    let builds = output.stderr.matches("cargo rustc").count();
    println!("  with 3 broken: {solved} results and {failed} failures, in {builds} builds");
}

pub fn target_dir_size() {
    let project = project_with_days(75);
    for (date, count) in dates(75).into_iter().zip(1..) {
        project.seconds(&format!("--year {} --day {}", date.year, date.day));
        if count % 25 == 0 {
            println!(
                "  after {count} days were each run alone: {:.0} MB",
                project.target_megabytes()
            );
        }
    }
}

pub fn cold_start() {
    let [seconds] = medians(5, |_| {
        let started = Instant::now();
        project_with_days(1).seconds("--day 1");
        [started.elapsed().as_secs_f64()]
    });
    println!("  init to first answer: {seconds:.2} s");
}

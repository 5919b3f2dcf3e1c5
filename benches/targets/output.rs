//! Measures how the time to parse another program's output grows with its length.

use crate::project::{Date, Project, medians};

pub fn reader() {
    let project = Project::init();
    project.day(Date { year: 2015, day: 1 }, 0);
    for line in ["104729\n", "Part 1: 3 of 17 rows, expected 5 (12 ms)\n", "p1=7 "] {
        let seconds_for = |mebibytes: usize| {
            // An empty output would be run a second time.
            project.write("output", line.repeat((mebibytes << 20) / line.len() + 1));
            let started = std::time::Instant::now();
            project.json("check --with x=cat<output");
            started.elapsed().as_secs_f64()
        };
        let [empty, small, large] = medians(7, |_| [0, 1, 10].map(seconds_for));
        let ratio = (large - empty) / (small - empty);
        println!("  {line:?}: 10 MiB take {:.2} s, {ratio:.1}× as long as 1 MiB", large - empty);
    }
}

//! Measures the accuracy and cost of comparing a race with the previous one.

use crate::project::{Project, medians};
use crate::racing::{RACES, SpinProject, spin_project};

const RACE: &str = "race --day spin --solution main";

/// Compiles the number of steps into `spin`. The comment makes each edit a new version.
fn save(project: &Project, steps: f64, edit: usize) {
    let code = include_str!("days/spin.rs");
    let code = code.replace("\"steps\", 0", &format!("\"steps\", {steps:.0}"));
    project.write("days/bonus/spin.rs", format!("{code}// Edit {edit}\n"));
}

pub fn since_last() {
    let SpinProject { project, steps_per_ns } = spin_project();
    let millisecond = 1e6 * steps_per_ns;
    save(&project, millisecond, 0);
    project.seconds(RACE);

    let (mut found, mut reversed) = (0, 0);
    for edit in 1..=RACES {
        let (factor, right, wrong) =
            if edit % 2 == 1 { (1.15, "slower", "faster") } else { (1.0, "faster", "slower") };
        save(&project, factor * millisecond, edit);
        // This is the budget of `race --watch`.
        let document = project.json(&format!("{RACE} --budget 0.5")).document;
        let change = &document["races"][0]["since_last"]["change"];
        found += usize::from(change == right);
        reversed += usize::from(change == wrong);
    }
    println!("  a change of 15% to 1 ms: found in {found} of {RACES}, and reversed in {reversed}");

    let [ratio] = medians(3, |round| {
        let timed_race_after = |last_ms: Option<f64>| {
            project.remove("inputs/times");
            if let Some(last_ms) = last_ms {
                save(&project, last_ms * millisecond, round);
                project.seconds(RACE);
            }
            save(&project, millisecond, round);
            // Build the day first. This race is not saved, because `main` does not take part.
            project.seconds("race --day spin --solution copy --budget 0.001");
            project.seconds(RACE)
        };
        [timed_race_after(Some(10_000.0)) / timed_race_after(None)]
    });
    println!("  a race whose last version took 10 s: {ratio:.2}× one with no last version");
}

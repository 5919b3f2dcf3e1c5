//! Measures the kit's overhead compared with hand-written code.

use crate::project::Project;

const MAZE_SIZE: usize = 141;

pub fn overhead() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut input = String::new();
    for _ in 0..500 {
        let [x, y, dx, dy] = [0..101, 0..103, -99..100, -99..100].map(|range| rng.i32(range));
        input += &format!("p={x},{y} v={dx},{dy}\n");
    }
    for row in 0..MAZE_SIZE {
        input.push('\n');
        input.extend((0..MAZE_SIZE).map(|_| if row > 0 && rng.u8(..4) == 0 { '#' } else { '.' }));
    }
    let project = Project::init();
    project.copy("benches/targets/days/kit_trial.rs", "days/bonus/kit_trial.rs");
    project.write("inputs/bonus/kit_trial.txt", input);

    for (build, flag) in [("with overflow checks", ""), ("without them", "--unchecked")] {
        let ratios = project.numbers_in_answer(&format!("--day kit_trial {flag}"));
        println!("  {build}:");
        println!("    `numbers`: {:.2}× `split` with `parse`", ratios[0]);
        println!("    a search over `Grid`: {:.2}× a flat `Vec`", ratios[1]);
    }
}

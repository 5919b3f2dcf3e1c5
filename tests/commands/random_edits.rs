//! Makes random edits to a small project, and compares its answers with a model.
//!
//! `EDITS=500 SEED=7 cargo test random_edits` runs more edits with a different seed.

use std::env;
use std::fs;

use crate::support::Sandbox;

const DAYS: usize = 6;
/// The source whose inherent method shadows a trait method. Omitted if its number is 0.
const SHADOWING: usize = 0;

/// One way in which a number can reach a day.
struct Source {
    /// An expression for the number.
    used_as: &'static str,
    location: Location,
    /// The text to put in `location`, with `$N` for the number.
    text: &'static str,
}

#[derive(PartialEq)]
enum Location {
    /// The end of the file of the day with this index.
    Day(usize),
    File(&'static str),
    Variable(&'static str),
}

const SOURCES: [Source; 11] = [
    Source {
        used_as: "{ use crate::common::Size; crate::common::Vm.size() }",
        location: Location::Day(4),
        text: "impl crate::common::Vm { pub fn size(&self) -> u32 { $N } }",
    },
    Source {
        used_as: "super::day01::N",
        location: Location::Day(0),
        text: "pub const N: u32 = $N;",
    },
    Source {
        used_as: "crate::common::Vm.by_macro()",
        location: Location::Day(1),
        text: "crate::common::method!(by_macro, $N);",
    },
    Source {
        used_as: "u32::from(crate::common::Vm)",
        location: Location::Day(2),
        text: "impl From<crate::common::Vm> for u32 { fn from(_: crate::common::Vm) -> u32 { $N } }",
    },
    Source {
        used_as: "crate::exported!()",
        location: Location::Day(3),
        text: "#[macro_export] macro_rules! exported { () => { $N } }",
    },
    Source {
        used_as: "crate::common::N",
        location: Location::File("days/common.rs"),
        text: "pub const N: u32 = $N; pub struct Vm;
            pub trait Size { fn size(&self) -> u32 { 0 } } impl Size for Vm {}
            macro_rules! method { ($name:ident, $n:expr) => {
                impl crate::common::Vm { pub fn $name(&self) -> u32 { $n } }
            } }
            pub(crate) use method;",
    },
    Source {
        used_as: "super::helper::N",
        location: Location::File("days/y2021/helper.rs"),
        text: "pub const N: u32 = $N;",
    },
    Source {
        used_as: "include!(concat!(\"ta\", \"ble.txt\"))",
        location: Location::File("days/y2021/table.txt"),
        text: "$N",
    },
    Source { used_as: "tools::N", location: Location::File("../tools/src/number.txt"), text: "$N" },
    Source {
        used_as: "env!(concat!(\"SI\", \"ZE\")).parse::<u32>()?",
        location: Location::Variable("SIZE"),
        text: "$N",
    },
    Source {
        used_as: "tools::WIDTH.parse::<u32>()?",
        location: Location::Variable("WIDTH"),
        text: "$N",
    },
];

const TOOLS: &str = "pub const N: u32 = include!(\"number.txt\");
    pub const WIDTH: &str = env!(\"WIDTH\");";

struct Model {
    sandbox: Sandbox,
    rng: fastrand::Rng,
    numbers: [u32; SOURCES.len()],
    /// For each day, the indices of the two sources that it answers with.
    uses: [[usize; 2]; DAYS],
}

impl Model {
    /// Half of all writes use an old modification time, so cargo does not notice the change.
    fn write(&mut self, path: &str, text: &str) {
        if self.sandbox.exists(path) && self.rng.bool() {
            self.sandbox.write_backdated(path, text);
        } else {
            self.sandbox.write(path, text);
        }
    }

    fn text_of(&self, source: usize) -> String {
        SOURCES[source].text.replace("$N", &self.numbers[source].to_string())
    }

    fn write_day(&mut self, day: usize) {
        let [first, second] = self.uses[day].map(|source| SOURCES[source].used_as);
        let parts = [&format!("({first}, {second})"), "Answer::Unsolved"];
        let mut code = Sandbox::day_source(day as u8 + 1, parts, "");
        if let Some(source) =
            SOURCES.iter().position(|source| source.location == Location::Day(day))
            && (source != SHADOWING || self.numbers[source] != 0)
        {
            code += &self.text_of(source);
        }
        self.write(&format!("days/y2021/day{:02}.rs", day + 1), &code);
    }

    fn change_number(&mut self, source: usize) {
        self.numbers[source] = if source == SHADOWING && self.numbers[source] != 0 {
            0
        } else {
            self.rng.u32(1..1000)
        };
        let text = self.text_of(source);
        match SOURCES[source].location {
            Location::Day(day) => self.write_day(day),
            Location::File(path) => self.write(path, &text),
            Location::Variable(name) => self.sandbox.set(name, text),
        }
    }

    fn change_uses(&mut self, day: usize) {
        self.uses[day] = [self.rng.usize(..SOURCES.len()), self.rng.usize(..SOURCES.len())];
        self.write_day(day);
    }

    /// Runs `day` while the file of a random day is missing, as during a save by renaming.
    fn hide_a_file(&mut self, day: usize) {
        let path =
            self.sandbox.root.join(format!("days/y2021/day{:02}.rs", self.rng.usize(1..=DAYS)));
        let hidden = path.with_extension("bak");
        fs::rename(&path, &hidden).unwrap();
        self.sandbox.run(&format!("--day {}", day + 1));
        fs::rename(&hidden, &path).unwrap();
    }

    /// Edits and runs `day`, then reverts the edit with git.
    fn edit_and_revert(&mut self, day: usize) {
        self.sandbox.write("edits.txt", self.rng.u64(..).to_string());
        self.sandbox.commit();
        let (numbers, uses) = (self.numbers, self.uses);
        self.change_number(SHADOWING);
        self.change_uses(day);
        assert_eq!(self.sandbox.part1_answer(day as u8 + 1), self.answer_of(day));
        self.sandbox.git(if self.rng.bool() {
            "-c user.name=a -c user.email=a@example.invalid stash"
        } else {
            "checkout ."
        });
        (self.numbers, self.uses) = (numbers, uses);
    }

    fn edit_during_a_build(&mut self, day: usize) {
        self.change_uses(day);
        let running = self.sandbox.start(&format!("--day {}", day + 1));
        std::thread::sleep(std::time::Duration::from_millis(self.rng.u64(..400)));
        self.change_number(self.uses[day][0]);
        running.finish();
    }

    fn answer_of(&self, day: usize) -> String {
        self.uses[day].map(|source| self.numbers[source].to_string()).join(",")
    }
}

fn env_number(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn answers_match_the_model() {
    let mut model = Model {
        sandbox: Sandbox::project(),
        rng: fastrand::Rng::with_seed(env_number("SEED", 1)),
        numbers: Default::default(),
        uses: Default::default(),
    };
    model.sandbox.add_crate("tools", "../tools", TOOLS);
    for source in 0..SOURCES.len() {
        model.change_number(source);
    }
    for day in 0..DAYS {
        model.change_uses(day);
        model.sandbox.input(day as u8 + 1, "x");
    }

    for edit in 0..env_number("EDITS", 12) {
        let day = model.rng.usize(..DAYS);
        if model.rng.bool() {
            assert_eq!(model.sandbox.part1_answer(day as u8 + 1), model.answer_of(day), "{edit}");
        } else {
            let expected: Vec<_> = (0..DAYS).map(|day| model.answer_of(day)).collect();
            let answers = model.sandbox.run("--part 1 --json").ok().parts("answer");
            assert_eq!(answers, expected.join(" "), "after {edit} edits");
        }
        match model.rng.usize(..8) {
            2 => model.hide_a_file(day),
            3 => model.edit_and_revert(day),
            4 => model.edit_during_a_build(day),
            5 => {
                model.uses[day][0] = SHADOWING;
                model.write_day(day);
                assert_eq!(
                    model.sandbox.part1_answer(day as u8 + 1),
                    model.answer_of(day),
                    "{edit}"
                );
                model.change_number(SHADOWING);
                assert_eq!(
                    model.sandbox.part1_answer(day as u8 + 1),
                    model.answer_of(day),
                    "{edit}"
                );
            }
            choice @ (0 | 1) => model.change_number(model.uses[day][choice]),
            _ if model.rng.bool() => model.change_uses(day),
            _ => {
                let source = model.rng.usize(..SOURCES.len());
                model.change_number(source);
            }
        }
    }
}

//! Random edits to a small project, whose answers are held against a model of it.
//!
//! `EDITS=500 SEED=7 cargo test random_edits` runs it for longer, and in another order.

use std::env;
use std::fs;

use crate::support::Sandbox;

const DAYS: usize = 6;
/// The source whose method hides a trait's. It is left out of its day if its number is 0.
const HIDING: usize = 0;

/// One way in which a number can reach a day.
struct Source {
    /// An expression for the number.
    used_as: &'static str,
    place: Place,
    /// What stands in that place, with `$N` for the number.
    text: &'static str,
}

#[derive(PartialEq)]
enum Place {
    /// The end of the file of the day with this index.
    Day(usize),
    File(&'static str),
    Variable(&'static str),
}

const SOURCES: [Source; 11] = [
    Source {
        used_as: "{ use crate::common::Size; crate::common::Vm.size() }",
        place: Place::Day(4),
        text: "impl crate::common::Vm { pub fn size(&self) -> u32 { $N } }",
    },
    Source { used_as: "super::day01::N", place: Place::Day(0), text: "pub const N: u32 = $N;" },
    Source {
        used_as: "crate::common::Vm.by_macro()",
        place: Place::Day(1),
        text: "crate::common::method!(by_macro, $N);",
    },
    Source {
        used_as: "u32::from(crate::common::Vm)",
        place: Place::Day(2),
        text: "impl From<crate::common::Vm> for u32 { fn from(_: crate::common::Vm) -> u32 { $N } }",
    },
    Source {
        used_as: "crate::exported!()",
        place: Place::Day(3),
        text: "#[macro_export] macro_rules! exported { () => { $N } }",
    },
    Source {
        used_as: "crate::common::N",
        place: Place::File("days/common.rs"),
        text: "pub const N: u32 = $N; pub struct Vm;
            pub trait Size { fn size(&self) -> u32 { 0 } } impl Size for Vm {}
            macro_rules! method { ($name:ident, $n:expr) => {
                impl crate::common::Vm { pub fn $name(&self) -> u32 { $n } }
            } }
            pub(crate) use method;",
    },
    Source {
        used_as: "super::helper::N",
        place: Place::File("days/y2021/helper.rs"),
        text: "pub const N: u32 = $N;",
    },
    Source {
        used_as: "include!(concat!(\"ta\", \"ble.txt\"))",
        place: Place::File("days/y2021/table.txt"),
        text: "$N",
    },
    Source { used_as: "tools::N", place: Place::File("../tools/src/number.txt"), text: "$N" },
    Source {
        used_as: "env!(concat!(\"SI\", \"ZE\")).parse::<u32>()?",
        place: Place::Variable("SIZE"),
        text: "$N",
    },
    Source { used_as: "tools::WIDTH.parse::<u32>()?", place: Place::Variable("WIDTH"), text: "$N" },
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
    /// Half of all files are put back with an old time, which cargo does not notice.
    fn write(&mut self, path: &str, text: &str) {
        if self.sandbox.exists(path) && self.rng.bool() {
            self.sandbox.put_back(path, text);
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
        let mut code = Sandbox::code_of_day(day as u8 + 1, parts, "");
        if let Some(source) = SOURCES.iter().position(|source| source.place == Place::Day(day))
            && (source != HIDING || self.numbers[source] != 0)
        {
            code += &self.text_of(source);
        }
        self.write(&format!("days/y2021/day{:02}.rs", day + 1), &code);
    }

    fn change_number(&mut self, source: usize) {
        self.numbers[source] =
            if source == HIDING && self.numbers[source] != 0 { 0 } else { self.rng.u32(1..1000) };
        let text = self.text_of(source);
        match SOURCES[source].place {
            Place::Day(day) => self.write_day(day),
            Place::File(path) => self.write(path, &text),
            Place::Variable(name) => self.sandbox.set(name, text),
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

    /// Runs an edited `day`, and then has git take the edit back.
    fn edit_and_revert(&mut self, day: usize) {
        self.sandbox.write("edits.txt", self.rng.u64(..).to_string());
        self.sandbox.commit();
        let (numbers, uses) = (self.numbers, self.uses);
        self.change_number(HIDING);
        self.change_uses(day);
        assert_eq!(self.sandbox.first_answer(day as u8 + 1), self.answer_of(day));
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

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn every_answer_is_the_models() {
    let mut model = Model {
        sandbox: Sandbox::project(),
        rng: fastrand::Rng::with_seed(setting("SEED", 1)),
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

    for edit in 0..setting("EDITS", 12) {
        let day = model.rng.usize(..DAYS);
        if model.rng.bool() {
            assert_eq!(model.sandbox.first_answer(day as u8 + 1), model.answer_of(day), "{edit}");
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
                model.uses[day][0] = HIDING;
                model.write_day(day);
                assert_eq!(
                    model.sandbox.first_answer(day as u8 + 1),
                    model.answer_of(day),
                    "{edit}"
                );
                model.change_number(HIDING);
                assert_eq!(
                    model.sandbox.first_answer(day as u8 + 1),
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

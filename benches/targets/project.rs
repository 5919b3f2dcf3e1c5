//! Scratch projects, and the measuring of commands in them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    root: TempDir,
}

impl Project {
    pub fn init() -> Self {
        let project = Self { root: tempfile::Builder::new().prefix("bench").tempdir().unwrap() };
        project.seconds("init .");
        project
    }

    /// With the repository's own 2022 day 2, on its sample.
    pub fn with_day_2() -> Self {
        let project = Self::init();
        let days =
            ["day02.rs", "day02.toml", "day02/reader.rs", "day02/scorers.rs", "day02/simd.rs"];
        for path in
            days.map(|file| format!("days/y2022/{file}")).iter().chain([&"days/game.rs".to_owned()])
        {
            project.copy(path, path);
        }
        project.copy("inputs/samples/2022/day02.txt", "inputs/2022/day02.txt");
        project
    }

    pub fn copy(&self, from_repository: &str, to: &str) {
        self.write(
            to,
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(from_repository)).unwrap(),
        );
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a small day with an example and an input. `edit` makes its code differ.
    pub fn small_day(&self, (year, day): (u16, u8), edit: usize) {
        let code = format!(
            "use tinsel::prelude::*;
            pub struct Day{day:02}(Vec<u64>);
            impl Day for Day{day:02} {{
                const TITLE: &str = \"Small\";
                fn parse(input: Input) -> Result<Self> {{ Ok(Self(input.lines_as()?)) }}
                fn part1(&self) -> Result<Answer> {{ Ok(self.0.iter().sum::<u64>().into()) }}
                fn part2(&self) -> Result<Answer> {{
                    Ok(self.0.iter().map(|n| n * {year} % {day} + {edit}).sum::<u64>().into())
                }}
            }}"
        );
        self.write(&format!("days/y{year}/day{day:02}.rs"), code);
        if edit == 0 {
            self.write(
                &format!("days/y{year}/day{day:02}.toml"),
                "[[example]]\ninput = \"1\\n2\"\npart1 = 3",
            );
            self.write(&format!("inputs/{year}/day{day:02}.txt"), "17\n".repeat(1000));
        }
    }

    /// No token can be found, and no request is ever due.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tinsel"));
        command
            .args(line.split_whitespace())
            .current_dir(&self.root)
            .env_remove("CARGO_TARGET_DIR");
        command.env("XDG_CONFIG_HOME", self.root.path()).env("XDG_CACHE_HOME", self.root.path());
        command.env("AOC_BASE_URL", "http://127.0.0.1:0").env_remove("AOC_YEAR");
        command
    }

    /// The JSON document, and what was said on standard error.
    pub fn json(&self, line: &str) -> (Value, String) {
        let output = self.command(line).arg("--json").output().unwrap();
        (
            serde_json::from_slice(&output.stdout).unwrap(),
            String::from_utf8_lossy(&output.stderr).into_owned(),
        )
    }

    /// The numbers that a measuring day gives as its answer, built as for a race.
    pub fn readings(&self, line: &str) -> Vec<f64> {
        let (document, notes) = self.json(&format!("{line} --unchecked"));
        let answer = document["days"][0]["parts"][0]["answer"].as_str().expect(&notes);
        answer.split(' ').map(|number| number.parse().unwrap()).collect()
    }

    /// From start to exit, of a command that must succeed.
    pub fn seconds(&self, line: &str) -> f64 {
        let started = Instant::now();
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        started.elapsed().as_secs_f64()
    }

    /// The peak resident megabytes of the launcher and of its largest child, sampled from `/proc`.
    pub fn peak_megabytes(&self, line: &str) -> (f64, f64) {
        let peak_of = |pid: &str| {
            let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
            let kibibytes: f64 =
                status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
            Some(kibibytes * 1024.0 / 1e6)
        };
        let mut child = self.command(line).stdout(Stdio::null()).spawn().unwrap();
        let pid = child.id().to_string();
        // Where there is no `/proc`, they stay NaN.
        let (mut launcher, mut largest) = (f64::NAN, f64::NAN);
        while child.try_wait().unwrap().is_none() {
            launcher = peak_of(&pid).into_iter().fold(launcher, f64::max);
            let children =
                fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
            largest = children.split_whitespace().filter_map(peak_of).fold(largest, f64::max);
            std::thread::sleep(Duration::from_millis(1));
        }
        (launcher, largest)
    }
}

/// The first `count` days from 2015 on.
pub fn dates(count: usize) -> impl Iterator<Item = (u16, u8)> {
    (2015..).flat_map(|year| (1..=25).map(move |day| (year, day))).take(count)
}

/// The median of each figure, over rounds that take all of them in turn.
pub fn medians<const N: usize>(rounds: usize, round: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let samples: Vec<_> = (1..=rounds).map(round).collect();
    std::array::from_fn(|figure| {
        let mut values: Vec<_> = samples.iter().map(|sample| sample[figure]).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    })
}

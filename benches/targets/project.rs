//! Creates scratch projects and measures commands in them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq)]
pub struct Date {
    pub year: u16,
    pub day: u8,
}

pub struct JsonOutput {
    pub document: Value,
    pub stderr: String,
}

/// Peak resident memory in megabytes. Both figures are NaN where there is no `/proc`.
pub struct PeakMemory {
    pub launcher: f64,
    pub largest_child: f64,
}

pub struct Project {
    root: TempDir,
}

impl Project {
    pub fn init() -> Self {
        let project = Self { root: tempfile::Builder::new().prefix("bench").tempdir().unwrap() };
        project.seconds("init .");
        project
    }

    /// A project with the repository's own 2022 day 2, and that day's sample as its input.
    pub fn with_day_2() -> Self {
        let project = Self::init();
        for path in [
            "days/game.rs",
            "days/y2022/day02.rs",
            "days/y2022/day02.toml",
            "days/y2022/day02/reader.rs",
            "days/y2022/day02/scorers.rs",
            "days/y2022/day02/simd.rs",
        ] {
            project.copy(path, path);
        }
        project.copy("inputs/samples/2022/day02.txt", "inputs/2022/day02.txt");
        project
    }

    pub fn target_megabytes(&self) -> f64 {
        let entries = WalkDir::new(self.root.path().join("target")).into_iter().flatten();
        entries
            .filter_map(|entry| entry.metadata().ok())
            .map(|metadata| metadata.len() as f64 / 1e6)
            .sum()
    }

    pub fn copy(&self, from_repository: &str, to: &str) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(from_repository);
        self.write(to, fs::read(source).unwrap());
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn compile_c(&self, code: &str, program: &str) {
        self.write("main.c", code);
        let mut cc = Command::new("cc");
        assert!(
            cc.args(["-O2", "main.c", "-o", program])
                .current_dir(&self.root)
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn remove(&self, dir: &str) {
        fs::remove_dir_all(self.root.path().join(dir)).unwrap();
    }

    /// Writes a day. Each `edit` produces different code. Edit 0 also adds an example and an input.
    pub fn day(&self, Date { year, day }: Date, edit: usize) {
        let code = include_str!("days/heavy.rs")
            .replace("Heavy", &format!("Day{day:02}"))
            .replace("EDIT: u32 = 0", &format!("EDIT: u32 = {edit}"));
        self.write(&format!("days/y{year}/day{day:02}.rs"), code);
        if edit == 0 {
            self.write(
                &format!("days/y{year}/day{day:02}.toml"),
                "[[example]]\ninput = \"1\\n2\"\npart1 = 3",
            );
            self.write(&format!("inputs/{year}/day{day:02}.txt"), "17\n".repeat(1000));
        }
    }

    /// Every input is on disk, so no request should be made. If one were, it would reach no server.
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

    pub fn json(&self, line: &str) -> JsonOutput {
        let output = self.command(line).arg("--json").output().unwrap();
        JsonOutput {
            document: serde_json::from_slice(&output.stdout).unwrap(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Runs a measuring day, built as for a race, and returns the numbers in its answer.
    pub fn readings(&self, line: &str) -> Vec<f64> {
        self.numbers_in_answer(&format!("{line} --unchecked"))
    }

    pub fn numbers_in_answer(&self, line: &str) -> Vec<f64> {
        let JsonOutput { document, stderr } = self.json(line);
        let answer = document["days"][0]["parts"][0]["answer"].as_str().expect(&stderr);
        answer.split(' ').map(|number| number.parse().unwrap()).collect()
    }

    /// Returns how long a command takes from start to exit. Panics if it fails.
    pub fn seconds(&self, line: &str) -> f64 {
        let started = Instant::now();
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        started.elapsed().as_secs_f64()
    }

    /// Runs a command, and samples its memory and that of its children from `/proc`.
    pub fn peak_memory(&self, line: &str) -> PeakMemory {
        let mut launcher = self.command(line).stdout(Stdio::null()).spawn().unwrap();
        let pid = launcher.id().to_string();
        let children_file = format!("/proc/{pid}/task/{pid}/children");
        let mut peak = PeakMemory { launcher: f64::NAN, largest_child: f64::NAN };
        while launcher.try_wait().unwrap().is_none() {
            if let Some(megabytes) = peak_megabytes_of(&pid) {
                peak.launcher = peak.launcher.max(megabytes);
            }
            for child in fs::read_to_string(&children_file).unwrap_or_default().split_whitespace() {
                if let Some(megabytes) = peak_megabytes_of(child) {
                    peak.largest_child = peak.largest_child.max(megabytes);
                }
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        peak
    }
}

/// Returns `None` if the process has exited.
fn peak_megabytes_of(pid: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    let kibibytes: f64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// The first `count` days from 2015 on.
pub fn dates(count: usize) -> Vec<Date> {
    let mut dates = Vec::new();
    for index in 0..count {
        dates.push(Date { year: 2015 + (index / 25) as u16, day: 1 + (index % 25) as u8 });
    }
    dates
}

/// Calls `measure` with each round's number, and returns the median of each value it returns.
///
/// Each round measures all the values, so a temporary slowdown affects them equally.
pub fn medians<const N: usize>(
    rounds: usize,
    mut measure: impl FnMut(usize) -> [f64; N],
) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for round in 1..=rounds {
        for (index, figure) in measure(round).into_iter().enumerate() {
            samples[index].push(figure);
        }
    }
    samples.map(median)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

//! A private home directory, working directory and fake site for each test.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use tempfile::TempDir;

use super::installation::TINSEL;
use super::output::{Output, Running};
use super::site::{Site, TOKEN};
use super::target_dir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Variables with these prefixes are removed, so the user's settings cannot affect a test.
const USER_ENV_PREFIXES: [&str; 17] = [
    "AOC",
    "ADVENT_",
    "SESSION",
    "XDG_",
    "GIT_",
    "CLICOLOR",
    "NO_COLOR",
    "RUST_BACKTRACE",
    "CI",
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_PROFILE_",
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_UNSTABLE_",
];

/// Compiling takes most of the tests' time, and few tests need fast code or a debugger.
const QUICK_BUILD: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_DEV_DEBUG", "false"),
    ("CARGO_PROFILE_DEV_INCREMENTAL", "false"),
];

pub struct Sandbox {
    pub home: PathBuf,
    /// The working directory of commands, and the base for relative paths.
    pub root: PathBuf,
    pub site: Site,
    variables: BTreeMap<String, Option<OsString>>,
    _scratch: TempDir,
}

impl Sandbox {
    /// A sandbox with no project, where tinsel runs its built-in days: 2022 day 2 and Rochambo.
    pub fn no_project() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().join("hôme folder");
        // Name the package after the test, so tests do not collide in a shared target directory.
        let root = home.join(std::thread::current().name().unwrap().replace("::", " "));
        fs::create_dir_all(&root).unwrap();
        Self { home, root, site: Site::start(), variables: BTreeMap::new(), _scratch: scratch }
    }

    /// A sandbox with a project that has no days yet. It is built without optimisation.
    pub fn project() -> Self {
        let sandbox = Self::no_project();
        sandbox.init(".");
        sandbox
    }

    /// Like [`Self::project`], but built exactly like a user's project. Needed to test how code
    /// runs, fails or is timed.
    pub fn optimised_project() -> Self {
        let mut sandbox = Self::project();
        sandbox.optimise();
        sandbox
    }

    pub fn optimise(&mut self) {
        for (name, _) in QUICK_BUILD {
            self.unset(name);
        }
    }

    /// Creates a project that uses the library in this checkout, so the library's build is shared.
    pub fn init(&self, folder: &str) {
        Output::of(self.command("init").args([folder, "--path", REPOSITORY])).ok();
    }

    pub fn logged_in(mut self) -> Self {
        self.set("AOC_SESSION", TOKEN);
        self
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.insert(name.to_owned(), Some(value.as_ref().to_owned()));
    }

    pub fn unset(&mut self, name: &str) {
        self.variables.insert(name.to_owned(), None);
    }

    pub fn set_time(&mut self, time: &str) {
        let shift = time.parse::<DateTime<Utc>>().unwrap() - Utc::now();
        self.set("AOC_CLOCK_SHIFT", shift.num_seconds().to_string());
    }

    /// Returns a command for any program, isolated from the real user except for the Rust
    /// toolchain.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if USER_ENV_PREFIXES.iter().any(|start| text.starts_with(start))
                || text.ends_with("_RUNNER")
            {
                command.env_remove(name);
            }
        }
        for (name, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
            match env::var_os(name) {
                Some(value) => command.env(name, value),
                None => command.env(name, env::home_dir().unwrap().join(folder)),
            };
        }
        let mut search_path = vec![TINSEL.with_file_name("")];
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        command.env("PATH", env::join_paths(search_path).unwrap()).env("HOME", &self.home);
        if cfg!(windows) {
            command.env("USERPROFILE", &self.home).env("APPDATA", self.config());
            command.env("LOCALAPPDATA", self.home.join(".cache"));
        }
        command.env("CARGO_TARGET_DIR", target_dir::current());
        command.env("CARGO_NET_OFFLINE", "true").env("AOC_BASE_URL", &self.site.url);
        command.envs(QUICK_BUILD);
        // Bypass rustup, which would slow down each of the many compiler invocations.
        let compiler = Path::new(&super::cargo()).with_file_name("rustc");
        if compiler.is_absolute() && compiler.is_file() {
            command.env("RUSTC", compiler);
        }
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// Returns a `tinsel` command with the arguments in `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(&*TINSEL);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Starts a command after resetting the throttle, so only the throttle's own test waits for it.
    pub fn start(&self, line: &str) -> Running {
        self.reset_throttle();
        Running::start(&mut self.command(line))
    }

    pub fn start_with_stdin(&self, line: &str, bytes: impl AsRef<[u8]>) -> Running {
        let path = self.home.join("stdin");
        self.write(&path, bytes);
        self.reset_throttle();
        Running::start(self.command(line).stdin(File::open(path).unwrap()))
    }

    #[cfg(unix)]
    pub fn start_in_terminal(&self, line: &str, columns: u16) -> super::Terminal {
        self.reset_throttle();
        super::Terminal::start(self.command(line), columns)
    }

    fn reset_throttle(&self) {
        let _ = fs::remove_file(self.cache().join("throttle.toml"));
    }

    pub fn run(&self, line: &str) -> Output {
        self.start(line).finish()
    }

    pub fn run_with_stdin(&self, line: &str, bytes: impl AsRef<[u8]>) -> Output {
        self.start_with_stdin(line, bytes).finish()
    }

    pub fn cargo(&self, line: &str) -> Output {
        Output::of(self.program(super::cargo()).args(line.split(' ')))
    }

    pub fn git(&self, line: &str) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
        Output::of(self.program("git").args(identity).args(line.split(' '))).ok().stdout
    }

    pub fn cache(&self) -> PathBuf {
        if cfg!(target_os = "macos") {
            self.home.join("Library/Caches/tinsel")
        } else {
            self.home.join(".cache/tinsel")
        }
    }

    pub fn config(&self) -> PathBuf {
        if cfg!(target_os = "macos") {
            self.home.join("Library/Application Support")
        } else {
            self.home.join(".config")
        }
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Like [`Self::write`], but atomic, so a watcher cannot see a partial write.
    pub fn write_atomically(&self, path: &str, text: &str) {
        let draft = self.home.join("draft");
        self.write(&draft, text);
        fs::rename(draft, self.root.join(path)).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces text in a file. Panics if the file does not contain `old`.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, text.replace(old, new));
    }

    /// Moves a file with an old modification time into place, as restoring a backup does.
    pub fn write_backdated(&self, path: &str, text: &str) {
        let backup = self.home.join("backup");
        self.write(&backup, text);
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        File::options().write(true).open(&backup).unwrap().set_modified(long_ago).unwrap();
        fs::rename(backup, self.root.join(path)).unwrap();
    }

    /// Commits all files, creating a repository if needed.
    pub fn commit(&self) {
        for line in ["init", "add -A", "commit -m saved"] {
            self.git(line);
        }
    }

    /// Creates a library crate in `folder` and adds it to the project's dependencies.
    pub fn add_crate(&self, name: &str, folder: &str, code: &str) {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n");
        self.write(format!("{folder}/Cargo.toml"), manifest);
        self.write(format!("{folder}/src/lib.rs"), code);
        self.append("Cargo.toml", &format!("{name} = {{ path = '{folder}' }}\n"));
    }

    #[track_caller]
    pub fn part1_answer(&self, day: u8) -> String {
        self.run(&format!("--day {day} --part 1 --json")).ok().parts("answer")
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.root.join(path).exists()
    }

    /// Writes a day of 2021. Each part is an expression that may use `input`.
    pub fn day(&self, day: u8, parts: [&str; 2]) {
        self.day_with(day, parts, "");
    }

    /// Like [`Self::day`], with `rivals` as the body of `Day::rivals`.
    pub fn day_with(&self, day: u8, parts: [&str; 2], rivals: &str) {
        self.write(format!("days/y2021/day{day:02}.rs"), Self::day_source(day, parts, rivals));
    }

    pub fn day_source(day: u8, [first, second]: [&str; 2], rivals: &str) -> String {
        format!(
            "#![allow(warnings)]
            use tinsel::prelude::*;
            pub struct Day{day:02}(Input);
            impl Day for Day{day:02} {{
                const TITLE: &str = \"Trial\";
                fn parse(input: Input) -> Result<Self> {{ Ok(Self(input)) }}
                fn part1(&self) -> Result<Answer> {{ let input = self.0; Ok(Answer::from({{ {first} }})) }}
                fn part2(&self) -> Result<Answer> {{ let input = self.0; Ok(Answer::from({{ {second} }})) }}
                fn rivals(rivals: &mut Rivals<Self>) {{ {rivals} }}
            }}"
        )
    }

    /// Writes a day that solves the fake site's puzzle, and its input. The answers are 50 and 600.
    pub fn solved_day(&self, day: u8) {
        let sum = "input.lines_as::<i64>()?.iter().sum::<i64>()";
        let product = "input.lines_as::<i64>()?.iter().product::<i64>()";
        self.day(day, [sum, product]);
        self.input(day, "20\n30\n");
    }

    pub fn input(&self, day: u8, text: &str) {
        self.write(format!("inputs/2021/day{day:02}.txt"), text);
    }

    /// Writes a day's examples file from the bodies of its `[[example]]` tables.
    pub fn examples(&self, day: u8, examples: &[&str]) {
        let mut text = String::new();
        for example in examples {
            text += &format!("[[example]]\n{example}\n");
        }
        self.write(format!("days/y2021/day{day:02}.toml"), text);
    }
}

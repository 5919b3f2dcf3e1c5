//! Turns a user's command line, with placeholders such as `{day}`, into a `Command`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::system;
use crate::puzzle::PuzzleId;

pub struct Placeholders(Vec<(&'static str, String)>);

impl Placeholders {
    pub fn of(id: &PuzzleId) -> Self {
        let year = id.year().map(|year| year.to_string()).unwrap_or_default();
        Self(vec![("{year}", year), ("{day}", id.day()), ("{dd}", format!("{:0>2}", id.day()))])
    }

    pub fn with_input(mut self, file: &Path) -> Self {
        self.0.push(("{input}", file.display().to_string()));
        self
    }

    pub fn fill(&self, text: &str) -> String {
        self.fill_with(text, str::to_owned)
    }

    fn fill_with(&self, text: &str, quote: fn(&str) -> String) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            // Leave shell variables such as `${day}` alone.
            match self.0.iter().find(|(name, _)| rest.starts_with(name) && !filled.ends_with('$')) {
                Some((name, value)) => {
                    filled += &quote(value);
                    rest = &rest[name.len()..];
                }
                None => {
                    filled.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        filled
    }
}

/// A command line, split into the directory of a leading `cd DIR &&` and the rest.
pub struct CommandLine<'a> {
    dir: String,
    rest: &'a str,
}

impl<'a> CommandLine<'a> {
    pub fn new(line: &'a str) -> Self {
        if let Some((start, rest)) = line.split_once("&&")
            && !system::needs_shell(start)
            && let Some([cd, dir]) = system::words(start).as_deref()
            && cd == "cd"
        {
            return Self { dir: dir.clone(), rest: rest.trim_start() };
        }
        Self { dir: String::new(), rest: line }
    }

    /// Returns the paths that contain a placeholder, filled in and prefixed with any `cd`
    /// directory.
    pub fn day_specific_files(&self, placeholders: &Placeholders) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut previous = String::new();
        for word in system::words(self.rest).unwrap_or_default() {
            let path = Path::new(&self.dir)
                .join(word.trim_end_matches(';'))
                .to_string_lossy()
                .into_owned();
            let is_path = word.contains(['/', '.']) && !word.starts_with('-');
            // Python modules and Java classes also contain dots.
            let is_module = !word.contains('/')
                && (previous == "-m"
                    || word.rsplit('.').next().is_some_and(|last| last.contains('{')));
            let is_output = previous == "-o" || previous.ends_with('>') || word.contains('>');
            let is_code_or_glob = word.contains(['$', '*', '?', '(', '"', '\'']);
            previous = word;
            if is_path
                && !is_module
                && !is_output
                && !is_code_or_glob
                && placeholders.fill(&path) != path
            {
                paths.push(placeholders.fill(&path).into());
            }
        }
        if paths.is_empty() && placeholders.fill(&self.dir) != self.dir {
            paths.push(placeholders.fill(&self.dir).into());
        }
        paths
    }

    pub fn working_dir(&self, placeholders: &Placeholders, start: &Path) -> PathBuf {
        start.join(placeholders.fill(&self.dir))
    }

    /// Builds the command, without a shell if possible, because a shell's startup would be timed.
    pub fn command(&self, placeholders: &Placeholders, start: &Path) -> Command {
        let dir = self.working_dir(placeholders, start);
        let words = system::words(self.rest).unwrap_or_default();
        let mut words = words.iter().map(|word| placeholders.fill(word));
        // Make the path absolute, because platforms differ in how they resolve a relative one.
        let program = words.next().map(|word| {
            let is_path = word.contains('/') && !word.contains('=');
            if is_path { dir.join(word).to_string_lossy().into_owned() } else { word }
        });
        let mut command = match program.and_then(|word| system::resolve_program(&word)) {
            Some(program) if !system::needs_shell(self.rest) => {
                let mut command = Command::new(program);
                command.args(words);
                command
            }
            _ => system::shell(&placeholders.fill_with(self.rest, system::quoted)),
        };
        command.current_dir(dir);
        command
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn finds_day_files_and_handles_cd_without_a_shell() {
        let placeholders = Placeholders::of(&PuzzleId::from_key("2021/3").unwrap());
        for (line, files, program) in [
            ("python3 -O {year}/day{dd}.py lib.py", &["2021/day03.py"][..], "python3"),
            ("cd 'day {day}' && node main.js", &["day 3/main.js"], "node"),
            ("cd day{dd} && make run", &["day03"], "make"),
            ("python3 -m day{dd}.main", &[], "python3"),
            ("for p in a b; do cc -o {dd}.out {dd}$p.c; done", &[], "sh"),
            ("gen ./{dd}.in; cat a > ./{dd}.c", &["./03.in"], "sh"),
            ("java aoc.Day{dd}", &[], "java"),
            ("bin/aoc {day} {input}", &[], "/top/bin/aoc"),
            ("cat {input} | bin/{dd}", &["bin/03"], "sh"),
        ] {
            let line = CommandLine::new(line);
            assert_eq!(
                line.day_specific_files(&placeholders),
                files.iter().map(PathBuf::from).collect::<Vec<_>>()
            );
            assert_eq!(line.command(&placeholders, Path::new("/top")).get_program(), program);
        }
    }
}

//! Guesses an entry for a folder. The user sees it first, and its answers show whether it works.

use std::fs;
use std::path::{Path, PathBuf};

use super::entries::{OneOrMore, OpponentConfig};
use super::families::{self, Family, pattern_of};
use super::input_search::{self, InputPlaces};
use crate::base::system;
use crate::cargo::CargoContext;
use crate::foreign_rust::Repository;
use crate::puzzle::PuzzleId;

/// For each file ending, the command that runs such a file.
const INTERPRETERS: [(&str, &str); 11] = [
    ("py", if cfg!(windows) { "python" } else { "python3" }),
    ("js", "node"),
    ("mjs", "node"),
    ("cjs", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("php", "php"),
    ("lua", "lua"),
    ("jl", "julia"),
    ("java", "java"),
    ("sh", "bash"),
];
/// For each file ending, the command that makes the program `OUT` of the file `FILE`.
const COMPILERS: [(&str, &str); 6] = [
    ("c", "cc -O2 -o OUT FILE -lm"),
    ("cpp", "c++ -O2 -std=c++20 -o OUT FILE"),
    ("cc", "c++ -O2 -std=c++20 -o OUT FILE"),
    ("go", "go build -o OUT FILE"),
    ("hs", "ghc -O2 -o OUT FILE"),
    ("rs", "rustc -O --edition 2021 -o OUT FILE"),
];

/// An entry that would run some of `ids`, less its `folder`.
pub fn propose(
    repository: &Repository,
    ids: &[PuzzleId],
    own_root: &Path,
) -> Option<OpponentConfig> {
    let (mut builds, mut runs, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
    for Family { pattern, id, path, .. } in &families::choose(repository, ids, may_be_a_program)? {
        let is_padded = pattern.contains("{dd}");
        let word = |path: &Path| as_word(&pattern_of(path, id, is_padded));
        let InputPlaces { mut start, files: read, takes_a_path } =
            input_search::find(repository, path, id);
        let ending = path.extension()?.to_str()?;

        let mut run = if let Some((_, tool)) = INTERPRETERS.iter().find(|(it, _)| *it == ending) {
            format!("{tool} {}", word(path.strip_prefix(&start).ok()?))
        } else {
            let program = match cargo_binary(repository, path, own_root) {
                Some(CargoBinary { package, name }) => {
                    let (manifest, target) = (package.join("Cargo.toml"), package.join("target"));
                    builds.push(format!(
                        "cargo build --release --manifest-path {} --target-dir {} --bin {}",
                        word(&manifest),
                        word(&target),
                        word(Path::new(&name))
                    ));
                    if !package.starts_with(&start) {
                        start = package;
                    }
                    target.join("release").join(name)
                }
                None => {
                    let (_, line) = COMPILERS.iter().find(|(it, _)| *it == ending)?;
                    let program = path.with_extension("out");
                    let words = line.split(' ').map(|it| match it {
                        "OUT" => word(&program),
                        "FILE" => word(path),
                        _ => it.to_owned(),
                    });
                    builds.push(Vec::from_iter(words).join(" "));
                    program
                }
            };
            word(&Path::new(".").join(program.strip_prefix(&start).ok()?))
        };
        if takes_a_path {
            run += " {input}";
        }
        runs.push(if start == Path::new("") {
            run
        } else {
            format!("cd {} && {run}", word(&start))
        });
        for input in read.iter().map(|file| pattern_of(file, id, is_padded)) {
            if !inputs.contains(&input) {
                inputs.push(input);
            }
        }
    }
    let build = if builds.is_empty() { None } else { Some(builds.join(" && ")) };
    Some(OpponentConfig {
        build,
        run: OneOrMore::of(runs),
        input: OneOrMore::of(inputs),
        ..OpponentConfig::default()
    })
}

fn may_be_a_program(path: &Path) -> bool {
    let is_among =
        |list: &[(&str, &str)]| list.iter().any(|(it, _)| path.extension() == Some(it.as_ref()));
    let has_main =
        || fs::read(path).is_ok_and(|code| String::from_utf8_lossy(&code).contains("main"));
    is_among(&INTERPRETERS) || (is_among(&COMPILERS) && has_main())
}

/// A file's name stays text in a command, whatever signs it has.
fn as_word(pattern: &str) -> String {
    let is_plain = pattern.chars().all(|c| c.is_alphanumeric() || "/._-+{}".contains(c));
    if is_plain { pattern.to_owned() } else { system::quoted(pattern) }
}

struct CargoBinary {
    /// Its package's folder, from the top.
    package: PathBuf,
    name: String,
}

fn cargo_binary(repository: &Repository, path: &Path, own_root: &Path) -> Option<CargoBinary> {
    let top = &repository.top;
    let package = path.ancestors().skip(1).find(|it| top.join(it).join("Cargo.toml").is_file())?;
    let metadata = CargoContext::of(own_root).metadata(&top.join(package)).ok()?;
    let mut targets = metadata.package_in(&top.join(package))?.targets.iter();
    let binary = targets.find(|it| it.kind == ["bin"] && it.src_path == top.join(path))?;
    Some(CargoBinary { package: package.to_owned(), name: binary.name.clone() })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::base::files;

    #[track_caller]
    fn check(dir: &[(&str, &str)], expected: &str) {
        let top = tempfile::tempdir().unwrap();
        for (path, text) in dir {
            files::write(&top.path().join("ann").join(path), text).unwrap();
        }
        let repository = Repository::read(&top.path().join("ann"), top.path()).unwrap();
        let ids = ["2021/2", "2021/12"].map(|key| PuzzleId::from_key(key).unwrap());
        let text = propose(&repository, &ids, top.path()).map(|it| it.text("ann").unwrap());
        assert_eq!(text.unwrap_or_default().replace("[ann]\nfolder = \"\"\n", "").trim(), expected);
    }

    #[test]
    fn a_script_is_started_where_its_input_lies() {
        let code = "open('2021/inputs/day02.txt'); open('test.txt')";
        check(
            &[
                ("2021/day02.py", code),
                ("2021/day02_old.py", ""),
                ("2020/day02.js", ""),
                ("2021/inputs/day02.txt", ""),
            ],
            "run = \"python3 {year}/day{dd}.py\"\ninput = \"{year}/inputs/day{dd}.txt\"",
        );
        let code = "readFileSync(\"./input.txt\")";
        check(
            &[("day 2/part1.js", code), ("day 2/part2.js", code)],
            "run = [\"cd 'day {day}' && node part1.js\", \"cd 'day {day}' && node part2.js\"]\n\
             input = \"day {day}/input.txt\"",
        );
        check(&[("2.rb", "ARGV[0]"), ("12.rb", "ARGV[0]")], "run = \"ruby {day}.rb {input}\"");
        check(&[("day03.py", ""), ("day02.txt", "")], "");
    }

    #[test]
    fn the_number_of_a_part_is_not_taken_for_the_day() {
        let paths = ["d2/1_part.py", "d2/2_part.py", "d5/1_part.py", "d5/2_part.py"];
        check(
            &paths.map(|path| (path, "")),
            "run = [\"cd d{day} && python3 1_part.py\", \"cd d{day} && python3 2_part.py\"]",
        );
    }

    #[test]
    fn a_file_that_prints_or_names_the_year_is_preferred() {
        check(&[("2/lib.rb", ""), ("2/game.rb", "puts 1")], "run = \"cd {day} && ruby game.rb\"");
        check(&[("2.rb", ""), ("2021/2.rb", "")], "run = \"cd {year} && ruby {day}.rb\"");
    }

    #[test]
    fn a_compiled_program_gets_a_build() {
        check(
            &[("02/a.c", "int main() { fopen(\"..\\\\in.txt\"); }"), ("02/util.c", "")],
            "build = \"cc -O2 -o {dd}/a.out {dd}/a.c -lm\"\nrun = \"cd {dd} && ./a.out\"\n\
             input = '{dd}/..\\in.txt'",
        );
        let code = "fn main() { include_str!(\"../input.txt\"); }";
        check(
            &[("day02/Cargo.toml", "package.name = 'day02'"), ("day02/src/main.rs", code)],
            "build = \"cargo build --release --manifest-path day{dd}/Cargo.toml --target-dir day{dd}/target --bin day{dd}\"\n\
             run = \"cd day{dd} && ./target/release/day{dd}\"\ninput = \"day{dd}/input.txt\"",
        );
    }
}

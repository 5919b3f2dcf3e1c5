//! Lists the commands that might build and run a source file. This runs none of its code.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::families::{Family, pattern_of};
use super::languages::{Language, PYTHON, ToolKind, read_source};
use crate::base::system;
use crate::cargo::CargoContext;
use crate::foreign_rust::Repository;

const CLASS_DIR: &str = "tinsel-classes";

/// One way to build and run a family's programs. Paths are relative to the repository root, and
/// commands have placeholders for the year and day.
#[derive(Clone)]
pub struct Proposal {
    pub build: Option<String>,
    /// The directory in which the program runs.
    pub dir: PathBuf,
    pub run: String,
}

/// Returns the most likely proposal first. The program runs in its own directory, or one above it.
pub fn proposals(repository: &Repository, family: &Family, own_root: &Path) -> Vec<Proposal> {
    let (path, source) = (&family.path, repository.root.join(&family.path));
    let Some(&Language { tool, kind, .. }) = Language::of(&source) else { return Vec::new() };
    let word = |path: &Path| as_word(&pattern_of(path, &family.id, family.is_padded()));
    let own_dir = path.parent().unwrap_or(path);
    let mut proposals = Vec::new();
    // `command` gets the working directory, and returns the command that runs there.
    let mut add = |build: Option<String>, below: &Path, command: &dyn Fn(&Path) -> String| {
        for dir in below.ancestors() {
            let cd =
                if dir == Path::new("") { String::new() } else { format!("cd {} && ", word(dir)) };
            proposals.push(Proposal {
                build: build.clone(),
                dir: dir.to_owned(),
                run: cd + &command(dir),
            });
        }
    };
    let executable =
        |program: &Path, dir: &Path| word(&Path::new(".").join(relative(program, dir)));

    let binary = if tool == "rustc" { cargo_binary(repository, path, own_root) } else { None };
    match (kind, binary) {
        (ToolKind::Script(arguments), _) => {
            let start = format!("{tool} {arguments}");
            add(None, own_dir, &|dir| {
                format!("{} {}", start.trim_end(), word(&relative(path, dir)))
            });
            if tool == PYTHON
                && let Some(parent) = own_dir.parent()
            {
                // As a module, it can import from the directories above it.
                let module =
                    |dir: &Path| word(&relative(&path.with_extension(""), dir)).replace('/', ".");
                add(None, parent, &|dir| format!("{tool} -m {}", module(dir)));
            }
        }
        (ToolKind::Java, _) => {
            let code = read_source(&source);
            let declaration = code.lines().find_map(|line| line.trim().strip_prefix("package "));
            let package: PathBuf =
                declaration.unwrap_or_default().trim_end_matches(';').split('.').collect();
            let root = Path::new(".")
                .join(own_dir.ancestors().nth(package.iter().count()).unwrap_or(own_dir));
            let build = format!("javac -d {CLASS_DIR} -sourcepath {} {}", word(&root), word(path));
            let class = word(&package.join(path.file_stem().unwrap_or_default())).replace('/', ".");
            let classes = |dir: &Path| word(&relative(Path::new(CLASS_DIR), dir));
            add(Some(build), own_dir, &|dir| format!("java -cp {} {class}", classes(dir)));
        }
        (ToolKind::Compiled(_), Some(binary)) => {
            let (manifest, target) =
                (binary.package.join("Cargo.toml"), binary.package.join("target"));
            let build = format!(
                "cargo build --release --manifest-path {} --target-dir {} --bin {}",
                word(&manifest),
                word(&target),
                word(Path::new(&binary.name))
            );
            let program = target.join("release").join(binary.name + EXE_SUFFIX);
            add(Some(build), &binary.package, &|dir| executable(&program, dir));
        }
        (ToolKind::Compiled(arguments), None) => {
            let program = path.with_extension(if cfg!(windows) { "exe" } else { "out" });
            let libraries = if tool == "cc" { " -lm" } else { "" };
            let build =
                format!("{tool} {arguments} -o {} {}{libraries}", word(&program), word(path));
            add(Some(build), own_dir, &|dir| executable(&program, dir));
            if tool == "go" {
                // A package of several files, or one that imports from its own module.
                let name = word(&relative(&program, own_dir));
                let build =
                    format!("go build -C {} -o {name}", word(&Path::new(".").join(own_dir)));
                add(Some(build), own_dir, &|dir| executable(&program, dir));
            }
        }
    }
    proposals
}

/// Returns the path from the directory `dir` to `path`.
fn relative(path: &Path, dir: &Path) -> PathBuf {
    let shared = path.iter().zip(dir).take_while(|(one, other)| one == other).count();
    let up = dir.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(path.iter().skip(shared)).collect()
}

/// Quotes a path if it has characters that a shell would interpret.
fn as_word(pattern: &str) -> String {
    let is_plain = pattern.chars().all(|c| c.is_alphanumeric() || "/._-+{}".contains(c));
    if is_plain { pattern.to_owned() } else { system::quoted(pattern) }
}

struct CargoBinary {
    /// The package's directory, relative to the repository root.
    package: PathBuf,
    name: String,
}

fn cargo_binary(repository: &Repository, path: &Path, own_root: &Path) -> Option<CargoBinary> {
    let top = &repository.root;
    let package =
        path.ancestors().skip(1).find(|dir| top.join(dir).join("Cargo.toml").is_file())?;
    let metadata = CargoContext::of(own_root).metadata(&top.join(package)).ok()?;
    let mut targets = metadata.package_in(&top.join(package))?.targets.iter();
    let binary =
        targets.find(|target| target.kind == ["bin"] && target.src_path == top.join(path))?;
    Some(CargoBinary { package: package.to_owned(), name: binary.name.clone() })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::base::files;
    use crate::opponent::families;
    use crate::puzzle::PuzzleId;

    /// Returns the commands of the first proposal for each part.
    fn commands(sources: &[(&str, &str)]) -> Vec<String> {
        let top = tempfile::tempdir().unwrap();
        for (path, text) in sources {
            files::write(&top.path().join("ann").join(path), text).unwrap();
        }
        let repository = Repository::read(&top.path().join("ann"), top.path()).unwrap();
        let ids = ["2021/2", "2021/12"].map(|key| PuzzleId::from_key(key).unwrap());
        let mut commands = Vec::new();
        for family in families::choose(&repository, &ids).unwrap_or_default() {
            let first = proposals(&repository, &family, top.path()).remove(0);
            commands.extend(first.build.into_iter().chain([first.run]));
        }
        commands
    }

    #[test]
    fn script_of_the_right_year_and_parts_is_chosen() {
        let old = [("2021/day02.py", ""), ("2021/day02_old.py", ""), ("2020/day02.js", "")];
        assert_eq!(commands(&old), ["cd {year} && python3 day{dd}.py"]);
        let parts = ["d 2/1_part.ts", "d 2/2_part.ts", "d 5/1_part.ts", "d 5/2_part.ts"];
        assert_eq!(
            commands(&parts.map(|path| (path, ""))),
            ["cd 'd {day}' && tsx 1_part.ts", "cd 'd {day}' && tsx 2_part.ts"]
        );
        assert_eq!(
            commands(&[("2/lib.rb", ""), ("2/game.rb", "puts 1")]),
            ["cd {day} && ruby game.rb"]
        );
        assert_eq!(commands(&[("2.rb", ""), ("2021/2.rb", "")]), ["cd {year} && ruby {day}.rb"]);
        assert_eq!(commands(&[("p02/p02.rb", "")]), ["cd p{dd} && ruby p{dd}.rb"]);
        assert_eq!(commands(&[("002/a.rb", "")]), ["cd 0{dd} && ruby a.rb"]);
        let modules = [("d2/part1.rb", ""), ("d2/part2.rb", ""), ("d2/main.rb", "puts 1")];
        assert_eq!(commands(&modules), ["cd d{day} && ruby main.rb"]);
        assert!(commands(&[("day03.py", ""), ("day02.txt", "")]).is_empty());
    }

    #[test]
    fn compiled_program_gets_a_build() {
        assert_eq!(
            commands(&[("02/a.c", "int main"), ("02/util.c", "")]),
            ["cc -O2 -o {dd}/a.out {dd}/a.c -lm", "cd {dd} && ./a.out"]
        );
        assert_eq!(
            commands(&[("src/aoc/Day02.java", "package aoc;\nvoid main")]),
            [
                "javac -d tinsel-classes -sourcepath ./src src/aoc/Day{dd}.java",
                "cd src/aoc && java -cp ../../tinsel-classes aoc.Day{dd}"
            ]
        );
        assert_eq!(
            commands(&[("d2/Cargo.toml", "package.name = 'd2'"), ("d2/src/main.rs", "fn main")]),
            [
                "cargo build --release --manifest-path d{day}/Cargo.toml --target-dir d{day}/target --bin d{day}",
                "cd d{day} && ./target/release/d{day}"
            ]
        );
    }
}

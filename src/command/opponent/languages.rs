//! The table of languages for which tinsel can propose an entry.

use std::env;
use std::path::Path;

pub struct Language {
    extensions: &'static [&'static str],
    /// The source must contain this text.
    marker: &'static str,
    pub tool: &'static str,
    pub kind: ToolKind,
    /// The tool's package for apt, Homebrew and winget. Empty if there is none.
    packages: [&'static str; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum ToolKind {
    /// Runs as `TOOL ARGUMENTS FILE`.
    Script(&'static str),
    /// Builds as `TOOL ARGUMENTS -o PROGRAM FILE`.
    Compiled(&'static str),
    Java,
}

use ToolKind::{Compiled, Java, Script};

pub const PYTHON: &str = if cfg!(windows) { "py" } else { "python3" };

/// The first matching row applies.
#[rustfmt::skip]
const LANGUAGES: [Language; 17] = [
    row(&["py"], "", PYTHON, Script(""), ["python3", "python", "Python.Launcher"]),
    row(&["ts", "js"], "Deno.", "deno", Script("run --allow-read"), ["", "deno", "DenoLand.Deno"]),
    row(&["ts", "js"], "Bun.", "bun", Script(""), ["", "oven-sh/bun/bun", "Oven-sh.Bun"]),
    row(&["js", "mjs", "cjs"], "", "node", Script(""), ["nodejs", "node", "OpenJS.NodeJS"]),
    row(&["ts", "mts"], "", "tsx", Script(""), [""; 3]),
    row(&["rb"], "", "ruby", Script(""), ["ruby", "ruby", ""]),
    row(&["pl"], "", "perl", Script(""), ["perl", "perl", ""]),
    row(&["php"], "", "php", Script(""), ["php-cli", "php", ""]),
    row(&["lua"], "", "lua", Script(""), ["lua5.4", "lua", ""]),
    row(&["jl"], "", "julia", Script(""), ["", "julia", ""]),
    row(&["sh"], "", "bash", Script(""), ["bash", "bash", ""]),
    row(&["java"], "void main", "javac", Java, ["default-jdk", "openjdk", "Microsoft.OpenJDK.21"]),
    row(&["c"], "main", "cc", Compiled("-O2"), ["gcc", "", ""]),
    row(&["cpp", "cc", "cxx"], "main", "c++", Compiled("-O2 -std=c++20"), ["g++", "", ""]),
    row(&["go"], "func main", "go", Compiled("build"), ["golang-go", "go", "GoLang.Go"]),
    row(&["rs"], "fn main", "rustc", Compiled("-O --edition 2021"), [""; 3]),
    row(&["hs"], "main", "ghc", Compiled("-O2"), ["ghc", "ghc", ""]),
];

const fn row(
    extensions: &'static [&'static str],
    marker: &'static str,
    tool: &'static str,
    kind: ToolKind,
    packages: [&'static str; 3],
) -> Language {
    Language { extensions, marker, tool, kind, packages }
}

impl Language {
    /// Returns `None` if the file is not the source of a program.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        let mut rows =
            LANGUAGES.iter().filter(|row| row.extensions.contains(&extension)).peekable();
        rows.peek()?;
        let code = read_source(path);
        rows.find(|row| code.contains(row.marker))
    }

    /// Says how to install the tool, if it is not on the `PATH`.
    pub fn missing_tool(&self) -> Option<String> {
        let Self { tool, packages: [apt, brew, winget], .. } = *self;
        let names = [tool.to_owned(), format!("{tool}.exe"), format!("{tool}.cmd")];
        for dir in env::split_paths(&env::var_os("PATH")?) {
            if names.iter().any(|name| dir.join(name).symlink_metadata().is_ok()) {
                return None;
            }
        }
        let (installer, package) = match env::consts::OS {
            _ if tool == "tsx" => ("npm install --global", tool),
            "macos" => ("brew install", brew),
            "windows" => ("winget install", winget),
            _ => ("sudo apt install", apt),
        };
        let hint = if package.is_empty() {
            String::new()
        } else {
            format!("; try `{installer} {package}`")
        };
        Some(format!("it needs `{tool}`, which is not installed{hint}"))
    }
}

pub fn read_source(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

/// Says how to install the library that a program's error message names, if it names one.
pub fn missing_library(output: &str) -> Option<String> {
    let name_after = |start: &str| {
        let name = output.split_once(start)?.1.split(['\'', '.']).next()?;
        name.starts_with(|c: char| c.is_alphabetic() || c == '@').then_some(name)
    };
    if let Some(name) = name_after("No module named '") {
        return Some(format!("it needs the module {name}; try `{PYTHON} -m pip install {name}`"));
    }
    let name = name_after("Cannot find module '").or(name_after("Cannot find package '"))?;
    Some(format!("it needs the package {name}; try `npm install` in its folder"))
}

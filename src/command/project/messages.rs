//! What cargo's JSON messages, and the list of files beside a program, say about a build.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde::Deserialize;

use crate::base::files;

/// How the id of a package in a folder begins.
const LOCAL: &str = "path+";

/// One run of cargo.
#[derive(Default)]
pub struct Compilation {
    /// `None` if the build failed.
    pub worker: Option<Artifact>,
    /// Every other crate that was compiled or found fresh, build scripts among them.
    pub libraries: Vec<Artifact>,
    pub scripts: Vec<ScriptRun>,
    pub diagnostics: Vec<Diagnostic>,
    /// What cargo itself said, which matters when the compiler said nothing.
    pub cargo_output: String,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    #[serde(rename = "compiler-message")]
    Diagnostic {
        message: Diagnostic,
    },
    CompilerArtifact(Artifact),
    BuildScriptExecuted(ScriptRun),
}

/// A compiled crate.
#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    target: Target,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// Cargo saw no reason to compile it again.
    #[serde(rename = "fresh")]
    pub was_reused: bool,
}

#[derive(Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

/// What a build script asked for.
#[derive(Deserialize)]
pub struct ScriptRun {
    pub package_id: String,
    pub linked_paths: Vec<String>,
    pub env: Vec<(String, String)>,
    pub out_dir: PathBuf,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub rendered: Option<String>,
    level: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    pub line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Compilation {
    pub fn read(output: &Output) -> Self {
        let cargo_output = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
        let mut compilation = Self { cargo_output, ..Self::default() };
        for line in output.stdout.split(|&byte| byte == b'\n') {
            match serde_json::from_slice(line) {
                Ok(Message::Diagnostic { message }) => compilation.diagnostics.push(message),
                Ok(Message::BuildScriptExecuted(run)) => compilation.scripts.push(run),
                Ok(Message::CompilerArtifact(artifact)) => {
                    if artifact.executable.is_none() {
                        compilation.libraries.push(artifact);
                    } else if output.status.success() {
                        compilation.worker = Some(artifact);
                    }
                }
                // Build scripts and macros may print lines that are no messages.
                Err(_) => {}
            }
        }
        compilation
    }

    pub fn executable(&self) -> Option<&Path> {
        self.worker.as_ref()?.executable.as_deref()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    /// Each warning that is about a file, after that file.
    pub fn warnings(&self, workspace: &Path) -> Vec<(PathBuf, String)> {
        let mut warnings = Vec::new();
        for diagnostic in &self.diagnostics {
            if let (Some(place), Some(text)) = (diagnostic.places().last(), &diagnostic.rendered) {
                warnings.push((workspace.join(&place.file_name), text.clone()));
            }
        }
        warnings
    }

    pub fn has_local_build_script(&self) -> bool {
        self.scripts.iter().any(|script| script.package_id.starts_with(LOCAL))
    }

    /// The files that the compiler read for the worker and for its path dependencies, less those
    /// that build scripts made. Relative paths start from `workspace`.
    pub fn files_read(&self, workspace: &Path) -> Option<Vec<PathBuf>> {
        let list = files::read_text(&self.executable()?.with_extension("d")).ok()??;
        let mut paths = Vec::new();
        for name in names_in_dep_info(&list) {
            let path = workspace.join(name);
            if !self.scripts.iter().any(|script| path.starts_with(&script.out_dir)) {
                paths.push(path);
            }
        }
        Some(paths)
    }

    /// The files that errors are in, or that the compiler looked for and could not read.
    pub fn files_at_fault(&self, workspace: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for error in self.errors() {
            for place in error.places() {
                paths.push(workspace.join(&place.file_name));
            }
            if let Some(rest) = error.message.strip_prefix("couldn't read `")
                && let Some((name, _)) = rest.rsplit_once("`:")
            {
                paths.push(workspace.join(name));
            }
        }
        paths
    }
}

/// Dep-info has the form of a makefile: `program: one.rs with\ a\ space.rs`.
fn names_in_dep_info(text: &str) -> Vec<String> {
    let first_rule = text.lines().next().unwrap_or_default();
    // No path holds a NUL, so one can stand in for a space that is part of a name.
    let protected = first_rule.replace("\\ ", "\0");
    let (_, names) = protected.split_once(": ").unwrap_or_default();
    names.split_ascii_whitespace().map(|name| name.replace('\0', " ")).collect()
}

impl Artifact {
    /// Whether its source is a folder that the user can edit, and no download.
    pub fn is_local(&self) -> bool {
        self.package_id.starts_with(LOCAL)
    }

    pub fn is_dylib(&self) -> bool {
        self.target.crate_types.iter().any(|kind| kind == "dylib")
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    /// Where the fault is, and then each macro call that led there.
    pub fn places(&self) -> Vec<&Span> {
        let mut places = Vec::new();
        for mut span in self.spans.iter().filter(|span| span.is_primary) {
            places.push(span);
            while let Some(call) = &span.expansion {
                span = &call.span;
                places.push(span);
            }
        }
        places
    }

    /// The message on one line, after the place in the user's own code.
    pub fn summary(&self) -> String {
        match self.places().last() {
            Some(place) => format!("{}:{}: {}", place.file_name, place.line_start, self.message),
            None => self.message.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dep_info_gives_whole_names_on_every_system() {
        let unix = "/my\\ aoc/days: a.rs /my\\ aoc/b:\\ c.txt\n\na.rs:\n";
        assert_eq!(names_in_dep_info(unix), ["a.rs", "/my aoc/b: c.txt"]);
        assert_eq!(names_in_dep_info("C:\\t\\days.exe: C:\\a\\b.rs\r\n"), ["C:\\a\\b.rs"]);
    }
}

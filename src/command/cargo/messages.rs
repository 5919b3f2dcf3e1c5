//! Parses cargo's JSON build messages.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde::Deserialize;

#[derive(Default)]
pub struct Compilation {
    /// `None` if the build failed.
    pub worker: Option<Artifact>,
    /// Every other crate that was compiled or fresh, including build scripts.
    pub libraries: Vec<Artifact>,
    pub scripts: Vec<ScriptRun>,
    pub diagnostics: Vec<Diagnostic>,
    /// Rustc's list of the files it read for the worker, in makefile syntax.
    pub dep_info: String,
    /// Cargo's stderr, which explains a failure that has no rustc diagnostics.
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

#[derive(Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    target: ArtifactTarget,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    #[serde(rename = "fresh")]
    pub was_reused: bool,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    kind: Vec<String>,
}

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
    spans: Vec<DiagnosticSpan>,
}

#[derive(Deserialize)]
pub struct DiagnosticSpan {
    pub file_name: String,
    pub line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: DiagnosticSpan,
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
                Err(_) if line.starts_with(b"{") => {}
                Err(_) => compilation.dep_info += &format!("{}\n", String::from_utf8_lossy(line)),
            }
        }
        compilation
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn is_build_script_output(&self, path: &Path) -> bool {
        self.scripts.iter().any(|script| path.starts_with(&script.out_dir))
    }

    /// Returns the files that contain errors, or that rustc could not read.
    pub fn files_with_errors(&self, workspace: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for error in self.errors() {
            for span in error.primary_spans() {
                paths.push(workspace.join(&span.file_name));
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

/// Whether this is a path package, which the user can edit.
pub fn is_local(package_id: &str) -> bool {
    package_id.starts_with("path+")
}

impl Artifact {
    pub fn is_dylib(&self) -> bool {
        self.target.kind.iter().any(|kind| kind == "dylib")
    }

    pub fn is_build_script(&self) -> bool {
        self.target.kind == ["custom-build"]
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    /// Returns each primary span, followed by the macro calls it was expanded from.
    pub fn primary_spans(&self) -> Vec<&DiagnosticSpan> {
        let mut primary_spans = Vec::new();
        for mut span in self.spans.iter().filter(|span| span.is_primary) {
            primary_spans.push(span);
            while let Some(call) = &span.expansion {
                span = &call.span;
                primary_spans.push(span);
            }
        }
        primary_spans
    }

    /// Formats the message as `file:line: message`, using the outermost macro call.
    pub fn summary(&self) -> String {
        match self.primary_spans().last() {
            Some(span) => format!("{}:{}: {}", span.file_name, span.line_start, self.message),
            None => self.message.clone(),
        }
    }
}

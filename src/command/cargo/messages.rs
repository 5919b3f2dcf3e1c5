//! What cargo's JSON messages say about a build.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde::Deserialize;

/// One run of cargo.
#[derive(Default)]
pub struct Compilation {
    /// `None` if the build failed.
    pub worker: Option<Artifact>,
    /// Every other crate that was compiled or found fresh, build scripts among them.
    pub libraries: Vec<Artifact>,
    pub scripts: Vec<ScriptRun>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the compiler says that it has read for the worker.
    pub dep_info: String,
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
    target: ArtifactTarget,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// Cargo saw no reason to compile it again.
    #[serde(rename = "fresh")]
    pub was_reused: bool,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    kind: Vec<String>,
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
    spans: Vec<SourcePlace>,
}

#[derive(Deserialize)]
pub struct SourcePlace {
    pub file_name: String,
    pub line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: SourcePlace,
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

    pub fn is_made_by_a_script(&self, path: &Path) -> bool {
        self.scripts.iter().any(|script| path.starts_with(&script.out_dir))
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

/// Whether a package's source is a folder that the user can edit, and no download.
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

    /// Where the fault is, and then each macro call that led there.
    pub fn places(&self) -> Vec<&SourcePlace> {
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

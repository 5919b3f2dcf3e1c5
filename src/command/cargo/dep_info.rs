//! Finds the files and environment variables that rustc and build scripts report reading.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use super::messages::{Artifact, Compilation, ScriptRun, is_local};
use crate::base::files;

#[derive(Debug, Default, PartialEq)]
pub struct StepInputs {
    /// A directory means everything in it.
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
}

/// One library compilation or build script run, from this build or an earlier one.
pub struct BuildStep {
    pub package_id: String,
    /// Whether cargo reported the step as fresh. Always false for a build script run.
    pub was_reused: bool,
    /// The file that lists the step's inputs. It is rewritten whenever the step runs.
    pub dep_file: PathBuf,
    pub inputs: StepInputs,
    /// Deleting these makes cargo run the step again.
    pub outputs: Vec<PathBuf>,
}

impl StepInputs {
    /// Parses rustc's dep-info: a makefile with a `PATH:` line for each file that it read.
    pub fn from_dep_info(dep_info: &str, workspace: &Path) -> Self {
        let mut inputs = Self::default();
        for line in dep_info.lines() {
            if let Some(setting) = line.strip_prefix("# env-dep:") {
                let (name, _value) = setting.split_once('=').unwrap_or((setting, ""));
                inputs.variables.push(name.to_owned());
            } else if let Some(name) = line.strip_suffix(':') {
                inputs.files.push(workspace.join(name.replace("\\ ", " ")));
            }
        }
        inputs
    }

    /// Parses a build script's output. Without a `rerun-if` line, cargo watches the whole package.
    fn from_script(output: &str, package: &Path) -> Self {
        let mut inputs = Self::default();
        for line in output.lines() {
            let Some(directive) = line.trim().strip_prefix("cargo:") else { continue };
            match directive.trim_start_matches(':').split_once('=') {
                Some(("rerun-if-changed", path)) => inputs.files.push(package.join(path)),
                Some(("rerun-if-env-changed", name)) => inputs.variables.push(name.to_owned()),
                _ => {}
            }
        }
        if inputs == Self::default() {
            inputs.files.push(package.to_owned());
        }
        inputs
    }
}

impl BuildStep {
    /// Returns a step for each library and build script, or `None` where its inputs are unknown.
    pub fn all_in(compilation: &Compilation, workspace: &Path) -> Vec<Option<Self>> {
        let mut steps = Vec::new();
        for library in &compilation.libraries {
            steps.push(Self::from_library(library, workspace));
        }
        for script in &compilation.scripts {
            let compiled =
                compilation.libraries.iter().find(|lib| lib.package_id == script.package_id);
            let package = compiled.and_then(|library| library.manifest_path.parent());
            steps.push(package.and_then(|package| Self::from_script(script, package)));
        }
        steps
    }

    fn from_library(library: &Artifact, workspace: &Path) -> Option<Self> {
        let dep_file = find_dep_info(library)?;
        let mut outputs = vec![dep_file.with_extension(EXE_EXTENSION)];
        for file in &library.filenames {
            outputs.push(dep_file.with_file_name(file.file_name()?));
        }
        let inputs = StepInputs::from_dep_info(&read_lossy(&dep_file)?, workspace);
        let (package_id, was_reused) = (library.package_id.clone(), library.was_reused);
        Some(Self { package_id, was_reused, dep_file, inputs, outputs })
    }

    fn from_script(script: &ScriptRun, package: &Path) -> Option<Self> {
        // Cargo has two directory layouts, which store the script's output under different names.
        let candidates = ["output", "run/stdout"].map(|name| script.out_dir.with_file_name(name));
        let dep_file = candidates.into_iter().find(|path| path.is_file())?;
        let inputs = StepInputs::from_script(&read_lossy(&dep_file)?, package);
        let outputs = vec![dep_file.clone()];
        Some(Self {
            package_id: script.package_id.clone(),
            was_reused: false,
            dep_file,
            inputs,
            outputs,
        })
    }

    pub fn is_local(&self) -> bool {
        is_local(&self.package_id)
    }
}

fn find_dep_info(library: &Artifact) -> Option<PathBuf> {
    let file = library.filenames.first()?;
    let dir = file.parent()?;
    if library.is_build_script() {
        let mut paths = files::list(dir).into_iter().map(|(_, path)| path);
        return paths.find(|path| path.extension().is_some_and(|extension| extension == "d"));
    }
    let stem = file.file_stem()?.to_str()?;
    // For a dynamic library, cargo reports its own copy. Rustc's output is in `deps`.
    for dir in [&dir.join("deps"), dir] {
        for name in [stem.strip_prefix("lib").unwrap_or(stem), stem] {
            let dep_file = dir.join(format!("{name}.d"));
            if dep_file.is_file() {
                return Some(dep_file);
            }
        }
    }
    None
}

fn read_lossy(dep_file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(dep_file).ok()?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs(files: &[&str], variables: &[&str]) -> StepInputs {
        StepInputs {
            files: files.iter().map(|file| Path::new("top").join(file)).collect(),
            variables: variables.iter().map(|name| name.to_string()).collect(),
        }
    }

    #[test]
    fn parses_escaped_paths_and_env_deps() {
        let dep_info = "days: a.rs b:\\ c/../d.txt\r\n\r\na.rs:\r\nb:\\ c/../d.txt:\r\n\r\n\
            # env-dep:UNSET\r\n# env-dep:SET=a=b:\r\n";
        let expected = inputs(&["a.rs", "b: c/../d.txt"], &["UNSET", "SET"]);
        assert_eq!(StepInputs::from_dep_info(dep_info, Path::new("top")), expected);
    }

    #[test]
    fn script_inputs_default_to_its_package() {
        for (output, expected) in [
            ("cargo::rerun-if-changed=a=b\ncargo:rerun-if-env-changed=N", inputs(&["a=b"], &["N"])),
            ("cargo::rerun-if-env-changed=N", inputs(&[], &["N"])),
            ("cargo::rustc-cfg=fast\nrerun-if-changed=a", inputs(&[""], &[])),
        ] {
            assert_eq!(StepInputs::from_script(output, Path::new("top")), expected, "{output}");
        }
    }
}

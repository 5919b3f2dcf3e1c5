//! What the compiler and the build scripts say that they have read.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};

use super::messages::{Artifact, Compilation, ScriptRun, is_local};
use crate::base::files;

/// The files and the variables that one step of a build has read.
#[derive(Debug, Default, PartialEq)]
pub struct Reads {
    /// A folder stands for all that it holds.
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
}

/// A library that cargo has compiled or a build script that it has run, now or earlier.
pub struct Step {
    pub package_id: String,
    /// Whether cargo says that it did not take the step. It never says so of a script.
    pub was_reused: bool,
    /// The file that lists its reads. It is written anew each time that the step is taken.
    pub list: PathBuf,
    pub reads: Reads,
    /// Without these files, cargo takes the step again.
    pub outputs: Vec<PathBuf>,
}

impl Reads {
    /// Reads rustc's dep-info, which is a makefile with an empty rule for each file.
    ///
    /// Relative paths start from `workspace`.
    pub fn of_compiler(dep_info: &str, workspace: &Path) -> Self {
        let mut reads = Self::default();
        for line in dep_info.lines() {
            if let Some(setting) = line.strip_prefix("# env-dep:") {
                let (name, _value) = setting.split_once('=').unwrap_or((setting, ""));
                reads.variables.push(name.to_owned());
            } else if let Some(name) = line.strip_suffix(':') {
                reads.files.push(workspace.join(name.replace("\\ ", " ")));
            }
        }
        reads
    }

    /// Reads what a build script has printed. If it names nothing, cargo watches its whole package.
    fn of_script(output: &str, package: &Path) -> Self {
        let mut reads = Self::default();
        for line in output.lines() {
            let Some(order) = line.trim().strip_prefix("cargo:") else { continue };
            match order.trim_start_matches(':').split_once('=') {
                Some(("rerun-if-changed", path)) => reads.files.push(package.join(path)),
                Some(("rerun-if-env-changed", name)) => reads.variables.push(name.to_owned()),
                _ => {}
            }
        }
        if reads == Self::default() {
            reads.files.push(package.to_owned());
        }
        reads
    }
}

impl Step {
    /// What was done for the libraries and their build scripts. `None` is a step with no list.
    pub fn all_of(compilation: &Compilation, workspace: &Path) -> Vec<Option<Self>> {
        let mut steps = Vec::new();
        for library in &compilation.libraries {
            steps.push(Self::of_library(library, workspace));
        }
        for script in &compilation.scripts {
            let compiled =
                compilation.libraries.iter().find(|it| it.package_id == script.package_id);
            let package = compiled.and_then(|library| library.manifest_path.parent());
            steps.push(package.and_then(|package| Self::of_script(script, package)));
        }
        steps
    }

    /// `None` if the compiler's list is not where it writes that.
    fn of_library(library: &Artifact, workspace: &Path) -> Option<Self> {
        let list = list_beside(library)?;
        let mut outputs = vec![list.with_extension(EXE_EXTENSION)];
        for file in &library.filenames {
            outputs.push(list.with_file_name(file.file_name()?));
        }
        let reads = Reads::of_compiler(&text_of(&list)?, workspace);
        let (package_id, was_reused) = (library.package_id.clone(), library.was_reused);
        Some(Self { package_id, was_reused, list, reads, outputs })
    }

    /// `None` if the script's output is not where either of cargo's layouts keeps that.
    fn of_script(script: &ScriptRun, package: &Path) -> Option<Self> {
        let places = ["output", "run/stdout"].map(|name| script.out_dir.with_file_name(name));
        let list = places.into_iter().find(|path| path.is_file())?;
        let reads = Reads::of_script(&text_of(&list)?, package);
        let outputs = vec![list.clone()];
        Some(Self {
            package_id: script.package_id.clone(),
            was_reused: false,
            list,
            reads,
            outputs,
        })
    }

    /// Whether its source is a folder that the user can edit, and no download.
    pub fn is_local(&self) -> bool {
        is_local(&self.package_id)
    }
}

fn list_beside(library: &Artifact) -> Option<PathBuf> {
    let file = library.filenames.first()?;
    let dir = file.parent()?;
    if library.is_build_script() {
        let mut paths = files::list(dir).into_iter().map(|(_, path)| path);
        return paths.find(|path| path.extension().is_some_and(|extension| extension == "d"));
    }
    let stem = file.file_stem()?.to_str()?;
    // Cargo names its copy of a dynamic library, and the compiler's own file lies in `deps`.
    for dir in [&dir.join("deps"), dir] {
        for name in [stem.strip_prefix("lib").unwrap_or(stem), stem] {
            let list = dir.join(format!("{name}.d"));
            if list.is_file() {
                return Some(list);
            }
        }
    }
    None
}

fn text_of(list: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(list).ok()?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reads(files: &[&str], variables: &[&str]) -> Reads {
        Reads {
            files: files.iter().map(|file| Path::new("top").join(file)).collect(),
            variables: variables.iter().map(|name| name.to_string()).collect(),
        }
    }

    #[test]
    fn the_compiler_lists_whole_names_and_variables_that_are_set_or_not() {
        let dep_info = "days: a.rs b:\\ c/../d.txt\r\n\r\na.rs:\r\nb:\\ c/../d.txt:\r\n\r\n\
            # env-dep:UNSET\r\n# env-dep:SET=a=b:\r\n";
        let expected = reads(&["a.rs", "b: c/../d.txt"], &["UNSET", "SET"]);
        assert_eq!(Reads::of_compiler(dep_info, Path::new("top")), expected);
    }

    #[test]
    fn a_script_reads_what_it_names_or_else_its_package() {
        for (output, expected) in [
            ("cargo::rerun-if-changed=a=b\ncargo:rerun-if-env-changed=N", reads(&["a=b"], &["N"])),
            ("cargo::rerun-if-env-changed=N", reads(&[], &["N"])),
            ("cargo::rustc-cfg=fast\nrerun-if-changed=a", reads(&[""], &[])),
        ] {
            assert_eq!(Reads::of_script(output, Path::new("top")), expected, "{output}");
        }
    }
}

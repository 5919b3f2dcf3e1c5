//! Detects stale builds of local dependencies that cargo considers fresh.
//!
//! Cargo compares modification times, so it misses a file restored with an old one. This module
//! stores a hash of the content read by each step (a library's compilation or a build script run).

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::{self, FileFingerprints, shown};
use crate::cargo::dep_info::BuildStep;

pub struct StepFingerprints {
    dir: PathBuf,
}

impl StepFingerprints {
    pub fn in_dir(dir: &Path) -> Self {
        Self { dir: dir.join("ledger") }
    }

    /// The write need not be atomic or durable, because a corrupt entry only causes a rebuild.
    pub fn record(&self, step: &BuildStep, contents: &FileFingerprints) -> Result<()> {
        fs::create_dir_all(&self.dir)
            .and_then(|()| fs::write(self.path_of(step), step_fingerprint(step, contents)))
            .with_context(|| format!("cannot write in {}", shown(&self.dir)))
    }

    pub fn is_fresh(&self, step: &BuildStep, contents: &FileFingerprints) -> bool {
        fs::read_to_string(self.path_of(step))
            .is_ok_and(|entry| entry == step_fingerprint(step, contents))
    }

    fn path_of(&self, step: &BuildStep) -> PathBuf {
        self.dir.join(files::fingerprint([step.dep_file.as_os_str().as_encoded_bytes()]))
    }
}

/// Includes the time the step last ran, to detect an unrecorded run, as in a killed build.
fn step_fingerprint(step: &BuildStep, contents: &FileFingerprints) -> String {
    let mut pieces = vec![format!("{:?}", (&step.package_id, files::modified(&step.dep_file)))];
    for path in &step.inputs.files {
        pieces.push(format!("{path:?}{:?}", contents.get(path)));
    }
    files::fingerprint(pieces)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::cargo::dep_info::StepInputs;

    #[test]
    fn step_is_fresh_only_for_same_package_content_and_build() {
        let dir = tempfile::tempdir().unwrap();
        let recorded = StepFingerprints::in_dir(dir.path());
        let dep_file = dir.path().join("tools.d");
        fs::write(&dep_file, "").unwrap();
        let step = |package: &str| BuildStep {
            package_id: package.to_owned(),
            was_reused: true,
            dep_file: dep_file.clone(),
            inputs: StepInputs { files: vec!["lib.rs".into()], variables: Vec::new() },
            outputs: Vec::new(),
        };
        let contents = |own: &str, other: &str| {
            FileFingerprints::from([("lib.rs".into(), own.into()), ("day.rs".into(), other.into())])
        };

        assert!(!recorded.is_fresh(&step("mine"), &contents("1", "1")));
        recorded.record(&step("mine"), &contents("1", "1")).unwrap();
        for (package, own, other, is_fresh) in
            [("mine", "1", "2", true), ("mine", "2", "1", false), ("theirs", "1", "1", false)]
        {
            assert_eq!(recorded.is_fresh(&step(package), &contents(own, other)), is_fresh);
        }
        files::write_with_mtime(&dep_file, "", SystemTime::UNIX_EPOCH).unwrap();
        assert!(!recorded.is_fresh(&step("mine"), &contents("1", "1")));
    }
}

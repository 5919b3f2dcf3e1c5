//! Tells the user's source files from those of libraries, and reads their lines.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::symbols::Frame;
use crate::base::files::{self, shown};
use crate::build::Program;

pub struct UserSources {
    /// The fingerprint that each file had when it was built, by canonical path.
    fingerprints: BTreeMap<PathBuf, String>,
    canonical_paths: HashMap<PathBuf, PathBuf>,
}

impl UserSources {
    /// Takes the local files that the compiler read, except the registry and tinsel's own library.
    pub fn of(program: &Program) -> Self {
        let sampler = program.sources.keys().find(|path| path.ends_with("worker/sampling.rs"));
        let library = sampler.and_then(|path| path.ancestors().nth(2));
        let mut fingerprints = BTreeMap::new();
        for (path, fingerprint) in &program.sources {
            if !library.is_some_and(|dir| path.starts_with(dir)) && !path.ends_with("days/main.rs")
            {
                fingerprints.insert(canonical(path), fingerprint.clone());
            }
        }
        Self { fingerprints, canonical_paths: HashMap::new() }
    }

    pub fn contains(&mut self, Frame { file, .. }: &Frame) -> bool {
        if !self.canonical_paths.contains_key(file) {
            self.canonical_paths.insert(file.clone(), canonical(file));
        }
        self.fingerprints.contains_key(&self.canonical_paths[file])
    }

    /// Returns a line's text. Line 0 is code that the compiler merged from several lines.
    pub fn line(&self, file: &Path, number: u32) -> Result<String> {
        let text = files::read_text(file)?.unwrap_or_default();
        ensure!(
            self.fingerprints.get(&canonical(file)) == Some(&files::fingerprint_path(file)),
            "{} changed during the profile; run the command again",
            shown(file)
        );
        let line = number.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
        Ok(line.unwrap_or("(code shared by several lines)").trim().to_owned())
    }

    pub fn relative_path(&self, file: &Path, root: &Path) -> String {
        let file = canonical(file);
        file.strip_prefix(canonical(root)).unwrap_or(&file).display().to_string()
    }
}

fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or(path.to_owned())
}

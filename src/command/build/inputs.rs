//! Tracks build inputs: the files, environment variables and settings that a worker was built
//! from. A cached worker is fresh only if all their fingerprints (hashes) are unchanged.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::files::{self, FileFingerprints, fingerprint_path};
use crate::base::text::replace_block;
use crate::cargo::Cargo;
use crate::project::layout::MARKERS;

#[derive(Deserialize, Serialize)]
pub struct BuildInputs {
    /// Fingerprint of the rustc version, cargo's config, and `days/main.rs` minus its list of days.
    pub basis: String,
    /// Fingerprints of the environment variables that rustc or a build script read.
    pub variables: BTreeMap<String, String>,
    /// Fingerprints of the manifests and of every file that rustc or a build script read.
    pub files: FileFingerprints,
}

/// The current state of the inputs. Each file is read at most once.
pub struct CurrentInputs<'a> {
    cargo: &'a Cargo,
    /// `days/main.rs` minus its list of days, followed by the names of the modules in every build.
    common_source: String,
    fingerprints: FileFingerprints,
}

impl<'a> CurrentInputs<'a> {
    /// `registry` is the text of `days/main.rs`. `always_built` lists the modules in every build.
    pub fn new(cargo: &'a Cargo, registry: &str, always_built: &[String]) -> Self {
        // Ignore the generated list of days, because a new day doesn't affect existing workers.
        let user_code = replace_block(registry, MARKERS, "").unwrap_or_default();
        let common_source = user_code + &always_built.join("\n");
        Self { cargo, common_source, fingerprints: FileFingerprints::new() }
    }

    pub fn matches(&mut self, inputs: &BuildInputs) -> bool {
        // Compare the basis last, because it blocks on `rustc -vV`.
        inputs.variables.iter().all(|(name, value)| env_fingerprint(name) == *value)
            && inputs.files.iter().all(|(path, old)| self.cached_fingerprint(path) == old)
            && self.basis().as_ref() == Some(&inputs.basis)
    }

    /// Returns `None` if part of cargo's config cannot be read, which forces a build.
    pub fn basis(&self) -> Option<String> {
        Some(files::fingerprint([&self.cargo.settings_fingerprint()?, &self.common_source]))
    }

    fn cached_fingerprint(&mut self, path: &Path) -> &String {
        self.fingerprints.entry(path.to_owned()).or_insert_with(|| fingerprint_path(path))
    }
}

/// Returns the fingerprint of an environment variable, or an empty string if it is unset.
pub fn env_fingerprint(variable: &str) -> String {
    match env::var_os(variable) {
        Some(value) if !Cargo::overrides_variable(variable) => {
            files::fingerprint([value.as_encoded_bytes()])
        }
        _ => String::new(),
    }
}

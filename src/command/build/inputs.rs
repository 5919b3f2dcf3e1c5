//! Tracks a worker's build inputs. A cached worker is fresh only if none of them has changed.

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
    /// The part of `days/main.rs` that every worker depends on.
    shared: String,
    fingerprints: FileFingerprints,
}

impl<'a> CurrentInputs<'a> {
    /// `registry` is the text of `days/main.rs`. `always_built` lists the modules in every build.
    pub fn new(cargo: &'a Cargo, registry: &str, always_built: &[String]) -> Self {
        // Ignore the generated list of days. Days outside a worker are `cfg`ed out, so adding a day
        // doesn't affect existing workers.
        let shared = replace_block(registry, MARKERS, "").unwrap_or_default();
        Self {
            cargo,
            shared: shared + &always_built.join("\n"),
            fingerprints: FileFingerprints::new(),
        }
    }

    pub fn matches(&mut self, inputs: &BuildInputs) -> bool {
        // Compare the basis last, because it blocks on `rustc -vV`.
        inputs.variables.iter().all(|(name, value)| env_fingerprint(name) == *value)
            && inputs.files.iter().all(|(path, content)| self.cached_fingerprint(path) == content)
            && self.basis().as_ref() == Some(&inputs.basis)
    }

    /// Returns `None` if part of cargo's config cannot be read, which forces a build.
    pub fn basis(&self) -> Option<String> {
        Some(files::fingerprint([&self.cargo.settings_fingerprint()?, &self.shared]))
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

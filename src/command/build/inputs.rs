//! All that a worker was made from. A worker is fresh if, and only if, all of that is unchanged.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::files::{self, Contents, content_of};
use crate::base::text::replace_block;
use crate::cargo::Cargo;
use crate::project::layout::MARKERS;

#[derive(Deserialize, Serialize)]
pub struct BuildInputs {
    /// The fingerprint of the compiler, of cargo's settings and of the outline of `days/main.rs`.
    pub basis: String,
    /// The fingerprint of each variable that the compiler or a build script has read.
    pub variables: BTreeMap<String, String>,
    /// The manifests, and each other file that the compiler or a build script has read.
    pub files: Contents,
}

/// The project as it is now. No file is read twice.
pub struct CurrentInputs<'a> {
    cargo: &'a Cargo,
    /// All of `days/main.rs` that a worker depends on.
    outline: String,
    contents: Contents,
}

impl<'a> CurrentInputs<'a> {
    /// `registry` is the text of `days/main.rs`, and `always_built` names the modules of every build.
    pub fn new(cargo: &'a Cargo, registry: &str, always_built: &[String]) -> Self {
        // tinsel writes the list of days, and hides from the compiler each day that a worker does
        // not hold. So a new day changes nothing that an older worker was compiled from.
        let outline = replace_block(registry, MARKERS, "").unwrap_or_default();
        Self { cargo, outline: outline + &always_built.join("\n"), contents: Contents::new() }
    }

    pub fn are_same_as(&mut self, inputs: &BuildInputs) -> bool {
        // The basis comes last, because it waits for the compiler to tell its version.
        inputs.variables.iter().all(|(name, value)| value_of(name) == *value)
            && inputs.files.iter().all(|(path, content)| self.content_of(path) == content)
            && self.basis().as_ref() == Some(&inputs.basis)
    }

    /// `None` if cargo has a setting that cannot be read here, so that only a build can tell.
    pub fn basis(&self) -> Option<String> {
        Some(files::fingerprint([&self.cargo.settings()?, &self.outline]))
    }

    fn content_of(&mut self, path: &Path) -> &String {
        self.contents.entry(path.to_owned()).or_insert_with(|| content_of(path))
    }
}

/// The fingerprint of a variable's value. It is empty for one that is not set.
pub fn value_of(variable: &str) -> String {
    match env::var_os(variable) {
        Some(value) if !Cargo::sets_itself(variable) => {
            files::fingerprint([value.as_encoded_bytes()])
        }
        _ => String::new(),
    }
}

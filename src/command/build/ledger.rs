//! Proves that the local libraries which cargo reuses are made from what their files hold now.
//!
//! Cargo goes by modification times, so it misses a file that is put back with an old one. The
//! ledger has an entry for each step, which is the fingerprint of all that the step has read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::{self, Contents, shown};
use crate::cargo::dep_info::Step;

pub struct Ledger {
    dir: PathBuf,
}

impl Ledger {
    pub fn in_dir(dir: &Path) -> Self {
        Self { dir: dir.join("ledger") }
    }

    /// The write need not be atomic or durable, because a damaged entry only costs a build.
    pub fn record(&self, step: &Step, contents: &Contents) -> Result<()> {
        fs::create_dir_all(&self.dir)
            .and_then(|()| fs::write(self.path_of(step), entry_for(step, contents)))
            .with_context(|| format!("cannot write in {}", shown(&self.dir)))
    }

    pub fn vouches_for(&self, step: &Step, contents: &Contents) -> bool {
        fs::read_to_string(self.path_of(step)).is_ok_and(|entry| entry == entry_for(step, contents))
    }

    fn path_of(&self, step: &Step) -> PathBuf {
        self.dir.join(files::fingerprint([step.list.as_os_str().as_encoded_bytes()]))
    }
}

/// The time of the list shows if the step has been taken again, as in a build that was killed.
fn entry_for(step: &Step, contents: &Contents) -> String {
    let mut pieces = vec![format!("{:?}", (&step.package_id, files::modified(&step.list)))];
    for path in &step.reads.files {
        pieces.push(format!("{path:?}{:?}", contents.get(path)));
    }
    files::fingerprint(pieces)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;
    use crate::cargo::dep_info::Reads;

    #[test]
    fn an_entry_holds_only_for_the_same_package_content_and_compilation() {
        let dir = tempfile::tempdir().unwrap();
        let ledger = Ledger::in_dir(dir.path());
        let list = dir.path().join("tools.d");
        fs::write(&list, "").unwrap();
        let step = |package: &str| Step {
            package_id: package.to_owned(),
            was_reused: true,
            list: list.clone(),
            reads: Reads { files: vec!["lib.rs".into()], variables: Vec::new() },
            outputs: Vec::new(),
        };
        let contents = |own: &str, other: &str| {
            Contents::from([("lib.rs".into(), own.into()), ("day.rs".into(), other.into())])
        };

        assert!(!ledger.vouches_for(&step("mine"), &contents("1", "1")));
        ledger.record(&step("mine"), &contents("1", "1")).unwrap();
        for (package, own, other, holds) in
            [("mine", "1", "2", true), ("mine", "2", "1", false), ("theirs", "1", "1", false)]
        {
            assert_eq!(ledger.vouches_for(&step(package), &contents(own, other)), holds);
        }
        files::write_dated(&list, "", SystemTime::UNIX_EPOCH).unwrap();
        assert!(!ledger.vouches_for(&step("mine"), &contents("1", "1")));
    }
}

//! A copy of the project as of a git revision. The work tree and the index are left alone.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Project;
use crate::base::files;
use crate::settings::{cache_folder, without_secrets};

impl Project {
    /// The copy stays as it is for as long as the returned lock is held.
    pub fn at_revision(&self, revision: &str) -> Result<(Self, File)> {
        let prefix = git(&self.root, None, &["rev-parse", "--show-prefix"])
            .context("--against needs a git repository")?;
        let commit = format!("{revision}^{{commit}}");
        let commit = git(&self.root, None, &["rev-parse", "--verify", "--end-of-options", &commit]);
        let commit = commit.ok().with_context(|| format!("git knows no revision {revision:?}"))?;

        // Outside the project, where cargo cannot take the copy for a member of its workspace.
        let home = cache_folder()?
            .join("revisions")
            .join(files::fingerprint([self.root.as_os_str().as_encoded_bytes()]));
        let lock = files::lock(&home.join("lock"))?;
        let (tree, marker) = (home.join("tree"), home.join("commit"));
        if files::read_text(&marker)?.as_ref() != Some(&commit) {
            files::write(&marker, "")?;
            if tree.exists() {
                fs::remove_dir_all(&tree)
                    .with_context(|| format!("cannot remove {}", tree.display()))?;
            }
            let top = git(&self.root, None, &["rev-parse", "--show-toplevel"])?;
            let (top, index) = (Path::new(&top), home.join("index"));
            git(top, Some(&index), &["read-tree", &commit])?;
            git(
                top,
                Some(&index),
                &["checkout-index", "--all", &format!("--prefix={}/", tree.display())],
            )?;
            files::write(&marker, &commit)?;
        }
        let project = Self::at(&tree.join(prefix))
            .with_context(|| format!("{revision} holds no tinsel project"))?;
        Ok((Self { own_target: Some(home.join("target")), ..project }, lock))
    }
}

fn git(folder: &Path, index: Option<&Path>, args: &[&str]) -> Result<String> {
    let mut git = Command::new("git");
    without_secrets(&mut git).current_dir(folder).args(args).stdin(Stdio::null());
    let output = git
        .envs(index.map(|index| ("GIT_INDEX_FILE", index)))
        .output()
        .context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
}

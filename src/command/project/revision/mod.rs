//! A copy of the project as of a git revision. The work tree and the index are left alone.

mod export;
mod git;
mod manifests;
mod settings;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Project;
use crate::base::files;
use crate::cargo::{Cargo, Checks, Profile};
use crate::settings::cache_folder;

pub struct Revision {
    pub project: Project,
    /// How it is built differently from today's project, one phrase for each difference.
    differences: Vec<String>,
    /// The top folder of the work tree.
    top: PathBuf,
    /// Its folder in the cache, which may lie in a work tree too.
    home: PathBuf,
    /// The copy stays as it is for as long as this is held.
    _lock: File,
}

/// A repository, and a copy of its files as of one commit.
struct Export {
    /// The top folder of the work tree.
    top: PathBuf,
    /// The folder that stands for `top` in the copy.
    copy: PathBuf,
    /// The way from either of them to the project.
    prefix: PathBuf,
    commit: String,
}

impl Project {
    pub fn has_revision(&self, revision: &str) -> bool {
        self.commit_of(revision).is_ok()
    }

    fn commit_of(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        git::run(&self.root, &["rev-parse", "--verify", "--end-of-options", &commit])
    }

    pub fn at_revision(&self, revision: &str) -> Result<Revision> {
        let prefix = git::run(&self.root, &["rev-parse", "--show-prefix"])
            .context("--against needs a git repository")?;
        let top = git::run(&self.root, &["rev-parse", "--show-toplevel"])?;
        let commit = self.commit_of(revision).ok();
        let commit = commit.with_context(|| format!("git knows no revision {revision:?}"))?;

        // Outside the project, where cargo cannot take the copy for a member of its workspace.
        let name = files::fingerprint([self.root.as_os_str().as_encoded_bytes()]);
        let home = cache_folder()?.join("revisions").join(name);
        let lock = files::lock(&home.join("lock"))?;
        let export =
            Export { top: top.into(), copy: home.join("tree"), prefix: prefix.into(), commit };
        export.write(&home)?;

        let mut project = Self::at(export.copy.join(&export.prefix).components().as_path())
            .with_context(|| format!("{revision} holds no tinsel project"))?;
        let differences = export.match_settings(self, &mut project)?;
        // In today's target folder, the dependencies are built already.
        project.context.target = Some(self.metadata()?.target_directory);
        if let Ok(cargo) =
            Cargo::new(&project.root, &project.context, Profile::Checked, Checks::OfProfile)
        {
            cargo.update_lock_file()?;
        }
        Ok(Revision {
            project,
            differences,
            top: export.top,
            home: dunce::canonicalize(home)?,
            _lock: lock,
        })
    }
}

impl Revision {
    /// Its differences, with the files of today's work tree that its builds have read, as through a
    /// link or an absolute path.
    pub fn differences_once_built(&self) -> Vec<String> {
        let mut differences = self.differences.clone();
        let target = self.project.context.target.as_deref().unwrap_or(&self.top);
        for path in self.project.files_read().keys().filter(|path| !path.starts_with(target)) {
            if let Ok(path) = dunce::canonicalize(path)
                && path.starts_with(&self.top)
                && !path.starts_with(&self.home)
                && !path.ends_with("Cargo.toml")
            {
                differences.push(format!("it takes {} as that is today", files::shown(&path)));
                break;
            }
        }
        differences
    }
}

impl Export {
    /// Writes the commit's files, unless they are the ones that are there.
    fn write(&self, home: &Path) -> Result<()> {
        let marker = home.join("exported");
        if files::read_text(&marker)?.as_ref() == Some(&self.commit) && self.copy.is_dir() {
            return Ok(());
        }
        files::write(&marker, "")?;
        if self.copy.exists() {
            fs::remove_dir_all(&self.copy)
                .with_context(|| format!("cannot remove {}", self.copy.display()))?;
        }
        let tracked = export::write(&self.top, &self.commit, &self.copy, &home.join("index"))?;
        self.repair_manifests(&tracked)?;
        files::write(&marker, &self.commit)
    }

    /// Whether git tracks a file of the work tree today.
    fn is_tracked_today(&self, path: &Path) -> bool {
        let mut git = git::command(&self.top, &["ls-files", "--error-unmatch", "--"]);
        git::output_of(git.arg(path)).is_ok()
    }
}

//! A copy of the project as of a git revision. The work tree and the index are left alone.

mod checkout;
mod manifests;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::entries::FILE;
use super::{Opponent, Side, SideKind};
use crate::base::files;
use crate::cargo::config::is_tinsel;
use crate::cargo::metadata::Metadata;
use crate::cargo::{Cargo, Checks, Profile};
use crate::git;
use crate::project::Project;
use crate::project::init::{CORE, write_copy};
use crate::settings::cache_dir;

/// The user's files as they are today.
pub struct WorkTree {
    top: PathBuf,
    /// The target directory, the cache and tinsel's library, which may be in the work tree.
    foreign_dirs: [PathBuf; 3],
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
    /// The package of today's tinsel library, so that both sides have the same timing code.
    library: PathBuf,
    number: usize,
}

pub fn commit_of(project: &Project, revision: &str) -> Result<String> {
    let commit = format!("{revision}^{{commit}}");
    git::run(&project.root, &["rev-parse", "--verify", "--end-of-options", &commit])
}

/// Revisions in one race have different numbers, and so each has a copy of its own.
pub fn export(own: &Project, revision: &str, number: usize) -> Result<Opponent> {
    let unknown = || format!("{revision:?} is no folder, and no entry of {FILE}");
    let prefix = git::run(&own.root, &["rev-parse", "--show-prefix"])
        .with_context(|| format!("{}; a revision needs a git repository", unknown()))?;
    let top = git::run(&own.root, &["rev-parse", "--show-toplevel"])?;
    let commit = commit_of(own, revision).ok();
    let commit =
        commit.with_context(|| format!("{}, and git knows no revision of that name", unknown()))?;

    // Outside the project, where cargo cannot take the copy for a member of its workspace.
    let name = files::fingerprint([own.root.as_os_str().as_encoded_bytes()]);
    let home = cache_dir()?.join("revisions").join(format!("{name}-{number}"));
    let mut opponent = Opponent::new(Side::new(revision, SideKind::Revision));
    let metadata = own.metadata()?;
    let library = match library_of(own, &metadata) {
        Some(dir) => dir,
        None => {
            write_copy(&home)?;
            home.join(CORE)
        }
    };
    let copy = home.join("tree");
    let export = Export { top: top.into(), copy, prefix: prefix.into(), commit, library, number };
    export.write(&home)?;

    let mut project = Project::at(export.copy.join(&export.prefix).components().as_path())
        .with_context(|| format!("{revision} holds no tinsel project"))?;
    opponent.differences = export.match_settings(own, &mut project)?;
    // In today's target folder, the dependencies are built already.
    let target = metadata.target_directory;
    project.context.target = Some(target.clone());
    if let Ok(cargo) =
        Cargo::new(&project.root, &project.context, Profile::Checked, Checks::OfProfile)
    {
        cargo.update_lock_file()?;
    }
    opponent.projects.push(project);
    let foreign_dirs = [target, home, export.library.join("src")];
    opponent.work_tree = Some(WorkTree { top: export.top, foreign_dirs });
    Ok(opponent)
}

/// The directory of the library that the project uses. `None` for a git dependency.
fn library_of(project: &Project, metadata: &Metadata) -> Option<PathBuf> {
    if is_tinsel(&project.root) {
        return Some(project.root.clone());
    }
    let dependencies = &metadata.package_in(&project.root)?.dependencies;
    dependencies.iter().find(|dependency| dependency.name == "tinsel")?.path.clone()
}

impl WorkTree {
    /// Names one of its files that a revision's builds have read, as by an absolute path.
    pub fn file_read_by(&self, revision: &Project) -> Option<String> {
        let foreign_dirs: Vec<_> = self.foreign_dirs.iter().flat_map(dunce::canonicalize).collect();
        for path in revision.files_read().into_keys().flat_map(dunce::canonicalize) {
            if path.starts_with(&self.top)
                && !foreign_dirs.iter().any(|dir| path.starts_with(dir))
                && !path.ends_with("Cargo.toml")
            {
                return Some(format!("it takes {} as that is today", files::shown(&path)));
            }
        }
        None
    }
}

impl Export {
    /// Writes the commit's files, unless they are the ones that are there.
    fn write(&self, home: &Path) -> Result<()> {
        let marker = home.join("exported");
        let state = format!("{} {}", self.commit, self.library.display());
        if files::read_text(&marker)?.as_ref() == Some(&state) && self.copy.is_dir() {
            return Ok(());
        }
        files::write(&marker, "")?;
        if self.copy.exists() {
            fs::remove_dir_all(&self.copy)
                .with_context(|| format!("cannot remove {}", self.copy.display()))?;
        }
        let tracked = checkout::write(&self.top, &self.commit, &self.copy, &home.join("index"))?;
        self.repair_manifests(&tracked)?;
        files::write(&marker, state)
    }

    /// Whether git tracks a file of the work tree today.
    fn is_tracked_today(&self, path: &Path) -> bool {
        let mut git = git::command(&self.top, &["ls-files", "--error-unmatch", "--"]);
        git::output_of(git.arg(path)).is_ok()
    }
}

//! Exports a git revision of the project to the cache, without touching the work tree or index.

mod checkout;
mod manifests;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::entries::FILE;
use super::{Opponent, Side, SideKind};
use crate::base::files;
use crate::cargo::config::is_tinsel;
use crate::cargo::metadata::Metadata;
use crate::cargo::{Cargo, Checks, Profile};
use crate::git;
use crate::project::Project;
use crate::project::init::{CORE, write_library_copy};
use crate::settings::cache_dir;

/// The user's work tree, which a revision's build should not read from.
pub struct WorkTree {
    repo: PathBuf,
    /// The target directory, the cache and tinsel's library, any of which may be inside `repo`.
    ignored_dirs: [PathBuf; 3],
}

/// A repository, and a copy of its files as of one commit.
struct Export {
    repo: PathBuf,
    copy: PathBuf,
    /// The project's path relative to `repo`, and also to `copy`.
    subdir: PathBuf,
    commit: String,
    /// The tinsel library that the work tree uses, so that both sides have the same timing code.
    library: PathBuf,
    /// Distinguishes the revisions in one race.
    number: usize,
}

pub fn resolve_commit(project: &Project, revision: &str) -> Result<String> {
    let commit = format!("{revision}^{{commit}}");
    git::run(&project.root, &["rev-parse", "--verify", "--end-of-options", &commit])
}

pub fn export(own: &Project, revision: &str, number: usize) -> Result<Opponent> {
    let not_found = || format!("{revision:?} is not a folder or an entry in {FILE}");
    let subdir = git::run(&own.root, &["rev-parse", "--show-prefix"])
        .with_context(|| format!("{}; a revision needs a git repository", not_found()))?;
    let repo = git::run(&own.root, &["rev-parse", "--show-toplevel"])?;
    let Ok(commit) = resolve_commit(own, revision) else {
        let hint = match git::run(&own.root, &["rev-parse", "--is-shallow-repository"]).as_deref() {
            Ok("true") => {
                "; this clone is shallow, so run `git fetch --unshallow`, \
                 or set `fetch-depth: 0` for actions/checkout"
            }
            _ => "",
        };
        bail!("{}, and git knows no revision of that name{hint}", not_found());
    };

    // Export outside the project, so that cargo does not treat the copy as a workspace member.
    let name = files::fingerprint([own.root.as_os_str().as_encoded_bytes()]);
    let export_dir = cache_dir()?.join("revisions").join(format!("{name}-{number}"));
    let mut opponent = Opponent::new(Side::new(revision, SideKind::Revision));
    let metadata = own.metadata()?;
    let library = match tinsel_library_dir(own, &metadata) {
        Some(dir) => dir,
        None => {
            write_library_copy(&export_dir)?;
            export_dir.join(CORE)
        }
    };
    let copy = export_dir.join("tree");
    let export = Export { repo: repo.into(), copy, subdir: subdir.into(), commit, library, number };
    export.write_if_outdated(&export_dir)?;

    let mut project = Project::at(export.copy.join(&export.subdir).components().as_path())
        .with_context(|| format!("revision {revision} does not contain a tinsel project"))?;
    opponent.differences = settings::match_settings(&export, own, &mut project)?;
    // Share the user's target directory, where the dependencies are already built.
    let target = metadata.target_directory;
    project.context.target = Some(target.clone());
    if let Ok(cargo) =
        Cargo::new(&project.root, &project.context, Profile::Checked, Checks::ProfileDefault)
    {
        cargo.update_lock_file()?;
    }
    opponent.projects.push(project);
    let ignored_dirs = [target, export_dir, export.library.join("src")];
    opponent.work_tree = Some(WorkTree { repo: export.repo, ignored_dirs });
    Ok(opponent)
}

/// Returns the directory of the project's tinsel library, or `None` for a git dependency.
fn tinsel_library_dir(project: &Project, metadata: &Metadata) -> Option<PathBuf> {
    if is_tinsel(&project.root) {
        return Some(project.root.clone());
    }
    let dependencies = &metadata.package_in(&project.root)?.dependencies;
    dependencies.iter().find(|dependency| dependency.name == "tinsel")?.path.clone()
}

impl WorkTree {
    /// Describes a work tree file that the revision's build read, e.g. through an absolute path.
    pub fn describe_file_read_by(&self, revision: &Project) -> Option<String> {
        let ignored_dirs: Vec<_> = self.ignored_dirs.iter().flat_map(dunce::canonicalize).collect();
        for path in revision.files_read().into_keys().flat_map(dunce::canonicalize) {
            if path.starts_with(&self.repo)
                && !ignored_dirs.iter().any(|dir| path.starts_with(dir))
                && !path.ends_with("Cargo.toml")
            {
                return Some(format!("it uses the current version of {}", files::shown(&path)));
            }
        }
        None
    }
}

impl Export {
    fn write_if_outdated(&self, export_dir: &Path) -> Result<()> {
        let marker = export_dir.join("exported");
        let state = format!("{} {}", self.commit, self.library.display());
        if files::read_text(&marker)?.as_ref() == Some(&state) && self.copy.is_dir() {
            return Ok(());
        }
        files::write(&marker, "")?;
        if self.copy.exists() {
            fs::remove_dir_all(&self.copy)
                .with_context(|| format!("cannot remove {}", self.copy.display()))?;
        }
        let tracked =
            checkout::write(&self.repo, &self.commit, &self.copy, &export_dir.join("index"))?;
        manifests::rewrite_manifests(self, &tracked)?;
        files::write(&marker, state)
    }

    fn is_tracked(&self, path: &Path) -> bool {
        let mut git = git::command(&self.repo, &["ls-files", "--error-unmatch", "--"]);
        git::output_of(git.arg(path)).is_ok()
    }
}

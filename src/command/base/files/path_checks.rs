//! Checks that a path is safe to write: not a special file, read-only or a broken symlink.

use std::fs::{self, File, FileType};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{TEXT_LIMIT, read_bytes, shown};

/// Fails unless `path` is missing, a writable regular file, or a symlink to one.
pub fn ensure_writable(path: &Path) -> Result<()> {
    ensure_replaceable(path).with_context(|| format!("cannot write {}", shown(path)))
}

/// Refuses to overwrite a file that is not an SVG, in case tab completion picked the wrong name.
pub fn ensure_writable_svg(path: &Path) -> Result<()> {
    ensure_writable(path)?;
    let old = read_bytes(path, TEXT_LIMIT)?.unwrap_or_default();
    ensure!(
        old.is_empty() || old.starts_with(b"<svg") || path.extension() == Some("svg".as_ref()),
        "refusing to overwrite {}, which is not an SVG file",
        shown(path)
    );
    Ok(())
}

fn ensure_replaceable(path: &Path) -> Result<()> {
    ensure_no_broken_link(path)?;
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    ensure!(metadata.is_file(), "it is {}, not a regular file", type_name(metadata.file_type()));
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // A rename only needs permission on the directory, so check the file's own permission.
    File::options().write(true).open(path)?;
    Ok(())
}

/// Fails if `path` or one of its ancestors is a dangling symlink.
pub fn ensure_no_broken_link(path: &Path) -> Result<()> {
    for ancestor in path.ancestors() {
        if ancestor.exists() {
            break;
        }
        let Ok(target) = fs::read_link(ancestor) else { continue };
        if target.to_string_lossy().contains("annex/objects/") {
            bail!("{} is a git-annex link with no content; run `git annex get`", shown(ancestor));
        }
        bail!("{} is a dangling link to {}", shown(ancestor), target.display());
    }
    Ok(())
}

fn type_name(file_type: FileType) -> &'static str {
    #[cfg(unix)]
    {
        use std::os::unix::fs::FileTypeExt;
        if file_type.is_fifo() {
            return "a FIFO";
        }
        if file_type.is_socket() {
            return "a socket";
        }
    }
    if file_type.is_dir() { "a folder" } else { "a device" }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;
    use crate::base::files::write;

    fn type_at(path: &Path) -> Option<FileType> {
        Some(path.symlink_metadata().ok()?.file_type())
    }

    #[test]
    fn only_a_regular_writable_file_is_replaced() {
        let dir = tempfile::tempdir().unwrap();
        let at = |name: &str| dir.path().join(name);
        assert!(Command::new("mkfifo").arg(at("fifo")).status().unwrap().success());
        symlink("fifo", at("to-fifo")).unwrap();
        symlink("nowhere", at("dangling")).unwrap();
        symlink("loop", at("loop")).unwrap();
        fs::create_dir(at("folder")).unwrap();
        fs::write(at("locked"), "old").unwrap();
        fs::set_permissions(at("locked"), PermissionsExt::from_mode(0o444)).unwrap();

        for (name, cause) in [
            ("fifo", "it is a FIFO"),
            ("to-fifo", "it is a FIFO"),
            ("dangling", "dangling is a dangling link to nowhere"),
            ("dangling/below/file", "dangling is a dangling link to nowhere"),
            ("loop", "loop is a dangling link to loop"),
            ("folder", "it is a folder"),
            ("locked", "it is read-only"),
        ] {
            let before = type_at(&at(name));
            let error = format!("{:#}", write(&at(name), "new").unwrap_err());
            assert!(error.contains(cause), "{error}");
            assert_eq!(type_at(&at(name)), before, "{name}");
        }
        assert_eq!(fs::read_to_string(at("locked")).unwrap(), "old");

        fs::write(at("plain"), "old").unwrap();
        symlink("plain", at("link")).unwrap();
        write(&at("link"), "new").unwrap();
        assert!(at("link").is_symlink());
        assert_eq!(fs::read_to_string(at("plain")).unwrap(), "new");
    }
}

//! A project whose days are an entry's `rust` expression, so that they are timed in process.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{InlineTable, value};

use super::called::{in_cache, manifest_for, open, write_sources};
use crate::base::files::{self, files_in};
use crate::cargo::config::{item_at, manifest_in};
use crate::process::Placeholders;
use crate::project::Project;
use crate::project::init::write_copy;
use crate::puzzle::PuzzleId;

const DAY: &str = r#"pub struct {{struct}}(String, String);

impl tinsel::Day for {{struct}} {
    const TITLE: &'static str = "";

    fn parse(input: tinsel::Input) -> tinsel::Result<Self> {
        let text = input.text();
        let (first, second) = {{expression}};
        Ok(Self(first.to_string(), second.to_string()))
    }

    fn part1(&self) -> tinsel::Result<tinsel::Answer> {
        Ok(self.0.as_str().into())
    }

    fn part2(&self) -> tinsel::Result<tinsel::Answer> {
        Ok(self.1.as_str().into())
    }
}
"#;

/// Writes the project in `home`, beside the `copy` of their folder.
pub fn stage(
    own: &Project,
    expression: &str,
    copy: &Path,
    home: &Path,
    ids: &[PuzzleId],
) -> Result<Project> {
    let root = home.join("entry");
    write_copy(home)?;
    write_sources(&root)?;
    let mut code = String::new();
    for id in ids {
        let expression = Placeholders::of(id).fill(expression);
        let day =
            DAY.replace("{{struct}}", &id.struct_name()).replace("{{expression}}", &expression);
        write_if_changed(&root.join("days").join(id.group()).join(id.stem() + ".rs"), &day)?;
        code += &format!("{expression}\n");
    }

    let mut manifest = manifest_for(own, &root)?;
    let words: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for library in libraries_in(copy).into_iter().filter(|it| words.contains(&it.name.as_str())) {
        let path = library.dir.display().to_string();
        manifest["dependencies"][&library.name] =
            value(InlineTable::from_iter([("package", library.package), ("path", path)]));
    }
    write_if_changed(&root.join("Cargo.toml"), &manifest.to_string())?;
    // Cargo adds to the lock file, so a second copy tells when theirs has changed.
    if let Some(lock) = files::read_text(&copy.join("Cargo.lock"))?
        && files::read_text(&home.join("their.lock"))?.as_ref() != Some(&lock)
    {
        files::write(&root.join("Cargo.lock"), &lock)?;
        files::write(&home.join("their.lock"), &lock)?;
    }
    Ok(in_cache(open(&root)?, own, home))
}

struct Library {
    /// The name by which code knows it.
    name: String,
    package: String,
    dir: PathBuf,
}

/// This only chooses dependencies. If it misses one, the build fails and names it.
fn libraries_in(copy: &Path) -> Vec<Library> {
    let mut libraries = Vec::new();
    for path in files_in(copy).into_iter().filter(|path| path.ends_with("Cargo.toml")) {
        let dir = path.with_file_name("");
        let manifest = manifest_in(&dir).unwrap_or_default();
        let name_in = |table| item_at(&manifest, &[table, "name"])?.as_str();
        let has_library = manifest.contains_key("lib") || dir.join("src/lib.rs").is_file();
        if has_library && let Some(package) = name_in("package") {
            let name = name_in("lib").unwrap_or(package).replace('-', "_");
            libraries.push(Library { name, package: package.to_owned(), dir });
        }
    }
    // Bindings for other languages may share a library's name. The last of a name is the one used.
    libraries.sort_by_key(|library| library.package.replace('-', "_") == library.name);
    libraries
}

fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if files::read_text(path)?.as_deref() == Some(text) { Ok(()) } else { files::write(path, text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_is_named_as_its_package_is_chosen_over_its_bindings() {
        let top = tempfile::tempdir().unwrap();
        for (dir, package) in [("a", "elf-c"), ("b", "elf"), ("c", "elf-python")] {
            let manifest = format!("package.name = '{package}'\nlib.name = 'elf'");
            files::write(&top.path().join(dir).join("Cargo.toml"), manifest).unwrap();
        }
        assert_eq!(libraries_in(top.path()).pop().unwrap().package, "elf");
    }
}

//! Generates a project whose days evaluate the `rust` expression of an entry in `opponents.toml`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{InlineTable, value};

use super::wrap::{configure_build, manifest_for, open_project, write_skeleton};
use crate::base::files::{self, files_in};
use crate::cargo::config::{item_at, manifest_in};
use crate::process::Placeholders;
use crate::project::Project;
use crate::project::init::write_library_copy;
use crate::puzzle::PuzzleId;

const DAY_TEMPLATE: &str = r#"pub struct {{struct}}(String, String);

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

/// Writes the project in `state_dir`, depending on the crates in `private_copy` that it uses.
pub fn write_project(
    own: &Project,
    expression: &str,
    private_copy: &Path,
    state_dir: &Path,
    ids: &[PuzzleId],
) -> Result<Project> {
    let root = state_dir.join("entry");
    write_library_copy(state_dir)?;
    write_skeleton(&root)?;
    let mut all_expressions = String::new();
    for id in ids {
        let expression = Placeholders::of(id).fill(expression);
        let day = DAY_TEMPLATE
            .replace("{{struct}}", &id.struct_name())
            .replace("{{expression}}", &expression);
        write_if_changed(&root.join("days").join(id.group()).join(id.stem() + ".rs"), &day)?;
        all_expressions += &format!("{expression}\n");
    }

    let mut manifest = manifest_for(own, &root)?;
    let words: Vec<_> = all_expressions.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_used = |library: &Library| words.contains(&library.name.as_str());
    for library in libraries_in(private_copy).into_iter().filter(is_used) {
        let path = library.dir.display().to_string();
        manifest["dependencies"][&library.name] =
            value(InlineTable::from_iter([("package", library.package), ("path", path)]));
    }
    write_if_changed(&root.join("Cargo.toml"), &manifest.to_string())?;
    // Cargo modifies the lock file, so keep an untouched copy to detect the opponent's changes.
    if let Some(lock) = files::read_text(&private_copy.join("Cargo.lock"))?
        && files::read_text(&state_dir.join("their.lock"))?.as_ref() != Some(&lock)
    {
        files::write(&root.join("Cargo.lock"), &lock)?;
        files::write(&state_dir.join("their.lock"), &lock)?;
    }
    Ok(configure_build(open_project(&root)?, own, state_dir))
}

struct Library {
    /// The crate name, as used in code.
    name: String,
    package: String,
    dir: PathBuf,
}

/// Finds the library crates. Best effort: a missed one causes a build error naming it.
fn libraries_in(private_copy: &Path) -> Vec<Library> {
    let mut libraries = Vec::new();
    for path in files_in(private_copy).into_iter().filter(|path| path.ends_with("Cargo.toml")) {
        let dir = path.with_file_name("");
        let manifest = manifest_in(&dir).unwrap_or_default();
        let name_in = |table| item_at(&manifest, &[table, "name"])?.as_str();
        let has_library = manifest.contains_key("lib") || dir.join("src/lib.rs").is_file();
        if has_library && let Some(package) = name_in("package") {
            let name = name_in("lib").unwrap_or(package).replace('-', "_");
            libraries.push(Library { name, package: package.to_owned(), dir });
        }
    }
    // Bindings for other languages may have the same crate name. The last one wins, so put the
    // package that is named after its crate last.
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
    fn library_is_preferred_over_its_bindings() {
        let top = tempfile::tempdir().unwrap();
        for (dir, package) in [("a", "elf-c"), ("b", "elf"), ("c", "elf-python")] {
            let manifest = format!("package.name = '{package}'\nlib.name = 'elf'");
            files::write(&top.path().join(dir).join("Cargo.toml"), manifest).unwrap();
        }
        assert_eq!(libraries_in(top.path()).pop().unwrap().package, "elf");
    }
}

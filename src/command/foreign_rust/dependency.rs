//! Compares dependencies and writes them into a manifest.

use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use crate::cargo::metadata::Dependency;

impl Dependency {
    /// Returns the dependency's name in the manifest.
    pub fn key(&self) -> &str {
        self.rename.as_deref().unwrap_or(&self.name)
    }

    /// Returns whether cargo would unify the two, in which case they must share one name.
    pub fn is_same_crate(&self, other: &Self) -> bool {
        let (own, others) = (self.semver_prefix(), other.semver_prefix());
        (&self.name, &self.source, &self.path) == (&other.name, &other.source, &other.path)
            && (own.starts_with(&others) || others.starts_with(&own))
    }

    /// Returns the prefix shared by all compatible versions: 1 for `^1.2`, 0.12 for `^0.12.1`.
    fn semver_prefix(&self) -> Vec<u64> {
        let mut prefix = Vec::new();
        for number in self.req.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse) {
            prefix.push(number);
            if number > 0 {
                break;
            }
        }
        prefix
    }

    /// Adds the dependency to `manifest`. If it is already there, only its features are updated.
    pub fn write_into(&self, manifest: &mut DocumentMut) {
        let mut section = manifest.as_item_mut();
        if let Some(target) = &self.target {
            section = table_in(table_in(section, "target"), target);
        }
        let entry = match &self.kind {
            Some(kind) => &mut table_in(section, &format!("{kind}-dependencies"))[self.key()],
            None => &mut table_in(section, "dependencies")[self.key()],
        };
        if entry.is_none() {
            *entry = self.declaration();
        }
        if !self.features.is_empty() {
            if let Some(version) = entry.as_str() {
                *entry = value(InlineTable::from_iter([("version", version)]));
            }
            entry["features"] = Item::Value(self.features.iter().collect());
        }
    }

    fn declaration(&self) -> Item {
        let version = self.req.trim_start_matches('^');
        let mut table = InlineTable::new();
        if self.rename.is_some() {
            table.insert("package", self.name.as_str().into());
        }
        if let Some(path) = &self.path {
            table.insert("path", path.display().to_string().into());
        } else if let Some(address) = self.source.as_ref().and_then(|url| url.strip_prefix("git+"))
        {
            let (url, query) = address.split_once('?').unwrap_or((address, ""));
            table.insert("git", url.into());
            table.extend(query.split_once('='));
        } else {
            table.insert("version", version.into());
        }
        if !self.uses_default_features {
            table.insert("default-features", false.into());
        }
        if self.optional {
            table.insert("optional", true.into());
        }
        if table.len() == 1 && table.contains_key("version") {
            value(version)
        } else {
            value(table)
        }
    }
}

/// Returns the table `name`, creating it if necessary. An empty new table gets no header.
fn table_in<'a>(outer: &'a mut Item, name: &str) -> &'a mut Item {
    let mut empty = Table::new();
    empty.set_implicit(true);
    outer[name].or_insert(Item::Table(empty))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn semver_compatible_versions_are_the_same_crate() {
        let dep = |req: &str| Dependency { req: req.to_owned(), ..Dependency::default() };
        for (one, other, is_same) in [
            ("^1", "^1.4.2", true),
            ("^0.12", "^0.12.1", true),
            ("*", "^3", true),
            ("^0.4", "^1", false),
            ("^0.12", "^0.13", false),
        ] {
            assert_eq!(dep(one).is_same_crate(&dep(other)), is_same, "{one} and {other}");
        }
    }
}

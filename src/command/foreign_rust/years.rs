//! The year of a file, which its path or its project may give.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toml_edit::Document;

use super::Repository;
use crate::base::files;
use crate::puzzle::path_info;

#[derive(Clone, Copy)]
pub enum Year {
    Known(u16),
    Unknown,
    /// A template's folder and its `.cargo/config.toml` disagree.
    Disputed {
        by_path: u16,
        by_config: u16,
    },
}

impl Year {
    /// `given` is the year of the files that do not tell theirs.
    pub fn or(self, given: Option<u16>) -> Result<u16> {
        match self {
            Self::Known(year) => Ok(year),
            Self::Unknown => given.context("its year is unknown; give --year"),
            Self::Disputed { by_path, by_config } => bail!(
                "its path says {by_path} and its .cargo/config.toml says {by_config}; correct one"
            ),
        }
    }
}

impl Repository {
    pub fn year_of(&self, path: &Path) -> Year {
        let by_path = self.meaning(path).year;
        let mut folders = path.ancestors().skip(1).take_while(|f| f.starts_with(&self.base));
        let setting = folders.find_map(|folder| Some((folder, template_year(folder)?)));
        // A year's own folder inside the project outranks the setting of the whole project.
        if let (Some(by_path), Some((folder, by_config))) = (by_path, setting)
            && by_path != by_config
            && self.meaning(&folder.join("file")).year == Some(by_path)
            && path_info::year_in(&self.shown(path.strip_prefix(folder).unwrap_or(path))).is_none()
        {
            return Year::Disputed { by_path, by_config };
        }
        let by_config = setting.map(|(_, year)| year);
        match by_path.or(by_config).or_else(|| self.year_of_package(path)) {
            Some(year) => Year::Known(year),
            None => Year::Unknown,
        }
    }

    /// The year in aoc-runner's `aoc_lib! { year = 2023 }`.
    fn year_of_package(&self, path: &Path) -> Option<u16> {
        let root = self.source(self.package_of(path).ok()?.library_root()?).ok()?;
        let call = root.items.iter().find(|item| item.calls_macro("aoc_lib"))?;
        root.lexemes_of(call).iter().find_map(|lexeme| path_info::year_in(&lexeme.text))
    }
}

/// fspoettel's template keeps its year in cargo's settings.
fn template_year(root: &Path) -> Option<u16> {
    let Ok(Some(text)) = files::read_text(&root.join(".cargo/config.toml")) else { return None };
    let config = Document::parse(text).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}

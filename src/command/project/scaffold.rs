//! The files of a new day.

use std::path::PathBuf;

use anyhow::Result;

use super::Project;
use crate::base::files;
use crate::puzzle::PuzzleId;

const DAY: &str = include_str!("../../../templates/day.txt");
const EXAMPLES: &str = include_str!("../../../templates/examples.toml");
const OWN_TEMPLATE: &str = "days/template.txt";

/// A day's code, as a template makes it.
pub struct Scaffold {
    pub path: PathBuf,
    pub is_new: bool,
    pub id: PuzzleId,
    template: String,
}

impl Project {
    /// Writes and registers a day, unless it is there already.
    pub fn scaffold(&self, id: &PuzzleId) -> Result<Scaffold> {
        let template =
            files::read_text(&self.root.join(OWN_TEMPLATE))?.unwrap_or_else(|| DAY.to_owned());
        let path = self.root.join("days").join(id.group()).join(id.stem() + ".rs");
        let scaffold =
            Scaffold { path, is_new: !self.written().contains(id), id: id.clone(), template };
        if scaffold.is_new {
            files::write_new(&scaffold.path, scaffold.code(None))?;
        }
        self.register()?;
        Ok(scaffold)
    }

    /// Writes an examples file that only explains its form, unless there is one.
    pub fn scaffold_examples(&self, id: &PuzzleId) -> Result<()> {
        files::write_new(&self.root.join(id.examples_path()), EXAMPLES)?;
        self.register()
    }
}

impl Scaffold {
    /// Fills in the title, unless the user has begun to edit the file.
    pub fn set_title(&self, title: &str) -> Result<()> {
        if files::read_text(&self.path)? == Some(self.code(None)) {
            files::write(&self.path, self.code(Some(title)))?;
        }
        Ok(())
    }

    fn code(&self, title: Option<&str>) -> String {
        let untitled = self
            .id
            .date()
            .map_or_else(|| self.id.struct_name(), |date| format!("Day {}", date.day));
        let literal = format!("{:?}", title.unwrap_or(&untitled));
        (self.template.replace("{{struct}}", &self.id.struct_name()))
            .replace("{{year}}", &self.id.year().map(|year| year.to_string()).unwrap_or_default())
            .replace("{{day}}", &self.id.day())
            .replace("{{title}}", &literal[1..literal.len() - 1])
    }
}

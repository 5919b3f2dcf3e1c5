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
        let template = files::read_text(&self.root.join(OWN_TEMPLATE))?.unwrap_or(DAY.to_owned());
        let path = self.root.join("days").join(id.group()).join(id.stem() + ".rs");
        let is_new = !self.written().contains(id);
        let scaffold = Scaffold { path, is_new, id: id.clone(), template };
        if scaffold.is_new {
            files::write_new(&scaffold.path, scaffold.untitled_code())?;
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
        if files::read_text(&self.path)? == Some(self.untitled_code()) {
            files::write(&self.path, self.code(title))?;
        }
        Ok(())
    }

    /// The code with a stand-in for the title, which is not known before the page is fetched.
    fn untitled_code(&self) -> String {
        match self.id.date() {
            Some(date) => self.code(&format!("Day {}", date.day)),
            None => self.code(&self.id.struct_name()),
        }
    }

    fn code(&self, title: &str) -> String {
        let year = match self.id.year() {
            Some(year) => year.to_string(),
            None => String::new(),
        };
        // The template has its own quotes around the title.
        let quoted = format!("{title:?}");
        let escaped_title = &quoted[1..quoted.len() - 1];
        self.template
            .replace("{{struct}}", &self.id.struct_name())
            .replace("{{year}}", &year)
            .replace("{{day}}", &self.id.day())
            .replace("{{title}}", escaped_title)
    }
}

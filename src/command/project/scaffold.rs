//! Creates the files for a new day from templates.

use std::path::PathBuf;

use anyhow::Result;

use super::Project;
use crate::base::files;
use crate::puzzle::PuzzleId;

const DAY_TEMPLATE: &str = include_str!("../../../templates/day.txt");
const EXAMPLES_TEMPLATE: &str = include_str!("../../../templates/examples.toml");
const USER_TEMPLATE_PATH: &str = "days/template.txt";

pub struct Scaffold {
    pub path: PathBuf,
    pub is_new: bool,
    pub id: PuzzleId,
    template: String,
}

impl Project {
    /// Creates and registers a day, unless it already exists.
    pub fn scaffold(&self, id: &PuzzleId) -> Result<Scaffold> {
        let template = files::read_text(&self.root.join(USER_TEMPLATE_PATH))?
            .unwrap_or(DAY_TEMPLATE.to_owned());
        let path = self.root.join("days").join(id.group()).join(id.stem() + ".rs");
        let is_new = !self.written().contains(id);
        let scaffold = Scaffold { path, is_new, id: id.clone(), template };
        if scaffold.is_new {
            files::write_new(&scaffold.path, scaffold.render_untitled())?;
        }
        self.register()?;
        Ok(scaffold)
    }

    /// Creates an examples file that only documents the format, unless one exists.
    pub fn scaffold_examples(&self, id: &PuzzleId) -> Result<()> {
        files::write_new(&self.root.join(id.examples_path()), EXAMPLES_TEMPLATE)?;
        self.register()
    }
}

impl Scaffold {
    /// Fills in the title, unless the user has begun to edit the file.
    pub fn set_title(&self, title: &str) -> Result<()> {
        if files::read_text(&self.path)? == Some(self.render_untitled()) {
            files::write(&self.path, self.render(title))?;
        }
        Ok(())
    }

    /// Renders the template with a placeholder title, for use until the puzzle page is fetched.
    fn render_untitled(&self) -> String {
        match self.id.date() {
            Some(date) => self.render(&format!("Day {}", date.day)),
            None => self.render(&self.id.struct_name()),
        }
    }

    fn render(&self, title: &str) -> String {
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

//! Edits an examples file, preserving the user's values, comments and formatting.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::normalise;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::file::{self, Example};
use super::toml_values::{
    clear_flag, key_has_comment, multiline_string, set_expected, set_scalar, table_has_comment,
};
use crate::base::files;
use crate::base::text::with_line_ends_of;

const MTIME_STEP: Duration = Duration::from_micros(1);

/// An example for one part, guessed from the puzzle page. It is "proposed" until confirmed.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub part: Part,
    /// The normalised input, or `None` if part 2 reuses the example from part 1.
    pub input: Option<String>,
    pub value: Option<String>,
}

pub struct KnownExample {
    pub input: String,
    pub values: BTreeMap<Part, String>,
}

/// Which of an example's values are only proposed. The file stores this as two flags.
#[derive(Clone, Copy, PartialEq)]
enum Proposed {
    Nothing,
    PartTwo,
    Everything,
}

impl Proposed {
    fn read(table: &Table) -> Self {
        let is_set = |key| table.get(key).and_then(Item::as_bool) == Some(true);
        if is_set("proposed") {
            Self::Everything
        } else if is_set("part2_proposed") {
            Self::PartTwo
        } else {
            Self::Nothing
        }
    }

    fn write(self, table: &mut Table) {
        match self {
            _ if self == Self::read(table) => {}
            Self::Everything => table["proposed"] = value(true),
            Self::PartTwo => {
                clear_flag(table, "proposed");
                table["part2_proposed"] = value(true);
            }
            Self::Nothing => {
                clear_flag(table, "proposed");
                clear_flag(table, "part2_proposed");
            }
        }
    }
}

pub struct Editor {
    path: PathBuf,
    original: String,
    document: DocumentMut,
}

impl Editor {
    pub fn open(path: &Path) -> Result<Self> {
        let original = files::read_text(path)?.unwrap_or_default();
        file::parse(path, &original)?;
        let mut document: DocumentMut = normalise(original.clone()).parse()?;
        // If the file has only comments, keep them above the examples that will be added.
        if document.is_empty() {
            let comments = document.trailing().as_str().unwrap_or_default().trim().to_owned();
            document.set_trailing("");
            let prefix = if comments.is_empty() { String::new() } else { comments + "\n\n" };
            document.decor_mut().set_prefix(prefix);
        }
        Ok(Self { path: path.to_owned(), original, document })
    }

    pub fn examples(&self) -> Result<Vec<Example>> {
        file::parse(&self.path, &self.document.to_string())
    }

    /// Writes the file, if it changed. Its mtime advances by only `MTIME_STEP`, because tinsel
    /// picks the default day by mtime, and this edit must not affect that choice.
    pub fn save(&self) -> Result<()> {
        let text = with_line_ends_of(&self.original, self.document.to_string());
        if text == self.original {
            return Ok(());
        }
        ensure!(
            files::read_text(&self.path)?.unwrap_or_default() == self.original,
            "{} changed while tinsel was editing it, so nothing was saved; try again",
            files::shown(&self.path)
        );
        let day_files = [
            self.path.clone(),
            self.path.with_extension("rs"),
            self.path.with_extension("").join("mod.rs"),
        ];
        match day_files.iter().find_map(|path| files::modified(path)) {
            // The mtime must still change, or text editors would not reload the file.
            Some(last_edit) => files::write_with_mtime(&self.path, text, last_edit + MTIME_STEP),
            None => files::write(&self.path, text),
        }
    }

    /// Merges `proposal` into the file. Returns the example's index if anything was added.
    pub fn add(&mut self, proposal: &Proposal) -> Result<Option<usize>> {
        let examples = self.examples()?;
        let Some(index) = example_to_extend(&examples, proposal) else {
            let Some(input) = &proposal.input else { return Ok(None) };
            let index = self.push_input(input)?;
            let table = self.table(index)?;
            if let Some(text) = &proposal.value {
                set_expected(table, proposal.part, text);
            }
            Proposed::Everything.write(table);
            return Ok(Some(index));
        };

        let Some(text) = &proposal.value else { return Ok(None) };
        if examples[index].expected(proposal.part).is_some() {
            return Ok(None);
        }
        let table = self.table(index)?;
        set_expected(table, proposal.part, text);
        if proposal.part == Part::One {
            Proposed::Everything.write(table);
        } else if Proposed::read(table) == Proposed::Nothing {
            Proposed::PartTwo.write(table);
        }
        Ok(Some(index))
    }

    /// Removes the proposed examples that match `is_unedited` and have no params or comments.
    pub fn remove_proposals(&mut self, is_unedited: impl Fn(&Example) -> bool) -> Result<()> {
        let examples = self.examples()?;
        let tables = self.tables()?;
        for (index, example) in examples.iter().enumerate().rev() {
            let Some(table) = tables.get(index) else { continue };
            let is_untouched = example.params().is_empty() && !table_has_comment(table);
            if example.is_proposed(Part::One) && is_untouched && is_unedited(example) {
                tables.remove(index);
            }
        }
        Ok(())
    }

    /// Confirms one value. Confirming part 1 leaves part 2 proposed.
    pub fn confirm(&mut self, index: usize, part: Part) -> Result<()> {
        let Some(table) = self.tables()?.get_mut(index) else { return Ok(()) };
        let next = match (Proposed::read(table), part) {
            (Proposed::Everything, Part::One) if table.contains_key("part2") => Proposed::PartTwo,
            // The file format cannot mark only part 1 as proposed.
            (Proposed::Everything, Part::Two) if table.contains_key("part1") => {
                Proposed::Everything
            }
            (Proposed::PartTwo, Part::One) => Proposed::PartTwo,
            _ => Proposed::Nothing,
        };
        next.write(table);
        Ok(())
    }

    pub fn push_input(&mut self, input: &str) -> Result<usize> {
        let tables = self.tables()?;
        tables.push(Table::from_iter([("input", multiline_string(input))]));
        Ok(tables.len() - 1)
    }

    /// Sets a user-supplied value, and confirms it if the file format allows.
    pub fn set_value(&mut self, index: usize, part: Part, text: &str) -> Result<()> {
        set_expected(self.table(index)?, part, text);
        self.confirm(index, part)
    }

    pub fn set_param(&mut self, index: usize, name: &str, text: &str) -> Result<()> {
        let params = self.table(index)?.entry("params").or_insert(value(InlineTable::new()));
        set_scalar(&mut params[name], text);
        if let Some(params) = params.as_inline_table_mut() {
            params.fmt();
        }
        Ok(())
    }

    /// Removes a value, and also a proposed example that is left empty. Never removes anything with
    /// a comment. Returns whether the value was removed.
    pub fn remove_value(&mut self, index: usize, part: Part) -> Result<bool> {
        let table = self.table(index)?;
        let key = format!("part{part}");
        if key_has_comment(table, &key) {
            return Ok(false);
        }
        table.remove(&key);
        if part == Part::Two {
            clear_flag(table, "part2_proposed");
        }
        let has_other_keys = ["part1", "part2", "params"].iter().any(|key| table.contains_key(key));
        let is_user_written = Proposed::read(table) != Proposed::Everything;
        if !has_other_keys && !is_user_written && !table_has_comment(table) {
            self.tables()?.remove(index);
        }
        Ok(true)
    }

    fn table(&mut self, index: usize) -> Result<&mut Table> {
        self.tables()?.get_mut(index).context("the example is no longer in the file")
    }

    fn tables(&mut self) -> Result<&mut ArrayOfTables> {
        let examples = self.document.entry("example").or_insert(ArrayOfTables::new().into());
        match examples.as_array_of_tables_mut() {
            Some(tables) => Ok(tables),
            None => bail!("{} does not use [[example]]", files::shown(&self.path)),
        }
    }
}

/// Marks every example as proposed.
pub fn render_examples_file(examples: &[KnownExample]) -> String {
    let mut tables = ArrayOfTables::new();
    for KnownExample { input, values } in examples {
        let mut table = Table::from_iter([("input", multiline_string(&normalise(input.clone())))]);
        for (part, text) in values {
            set_expected(&mut table, *part, text);
        }
        Proposed::Everything.write(&mut table);
        tables.push(table);
    }
    let mut document = DocumentMut::new();
    document["example"] = tables.into();
    document.to_string()
}

/// Returns the index of the existing example that the proposal's value belongs to, if any.
fn example_to_extend(examples: &[Example], proposal: &Proposal) -> Option<usize> {
    let index = match &proposal.input {
        Some(input) => examples.iter().position(|example| example.input() == *input)?,
        None => examples.iter().position(|example| example.expected(Part::One).is_some())?,
    };
    // Proposing part 1 marks the whole example as proposed, which must not happen to the user's own
    // value for part 2.
    let example = &examples[index];
    let adds_part1 = proposal.part == Part::One && example.expected(Part::One).is_none();
    let has_users_part2 = example.expected(Part::Two).is_some() && !example.is_proposed(Part::Two);
    if adds_part1 && has_users_part2 { None } else { Some(index) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::random_strings;

    fn edited(text: &str, edit: impl FnOnce(&mut Editor)) -> String {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("day.toml");
        std::fs::write(&path, text).unwrap();
        let mut editor = Editor::open(&path).unwrap();
        edit(&mut editor);
        editor.save().unwrap();
        std::fs::read_to_string(path).unwrap()
    }

    fn proposal(part: Part, input: Option<&str>, value: &str) -> Proposal {
        Proposal { part, input: input.map(str::to_owned), value: Some(value.to_owned()) }
    }

    #[test]
    fn a_proposal_goes_below_the_comments() {
        let text = edited("# mine\n", |file| {
            file.add(&proposal(Part::One, Some("a\n"), "007")).unwrap();
        });
        assert_eq!(
            text,
            "# mine\n\n[[example]]\ninput = '''\na\n'''\npart1 = \"007\"\nproposed = true\n"
        );
    }

    #[test]
    fn a_corrected_value_stays_and_part_two_joins_it() {
        let before = "[[example]]\r\ninput = 'a'\r\npart1 = 9 # fixed\r\n";
        let after = edited(before, |file| {
            assert_eq!(file.add(&proposal(Part::One, Some("a\n"), "1")).unwrap(), None);
            assert_eq!(file.add(&proposal(Part::Two, None, "2")).unwrap(), Some(0));
        });
        assert_eq!(after, format!("{before}part2 = 2\r\npart2_proposed = true\r\n"));
    }

    #[test]
    fn the_users_part_two_is_never_marked_proposed() {
        let before = "[[example]]\ninput = 'a'\npart2 = 3\n";
        let after = edited(before, |file| {
            file.add(&proposal(Part::One, Some("a\n"), "1")).unwrap();
        });
        assert!(after.starts_with(&format!("{before}\n[[example]]")), "{after}");
    }

    #[test]
    fn parts_are_confirmed_one_by_one_and_comments_survive() {
        let start = "[[example]]\ninput = 'a'\npart1 = 1\npart2 = 2\n";
        let first = edited(&format!("{start}proposed = true # hm\n"), |file| {
            file.confirm(0, Part::One).unwrap()
        });
        assert_eq!(first, format!("{start}proposed = false # hm\npart2_proposed = true\n"));
        let second = edited(&first, |file| file.confirm(0, Part::Two).unwrap());
        assert_eq!(second, format!("{start}proposed = false # hm\n"));
    }

    #[test]
    fn only_unedited_proposals_are_removed() {
        let kept = "[[example]]\ninput = 'a'\nproposed = true # mine\n[[example]]\ninput = 'b'\n";
        let text = format!("{kept}[[example]]\ninput = 'c'\nproposed = true\n");
        assert_eq!(edited(&text, |file| file.remove_proposals(|_| true).unwrap()), kept);
    }

    #[test]
    fn any_input_round_trips() {
        for input in random_strings(&["'", "\"", "\\", "\n", " ", "#", "\t", "\x01"], 8) {
            let written: toml_edit::Value = multiline_string(&input).to_string().parse().unwrap();
            assert_eq!(written.as_str(), Some(input.as_str()));
        }
    }
}

//! Edits an examples file around what the user wrote in it: values and comments stay as they are.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::normalise;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::file::{self, Example};
use crate::base::files;
use crate::base::text::with_line_ends_of;

const LEAST_TIME_STEP: Duration = Duration::from_micros(1);

/// A guess at one part's example.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub part: Part,
    /// Normalised. `None` where part 2 uses the example of part 1 again.
    pub input: Option<String>,
    pub value: Option<String>,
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
        // Comments with no example after them would otherwise end up below the first one.
        if document.is_empty() {
            let comments = document.trailing().as_str().unwrap_or_default().trim().to_owned();
            document.set_trailing("");
            document.decor_mut().set_prefix(if comments.is_empty() {
                comments
            } else {
                comments + "\n\n"
            });
        }
        Ok(Self { path: path.to_owned(), original, document })
    }

    pub fn examples(&self) -> Result<Vec<Example>> {
        file::parse(&self.path, &self.document.to_string())
    }

    /// Writes the file, and keeps its day from becoming "the day last edited" by that.
    pub fn save(&self) -> Result<()> {
        let text = with_line_ends_of(&self.original, self.document.to_string());
        if text == self.original {
            return Ok(());
        }
        ensure!(
            files::read_text(&self.path)?.unwrap_or_default() == self.original,
            "{} has changed in the meantime, and was left as it is",
            files::shown(&self.path)
        );
        let own_files = [
            self.path.clone(),
            self.path.with_extension("rs"),
            self.path.with_extension("").join("mod.rs"),
        ];
        match own_files.iter().find_map(|path| files::modified(path)) {
            // Editors notice a change by its time, so the time must still differ.
            Some(last_edit) => files::write_dated(&self.path, text, last_edit + LEAST_TIME_STEP),
            None => files::write(&self.path, text),
        }
    }

    /// Adds what the file lacks of `proposal`, and gives the index of the example if it did.
    pub fn add(&mut self, proposal: &Proposal) -> Result<Option<usize>> {
        let examples = self.examples()?;
        let host = match &proposal.input {
            Some(input) => examples.iter().position(|example| example.input() == *input),
            None => examples.iter().position(|example| example.expected(Part::One).is_some()),
        };
        // `proposed` would put a second value that is the user's own in doubt too.
        let would_demote = |&index: &usize| {
            let example = &examples[index];
            let has_own_second =
                example.expected(Part::Two).is_some() && !example.is_proposed(Part::Two);
            proposal.part == Part::One && example.expected(Part::One).is_none() && has_own_second
        };
        let host = host.filter(|index| !would_demote(index));
        let tables = self.tables()?;
        let index = match (host, &proposal.input) {
            (Some(index), _) if examples[index].expected(proposal.part).is_some() => {
                return Ok(None);
            }
            (Some(_), _) if proposal.value.is_none() => return Ok(None),
            (Some(index), _) => index,
            (None, None) => return Ok(None),
            (None, Some(input)) => {
                tables.push(Table::from_iter([("input", block_of(input))]));
                examples.len()
            }
        };
        let table = tables.get_mut(index).context("the example is gone")?;
        if let Some(text) = &proposal.value {
            let number = text.parse::<i64>().ok().filter(|number| number.to_string() == *text);
            table[&format!("part{}", proposal.part)] = number.map_or_else(|| value(text), value);
        }
        if host.is_none() || proposal.part == Part::One {
            table["proposed"] = value(true);
        } else if !examples[index].is_proposed(Part::Two) {
            table["part2_proposed"] = value(true);
        }
        Ok(Some(index))
    }

    /// Removes the proposals that `is_stock` recognises and that bear no other sign of the user.
    pub fn withdraw(&mut self, is_stock: impl Fn(&Example) -> bool) -> Result<()> {
        let mut examples = self.examples()?.into_iter();
        self.tables()?.retain(|table| {
            examples.next().is_none_or(|example| {
                let untouched = example.params().is_empty() && !has_comment(table);
                !(example.is_proposed(Part::One) && untouched && is_stock(&example))
            })
        });
        Ok(())
    }

    /// Confirms a value that has passed, in each example that is still as it was when it ran.
    pub fn confirm_as_run(&mut self, ran: &Example, part: Part) -> Result<()> {
        for (index, example) in self.examples()?.iter().enumerate() {
            let is_same = example.input() == ran.input()
                && example.params() == ran.params()
                && example.expected(part) == ran.expected(part);
            if is_same {
                self.confirm(index, part)?;
            }
        }
        Ok(())
    }

    /// Marks one value as right. A right part 1 says nothing of part 2, which stays proposed.
    pub fn confirm(&mut self, index: usize, part: Part) -> Result<()> {
        let Some(table) = self.tables()?.get_mut(index) else { return Ok(()) };
        let was_proposed = table.get("proposed").and_then(Item::as_bool) == Some(true);
        match part {
            Part::One if was_proposed && table.contains_key("part2") => {
                clear_flag(table, "proposed");
                table["part2_proposed"] = value(true);
            }
            Part::One => clear_flag(table, "proposed"),
            Part::Two if was_proposed && table.contains_key("part1") => {}
            Part::Two => {
                ["proposed", "part2_proposed"].iter().for_each(|flag| clear_flag(table, flag))
            }
        }
        Ok(())
    }

    fn tables(&mut self) -> Result<&mut ArrayOfTables> {
        let examples = self.document.entry("example").or_insert(ArrayOfTables::new().into());
        let complaint = || format!("{} does not use [[example]]", files::shown(&self.path));
        examples.as_array_of_tables_mut().with_context(complaint)
    }
}

/// Removes a flag, or sets it to false where a comment hangs on it.
fn clear_flag(table: &mut Table, flag: &str) {
    if !entry_has_comment(table, flag) {
        table.remove(flag);
    } else if let Some(truth) = table[flag].as_value_mut() {
        let decor = truth.decor().clone();
        *truth = false.into();
        *truth.decor_mut() = decor;
    }
}

fn is_comment(decor: &toml_edit::Decor) -> bool {
    let mut around = [decor.prefix(), decor.suffix()].into_iter().flatten();
    around.any(|text| text.as_str().is_some_and(|text| text.contains('#')))
}

fn entry_has_comment(table: &Table, name: &str) -> bool {
    table.get_key_value(name).is_some_and(|(key, item)| {
        is_comment(key.leaf_decor())
            || item.as_value().is_some_and(|value| is_comment(value.decor()))
    })
}

fn has_comment(table: &Table) -> bool {
    is_comment(table.decor()) || table.iter().any(|(name, _)| entry_has_comment(table, name))
}

/// The input between `'''` lines, where it reads as it does on the page, if TOML allows that.
fn block_of(input: &str) -> Value {
    let literal = format!("'''\n{input}'''").parse::<Value>().ok();
    literal.filter(|literal| literal.as_str() == Some(input)).unwrap_or_else(|| input.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::jumbles;

    fn edited(text: &str, edit: impl FnOnce(&mut Editor)) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("day.toml");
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
        let text =
            edited("# mine\n", |file| drop(file.add(&proposal(Part::One, Some("a\n"), "007"))));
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
    fn the_users_own_second_value_is_not_put_in_doubt() {
        let before = "[[example]]\ninput = 'a'\npart2 = 3\n";
        let after = edited(before, |file| drop(file.add(&proposal(Part::One, Some("a\n"), "1"))));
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
    fn only_untouched_proposals_are_withdrawn() {
        let kept = "[[example]]\ninput = 'a'\nproposed = true # mine\n[[example]]\ninput = 'b'\n";
        let text = format!("{kept}[[example]]\ninput = 'c'\nproposed = true\n");
        assert_eq!(edited(&text, |file| file.withdraw(|_| true).unwrap()), kept);
    }

    #[test]
    fn any_input_is_written_as_it_is() {
        for input in jumbles(&["'", "\"", "\\", "\n", " ", "#", "\t", "\x01"], 8) {
            let written: Value = block_of(&input).to_string().parse().unwrap();
            assert_eq!(written.as_str(), Some(input.as_str()));
        }
    }
}

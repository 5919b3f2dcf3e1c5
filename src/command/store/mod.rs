//! What is kept under `inputs/`. Every write is atomic, and nothing here makes a request.

mod answers;
mod inputs;
mod progress;
pub mod times;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::files;
use crate::puzzle::{Date, PuzzleId};
use crate::settings::Account;
use crate::site::page::Page;

pub use answers::{AnswerBook, Knowledge, OpenBook, PartKnowledge, Response};
pub use inputs::{INPUT_LIMIT, NoInput, PuzzleInput, Source};
pub use progress::{DayProgress, YearProgress};

/// This file lies in `inputs/` itself, so that it holds whatever the project's `.gitignore` says.
pub const GITIGNORE: &str = include_str!("../../../templates/inputs.gitignore");

/// One account's view of `inputs/`.
#[derive(Clone)]
pub struct Store {
    dir: PathBuf,
    pub account: Account,
}

impl Store {
    pub fn new(root: &Path, account: Account) -> Self {
        Self { dir: root.join("inputs"), account }
    }

    /// The stores of all accounts that have an input for `id`, the default one first.
    pub fn accounts_with(&self, id: &PuzzleId) -> Vec<Self> {
        let mut accounts = vec![Account::default()];
        let prefix = format!("{}.", id.stem());
        for (file, _) in files::list(&self.dir_of(id)) {
            if let Some(rest) = file.strip_prefix(&prefix)
                && let Some(name) = rest.strip_suffix(".txt")
                && let Ok(account) = name.parse()
            {
                accounts.push(account);
            }
        }
        let mut stores = Vec::new();
        for account in accounts {
            let store = Self { dir: self.dir.clone(), account };
            if is_taken(&store.input_path(id)) {
                stores.push(store);
            }
        }
        stores
    }

    /// The years that anything is stored for.
    pub fn years(&self) -> Vec<u16> {
        let entries = files::list(&self.dir);
        entries.iter().filter_map(|(name, _)| name.parse::<u16>().ok()).collect()
    }

    pub fn input_path(&self, id: &PuzzleId) -> PathBuf {
        self.path(id, "txt")
    }

    /// All accounts share a day's book, because its entries are keyed by input.
    pub fn answers(&self, id: &PuzzleId) -> AnswerBook {
        AnswerBook::at(self.dir_of(id).join(format!("{}.answers.toml", id.stem())))
    }

    /// Where the answers to an input are kept. None are kept for an input that the user hands in.
    pub fn answers_to(&self, id: &PuzzleId, source: Source) -> Option<AnswerBook> {
        match source {
            Source::Cache | Source::Download => Some(self.answers(id)),
            Source::Sample => {
                let sample = self.dir.with_file_name(id.sample_path());
                Some(AnswerBook::at(sample.with_extension("answers.toml")))
            }
            Source::File | Source::Stdin | Source::Example => None,
        }
    }

    pub fn known(&self, id: &PuzzleId, input: &PuzzleInput) -> Result<Knowledge> {
        match self.answers_to(id, input.source) {
            Some(book) if book.exists() => book.about(&input.key()),
            _ => Ok(Knowledge::default()),
        }
    }

    fn dir_of(&self, id: &PuzzleId) -> PathBuf {
        match id.year() {
            Some(year) => self.dir.join(year.to_string()),
            None => self.dir.join(id.group()),
        }
    }

    fn path(&self, id: &PuzzleId, extension: &str) -> PathBuf {
        self.dir_of(id).join(format!("{}.{extension}", self.account.file_stem(&id.stem())))
    }

    /// Gets ready to write something private at `path`, and keeps other processes from doing so.
    pub fn claim(&self, path: &Path) -> Result<File> {
        files::write_new(&self.dir.join(".gitignore"), GITIGNORE)?;
        lock_beside(path)
    }

    pub fn page_path(&self, date: Date) -> PathBuf {
        self.path(&date.into(), "html")
    }

    pub fn cached_page(&self, date: Date) -> Result<Option<Page>> {
        read(&self.page_path(date))
    }

    /// Keeps a reply that could not be understood, for the user to read, and gives its path.
    pub fn keep_reply(&self, date: Date, html: &str) -> Result<PathBuf> {
        let path = self.path(&date.into(), "reply.html");
        let _lock = self.claim(&path)?;
        files::write(&path, html)?;
        Ok(path)
    }

    pub fn calendar_path(&self, year: u16) -> PathBuf {
        self.dir.join(year.to_string()).join(self.account.file_stem("calendar") + ".html")
    }

    /// The stars of each day, on the calendar that `status --refresh` last fetched.
    pub fn calendar_stars(&self, year: u16) -> Result<BTreeMap<u8, u8>> {
        match read(&self.calendar_path(year))? {
            Some(page) => Ok(page.stars),
            None => Ok(BTreeMap::new()),
        }
    }
}

/// A broken link counts, so that reading it can say what is wrong.
fn is_taken(path: &Path) -> bool {
    path.exists() || files::ensure_no_broken_link(path).is_err()
}

/// The file itself cannot be locked, because writing replaces it.
pub fn lock_beside(path: &Path) -> Result<File> {
    let name = path.file_name().unwrap_or_default().display();
    files::lock(&path.with_file_name(format!(".{name}.lock")))
}

fn read(path: &Path) -> Result<Option<Page>> {
    Ok(files::read_text(path)?.as_deref().map(Page::parse))
}

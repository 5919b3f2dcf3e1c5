//! Reads and writes the inputs, answers and pages under `inputs/`. Writes are atomic.

mod answers;
mod inputs;
mod progress;
pub mod times;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::base::files::{self, shown};
use crate::base::text::PlaceholderFile;
use crate::puzzle::{Date, PuzzleId};
use crate::settings::Account;
use crate::site::page::Page;

pub use answers::{AnswersFile, GuessVerdict, LockedAnswers, StoredAnswers, StoredPartAnswers};
pub use inputs::{INPUT_LIMIT, NoInput, PuzzleInput, Source};
pub use progress::{DayProgress, YearProgress};

/// The text of `inputs/.gitignore`, which applies whatever the project's own `.gitignore` says.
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

    /// Returns a store for each account that has an input for `id`, the default account first.
    pub fn accounts_with(&self, id: &PuzzleId) -> Vec<Self> {
        let mut accounts = vec![Account::default()];
        let prefix = format!("{}.", id.stem());
        for (file, _) in files::list(&self.year_dir(id)) {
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
            if exists_or_is_broken_link(&store.input_path(id)) {
                stores.push(store);
            }
        }
        stores
    }

    pub fn years(&self) -> Vec<u16> {
        let entries = files::list(&self.dir);
        entries.iter().filter_map(|(name, _)| name.parse::<u16>().ok()).collect()
    }

    pub fn input_path(&self, id: &PuzzleId) -> PathBuf {
        self.path(id, "txt")
    }

    pub fn cached(&self, id: &PuzzleId) -> Result<Option<PuzzleInput>> {
        let path = self.input_path(id);
        // Report a broken symlink. Treating it as a missing input would silently run the sample.
        files::ensure_no_broken_link(&path)?;
        let Some(bytes) = files::read_bytes(&path, INPUT_LIMIT)? else { return Ok(None) };
        match PuzzleInput::new(&bytes, Source::Cache, shown(&path)) {
            Ok(input) => Ok(Some(input)),
            // The file is encrypted or a pointer (e.g. Git LFS), so a download must not replace it.
            Err(error) if error.is::<PlaceholderFile>() => Err(error),
            Err(error) if id.date().is_some() => {
                let flags = id.flags() + &self.account.flag();
                bail!("{error:#}. Run `tinsel fetch {flags} --refresh` to download it again")
            }
            Err(error) => Err(error),
        }
    }

    pub fn times(&self, id: &PuzzleId) -> times::TimesFile {
        times::TimesFile::new(self.dir.join("times"), id)
    }

    /// All accounts share a day's answers file, because it is keyed by input.
    pub fn answers(&self, id: &PuzzleId) -> AnswersFile {
        AnswersFile::new(self.year_dir(id).join(format!("{}.answers.toml", id.stem())))
    }

    /// Returns the answers file for an input from `source`. User-supplied inputs have none.
    pub fn answers_file_for(&self, id: &PuzzleId, source: Source) -> Option<AnswersFile> {
        match source {
            Source::Cache | Source::Download => Some(self.answers(id)),
            Source::Sample => {
                let sample = self.dir.with_file_name(id.sample_path());
                Some(AnswersFile::new(sample.with_extension("answers.toml")))
            }
            Source::File | Source::Stdin | Source::Example => None,
        }
    }

    pub fn known(&self, id: &PuzzleId, input: &PuzzleInput) -> Result<StoredAnswers> {
        match self.answers_file_for(id, input.source) {
            // Don't hash a large input for nothing.
            Some(file) if file.exists() => file.for_input(&input.key()),
            _ => Ok(StoredAnswers::default()),
        }
    }

    fn year_dir(&self, id: &PuzzleId) -> PathBuf {
        match id.year() {
            Some(year) => self.dir.join(year.to_string()),
            None => self.dir.join(id.group()),
        }
    }

    fn path(&self, id: &PuzzleId, extension: &str) -> PathBuf {
        self.year_dir(id).join(format!("{}.{extension}", self.account.file_stem(&id.stem())))
    }

    /// Locks `path` for writing, after making sure that `inputs/.gitignore` exists.
    pub fn lock_for_writing(&self, path: &Path) -> Result<File> {
        files::write_new(&self.dir.join(".gitignore"), GITIGNORE)?;
        lock_sibling(path)
    }

    pub fn page_path(&self, date: Date) -> PathBuf {
        self.path(&date.into(), "html")
    }

    pub fn cached_page(&self, date: Date) -> Result<Option<Page>> {
        read_page(&self.page_path(date))
    }

    /// Saves an unrecognised reply for the user to read, and returns its path.
    pub fn save_reply(&self, date: Date, html: &str) -> Result<PathBuf> {
        let path = self.path(&date.into(), "reply.html");
        let _lock = self.lock_for_writing(&path)?;
        files::write(&path, html)?;
        Ok(path)
    }

    pub fn calendar_path(&self, year: u16) -> PathBuf {
        self.dir.join(year.to_string()).join(self.account.file_stem("calendar") + ".html")
    }

    /// Returns each day's stars from the calendar that `status --refresh` last fetched.
    pub fn calendar_stars(&self, year: u16) -> Result<BTreeMap<u8, u8>> {
        Ok(read_page(&self.calendar_path(year))?.map(|page| page.stars).unwrap_or_default())
    }
}

/// A broken symlink counts as existing, so that reading it reports the problem.
fn exists_or_is_broken_link(path: &Path) -> bool {
    path.exists() || files::ensure_no_broken_link(path).is_err()
}

/// Locks `.NAME.lock` next to `path`. An atomic write replaces `path`, so it cannot hold the lock.
pub fn lock_sibling(path: &Path) -> Result<File> {
    let name = path.file_name().unwrap_or_default().display();
    files::lock(&path.with_file_name(format!(".{name}.lock")))
}

fn read_page(path: &Path) -> Result<Option<Page>> {
    Ok(files::read_text(path)?.as_deref().map(Page::parse))
}

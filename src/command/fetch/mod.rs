//! Brings inputs, pages and boards from the site into the store, and asks for each only once.

pub mod boards;
mod pages;

use anyhow::{Context, Result};

use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::clock::Clock;
use crate::site::Site;
use crate::store::{PuzzleInput, Source, Store};

#[derive(Clone, Copy)]
pub struct Fetcher<'a> {
    pub site: &'a Site,
    pub store: &'a Store,
    pub calendar: Calendar,
    pub clock: Clock,
}

/// An input as the site sent it, and as a day sees it.
struct Download {
    bytes: Vec<u8>,
    input: PuzzleInput,
}

impl Fetcher<'_> {
    /// Fails for a day that does not exist or is locked, without a request.
    pub fn ensure_open(self, date: Date) -> Result<()> {
        self.calendar.ensure_open(date, self.clock.now())
    }

    /// Fails unless the day is open and there is a token to ask for it with.
    pub fn ensure_within_reach(self, date: Date) -> Result<()> {
        self.ensure_open(date)?;
        self.site.required_credentials()?;
        Ok(())
    }

    /// The cached input, else the site's.
    pub fn input(self, date: Date) -> Result<PuzzleInput> {
        if let Some(input) = self.store.cached(&date.into())? {
            return Ok(input);
        }
        self.ensure_within_reach(date)?;
        let _lock = self.store.claim(&self.store.input_path(&date.into()))?;
        // Of several processes that ask at once, one makes the request and the rest read its file.
        match self.store.cached(&date.into())? {
            Some(input) => Ok(input),
            None => self.download_and_store(date),
        }
    }

    /// The site's input, which replaces the cached one.
    pub fn fresh_input(self, date: Date) -> Result<PuzzleInput> {
        self.ensure_within_reach(date)?;
        let _lock = self.store.claim(&self.store.input_path(&date.into()))?;
        self.download_and_store(date)
    }

    /// If the site gives the token's account another input than `input`, a sentence that says so.
    pub fn account_mismatch(self, date: Date, input: &PuzzleInput) -> Result<Option<String>> {
        if input.source == Source::Download || self.download(date)?.input.text == input.text {
            return Ok(None);
        }
        Ok(Some(format!(
            "the token from {} gets another input than {}. If it is another account's token, \
             use it with --account NAME; if the file is wrong, `tinsel fetch --refresh` replaces it",
            self.site.required_credentials()?.source,
            input.place
        )))
    }

    fn download_and_store(self, date: Date) -> Result<PuzzleInput> {
        let path = self.store.input_path(&date.into());
        files::ensure_writable(&path)?;
        let Download { bytes, input } = self.download(date)?;
        files::write(&path, bytes)?;
        Ok(PuzzleInput { place: shown(&path), ..input })
    }

    fn download(self, date: Date) -> Result<Download> {
        let bytes = self.site.input(date).context(format!("cannot fetch the input of {date}"))?;
        let place = "the site's reply".to_owned();
        let input = PuzzleInput::new(&bytes, Source::Download, place)?;
        Ok(Download { bytes, input })
    }
}

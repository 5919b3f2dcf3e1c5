//! Brings inputs, pages and boards from the site into the store, and asks for each only once.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::base::files::shown;
use crate::base::versioned::FORMAT_VERSION;
use crate::base::{files, versioned};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::clock::Clock;
use crate::settings::cache_dir;
use crate::site::Site;
use crate::site::board::{Board, BoardLink};
use crate::site::page::Page;
use crate::store::{Knowledge, OpenBook, PuzzleInput, Source, Store, lock_beside};

const FRESH_SECONDS: i64 = 900;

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

    /// The cached page, else the site's.
    pub fn page(self, date: Date) -> Result<Page> {
        match self.store.cached_page(date)? {
            Some(page) if !self.is_outdated(&page) => Ok(page),
            _ => self.fresh_page(date),
        }
    }

    /// A page that was fetched with no token gives way as soon as there is a token.
    fn is_outdated(self, page: &Page) -> bool {
        page.articles.is_empty()
            || (page.is_logged_out && matches!(self.site.credentials(), Ok(Some(_))))
    }

    pub fn fresh_page(self, date: Date) -> Result<Page> {
        self.replace_page(date, |_| Ok(()))
    }

    /// Fetches the page, and stores the accepted answers that it shows as those to `input`.
    pub fn learn_answers(self, date: Date, input: &PuzzleInput) -> Result<Page> {
        let (book, key) = (self.store.answers(&date.into()), input.key());
        self.learn_answers_into(&book.open(&key)?, date, input)
    }

    /// As [`Self::learn_answers`], for a caller that has the book open already.
    pub fn learn_answers_into(
        self,
        book: &OpenBook,
        date: Date,
        input: &PuzzleInput,
    ) -> Result<Page> {
        let known = book.read()?;
        let page =
            self.replace_page(date, |page| self.ensure_same_account(page, &known, date, input))?;
        book.update(|known| known.learn_from(&page))?;
        Ok(page)
    }

    /// A page that contradicts what is known may be another account's. The input tells.
    fn ensure_same_account(
        self,
        page: &Page,
        known: &Knowledge,
        date: Date,
        input: &PuzzleInput,
    ) -> Result<()> {
        let Some(contradiction) = known.contradiction_with(page) else { return Ok(()) };
        let doubt = format!("{date}: {contradiction}. Nothing was stored");
        if let Some(mismatch) = self.account_mismatch(date, input).context(doubt.clone())? {
            bail!("{doubt}: {mismatch}");
        }
        Ok(())
    }

    /// Fetches the page, and caches it unless `approve` fails.
    fn replace_page(self, date: Date, approve: impl FnOnce(&Page) -> Result<()>) -> Result<Page> {
        self.ensure_open(date)?;
        // Without a token, the new page would lack the part 2 and the answers that the old one has.
        if let Ok(Some(Page { user: Some(_), .. })) = self.store.cached_page(date) {
            self.site.required_credentials()?;
        }
        let path = self.store.page_path(date);
        let _lock = self.store.claim(&path)?;
        let html = self.site.page(date).context(format!("cannot fetch the page of {date}"))?;
        let page = Page::parse(&html);
        approve(&page)?;
        files::write(&path, html)?;
        Ok(page)
    }

    pub fn refresh_calendar(self, year: u16) -> Result<()> {
        let path = self.store.calendar_path(year);
        let _lock = self.store.claim(&path)?;
        let html = self.site.calendar_page(year);
        files::write(&path, html.context(format!("cannot fetch the calendar of {year}"))?)
    }

    pub fn board(self, year: u16, link: &BoardLink) -> Result<FetchedBoard> {
        let path = cache_dir()?.join("boards").join(format!("{year}-{}.toml", link.id));
        let _lock = lock_beside(&path)?;
        let now = self.clock.now().timestamp();
        if let Some(text) = files::read_text(&path)? {
            let cached: CachedBoard = versioned::parse(&path, &text)?;
            let age = now.saturating_sub(cached.fetched_at);
            // The age is negative after the clock was set back.
            if (-FRESH_SECONDS..FRESH_SECONDS).contains(&age) {
                let board = Board::parse(&cached.json)?;
                return Ok(FetchedBoard { board, age_seconds: age.max(0) });
            }
        }
        let json =
            self.site.board(year, link).context(format!("cannot fetch board {}", link.id))?;
        let board = Board::parse(&json)?;
        let cached = CachedBoard { version: FORMAT_VERSION, fetched_at: now, json };
        files::write_private(&path, &toml_edit::ser::to_string(&cached)?)?;
        Ok(FetchedBoard { board, age_seconds: 0 })
    }
}

#[derive(Deserialize, Serialize)]
struct CachedBoard {
    version: i64,
    /// The time of the request, in Unix seconds.
    fetched_at: i64,
    json: String,
}

/// The board that was shown last. Its key is a secret, and is never stored.
#[derive(Deserialize, Serialize)]
struct Last {
    version: i64,
    id: u64,
}

pub struct FetchedBoard {
    pub board: Board,
    pub age_seconds: i64,
}

pub fn last() -> Result<Option<BoardLink>> {
    let path = path_of_last()?;
    let Some(text) = files::read_text(&path)? else { return Ok(None) };
    let Last { id, .. } = versioned::parse(&path, &text)?;
    Ok(Some(BoardLink { id, year: None, key: None }))
}

/// If this fails, the id only has to be typed again.
pub fn remember(link: &BoardLink) {
    let last = Last { version: FORMAT_VERSION, id: link.id };
    if let (Ok(path), Ok(text)) = (path_of_last(), toml_edit::ser::to_string(&last)) {
        let _ = files::write(&path, text);
    }
}

fn path_of_last() -> Result<PathBuf> {
    Ok(cache_dir()?.join("last-board.toml"))
}

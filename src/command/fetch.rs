//! Downloads inputs, pages and leaderboards, and caches them to avoid repeated requests.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::base::files::{self, shown};
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::puzzle::Date;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::clock::Clock;
use crate::settings::cache_dir;
use crate::site::Site;
use crate::site::board::{Board, BoardLink};
use crate::site::page::Page;
use crate::store::{LockedAnswers, PuzzleInput, Source, Store, StoredAnswers, lock_sibling};

const BOARD_CACHE_SECONDS: i64 = 900;

#[derive(Clone, Copy)]
pub struct Fetcher<'a> {
    pub site: &'a Site,
    pub store: &'a Store,
    pub calendar: Calendar,
    pub clock: Clock,
}

struct Download {
    bytes: Vec<u8>,
    input: PuzzleInput,
}

impl Fetcher<'_> {
    /// Fails if the day does not exist or is locked. Makes no request.
    pub fn ensure_open(self, date: Date) -> Result<()> {
        self.calendar.ensure_open(date, self.clock.now())
    }

    pub fn ensure_fetchable(self, date: Date) -> Result<()> {
        self.ensure_open(date)?;
        self.site.required_credentials()?;
        Ok(())
    }

    pub fn input(self, date: Date) -> Result<PuzzleInput> {
        if let Some(input) = self.store.cached(&date.into())? {
            return Ok(input);
        }
        self.ensure_fetchable(date)?;
        let _lock = self.store.lock_for_writing(&self.store.input_path(&date.into()))?;
        // Another process may have downloaded the input while we waited for the lock.
        match self.store.cached(&date.into())? {
            Some(input) => Ok(input),
            None => self.download_and_store(date),
        }
    }

    pub fn refresh_input(self, date: Date) -> Result<PuzzleInput> {
        self.ensure_fetchable(date)?;
        let _lock = self.store.lock_for_writing(&self.store.input_path(&date.into()))?;
        self.download_and_store(date)
    }

    /// Returns an explanation if the token's account has a different input from `input`.
    pub fn account_mismatch(self, date: Date, input: &PuzzleInput) -> Result<Option<String>> {
        if input.source == Source::Download || self.download(date)?.input.text == input.text {
            return Ok(None);
        }
        Ok(Some(format!(
            "the token from {} gets an input that differs from {}. If the token is another \
             account's, use it with --account NAME; if the file is wrong, replace it with \
             `tinsel fetch --refresh`",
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

    pub fn page(self, date: Date) -> Result<Page> {
        match self.store.cached_page(date)? {
            Some(page) if !self.is_outdated(&page) => Ok(page),
            _ => self.refresh_page(date),
        }
    }

    /// A page that was fetched without a token is outdated once a token is set.
    fn is_outdated(self, page: &Page) -> bool {
        page.articles.is_empty()
            || (page.is_logged_out && matches!(self.site.credentials(), Ok(Some(_))))
    }

    pub fn refresh_page(self, date: Date) -> Result<Page> {
        self.replace_page(date, |_| Ok(()))
    }

    /// Fetches the page, and stores its answers as the accepted answers for `input`.
    pub fn learn_answers(self, date: Date, input: &PuzzleInput) -> Result<Page> {
        let (answers, key) = (self.store.answers(&date.into()), input.key());
        self.learn_answers_into(&answers.open(&key)?, date, input)
    }

    /// Like [`Self::learn_answers`], for a caller that has already locked the answers file.
    pub fn learn_answers_into(
        self,
        answers: &LockedAnswers,
        date: Date,
        input: &PuzzleInput,
    ) -> Result<Page> {
        let known = answers.read()?;
        let page =
            self.replace_page(date, |page| self.ensure_same_account(page, &known, date, input))?;
        answers.update(|known| known.accept_from_page(&page))?;
        Ok(page)
    }

    /// Fails if `page` conflicts with the stored answers and the token gets a different input.
    fn ensure_same_account(
        self,
        page: &Page,
        known: &StoredAnswers,
        date: Date,
        input: &PuzzleInput,
    ) -> Result<()> {
        let Some(conflict) = known.conflict_with(page) else { return Ok(()) };
        let message = format!("{date}: {conflict}. Nothing was stored");
        if let Some(mismatch) = self.account_mismatch(date, input).context(message.clone())? {
            bail!("{message}: {mismatch}");
        }
        Ok(())
    }

    /// Fetches the page, and caches it unless `validate` fails.
    fn replace_page(self, date: Date, validate: impl FnOnce(&Page) -> Result<()>) -> Result<Page> {
        self.ensure_open(date)?;
        // A page fetched while logged in has part 2 and answers, which a logged-out one would lose.
        let old_user = self.store.cached_page(date).ok().flatten().and_then(|page| page.user);
        if old_user.is_some() {
            self.site.required_credentials()?;
        }
        let path = self.store.page_path(date);
        let _lock = self.store.lock_for_writing(&path)?;
        let html = self.site.page(date).context(format!("cannot fetch the page of {date}"))?;
        let page = Page::parse(&html);
        // Users can change their name, so only a different input proves a different account.
        if let (Some(old), Some(new)) = (&old_user, &page.user)
            && old != new
            && let Some(input) = self.store.cached(&date.into())?
            && let Some(mismatch) = self.account_mismatch(date, &input)?
        {
            bail!("{date} was fetched as {old}, not {new}. Nothing was stored: {mismatch}");
        }
        validate(&page)?;
        files::write(&path, html)?;
        Ok(page)
    }

    pub fn refresh_calendar(self, year: u16) -> Result<()> {
        let path = self.store.calendar_path(year);
        let _lock = self.store.lock_for_writing(&path)?;
        let html = self.site.calendar_page(year);
        files::write(&path, html.context(format!("cannot fetch the calendar of {year}"))?)
    }

    pub fn board(self, year: u16, link: &BoardLink) -> Result<FetchedBoard> {
        let path = cache_dir()?.join("boards").join(format!("{year}-{}.toml", link.id));
        let _lock = lock_sibling(&path)?;
        let now = self.clock.now().timestamp();
        if let Some(text) = files::read_text(&path)? {
            let cached: CachedBoard = versioned::parse(&path, &text)?;
            let age = now.saturating_sub(cached.fetched_at);
            // The age is negative if the system clock was set back.
            if (-BOARD_CACHE_SECONDS..BOARD_CACHE_SECONDS).contains(&age) {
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

/// The most recently shown leaderboard. Its key is secret, so it is never stored.
#[derive(Deserialize, Serialize)]
struct LastBoard {
    version: i64,
    id: u64,
}

pub struct FetchedBoard {
    pub board: Board,
    pub age_seconds: i64,
}

pub fn last_board() -> Result<Option<BoardLink>> {
    let path = last_board_path()?;
    let Some(text) = files::read_text(&path)? else { return Ok(None) };
    let LastBoard { id, .. } = versioned::parse(&path, &text)?;
    Ok(Some(BoardLink { id, year: None, key: None }))
}

/// Ignores errors, because the user can just retype the id.
pub fn save_last_board(link: &BoardLink) {
    let last = LastBoard { version: FORMAT_VERSION, id: link.id };
    if let (Ok(path), Ok(text)) = (last_board_path(), toml_edit::ser::to_string(&last)) {
        let _ = files::write(&path, text);
    }
}

fn last_board_path() -> Result<PathBuf> {
    Ok(cache_dir()?.join("last-board.toml"))
}

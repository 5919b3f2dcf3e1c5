//! Puzzle pages and calendars, and the accepted answers that a page shows.

use anyhow::{Context, Result, bail};

use super::Fetcher;
use crate::base::files;
use crate::puzzle::Date;
use crate::site::page::Page;
use crate::store::{Knowledge, OpenBook, PuzzleInput};

impl Fetcher<'_> {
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
}

//! Cached pages of the site.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::answers::OpenBook;
use super::{PuzzleInput, Store};
use crate::base::files;
use crate::puzzle::Date;
use crate::site::Site;
use crate::site::page::Page;

impl Store {
    pub fn cached_page(&self, date: Date) -> Result<Option<Page>> {
        read(&self.path(&date.into(), "html"))
    }

    /// The cached page, else the site's. One that was fetched with no token gives way to a token.
    pub fn page(&self, site: &Site, date: Date) -> Result<Page> {
        let has_token = || site.credentials().is_ok_and(|found| found.is_some());
        let is_outdated =
            |page: &Page| page.articles.is_empty() || (page.is_logged_out && has_token());
        let cached = self.cached_page(date)?.filter(|page| !is_outdated(page));
        cached.map_or_else(|| self.fresh_page(site, date), Ok)
    }

    pub fn fresh_page(&self, site: &Site, date: Date) -> Result<Page> {
        self.ensure_page_can_be_fetched(site, date)?;
        self.keep(&self.path(&date.into(), "html"), || request(site, date))
    }

    /// Fetches the page, and stores the accepted answers that it shows as those to `input`.
    pub fn learn_answers(&self, site: &Site, date: Date, input: &PuzzleInput) -> Result<Page> {
        let (book, key) = (self.answers(&date.into()), input.key());
        self.learn_into(&book.open(&key)?, site, date, input)
    }

    /// A page that contradicts the book may be another account's. Then neither it nor its answers
    /// are kept, unless the site confirms that `input` is that account's.
    pub(super) fn learn_into(
        &self,
        book: &OpenBook,
        site: &Site,
        date: Date,
        input: &PuzzleInput,
    ) -> Result<Page> {
        self.ensure_page_can_be_fetched(site, date)?;
        let known = book.read()?;
        let page = self.keep(&self.path(&date.into(), "html"), || {
            let html = request(site, date)?;
            if let Some(doubt) = known.contradiction_with(&Page::parse(&html)) {
                let doubt = format!("{date}: {doubt}. Nothing was stored");
                if !input.belongs_to_token(site, date).context(doubt.clone())? {
                    bail!("{doubt}: {}", input.mismatch(site)?);
                }
            }
            Ok(html)
        })?;
        book.update(|known| known.learn_from(&page))?;
        Ok(page)
    }

    fn ensure_page_can_be_fetched(&self, site: &Site, date: Date) -> Result<()> {
        site.ensure_open(date)?;
        // Without a token the new page would lack the part 2 and the answers that this one has.
        if self.cached_page(date).is_ok_and(|page| page.is_some_and(|page| page.user.is_some())) {
            site.required_credentials()?;
        }
        Ok(())
    }

    /// Keeps a reply that could not be understood, for the user to read.
    pub fn keep_reply(&self, date: Date, html: &str) -> Result<PathBuf> {
        let path = self.path(&date.into(), "reply.html");
        self.keep(&path, || Ok(html.to_owned()))?;
        Ok(path)
    }

    /// The stars of each day, on the calendar that `status --refresh` last fetched.
    pub fn calendar_stars(&self, year: u16) -> Result<BTreeMap<u8, u8>> {
        Ok(read(&self.calendar_path(year))?.map(|page| page.stars).unwrap_or_default())
    }

    pub fn refresh_calendar(&self, site: &Site, year: u16) -> Result<()> {
        let fetch = || {
            site.calendar_page(year).with_context(|| format!("cannot fetch the calendar of {year}"))
        };
        self.keep(&self.calendar_path(year), fetch).map(drop)
    }

    fn calendar_path(&self, year: u16) -> PathBuf {
        self.folder.join(year.to_string()).join(self.account.file_stem("calendar") + ".html")
    }

    fn keep(&self, path: &Path, fetch: impl FnOnce() -> Result<String>) -> Result<Page> {
        let _lock = self.claim(path)?;
        let html = fetch()?;
        files::write(path, &html)?;
        Ok(Page::parse(&html))
    }
}

fn request(site: &Site, date: Date) -> Result<String> {
    site.page(date).with_context(|| format!("cannot fetch the page of {date}"))
}

fn read(path: &Path) -> Result<Option<Page>> {
    Ok(files::read_text(path)?.map(|html| Page::parse(&html)))
}

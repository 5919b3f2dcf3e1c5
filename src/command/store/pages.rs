//! Cached pages of the site.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Store;
use crate::base::files;
use crate::puzzle::Date;
use crate::site::page::Page;

impl Store {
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
        self.folder.join(year.to_string()).join(self.account.file_stem("calendar") + ".html")
    }

    /// The stars of each day, on the calendar that `status --refresh` last fetched.
    pub fn calendar_stars(&self, year: u16) -> Result<BTreeMap<u8, u8>> {
        match read(&self.calendar_path(year))? {
            Some(page) => Ok(page.stars),
            None => Ok(BTreeMap::new()),
        }
    }
}

fn read(path: &Path) -> Result<Option<Page>> {
    Ok(files::read_text(path)?.as_deref().map(Page::parse))
}

//! Private boards, cached for the 15 minutes that the site asks for.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Fetcher;
use crate::base::files;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::settings::cache_folder;
use crate::site::board::{Board, BoardLink};
use crate::store::lock_beside;

const FRESH_SECONDS: i64 = 900;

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

impl Fetcher<'_> {
    pub fn board(self, year: u16, link: &BoardLink) -> Result<FetchedBoard> {
        let path = cache_folder()?.join("boards").join(format!("{year}-{}.toml", link.id));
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
    Ok(cache_folder()?.join("last-board.toml"))
}

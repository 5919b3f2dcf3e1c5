//! Private boards, cached for the 15 minutes that the site asks for.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::lock_beside;
use crate::base::files;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::settings::cache_folder;
use crate::site::Site;
use crate::site::board::{Board, BoardLink};

const FRESH_SECONDS: i64 = 900;

#[derive(Deserialize, Serialize)]
struct Cached {
    version: i64,
    /// In Unix seconds.
    fetched_at: i64,
    json: String,
}

/// A board, and its age in seconds.
pub fn board(site: &Site, year: u16, link: &BoardLink) -> Result<(Board, i64)> {
    let path = cache_folder()?.join("boards").join(format!("{year}-{}.toml", link.id));
    let _lock = lock_beside(&path)?;
    let now = site.clock.now().timestamp();
    if let Some(text) = files::read_text(&path)? {
        let cached: Cached = versioned::parse(&path, &text)?;
        let age = now.saturating_sub(cached.fetched_at);
        if (-FRESH_SECONDS..FRESH_SECONDS).contains(&age) {
            return Ok((Board::parse(&cached.json)?, age.max(0)));
        }
    }
    let json = site.board(year, link).with_context(|| format!("cannot fetch board {}", link.id))?;
    let board = Board::parse(&json)?;
    let cached = Cached { version: FORMAT_VERSION, fetched_at: now, json };
    files::write_private(&path, &toml_edit::ser::to_string(&cached)?)?;
    Ok((board, 0))
}

//! Reads with a size limit, so that no file or HTTP response can exhaust memory.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::shown;
use crate::base::text::decode;

pub const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
/// The size limit for every file except puzzle inputs.
pub const TEXT_LIMIT: u64 = 64 * MIB;

/// Reads all of `source`, failing if it exceeds `limit` bytes.
pub fn read_at_most(source: impl Read, expected_len: u64, limit: u64) -> Result<Vec<u8>> {
    if expected_len > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(expected_len as usize);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> anyhow::Error {
    if limit < GIB {
        anyhow!("it is larger than the limit of {} MiB", limit / MIB)
    } else {
        anyhow!("it is larger than the limit of {} GiB", limit / GIB)
    }
}

/// Returns `None` if the file does not exist.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    open_and_read(path, limit).with_context(|| format!("cannot read {}", shown(path)))
}

fn open_and_read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let file = match File::open(path) {
        Ok(file) => file,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(error.into()),
    };
    let bytes = read_at_most(&file, file.metadata()?.len(), limit)?;
    Ok(Some(bytes))
}

/// Reads and decodes a text file. Returns `None` if it does not exist.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = read_bytes(path, TEXT_LIMIT)? else { return Ok(None) };
    let text = decode(&bytes).with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(Some(text))
}

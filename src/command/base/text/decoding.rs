//! Decodes a file as UTF-8, or as UTF-16 if it starts with a byte-order mark.

use anyhow::{Result, bail};
use encoding_rs::UTF_8;

use super::{PlaceholderFile, line_number_after};

/// Strips the byte-order mark. Errors never quote the text, which may be a session token.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let line_of = |c: char| line_number_after(&text.as_bytes()[..text.find(c).unwrap_or(0)]);
    if let Some(placeholder) = PlaceholderFile::find_in(bytes) {
        return Err(placeholder.into());
    }
    if is_malformed {
        bail!("line {} is not valid {}; save it as UTF-8", line_of('\u{fffd}'), encoding.name());
    }
    if text.contains('\0') {
        bail!("line {} contains a NUL byte; save it as UTF-8 text", line_of('\0'));
    }
    Ok(text.into_owned())
}

/// Replaces malformed bytes, so that one accent in a comment does not hide a file's settings.
pub fn decode_lossy(bytes: &[u8]) -> Result<String> {
    match PlaceholderFile::find_in(bytes) {
        Some(placeholder) => Err(placeholder.into()),
        None => decode(UTF_8.decode(bytes).0.as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_text_is_rejected_with_its_line_number() {
        let error = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert!(error(b"ok\ncaf\xe9").starts_with("line 2 is not valid UTF-8"));
        assert!(error(b"ok\n\n\0").starts_with("line 3 contains a NUL"));
        assert!(error(b"\xff\xfea\0\n\0b").starts_with("line 2 is not valid UTF-16"));
        assert!(error(b"\xff\xfe\0\0a\0\0\0").ends_with("save it as UTF-8 text"));
    }
}

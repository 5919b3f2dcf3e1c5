//! Turns the bytes of a file into text, in whichever encoding an editor or a shell saved it.

use anyhow::{Result, anyhow, bail};

use super::{StandIn, line_after};

/// Decodes UTF-8 or UTF-16 and drops a byte-order mark. An error never quotes the text.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    if let Some(stand_in) = StandIn::find_in(&bytes) {
        return Err(stand_in.into());
    }
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => bail!("it is UTF-32; save it as UTF-8"),
        // Without a mark, UTF-16 shows in the zero half of its first character.
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => decode_utf16(&bytes, u16::from_be_bytes)?,
        _ => decode_utf8(bytes)?,
    };
    if let Some(at) = text.find('\0') {
        bail!("line {} holds a NUL byte, so this is not text", line_after(&text.as_bytes()[..at]));
    }
    let mark_length = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..mark_length);
    Ok(text)
}

/// As [`decode`], but takes a byte that is not UTF-8 for Latin-1. It is for settings, where one
/// accent in a comment must not hide the rest.
pub fn decode_leniently(bytes: Vec<u8>) -> Result<String> {
    // Text with a zero byte is UTF-16, or is no text at all.
    if bytes.contains(&0) {
        return decode(bytes);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for &byte in chunk.invalid() {
            text.push(char::from(byte));
        }
    }
    decode(text.into())
}

fn decode_utf8(bytes: Vec<u8>) -> Result<String> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            bail!("line {} is not valid UTF-8; save it as UTF-8", line_after(valid))
        }
    }
}

/// `unit_from` reads two bytes in the byte order of the file.
fn decode_utf16(bytes: &[u8], unit_from: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, surplus) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit_from)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(_) => return Err(invalid_utf16_after(&text)),
        }
    }
    if !surplus.is_empty() {
        return Err(invalid_utf16_after(&text));
    }
    Ok(text)
}

fn invalid_utf16_after(valid: &str) -> anyhow::Error {
    anyhow!("line {} is not valid UTF-16; save it as UTF-8", line_after(valid.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::jumbles;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for jumble in jumbles(&["a", "é", "🎄", "\r\n", " "], 6) {
            let text = format!("x{jumble}");
            for saved in [text.clone(), format!("\u{feff}{text}")] {
                let little_endian = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big_endian = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [little_endian, big_endian, saved.into_bytes()] {
                    assert_eq!(decode(bytes).unwrap(), text);
                }
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        let error = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().to_string();
        assert!(error(b"ok\ncaf\xe9").starts_with("line 2 is not valid UTF-8"));
        assert!(error(b"ok\n\n\0").starts_with("line 3 holds a NUL"));
        assert!(error(b"\xff\xfea\0\n\0b").starts_with("line 2 is not valid UTF-16"));
        assert!(error(b"\xff\xfe\0\0a\0\0\0").contains("UTF-32"));
    }
}

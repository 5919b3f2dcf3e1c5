//! Text as people save it, and as it may safely be shown.

mod stand_ins;

use std::ops::Range;

use anyhow::{Result, anyhow, bail};

pub use stand_ins::StandIn;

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
        _ => String::from_utf8(bytes).map_err(|error| {
            let line = line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            anyhow!("line {line} is not valid UTF-8; save it as UTF-8")
        })?,
    };
    if let Some(at) = text.find('\0') {
        bail!("line {} holds a NUL byte, so this is not text", line_after(&text.as_bytes()[..at]));
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

/// As [`decode`], but takes a byte that is not UTF-8 for Latin-1. It is for settings, where one
/// accent in a comment must not hide the rest.
pub fn decode_leniently(bytes: Vec<u8>) -> Result<String> {
    if bytes.contains(&0) {
        return decode(bytes);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    decode(text.into())
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, surplus) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let broken = |before: &str| {
        anyhow!("line {} is not valid UTF-16; save it as UTF-8", line_after(before.as_bytes()))
    };
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| broken(&text))?);
    }
    if surplus.is_empty() { Ok(text) } else { Err(broken(&text)) }
}

/// The number of the line on which the byte after `before` stands.
pub fn line_after(before: &[u8]) -> usize {
    before.iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// Replaces whatever could steer a terminal, and keeps newlines and tabs.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders || (c.is_control() && !matches!(c, '\n' | '\t'))
    };
    text.replace("\r\n", "\n").replace(steers, "\u{fffd}")
}

/// Printable text on one line, with its white space collapsed.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// `edited`, which has LF line ends, with those that `original` has.
pub fn with_line_ends_of(original: &str, edited: String) -> String {
    if original.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited }
}

/// The indices of the lines between two marker lines. `None` if neither marker is there.
///
/// Markers that are doubled, alone or out of order are an error, because any guess at the block
/// could take in the user's text.
pub fn find_block(lines: &[&str], [begin, end]: [&str; 2]) -> Result<Option<Range<usize>>> {
    match (find_marker(lines, begin)?, find_marker(lines, end)?) {
        (None, None) => Ok(None),
        (Some(first), Some(last)) if first < last => Ok(Some(first + 1..last)),
        (Some(first), Some(last)) => {
            bail!("`{end}` on line {} comes before `{begin}` on line {}", last + 1, first + 1)
        }
        (Some(first), None) => bail!("`{begin}` on line {} has no `{end}` after it", first + 1),
        (None, Some(last)) => bail!("`{end}` on line {} has no `{begin}` before it", last + 1),
    }
}

fn find_marker(lines: &[&str], marker: &str) -> Result<Option<usize>> {
    let mut found = None;
    for (index, line) in lines.iter().enumerate() {
        // A marker that is only mentioned in a sentence marks nothing.
        if line.trim_start_matches('\u{feff}').trim() != marker {
            continue;
        }
        if let Some(first) = found {
            bail!("`{marker}` is on lines {} and {}; remove one of them", first + 1, index + 1);
        }
        found = Some(index);
    }
    Ok(found)
}

/// Replaces what lies between two marker lines, and nothing else.
pub fn replace_block(text: &str, markers: [&str; 2], block: &str) -> Result<String> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let Some(Range { start, end }) = find_block(&lines, markers)? else {
        bail!("it needs the lines `{}` and `{}`", markers[0], markers[1]);
    };
    let block = with_line_ends_of(lines[start - 1], block.to_owned());
    Ok(lines[..start].concat() + &block + &lines[end..].concat())
}

/// "1 day" or "3 days".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A wait as people say it: "45s", "4m 59s", "3h 02m" or "12d 3h".
pub fn wait_in_words(seconds: i64) -> String {
    let (minutes, hours) = (seconds / 60, seconds / 3600);
    match (hours, minutes) {
        (0, 0) => format!("{seconds}s"),
        (0, _) => format!("{minutes}m {:02}s", seconds % 60),
        (..24, _) => format!("{hours}h {:02}m", minutes % 60),
        _ => format!("{}d {}h", hours / 24, hours % 24),
    }
}

/// Random strings of `pieces`, the same on every run, for property tests.
#[cfg(test)]
pub fn jumbles<'a>(pieces: &'a [&str], most: usize) -> impl Iterator<Item = String> + 'a {
    let mut rng = fastrand::Rng::with_seed(2015);
    (0..2000)
        .map(move |_| (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in jumbles(&["a", "é", "🎄", "\r\n", " "], 6).map(|text| format!("x{text}")) {
            for marked in [text.clone(), format!("\u{feff}{text}")] {
                let utf16 =
                    |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
                for bytes in
                    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into()]
                {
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

    #[test]
    fn nothing_printable_steers_a_terminal() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\n\tb"), "a�[2J��\n\tb");
    }

    #[test]
    fn a_block_takes_the_line_ends_of_its_marker() {
        let replaced = replace_block("a <\n<\r\nold\r\n>\nz", ["<", ">"], "new\n");
        assert_eq!(replaced.unwrap(), "a <\n<\r\nnew\r\n>\nz");
    }

    #[test]
    fn markers_that_leave_a_doubt_are_refused_with_their_lines() {
        let error = |text| replace_block(text, ["<", ">"], "").unwrap_err().to_string();
        assert_eq!(error("<\nmine\n<\n>\n"), "`<` is on lines 1 and 3; remove one of them");
        assert_eq!(error("<\n>\nmine\n>\n"), "`>` is on lines 2 and 4; remove one of them");
        assert_eq!(error(">\n<\n"), "`>` on line 1 comes before `<` on line 2");
        assert_eq!(error("<\n"), "`<` on line 1 has no `>` after it");
        assert_eq!(error("mine\n"), "it needs the lines `<` and `>`");
    }
}

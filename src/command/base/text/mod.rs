//! Decodes, sanitises and formats text.

mod blocks;
mod decoding;
mod placeholder;

pub use blocks::{find_block, replace_block};
pub use decoding::{decode, decode_lossy};
pub use placeholder::PlaceholderFile;

/// Returns the 1-based line number of the byte that follows `before`.
pub fn line_number_after(before: &[u8]) -> usize {
    before.iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// Replaces control characters and bidirectional overrides, but keeps newlines and tabs.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(is_terminal_control, "\u{fffd}")
}

fn is_terminal_control(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders_text || (c.is_control() && !matches!(c, '\n' | '\t'))
}

/// Like [`printable`], but also collapses all whitespace to single spaces.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Converts `edited` to CRLF if `original` uses CRLF.
pub fn with_line_ends_of(original: &str, edited: String) -> String {
    if original.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }
}

/// Formats a count with its noun, such as "1 day" or "3 days".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// Formats a duration as "45s", "4m 59s", "3h 02m" or "12d 3h".
pub fn format_wait(seconds: i64) -> String {
    let minutes = seconds / 60;
    let hours = minutes / 60;
    if minutes == 0 {
        format!("{seconds}s")
    } else if hours == 0 {
        format!("{minutes}m {:02}s", seconds % 60)
    } else if hours < 24 {
        format!("{hours}h {:02}m", minutes % 60)
    } else {
        format!("{}d {}h", hours / 24, hours % 24)
    }
}

/// Generates seeded random strings of up to `max_pieces` pieces, for property tests.
#[cfg(test)]
pub fn random_strings(pieces: &[&str], max_pieces: usize) -> impl Iterator<Item = String> {
    let mut rng = fastrand::Rng::with_seed(2015);
    let mut strings = Vec::new();
    for _ in 0..2000 {
        let mut string = String::new();
        for _ in 0..rng.usize(..=max_pieces) {
            string += pieces[rng.usize(..pieces.len())];
        }
        strings.push(string);
    }
    strings.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_replaces_terminal_controls() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\n\tb"), "a�[2J��\n\tb");
    }
}

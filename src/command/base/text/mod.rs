//! Text as people save it, and as it may safely be shown.

mod blocks;
mod decoding;
mod stand_ins;

pub use blocks::{find_block, replace_block};
pub use decoding::{decode, decode_lossy};
pub use stand_ins::StandIn;

/// The number of the line on which the byte after `before` stands.
pub fn line_after(before: &[u8]) -> usize {
    before.iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// Replaces whatever could steer a terminal, and keeps newlines and tabs.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(steers_a_terminal, "\u{fffd}")
}

fn steers_a_terminal(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders_text || (c.is_control() && !matches!(c, '\n' | '\t'))
}

/// Printable text on one line, with its white space collapsed.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Gives `edited` the kind of line ends that `original` has.
pub fn with_line_ends_of(original: &str, edited: String) -> String {
    if original.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    }
}

/// A count with its noun, such as "1 day" or "3 days".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// A wait as people say it: "45s", "4m 59s", "3h 02m" or "12d 3h".
pub fn wait_in_words(seconds: i64) -> String {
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

/// Random strings of at most `most` of the `pieces`, the same on every run, for property tests.
#[cfg(test)]
pub fn jumbles(pieces: &[&str], most: usize) -> impl Iterator<Item = String> {
    let mut rng = fastrand::Rng::with_seed(2015);
    let mut jumbles = Vec::new();
    for _ in 0..2000 {
        let mut jumble = String::new();
        for _ in 0..rng.usize(..=most) {
            jumble += pieces[rng.usize(..pieces.len())];
        }
        jumbles.push(jumble);
    }
    jumbles.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_printable_steers_a_terminal() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\r\n\tb"), "a�[2J��\n\tb");
    }
}

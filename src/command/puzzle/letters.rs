//! Reads the block letters that some answers are drawn in.

use std::collections::BTreeSet;

/// Each glyph's rows from the top, with the leftmost pixel as the highest bit.
const SIX_ROWS: &[(char, &[u8])] = &[
    ('A', &[0x6, 0x9, 0x9, 0xf, 0x9, 0x9]),
    ('B', &[0xe, 0x9, 0xe, 0x9, 0x9, 0xe]),
    ('C', &[0x6, 0x9, 0x8, 0x8, 0x9, 0x6]),
    ('E', &[0xf, 0x8, 0xe, 0x8, 0x8, 0xf]),
    ('F', &[0xf, 0x8, 0xe, 0x8, 0x8, 0x8]),
    ('G', &[0x6, 0x9, 0x8, 0xb, 0x9, 0x7]),
    ('H', &[0x9, 0x9, 0xf, 0x9, 0x9, 0x9]),
    ('I', &[0x7, 0x2, 0x2, 0x2, 0x2, 0x7]),
    ('J', &[0x3, 0x1, 0x1, 0x1, 0x9, 0x6]),
    ('K', &[0x9, 0xa, 0xc, 0xa, 0xa, 0x9]),
    ('L', &[0x8, 0x8, 0x8, 0x8, 0x8, 0xf]),
    ('O', &[0x6, 0x9, 0x9, 0x9, 0x9, 0x6]),
    ('P', &[0xe, 0x9, 0x9, 0xe, 0x8, 0x8]),
    ('R', &[0xe, 0x9, 0x9, 0xe, 0xa, 0x9]),
    ('S', &[0x7, 0x8, 0x8, 0x6, 0x1, 0xe]),
    ('U', &[0x9, 0x9, 0x9, 0x9, 0x9, 0x6]),
    ('Y', &[0x11, 0x11, 0xa, 0x4, 0x4, 0x4]),
    ('Z', &[0xf, 0x1, 0x2, 0x4, 0x8, 0xf]),
];

const TEN_ROWS: &[(char, &[u8])] = &[
    ('A', &[0x0c, 0x12, 0x21, 0x21, 0x21, 0x3f, 0x21, 0x21, 0x21, 0x21]),
    ('B', &[0x3e, 0x21, 0x21, 0x21, 0x3e, 0x21, 0x21, 0x21, 0x21, 0x3e]),
    ('C', &[0x1e, 0x21, 0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x21, 0x1e]),
    ('E', &[0x3f, 0x20, 0x20, 0x20, 0x3e, 0x20, 0x20, 0x20, 0x20, 0x3f]),
    ('F', &[0x3f, 0x20, 0x20, 0x20, 0x3e, 0x20, 0x20, 0x20, 0x20, 0x20]),
    ('G', &[0x1e, 0x21, 0x20, 0x20, 0x20, 0x27, 0x21, 0x21, 0x23, 0x1d]),
    ('H', &[0x21, 0x21, 0x21, 0x21, 0x3f, 0x21, 0x21, 0x21, 0x21, 0x21]),
    ('J', &[0x07, 0x02, 0x02, 0x02, 0x02, 0x02, 0x02, 0x22, 0x22, 0x1c]),
    ('K', &[0x21, 0x22, 0x24, 0x28, 0x30, 0x30, 0x28, 0x24, 0x22, 0x21]),
    ('L', &[0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x20, 0x3f]),
    ('N', &[0x21, 0x31, 0x31, 0x29, 0x29, 0x25, 0x25, 0x23, 0x23, 0x21]),
    ('P', &[0x3e, 0x21, 0x21, 0x21, 0x3e, 0x20, 0x20, 0x20, 0x20, 0x20]),
    ('R', &[0x3e, 0x21, 0x21, 0x21, 0x3e, 0x24, 0x22, 0x22, 0x21, 0x21]),
    ('X', &[0x21, 0x21, 0x12, 0x12, 0x0c, 0x0c, 0x12, 0x12, 0x21, 0x21]),
    ('Z', &[0x3f, 0x01, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x20, 0x3f]),
];

/// An answer in the form that is compared and submitted, and the picture if it came as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// For a picture that cannot be read, the picture itself.
    pub text: String,
    pub picture: Option<String>,
}

impl Reading {
    pub fn of(answer: &str) -> Self {
        let answer = answer.trim_matches(['\n', '\r']);
        if !answer.contains('\n') {
            return Self { text: answer.trim().to_owned(), picture: None };
        }
        let picture = answer.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        Self { text: read(&picture).unwrap_or_else(|| picture.clone()), picture: Some(picture) }
    }
}

/// Which pixels are ink, row by row. Rows may differ in length.
type Bitmap = Vec<Vec<bool>>;

/// The most characters that one pixel is drawn with, as in `## `.
const WIDEST_PIXEL: usize = 3;

fn read(picture: &str) -> Option<String> {
    read_bitmap(&in_usual_ink(picture)).or_else(|| read_in_any_ink(picture))
}

fn in_usual_ink(picture: &str) -> Bitmap {
    let is_lit = |pixel: char| !pixel.is_whitespace() && !".·░⬛".contains(pixel);
    picture.lines().map(|row| row.chars().map(is_lit).collect()).collect()
}

/// Tries every way to see two kinds of pixel. The letters count only if no way gives others.
fn read_in_any_ink(picture: &str) -> Option<String> {
    // Colours and the marks that choose an emoji's style take no room.
    let plain = console::strip_ansi_codes(picture).replace(['\u{fe0e}', '\u{fe0f}'], "");
    let plain = plain.trim_matches('\n');
    let unindented = textwrap::dedent(plain);
    let mut readings = BTreeSet::new();
    for drawing in [plain, &unindented, &widened(&unindented)] {
        for width in 1..=WIDEST_PIXEL {
            readings.extend(bitmaps(drawing, width).iter().filter_map(read_bitmap));
        }
    }
    if readings.len() == 1 { readings.pop_first() } else { None }
}

/// Doubles each character that is not ASCII, because an emoji is as wide as two spaces.
fn widened(picture: &str) -> String {
    let mut wide = String::new();
    for c in picture.chars() {
        wide.push(c);
        if !c.is_ascii() {
            wide.push(c);
        }
    }
    wide
}

/// With pixels of `width` characters: one bitmap for each kind as the ink, if there are two kinds.
fn bitmaps(picture: &str, width: usize) -> Vec<Bitmap> {
    let mut kinds = BTreeSet::new();
    let mut rows = Vec::new();
    for line in picture.lines() {
        let mut row = Vec::new();
        for characters in line.chars().collect::<Vec<_>>().chunks(width) {
            // Rows have lost their trailing spaces, so no pixel keeps its own.
            let pixel = String::from_iter(characters).trim_end().to_owned();
            kinds.insert(pixel.clone());
            if kinds.len() > 2 {
                return Vec::new();
            }
            row.push(pixel);
        }
        rows.push(row);
    }
    let length = rows.iter().map(Vec::len).max().unwrap_or(0);
    for row in &mut rows {
        row.resize(length, String::new());
    }
    let with_ink = |ink: &String| {
        rows.iter().map(|row| row.iter().map(|pixel| pixel == ink).collect()).collect()
    };
    kinds.iter().map(with_ink).collect()
}

fn read_bitmap(bitmap: &Bitmap) -> Option<String> {
    let top = bitmap.iter().position(|row| row.contains(&true))?;
    let bottom = bitmap.iter().rposition(|row| row.contains(&true))?;
    let rows = &bitmap[top..=bottom];
    let font = [SIX_ROWS, TEN_ROWS].into_iter().find(|font| font[0].1.len() == rows.len())?;

    let mut columns = vec![0u16; rows.iter().map(Vec::len).max()?];
    for (y, row) in rows.iter().enumerate() {
        for (column, &is_ink) in columns.iter_mut().zip(row) {
            *column |= u16::from(is_ink) << y;
        }
    }
    // People double each pixel to make it square.
    let halved =
        || columns.chunks(2).map(|pair| (pair.len() == 2 && pair[0] == pair[1]).then_some(pair[0]));
    spell(&columns, font).or_else(|| spell(&halved().collect::<Option<Vec<_>>>()?, font))
}

fn spell(mut columns: &[u16], font: &[(char, &[u8])]) -> Option<String> {
    let mut letters = String::new();
    while let Some(start) = columns.iter().position(|&column| column != 0) {
        let (letter, rest) = font.iter().find_map(|&(letter, rows)| {
            let rest = columns[start..].strip_prefix(columns_of(rows).as_slice())?;
            // Only Y touches its neighbour.
            (letter == 'Y' || rest.first().is_none_or(|&gap| gap == 0)).then_some((letter, rest))
        })?;
        letters.push(letter);
        columns = rest;
    }
    Some(letters)
}

fn columns_of(rows: &[u8]) -> Vec<u16> {
    let column = |x: u8| rows.iter().rev().fold(0, |bits, row| bits << 1 | u16::from(row >> x & 1));
    (0..8).rev().map(column).filter(|&column| column != 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(glyphs: &[(char, &[u8])], [dark, lit]: [&str; 2]) -> String {
        let height = glyphs[0].1.len();
        let cell = |&(letter, rows): &(char, &[u8]), y: usize| match (height, letter) {
            (10, _) => format!("{:06b}00", rows[y]),
            (_, 'Y') => format!("{:05b}", rows[y]),
            _ => format!("{:04b}0", rows[y]),
        };
        let row = |y| glyphs.iter().map(|glyph| cell(glyph, y)).collect::<String>() + "\n";
        let bits: String = (0..height).map(row).collect();
        let paint = |bit| match bit {
            '0' => dark,
            '1' => lit,
            _ => "\n",
        };
        bits.chars().map(paint).collect()
    }

    /// Each is the background, then the ink.
    const INKS: &[[&str; 2]] = &[
        [".", "#"],
        [" ", "█"],
        ["  ", "██"],
        [". ", "# "],
        ["  ", "# "],
        [" .", " #"],
        ["⬜", "⬛"],
        [" ", "░"],
        ["█", "░"],
        ["0", "1"],
        ["_", "#"],
        ["#", "."],
        ["🌲", "🎁"],
        ["⬛\u{fe0f}", "⬜\u{fe0f}"],
        ["  ", "🎄"],
        ["..", "❤\u{fe0f}"],
        ["  ", "[]"],
        [".. ", "## "],
        [".", "\x1b[1m#\x1b[0m"],
    ];

    #[test]
    fn pictures_drawn_out_are_read() {
        let spaced = "
            # . . # . . # # # . # . . . #
            # . . # . . . # . . # . . . #
            # # # # . . . # . . . # . # .
            # . . # . . . # . . . . # . .
            # . . # . . . # . . . . # . .
            # . . # . . # # # . . . # . .";
        let digits = "
            1111001100
            1000010010
            1110010000
            1000010110
            1000010010
            1111001110";
        let emoji = "
            🎄🎄🎄      🎄🎄🎄
            🎄    🎄  🎄
            🎄    🎄  🎄
            🎄🎄🎄      🎄🎄
            🎄              🎄
            🎄        🎄🎄🎄";
        let tall = "
            #____#__#____#
            ##___#__#____#
            ##___#___#__#_
            #_#__#___#__#_
            #_#__#____##__
            #__#_#____##__
            #__#_#___#__#_
            #___##___#__#_
            #___##__#____#
            #____#__#____#";
        let read = [spaced, digits, emoji, tall].map(|picture| Reading::of(picture).text);
        assert_eq!(read, ["HIY", "EG", "PS", "NX"]);

        let three_kinds = digits.replacen('0', "2", 1);
        assert!(Reading::of(&three_kinds).text.contains('\n'));
    }

    #[test]
    fn any_word_is_read_in_both_fonts_and_any_ink() {
        let mut rng = fastrand::Rng::with_seed(8);
        for &ink in INKS.iter().cycle().take(900) {
            let font = if rng.bool() { SIX_ROWS } else { TEN_ROWS };
            let glyphs: Vec<_> =
                (0..rng.usize(1..9)).map(|_| font[rng.usize(..font.len())]).collect();
            let word: String = glyphs.iter().map(|glyph| glyph.0).collect();
            let picture = format!("\n{}", draw(&glyphs, ink));
            assert_eq!(Reading::of(&picture).text, word, "{picture}");
        }
    }

    #[test]
    fn one_wrong_pixel_is_never_read_as_the_same_word() {
        let picture = draw(&SIX_ROWS[..4], [".", "#"]);
        for (at, pixel) in picture.char_indices().filter(|&(_, pixel)| pixel != '\n') {
            let mut smudged = picture.clone();
            smudged.replace_range(at..=at, if pixel == '#' { "." } else { "#" });
            assert_ne!(Reading::of(&smudged).text, "ABCE");
        }
    }

    #[test]
    fn other_answers_only_lose_the_white_space_around_them() {
        assert_eq!(Reading::of(" a,b \n"), Reading { text: "a,b".into(), picture: None });
        assert_eq!(Reading::of("## \n#.\n").text, "##\n#.");
    }
}

use super::fonts::{SIX_ROWS, TEN_ROWS};
use super::*;

fn draw(glyphs: &[Glyph], [background, ink]: [&str; 2]) -> String {
    let Glyph(_, first_rows) = glyphs[0];
    let height = first_rows.len();
    let mut picture = String::new();
    for y in 0..height {
        for &Glyph(letter, rows) in glyphs {
            let bits = match (height, letter) {
                (10, _) => format!("{:06b}00", rows[y]),
                (_, 'Y') => format!("{:05b}", rows[y]),
                _ => format!("{:04b}0", rows[y]),
            };
            for bit in bits.chars() {
                picture += if bit == '1' { ink } else { background };
            }
        }
        picture.push('\n');
    }
    picture
}

fn letters_of(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|&Glyph(letter, _)| letter).collect()
}

/// Each pair is a background and its ink.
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
fn every_letter_of_the_six_row_font_is_read() {
    let first_half = "
        .##..###...##..####.####..##..#..#..###...##
        #..#.#..#.#..#.#....#....#..#.#..#...#.....#
        #..#.###..#....###..###..#....####...#.....#
        ####.#..#.#....#....#....#.##.#..#...#.....#
        #..#.#..#.#..#.#....#....#..#.#..#...#..#..#
        #..#.###...##..####.#.....###.#..#..###..##.";
    let second_half = "
        #..#.#.....##..###..###...###.#..#.#...#####
        #.#..#....#..#.#..#.#..#.#....#..#.#...#...#
        ##...#....#..#.#..#.#..#.#....#..#..#.#...#.
        #.#..#....#..#.###..###...##..#..#...#...#..
        #.#..#....#..#.#....#.#.....#.#..#...#..#...
        #..#.####..##..#....#..#.###...##....#..####";
    let read = NormalisedAnswer::of(first_half).text + &NormalisedAnswer::of(second_half).text;
    assert_eq!(read, "ABCEFGHIJKLOPRSUYZ");
    assert_eq!(read, letters_of(SIX_ROWS), "a letter of the font has no picture here");
}

#[test]
fn every_letter_of_the_ten_row_font_is_read() {
    let first_half = "
        ..##....#####....####...######..######...####...#....#.....###
        .#..#...#....#..#....#..#.......#.......#....#..#....#......#.
        #....#..#....#..#.......#.......#.......#.......#....#......#.
        #....#..#....#..#.......#.......#.......#.......#....#......#.
        #....#..#####...#.......#####...#####...#.......######......#.
        ######..#....#..#.......#.......#.......#..###..#....#......#.
        #....#..#....#..#.......#.......#.......#....#..#....#......#.
        #....#..#....#..#.......#.......#.......#....#..#....#..#...#.
        #....#..#....#..#....#..#.......#.......#...##..#....#..#...#.
        #....#..#####....####...######..#........###.#..#....#...###..";
    let second_half = "
        #....#..#.......#....#..#####...#####...#....#..######
        #...#...#.......##...#..#....#..#....#..#....#.......#
        #..#....#.......##...#..#....#..#....#...#..#........#
        #.#.....#.......#.#..#..#....#..#....#...#..#.......#.
        ##......#.......#.#..#..#####...#####.....##.......#..
        ##......#.......#..#.#..#.......#..#......##......#...
        #.#.....#.......#..#.#..#.......#...#....#..#....#....
        #..#....#.......#...##..#.......#...#....#..#...#.....
        #...#...#.......#...##..#.......#....#..#....#..#.....
        #....#..######..#....#..#.......#....#..#....#..######";
    let read = NormalisedAnswer::of(first_half).text + &NormalisedAnswer::of(second_half).text;
    assert_eq!(read, "ABCEFGHJKLNPRXZ");
    assert_eq!(read, letters_of(TEN_ROWS), "a letter of the font has no picture here");
}

#[test]
fn reads_literal_pictures() {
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
    assert_eq!(NormalisedAnswer::of(spaced).text, "HIY");
    assert_eq!(NormalisedAnswer::of(digits).text, "EG");
    assert_eq!(NormalisedAnswer::of(emoji).text, "PS");
    assert_eq!(NormalisedAnswer::of(tall).text, "NX");

    let three_kinds = digits.replacen('0', "2", 1);
    assert!(NormalisedAnswer::of(&three_kinds).text.contains('\n'));
}

#[test]
fn any_word_is_read_in_both_fonts_and_any_ink() {
    let mut rng = fastrand::Rng::with_seed(8);
    for &ink in INKS.iter().cycle().take(900) {
        let font = if rng.bool() { SIX_ROWS } else { TEN_ROWS };
        let mut glyphs = Vec::new();
        for _ in 0..rng.usize(1..9) {
            glyphs.push(font[rng.usize(..font.len())]);
        }
        let word = letters_of(&glyphs);
        let picture = format!("\n{}", draw(&glyphs, ink));
        assert_eq!(NormalisedAnswer::of(&picture).text, word, "{picture}");
    }
}

#[test]
fn one_wrong_pixel_is_never_read_as_the_same_word() {
    let picture = draw(&SIX_ROWS[..4], [".", "#"]);
    for (at, pixel) in picture.char_indices() {
        if pixel == '\n' {
            continue;
        }
        let mut smudged = picture.clone();
        smudged.replace_range(at..=at, if pixel == '#' { "." } else { "#" });
        assert_ne!(NormalisedAnswer::of(&smudged).text, "ABCE");
    }
}

#[test]
fn other_answers_are_only_trimmed() {
    assert_eq!(
        NormalisedAnswer::of(" a,b \n"),
        NormalisedAnswer { text: "a,b".into(), picture: None }
    );
    assert_eq!(NormalisedAnswer::of("## \n#.\n").text, "##\n#.");
}

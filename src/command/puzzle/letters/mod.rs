//! Recognises the block letters that some answers are drawn in.

mod bitmap;
mod fonts;

use std::collections::BTreeSet;

use bitmap::Bitmap;
use fonts::{Font, Glyph};

/// An answer normalised for comparing and submitting, with the original picture if it was one.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalisedAnswer {
    /// The answer, or the letters in its picture. For an unrecognised picture, the picture itself.
    pub text: String,
    pub picture: Option<String>,
}

impl NormalisedAnswer {
    pub fn of(answer: &str) -> Self {
        let answer = answer.trim_matches(['\n', '\r']);
        if !answer.contains('\n') {
            return Self { text: answer.trim().to_owned(), picture: None };
        }
        let picture = answer.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        let text = read_picture(&picture).unwrap_or(picture.clone());
        Self { text, picture: Some(picture) }
    }
}

/// One column of a picture, with a bit for each pixel. The top pixel is the lowest bit.
type PixelColumn = u16;

const BLANK: PixelColumn = 0;

fn read_picture(picture: &str) -> Option<String> {
    if let Some(letters) = read_bitmap(&bitmap::default_bitmap(picture)) {
        return Some(letters);
    }
    // With unusual characters, accept a result only if all readable interpretations agree.
    let mut readings = BTreeSet::new();
    for bitmap in bitmap::possible_bitmaps(picture) {
        if let Some(letters) = read_bitmap(&bitmap) {
            readings.insert(letters);
        }
    }
    if readings.len() == 1 { readings.pop_first() } else { None }
}

fn read_bitmap(bitmap: &Bitmap) -> Option<String> {
    let top = bitmap.iter().position(|row| row.contains(&true))?;
    let bottom = bitmap.iter().rposition(|row| row.contains(&true))?;
    let rows = &bitmap[top..=bottom];
    let font = fonts::of_height(rows.len())?;

    let width = rows.iter().map(Vec::len).max()?;
    let mut columns = vec![BLANK; width];
    for (y, row) in rows.iter().enumerate() {
        for (x, &is_ink) in row.iter().enumerate() {
            if is_ink {
                columns[x] |= 1 << y;
            }
        }
    }
    if let Some(letters) = read_letters(&columns, font) {
        return Some(letters);
    }
    // Some solutions print each pixel twice to make it square.
    read_letters(&halved(&columns)?, font)
}

/// Returns every second column, if the columns come in equal pairs.
fn halved(columns: &[PixelColumn]) -> Option<Vec<PixelColumn>> {
    let mut halved = Vec::new();
    for pair in columns.chunks(2) {
        match *pair {
            [left, right] if left == right => halved.push(left),
            _ => return None,
        }
    }
    Some(halved)
}

/// Returns `None` if any shape is not a letter.
fn read_letters(mut columns: &[PixelColumn], font: Font) -> Option<String> {
    let mut letters = String::new();
    while let Some(start) = columns.iter().position(|&column| column != BLANK) {
        let (letter, rest) = first_letter(&columns[start..], font)?;
        letters.push(letter);
        columns = rest;
    }
    Some(letters)
}

fn first_letter(columns: &[PixelColumn], font: Font) -> Option<(char, &[PixelColumn])> {
    for &Glyph(letter, rows) in font {
        let Some(rest) = columns.strip_prefix(glyph_columns(rows).as_slice()) else { continue };
        let has_gap_after = rest.is_empty() || rest[0] == BLANK;
        // Only Y touches its neighbour.
        if has_gap_after || letter == 'Y' {
            return Some((letter, rest));
        }
    }
    None
}

/// Returns a glyph's non-blank columns, from left to right.
fn glyph_columns(rows: &[u8]) -> Vec<PixelColumn> {
    let mut columns = Vec::new();
    for bit in (0..u8::BITS).rev() {
        let mut column = BLANK;
        for (y, row) in rows.iter().enumerate() {
            if row & (1 << bit) != 0 {
                column |= 1 << y;
            }
        }
        if column != BLANK {
            columns.push(column);
        }
    }
    columns
}

#[cfg(test)]
mod tests;

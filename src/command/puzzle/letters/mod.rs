//! Reads the block letters that some answers are drawn in.

mod fonts;
mod ink;

use std::collections::BTreeSet;

use fonts::{Font, Glyph};
use ink::Bitmap;

/// An answer in the form that is compared and submitted, and the picture if it came as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The answer, or the letters in its picture. A picture that cannot be read is its own text.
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
        let text = read(&picture).unwrap_or(picture.clone());
        Self { text, picture: Some(picture) }
    }
}

/// One column of a picture, with a bit for each pixel. The top pixel is the lowest bit.
type PixelColumn = u16;

const BLANK: PixelColumn = 0;

fn read(picture: &str) -> Option<String> {
    if let Some(letters) = read_bitmap(&ink::usual_bitmap(picture)) {
        return Some(letters);
    }
    // With unusual ink, the letters count only if no other way to see the picture gives others.
    let mut readings = BTreeSet::new();
    for bitmap in ink::possible_bitmaps(picture) {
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
    if let Some(letters) = spell(&columns, font) {
        return Some(letters);
    }
    // People double each pixel to make it square.
    spell(&halved(&columns)?, font)
}

/// Every second column, if the columns come in equal pairs.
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

/// The letters from left to right, unless some ink is no letter.
fn spell(mut columns: &[PixelColumn], font: Font) -> Option<String> {
    let mut letters = String::new();
    while let Some(start) = columns.iter().position(|&column| column != BLANK) {
        let (letter, rest) = first_letter(&columns[start..], font)?;
        letters.push(letter);
        columns = rest;
    }
    Some(letters)
}

/// The letter that `columns` start with, and the columns after it.
fn first_letter(columns: &[PixelColumn], font: Font) -> Option<(char, &[PixelColumn])> {
    for &Glyph(letter, rows) in font {
        let Some(rest) = columns.strip_prefix(columns_of(rows).as_slice()) else { continue };
        let has_gap_after = rest.is_empty() || rest[0] == BLANK;
        // Only Y touches its neighbour.
        if has_gap_after || letter == 'Y' {
            return Some((letter, rest));
        }
    }
    None
}

/// The columns of a glyph that hold any ink, from left to right.
fn columns_of(rows: &[u8]) -> Vec<PixelColumn> {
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

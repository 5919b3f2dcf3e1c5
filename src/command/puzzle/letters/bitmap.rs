//! Converts a text picture to a bitmap, whichever characters it is drawn with.

use std::collections::BTreeSet;

/// Rows of pixels, where `true` is foreground ("ink"). Rows may differ in length.
pub type Bitmap = Vec<Vec<bool>>;

const VISIBLE_BACKGROUND_CHARS: &str = ".·░⬛";
/// The maximum number of characters per pixel, as in `## `.
const MAX_PIXEL_WIDTH: usize = 3;

/// Treats each character as a pixel, which is set unless it is a common background character.
pub fn default_bitmap(picture: &str) -> Bitmap {
    let mut bitmap = Bitmap::new();
    for row in picture.lines() {
        bitmap.push(row.chars().map(is_foreground).collect());
    }
    bitmap
}

fn is_foreground(pixel: char) -> bool {
    !pixel.is_whitespace() && !VISIBLE_BACKGROUND_CHARS.contains(pixel)
}

/// Returns every interpretation of the picture as two distinct pixel values.
pub fn possible_bitmaps(picture: &str) -> Vec<Bitmap> {
    // Colour codes and emoji variation selectors have no width.
    let plain = console::strip_ansi_codes(picture).replace(['\u{fe0e}', '\u{fe0f}'], "");
    let plain = plain.trim_matches('\n');
    let unindented = textwrap::dedent(plain);
    let mut bitmaps = Vec::new();
    for drawing in [plain, &unindented, &widened(&unindented)] {
        for pixel_width in 1..=MAX_PIXEL_WIDTH {
            bitmaps.extend(bitmaps_of_width(drawing, pixel_width));
        }
    }
    bitmaps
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

/// Splits the picture into pixels of `pixel_width` characters, and returns one bitmap for each
/// choice of foreground. Returns none if there are more than two distinct pixels.
fn bitmaps_of_width(picture: &str, pixel_width: usize) -> Vec<Bitmap> {
    let mut distinct_pixels = BTreeSet::new();
    let mut rows = Vec::new();
    for line in picture.lines() {
        let characters: Vec<char> = line.chars().collect();
        let mut row = Vec::new();
        for chunk in characters.chunks(pixel_width) {
            // Rows have had their trailing spaces trimmed, so trim every pixel to match.
            let pixel = String::from_iter(chunk).trim_end().to_owned();
            distinct_pixels.insert(pixel.clone());
            if distinct_pixels.len() > 2 {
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

    let mut bitmaps = Vec::new();
    for ink in &distinct_pixels {
        let mut bitmap = Bitmap::new();
        for row in &rows {
            bitmap.push(row.iter().map(|pixel| pixel == ink).collect());
        }
        bitmaps.push(bitmap);
    }
    bitmaps
}

//! Tells the ink of a picture from its background, whatever characters it is drawn with.

use std::collections::BTreeSet;

/// Which pixels are ink, row by row. Rows may differ in length.
pub type Bitmap = Vec<Vec<bool>>;

/// Apart from white space, these are the characters that people draw a background with.
const USUAL_BACKGROUNDS: &str = ".·░⬛";
/// The most characters that one pixel is drawn with, as in `## `.
const WIDEST_PIXEL: usize = 3;

/// Takes each character for a pixel, which is ink unless it is a usual background.
pub fn usual_bitmap(picture: &str) -> Bitmap {
    let mut bitmap = Bitmap::new();
    for row in picture.lines() {
        bitmap.push(row.chars().map(is_usual_ink).collect());
    }
    bitmap
}

fn is_usual_ink(pixel: char) -> bool {
    !pixel.is_whitespace() && !USUAL_BACKGROUNDS.contains(pixel)
}

/// Every way to see the picture as made of two kinds of pixel.
pub fn possible_bitmaps(picture: &str) -> Vec<Bitmap> {
    // Colours and the marks that choose an emoji's style take no room.
    let plain = console::strip_ansi_codes(picture).replace(['\u{fe0e}', '\u{fe0f}'], "");
    let plain = plain.trim_matches('\n');
    let unindented = textwrap::dedent(plain);
    let mut bitmaps = Vec::new();
    for drawing in [plain, &unindented, &widened(&unindented)] {
        for pixel_width in 1..=WIDEST_PIXEL {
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

/// Cuts the picture into pixels of `pixel_width` characters, and tries each kind of pixel as the
/// ink. A picture with more than two kinds gives no bitmap.
fn bitmaps_of_width(picture: &str, pixel_width: usize) -> Vec<Bitmap> {
    let mut kinds = BTreeSet::new();
    let mut rows = Vec::new();
    for line in picture.lines() {
        let characters: Vec<char> = line.chars().collect();
        let mut row = Vec::new();
        for chunk in characters.chunks(pixel_width) {
            // Rows have lost their trailing spaces, so no pixel may keep its trailing spaces.
            let pixel = String::from_iter(chunk).trim_end().to_owned();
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

    let mut bitmaps = Vec::new();
    for ink in &kinds {
        let mut bitmap = Bitmap::new();
        for row in &rows {
            bitmap.push(row.iter().map(|pixel| pixel == ink).collect());
        }
        bitmaps.push(bitmap);
    }
    bitmaps
}

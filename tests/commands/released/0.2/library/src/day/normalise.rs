//! Gives every input the same form, whichever system or editor saved it.

/// Drops a byte-order mark, turns CRLF and CR into LF, and ends the text in exactly one newline.
///
/// It works in place, because an input may be a large share of memory.
pub fn normalise(mut text: String) -> String {
    let mark_length = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..mark_length);
    if text.contains('\r') {
        text = with_unix_line_ends(text);
    }
    text.truncate(text.trim_end_matches('\n').len());
    text.reserve_exact(1);
    text.push('\n');
    text
}

/// Turns each CR into LF, and drops the LF that followed it in a CRLF.
fn with_unix_line_ends(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let ends_a_crlf = previous == b'\r' && *byte == b'\n';
        previous = *byte;
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !ends_a_crlf
    });
    String::from_utf8(bytes).expect("only ASCII bytes were touched")
}

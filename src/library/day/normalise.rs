//! Normalises an input's line endings and byte-order mark.

/// Removes a byte-order mark, converts CRLF and CR to LF, and ensures exactly one final newline.
///
/// Works in place because an input may take up a large share of memory.
pub fn normalise(mut text: String) -> String {
    let bom_length = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..bom_length);
    if text.contains('\r') {
        text = convert_line_endings(text);
    }
    text.truncate(text.trim_end_matches('\n').len());
    text.reserve_exact(1);
    text.push('\n');
    text
}

fn convert_line_endings(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut previous = 0;
    bytes.retain_mut(|byte| {
        let is_lf_after_cr = previous == b'\r' && *byte == b'\n';
        previous = *byte;
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !is_lf_after_cr
    });
    String::from_utf8(bytes).expect("only ASCII bytes were touched")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_spaces_and_inner_empty_lines() {
        assert_eq!(normalise("\u{feff}\r\n  a\r\rb   \r\n\r\n".into()), "\n  a\n\nb   \n");
        assert_eq!(normalise(String::new()), "\n");
    }

    #[test]
    fn matches_str_replace_and_is_idempotent() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let pieces = ["\r", "\n", " ", "é", "x"];
            let mut text = String::new();
            for _ in 0..rng.usize(..12) {
                text += pieces[rng.usize(..pieces.len())];
            }
            let plain = text.replace("\r\n", "\n").replace('\r', "\n");
            let normalised = normalise(text);
            assert_eq!(normalised, format!("{}\n", plain.trim_end_matches('\n')));
            assert_eq!(normalise(normalised.clone()), normalised);
        }
    }
}

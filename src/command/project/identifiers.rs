//! Picks the words out of Rust source, which need not compile.

/// The words of the source, outside comments and strings.
pub fn identifiers(mut source: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = source.chars().next() {
        if let Some(rest) = after_comment_or_literal(source) {
            source = rest;
        } else if is_in_word(first) {
            let length = source.find(|c| !is_in_word(c)).unwrap_or(source.len());
            words.push(&source[..length]);
            source = &source[length..];
        } else {
            source = &source[first.len_utf8()..];
        }
    }
    words
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// If the source starts with something whose words do not count, this gives what follows it.
fn after_comment_or_literal(source: &str) -> Option<&str> {
    if let Some(comment) = source.strip_prefix("//") {
        return Some(after(comment, "\n"));
    }
    if let Some(comment) = source.strip_prefix("/*") {
        return Some(after(comment, "*/"));
    }
    if let Some(string) = source.strip_prefix('"') {
        return Some(after_string(string));
    }
    // A double quote in a character literal starts no string.
    for literal in [r#"'"'"#, r#"'\"'"#] {
        if let Some(rest) = source.strip_prefix(literal) {
            return Some(rest);
        }
    }
    after_raw_string(source)
}

/// What follows the closing quote. `string` starts just after the opening quote.
fn after_string(string: &str) -> &str {
    let mut chars = string.chars();
    while let Some(c) = chars.next() {
        if c == '"' {
            break;
        }
        if c == '\\' {
            chars.next();
        }
    }
    chars.as_str()
}

/// If the source starts with a raw string, this gives what follows it.
fn after_raw_string(source: &str) -> Option<&str> {
    let without_kind = source.strip_prefix(['b', 'c']).unwrap_or(source);
    let from_hashes = without_kind.strip_prefix('r')?;
    let from_quote = from_hashes.trim_start_matches('#');
    let string = from_quote.strip_prefix('"')?;
    let hashes = "#".repeat(from_hashes.len() - from_quote.len());
    Some(after(string, &format!("\"{hashes}")))
}

/// What follows the first `end` in the text. Without an `end`, nothing follows.
fn after<'a>(text: &'a str, end: &str) -> &'a str {
    match text.split_once(end) {
        Some((_, rest)) => rest,
        None => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_name_nothing() {
        let source = r##"use a::b; // day01
            /* day02 */ '"' c "day03 \" day04" '\"' r#"day05 " day06"# r"\" d<'e>"##;
        assert_eq!(identifiers(source), ["use", "a", "b", "c", "d", "e"]);
    }
}

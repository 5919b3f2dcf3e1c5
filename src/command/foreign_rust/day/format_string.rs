//! Checks whether a format string prints an answer as it is.

/// Returns whether the string `literal` changes the digits of the argument `key` (a name or a
/// position), as in `{:x}`, or joins it to other text, as in `{},0`. A label is not a change.
pub fn changes_argument(literal: &str, key: &str) -> bool {
    if !literal.contains('{') {
        return false;
    }
    let Ok(literal) = syn::parse_str::<syn::LitStr>(literal) else { return false };
    let format = console::strip_ansi_codes(&literal.value()).replace("{{", " ");
    let mut pieces = format.split('{').peekable();
    let mut before = pieces.next().unwrap_or_default();
    let mut next_position = 0;
    let mut follows_placeholder = false;
    while let Some((placeholder, after)) = pieces.next().and_then(|piece| piece.split_once('}')) {
        let (name, spec) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let is_wanted = name == key || (name.is_empty() && key.parse() == Ok(next_position));
        let is_in_a_list =
            (follows_placeholder && before == ",") || (pieces.peek().is_some() && after == ",");
        if is_wanted && (is_in_a_list || changes_digits(spec) || is_joined(before, after)) {
            return true;
        }
        next_position += usize::from(name.is_empty());
        before = after;
        follows_placeholder = true;
    }
    false
}

/// Returns whether `spec` selects another base, rounds or pads with zeros.
fn changes_digits(spec: &str) -> bool {
    spec.ends_with(['x', 'X', 'b', 'o', 'e', 'E'])
        || spec.starts_with('0')
        || (spec.contains('.') && !spec.ends_with('?'))
}

/// Returns whether the text on either side of a placeholder reads as part of the same value.
fn is_joined(before: &str, after: &str) -> bool {
    let ends_label = |c: char| c.is_whitespace() || matches!(c, ':' | '=' | '>');
    let prefix = before.rsplit(ends_label).next().unwrap_or_default();
    let suffix = after.split(char::is_whitespace).next().unwrap_or_default();
    prefix == "-"
        || prefix.contains(char::is_alphanumeric)
        || suffix.contains(char::is_alphanumeric)
}

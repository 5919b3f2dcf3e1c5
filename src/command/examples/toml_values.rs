//! Sets values in an example's TOML table without losing their comments.

use tinsel::Part;
use toml_edit::{Decor, Item, Table, Value, value};

pub fn set_expected(table: &mut Table, part: Part, text: &str) {
    set_scalar(&mut table[&format!("part{part}")], text);
}

/// Writes an integer if `text` round-trips as one (`007` does not), or else a string.
pub fn set_scalar(item: &mut Item, text: &str) {
    let new: Value = match text.parse::<i64>() {
        Ok(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    };
    set_keeping_comments(item, new);
}

fn set_keeping_comments(item: &mut Item, mut new: Value) {
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = value(new);
}

/// Removes a flag, or sets it to false if it has a comment.
pub fn clear_flag(table: &mut Table, flag: &str) {
    if !key_has_comment(table, flag) {
        table.remove(flag);
    } else {
        set_keeping_comments(&mut table[flag], false.into());
    }
}

fn decor_has_comment(decor: &Decor) -> bool {
    for trivia in [decor.prefix(), decor.suffix()].into_iter().flatten() {
        if trivia.as_str().unwrap_or_default().contains('#') {
            return true;
        }
    }
    false
}

pub fn key_has_comment(table: &Table, name: &str) -> bool {
    let Some((key, item)) = table.get_key_value(name) else { return false };
    let value_has_comment = item.as_value().is_some_and(|value| decor_has_comment(value.decor()));
    decor_has_comment(key.leaf_decor()) || value_has_comment
}

pub fn table_has_comment(table: &Table) -> bool {
    decor_has_comment(table.decor()) || table.iter().any(|(name, _)| key_has_comment(table, name))
}

/// Formats the input as a `'''` literal string if possible, or else as an escaped string.
pub fn multiline_string(input: &str) -> Value {
    match format!("'''\n{input}'''").parse::<Value>() {
        Ok(literal) if literal.as_str() == Some(input) => literal,
        _ => input.into(),
    }
}

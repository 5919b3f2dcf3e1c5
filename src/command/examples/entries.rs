//! Sets the entries of an example's table, and keeps the comments that hang on them.

use tinsel::Part;
use toml_edit::{Decor, Item, Table, Value, value};

pub fn set_expected(table: &mut Table, part: Part, text: &str) {
    set_scalar(&mut table[&format!("part{part}")], text);
}

/// Writes a number if that loses nothing, so `007` stays a string. A comment beside it stays too.
pub fn set_scalar(item: &mut Item, text: &str) {
    let mut new: Value = match text.parse::<i64>() {
        Ok(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    };
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = value(new);
}

/// Removes a flag, or sets it to false where a comment hangs on it.
pub fn clear_flag(table: &mut Table, flag: &str) {
    if !entry_has_comment(table, flag) {
        table.remove(flag);
    } else if let Some(truth) = table[flag].as_value_mut() {
        let decor = truth.decor().clone();
        *truth = false.into();
        *truth.decor_mut() = decor;
    }
}

/// Whether there is a comment in the white space before or after something.
fn holds_comment(decor: &Decor) -> bool {
    for space in [decor.prefix(), decor.suffix()].into_iter().flatten() {
        if space.as_str().unwrap_or_default().contains('#') {
            return true;
        }
    }
    false
}

pub fn entry_has_comment(table: &Table, name: &str) -> bool {
    let Some((key, item)) = table.get_key_value(name) else { return false };
    let value_has_comment = item.as_value().is_some_and(|value| holds_comment(value.decor()));
    holds_comment(key.leaf_decor()) || value_has_comment
}

pub fn has_comment(table: &Table) -> bool {
    holds_comment(table.decor()) || table.iter().any(|(name, _)| entry_has_comment(table, name))
}

/// The input as a `'''` block, which reads as on the page, or else as a quoted string.
pub fn block_of(input: &str) -> Value {
    match format!("'''\n{input}'''").parse::<Value>() {
        Ok(literal) if literal.as_str() == Some(input) => literal,
        _ => input.into(),
    }
}

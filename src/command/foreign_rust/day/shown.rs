//! Follows a part's result on to where its caller prints it, which is all that a wrapper does.

use std::ops::Range;

use anyhow::Result;

use super::callers::{Binding, Caller, DayFile};
use super::supply::{CHECKS, CONVERSIONS, OPERATORS, is_in};
use crate::foreign_rust::syntax::closing_of;

impl DayFile<'_> {
    /// `value` is the call of a part, or a variable that holds its result.
    pub fn ensure_only_shown(
        &self,
        caller: &Caller,
        value: Range<usize>,
        part: &str,
    ) -> Result<()> {
        let mut end = value.end;
        loop {
            let method = caller.text(end + 1);
            match caller.text(end) {
                "?" => end += 1,
                "." if is_in(method, CONVERSIONS) || is_in(method, CHECKS) => {
                    end = closing_of(caller.lexemes, end + 2) + 1;
                }
                _ => break,
            }
        }
        if !only_shows(caller, value.start..end) {
            let what = format!("its caller does more with what `{part}` gives");
            return Err(self.objection(&what, caller, value.start));
        }
        for index in (end..caller.lexemes.len()).filter(|&index| caller.is_variable(index)) {
            let holds_it = |it: Binding| {
                let is_in_a_tuple =
                    caller.text(it.value.start) == "(" && it.value.contains(&value.start);
                is_in_a_tuple || it.value == (value.start..end)
            };
            if caller.binding_of(index).is_some_and(holds_it) {
                self.ensure_only_shown(caller, index..index + 1, part)?;
            }
        }
        Ok(())
    }
}

/// Whether the result of the call from `name` to `close` is discarded, as in `report(answer);`.
fn is_statement(caller: &Caller, mut name: usize, close: usize) -> bool {
    while is_in(caller.text_before(name, 1), ":: .") {
        name = name.saturating_sub(2);
    }
    let signature = 0..caller.lexemes.iter().position(|lexeme| lexeme.text == "{").unwrap_or(0);
    let returns_a_value = caller.has(signature.clone(), "-") && !caller.has(signature, "Result");
    is_in(caller.text_before(name, 1), "; { } >")
        && (caller.text(close + 1) == ";" || (caller.text(close + 1) == "}" && !returns_a_value))
}

/// Whether the code right around a value only keeps it, prints it or hands it to a statement.
fn only_shows(caller: &Caller, value: Range<usize>) -> bool {
    let [outer, before] = [2, 1].map(|distance| caller.text_before(value.start, distance));
    let is_widened =
        caller.text(value.end) == "as" && is_in(caller.text(value.end + 1), "u64 i64 usize");
    let stands_alone = is_in(before, "( , = { } ; > | & match return")
        && !(before == "=" && is_in(outer, OPERATORS))
        && (is_in(caller.text(value.end), ") , ; { } = else") || is_widened);

    let close = caller.next_outside_brackets(value.end, &[]);
    let open = (0..value.start)
        .rfind(|&at| caller.text(at) == "(" && closing_of(caller.lexemes, at) == close);
    let Some(open) = open else { return stands_alone };
    let name = caller.text_before(open, 1);
    let is_converted = name.starts_with(char::is_lowercase)
        && !is_in(name, CONVERSIONS)
        && !is_in(name, "match return")
        && before != "|"
        && !is_statement(caller, open - 1, close);
    let is_in_another_base =
        [":x}", ":X}", ":b}", ":o}"].iter().any(|it| caller.text(open + 1).contains(it));
    stands_alone && !is_converted && !is_in_another_base
}

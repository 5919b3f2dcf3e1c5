//! Finds the line and column of an input slice from its address.

use std::sync::{Mutex, PoisonError};

/// The text of every input. Inputs are never freed, so no two share an address.
static INPUTS: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());

/// A zero-based position in an input.
pub struct InputPosition {
    pub line: &'static str,
    pub line_index: usize,
    /// `None` means the whole line.
    pub column: Option<usize>,
}

pub fn register(input: &'static str) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(input);
}

impl InputPosition {
    /// Returns where `piece` starts, or `None` if it is not a slice of any input.
    pub fn of(piece: &str) -> Option<Self> {
        let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        // One input may end where another starts. Prefer the one that starts there.
        let contains_piece =
            |input: &&&str| input.as_bytes().as_ptr_range().contains(&piece.as_ptr());
        let ends_at_piece =
            |input: &&&str| piece.is_empty() && input[input.len()..].as_ptr() == piece.as_ptr();
        let input = inputs.iter().find(contains_piece).or(inputs.iter().find(ends_at_piece))?;

        let before = input.get(..piece.as_ptr().addr() - input.as_ptr().addr())?;
        let line_start = match before.rfind('\n') {
            Some(newline) => newline + 1,
            None => 0,
        };
        Some(Self {
            line: input[line_start..].lines().next().unwrap_or(""),
            line_index: before.matches('\n').count(),
            column: Some(before[line_start..].chars().count()),
        })
    }
}

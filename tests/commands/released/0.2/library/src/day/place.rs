//! Finds where in the input a slice of it lies, from the slice's address alone.

use std::sync::{Mutex, PoisonError};

/// The text of every input. Each lives as long as the process, so no two ever share an address.
static INPUTS: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());

/// A place in an input. The numbers count from 0.
pub struct Place {
    pub line: &'static str,
    pub index: usize,
    /// `None` stands for the whole line.
    pub column: Option<usize>,
}

pub fn register(input: &'static str) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).push(input);
}

impl Place {
    /// Where `piece` starts, if it is a slice of an input.
    pub fn of(piece: &str) -> Option<Self> {
        let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        // The end of one input may be the start of another, which then comes first.
        let holds = |input: &&&str| input.as_bytes().as_ptr_range().contains(&piece.as_ptr());
        let ends_at =
            |input: &&&str| piece.is_empty() && input[input.len()..].as_ptr() == piece.as_ptr();
        let input = inputs.iter().find(holds).or(inputs.iter().find(ends_at))?;

        let before = input.get(..piece.as_ptr().addr() - input.as_ptr().addr())?;
        let line_start = match before.rfind('\n') {
            Some(newline) => newline + 1,
            None => 0,
        };
        Some(Self {
            line: input[line_start..].lines().next().unwrap_or(""),
            index: before.matches('\n').count(),
            column: Some(before[line_start..].chars().count()),
        })
    }
}

//! Carries a page's examples into a day's file, for `examples`, `new` and `submit`.

use anyhow::{Context as _, Result};
use tinsel::Part;
use tinsel::internal::Parts;

use super::context::Context;
use crate::examples::Editor;
use crate::examples::Example;
use crate::examples::extract::{self, Candidate};
use crate::puzzle::{Date, PuzzleId};
use crate::site::page::Page;

pub fn editor(context: &Context, date: Date) -> Result<Editor> {
    Editor::open(&context.workspace.project()?.root.join(PuzzleId::from(date).examples_path()))
}

/// Proposes a value for each part that has none in any example, and says whether it did.
pub fn propose_missing(context: &Context, date: Date, page: &Page) -> Result<bool> {
    let mut editor = editor(context, date)?;
    let mut has_added = false;
    for part in context.site.calendar.parts_of(&date.into(), 2).iter() {
        let is_missing = editor.examples()?.iter().all(|example| example.expected(part).is_none());
        if is_missing && let Some(proposal) = extract::propose(page, part) {
            has_added |= editor.add(&proposal)?.is_some();
        }
    }
    if has_added {
        editor.save()?;
    }
    Ok(has_added)
}

/// Puts the user's choice in place of what was proposed for that part, if that is still untouched.
pub fn pick(
    context: &Context,
    date: Date,
    page: &Page,
    candidates: &[Candidate],
    number: usize,
    part: Option<Part>,
) -> Result<()> {
    let chosen = number.checked_sub(1).and_then(|index| candidates.get(index));
    let chosen = chosen.with_context(|| {
        format!("there is no candidate {number}; the page has {}", candidates.len())
    })?;
    let part = part.unwrap_or(chosen.part);
    let proposal = extract::propose_with(page, part, chosen)
        .context("the cached page has no part 2; try `tinsel read --refresh`")?;

    let is_stock = |example: &Example| {
        let source = candidates.iter().find(|candidate| candidate.text == example.input());
        let is_guessed = |part| {
            let guess = source.and_then(|source| extract::propose_with(page, part, source)?.value);
            example.expected(part).is_none_or(|value| Some(value) == guess)
        };
        source.is_some()
            && Parts::Both.iter().all(is_guessed)
            && (part == Part::One || example.expected(Part::One).is_none())
    };
    let mut editor = editor(context, date)?;
    editor.withdraw(is_stock)?;
    editor.add(&proposal)?;
    editor.save()?;
    propose_missing(context, date, page).map(drop)
}

//! Finds the result that an article gives for its example.

use std::ops::Range;

use super::last_sentence;
use crate::site::article::{Article, Block, BlockKind, Inline};

/// The ways in which a page marks a result, from the least to the most convincing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marking {
    NumberAsCode,
    EmphasisedNumber,
    EmphasisedCode,
}

struct Marked {
    text: String,
    marking: Marking,
}

/// The text with the most convincing marking in some blocks. Among equals it is the last.
///
/// `lead` is the sentence that leads up to the example's input.
pub fn guess(article: &Article, blocks: Range<usize>, lead: &str) -> Option<String> {
    let best = marked_in(&article[blocks], lead).into_iter().max_by_key(|it| it.marking)?;
    // A page that stresses its results leaves other numbers plain.
    let has_stressed = marked_in(article, lead).iter().any(|it| it.marking > Marking::NumberAsCode);
    (best.marking > Marking::NumberAsCode || !has_stressed).then_some(best.text)
}

/// Every text that is stressed as a result, or else every number in code.
pub fn all(article: &Article) -> Vec<String> {
    let marked = marked_in(article, "smaller");
    let has_stressed = marked.iter().any(|it| it.marking > Marking::NumberAsCode);
    let mut texts = Vec::new();
    for Marked { text, marking } in marked {
        if (marking > Marking::NumberAsCode || !has_stressed) && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

fn marked_in(blocks: &[Block], lead: &str) -> Vec<Marked> {
    let mut found = Vec::new();
    for block in blocks {
        if block.kind == BlockKind::Code {
            continue;
        }
        let mut before = String::new();
        for (at, span) in block.spans.iter().enumerate() {
            let is_about_another_example =
                last_sentence(&before).contains("smaller example") && !lead.contains("smaller");
            before += &span.text;

            // In `2 * 3 = 6`, the result is what follows the equals sign.
            let text = span.text.rsplit(" = ").next().unwrap_or_default().trim();
            if let Some(marking) = marking_of(block, at, text)
                && !is_about_another_example
                && !ends_in_question_mark(&block.spans[at + 1..])
            {
                found.push(Marked { text: text.to_owned(), marking });
            }
        }
    }
    found
}

/// How `text`, which is in the span at index `at`, is marked as a result.
fn marking_of(block: &Block, at: usize, text: &str) -> Option<Marking> {
    let style = &block.spans[at].style;
    let is_emphasised = style.emphasis && !is_inside_emphasised_phrase(&block.spans, at);
    let is_number = text.parse::<i128>().is_ok();
    if is_emphasised && style.code && !text.is_empty() {
        Some(Marking::EmphasisedCode)
    } else if is_emphasised && is_number {
        Some(Marking::EmphasisedNumber)
    } else if style.code && is_number && block.kind == BlockKind::Paragraph {
        Some(Marking::NumberAsCode)
    } else {
        None
    }
}

/// In `<em>at most <code>9</code> times</em>`, the stress is on a rule and not on a result.
fn is_inside_emphasised_phrase(spans: &[Inline], at: usize) -> bool {
    let has_neighbours = at > 0 && at + 1 < spans.len();
    has_neighbours && is_emphasised_prose(&spans[at - 1]) && is_emphasised_prose(&spans[at + 1])
}

fn is_emphasised_prose(span: &Inline) -> bool {
    span.style.emphasis && !span.style.code
}

/// Whether the sentence that goes on in `rest` is a question, and so gives no result.
fn ends_in_question_mark(rest: &[Inline]) -> bool {
    for span in rest {
        if !span.style.code
            && let Some(end) = span.text.find(['.', '?', '!', ':'])
        {
            return span.text[end..].starts_with('?');
        }
    }
    false
}

//! Finds an example's expected value in the puzzle text.

use std::ops::Range;

use super::last_sentence;
use crate::site::article::{Article, Block, BlockKind, Inline};

/// How a page formats a possible result, from the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Markup {
    NumberAsCode,
    EmphasisedNumber,
    EmphasisedCode,
}

struct ValueCandidate {
    text: String,
    markup: Markup,
}

/// Returns the most likely result in `blocks`, or the last of them in a tie.
///
/// `lead` is the sentence that introduces the example's input.
pub fn guess(article: &Article, blocks: Range<usize>, lead: &str) -> Option<String> {
    let best = find_values(&article[blocks], lead).into_iter().max_by_key(|value| value.markup)?;
    // If the page emphasises any result, plain numbers are not results.
    let has_emphasis =
        find_values(article, lead).iter().any(|value| value.markup > Markup::NumberAsCode);
    (best.markup > Markup::NumberAsCode || !has_emphasis).then_some(best.text)
}

/// Returns every emphasised result or, if there is none, every number formatted as code.
pub fn candidates(article: &Article) -> Vec<String> {
    // This lead stops `find_values` from skipping the results of a "smaller example".
    let values = find_values(article, "smaller");
    let has_emphasis = values.iter().any(|value| value.markup > Markup::NumberAsCode);
    let mut texts = Vec::new();
    for ValueCandidate { text, markup } in values {
        if (markup > Markup::NumberAsCode || !has_emphasis) && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

fn find_values(blocks: &[Block], lead: &str) -> Vec<ValueCandidate> {
    let mut found = Vec::new();
    for block in blocks {
        if block.kind == BlockKind::Code {
            continue;
        }
        let mut before = String::new();
        for (index, span) in block.spans.iter().enumerate() {
            let is_about_another_example =
                last_sentence(&before).contains("smaller example") && !lead.contains("smaller");
            before += &span.text;

            // In `2 * 3 = 6`, the result is what follows the equals sign.
            let text = span.text.rsplit(" = ").next().unwrap_or_default().trim();
            if let Some(markup) = markup_of(block, index, text)
                && !is_about_another_example
                && !ends_in_question_mark(&block.spans[index + 1..])
            {
                found.push(ValueCandidate { text: text.to_owned(), markup });
            }
        }
    }
    found
}

fn markup_of(block: &Block, index: usize, text: &str) -> Option<Markup> {
    let style = &block.spans[index].style;
    let is_emphasised = style.emphasis && !is_inside_emphasised_phrase(&block.spans, index);
    let is_number = text.parse::<i128>().is_ok();
    if is_emphasised && style.code && !text.is_empty() {
        Some(Markup::EmphasisedCode)
    } else if is_emphasised && is_number {
        Some(Markup::EmphasisedNumber)
    } else if style.code && is_number && block.kind == BlockKind::Paragraph {
        Some(Markup::NumberAsCode)
    } else {
        None
    }
}

/// In `<em>at most <code>9</code> times</em>`, the emphasis marks a rule, not a result.
fn is_inside_emphasised_phrase(spans: &[Inline], index: usize) -> bool {
    let has_neighbours = index > 0 && index + 1 < spans.len();
    has_neighbours
        && is_emphasised_prose(&spans[index - 1])
        && is_emphasised_prose(&spans[index + 1])
}

fn is_emphasised_prose(span: &Inline) -> bool {
    span.style.emphasis && !span.style.code
}

/// Whether the sentence that continues in `rest` is a question, which cannot state a result.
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

//! Finds the code snippets on a page, and scores how likely each is to be an example input.

use std::cmp::Reverse;

use tinsel::Part;
use tinsel::internal::normalise;

use super::{InputShape, last_sentence};
use crate::site::article::{Article, Block, BlockKind, Inline};
use crate::site::page::Page;

/// Adds `weight` to a snippet's score if the sentence before it contains any of `words`.
struct Cue {
    weight: i32,
    words: &'static [&'static str],
}

const CUES: [Cue; 6] = [
    Cue { weight: 6, words: &["example"] },
    Cue { weight: 2, words: &["suppose", "consider", "given", "might look"] },
    // Prefer the largest example, because the last result on a page belongs to it.
    Cue {
        weight: 8,
        words: &["a larger example", "a longer example", "a bigger example", "complex example"],
    },
    Cue { weight: -6, words: &["smaller", "simpler", "shorter"] },
    Cue {
        weight: -9,
        words: &["above", "again", "same", "this example", "the example", "the larger", "previous"],
    },
    Cue { weight: -3, words: &["would", "become", "result", "produce", "diagram", "after"] },
];
/// Added if the preceding paragraph mentions "puzzle input", and so describes the input format.
const PUZZLE_INPUT_BONUS: i32 = 6;
/// Inline code is less likely to be an input than a code block.
const INLINE_PENALTY: i32 = 3;
const MIN_INLINE_LEN: usize = 5;
/// Subtracted if a snippet does not resemble the real input. It outweighs all cues.
const MISMATCH_PENALTY: i32 = 100;
/// The score needed to count as an additional example, such as a new one in part 2.
const MIN_SCORE: i32 = 5;

#[derive(Clone)]
pub struct Candidate {
    pub part: Part,
    /// The code, normalised as an input is.
    pub text: String,
    /// The sentence that introduces the code.
    pub lead: String,
    /// The result next to the code, if it is in a list of small examples.
    pub(super) value: Option<String>,
    /// The index of its block in the article.
    pub(super) block: usize,
    score: i32,
}

impl Candidate {
    fn new(part: Part, block: usize, preceding_paragraph: &str, code: &str) -> Self {
        let lead = last_sentence(preceding_paragraph).to_owned();
        let score = score(preceding_paragraph, &lead);
        Self { part, text: normalise(code.to_owned()), lead, value: None, block, score }
    }

    /// Whether the page calls this an example, and it uses the same kinds of character as `other`.
    pub(super) fn is_alternative_to(&self, other: &Self) -> bool {
        let class_is_in_other = |c: char| match c {
            ' ' | '\n' => true,
            _ if c.is_alphabetic() => other.text.contains(char::is_alphabetic),
            _ if c.is_numeric() => other.text.contains(char::is_numeric),
            _ => other.text.contains(c),
        };
        let is_announced = self.score >= MIN_SCORE && self.lead.to_lowercase().contains("example");
        is_announced && self.text != other.text && self.text.chars().all(class_is_in_other)
    }
}

/// Returns every code block and inline example in page order, then the examples in lists.
pub fn candidates(page: &Page, shape: Option<&InputShape>) -> Vec<Candidate> {
    let mut found = Vec::new();
    for (article, part) in page.articles.iter().zip([Part::One, Part::Two]) {
        let mut paragraph = String::new();
        for (index, block) in article.iter().enumerate() {
            if block.kind == BlockKind::Code {
                found.push(Candidate::new(part, index, &paragraph, &block.text()));
                paragraph.clear();
            } else {
                found.extend(inline_example(part, index, block, shape));
                paragraph = block.text();
            }
        }
    }
    for (article, part) in page.articles.iter().zip([Part::One, Part::Two]) {
        found.extend(listed_examples(part, article));
    }
    if let Some(shape) = shape {
        for candidate in &mut found {
            candidate.text = shape.reformat(&candidate.text);
            if !shape.resembles(&candidate.text) {
                candidate.score = candidate.score.saturating_sub(MISMATCH_PENALTY);
            }
        }
    }
    found
}

/// Finds list items after "For example:", such as "`(())` ends on floor `0`".
fn listed_examples(part: Part, article: &Article) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut lead = String::new();
    for (index, block) in article.iter().enumerate() {
        if block.kind != BlockKind::Item(1) {
            lead = if block.kind == BlockKind::Paragraph { block.text() } else { String::new() };
            continue;
        }
        let code: Vec<_> = block.spans.iter().filter(|span| span.style.code).collect();
        let Some((input, rest)) = code.split_first() else { continue };
        let is_number = |span: &&&Inline| span.text.parse::<i128>().is_ok();
        let emphasised = rest.iter().rev().find(|span| span.style.emphasis);
        let numbers: Vec<_> = rest.iter().filter(is_number).collect();
        let value = emphasised.or(if numbers.len() == 1 { Some(numbers[0]) } else { None });
        if let Some(value) = value
            && introduces_example_list(&lead)
            && !input.style.emphasis
        {
            let mut candidate = Candidate::new(part, index, &lead, &input.text);
            candidate.value = Some(value.text.clone());
            candidate.score = i32::MIN;
            found.push(candidate);
        }
    }
    found
}

fn introduces_example_list(paragraph: &str) -> bool {
    let lead = last_sentence(paragraph).to_lowercase();
    lead.ends_with("for example:") || lead.contains("examples")
}

/// Returns the candidate with the highest score, or the first of them in a tie.
pub fn most_likely(candidates: &[Candidate]) -> Option<&Candidate> {
    candidates.iter().min_by_key(|candidate| Reverse(candidate.score))
}

/// Returns the example that part 2 introduces, unless the text later goes back to the old one.
/// Usually there is none, because part 2 reuses the example from part 1.
pub fn last_new_example<'a>(
    candidates: &'a [Candidate],
    article: &Article,
) -> Option<&'a Candidate> {
    for candidate in candidates.iter().rev() {
        let later_blocks = &article[candidate.block + 1..];
        if candidate.score >= MIN_SCORE && !later_blocks.iter().any(goes_back_to_old_example) {
            return Some(candidate);
        }
    }
    None
}

fn goes_back_to_old_example(block: &Block) -> bool {
    let text = block.text().to_lowercase();
    block.kind == BlockKind::Paragraph
        && text.trim_end().ends_with(':')
        && contains_any(&text, &["same", "as before", "original", "first example"])
}

fn score(paragraph: &str, lead: &str) -> i32 {
    let lead = lead.to_lowercase();
    let mut score = 0;
    for cue in CUES {
        if contains_any(&lead, cue.words) {
            score += cue.weight;
        }
    }
    if paragraph.contains("puzzle input") {
        score += PUZZLE_INPUT_BONUS;
    }
    score
}

/// Finds the code in a sentence such as "For example, suppose that you have `3,1,2`".
fn inline_example(
    part: Part,
    index: usize,
    block: &Block,
    shape: Option<&InputShape>,
) -> Option<Candidate> {
    let at = block.spans.iter().position(|span| span.style.code)?;
    let before: String = block.spans[..at].iter().map(|span| span.text.as_str()).collect();
    let code = &block.spans[at].text;

    let lead = last_sentence(&before).to_lowercase();
    let is_announced = lead.contains("example") && contains_any(&lead, &["suppose", " if "]);
    let mut candidate = Candidate::new(part, index, &before, code);
    if is_announced && code.len() >= MIN_INLINE_LEN {
        candidate.score -= INLINE_PENALTY;
    } else if lead.contains("example") && shape?.could_be_a_line(code) {
        // This wins only if no code block resembles the real input.
        candidate.score -= MISMATCH_PENALTY / 2;
    } else {
        return None;
    }
    Some(candidate)
}

fn contains_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

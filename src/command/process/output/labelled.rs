//! Finds answers in output that has labels, such as `Part 1: 15`.

use std::collections::BTreeMap;

use tinsel::Part;
use tinsel::internal::Parts;

use super::tokens::{Token, TokenKind, is_placeholder};
use super::unlabelled::{candidates_in, sole_value};
use super::{Value, Values};

/// One occurrence of a label, and the tokens that may belong to it.
struct Section<'a> {
    before: &'a [Token<'a>],
    /// The rest of its line, up to the next label.
    after: &'a [Token<'a>],
    /// The following lines, up to the next one that has a label.
    below: &'a [Vec<Token<'a>>],
}

#[derive(Default)]
struct Candidates {
    values: Vec<Value>,
    /// Used only if there are no `values`, as with `Part 2: 1234 seconds`.
    fallback: Option<String>,
}

/// Returns `None` if none of the `possible` parts has a label.
pub fn read(lines: &[Vec<Token>], possible: Parts) -> Option<Values> {
    let mut found: BTreeMap<Part, Candidates> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        let mut pieces = line.split(Token::is_label);
        let mut before = pieces.next().unwrap_or_default();
        let mut labels = line.iter().filter(|token| token.is_label()).peekable();
        while let (Some(label), Some(after)) = (labels.next(), pieces.next()) {
            let below = if labels.peek().is_none() { lines_below(lines, index) } else { &[] };
            let section = Section { before, after, below };
            if let TokenKind::Label(part) = label.kind
                && possible.contains(part)
                && section.is_answer_section()
            {
                section.add_to(found.entry(part).or_default());
            }
            before = &[];
        }
    }
    if found.is_empty() {
        return None;
    }

    let mut values: Values = found.into_iter().map(|(part, found)| (part, found.best())).collect();
    if possible == Parts::Both && values.len() == 1 {
        guess_unlabelled_part(lines, &mut values);
    }
    Some(values)
}

fn has_label(line: &[Token]) -> bool {
    line.iter().any(Token::is_label)
}

fn lines_below<'a>(lines: &'a [Vec<Token<'a>>], index: usize) -> &'a [Vec<Token<'a>>] {
    let rest = &lines[index + 1..];
    &rest[..rest.iter().position(|line| has_label(line)).unwrap_or(rest.len())]
}

/// Guesses the other part in an output such as `Part 1: 15` followed by `12`.
fn guess_unlabelled_part(lines: &[Vec<Token>], values: &mut Values) {
    let labelled = |line: &Vec<Token>| has_label(line);
    let (part, nearby) = match values.first_key_value() {
        Some((Part::One, Value::Labelled(first) | Value::Guess(first))) => {
            let below = lines_below(lines, lines.iter().rposition(labelled).unwrap_or(0));
            let last_number = || {
                below
                    .last()
                    .and_then(|line| candidates_in(line).pop())
                    .filter(Token::could_be_answer)
            };
            let last = below.iter().rev().find_map(|line| sole_value(line)).or_else(last_number);
            (Part::Two, last.filter(|token| token.text != first))
        }
        Some((Part::Two, _)) => {
            let above = &lines[..lines.iter().position(labelled).unwrap_or(0)];
            (Part::One, above.iter().rev().find_map(|line| sole_value(line)))
        }
        _ => return,
    };
    if let Some(token) = nearby {
        values.insert(part, Value::Guess(token.text.to_owned()));
    }
}

impl Section<'_> {
    /// False for `Example part 1: 7`, `Part 1 time: 3` and `Part 1 done`.
    fn is_answer_section(&self) -> bool {
        let ends_heading =
            |token: &Token| matches!(token.kind, TokenKind::Colon | TokenKind::Number);
        let heading = self.after.split(ends_heading).next().unwrap_or_default();
        let lead_in = self.before.rsplit(ends_heading).next().unwrap_or_default();
        let has_duration =
            |tokens: &[Token]| tokens.iter().any(|token| token.kind == TokenKind::Duration);
        let is_timing_label =
            |tokens: &[Token]| tokens.iter().any(Token::is_time_word) && !has_duration(tokens);
        let is_time_phrase = |pair: &[Token]| pair[0].text == "in" && has_duration(&pair[1..]);
        let is_footer = heading.len() == self.after.len()
            && (heading.iter().any(|token| {
                token.is_time_word() || matches!(token.text, "done" | "finished" | "completed")
            }) || heading.windows(2).any(is_time_phrase));
        !(self.before.iter().chain(heading).any(Token::is_example_word)
            || is_timing_label(heading)
            || is_timing_label(lead_in)
            || is_footer)
    }

    /// Whether a number that was set aside could be the answer instead of `value`, as in
    /// `5 workers take 56 seconds`, `Decimal('56')`, or `with 4 threads` above a line with `56`.
    fn may_have_other_answer(&self, value: &str) -> bool {
        for (index, token) in self.after.iter().enumerate() {
            let unit = self.after.get(index + 1).map_or("seconds", |next| next.text);
            if token.kind == TokenKind::Duration
                && !token.in_brackets
                && token.text.parse::<u64>().is_ok()
                && unit == "seconds"
            {
                return true;
            }
        }
        // The first row of a picture, or a number that runs into the next label.
        let has_glued_number = self.after.iter().any(|token| {
            token.text != value
                && token.text.starts_with(char::is_numeric)
                && token.text.to_lowercase().ends_with("part")
        });
        if value.contains("..") || has_glued_number {
            return true;
        }
        let is_other_number =
            |token: &Token| token.kind == TokenKind::Number && token.text != value;
        let is_word = value.chars().all(char::is_alphabetic) && value.contains(char::is_lowercase);
        let is_in_prose = self.after.iter().any(|token| token.is_prose() && token.text != value);
        (is_word && self.after.iter().any(is_other_number))
            || ((is_word || is_in_prose) && self.below.iter().flatten().any(is_other_number))
    }

    /// Looks for a value after the label, or else before it or on the lines below.
    fn add_to(&self, candidates: &mut Candidates) {
        let colon = self.after.iter().position(|token| token.kind == TokenKind::Colon);
        let (heading, body) = self.after.split_at(colon.unwrap_or(0));
        let mut body: Vec<Token> = body.to_vec();
        body.retain(|token| !matches!(token.kind, TokenKind::Colon | TokenKind::Ignored));
        // In `14 + 1 = 15` and `15 = 3 * 5`, the answer could be on either side.
        let is_equation = |three: &[Token]| {
            three[0].kind == TokenKind::Number && three[1].text == "=" && three[2].could_be_answer()
        };
        if self.after.windows(3).any(|three| !three[1].in_brackets && is_equation(three)) {
            return candidates.values.push(Value::NotFound);
        }
        if let Some(value) = value_after_label(&body, colon.is_some()) {
            return candidates.values.push(match value {
                Value::Labelled(text) if self.may_have_other_answer(&text) => Value::Guess(text),
                value => value,
            });
        }

        let is_duration = |token: &&Token| token.kind == TokenKind::Duration && !token.in_brackets;
        if let Some(duration) = body.first().filter(is_duration) {
            candidates.fallback = Some(duration.text.to_owned());
            return;
        }
        let before = if colon.is_none() { candidates_in(self.before) } else { Vec::new() };
        let below: Vec<Token> = self.below.iter().flat_map(|line| candidates_in(line)).collect();
        match (&before[..], &below[..]) {
            ([token], []) | ([], [token]) => {
                candidates.values.push(Value::Labelled(token.text.to_owned()));
            }
            ([.., token], []) | (_, [.., token]) => {
                candidates.values.push(Value::Guess(token.text.to_owned()));
            }
            ([], []) => {
                let last = candidates_in(heading).pop().or(body.pop());
                if let Some(token) = last {
                    candidates.fallback = Some(token.text.to_owned());
                }
            }
        }
    }
}

fn value_after_label(body: &[Token], follows_colon: bool) -> Option<Value> {
    let mut tokens: Vec<&Token> = body.iter().filter(|token| !token.in_brackets).collect();
    // Brackets contain a remark, as in `15 (2500 rounds)`, or wrap the value, as in `Some(15)`.
    let is_wrapped = tokens.iter().all(|token| matches!(token.text, "Some" | "Ok" | "np.int64"));
    if follows_colon && is_wrapped {
        tokens = body.iter().collect();
    }
    tokens.retain(|token| token.kind != TokenKind::Duration && !token.is_time_word());
    let values: Vec<&Token> =
        tokens.iter().copied().filter(|token| token.could_be_answer()).collect();

    let first = *tokens.first()?;
    if is_placeholder(first.text) {
        return Some(Value::Placeholder(first.text.to_owned()));
    }
    let Some(last) = values.last() else {
        let is_one_word = tokens[1..].iter().all(|token| token.text == "in");
        let is_answer = follows_colon && is_one_word && !first.is_status_word();
        return is_answer.then(|| Value::Labelled(first.text.to_owned()));
    };
    Some(if values.iter().all(|token| token.text == last.text) {
        Value::Labelled(last.text.to_owned())
    } else if tokens.iter().any(|token| token.is_unresolved_expectation()) {
        Value::NotFound
    } else if first.could_be_answer() {
        Value::Guess(first.text.to_owned())
    } else if tokens.iter().any(|token| matches!(token.text, "not" | "vs" | "but" | "instead")) {
        Value::NotFound
    } else {
        Value::Guess(last.text.to_owned())
    })
}

impl Candidates {
    /// Returns the last value, downgraded to a guess if an earlier one differs.
    fn best(mut self) -> Value {
        match self.values.pop() {
            Some(Value::Labelled(text))
                if self.values.iter().any(|value| *value != Value::Labelled(text.clone())) =>
            {
                Value::Guess(text)
            }
            Some(value) => value,
            None => self.fallback.map_or(Value::NotFound, Value::Guess),
        }
    }
}

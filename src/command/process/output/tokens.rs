//! Splits a line of a program's output into tokens, and classifies them.

use tinsel::Part;

use crate::puzzle::path_info::parse_part_word;

const MAX_LABEL_LEN: usize = 40;
const PART_WORDS: &[&str] = &["part", "pt", "p", "star"];
/// A number after one of these is not an answer.
const COUNTER_WORDS: &[&str] = &["day", "year", "puzzle", "task", "problem", "aoc"];
const EXPECTATION_WORDS: &[&str] = &["expected", "expect", "expecting", "want", "wanted", "should"];
const TIME_WORDS: &[&str] = &["time", "runtime", "took", "taken", "elapsed", "duration", "timing"];
const EXAMPLE_WORDS: &[&str] = &["example", "sample", "test"];
/// Words that are not answers even when alone on a line.
const STATUS_WORDS: &[&str] =
    &["done", "finished", "ok", "result", "results", "answer", "answers", "solution", "input"];
const TIME_UNITS: &[&str] = &[
    "ns",
    "us",
    "µs",
    "μs",
    "ms",
    "s",
    "sec",
    "secs",
    "second",
    "seconds",
    "nanoseconds",
    "microseconds",
    "milliseconds",
    "millis",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// `Part 1`, `p2` and the like.
    Label(Part),
    /// `:`, `=`, a dash or an arrow.
    Colon,
    /// An integer, or a list such as `3,1,2`.
    Number,
    /// A decimal, or a number that has a time unit or follows a word such as "took".
    Duration,
    Word,
    /// Never an answer: a day's number, an expected value, or the rest of a label or duration.
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub in_brackets: bool,
    ends_with_comma: bool,
}

impl Token<'_> {
    pub fn is_label(&self) -> bool {
        matches!(self.kind, TokenKind::Label(_))
    }

    pub fn is_time_word(&self) -> bool {
        self.is_one_of(TIME_WORDS)
    }

    pub fn is_example_word(&self) -> bool {
        self.is_one_of(EXAMPLE_WORDS)
    }

    pub fn is_status_word(&self) -> bool {
        self.is_one_of(STATUS_WORDS)
    }

    /// Whether this is a word like "expected" whose value was not identified. Any nearby value
    /// could then be the expected answer rather than the program's own.
    pub fn is_unresolved_expectation(&self) -> bool {
        self.kind == TokenKind::Word && self.is_one_of(EXPECTATION_WORDS)
    }

    /// Whether a word looks like an answer even inside a sentence, as `CMZ` and `co,de,ka` do.
    pub fn looks_like_text_answer(&self) -> bool {
        let is_uppercase =
            self.text.len() >= 3 && self.text.bytes().all(|b| b.is_ascii_uppercase());
        self.kind == TokenKind::Word
            && (is_uppercase || self.text.contains(','))
            && !self.is_status_word()
    }

    /// Whether this is a word of a sentence, and not of a remark or of `in 3 ms`.
    pub fn is_prose(&self) -> bool {
        self.kind == TokenKind::Word
            && !self.in_brackets
            && self.text != "in"
            && !self.is_time_word()
    }

    pub fn could_be_answer(&self) -> bool {
        self.kind == TokenKind::Number || self.looks_like_text_answer()
    }

    fn is_one_of(&self, words: &[&str]) -> bool {
        self.kind != TokenKind::Number && contains_ignoring_case(words, self.text)
    }
}

/// Whether a program printed this in place of an answer that it does not have.
pub fn is_placeholder(text: &str) -> bool {
    let words =
        "none null nil nan undefined inf infinity error todo unsolved unimplemented skipped";
    words.split(' ').any(|word| word.eq_ignore_ascii_case(text.trim_start_matches('-')))
}

pub fn tokenize(line: &str) -> Vec<Token<'_>> {
    let mut tokens = split(line);
    for index in 0..tokens.len() {
        classify_in_context(&mut tokens, index);
    }
    tokens
}

fn split(line: &str) -> Vec<Token<'_>> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-+=.,".contains(c);
    let mut tokens: Vec<Token> = Vec::new();
    let mut depth = 0_usize;
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        // `p1=15` has three tokens, but a base-five answer such as `2=-1=0` is one.
        let separator = &piece[word.len()..];
        let texts: &[&str] = match word.split_once('=') {
            Some((name, value)) if !word.chars().all(|c| "012=-".contains(c)) => {
                &[name, "=", value, separator]
            }
            _ => &[word, separator],
        };
        for raw in texts {
            let text = raw.trim_end_matches([',', '.', '+']).trim_start_matches([',', '+']);
            let Some(kind) = kind_of(text) else { continue };
            let ends_with_comma = raw.ends_with(',');
            tokens.push(Token { text, kind, in_brackets: depth > 0, ends_with_comma });
        }
        if piece.ends_with(['(', '[']) {
            depth += 1;
        } else if piece.ends_with([')', ']']) {
            depth = depth.saturating_sub(1);
        }
    }
    tokens
}

/// Returns `None` for whitespace and decorative punctuation.
fn kind_of(text: &str) -> Option<TokenKind> {
    if !text.contains(char::is_alphanumeric) {
        return text.contains([':', '=', '-', '→']).then_some(TokenKind::Colon);
    }
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == '.');
    let starts_with_digit = suffix.len() < unsigned.len();
    Some(if starts_with_digit && normalise_integer(text).is_some() {
        TokenKind::Number
    } else if suffix.is_empty() {
        if text.contains('.') { TokenKind::Duration } else { TokenKind::Number }
    } else if starts_with_digit && contains_ignoring_case(TIME_UNITS, suffix) {
        TokenKind::Duration
    } else if let Some(part) = parse_label(text) {
        TokenKind::Label(part)
    } else {
        TokenKind::Word
    })
}

fn classify_in_context(tokens: &mut [Token], index: usize) {
    let token = tokens[index];
    let next = tokens.get(index + 1).copied();
    // The index of the next token that is neither a colon nor the "be" of "should be".
    let value_index = (index + 1..tokens.len().min(index + 4))
        .find(|&at| tokens[at].kind != TokenKind::Colon && tokens[at].text != "be");
    let number_index = value_index.filter(|&at| tokens[at].kind == TokenKind::Number);

    if token.kind == TokenKind::Number {
        let is_followed_by_colon = next.is_some_and(|next| next.text == ":");
        let follows_colon = index > 0 && tokens[index - 1].kind == TokenKind::Colon;
        if next.is_some_and(|next| next.is_one_of(TIME_UNITS)) {
            tokens[index].kind = TokenKind::Duration;
        } else if matches!(token.text, "1" | "2") && is_followed_by_colon && !follows_colon {
            // As in `1: 15` and `Answer 2: 12`.
            tokens[index].kind = TokenKind::Ignored;
        }
    } else if token.kind != TokenKind::Word {
        // Only words affect their neighbours.
    } else if token.is_one_of(PART_WORDS)
        && let Some(part) = next.and_then(|next| part_number(next.text))
    {
        tokens[index].kind = TokenKind::Ignored;
        tokens[index + 1].kind = TokenKind::Label(part);
    } else if index > 0
        && tokens[index - 1].kind == TokenKind::Duration
        && token.is_one_of(TIME_UNITS)
    {
        tokens[index].kind = TokenKind::Ignored;
    } else if token.is_one_of(COUNTER_WORDS) && number_index == Some(index + 1) {
        tokens[index + 1].kind = TokenKind::Ignored;
    } else if token.is_time_word()
        && let Some(number_index) = number_index
    {
        tokens[number_index].kind = TokenKind::Duration;
    } else if token.is_one_of(EXPECTATION_WORDS)
        && !token.ends_with_comma
        && let Some(value_index) = value_index
        && (number_index.is_some() || tokens[value_index].looks_like_text_answer())
    {
        for token in &mut tokens[index..=value_index] {
            token.kind = TokenKind::Ignored;
        }
    }
}

/// Parses a one-word label such as `p1`, `part_two`, `partOne` or `day2_part1`.
fn parse_label(word: &str) -> Option<Part> {
    if word.len() > MAX_LABEL_LEN || !word.contains(['p', 'P', 's', 'S']) {
        return None;
    }
    let word = word.to_ascii_lowercase();
    for name in PART_WORDS {
        for (at, _) in word.match_indices(name) {
            let rest = word[at + name.len()..].trim_start_matches(['_', '-']);
            let number = rest.split(['_', '-']).next().unwrap_or_default();
            // Only "part" may be followed by letters, or "pa" and "stara" would be labels.
            let is_unambiguous =
                *name == "part" || number.starts_with(|c: char| c.is_ascii_digit());
            if is_unambiguous
                && !word[..at].ends_with(char::is_alphabetic)
                && let Some(part) = part_number(number)
            {
                return Some(part);
            }
        }
    }
    None
}

fn part_number(word: &str) -> Option<Part> {
    match word.to_ascii_lowercase().as_str() {
        "i" => Some(Part::One),
        "ii" => Some(Part::Two),
        other => parse_part_word(other),
    }
}

/// Converts `5,934`, `5934.0`, `5.934e+03` or JavaScript's `5934n` to `5934`. Returns `None` for a
/// non-integer.
pub fn normalise_integer(text: &str) -> Option<String> {
    // Without a point or a plus sign, `59e34` could be hexadecimal.
    if text.contains(['.', '+'])
        && let Some((mantissa, exponent)) = text.split_once(['e', 'E'])
    {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = usize::from(exponent.parse::<u8>().ok()?).checked_sub(fraction.len())?;
        let digits = format!("{whole}{fraction}{}", "0".repeat(zeros));
        return digits.parse::<i128>().ok().map(|integer| integer.to_string());
    }
    let text = match text.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        Some(_) => return None,
        None => text.strip_suffix('n').unwrap_or(text),
    };
    let text = text.replace('_', ",");
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let mut groups = text.strip_prefix('-').unwrap_or(&text).split(',');
    let first = groups.next()?;
    let is_integer = is_digits(first)
        && groups.all(|group| first.len() <= 3 && group.len() == 3 && is_digits(group));
    is_integer.then(|| text.replace(',', ""))
}

fn contains_ignoring_case(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

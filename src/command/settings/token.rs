//! Parses session tokens, and keeps them out of output.

use std::fmt;

use anyhow::{Result, ensure};

/// A session token or a leaderboard key. It has no `Display`, and its `Debug` output is redacted.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

/// A shorter token could match ordinary text by chance, so it is not searched for.
const MIN_SEARCHABLE_LEN: usize = 6;

impl Token {
    /// Parses a token as people paste it: padded, quoted, or as a whole cookie header.
    pub fn parse(pasted: &str) -> Result<Option<Self>> {
        let padding = |c: char| c.is_whitespace() || "\"'“”‘’\u{feff}\u{200b}".contains(c);
        let mut value = pasted;
        if let Some(at) = pasted.to_ascii_lowercase().rfind("session=") {
            value = &pasted[at + "session=".len()..];
        }
        let value = value.split(';').next().unwrap_or_default().trim_matches(padding);
        let is_hex = value.chars().all(|c| c.is_ascii_hexdigit());
        let value = if is_hex { &value.to_ascii_lowercase() } else { value };
        (!value.is_empty()).then(|| Self::exact(value)).transpose()
    }

    /// Validates `value` without trimming or lowercasing it.
    pub fn exact(value: &str) -> Result<Self> {
        ensure!(
            value.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)),
            "expected one word of letters and digits, but found whitespace or special characters"
        );
        Ok(Self(value.to_owned()))
    }

    /// Returns the secret. Use this only for requests and for the file that `login` saves.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Ignores case, because `parse` lowercases hex tokens.
    pub fn occurs_in(&self, text: &str) -> bool {
        self.0.len() >= MIN_SEARCHABLE_LEN
            && text.to_ascii_lowercase().contains(&self.0.to_ascii_lowercase())
    }

    /// Redacts the token in a server's response, which may echo the request.
    pub fn redact(&self, mut text: String) -> String {
        if !self.occurs_in(&text) {
            return text;
        }
        let (lowercase, token) = (text.to_ascii_lowercase(), self.0.to_ascii_lowercase());
        let starts: Vec<_> = lowercase.match_indices(&token).map(|(start, _)| start).collect();
        for start in starts.into_iter().rev() {
            text.replace_range(start..start + token.len(), "[secret]");
        }
        text
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[secret]")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::random_strings;

    #[test]
    fn every_way_of_pasting_gives_the_same_token() {
        for pasted in [
            "abc123",
            "ABC123",
            " 'abc123'\r\n",
            "\u{feff}session=abc123",
            "\"session=abc123\"",
            "“abc123”",
            "Cookie: _ga=GA1.2; session=abc123; theme=dark",
            "export AOC_SESSION=\"session=abc123\"",
        ] {
            assert_eq!(Token::parse(pasted).unwrap().unwrap().reveal(), "abc123", "{pasted:?}");
        }
        assert_eq!(Token::parse(" \"\"\n").unwrap(), None);
    }

    #[test]
    fn an_echoed_token_is_redacted_in_either_case() {
        let secret = "5ec7e7".repeat(20);
        let token = Token::parse(&secret).unwrap().unwrap();
        let echo = format!("é {secret} {}", secret.to_uppercase());
        assert_eq!(token.redact(echo), "é [secret] [secret]");
    }

    #[test]
    fn tokens_are_header_safe_and_errors_never_quote_them() {
        for pasted in
            random_strings(&["5ec7e7", "session=", "İ", " ", "\r\n", ";", "\"", "\0", "="], 5)
        {
            match Token::parse(&pasted) {
                Ok(Some(token)) => {
                    assert!(token.reveal().chars().all(|c| c.is_ascii_alphanumeric()));
                    assert_eq!(format!("{token:?}"), "[secret]");
                }
                Ok(None) => {}
                Err(error) => assert!(!format!("{error:?}").contains("5ec7e7")),
            }
        }
    }
}

//! Detects error messages and web pages that were received in place of an input.

use std::fmt;

use crate::base::text::one_line;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    LoggedOut,
    Locked,
    ErrorMessage,
    WebPage,
}

/// Lowercase prefixes that identify each kind.
const PREFIXES: [(&str, Refusal); 8] = [
    ("puzzle inputs differ by user", Refusal::LoggedOut),
    ("please don't repeatedly request this endpoint", Refusal::Locked),
    ("404 not found", Refusal::ErrorMessage),
    ("500 internal server error", Refusal::ErrorMessage),
    ("internal server error", Refusal::ErrorMessage),
    ("502 bad gateway", Refusal::ErrorMessage),
    ("<!doctype html", Refusal::WebPage),
    ("<html", Refusal::WebPage),
];

impl Refusal {
    pub fn find_in(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let start = one_line(&text[..text.floor_char_boundary(100)]).to_lowercase();
        for (phrase, refusal) in PREFIXES {
            if start.starts_with(phrase) {
                let is_login_page = refusal == Self::WebPage && text.contains("/auth/");
                return Some(if is_login_page { Self::LoggedOut } else { refusal });
            }
        }
        None
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LoggedOut => "a request to log in",
            Self::Locked => "the message for a locked day",
            Self::ErrorMessage => "an error message",
            Self::WebPage => "a web page",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_that_look_like_markup_are_accepted() {
        assert_eq!(Refusal::find_in("<x=1, y=2, z=3>\n"), None);
        assert_eq!(Refusal::find_in("404\n500\n"), None);
        assert_eq!(Refusal::find_in("\n<!DOCTYPE html>"), Some(Refusal::WebPage));
    }
}

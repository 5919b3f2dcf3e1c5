use std::fmt;

use crate::base::text::one_line;

/// Something that the site, or a server on the way, sends in place of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    LoggedOut,
    Locked,
    ErrorMessage,
    WebPage,
}

impl Refusal {
    pub fn find_in(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let opening = one_line(&text[..text.floor_char_boundary(100)]).to_lowercase();
        let opens = |phrases: &[&str]| phrases.iter().any(|phrase| opening.starts_with(phrase));
        let errors = [
            "404 not found",
            "500 internal server error",
            "internal server error",
            "502 bad gateway",
        ];
        if opens(&["puzzle inputs differ by user"]) {
            Some(Self::LoggedOut)
        } else if opens(&["please don't repeatedly request this endpoint"]) {
            Some(Self::Locked)
        } else if opens(&errors) {
            Some(Self::ErrorMessage)
        } else if opens(&["<!doctype html", "<html"]) {
            Some(if text.contains("/auth/") { Self::LoggedOut } else { Self::WebPage })
        } else {
            None
        }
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
    fn inputs_that_look_like_markup_are_no_refusal() {
        assert_eq!(Refusal::find_in("<x=1, y=2, z=3>\n"), None);
        assert_eq!(Refusal::find_in("404\n500\n"), None);
        assert_eq!(Refusal::find_in("\n<!DOCTYPE html>"), Some(Refusal::WebPage));
    }
}

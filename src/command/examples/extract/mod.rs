//! Guesses a puzzle's example and its expected values from the wording of its page.

mod input;
mod value;

use tinsel::Part;

pub use input::{Candidate, candidates};

use super::editor::Proposal;
use crate::site::article::Article;
use crate::site::page::Page;

/// The best guess for a part, if the page has that part and any example.
pub fn propose(page: &Page, part: Part) -> Option<Proposal> {
    let article = article_of(page, part)?;
    let mut own = candidates(page);
    own.retain(|candidate| candidate.part == part);
    let chosen = match part {
        Part::One => Some(input::most_likely(&own)?),
        Part::Two => input::last_new_example(&own, article),
    };
    let proposal = proposal(article, part, chosen);
    if proposal.input.is_none() && proposal.value.is_none() {
        return None;
    }
    Some(proposal)
}

/// The guess for a part, given the user's choice of input.
pub fn propose_with(page: &Page, part: Part, candidate: &Candidate) -> Option<Proposal> {
    Some(proposal(article_of(page, part)?, part, Some(candidate)))
}

fn article_of(page: &Page, part: Part) -> Option<&Article> {
    match part {
        Part::One => page.articles.first(),
        Part::Two => page.articles.get(1),
    }
}

fn proposal(article: &Article, part: Part, input: Option<&Candidate>) -> Proposal {
    match input {
        Some(Candidate { text, lead, .. }) => {
            Proposal { part, input: Some(text.clone()), value: value::guess(article, lead) }
        }
        None => Proposal { part, input: None, value: value::guess(article, "") },
    }
}

fn last_sentence(text: &str) -> &str {
    let text = text.trim_end();
    let mut start = 0;
    for ending in [". ", "? ", "! ", ".) "] {
        if let Some(at) = text.rfind(ending) {
            start = start.max(at + ending.len());
        }
    }
    &text[start..]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The proposal for the last of the articles.
    fn guess(articles: &[&str]) -> Proposal {
        let mut html = String::new();
        for body in articles {
            html += &format!("<article class=day-desc>{body}</article>");
        }
        let part = if articles.len() == 1 { Part::One } else { Part::Two };
        propose(&Page::parse(&html), part).unwrap()
    }

    fn expected(part: Part, input: Option<&str>, value: &str) -> Proposal {
        Proposal { part, input: input.map(str::to_owned), value: Some(value.to_owned()) }
    }

    #[test]
    fn a_diagram_is_passed_over_and_markup_becomes_plain_text() {
        let page = "<p>A sled looks like this:</p><pre><code>__/</code></pre>\
            <p>You list the sleds (your puzzle input). For example:</p>\
            <pre><code>  1 &lt; <em>2</em>\n3 < 4\n</code></pre>\
            <p>That makes <code>2 * 3 = <em>6</em></code>, with <em>at most <code>5</code> elves</em>. How many after <code><em>9</em></code> days?</p>";
        assert_eq!(guess(&[page]), expected(Part::One, Some("  1 < 2\n3 < 4\n"), "6"));
    }

    #[test]
    fn the_larger_example_gets_the_last_value() {
        let page = "<p>For example:</p><pre>a</pre><p>It has <em>1</em>. Here is \
            a larger example:</p>\
            <pre>b</pre><p>It has <em><code>2</code></em>.</p>";
        assert_eq!(guess(&[page]), expected(Part::One, Some("b\n"), "2"));
    }

    #[test]
    fn an_example_may_be_inline() {
        let page = "<p>For example, suppose the bells are <code>4,1,3</code>. They ring \
            <code>8</code> times.</p>";
        assert_eq!(guess(&[page]), expected(Part::One, Some("4,1,3\n"), "8"));
    }

    #[test]
    fn part_two_reuses_the_example_unless_it_announces_its_own() {
        let reused =
            "<p>The example above becomes:</p><pre>x</pre><p>So <code><em>7</em></code>.</p>";
        assert_eq!(guess(&["<p>1</p>", reused]), expected(Part::Two, None, "7"));
        let own = "<p>Here is another example:</p><pre>y</pre><p>So <code><em>8</em></code>.</p>";
        assert_eq!(guess(&["<p>1</p>", own]), expected(Part::Two, Some("y\n"), "8"));
    }
}

//! Guesses examples and their values from the puzzle text and the shape of the real input.

mod input;
mod shape;
mod value;

use std::collections::BTreeMap;

use tinsel::Part;

pub use input::{Candidate, candidates};
pub use shape::InputShape;

use super::editor::Proposal;
use crate::site::article::Article;
use crate::site::page::Page;

const MAX_PROPOSALS: usize = 8;

/// The candidate inputs and values on a page, for the user to choose from.
#[derive(Default)]
pub struct PageCandidates {
    pub candidates: Vec<Candidate>,
    /// For each part, the text that is formatted like a result, in page order.
    pub values: BTreeMap<Part, Vec<String>>,
}

impl PageCandidates {
    pub fn of(page: &Page, shape: Option<&InputShape>) -> Self {
        let parts = [Part::One, Part::Two].into_iter().zip(&page.articles);
        let values = parts.map(|(part, article)| (part, value::candidates(article))).collect();
        Self { candidates: candidates(page, shape), values }
    }
}

/// Returns a part's examples that have a value, most likely first. If none has a value, returns
/// only the most likely example.
pub fn propose(page: &Page, shape: Option<&InputShape>, part: Part) -> Vec<Proposal> {
    let Some(section) = Section::of(page, shape, part) else { return Vec::new() };
    let example_of_part_one =
        Section::of(page, shape, Part::One).and_then(|first| first.likeliest().cloned());
    let likeliest = section.likeliest();

    let mut proposals = Vec::new();
    match likeliest {
        Some(example) => {
            let mut examples = vec![example];
            examples
                .extend(section.snippets.iter().filter(|other| other.is_alternative_to(example)));
            proposals.extend(examples.into_iter().map(|example| section.proposal(example)));
        }
        None if example_of_part_one.is_some() => {
            // Part 2 reuses part 1's example. Its value comes before any list of new examples.
            let end = section.listed.first().map_or(section.article.len(), |first| first.block);
            let value = value::guess(section.article, 0..end, "");
            proposals.push(Proposal { part, input: None, value });
        }
        None => {}
    }
    // List items are whole inputs only if part 1's example is a single line.
    if example_of_part_one.is_none_or(|first| first.text.lines().count() == 1) {
        proposals.extend(section.listed.iter().map(|example| section.proposal(example)));
    }

    if proposals.iter().any(|proposal| proposal.value.is_some()) {
        proposals.retain(|proposal| proposal.value.is_some());
        proposals.truncate(MAX_PROPOSALS);
    } else {
        proposals.retain(|proposal| proposal.input.is_some());
        proposals.truncate(1);
    }
    proposals
}

/// Guesses the value for `part`, given the input that the user chose.
pub fn propose_from_candidate(
    page: &Page,
    shape: Option<&InputShape>,
    part: Part,
    candidate: &Candidate,
) -> Option<Proposal> {
    let section = Section::of(page, shape, part)?;
    let own_value = if candidate.part == part { section.proposal(candidate).value } else { None };
    let whole = 0..section.article.len();
    let value = own_value.or_else(|| value::guess(section.article, whole, &candidate.lead));
    Some(Proposal { part, input: Some(candidate.text.clone()), value })
}

/// One part's text, and the candidate inputs in it.
struct Section<'a> {
    part: Part,
    article: &'a Article,
    snippets: Vec<Candidate>,
    /// The small examples in lists, which already have values.
    listed: Vec<Candidate>,
}

impl<'a> Section<'a> {
    fn of(page: &'a Page, shape: Option<&InputShape>, part: Part) -> Option<Self> {
        let own = candidates(page, shape).into_iter().filter(|candidate| candidate.part == part);
        let (listed, snippets) = own.partition(|candidate| candidate.value.is_some());
        Some(Self { part, article: page.articles.get(part as usize)?, snippets, listed })
    }

    fn likeliest(&self) -> Option<&Candidate> {
        match self.part {
            Part::One => input::most_likely(&self.snippets),
            Part::Two => input::last_new_example(&self.snippets, self.article),
        }
    }

    /// Looks for the value between `example` and the next similar example.
    fn proposal(&self, example: &Candidate) -> Proposal {
        let likeliest = self.likeliest().map(|likeliest| likeliest.block);
        let is_next = |other: &&Candidate| {
            other.block > example.block
                && (other.is_alternative_to(example) || Some(other.block) == likeliest)
        };
        let end = self.snippets.iter().find(is_next).map_or(self.article.len(), |next| next.block);
        let guess = || value::guess(self.article, example.block..end, &example.lead);
        let value = example.value.clone().or_else(guess);
        Proposal { part: self.part, input: Some(example.text.clone()), value }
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

    /// Returns the first proposal for the last article.
    fn guess(articles: &[&str]) -> Proposal {
        let mut html = String::new();
        for body in articles {
            html += &format!("<article class=day-desc>{body}</article>");
        }
        let part = if articles.len() == 1 { Part::One } else { Part::Two };
        propose(&Page::parse(&html), None, part).remove(0)
    }

    fn expected(part: Part, input: Option<&str>, value: &str) -> Proposal {
        Proposal { part, input: input.map(str::to_owned), value: Some(value.to_owned()) }
    }

    #[test]
    fn skips_a_diagram_and_strips_markup() {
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
    fn each_example_gets_its_own_value() {
        let page = "<article class=day-desc><p>Here is your puzzle input. For example:</p>\
            <pre>a</pre><p>It has <em><code>1</code></em>. Here is another example:</p>\
            <pre>b</pre><p>It has <em><code>2</code></em>. For example:</p><ul>\
            <li><code>xy</code> rings <code>3</code> bells.</li>\
            <li><code>yy</code> rings <code>4</code> bells.</li></ul></article>";
        let pairs = [("a\n", "1"), ("b\n", "2"), ("xy\n", "3"), ("yy\n", "4")];
        let proposals = pairs.map(|(input, value)| expected(Part::One, Some(input), value));
        assert_eq!(propose(&Page::parse(page), None, Part::One), proposals);
    }

    #[test]
    fn an_earlier_example_does_not_take_the_value_of_the_likeliest() {
        let page = "<article class=day-desc><p>For example:</p><pre>a</pre>\
            <p>Here is a longer example:</p><pre>a+a</pre><p>It has <em>2</em>.</p></article>";
        assert_eq!(
            propose(&Page::parse(page), None, Part::One),
            [expected(Part::One, Some("a+a\n"), "2")]
        );
    }

    #[test]
    fn skips_blocks_unlike_the_real_input_in_both_parts() {
        let page = Page::parse(
            "<article class=day-desc><p>For example:</p><pre>#.#</pre><p>It is written:</p>\
            <pre>1,3</pre><p>It has <em>2</em>.</p></article><article class=day-desc>\
            <p>For example:</p><pre>###</pre><p>It has <em>3</em>.</p></article>",
        );
        let proposals = |part| propose(&page, Some(&InputShape::of("40,51\n")), part);
        assert_eq!(proposals(Part::One), [expected(Part::One, Some("1,3\n"), "2")]);
        assert_eq!(proposals(Part::Two), [expected(Part::Two, None, "3")]);
    }

    #[test]
    fn inline_code_like_the_real_input_outranks_a_drawing() {
        let page = Page::parse(
            "<article class=day-desc><p>For example, the seed <code>42</code> grows this:</p>\
            <pre>#.#</pre><p>It has <em>2</em>.</p></article>",
        );
        let proposals = propose(&page, Some(&InputShape::of("987\n")), Part::One);
        assert_eq!(proposals, [expected(Part::One, Some("42\n"), "2")]);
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
        assert_eq!(guess(&["<pre>a</pre>", reused]), expected(Part::Two, None, "7"));
        let own = "<p>Here is another example:</p><pre>y</pre><p>So <code><em>8</em></code>.</p>";
        assert_eq!(guess(&["<pre>a</pre>", own]), expected(Part::Two, Some("y\n"), "8"));
    }
}

//! Guesses a puzzle's example and its expected values from the wording of its page.

use tinsel::Part;
use tinsel::internal::normalise;

use super::editor::Proposal;
use crate::site::article::{Article, Block, BlockKind, Span};
use crate::site::page::Page;

/// Words in the sentence before a piece of code, and how strongly they announce an input.
const CUES: [(&[&str], i32); 6] = [
    (&["example"], 6),
    (&["suppose", "consider", "given", "might look"], 2),
    // The last result on a page is that of its largest example.
    (&["a larger example", "a longer example", "a bigger example", "complex example"], 8),
    (&["smaller", "simpler", "shorter"], -6),
    (&["above", "again", "same", "this example", "the example", "the larger", "previous"], -9),
    (&["would", "become", "result", "produce", "diagram", "after"], -3),
];
/// For a paragraph that says this, the example that follows has the input's own form.
const INPUT_CUE: (&str, i32) = ("puzzle input", 6);
/// What a piece of code needs, to be taken for a new example.
const CONVINCING: i32 = 5;

/// A piece of code that may be an example's input.
pub struct Candidate {
    pub part: Part,
    /// Normalised.
    pub text: String,
    /// The sentence that leads up to it.
    pub lead: String,
    /// The index of its block in the article.
    block: usize,
    score: i32,
}

/// Every code block of the page in order, and any inline code that is announced as an example.
pub fn candidates(page: &Page) -> Vec<Candidate> {
    let mut found = Vec::new();
    for (article, part) in page.articles.iter().zip([Part::One, Part::Two]) {
        let mut paragraph = String::new();
        for (index, block) in article.iter().enumerate() {
            let mut add = |text: &str, before: &str, penalty: i32| {
                let lead = last_sentence(before).to_owned();
                let score = score(before, &lead) - penalty;
                found.push(Candidate {
                    part,
                    text: normalise(text.to_owned()),
                    lead,
                    block: index,
                    score,
                });
            };
            if block.kind == BlockKind::Code {
                add(&block.text(), &std::mem::take(&mut paragraph), 0);
            } else {
                if let Some((before, code)) = inline_example(block) {
                    add(code, &before, 3);
                }
                paragraph = block.text();
            }
        }
    }
    found
}

/// The best guess for a part, if the page has that part and any example.
pub fn propose(page: &Page, part: Part) -> Option<Proposal> {
    let article = article_of(page, part)?;
    let all = candidates(page);
    let own = all.iter().filter(|candidate| candidate.part == part);
    let chosen = match part {
        // Among equals, the first.
        Part::One => Some(own.rev().max_by_key(|candidate| candidate.score)?),
        Part::Two => own.rev().find(|candidate| is_new_example(candidate, article)),
    };
    let proposal = proposal(article, part, chosen);
    (proposal.input.is_some() || proposal.value.is_some()).then_some(proposal)
}

/// The guess for a part, given the user's choice of input.
pub fn propose_with(page: &Page, part: Part, candidate: &Candidate) -> Option<Proposal> {
    Some(proposal(article_of(page, part)?, part, Some(candidate)))
}

fn article_of(page: &Page, part: Part) -> Option<&Article> {
    page.articles.get(usize::from(part == Part::Two))
}

fn proposal(article: &Article, part: Part, input: Option<&Candidate>) -> Proposal {
    let lead = input.map_or("", |candidate| &candidate.lead);
    Proposal {
        part,
        input: input.map(|candidate| candidate.text.clone()),
        value: value(article, lead),
    }
}

fn score(paragraph: &str, lead: &str) -> i32 {
    let lead = lead.to_lowercase();
    let cues = CUES.iter().filter(|(words, _)| words.iter().any(|word| lead.contains(word)));
    let (phrase, weight) = INPUT_CUE;
    cues.map(|(_, weight)| weight).sum::<i32>() + weight * i32::from(paragraph.contains(phrase))
}

/// Part 2 mostly reuses the example. It has its own if it announces one, and then stays with it.
fn is_new_example(candidate: &Candidate, article: &Article) -> bool {
    let returns = |block: &Block| {
        let text = block.text().to_lowercase();
        ["same", "as before", "original", "first example"].iter().any(|words| text.contains(words))
            && block.kind == BlockKind::Paragraph
            && text.trim_end().ends_with(':')
    };
    candidate.score >= CONVINCING && !article[candidate.block + 1..].iter().any(returns)
}

/// In "For example, suppose that you have `3,1,2`", the words before the code, and the code.
fn inline_example(block: &Block) -> Option<(String, &str)> {
    let at = block.spans.iter().position(|span| span.style.code)?;
    let before: String = block.spans[..at].iter().map(|span| span.text.as_str()).collect();
    let lead = last_sentence(&before).to_lowercase();
    let is_announced =
        lead.contains("example") && ["suppose", " if "].iter().any(|word| lead.contains(word));
    let code = &block.spans[at].text;
    (is_announced && code.len() >= 5).then_some((before, code))
}

fn last_sentence(text: &str) -> &str {
    let text = text.trim_end();
    let end_of = |mark: &&str| text.rfind(*mark).map(|at| at + mark.len());
    &text[[". ", "? ", "! ", ".) "].iter().filter_map(end_of).max().unwrap_or(0)..]
}

/// The result is the last emphasised code, else the last emphasised number, else a number as code.
fn value(article: &Article, lead: &str) -> Option<String> {
    let mut found = Vec::new();
    for block in article.iter().filter(|block| block.kind != BlockKind::Code) {
        let mut before = String::new();
        for (at, Span { text, style }) in block.spans.iter().enumerate() {
            let is_about_another =
                last_sentence(&before).contains("smaller example") && !lead.contains("smaller");
            before += text;
            let text = text.rsplit(" = ").next().unwrap_or_default().trim();
            let is_number = text.parse::<i128>().is_ok();
            // In "<em>at most <code>9</code> times</em>", the stress is on a rule and
            // not on a result.
            let is_prose = |span: &Span| span.style.emphasis && !span.style.code;
            let is_in_phrase = at > 0
                && is_prose(&block.spans[at - 1])
                && block.spans.get(at + 1).is_some_and(is_prose);
            let likeness = match (style.emphasis && !is_in_phrase, style.code) {
                (true, true) if !text.is_empty() => 3,
                (true, false) if is_number => 2,
                (false, true) if is_number && block.kind == BlockKind::Paragraph => 1,
                _ => continue,
            };
            if !is_about_another && !is_in_question(&block.spans[at + 1..]) {
                found.push((likeness, text));
            }
        }
    }
    // Among equals, the last.
    found.into_iter().max_by_key(|&(likeness, _)| likeness).map(|(_, text)| text.to_owned())
}

fn is_in_question(rest: &[Span]) -> bool {
    let mut prose = rest.iter().filter(|span| !span.style.code).flat_map(|span| span.text.chars());
    prose.find(|c| ".?!:".contains(*c)) == Some('?')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guess(articles: &[&str]) -> (Option<String>, Option<String>) {
        let html = articles.iter().map(|body| format!("<article class=day-desc>{body}</article>"));
        let part = if articles.len() == 1 { Part::One } else { Part::Two };
        let proposal = propose(&Page::parse(&html.collect::<String>()), part).unwrap();
        (proposal.input, proposal.value)
    }

    fn some(input: &str, value: &str) -> (Option<String>, Option<String>) {
        (Some(input.to_owned()), Some(value.to_owned()))
    }

    #[test]
    fn a_diagram_is_passed_over_and_markup_becomes_plain_text() {
        let page = "<p>A sled looks like this:</p><pre><code>__/</code></pre>\
            <p>You list the sleds (your puzzle input). For example:</p>\
            <pre><code>  1 &lt; <em>2</em>\n3 < 4\n</code></pre>\
            <p>That makes <code>2 * 3 = <em>6</em></code>, with <em>at most <code>5</code> elves</em>. How many after <code><em>9</em></code> days?</p>";
        assert_eq!(guess(&[page]), some("  1 < 2\n3 < 4\n", "6"));
    }

    #[test]
    fn the_larger_example_gets_the_last_value() {
        let page = "<p>For example:</p><pre>a</pre><p>It has <em>1</em>. Here is \
            a larger example:</p>\
            <pre>b</pre><p>It has <em><code>2</code></em>.</p>";
        assert_eq!(guess(&[page]), some("b\n", "2"));
    }

    #[test]
    fn an_example_may_be_inline() {
        let page = "<p>For example, suppose the bells are <code>4,1,3</code>. They ring \
            <code>8</code> times.</p>";
        assert_eq!(guess(&[page]), some("4,1,3\n", "8"));
    }

    #[test]
    fn part_two_reuses_the_example_unless_it_announces_its_own() {
        let reused =
            "<p>The example above becomes:</p><pre>x</pre><p>So <code><em>7</em></code>.</p>";
        assert_eq!(guess(&["<p>1</p>", reused]), (None, Some("7".to_owned())));
        let own = "<p>Here is another example:</p><pre>y</pre><p>So <code><em>8</em></code>.</p>";
        assert_eq!(guess(&["<p>1</p>", own]), some("y\n", "8"));
    }
}

//! Parses a puzzle page or a year's calendar page.

use std::collections::BTreeMap;

use super::article::{self, Article, BlockKind};
use super::html::{self, Element, Node};
use crate::base::text::one_line;

pub struct Page {
    pub title: Option<String>,
    /// The description of each unlocked part.
    pub articles: Vec<Article>,
    pub answers: Vec<String>,
    pub user: Option<String>,
    pub is_logged_out: bool,
    /// Whether the page has the last day's button, which appears once all other stars are earned.
    pub offers_final_star: bool,
    pub has_both_stars: bool,
    /// The number of stars of each day, if the page is a year's calendar.
    pub stars: BTreeMap<u8, u8>,
}

impl Page {
    pub fn parse(html: &str) -> Self {
        let document = html::parse(html);
        let descriptions = document.find(&|element| element.has_class("day-desc"));
        let articles: Vec<_> = descriptions.into_iter().map(article::read).collect();
        let paragraphs = status_paragraphs(&document);
        let links = document.find_by_tag("a");
        let user = user_name(&document);
        Self {
            title: articles.first().and_then(title),
            articles,
            answers: answers(&paragraphs),
            is_logged_out: user.is_none() && links.iter().copied().any(is_login_link),
            user,
            offers_final_star: document.find_by_tag("input").into_iter().any(is_final_star_button),
            has_both_stars: paragraphs
                .iter()
                .any(|paragraph| text_starts_with(paragraph, "Both parts of this puzzle")),
            stars: stars_by_day(&links),
        }
    }
}

/// Returns the paragraphs outside the puzzle text, which describe the user's progress.
fn status_paragraphs(document: &Element) -> Vec<&Element> {
    // `find` does not descend into a match, so matching articles skips their paragraphs.
    let mut found = document.find(&|element| matches!(element.name.as_str(), "p" | "article"));
    found.retain(|element| element.name == "p");
    found
}

fn text_starts_with(paragraph: &Element, words: &str) -> bool {
    one_line(&paragraph.text()).starts_with(words)
}

fn answers(paragraphs: &[&Element]) -> Vec<String> {
    let mut answers = Vec::new();
    for paragraph in paragraphs {
        if text_starts_with(paragraph, "Your puzzle answer was")
            && let Some(code) = paragraph.find_by_tag("code").first()
        {
            answers.push(one_line(&code.text()));
        }
    }
    answers
}

/// Extracts the title from a heading such as `--- Day 3: Sleds ---`.
fn title(article: &Article) -> Option<String> {
    let heading = article.iter().find(|block| block.kind == BlockKind::Heading)?.text();
    let (_day, title) = heading.split_once(':')?;
    Some(one_line(title.trim().trim_end_matches("---")))
}

fn user_name(document: &Element) -> Option<String> {
    for header in document.find(&|element| element.has_class("user")) {
        let name = match header.children.first() {
            Some(Node::Text(name)) => one_line(name),
            Some(Node::Element(link)) => one_line(&link.text()),
            None => continue,
        };
        if !name.is_empty() {
            return Some(name);
        }
    }
    None
}

fn is_login_link(link: &Element) -> bool {
    link.attribute("href").unwrap_or_default().contains("/auth/")
}

/// The last day's button is a form whose answer is fixed at 0.
fn is_final_star_button(input: &Element) -> bool {
    input.attribute("name") == Some("answer") && input.attribute("value") == Some("0")
}

fn stars_by_day(links: &[&Element]) -> BTreeMap<u8, u8> {
    let mut stars_by_day = BTreeMap::new();
    for link in links {
        let Some(day) = link.classes().find_map(day_of_class) else { continue };
        let stars = if link.has_class("calendar-verycomplete") {
            2
        } else if link.has_class("calendar-complete") {
            1
        } else {
            0
        };
        stars_by_day.insert(day, stars);
    }
    stars_by_day
}

fn day_of_class(class: &str) -> Option<u8> {
    class.strip_prefix("calendar-day")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::random_strings;

    #[test]
    fn reads_title_user_and_answers() {
        let page = Page::parse(
            "<div class=user>A &amp; B <span>3*</span></div><script>'<article \
             class=day-desc>'</script>\
             <article class=day-desc><h2>--- Day 3: Sleds: A Story ---</h2>\
             <p>Your puzzle answer was <code>a joke</code></article>\
             <p>Your puzzle answer was <code>58,93</code>.<article class=day-desc><p>More</article>",
        );
        assert_eq!(page.title.as_deref(), Some("Sleds: A Story"));
        assert_eq!(page.user.as_deref(), Some("A & B"));
        assert!(!page.is_logged_out);
        assert_eq!(page.articles.len(), 2);
        assert_eq!(page.answers, ["58,93"]);
    }

    #[test]
    fn reads_a_calendar_and_a_log_in_link() {
        let page = Page::parse(
            "<a href=/2020/auth/login>[Log In]</a><a class='calendar-day1 \
             calendar-verycomplete'></a>\
             <a class='calendar-day12 calendar-complete'></a><a class=calendar-day3></a>",
        );
        assert!(page.is_logged_out);
        assert_eq!(page.stars, [(1, 2), (3, 0), (12, 1)].into());
    }

    #[test]
    fn random_markup_yields_no_control_characters_or_stack_overflow() {
        let pieces = [
            "<h2>", "<p>", "</p>", "<pre>", "<li>", "<em>", "</", "<", ":", "x", "\x1b", "&#27;",
            "\r",
        ];
        let deep = "<em><ul><li>".repeat(30_000);
        for soup in random_strings(&pieces, 14).chain([deep]) {
            let page = Page::parse(&format!("<article class=day-desc>{soup}"));
            let mut text = page.title.unwrap_or_default();
            for block in page.articles.iter().flatten() {
                text += &block.text();
            }
            assert!(!text.contains(['\x1b', '\r']), "{soup:?}");
        }
    }
}

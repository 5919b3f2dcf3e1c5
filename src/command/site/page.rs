//! What a page of the site says.

use std::collections::BTreeMap;

use super::article::{self, Article, BlockKind};
use super::html::{self, Element, Node};
use crate::base::text::one_line;

pub struct Page {
    pub title: Option<String>,
    /// One for each part that is open.
    pub articles: Vec<Article>,
    /// One for each part that is solved.
    pub answers: Vec<String>,
    pub user: Option<String>,
    pub is_logged_out: bool,
    /// The last day's button, which is there once every other star is won.
    pub offers_final_star: bool,
    pub has_both_stars: bool,
    /// On a year's calendar: the stars of each day.
    pub stars: BTreeMap<u8, u8>,
}

impl Page {
    pub fn parse(html: &str) -> Self {
        let document = html::parse(html);
        let articles = document.find(&|element| element.has_class("day-desc"));
        let articles: Vec<_> = articles.into_iter().map(article::read).collect();
        let user =
            document.find(&|element| element.has_class("user")).into_iter().find_map(user_name);
        let leads_to_login =
            |link: &Element| link.attribute("href").is_some_and(|to| to.contains("/auth/"));

        // What stands outside the descriptions is about this user.
        let outside = document.find(&|element| matches!(element.name.as_str(), "p" | "article"));
        let remarks = || outside.iter().filter(|element| element.name == "p");
        let answers =
            remarks().filter(|p| one_line(&p.text()).starts_with("Your puzzle answer was"));
        let is_final_star = |input: &Element| {
            (input.attribute("name"), input.attribute("value")) == (Some("answer"), Some("0"))
        };
        Self {
            title: articles.first().and_then(title),
            answers: answers
                .filter_map(|p| Some(one_line(&p.named("code").first()?.text())))
                .collect(),
            is_logged_out: user.is_none() && document.named("a").into_iter().any(leads_to_login),
            offers_final_star: document.named("input").into_iter().any(is_final_star),
            has_both_stars: remarks()
                .any(|p| one_line(&p.text()).starts_with("Both parts of this puzzle")),
            stars: document.named("a").into_iter().filter_map(stars_of_day).collect(),
            articles,
            user,
        }
    }
}

fn title(article: &Article) -> Option<String> {
    let heading = article.iter().find(|block| block.kind == BlockKind::Heading)?.text();
    Some(one_line(heading.split_once(':')?.1.trim().trim_end_matches("---")))
}

fn user_name(header: &Element) -> Option<String> {
    let name = match header.children.first()? {
        Node::Text(name) => one_line(name),
        Node::Element(link) => one_line(&link.text()),
    };
    (!name.is_empty()).then_some(name)
}

fn stars_of_day(link: &Element) -> Option<(u8, u8)> {
    let day = link.classes().find_map(|class| class.strip_prefix("calendar-day")?.parse().ok())?;
    let stars = if link.has_class("calendar-verycomplete") {
        2
    } else {
        link.has_class("calendar-complete").into()
    };
    Some((day, stars))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::jumbles;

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
        assert_eq!((page.user.as_deref(), page.is_logged_out), (Some("A & B"), false));
        assert_eq!((page.articles.len(), page.answers), (2, vec!["58,93".to_owned()]));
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
    fn no_markup_brings_a_control_character_or_overflows_the_stack() {
        let pieces = [
            "<h2>", "<p>", "</p>", "<pre>", "<li>", "<em>", "</", "<", ":", "x", "\x1b", "&#27;",
            "\r",
        ];
        let deep = "<em><ul><li>".repeat(30_000);
        for soup in jumbles(&pieces, 14).chain([deep]) {
            let page = Page::parse(&format!("<article class=day-desc>{soup}"));
            let texts = page.articles.iter().flatten().map(|block| block.text()).chain(page.title);
            assert!(!texts.collect::<String>().contains(['\x1b', '\r']), "{soup:?}");
        }
    }
}

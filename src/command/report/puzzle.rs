//! A puzzle's text: wrapped and styled on a terminal, and as Markdown anywhere else.

use owo_colors::{OwoColorize, Style};

use super::markdown::escaped;
use crate::base::terminal;
use crate::puzzle::Date;
use crate::settings::SITE_URL;
use crate::site::article::{Article, Block, BlockKind, Span};

/// Longer lines are hard to read.
const WIDEST: usize = 100;

/// Prints one part's description, and its answer if it is solved.
pub fn print(date: Date, article: &Article, answer: Option<&String>) {
    let width = terminal::width().map(|width| width.clamp(20, WIDEST));
    let mut text = String::new();
    for (index, block) in article.iter().enumerate() {
        let is_item = |block: &Block| matches!(block.kind, BlockKind::Item(_));
        text += &width.map_or_else(|| as_markdown(block, date), |width| for_terminal(block, width));
        text += if is_item(block) && article.get(index + 1).is_some_and(is_item) {
            "\n"
        } else {
            "\n\n"
        };
    }
    if let Some(answer) = answer {
        let answer = if width.is_some() { answer.green().to_string() } else { code(answer) };
        text += &format!("Your puzzle answer was {answer}.\n\n");
    }
    terminal::out(text.strip_suffix('\n').unwrap_or(&text));
}

fn for_terminal(block: &Block, width: usize) -> String {
    let styled = |span: &Span| {
        let style = if span.style.code || block.kind == BlockKind::Code {
            Style::new().cyan()
        } else {
            Style::new()
        };
        let style = if span.style.emphasis { style.bold() } else { style };
        // Line by line, so that an indent takes no style.
        span.text
            .split('\n')
            .map(|line| if line.is_empty() { String::new() } else { line.style(style).to_string() })
            .collect::<Vec<_>>()
            .join("\n")
    };
    let text: String = block.spans.iter().map(styled).collect();
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    match block.kind {
        BlockKind::Heading => block.text().green().bold().to_string(),
        BlockKind::Code => textwrap::indent(text.trim_end_matches('\n'), "    "),
        BlockKind::Paragraph => textwrap::fill(&text, options),
        BlockKind::Item(depth) => {
            let indent = "  ".repeat(depth);
            textwrap::fill(
                &text,
                options
                    .initial_indent(&format!("{indent}• "))
                    .subsequent_indent(&format!("{indent}  ")),
            )
        }
    }
}

fn as_markdown(block: &Block, date: Date) -> String {
    match block.kind {
        BlockKind::Heading => {
            format!("## {}", escaped(block.text().trim_matches(['-', ' '])).replace('#', "\\#"))
        }
        BlockKind::Paragraph => spans_as_markdown(&block.spans, date),
        BlockKind::Item(depth) => {
            format!("{}- {}", "  ".repeat(depth - 1), spans_as_markdown(&block.spans, date))
        }
        BlockKind::Code => {
            let fence = fence_for(&block.text(), 3);
            format!("{fence}\n{}\n{fence}", block.text().trim_end_matches('\n'))
        }
    }
}

fn spans_as_markdown(spans: &[Span], date: Date) -> String {
    let mut line = String::new();
    for span in spans {
        let mut marked = span_as_markdown(span, date);
        if line.ends_with("**") && marked.starts_with("**") {
            // Two emphasised spans that touch become one.
            line.truncate(line.len() - 2);
            marked.drain(..2);
        } else if line.ends_with('!') && marked.starts_with('[') {
            // Together they would be an image.
            line.insert(line.len() - 1, '\\');
        }
        line += &marked;
    }
    with_opening_escaped(line.trim())
}

/// Keeps the start of a line from making it a heading, a list item or a rule.
fn with_opening_escaped(line: &str) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &line[..line.len() - rest.len()];
    let is_markup = if number.is_empty() {
        rest.starts_with(['#', '-', '+'])
    } else {
        matches!(rest.split(' ').next(), Some("." | ")"))
    };
    if is_markup { format!("{number}\\{rest}") } else { line.to_owned() }
}

fn span_as_markdown(Span { text, style }: &Span, date: Date) -> String {
    // Markdown wants the spaces outside the marks.
    let core = if style.code { text } else { text.trim() };
    let Some((before, after)) = text.split_once(core).filter(|_| !core.is_empty()) else {
        return text.clone();
    };
    let mut marked = if style.code { code(core) } else { escaped(core) };
    if style.emphasis {
        marked = format!("**{marked}**");
    }
    let page = reqwest::Url::parse(&format!("{SITE_URL}/{}/day/{}", date.year, date.day)).ok();
    let target = style.link.as_ref().and_then(|link| page?.join(link).ok());
    if let Some(target) = target.filter(|target| target.scheme().starts_with("http")) {
        marked = format!("[{marked}]({})", target.as_str().replace('(', "%28").replace(')', "%29"));
    }
    format!("{before}{marked}{after}")
}

fn code(text: &str) -> String {
    let (fence, padding) = (fence_for(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// More backticks than `text` has in a row.
fn fence_for(text: &str, shortest: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::site::page::Page;

    fn blocks() -> Article {
        let html = "<article class=day-desc><h2>--- Day 1: Bells ---</h2>\
            <p>Ring <em>two *bells </em>as <a href=2>then</a>: <code><em>4</em></code>.\
            <ul><li>one long line of words<ul><li>inner</ul></ul><pre><code> ```\n<em>x</em>\n</code></pre>";
        Page::parse(html).articles.remove(0)
    }

    #[test]
    fn markdown_keeps_emphasis_links_lists_and_code() {
        let markdown: Vec<_> =
            blocks().iter().map(|block| as_markdown(block, Date { year: 2020, day: 1 })).collect();
        let prose =
            "Ring **two \\*bells** as [then](https://adventofcode.com/2020/day/2): **`4`**.";
        assert_eq!(
            markdown,
            [
                "## Day 1: Bells",
                prose,
                "- one long line of words",
                "  - inner",
                "````\n ```\nx\n````"
            ]
        );
    }

    #[test]
    fn the_terminal_wraps_prose_and_not_code() {
        let plain = |block| console::strip_ansi_codes(&for_terminal(block, 20)).into_owned();
        let blocks = blocks();
        assert_eq!(plain(&blocks[2]), "  • one long line of\n    words");
        assert_eq!(plain(&blocks[4]), "     ```\n    x");
    }

    #[test]
    fn prose_is_not_taken_for_markup() {
        for (html, markdown) in [
            ("<p># is a wall", r"\# is a wall"),
            ("<li># is a wall", r"- \# is a wall"),
            ("<p>- or +", r"\- or +"),
            ("<p>+ or -", r"\+ or -"),
            ("<p>1518. A year", r"1518\. A year"),
            ("<p>1.5 bells", "1.5 bells"),
            ("<h2>Row #</h2>", r"## Row \#"),
            ("<p><code>a****b</code>", "`a****b`"),
            ("<p><em>a<code>b</code></em>", "**a`b`**"),
            ("<p>Go!<a href=/>on</a>", r"Go\![on](https://adventofcode.com/)"),
        ] {
            let page = Page::parse(&format!("<article class=day-desc>{html}"));
            assert_eq!(as_markdown(&page.articles[0][0], Date { year: 2020, day: 1 }), markdown);
        }
    }
}

//! Renders a puzzle's text: wrapped and styled on a terminal, and as Markdown otherwise.

use owo_colors::{OwoColorize, Style};

use super::markdown::escape_markdown;
use crate::puzzle::Date;
use crate::site::article::{Article, Block, BlockKind, Inline};

/// Longer lines are hard to read.
const MAX_WIDTH: usize = 100;
const MIN_WIDTH: usize = 20;

pub fn render(
    date: Date,
    article: &Article,
    answer: Option<&String>,
    width: Option<usize>,
) -> String {
    let mut text = String::new();
    for (index, block) in article.iter().enumerate() {
        text += &match width {
            Some(width) => for_terminal(block, width.clamp(MIN_WIDTH, MAX_WIDTH)),
            None => as_markdown(block, date),
        };
        let list_continues = is_item(block) && article.get(index + 1).is_some_and(is_item);
        text += if list_continues { "\n" } else { "\n\n" };
    }
    if let Some(answer) = answer {
        let answer = if width.is_some() { answer.green().to_string() } else { inline_code(answer) };
        text += &format!("Your puzzle answer was {answer}.\n\n");
    }
    text.strip_suffix('\n').unwrap_or(&text).to_owned()
}

fn is_item(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Item(_))
}

fn styled(span: &Inline, kind: BlockKind) -> String {
    let mut style = Style::new();
    if span.style.code || kind == BlockKind::Code {
        style = style.cyan();
    }
    if span.style.emphasis {
        style = style.bold();
    }
    // Style each line separately, so that indentation stays unstyled.
    let mut lines = Vec::new();
    for line in span.text.split('\n') {
        lines.push(if line.is_empty() { String::new() } else { line.style(style).to_string() });
    }
    lines.join("\n")
}

fn for_terminal(block: &Block, width: usize) -> String {
    let text: String = block.spans.iter().map(|span| styled(span, block.kind)).collect();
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
            let title = escape_markdown(block.text().trim_matches(['-', ' ']));
            format!("## {}", title.replace('#', "\\#"))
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

fn spans_as_markdown(spans: &[Inline], date: Date) -> String {
    let mut line = String::new();
    for span in spans {
        let mut marked = span_as_markdown(span, date);
        if line.ends_with("**") && marked.starts_with("**") {
            // Merge adjacent bold spans.
            line.truncate(line.len() - 2);
            marked.drain(..2);
        } else if line.ends_with('!') && marked.starts_with('[') {
            // Escape the `!`, because `![` starts an image.
            line.insert(line.len() - 1, '\\');
        }
        line += &marked;
    }
    escape_line_start(line.trim())
}

/// Escapes a leading character that would start a heading, a list item or a rule.
fn escape_line_start(line: &str) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &line[..line.len() - rest.len()];
    let is_markup = if number.is_empty() {
        rest.starts_with(['#', '-', '+'])
    } else {
        matches!(rest.split(' ').next(), Some("." | ")"))
    };
    if is_markup { format!("{number}\\{rest}") } else { line.to_owned() }
}

fn span_as_markdown(Inline { text, style }: &Inline, date: Date) -> String {
    // Markdown requires surrounding spaces to be outside the `**`.
    let core = if style.code { text } else { text.trim() };
    if core.is_empty() {
        return text.clone();
    }
    let (before, after) = text.split_once(core).unwrap_or_default();
    let mut marked = if style.code { inline_code(core) } else { escape_markdown(core) };
    if style.emphasis {
        marked = format!("**{marked}**");
    }
    if let Some(link) = &style.link
        && let Ok(page) = reqwest::Url::parse(&date.url())
        && let Ok(target) = page.join(link)
        && target.scheme().starts_with("http")
    {
        marked = format!("[{marked}]({})", target.as_str().replace('(', "%28").replace(')', "%29"));
    }
    format!("{before}{marked}{after}")
}

fn inline_code(text: &str) -> String {
    let (fence, padding) = (fence_for(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Returns a run of backticks that is longer than any in `text`.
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

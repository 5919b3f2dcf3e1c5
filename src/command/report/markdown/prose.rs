//! Blanks out the code blocks in Markdown, so that markers inside them are ignored.

pub struct Prose<'a> {
    /// Every line of the text, with an empty one in place of each line of code.
    pub lines: Vec<&'a str>,
    /// The number of the line that opens a fence which is never closed.
    pub unclosed_fence: Option<usize>,
}

const CODE_INDENT: usize = 4;

struct Fence<'a> {
    /// The opening run of backticks or tildes.
    marks: &'a str,
    column: usize,
    line: usize,
}

impl<'a> Prose<'a> {
    pub fn of(lines: &[&'a str]) -> Self {
        let mut prose = Vec::new();
        let mut open: Option<Fence> = None;
        for (line, number) in lines.iter().zip(1..) {
            let line = line.trim_start_matches('\u{feff}');
            let is_code = match &open {
                Some(fence) => {
                    if fence.is_closed_by(line) {
                        open = None;
                    }
                    true
                }
                None if indent_of(line) >= CODE_INDENT => true,
                None => {
                    open = Fence::opened_by(line, number);
                    open.is_some()
                }
            };
            prose.push(if is_code { "" } else { line });
        }
        Self { lines: prose, unclosed_fence: open.map(|fence| fence.line) }
    }
}

impl<'a> Fence<'a> {
    fn opened_by(line: &'a str, number: usize) -> Option<Self> {
        let text = without_bullet(line.trim_start());
        let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let after_marks = text.trim_start_matches(mark);
        let marks = &text[..text.len() - after_marks.len()];
        let is_inline_code = mark == '`' && after_marks.contains('`');
        if marks.len() < 3 || is_inline_code {
            return None;
        }
        Some(Self { marks, column: line.len() - text.len(), line: number })
    }

    fn is_closed_by(&self, line: &str) -> bool {
        let text = line.trim();
        text.starts_with(self.marks)
            && text.chars().all(|c| self.marks.contains(c))
            && indent_of(line) < self.column + CODE_INDENT
    }
}

/// A fence may open on the first line of a list item.
fn without_bullet(text: &str) -> &str {
    let Some((word, rest)) = text.split_once(' ') else { return text };
    let is_numbered = word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok());
    if is_numbered || matches!(word, "-" | "*" | "+") { rest.trim_start() } else { text }
}

fn indent_of(line: &str) -> usize {
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    indent.replace('\t', "    ").len()
}

//! Converts the HTML description of one part into blocks of styled text.

use super::html::{Element, Node};
use crate::base::text::printable;

pub type Article = Vec<Block>;

pub struct Block {
    pub kind: BlockKind,
    pub spans: Vec<Inline>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockKind {
    Heading,
    Paragraph,
    /// A list item, with its depth. The outermost list has depth 1.
    Item(usize),
    /// Preformatted text, in which whitespace is significant.
    Code,
}

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub code: bool,
    pub emphasis: bool,
    pub link: Option<String>,
}

pub struct Inline {
    pub text: String,
    pub style: Style,
}

impl Block {
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

pub(super) fn read(element: &Element) -> Article {
    let mut builder = ArticleBuilder { blocks: Vec::new(), spans: Vec::new() };
    builder.read_block(element, BlockKind::Paragraph);
    builder.blocks
}

struct ArticleBuilder {
    blocks: Vec<Block>,
    /// The spans of the current block.
    spans: Vec<Inline>,
}

impl ArticleBuilder {
    fn read_block(&mut self, element: &Element, kind: BlockKind) {
        self.read_children(element, kind, &Style::default());
        self.finish_block(kind);
    }

    fn read_children(&mut self, parent: &Element, kind: BlockKind, style: &Style) {
        for child in &parent.children {
            match child {
                Node::Text(text) => self.push(text, kind, style),
                Node::Element(element) if element.name == "br" => self.push("\n", kind, style),
                Node::Element(element) if element.is_block() && kind != BlockKind::Code => {
                    self.finish_block(kind);
                    self.read_block(element, block_kind(element, kind));
                }
                Node::Element(element) => {
                    let mut style = style.clone();
                    match element.name.as_str() {
                        "code" => style.code = true,
                        "em" | "b" | "i" | "strong" => style.emphasis = true,
                        "a" => style.link = element.attribute("href").map(printable),
                        _ => {}
                    }
                    self.read_children(element, kind, &style);
                }
            }
        }
    }

    fn push(&mut self, text: &str, kind: BlockKind, style: &Style) {
        let mut text = printable(text);
        if kind != BlockKind::Code {
            text = text.replace(['\n', '\t'], " ");
            // Inline code keeps its spaces, because it may be an example.
            while !style.code && text.contains("  ") {
                text = text.replace("  ", " ");
            }
            if self.spans.is_empty() && !style.code {
                text = text.trim_start().to_owned();
            }
        }
        match self.spans.last_mut() {
            Some(last) if last.style == *style => last.text += &text,
            _ if text.is_empty() => {}
            _ => self.spans.push(Inline { text, style: style.clone() }),
        }
    }

    fn finish_block(&mut self, kind: BlockKind) {
        let block = Block { kind, spans: std::mem::take(&mut self.spans) };
        if !block.text().trim().is_empty() {
            self.blocks.push(block);
        }
    }
}

fn block_kind(element: &Element, outer: BlockKind) -> BlockKind {
    match (element.name.as_str(), outer) {
        ("h1" | "h2" | "h3", _) => BlockKind::Heading,
        ("pre", _) => BlockKind::Code,
        ("li", BlockKind::Item(depth)) => BlockKind::Item(depth + 1),
        ("li", _) => BlockKind::Item(1),
        _ => outer,
    }
}

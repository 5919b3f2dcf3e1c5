//! Builds a minimal tree from html5gum's tokens. A full parser would add 25% to the first build.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Deeper tags are ignored, so that recursing over the tree cannot overflow the stack.
const MAX_DEPTH: usize = 100;
const VOID_ELEMENTS: [&str; 8] = ["area", "base", "br", "hr", "img", "input", "link", "meta"];

pub enum Node {
    Element(Element),
    Text(String),
}

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Node>,
}

/// Returns the document's root, an element with an empty name.
pub fn parse(html: &str) -> Element {
    let text_of = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut open = OpenElements(vec![Element::default()]);

    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => {
                let attributes = tag.attributes.iter();
                let attributes =
                    attributes.map(|(name, value)| (text_of(name), text_of(value))).collect();
                open.start(Element { name: text_of(&tag.name), attributes, children: Vec::new() });
            }
            Token::EndTag(tag) => open.end(&text_of(&tag.name)),
            Token::String(text) => open.append(Node::Text(text_of(&text))),
            _ => {}
        }
    }
    open.close_down_to(1);
    open.0.remove(0)
}

/// The stack of unclosed elements, with the root at the bottom.
struct OpenElements(Vec<Element>);

impl OpenElements {
    fn start(&mut self, element: Element) {
        let current = self.0.last().map(|current| current.name.clone()).unwrap_or_default();
        if (current == "p" && element.is_block()) || (current == "li" && element.name == "li") {
            self.end(&current);
        }
        if VOID_ELEMENTS.contains(&element.name.as_str()) {
            self.append(Node::Element(element));
        } else if self.0.len() < MAX_DEPTH {
            self.0.push(element);
        }
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.0.iter().rposition(|element| element.name == name) {
            self.close_down_to(depth.max(1));
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.0.len() > depth
            && let Some(element) = self.0.pop()
        {
            if !matches!(element.name.as_str(), "script" | "style") {
                self.append(Node::Element(element));
            }
        }
    }

    fn append(&mut self, node: Node) {
        if let Some(parent) = self.0.last_mut() {
            parent.children.push(node);
        }
    }
}

impl Element {
    pub fn is_block(&self) -> bool {
        matches!(
            self.name.as_str(),
            "p" | "pre"
                | "ul"
                | "ol"
                | "li"
                | "div"
                | "h1"
                | "h2"
                | "h3"
                | "article"
                | "form"
                | "tr"
        )
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_whitespace()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    /// Returns the descendants that match `test`, in document order. Does not descend into a match.
    pub fn find(&self, test: &impl Fn(&Self) -> bool) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in &self.children {
            match child {
                Node::Element(element) if test(element) => found.push(element),
                Node::Element(element) => found.extend(element.find(test)),
                Node::Text(_) => {}
            }
        }
        found
    }

    pub fn find_by_tag(&self, name: &str) -> Vec<&Self> {
        self.find(&|element| element.name == name)
    }

    pub fn text(&self) -> String {
        let child_text = |child: &Node| match child {
            Node::Text(text) => text.clone(),
            // Skip the site's "Share" pop-up.
            Node::Element(element) if element.has_class("share-content") => String::new(),
            Node::Element(element) if element.is_block() => element.text() + "\n",
            Node::Element(element) => element.text(),
        };
        self.children.iter().map(child_text).collect()
    }
}

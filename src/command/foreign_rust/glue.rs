//! Finds the code that ties a file to its old runner, and that must not be compiled under tinsel.

use std::collections::BTreeSet;

use super::includes;
use super::syntax::{Attribute, Edits, Item, ItemKind, RustFile};

const RUNNER_MACROS: [&str; 3] = ["solution", "aoc_lib", "aoc_main"];
const RUNNER_CRATES: [&str; 2] = ["aoc_runner", "aoc_runner_derive"];
/// A test with one of these words reads a file that has stayed behind.
const READS: [&str; 5] = ["read_to_string", "read_file", "read_file_part", "File", "DAY"];

/// The indices of the items of `source` that are glue.
///
/// `entries` are the functions that tinsel will call. With none, the file's public items count.
pub fn find(source: &RustFile, entries: &[&str]) -> BTreeSet<usize> {
    let mut entries: BTreeSet<_> = entries.iter().copied().collect();
    if entries.is_empty() {
        let public = source.items.iter().filter(|item| !item.is_private && !is_driver(item));
        entries.extend(public.map(|item| item.name.as_str()));
    }
    let needed = source.needed_by(entries);

    let mut glue = BTreeSet::new();
    for (index, item) in source.items.iter().enumerate() {
        if is_of_a_runner(source, item) || (!needed.contains(&index) && is_unwanted(source, item)) {
            glue.insert(index);
        }
    }
    // Whatever uses glue, or is imported for nothing but glue, is glue too.
    loop {
        let count = glue.len();
        for (index, item) in source.items.iter().enumerate() {
            if !needed.contains(&index) && depends_on(source, item, &glue) {
                glue.insert(index);
            }
        }
        if glue.len() == count {
            return glue;
        }
    }
}

/// Turns glue off in place, so that none of the user's code is lost.
pub fn turn_off(source: &RustFile, glue: &BTreeSet<usize>, edits: &mut Edits) {
    for (index, item) in source.items.iter().enumerate() {
        if glue.contains(&index) {
            edits.insert(item.bytes.start, "#[cfg(false)]\n");
            continue;
        }
        for attribute in &item.attributes {
            let makes_a_program = is_driver(item) && attribute.name != "doc";
            if makes_a_program || matches!(attribute.name.as_str(), "aoc" | "aoc_generator") {
                comment_out(source, attribute, edits);
            }
        }
    }
    for attribute in source.attributes.iter().filter(|attribute| attribute.name == "feature") {
        comment_out(source, attribute, edits);
    }
}

/// The lines of a crate's root that only work in a crate's root, and so go to `days/main.rs`.
pub fn root_lines(source: &RustFile) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in source.attributes.iter().filter(|attribute| attribute.name == "feature") {
        for feature in attribute.arguments.split(',').map(str::trim).filter(|f| !f.is_empty()) {
            lines.push(format!("#![feature({feature})]"));
        }
    }
    for item in &source.items {
        if imports_macros(item) && !RUNNER_CRATES.contains(&item.name.as_str()) {
            lines.push(format!("#[macro_use]\nextern crate {};", item.name));
        }
    }
    lines
}

fn comment_out(source: &RustFile, attribute: &Attribute, edits: &mut Edits) {
    let text = &source.text[attribute.bytes.clone()];
    let ends_its_line = source.text[attribute.bytes.end..].starts_with(['\r', '\n']);
    let fits_a_line = ends_its_line && !text.contains('\n');
    let comment = if fits_a_line { format!("// {text}") } else { format!("/* {text} */") };
    edits.replace(attribute.bytes.clone(), comment);
}

fn imports_macros(item: &Item) -> bool {
    matches!(item.kind, ItemKind::ExternCrate) && item.attribute("macro_use").is_some()
}

fn is_of_a_runner(source: &RustFile, item: &Item) -> bool {
    let is_import = matches!(item.kind, ItemKind::Use { .. } | ItemKind::ExternCrate);
    RUNNER_MACROS.iter().any(|name| item.calls_macro(name))
        || imports_macros(item)
        || (is_import && mentions_any(source, item, &RUNNER_CRATES))
}

fn is_driver(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Function(_)) && item.name == "main"
}

fn is_unwanted(source: &RustFile, item: &Item) -> bool {
    is_driver(item)
        || !includes::arguments_in(source.lexemes_of(item)).is_empty()
        || (item.is_for_tests() && mentions_any(source, item, &READS))
}

fn mentions_any(source: &RustFile, item: &Item, words: &[&str]) -> bool {
    source.lexemes_of(item).iter().any(|lexeme| words.contains(&lexeme.text.as_str()))
}

fn depends_on(source: &RustFile, item: &Item, glue: &BTreeSet<usize>) -> bool {
    let ItemKind::Use { names, has_glob } = &item.kind else {
        let used = source.names_in(item);
        let mut glue = glue.iter().map(|&index| &source.items[index]);
        return glue.any(|glue| !imports_macros(glue) && used.contains(glue.name.as_str()));
    };
    // A name that no other code mentions may be a trait's, whose methods are in use.
    let is_only_for_glue = |name: &String| {
        let may_be_a_trait = name.starts_with(char::is_uppercase);
        let mut users = Vec::new();
        for (index, other) in source.items.iter().enumerate() {
            let says_nothing =
                other.bytes == item.bytes || (may_be_a_trait && other.is_for_tests());
            if !says_nothing && mentions_any(source, other, &[name]) {
                users.push(index);
            }
        }
        !users.is_empty() && users.iter().all(|index| glue.contains(index))
    };
    let is_harmless = mentions_any(source, item, &["std", "core"]);
    item.is_private && !has_glob && !is_harmless && names.iter().all(is_only_for_glue)
}

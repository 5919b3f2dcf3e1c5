//! Finds and disables glue: code that ties a file to its old runner, such as `main`.

use std::collections::BTreeSet;

use super::includes;
use super::syntax::{Attribute, Edits, Item, ItemKind, RustFile};

const RUNNER_MACROS: [&str; 3] = ["solution", "aoc_lib", "aoc_main"];
const RUNNER_CRATES: [&str; 2] = ["aoc_runner", "aoc_runner_derive"];
/// A test that uses one of these names reads a file that is not copied.
const FILE_READ_NAMES: [&str; 5] = ["read_to_string", "read_file", "read_file_part", "File", "DAY"];

/// Returns the indices of the glue items in `source`.
///
/// `entry_points` are the functions that tinsel will call. If there are none, the file's public
/// items are used instead.
pub fn find(source: &RustFile, entry_points: &[&str]) -> BTreeSet<usize> {
    let mut entry_points: BTreeSet<_> = entry_points.iter().copied().collect();
    if entry_points.is_empty() {
        let public = source.items.iter().filter(|item| !item.is_private && !is_main(item));
        entry_points.extend(public.map(|item| item.name.as_str()));
    }
    let needed = source.needed_by(entry_points);

    let mut glue = BTreeSet::new();
    for (index, item) in source.items.iter().enumerate() {
        if is_runner_code(source, item)
            || (!needed.contains(&index) && is_glue_if_unused(source, item))
        {
            glue.insert(index);
        }
    }
    // Items that use glue, and imports that only glue uses, are glue too.
    loop {
        let count = glue.len();
        for (index, item) in source.items.iter().enumerate() {
            if !needed.contains(&index) && is_tied_to_glue(source, item, &glue) {
                glue.insert(index);
            }
        }
        if glue.len() == count {
            return glue;
        }
    }
}

/// Disables glue with `#[cfg(false)]` or a comment, so that none of the user's code is lost.
pub fn disable(source: &RustFile, glue: &BTreeSet<usize>, edits: &mut Edits) {
    for (index, item) in source.items.iter().enumerate() {
        if glue.contains(&index) {
            edits.insert(item.bytes.start, "#[cfg(false)]\n");
            continue;
        }
        for attribute in &item.attributes {
            let is_on_main = is_main(item) && attribute.name != "doc";
            if is_on_main || matches!(attribute.name.as_str(), "aoc" | "aoc_generator") {
                comment_out(source, attribute, edits);
            }
        }
    }
    for attribute in source.attributes.iter().filter(|attribute| attribute.name == "feature") {
        comment_out(source, attribute, edits);
    }
}

/// Returns the declarations that only work in a crate root, and so go in `days/main.rs`.
pub fn root_lines(source: &RustFile) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in source.attributes.iter().filter(|attribute| attribute.name == "feature") {
        let features = attribute.arguments.split(',').map(str::trim);
        for feature in features.filter(|feature| !feature.is_empty()) {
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

fn is_runner_code(source: &RustFile, item: &Item) -> bool {
    let is_import = matches!(item.kind, ItemKind::Use { .. } | ItemKind::ExternCrate);
    RUNNER_MACROS.iter().any(|name| item.calls_macro(name))
        || imports_macros(item)
        || (is_import && mentions_any(source, item, &RUNNER_CRATES))
}

fn is_main(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Function(_)) && item.name == "main"
}

fn is_glue_if_unused(source: &RustFile, item: &Item) -> bool {
    is_main(item)
        || !includes::arguments_in(source.lexemes_of(item)).is_empty()
        || (item.is_for_tests() && mentions_any(source, item, &FILE_READ_NAMES))
}

fn mentions_any(source: &RustFile, item: &Item, words: &[&str]) -> bool {
    source.lexemes_of(item).iter().any(|lexeme| words.contains(&lexeme.text.as_str()))
}

fn is_tied_to_glue(source: &RustFile, item: &Item, glue: &BTreeSet<usize>) -> bool {
    let ItemKind::Use { names, has_glob } = &item.kind else {
        let used = source.names_in(item);
        let mut glue_items = glue.iter().map(|&index| &source.items[index]);
        return glue_items.any(|item| !imports_macros(item) && used.contains(item.name.as_str()));
    };
    // An import that nothing mentions is kept, because it may be a trait whose methods are in use.
    let is_only_for_glue = |name: &String| {
        let may_be_a_trait = name.starts_with(char::is_uppercase);
        let mut users = Vec::new();
        for (index, other) in source.items.iter().enumerate() {
            let is_irrelevant =
                other.bytes == item.bytes || (may_be_a_trait && other.is_for_tests());
            if !is_irrelevant && mentions_any(source, other, &[name]) {
                users.push(index);
            }
        }
        !users.is_empty() && users.iter().all(|index| glue.contains(index))
    };
    let is_from_std = mentions_any(source, item, &["std", "core"]);
    item.is_private && !has_glob && !is_from_std && names.iter().all(is_only_for_glue)
}

//! Whether a module can matter to code that does not name it.

use std::collections::BTreeSet;

use crate::repository::{Token, tokens_of};

/// These attributes give an item to the whole program.
const GLOBAL_ATTRIBUTES: [&str; 6] =
    ["macro_export", "macro_use", "no_mangle", "export_name", "link_section", "global_allocator"];

/// `source` is the text of all of a module's files. In doubt, this gives false.
pub fn is_self_contained(source: &str) -> bool {
    let Ok(tokens) = tokens_of(source) else { return false };
    let mut own_names = BTreeSet::new();
    for pair in tokens.windows(2) {
        if matches!(pair[0].text.as_str(), "struct" | "enum" | "union" | "trait") {
            own_names.insert(pair[1].text.as_str());
        }
    }
    for (index, token) in tokens.iter().enumerate() {
        if GLOBAL_ATTRIBUTES.contains(&token.text.as_str()) {
            return false;
        }
        // Anywhere else, `impl` begins a type.
        let begins_an_item = index == 0
            || matches!(tokens[index - 1].text.as_str(), "{" | "}" | ";" | "]" | "(" | "unsafe");
        if token.text == "impl" && begins_an_item && !names_any(&tokens[index + 1..], &own_names) {
            return false;
        }
    }
    true
}

/// Whether the trait or the type of an `impl` has one of `names`. `rest` follows the word `impl`.
fn names_any(rest: &[Token], names: &BTreeSet<&str>) -> bool {
    let mut previous = "";
    let mut open_generics = 0;
    for (index, token) in rest.iter().enumerate() {
        match token.text.as_str() {
            "<" if index == 0 || open_generics > 0 => open_generics += 1,
            ">" if open_generics > 0 && previous != "-" => open_generics -= 1,
            "{" | "where" => break,
            // After `::`, the same name may be that of another module's type.
            name if open_generics == 0 && previous != "::" && names.contains(name) => return true,
            _ => {}
        }
        previous = &token.text;
    }
    false
}

/// The strings that lead to Rust files, as in `#[path = "…"]` and `include!("….rs")`.
pub fn quoted_paths(source: &str) -> Vec<&str> {
    quoted(source, |before, text| {
        text.ends_with(".rs") || before.trim_end_matches([' ', '=']).ends_with("[path")
    })
}

/// The strings that a macro may take for the name of a variable, as `env!("NAME")` does.
pub fn quoted_variables(source: &str) -> Vec<&str> {
    quoted(source, |before, text| {
        let is_name = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name && before.trim_end().ends_with("!(")
    })
}

/// Each text between two quotes that `is_wanted`, given the text before it and itself.
fn quoted(source: &str, is_wanted: fn(&str, &str) -> bool) -> Vec<&str> {
    let pieces: Vec<_> = source.split('"').collect();
    pieces.windows(2).filter(|pair| is_wanted(pair[0], pair[1])).map(|pair| pair[1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_about_a_modules_own_types_stays_inside_it() {
        for source in [
            "struct A; impl A {} impl tinsel::Day for A {} impl From<A> for char {}",
            "trait T {} impl<X: Fn() -> u8> T for X {}",
            "fn f(x: impl Copy) -> impl Copy { x }",
        ] {
            assert!(is_self_contained(source), "{source}");
        }
        for source in [
            "struct A; impl Point { fn a(&self) -> A { A } }",
            "struct A; impl crate::common::A {}",
            "trait T {} #[cfg(unix)] impl<X: T> Shared for X where X: T {}",
            "#[macro_export] macro_rules! m { () => {} }",
            "fn unfinished( {",
        ] {
            assert!(!is_self_contained(source), "{source}");
        }
    }

    #[test]
    fn paths_and_variables_are_found_among_strings() {
        let source = r#"#[path = "day03"] mod m {} include!("../a.rs"); include_str!("day04.txt");
            option_env!( "SIZE"); let name = "HOME";"#;
        assert_eq!(quoted_paths(source), ["day03", "../a.rs"]);
        assert_eq!(quoted_variables(source), ["SIZE"]);
    }
}

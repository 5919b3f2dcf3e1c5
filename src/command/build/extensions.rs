//! Finds extensions: modules that can affect a day without being named by it.
//!
//! An extension has an `impl` for another module's type, or exports a macro or symbol. It is
//! compiled into every worker, so that a day behaves as it would in the whole crate. The check is
//! conservative, because a false positive only costs build time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::lexer::{Lexeme, closing_bracket_index, flatten, lex};
use crate::base::{files, system};
use crate::project::layout::Layout;

/// The coarsest file system timestamp. A newer file could change again and keep its mtime.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);
/// Attributes that make a macro or symbol visible to the whole crate.
const EXPORTING_ATTRIBUTES: [&str; 3] = ["macro_export", "no_mangle", "export_name"];
/// `#[path = "…"] mod name;` loads a file that this scan may not see, and that may contain anything.
const PATH_ATTRIBUTE: &str = "path";
/// Macros that are often called at item level but add nothing to other types.
const HARMLESS_MACROS: [&str; 4] = ["thread_local", "lazy_static", "bitflags", "compile_error"];

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
struct FileFacts {
    extends_crate: bool,
    called_macros: BTreeSet<String>,
    /// The words in the body of each macro, by macro name.
    defined_macros: BTreeMap<String, BTreeSet<String>>,
}

/// Each file's size and timestamps, and its facts. Cached because lexing hundreds of days is slow.
type FactCache = BTreeMap<PathBuf, (String, FileFacts)>;

/// Returns the extensions as indices into `layout.modules`, caching the scan at `cache_path`.
pub fn find(layout: &Layout, cache_path: &Path) -> Vec<usize> {
    let stored = fs::read(cache_path).unwrap_or_default();
    let old_cache: FactCache = serde_json::from_slice(&stored).unwrap_or_default();
    let mut new_cache = FactCache::new();
    let mut facts_of = |paths: Vec<PathBuf>| -> Vec<FileFacts> {
        paths.into_iter().map(|path| cached_facts(path, &old_cache, &mut new_cache)).collect()
    };
    let shared = facts_of(layout.shared_files());
    let by_module: Vec<_> = layout.modules.iter().map(|module| facts_of(module.files())).collect();
    if new_cache != old_cache {
        // A corrupt cache only costs time.
        let _ = fs::write(cache_path, serde_json::to_vec(&new_cache).unwrap_or_default());
    }

    let macros = macros_with_impls(shared.iter().chain(by_module.iter().flatten()).collect());
    let extends_crate = |facts: &FileFacts| {
        facts.extends_crate || facts.called_macros.iter().any(|name| macros.contains(name))
    };
    (0..by_module.len()).filter(|&index| by_module[index].iter().any(extends_crate)).collect()
}

fn cached_facts(path: PathBuf, old_cache: &FactCache, new_cache: &mut FactCache) -> FileFacts {
    let Ok(metadata) = path.metadata() else { return FileFacts::default() };
    let touched_at = system::touched_at(&metadata);
    let size_and_times =
        format!("{} {:?} {touched_at:?}", metadata.len(), metadata.modified().ok());
    let facts = match old_cache.get(&path) {
        Some((old, facts)) if *old == size_and_times => facts.clone(),
        _ => FileFacts::of(&files::read_text(&path).ok().flatten().unwrap_or_default()),
    };
    if touched_at.is_some_and(|time| time.elapsed().is_ok_and(|age| age > MTIME_RESOLUTION)) {
        new_cache.insert(path, (size_and_times, facts.clone()));
    }
    facts
}

/// Returns the crate's macros that may expand to an `impl`, directly or through other macros.
fn macros_with_impls(files: Vec<&FileFacts>) -> BTreeSet<String> {
    // A macro qualifies if its body has a word from this set. Starting with the keyword finds the
    // macros that contain an `impl`, and later passes find the macros that call those.
    let mut found = BTreeSet::from(["impl".to_owned()]);
    loop {
        let count = found.len();
        for (name, words) in files.iter().flat_map(|facts| &facts.defined_macros) {
            if !words.is_disjoint(&found) {
                found.insert(name.clone());
            }
        }
        if found.len() == count {
            return found;
        }
    }
}

impl FileFacts {
    fn of(source: &str) -> Self {
        // A file that cannot be lexed cannot be compiled either.
        let Ok(tokens) = lex(source) else { return Self::default() };
        // A file that is too deeply nested to scan may still compile, so assume the worst.
        let Ok(lexemes) = flatten(tokens) else {
            return Self { extends_crate: true, ..Self::default() };
        };
        let code = LexedFile::new(&lexemes);
        let mut facts = Self::default();
        for index in 0..lexemes.len() {
            let (word, next) = (code.text(index), code.text(index + 1));
            if word == "macro_rules" {
                // In `macro_rules! name { … }`, the name is at +2 and the body opens at +3.
                let body = lexemes
                    .get(index + 3..closing_bracket_index(&lexemes, index + 3))
                    .unwrap_or_default();
                let words = body.iter().filter(|lexeme| lexeme.is_word());
                let known = facts.defined_macros.entry(code.text(index + 2).to_owned());
                known.or_default().extend(words.map(|lexeme| lexeme.text.clone()));
            } else if word == "impl" && !code.is_impl_trait_type(index) {
                facts.extends_crate |= !code.is_impl_of_own_item(index);
            } else if code.is_macro_call(index) {
                facts.called_macros.insert(word.to_owned());
                facts.extends_crate |= word == "include" || code.may_generate_items(index);
            } else if word == "#" && next == "[" {
                let attribute = &lexemes[index..closing_bracket_index(&lexemes, index + 1)];
                facts.extends_crate |= attribute.iter().any(|lexeme| {
                    EXPORTING_ATTRIBUTES.contains(&&*lexeme.text) || lexeme.text == PATH_ATTRIBUTE
                });
            } else if word == "as" && index > 0 {
                // `use shared::with_impl as alias` hides which macro is called.
                let original = BTreeSet::from([code.text(index - 1).to_owned()]);
                if code.is_called_as_macro(next) {
                    facts.defined_macros.entry(next.to_owned()).or_default().extend(original);
                }
            }
        }
        facts
    }
}

struct LexedFile<'a> {
    lexemes: &'a [Lexeme],
    /// For each lexeme, the index of the innermost bracket around it.
    scopes: Vec<Option<usize>>,
}

impl<'a> LexedFile<'a> {
    fn new(lexemes: &'a [Lexeme]) -> Self {
        let mut open = Vec::new();
        let mut scopes = Vec::new();
        for (index, lexeme) in lexemes.iter().enumerate() {
            scopes.push(open.last().copied());
            match lexeme.nesting() {
                1 => open.push(index),
                -1 => drop(open.pop()),
                _ => {}
            }
        }
        Self { lexemes, scopes }
    }

    fn text(&self, index: usize) -> &'a str {
        self.lexemes.get(index).map_or("", |lexeme| &lexeme.text)
    }

    fn text_before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |index| self.text(index))
    }

    /// Whether this `impl` is a type, as in `-> impl Iterator` or `f: &impl Fn()`.
    fn is_impl_trait_type(&self, index: usize) -> bool {
        match [self.text_before(index, 2), self.text_before(index, 1)] {
            // `-> impl T`, `&'a impl T`, `x: impl T`, `&impl T`, `Box<impl T>` and `&mut impl T`.
            ["-", ">"] | ["'", _] | [_, ":" | "&" | "<" | "mut"] => true,
            // `(impl T, u8)` is a type, but `$(impl …)*` and `name!(impl …)` contain items.
            [before, "("] => !matches!(before, "$" | "!"),
            _ => false,
        }
    }

    /// Whether the `impl`'s trait or type is declared in the same scope. If so, the `impl` only
    /// affects code that names this module.
    fn is_impl_of_own_item(&self, index: usize) -> bool {
        let mut angle_depth = 0;
        let mut names = Vec::new();
        for at in index + 1..self.lexemes.len() {
            match self.text(at) {
                "{" | "where" | ";" if self.scopes[at] == self.scopes[index] => break,
                "<" => angle_depth += 1,
                // The `>` of `->` closes nothing.
                ">" if self.text(at - 1) != "-" => angle_depth -= 1,
                // `other::Grid` and `$name` may be declared anywhere.
                name if angle_depth == 0 && !matches!(self.text(at - 1), "::" | "$") => {
                    names.push(name)
                }
                _ => {}
            }
        }
        (1..self.lexemes.len()).any(|at| {
            matches!(self.text(at - 1), "struct" | "enum" | "union" | "trait")
                && self.scopes[at] == self.scopes[index]
                && names.contains(&self.text(at))
        })
    }

    fn is_macro_call(&self, index: usize) -> bool {
        self.text(index + 1) == "!"
            && matches!(self.text(index + 2), "(" | "[" | "{")
            && self.lexemes[index].is_word()
            && !matches!(self.text(index), "if" | "while" | "return" | "match")
    }

    fn is_called_as_macro(&self, name: &str) -> bool {
        self.lexemes.windows(2).any(|pair| pair[0].text == name && pair[1].text == "!")
    }

    /// Whether this macro call is at module level, or is a statement that mentions `crate` or
    /// `super`. The macro may come from another crate, so its body can't be checked.
    fn may_generate_items(&self, index: usize) -> bool {
        let mut start = index;
        while self.text_before(start, 1) == "::" {
            start = start.saturating_sub(2);
        }
        let is_at_module_level =
            self.scopes[index].is_none_or(|open| self.text_before(open, 2) == "mod");
        let mentions_other_module = self.lexemes
            [index + 2..closing_bracket_index(self.lexemes, index + 2)]
            .iter()
            .any(|lexeme| matches!(&*lexeme.text, "crate" | "super"));
        let is_std = [
            "print",
            "eprint",
            "write",
            "assert",
            "debug_assert",
            "panic",
            "dbg",
            "vec",
            "format",
            "matches",
        ]
        .iter()
        .any(|prefix| self.text(index).starts_with(prefix));
        // An item or statement starts the file, or follows `;`, a brace or an `#[attribute]`.
        matches!(self.text_before(start, 1), "" | ";" | "{" | "}" | "]")
            && !HARMLESS_MACROS.contains(&self.text(index))
            && (is_at_module_level || (mentions_other_module && !is_std))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMON: &str = "macro_rules! method { () => { impl crate::Grid {} } }
        macro_rules! outer { () => { crate::method!(); } }
        macro_rules! log { ($text:expr) => { println!($text) } }";

    #[test]
    fn detects_modules_that_can_affect_others() {
        for (code, is_extension) in [
            ("struct Own; impl Day for Own {} impl<T: Fn() -> u8> Own<T> {}", false),
            ("trait Own {} impl Own for u8 {} enum E {} impl<'a> Add<u8> for &'a E {}", false),
            (
                "fn f(g: &impl Fn(), h: impl Copy) -> impl Copy { log!(\"a\"); bail!(\"b\"); }",
                false,
            ),
            ("// impl Grid {}\nthread_local! { static N: u8 = 1; } const V: u8 = m!();", false),
            ("fn f() { println!(\"{}\", crate::N); if !(a) {} }", false),
            ("impl Grid { fn unclosed(", false),
            ("impl Grid {}", true),
            ("struct Grid; impl crate::common::Grid {}", true),
            ("mod inner { struct Grid; } impl Grid {}", true),
            ("struct Own; impl From<Own> for Grid {}", true),
            ("impl<T> Size for T {}", true),
            ("fn f() { impl Drop for Grid {} }", true),
            ("fn f() { outer!(); }", true),
            ("use crate::method as alias; fn f() { alias!(); }", true),
            ("other_crate::derive_ops!(Grid);", true),
            ("fn f() { other_crate::derive_ops!(crate::Grid); }", true),
            ("macro_rules! all { ($($t:ty)*) => { $(impl $t {})* } }", true),
            ("#[macro_export] macro_rules! m { () => {} }", true),
            ("#[path = \"elsewhere.rs\"] mod inner;", true),
            ("fn f() { include!(\"more.rs\") }", true),
        ] {
            let root = tempfile::tempdir().unwrap();
            files::write(&root.path().join("days/common.rs"), COMMON).unwrap();
            files::write(&root.path().join("days/y2021/day01.rs"), code).unwrap();
            let found = find(&Layout::scan(root.path()), &root.path().join("cache"));
            assert_eq!(!found.is_empty(), is_extension, "{code}");
        }
    }
}

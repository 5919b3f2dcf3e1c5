//! Finds the calls to a day's functions in its original code, and their constant arguments. The
//! code is scanned as a flat list of lexemes, and every index and range here refers to that list.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow, bail};

use crate::foreign_rust::Repository;
use crate::foreign_rust::package::ForeignPackage;
use crate::foreign_rust::syntax::{
    Aliases, Item, ItemKind, Lexeme, RustFile, closing_bracket_index, split_at_commas,
};
use crate::puzzle::path_info::year_in;

const MAIN_LIKE_NAMES: [&str; 6] = ["main", "run", "solve", "process", "solution", "answer"];

/// An item in the original code that may call the day's functions.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub source: &'a RustFile,
    pub lexemes: &'a [Lexeme],
    /// Whether the item is in a file shared by all days, where only a qualified path such as
    /// `day01::part1` refers to this day.
    is_shared: bool,
}

pub struct DayFile<'a> {
    pub repository: &'a Repository,
    pub package: &'a ForeignPackage,
    pub source: &'a Rc<RustFile>,
    pub aliases: Aliases,
    /// The files whose `main` may call the solutions.
    pub files_of_day: &'a [Rc<RustFile>],
    /// The package's files that belong to no day.
    pub helpers: &'a [Rc<RustFile>],
    pub callers: Vec<Caller<'a>>,
    /// The first step of a caller that the generated `impl Day` would leave out.
    pub doubt: OnceCell<String>,
}

pub struct CallSite<'a> {
    pub caller: Caller<'a>,
    pub name_index: usize,
}

pub struct Binding {
    pub pattern: Range<usize>,
    pub value: Range<usize>,
}

impl<'a> Caller<'a> {
    pub fn new(source: &'a RustFile, item: &Item) -> Self {
        Self { source, lexemes: source.lexemes_of(item), is_shared: false }
    }

    /// Returns "" if `index` is out of range.
    pub fn text(&self, index: usize) -> &'a str {
        self.lexemes.get(index).map_or("", |lexeme| &lexeme.text)
    }

    pub fn text_before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |index| self.text(index))
    }

    pub fn has(&self, range: Range<usize>, word: &str) -> bool {
        self.lexemes[range].iter().any(|lexeme| lexeme.text == word)
    }

    /// Returns whether a lexeme is a variable rather than a keyword, field, call or path segment.
    pub fn is_variable(&self, index: usize) -> bool {
        let keywords = ["as", "else", "false", "if", "let", "match", "mut", "return", "true"];
        self.lexemes[index].is_word()
            && self.text(index).starts_with(char::is_lowercase)
            && !keywords.contains(&self.text(index))
            && !matches!(self.text_before(index, 1), "." | "::" | "as" | "<")
            && !matches!(self.text(index + 1), "(" | "::" | "!" | ":")
    }

    pub fn binding_at(&self, start: usize) -> Binding {
        let ends: &[&str] = if self.text_before(start, 1) == "if" { &["{"] } else { &[";"] };
        let end = self.next_outside_brackets(start, ends);
        let equals = self.next_outside_brackets(start, &["="]).min(end);
        let pattern = start + 1..self.next_outside_brackets(start, &[":"]).min(equals);
        Binding { pattern, value: (equals + 1).min(end)..end }
    }

    pub fn binding_of(&self, index: usize) -> Option<Binding> {
        // Search backwards, ignoring blocks that have closed before `index`.
        let (mut depth, mut outermost) = (0, 0);
        for start in (0..index).rev() {
            depth -= self.lexemes[start].nesting();
            outermost = depth.min(outermost);
            if self.text(start) == "let" && depth == outermost {
                let binding = self.binding_at(start);
                if binding.value.end <= index && self.has(binding.pattern.clone(), self.text(index))
                {
                    return Some(binding);
                }
            }
        }
        None
    }

    /// Returns the index of the next unnested `wanted` lexeme, or of the enclosing closing bracket.
    pub fn next_outside_brackets(&self, start: usize, wanted: &[&str]) -> usize {
        let mut depth = 0;
        for (index, lexeme) in self.lexemes.iter().enumerate().skip(start) {
            if depth == 0 && (wanted.contains(&lexeme.text.as_str()) || lexeme.nesting() < 0) {
                return index;
            }
            depth += lexeme.nesting();
        }
        self.lexemes.len()
    }

    /// Whether the item has its own constant `name`, which is not visible outside it.
    fn declares_constant(&self, name: &str) -> bool {
        let mut pairs = self.lexemes.windows(2);
        pairs.any(|pair| matches!(&*pair[0].text, "const" | "static") && pair[1].text == name)
    }

    /// Whether this calls a function or macro that could read the input or the environment, which
    /// is any but a method or constructor.
    fn is_function_call(&self, index: usize) -> bool {
        let name = self.text(index);
        matches!(self.text(index + 1), "(" | "!")
            && name.starts_with(char::is_lowercase)
            && self.text_before(index, 1) != "."
            && !matches!(name, "new" | "from" | "default" | "vec" | "cfg" | "if")
    }

    /// Returns an argument's code with its variables inlined, or `None` if it is not constant.
    fn constant_code(&self, range: Range<usize>, day_file: &RustFile) -> Option<String> {
        let mut code = String::new();
        let mut consumed = self.lexemes[range.start].bytes.start;
        for index in range.clone() {
            let lexeme = &self.lexemes[index];
            if self.is_variable(index) {
                let Binding { pattern, value } = self.binding_of(index)?;
                if pattern.len() != 1 || value.is_empty() {
                    return None;
                }
                code += &self.source.text[consumed..lexeme.bytes.start];
                let needs_parentheses = value.len() > 1 && range.len() > 1;
                let value = self.constant_code(value, day_file)?;
                code += &if needs_parentheses { format!("({value})") } else { value };
                consumed = lexeme.bytes.end;
            } else if self.declares_constant(&lexeme.text) || self.is_function_call(index) {
                return None;
            } else if lexeme.is_word() && self.source.path != day_file.path {
                // A name from another file may mean something else in the day's file.
                lexeme.text.parse::<bool>().ok()?;
            }
        }
        Some(code + &self.source.text[consumed..self.lexemes[range.end - 1].bytes.end])
    }
}

impl CallSite<'_> {
    pub fn path_start(&self) -> usize {
        let mut start = self.name_index;
        while start >= 2 && self.caller.text(start - 1) == "::" {
            start -= 2;
        }
        start
    }

    pub fn is_call(&self) -> bool {
        self.caller.text(self.name_index + 1) == "("
    }

    pub fn end(&self) -> usize {
        closing_bracket_index(self.caller.lexemes, self.name_index + 1) + 1
    }

    pub fn arguments(&self) -> Vec<Range<usize>> {
        let mut start = self.name_index + 2;
        let mut ranges = Vec::new();
        for argument in split_at_commas(self.caller.lexemes, self.name_index + 1) {
            ranges.push(start..start + argument.len());
            start += argument.len() + 1;
        }
        ranges
    }
}

impl<'a> DayFile<'a> {
    /// Finds the callers of `entry_points`, the functions that tinsel will call.
    pub fn find_callers(&mut self, entry_points: &[&'a str]) {
        for source in self.files_of_day {
            let mut used_by_parts = BTreeSet::new();
            if Rc::ptr_eq(source, self.source) {
                used_by_parts = source.needed_by(entry_points.iter().copied().collect());
            }
            let used_by_main = source.needed_by(MAIN_LIKE_NAMES.into());
            for (index, item) in source.items.iter().enumerate() {
                // A custom runner may call the day through a trait.
                let is_impl = matches!(item.kind, ItemKind::Impl { .. }) && !item.is_for_tests();
                if (is_impl || used_by_main.contains(&index)) && !used_by_parts.contains(&index) {
                    self.callers.push(Caller::new(source, item));
                }
            }
        }
        let module = self.module_name();
        for helper in self.helpers.iter().filter(|helper| helper.mentions(&module)) {
            if !helper.path.parent().is_some_and(|dir| self.source.path.starts_with(dir)) {
                continue;
            }
            for (function, _) in helper.non_test_functions() {
                self.callers.push(Caller { is_shared: true, ..Caller::new(helper, function) });
            }
        }
    }

    pub fn call_sites(&self, name: &str) -> Vec<CallSite<'a>> {
        let mut sites = Vec::new();
        for &caller in &self.callers {
            for index in 0..caller.lexemes.len() {
                if caller.text(index) == name && self.refers_to_this_file(&caller, index) {
                    sites.push(CallSite { caller, name_index: index });
                }
            }
        }
        sites
    }

    /// Returns whether the word at `index` refers to an item in this file, not another day's.
    pub fn refers_to_this_file(&self, caller: &Caller, index: usize) -> bool {
        match [2, 1].map(|distance| caller.text_before(index, distance)) {
            [_, "." | "fn"] => false,
            ["self" | "crate" | "super", "::"] => !caller.is_shared,
            [module, "::"] => {
                // The path may start with a year, as in `y2022::day01::part1`.
                let year = year_in(caller.text_before(index, 4));
                let own_year = self.repository.path_info(&self.source.path).year;
                let is_library = self.package.library_root() == Some(&self.source.path)
                    && self.package.library_name() == Some(module);
                (is_library || module == self.module_name()) && (year.is_none() || year == own_year)
            }
            _ => {
                let is_shadowed = caller.source.item_named(caller.text(index)).is_some();
                caller.source.path == self.source.path || !(caller.is_shared || is_shadowed)
            }
        }
    }

    /// Returns the arguments after the first, provided every call passes the same constants.
    pub fn constants_for(&self, name: &str) -> Result<Vec<String>> {
        let mut found: Option<Vec<String>> = None;
        for site in self.call_sites(name).iter().filter(|site| site.is_call()) {
            let arguments = site.arguments().into_iter().skip(1);
            let constants = arguments.map(|range| site.caller.constant_code(range, self.source));
            let constants: Option<Vec<_>> = constants.collect();
            if constants.is_none() || (found.is_some() && found != constants) {
                let reason = format!("`{name}` has extra arguments that are not fixed constants");
                return Err(self.error_at(&reason, &site.caller, site.name_index));
            }
            found = constants;
        }
        match found {
            Some(constants) => Ok(constants),
            None => bail!("`{name}` has extra arguments, and no call shows their values"),
        }
    }

    pub fn error_at(&self, reason: &str, caller: &Caller, index: usize) -> Error {
        anyhow!("{reason}: {}", self.repository.quote(caller.source, &caller.lexemes[index]))
    }

    fn module_name(&self) -> String {
        let path = &self.source.path;
        let stem = if path.ends_with("mod.rs") { path.with_file_name("") } else { path.clone() };
        stem.file_stem().unwrap_or_default().display().to_string()
    }
}

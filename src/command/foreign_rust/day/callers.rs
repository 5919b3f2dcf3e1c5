//! Finds where a day's own code calls its functions, and with which constants.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Error, Result, anyhow, bail};

use crate::foreign_rust::Repository;
use crate::foreign_rust::package::ForeignPackage;
use crate::foreign_rust::syntax::{
    Aliases, Item, ItemKind, Lexeme, RustFile, closing_of, split_at_commas,
};
use crate::puzzle::path_info::year_in;

/// The functions that a day's old runner starts at.
const STARTS: [&str; 6] = ["main", "run", "solve", "process", "solution", "answer"];

/// A function that drove the day before.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub source: &'a RustFile,
    pub lexemes: &'a [Lexeme],
    /// Whether it stands in a file for all days, where only `day01::part1` means this day's.
    is_for_all_days: bool,
}

/// A file with solutions, and what it takes to understand it.
pub struct DayFile<'a> {
    pub repository: &'a Repository,
    pub package: &'a ForeignPackage,
    pub source: &'a Rc<RustFile>,
    pub aliases: Aliases,
    /// The files whose `main` may call the solutions.
    pub files_of_day: &'a [Rc<RustFile>],
    /// The files of its package that belong to no day.
    pub helpers: &'a [Rc<RustFile>],
    pub callers: Vec<Caller<'a>>,
}

/// A place where a caller names a function.
pub struct CallSite<'a> {
    pub caller: Caller<'a>,
    /// The index of the name among the caller's lexemes.
    pub at: usize,
}

/// A `let`, as indices of its caller's lexemes.
pub struct Binding {
    pub pattern: Range<usize>,
    pub value: Range<usize>,
}

impl<'a> Caller<'a> {
    pub fn new(source: &'a RustFile, item: &Item) -> Self {
        Self { source, lexemes: source.lexemes_of(item), is_for_all_days: false }
    }

    /// The text of a lexeme. Past either end it is empty.
    pub fn text(&self, index: usize) -> &'a str {
        self.lexemes.get(index).map_or("", |lexeme| &lexeme.text)
    }

    pub fn text_before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |index| self.text(index))
    }

    pub fn has(&self, range: Range<usize>, word: &str) -> bool {
        self.lexemes[range].iter().any(|lexeme| lexeme.text == word)
    }

    /// Whether a lexeme is a variable, and not a keyword, a field, a call or a piece of a path.
    pub fn is_variable(&self, index: usize) -> bool {
        let keywords = ["as", "else", "false", "if", "let", "match", "mut", "return", "true"];
        self.lexemes[index].is_word()
            && self.text(index).starts_with(char::is_lowercase)
            && !keywords.contains(&self.text(index))
            && !matches!(self.text_before(index, 1), "." | "::" | "as" | "<")
            && !matches!(self.text(index + 1), "(" | "::" | "!" | ":")
    }

    /// The `let` that begins at `start`.
    pub fn binding_at(&self, start: usize) -> Binding {
        let ends: &[&str] = if self.text_before(start, 1) == "if" { &["{"] } else { &[";"] };
        let end = self.next_outside_brackets(start, ends);
        let equals = self.next_outside_brackets(start, &["="]).min(end);
        let pattern = start + 1..self.next_outside_brackets(start, &[":"]).min(equals);
        Binding { pattern, value: (equals + 1).min(end)..end }
    }

    /// The `let` that gave the variable at `index` its value.
    pub fn binding_of(&self, index: usize) -> Option<Binding> {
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

    /// The first of `wanted` from `start` on, or else the end of the brackets around `start`.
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

    /// The code of an argument, if it depends on no variable but those that hold constants.
    fn constant(&self, range: Range<usize>, own_file: &RustFile) -> Option<String> {
        let mut code = String::new();
        let mut copied = self.lexemes[range.start].bytes.start;
        for index in range.clone() {
            let lexeme = &self.lexemes[index];
            if self.is_variable(index) {
                let Binding { pattern, value } = self.binding_of(index)?;
                if pattern.len() != 1 || value.is_empty() {
                    return None;
                }
                code += &self.source.text[copied..lexeme.bytes.start];
                code += &format!("({})", self.constant(value, own_file)?);
                copied = lexeme.bytes.end;
            } else if lexeme.is_word() && self.source.path != own_file.path {
                // In the day's file, a name of another file's may mean something else.
                lexeme.text.parse::<bool>().ok()?;
            }
        }
        Some(code + &self.source.text[copied..self.lexemes[range.end - 1].bytes.end])
    }
}

impl CallSite<'_> {
    /// The index at which the path to the function begins.
    pub fn start(&self) -> usize {
        let mut start = self.at;
        while start >= 2 && self.caller.text(start - 1) == "::" {
            start -= 2;
        }
        start
    }

    pub fn is_call(&self) -> bool {
        self.caller.text(self.at + 1) == "("
    }

    /// The index of the lexeme after the call.
    pub fn end(&self) -> usize {
        closing_of(self.caller.lexemes, self.at + 1) + 1
    }

    pub fn arguments(&self) -> Vec<Range<usize>> {
        let mut start = self.at + 2;
        let mut ranges = Vec::new();
        for argument in split_at_commas(self.caller.lexemes, self.at + 1) {
            ranges.push(start..start + argument.len());
            start += argument.len() + 1;
        }
        ranges
    }
}

impl<'a> DayFile<'a> {
    /// Finds the callers of `entries`, which are the functions that tinsel is going to call.
    pub fn find_callers(&mut self, entries: &[&'a str]) {
        for source in self.files_of_day {
            let mut inner = BTreeSet::new();
            if Rc::ptr_eq(source, self.source) {
                inner = source.needed_by(entries.iter().copied().collect());
            }
            let reached = source.needed_by(STARTS.into());
            for (index, item) in source.items.iter().enumerate() {
                // A runner of the author's own comes in through a trait.
                let is_a_method =
                    matches!(item.kind, ItemKind::Impl { .. }) && !item.is_for_tests();
                if (is_a_method || reached.contains(&index)) && !inner.contains(&index) {
                    self.callers.push(Caller::new(source, item));
                }
            }
        }
        let module = self.module_name();
        for helper in self.helpers.iter().filter(|helper| helper.mentions(&module)) {
            let is_above = helper.path.parent().is_some_and(|it| self.source.path.starts_with(it));
            if !is_above {
                continue;
            }
            for (function, _) in helper.functions() {
                self.callers
                    .push(Caller { is_for_all_days: true, ..Caller::new(helper, function) });
            }
        }
    }

    pub fn sites_of(&self, name: &str) -> Vec<CallSite<'a>> {
        let mut sites = Vec::new();
        for &caller in &self.callers {
            for at in 0..caller.lexemes.len() {
                if caller.text(at) == name && self.is_own_name(&caller, at) {
                    sites.push(CallSite { caller, at });
                }
            }
        }
        sites
    }

    /// Whether the word at `index` would mean an item of this file, and not of another day's.
    pub fn is_own_name(&self, caller: &Caller, index: usize) -> bool {
        match [2, 1].map(|distance| caller.text_before(index, distance)) {
            [_, "." | "fn"] => false,
            ["self" | "crate" | "super", "::"] => !caller.is_for_all_days,
            [module, "::"] => {
                let year = year_in(caller.text_before(index, 4));
                let own_year = self.repository.meaning(&self.source.path).year;
                let is_library = self.package.library_root() == Some(&self.source.path)
                    && self.package.library_name() == Some(module);
                (is_library || module == self.module_name()) && (year.is_none() || year == own_year)
            }
            _ => {
                let has_its_own = caller.source.item_named(caller.text(index)).is_some();
                caller.source.path == self.source.path || !(caller.is_for_all_days || has_its_own)
            }
        }
    }

    /// The arguments after the first, where every caller gives the same constants.
    pub fn constants_for(&self, name: &str) -> Result<Vec<String>> {
        let mut found: Option<Vec<String>> = None;
        for site in self.sites_of(name).iter().filter(|site| site.is_call()) {
            let arguments = site.arguments().into_iter().skip(1);
            let constants = arguments.map(|range| site.caller.constant(range, self.source));
            let constants: Option<Vec<_>> = constants.collect();
            if constants.is_none() || (found.is_some() && found != constants) {
                let what = format!("`{name}` takes more than the input, and not one constant");
                return Err(self.objection(&what, &site.caller, site.at));
            }
            found = constants;
        }
        match found {
            Some(constants) => Ok(constants),
            None => bail!("`{name}` takes more than the input, and nothing shows what"),
        }
    }

    /// A reason to leave the day, with the line that shows it.
    pub fn objection(&self, what: &str, caller: &Caller, index: usize) -> Error {
        anyhow!("{what}: {}", self.repository.quote(caller.source, &caller.lexemes[index]))
    }

    fn module_name(&self) -> String {
        let path = &self.source.path;
        let stem = if path.ends_with("mod.rs") { path.with_file_name("") } else { path.clone() };
        stem.file_stem().unwrap_or_default().display().to_string()
    }
}

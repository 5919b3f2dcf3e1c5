//! Traces a part's argument back to the puzzle input, by scanning the lexemes of its callers.
//!
//! The generated `impl Day` can only read, trim and parse the input, so any other step is a doubt.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::callers::{Binding, CallSite, Caller, DayFile};
use super::calls::Trim;
use crate::foreign_rust::syntax::{ItemKind, closing_bracket_index};
use crate::puzzle::path_info::words_of;

/// Functions that return a file's text, whatever their arguments.
const READ_FUNCTIONS: &str = "read_to_string read_to_end read open stdin include_str include_bytes";
/// Functions whose arguments only matter on failure.
pub const ERROR_HANDLERS: &str =
    "expect context with_context map_err ok_or unwrap_or_else panic eprintln exit";
/// Functions that pass a value through unchanged.
pub const CONVERSIONS: &str = "unwrap ok Ok Err Some clone to_owned to_string to_vec into from new \
    as_str as_bytes as_ref as_slice from_utf8 lock black_box cfg";
const LINE_SPLITTERS: &str = "lines map map_while collect";
pub const OPERATORS: &str = "+ - * / % ^";
/// Limits tracing, because functions or constants may refer to each other in a cycle.
const MAX_STEPS: usize = 200;
/// How many nested calls are searched for one of the `READ_FUNCTIONS`.
const MAX_READER_DEPTH: usize = 3;

/// What a caller does to the input before passing it to a part.
#[derive(Clone, Default)]
pub struct InputPrep {
    pub trim: Trim,
    pub parser: Option<String>,
    pub is_cloned: bool,
    /// Whether the argument was traced all the way to a read. If not, `trim` is only a minimum.
    pub is_traced: bool,
    /// Where each call gets its input: a literal, or the arguments that select a file.
    pub origins: BTreeSet<String>,
}

struct InputTracer<'a> {
    file: &'a DayFile<'a>,
    part: &'a str,
    prep: InputPrep,
    origin: String,
    steps: usize,
    /// Whether the tracer is in a function that reads the input. Such a function is scanned whole,
    /// so its variables need no tracing.
    is_in_reader: bool,
}

impl DayFile<'_> {
    /// Traces the first `count` arguments of `part`. Returns `None` if no call is found, or if a
    /// caller does more than read, parse and print, which is recorded in `self.doubt`.
    pub fn trace_input(&self, part: &str, count: usize) -> Option<InputPrep> {
        self.trace_call_sites(part, count).unwrap_or_else(|error| {
            self.doubt.get_or_init(|| error.to_string());
            None
        })
    }

    fn trace_call_sites(&self, part: &str, count: usize) -> Result<Option<InputPrep>> {
        let mut found: Option<InputPrep> = None;
        for site in self.call_sites(part) {
            let (prep, origin) = Default::default();
            let mut tracer =
                InputTracer { file: self, part, prep, origin, steps: 0, is_in_reader: false };
            if !site.is_call() {
                // A function passed as a value may be called on split or modified input.
                let (caller, start) = (&site.caller, site.path_start());
                if caller.text_before(start, 2).ends_with("map") || caller.has(0..start, "mut") {
                    tracer.reject(caller, site.name_index)?;
                }
                continue;
            }
            for argument in site.arguments().into_iter().take(count) {
                tracer.trace(&site.caller, argument)?;
            }
            self.ensure_only_printed(&site.caller, site.path_start()..site.end(), part)?;
            self.ensure_no_state_is_set(part, &tracer.prep)?;
            let mut prep = tracer.prep;
            if !tracer.origin.is_empty() {
                prep.origins.insert(tracer.origin);
            }
            if let Some(old) = found {
                if (old.trim, &old.parser) != (prep.trim, &prep.parser) {
                    let reason = format!("`{part}` is called with differently prepared inputs");
                    return Err(self.error_at(&reason, &site.caller, site.name_index));
                }
                prep.is_traced |= old.is_traced;
                prep.origins.extend(old.origins);
            }
            found = Some(prep);
        }
        self.ensure_result_is_the_answer(part)?;
        self.ensure_no_embedded_input(part)?;
        Ok(found)
    }

    /// Fails if a caller or the other part may pass data to `part` through a `static`.
    fn ensure_no_state_is_set(&self, part: &str, prep: &InputPrep) -> Result<()> {
        let used_by_parser = self.source.needed_by(prep.parser.as_deref().into_iter().collect());
        let used_by_part = self.source.needed_by([part].into());
        for &index in &used_by_part {
            let item = &self.source.items[index];
            let mut words = self.source.lexemes_of(item).iter().map(|lexeme| lexeme.text.as_str());
            if !matches!(item.kind, ItemKind::Other)
                || used_by_parser.contains(&index)
                || !words.any(|word| word == "mut" || self.source.is_cell_type(word))
            {
                continue;
            }
            // Each part must work alone, because `submit` and `--part` run only one.
            for (other, _) in self.source.non_test_functions() {
                let function = Caller::new(self.source, other);
                let is_used_by_part =
                    used_by_part.iter().any(|&used| self.source.items[used].name == other.name);
                if !is_used_by_part
                    && let Some(at) =
                        function.lexemes.iter().position(|lexeme| lexeme.text == item.name)
                {
                    let reason =
                        format!("`{}` may change `{}` for `{part}`", other.name, item.name);
                    return Err(self.error_at(&reason, &function, at));
                }
            }
            if let Some(site) = self.call_sites(&item.name).first() {
                let reason = format!("its caller may change `{}` for `{part}`", item.name);
                return Err(self.error_at(&reason, &site.caller, site.name_index));
            }
        }
        Ok(())
    }
}

impl<'a> InputTracer<'a> {
    fn trace(&mut self, caller: &Caller, range: Range<usize>) -> Result<()> {
        let mut index = range.start;
        while index < range.end {
            self.steps += 1;
            let (before, word) = (caller.text_before(index, 1), caller.text(index));
            let is_identifier =
                caller.lexemes[index].is_word() && !matches!(word, "match" | "if" | "mut");
            let is_called =
                before == "." || (is_identifier && matches!(caller.text(index + 1), "(" | "!"));
            let is_indexing = word == "[" && !matches!(before, "&" | "<" | "!");
            let is_file_name = word.ends_with(".txt\"") || word.ends_with(".in\"");
            // As in `map(str::trim)`.
            let is_mapped = before == "::"
                && caller.text(index + 1) == ")"
                && word.starts_with(char::is_lowercase)
                && !is_in(word, CONVERSIONS);
            let is_a_step = is_indexing || is_mapped || is_in(word, OPERATORS);
            if self.steps > MAX_STEPS || is_file_name || is_a_step {
                return self.reject(caller, index);
            } else if caller.lexemes[index].is_literal() && !self.is_in_reader {
                self.origin += word;
            } else if is_called {
                index = self.trace_call(caller, index, &range)?;
            } else if caller.is_variable(index) && !self.is_in_reader {
                self.trace_variable(caller, index, &range)?;
            } else if let Some(item) = caller.source.item_named(word)
                && matches!(item.kind, ItemKind::Other)
            {
                let constant = Caller::new(caller.source, item);
                self.trace(&constant, constant.binding_at(0).value)?;
            }
            index += 1;
        }
        Ok(())
    }

    /// Traces the call whose name is at `index`, and returns the index of the last lexeme consumed.
    fn trace_call(&mut self, caller: &Caller, index: usize, range: &Range<usize>) -> Result<usize> {
        let name = caller.text(index);
        let open = if caller.text(index + 1) == "!" { index + 2 } else { index + 1 };
        let close = closing_bracket_index(caller.lexemes, open);
        let is_method = caller.text_before(index, 1) == ".";
        let function = if is_method { None } else { self.definition_of(caller, index) };
        let is_after_lines = caller.has(range.start..index, "lines");

        if let Some(function) = function {
            if let Some(read) = self.first_read(&function, MAX_READER_DEPTH) {
                self.add_origin(caller, open..close);
                // Statements before the read only build the file name.
                let start = (0..read).rfind(|&at| is_in(function.text(at), "; {")).unwrap_or(0);
                let was_in_reader = std::mem::replace(&mut self.is_in_reader, true);
                self.trace(&function, start..function.lexemes.len())?;
                self.is_in_reader = was_in_reader;
                return Ok(close);
            }
            let is_in_day_file = function.source.path == self.file.source.path;
            if !is_in_day_file || self.prep.parser.as_ref().is_some_and(|other| other != name) {
                self.reject(caller, index)?;
            }
            self.prep.parser = Some(name.to_owned());
            // The parser's other arguments are constants, which the wrapper copies.
            self.trace(caller, open + 1..caller.next_outside_brackets(open + 1, &[","]))?;
            return Ok(close);
        }
        match name {
            "trim" if !is_after_lines => self.prep.trim = Trim::BothEnds,
            "trim_end" if !is_after_lines => self.prep.trim = self.prep.trim.max(Trim::End),
            "clone" => self.prep.is_cloned = true,
            _ if is_in(name, READ_FUNCTIONS) => {
                self.prep.is_traced = true;
                self.add_origin(caller, open..close);
                return Ok(close);
            }
            _ if is_in(name, ERROR_HANDLERS) => return Ok(close),
            "print" | "println" => return Ok(close),
            _ if is_in(name, CONVERSIONS)
                || (is_in(name, LINE_SPLITTERS) && (is_after_lines || name == "lines")) => {}
            // A function from another crate can only be judged by its name.
            _ if !is_method && words_of(name).iter().any(|word| is_in(word, "read load input")) => {
                self.add_origin(caller, index..close);
                return Ok(close);
            }
            _ => self.reject(caller, index)?,
        }
        Ok(index)
    }

    /// Records the names and literals in `range`, with each variable replaced by its value.
    fn add_origin(&mut self, caller: &Caller, range: Range<usize>) {
        for index in range {
            let lexeme = &caller.lexemes[index];
            if caller.is_variable(index)
                && let Some(binding) = caller.binding_of(index)
            {
                self.add_origin(caller, binding.value);
            } else if lexeme.is_literal() || (lexeme.is_word() && !caller.is_variable(index)) {
                self.origin += &lexeme.text;
            }
        }
    }

    /// Returns the index of the first call that reads a file, directly or through other functions.
    fn first_read(&self, function: &Caller, depth: usize) -> Option<usize> {
        let calls_a_reader = |at| {
            depth > 0
                && !is_in(function.text_before(at, 1), ". fn")
                && self
                    .definition_of(function, at)
                    .is_some_and(|callee| self.first_read(&callee, depth - 1).is_some())
        };
        let mut calls =
            (0..function.lexemes.len()).filter(|at| is_in(function.text(at + 1), "( !"));
        calls.find(|&at| is_in(function.text(at), READ_FUNCTIONS) || calls_a_reader(at))
    }

    fn trace_variable(&mut self, caller: &Caller, index: usize, expr: &Range<usize>) -> Result<()> {
        let name = caller.text(index);
        let uses = |range: Range<usize>| range.filter(move |&at| caller.text(at) == name);
        let Some(Binding { pattern, value }) = caller.binding_of(index) else {
            // A closure or match arm within this expression may bind it.
            let is_bound_here = uses(expr.clone()).count() > 1;
            return if is_bound_here { Ok(()) } else { self.trace_parameter(caller, index) };
        };
        let is_mutable = caller.has(pattern, "mut") || caller.text(value.start + 1) == "mut";
        self.trace(caller, value.clone())?;
        let has_cells =
            self.prep.parser.as_ref().is_some_and(|parser| self.file.source.returns_cells(parser));
        for at in uses(value.end..index).filter(|&at| caller.is_variable(at)) {
            let before = caller.text_before(at, 1);
            let is_read_into = is_in(caller.text_before(at, 4), READ_FUNCTIONS);
            if is_read_into {
                self.prep.is_traced = true;
                // The receiver, as in `file.read_to_string(&mut text)`.
                self.add_origin(caller, at.saturating_sub(6)..at - 4);
            }
            let is_only_inspected = before == "&" || matches!(caller.text(at + 2), "clone" | "len");
            let may_change = has_cells || (is_mutable && !is_only_inspected && !is_read_into);
            let is_rebound = before == "for" || (before == "|" && caller.text(at + 1) == "|");
            if may_change || is_rebound {
                return self.reject(caller, at);
            }
        }
        Ok(())
    }

    /// Traces a parameter to the arguments at each call site. With no calls, the input stays
    /// untraced.
    fn trace_parameter(&mut self, caller: &Caller, index: usize) -> Result<()> {
        let start = (0..index).rfind(|&at| caller.text(at) == "fn").unwrap_or(0);
        // `fn name(a, b)` has the same shape as a call, so it can be split like one.
        let signature = CallSite { caller: *caller, name_index: start + 1 };
        let parameters = if signature.is_call() { signature.arguments() } else { Vec::new() };
        let Some(position) =
            parameters.iter().position(|param| caller.text(param.start) == caller.text(index))
        else {
            return self.reject(caller, index);
        };
        let mut sites = self.file.call_sites(caller.text(start + 1));
        sites.retain(CallSite::is_call);
        if sites.is_empty() {
            self.origin += "parameter";
        }
        for site in sites {
            if let Some(argument) = site.arguments().into_iter().nth(position) {
                self.trace(&site.caller, argument)?;
            }
        }
        Ok(())
    }

    fn definition_of<'c>(&self, caller: &Caller<'c>, index: usize) -> Option<Caller<'c>>
    where
        'a: 'c,
    {
        let name = caller.text(index);
        let mut sources = Vec::new();
        if self.file.refers_to_this_file(caller, index) {
            sources.push(&**self.file.source);
        }
        if caller.text_before(index, 1) != "::" {
            sources.push(caller.source);
        }
        if !is_in(name, READ_FUNCTIONS) && !is_in(name, CONVERSIONS) {
            sources.extend(self.file.helpers.iter().map(|helper| &**helper));
        }
        sources.into_iter().find_map(|source| Some(Caller::new(source, source.item_named(name)?)))
    }

    fn reject(&self, caller: &Caller, index: usize) -> Result<()> {
        let reason =
            format!("the caller of `{}` does more than read and parse the input", self.part);
        Err(self.file.error_at(&reason, caller, index))
    }
}

pub fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

//! Follows a part's argument back to the input.
//!
//! A wrapper reads, trims, parses and calls. Whatever else lies on that way is an objection.

use std::ops::Range;

use anyhow::Result;

use super::callers::{Binding, CallSite, Caller, DayFile};
use super::calls::Text;
use crate::foreign_rust::syntax::{ItemKind, closing_of};
use crate::puzzle::path_info::words_of;

/// These give the text of a file, whatever their arguments are.
const READS: &str = "read_to_string read_to_end read open stdin include_str include_bytes";
/// The arguments of these matter only when something has failed.
pub const CHECKS: &str =
    "expect context with_context map_err ok_or unwrap_or_else panic eprintln exit";
/// These hand a value on as it is.
pub const CONVERSIONS: &str = "unwrap ok Ok Err Some clone to_owned to_string to_vec into from new \
    as_str as_bytes as_ref as_slice from_utf8 lock black_box cfg";
/// A list of lines is made with these.
const LINE_WORDS: &str = "lines map map_while collect";
pub const OPERATORS: &str = "+ - * / % ^";
/// Ends a circle of functions or constants.
const MOST_STEPS: usize = 200;

/// What a caller makes of the input before it calls a part.
#[derive(Clone, Default)]
pub struct Supply {
    pub text: Text,
    pub parser: Option<String>,
    pub is_cloned: bool,
}

struct Trail<'a> {
    file: &'a DayFile<'a>,
    part: &'a str,
    supply: Supply,
    steps: usize,
    /// A function that reads is gone through whole, so its variables need no following.
    is_in_reader: bool,
}

impl DayFile<'_> {
    /// How the first `count` arguments of a function are made, unless no call of it is in sight.
    pub fn supply_of(&self, part: &str, count: usize) -> Result<Option<Supply>> {
        let mut found: Option<Supply> = None;
        for site in self.sites_of(part) {
            let mut trail = Trail {
                file: self,
                part,
                supply: Supply::default(),
                steps: 0,
                is_in_reader: false,
            };
            if !site.is_call() {
                // A function that is handed on may be called on pieces, or on what has been changed.
                let (caller, start) = (&site.caller, site.start());
                if caller.text_before(start, 2).ends_with("map") || caller.has(0..start, "mut") {
                    trail.object(caller, site.at)?;
                }
                continue;
            }
            for argument in site.arguments().into_iter().take(count) {
                trail.follow(&site.caller, argument)?;
            }
            self.ensure_only_shown(&site.caller, site.start()..site.end(), part)?;
            self.ensure_no_state_is_set(part, &trail.supply)?;
            let supply = trail.supply;
            if found.is_some_and(|old| (old.text, &old.parser) != (supply.text, &supply.parser)) {
                let what = format!("`{part}` is called in two ways");
                return Err(self.objection(&what, &site.caller, site.at));
            }
            found = Some(supply);
        }
        Ok(found)
    }

    /// A caller may hand something to a part through a `static`.
    fn ensure_no_state_is_set(&self, part: &str, supply: &Supply) -> Result<()> {
        let prepares = self.source.needed_by(supply.parser.as_deref().into_iter().collect());
        for index in self.source.needed_by([part].into()) {
            let item = &self.source.items[index];
            let mut words = self.source.lexemes_of(item).iter().map(|lexeme| lexeme.text.as_str());
            if matches!(item.kind, ItemKind::Other)
                && !prepares.contains(&index)
                && words.any(|word| word == "mut" || self.source.is_a_cell(word))
                && let Some(site) = self.sites_of(&item.name).first()
            {
                let what = format!("its caller may change `{}` for `{part}`", item.name);
                return Err(self.objection(&what, &site.caller, site.at));
            }
        }
        Ok(())
    }
}

impl<'a> Trail<'a> {
    /// Goes through an expression, and through all that gave its variables their values.
    fn follow(&mut self, caller: &Caller, range: Range<usize>) -> Result<()> {
        let mut index = range.start;
        while index < range.end {
            self.steps += 1;
            let (before, word) = (caller.text_before(index, 1), caller.text(index));
            let is_named =
                caller.lexemes[index].is_word() && !matches!(word, "match" | "if" | "mut");
            let is_called =
                before == "." || (is_named && matches!(caller.text(index + 1), "(" | "!"));
            let is_a_piece = word == "[" && !matches!(before, "&" | "<" | "!");
            let is_a_path = word.ends_with(".txt\"") || word.ends_with(".in\"");
            if self.steps > MOST_STEPS || is_a_piece || is_a_path || is_in(word, OPERATORS) {
                return self.object(caller, index);
            } else if is_called {
                index = self.follow_call(caller, index, &range)?;
            } else if caller.is_variable(index) && !self.is_in_reader {
                self.follow_variable(caller, index, &range)?;
            } else if let Some(item) = caller.source.item_named(word)
                && matches!(item.kind, ItemKind::Other)
            {
                let constant = Caller::new(caller.source, item);
                self.follow(&constant, constant.binding_at(0).value)?;
            }
            index += 1;
        }
        Ok(())
    }

    /// Gives the index of the last lexeme that it has dealt with.
    fn follow_call(
        &mut self,
        caller: &Caller,
        index: usize,
        range: &Range<usize>,
    ) -> Result<usize> {
        let name = caller.text(index);
        let open = if caller.text(index + 1) == "!" { index + 2 } else { index + 1 };
        let close = closing_of(caller.lexemes, open);
        let is_method = caller.text_before(index, 1) == ".";
        let function = if is_method { None } else { self.function_at(caller, index) };
        let has_lines = caller.has(range.start..index, "lines");

        if let Some(function) = function {
            if let Some(read) = function.lexemes.iter().position(|it| is_in(&it.text, READS)) {
                // The statements before the reading only make the file's name.
                let start = (0..read).rfind(|&at| is_in(function.text(at), "; {")).unwrap_or(0);
                let outer = std::mem::replace(&mut self.is_in_reader, true);
                self.follow(&function, start..function.lexemes.len())?;
                self.is_in_reader = outer;
                return Ok(close);
            }
            let is_own = function.source.path == self.file.source.path;
            if !is_own || self.supply.parser.as_ref().is_some_and(|other| other != name) {
                self.object(caller, index)?;
            }
            self.supply.parser = Some(name.to_owned());
            // Its other arguments are constants, which the wrapper repeats.
            self.follow(caller, open + 1..caller.next_outside_brackets(open + 1, &[","]))?;
            return Ok(close);
        }
        match name {
            "trim" if !has_lines => self.supply.text = Text::Trimmed,
            "trim_end" if !has_lines => self.supply.text = self.supply.text.max(Text::TrimmedAtEnd),
            "clone" => self.supply.is_cloned = true,
            _ if is_in(name, READS) || is_in(name, CHECKS) => return Ok(close),
            _ if is_in(name, CONVERSIONS)
                || (is_in(name, LINE_WORDS) && (has_lines || name == "lines")) => {}
            // Another crate's function has only its name to go by.
            _ if !is_method && words_of(name).iter().any(|it| is_in(it, "read load input")) => {
                return Ok(close);
            }
            _ => self.object(caller, index)?,
        }
        Ok(index)
    }

    fn follow_variable(
        &mut self,
        caller: &Caller,
        index: usize,
        range: &Range<usize>,
    ) -> Result<()> {
        let name = caller.text(index);
        let uses = |range: Range<usize>| range.filter(move |&at| caller.text(at) == name);
        let Some(Binding { pattern, value }) = caller.binding_of(index) else {
            // A closure or an arm in this very expression may have bound it.
            let is_bound_here = uses(range.clone()).count() > 1;
            return if is_bound_here { Ok(()) } else { self.follow_parameter(caller, index) };
        };
        let is_mutable = caller.has(pattern, "mut") || caller.text(value.start + 1) == "mut";
        self.follow(caller, value.clone())?;
        let may_change_unseen =
            self.supply.parser.as_ref().is_some_and(|parser| self.file.source.gives_cells(parser));
        for at in uses(value.end..index).filter(|&at| caller.is_variable(at)) {
            let before = caller.text_before(at, 1);
            let is_filled = is_in(caller.text_before(at, 4), READS);
            let is_only_read = before == "&" || matches!(caller.text(at + 2), "clone" | "len");
            let may_change = may_change_unseen || (is_mutable && !is_only_read && !is_filled);
            let is_bound_anew = before == "for" || (before == "|" && caller.text(at + 1) == "|");
            if may_change || is_bound_anew {
                return self.object(caller, at);
            }
        }
        Ok(())
    }

    /// A caller's own parameter is what its callers give it, or else the text.
    fn follow_parameter(&mut self, caller: &Caller, index: usize) -> Result<()> {
        let start = (0..index).rfind(|&at| caller.text(at) == "fn").unwrap_or(0);
        let signature = CallSite { caller: *caller, at: start + 1 };
        let parameters = if signature.is_call() { signature.arguments() } else { Vec::new() };
        let Some(position) =
            parameters.iter().position(|it| caller.text(it.start) == caller.text(index))
        else {
            return self.object(caller, index);
        };
        for site in self.file.sites_of(caller.text(start + 1)).iter().filter(|site| site.is_call())
        {
            if let Some(argument) = site.arguments().into_iter().nth(position) {
                self.follow(&site.caller, argument)?;
            }
        }
        Ok(())
    }

    /// The function of the repository that a call means.
    fn function_at<'c>(&self, caller: &Caller<'c>, index: usize) -> Option<Caller<'c>>
    where
        'a: 'c,
    {
        let name = caller.text(index);
        let mut sources = Vec::new();
        if self.file.is_own_name(caller, index) {
            sources.push(&**self.file.source);
        }
        if caller.text_before(index, 1) != "::" {
            sources.push(caller.source);
        }
        if !is_in(name, READS) && !is_in(name, CONVERSIONS) {
            sources.extend(self.file.helpers.iter().map(|helper| &**helper));
        }
        sources.into_iter().find_map(|source| Some(Caller::new(source, source.item_named(name)?)))
    }

    fn object(&self, caller: &Caller, index: usize) -> Result<()> {
        let what = format!("its caller does more than read and parse what `{}` gets", self.part);
        Err(self.file.objection(&what, caller, index))
    }
}

pub fn is_in(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

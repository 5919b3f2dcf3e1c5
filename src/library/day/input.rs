//! The `Input` type: the puzzle text and its parameters.

use std::fmt::{self, Display};
use std::panic::Location;
use std::str::{FromStr, Lines};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::error::{Error, Result};
use super::normalise::normalise;
use super::part::{Part, Parts};
use super::place::{self, InputPosition};

/// A puzzle input. It is `Copy` and returns `&'static` data, so a day can store slices of it.
///
/// The text is always normalised: it has `\n` line endings, no byte-order mark and no trailing
/// empty lines. Spaces and other empty lines are preserved.
///
/// ```
/// # use tinsel::Input;
/// let input = Input::from("  7\r\n8\r\n\r\n").with_param("steps", 6);
/// assert_eq!(input.text(), "  7\n8");
/// assert_eq!(input.bytes(), b"  7\n8\n");
/// assert_eq!(input.param("steps", 64)?, 6);
/// # Ok::<(), tinsel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Input {
    /// The text, which ends in exactly one newline.
    terminated: &'static str,
    params: Option<&'static Param>,
    wanted: Parts,
}

/// A parameter override. Overrides form a linked list, newest first.
struct Param {
    name: String,
    value: String,
    was_read: AtomicBool,
    next: Option<&'static Param>,
}

/// The parameters that were read but had no override. Tracked in plain runs, not in races.
pub(crate) static UNSET_PARAMS: OnceLock<Mutex<Vec<String>>> = OnceLock::new();

#[cold]
fn record_unset_param(names: &Mutex<Vec<String>>, name: &str) {
    if let Ok(mut names) = names.lock()
        && names.iter().all(|known| known != name)
    {
        names.push(name.to_owned());
    }
}

impl Input {
    /// Returns the text without a final newline.
    #[inline]
    pub fn text(self) -> &'static str {
        self.terminated.strip_suffix('\n').unwrap_or(self.terminated)
    }

    /// Returns the text with exactly one final `\n`, for code that expects a file's contents.
    ///
    /// ```
    /// # use tinsel::Input;
    /// assert_eq!(Input::from("7\r\n8").text_with_newline(), "7\n8\n");
    /// ```
    #[inline]
    pub fn text_with_newline(self) -> &'static str {
        self.terminated
    }

    /// Returns the text as bytes with exactly one final `\n`, so every line ends the same way.
    #[inline]
    pub fn bytes(self) -> &'static [u8] {
        self.terminated.as_bytes()
    }

    /// Returns the lines without their newlines.
    #[inline]
    pub fn lines(self) -> Lines<'static> {
        self.text().lines()
    }

    /// Returns the blocks of text separated by empty lines.
    ///
    /// ```
    /// # use tinsel::Input;
    /// let blocks: Vec<_> = Input::from("1\n2\n\n\n3\n").blocks().collect();
    /// assert_eq!(blocks, ["1\n2", "3"]);
    /// ```
    pub fn blocks(self) -> impl Iterator<Item = &'static str> + Clone {
        let blocks = self.text().split("\n\n").map(|block| block.trim_start_matches('\n'));
        blocks.filter(|block| !block.is_empty())
    }

    /// Returns each block as an `Input`. Line numbers in errors still refer to the whole input.
    ///
    /// ```
    /// # use tinsel::Input;
    /// let [names, sizes] = Input::from("ann\nbo\n\n1\nx").block_inputs()[..] else { panic!() };
    /// assert_eq!(names.text(), "ann\nbo");
    /// assert!(sizes.lines_as::<u8>().unwrap_err().to_string().starts_with("input line 5"));
    /// ```
    pub fn block_inputs(self) -> Vec<Self> {
        let mut inputs = Vec::new();
        for block in self.blocks() {
            let start = block.as_ptr().addr() - self.terminated.as_ptr().addr();
            // Include the newline that follows every block.
            let terminated = &self.terminated[start..=start + block.len()];
            inputs.push(Self { terminated, ..self });
        }
        inputs
    }

    /// Parses each line with [`FromStr`]. Errors include the line's number and text.
    #[track_caller]
    pub fn lines_as<T>(self) -> Result<Vec<T>>
    where
        T: FromStr<Err: Into<Error>>,
    {
        self.parse_lines(|line| line.parse().map_err(Into::into))
    }

    /// Parses each line with a closure. Errors include the line's number and text.
    #[track_caller]
    pub fn parse_lines<T>(
        self,
        mut parse: impl FnMut(&'static str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let caller = Location::caller();
        let mut parsed = Vec::new();
        for line in self.lines() {
            match parse(line) {
                Ok(value) => parsed.push(value),
                Err(error) => {
                    let position = InputPosition::of(line)
                        .map(|start| InputPosition { column: None, ..start });
                    return Err(error.with_position(position).or_raised_at(caller));
                }
            }
        }
        Ok(parsed)
    }

    /// Creates an error with the line and column of `piece`, which is a slice of this input.
    ///
    /// ```
    /// # use tinsel::Input;
    /// let input = Input::from("up 3\nup x");
    /// let steps = input.text().rsplit(' ').next().unwrap();
    /// let error = input.error_at(steps, "expected a number");
    /// assert!(error.to_string().starts_with("input line 2, column 4: expected a number"));
    /// ```
    #[track_caller]
    #[cold]
    pub fn error_at(self, piece: &str, message: impl Display) -> Error {
        Error::at(piece, message)
    }

    /// Reads a parameter: a value that differs between the example and the real input.
    ///
    /// Returns `default` unless the example's `params` or `--param name=value` overrides it.
    #[track_caller]
    pub fn param<T: FromStr<Err: Display>>(self, name: &str, default: T) -> Result<T> {
        let Some(value) = self.read_param(name) else {
            if let Some(names) = UNSET_PARAMS.get() {
                record_unset_param(names, name);
            }
            return Ok(default);
        };
        match value.parse() {
            Ok(parsed) => Ok(parsed),
            Err(cause) => Err(format!("parameter {name} cannot be {value:?}: {cause}").into()),
        }
    }

    /// Overrides a parameter. Intended for unit tests.
    #[must_use]
    pub fn with_param(self, name: &str, value: impl Display) -> Self {
        let param = Param {
            name: name.to_owned(),
            value: value.to_string(),
            was_read: AtomicBool::new(false),
            next: self.params,
        };
        Self { params: Some(Box::leak(Box::new(param))), ..self }
    }

    /// Returns whether `part` will run, so `parse` can accept an example meant for only one part.
    #[inline]
    pub fn wants(self, part: Part) -> bool {
        self.wanted.contains(part)
    }

    /// `terminated` must have been through [`normalise`]. It may lack the final newline only for an
    /// opponent's wrapped day that requires that.
    pub(crate) fn from_normalised(terminated: &'static str) -> Self {
        place::register(terminated);
        Self { terminated, params: None, wanted: Parts::Both }
    }

    pub(crate) fn with_wanted_parts(self, wanted: Parts) -> Self {
        Self { wanted, ..self }
    }

    /// Returns the names of the overrides that the day never read.
    pub(crate) fn unread_params(self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for param in self.overrides() {
            if !param.was_read.load(Relaxed) {
                names.push(param.name.as_str());
            }
        }
        names
    }

    fn read_param(self, name: &str) -> Option<&'static str> {
        let param = self.overrides().find(|param| param.name == name)?;
        param.was_read.store(true, Relaxed);
        Some(&param.value)
    }

    fn overrides(self) -> impl Iterator<Item = &'static Param> {
        std::iter::successors(self.params, |param| param.next)
    }
}

/// Intended for unit tests. Leaks the text, like a real input.
impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::from(text.to_owned())
    }
}

/// Intended for unit tests. Leaks the text, like a real input.
impl From<String> for Input {
    fn from(text: String) -> Self {
        Self::from_normalised(normalise(text).leak())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Input").field(&self.text()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parse_error_quotes_the_line() {
        let error = Input::from("1\nx2\n").lines_as::<u8>().unwrap_err().to_string();
        assert_eq!(error, "input line 2: invalid digit found in string\n  | x2");
    }

    #[test]
    fn parse_lines_keeps_the_error_column() {
        let input = Input::from("ok\néé!");
        let error = input.parse_lines(|line| match line.find('!') {
            Some(at) => Err(input.error_at(&line[at..], "no shouting")),
            None => Ok(()),
        });
        let expected = "input line 2, column 3: no shouting\n  | éé!\n  |   ^";
        assert_eq!(error.unwrap_err().to_string(), expected);
    }

    #[test]
    fn slice_outside_the_input_has_no_position() {
        assert_eq!(Input::from("a").error_at("b", "odd").to_string(), "odd");
    }

    #[test]
    fn params_are_parsed_and_reads_are_tracked() {
        let input = Input::from("x").with_param("size", "big").with_param("typo", 1);
        assert_eq!(input.param("steps", 64).unwrap(), 64);
        let error = input.param("size", 71).unwrap_err().to_string();
        assert!(error.starts_with("parameter size cannot be \"big\""), "{error}");
        assert_eq!(input.unread_params(), ["typo"]);
    }
}

use std::fmt::{self, Display};
use std::panic::Location;
use std::str::{FromStr, Lines};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::error::{Error, Result};
use super::normalise::normalise;
use super::part::{Part, Parts};
use super::place::{self, Place};

/// A puzzle's input. It is `Copy` and lends `&'static` data, so a day can keep slices of it.
///
/// Whatever its source, the text has no byte-order mark, `\n` line ends and no empty lines at the
/// end. Spaces, and empty lines elsewhere, are kept.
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

/// An override of a parameter. The overrides form a linked list, with the newest first.
struct Param {
    name: String,
    value: String,
    was_read: AtomicBool,
    older: Option<&'static Param>,
}

/// The parameters that were asked for and not set. Only a plain run keeps count, and no race.
pub(crate) static UNSET_PARAMS: OnceLock<Mutex<Vec<String>>> = OnceLock::new();

#[cold]
fn note_unset(names: &Mutex<Vec<String>>, name: &str) {
    if let Ok(mut names) = names.lock()
        && names.iter().all(|known| known != name)
    {
        names.push(name.to_owned());
    }
}

impl Input {
    /// The text, without a final newline.
    #[inline]
    pub fn text(self) -> &'static str {
        self.terminated.strip_suffix('\n').unwrap_or(self.terminated)
    }

    /// The text, ending in exactly one `\n`, as a function that was written for a file expects it.
    ///
    /// ```
    /// # use tinsel::Input;
    /// assert_eq!(Input::from("7\r\n8").text_with_newline(), "7\n8\n");
    /// ```
    #[inline]
    pub fn text_with_newline(self) -> &'static str {
        self.terminated
    }

    /// The text as bytes, ending in exactly one `\n`, so that every line looks alike.
    #[inline]
    pub fn bytes(self) -> &'static [u8] {
        self.terminated.as_bytes()
    }

    /// The lines, without their newlines.
    #[inline]
    pub fn lines(self) -> Lines<'static> {
        self.text().lines()
    }

    /// The groups of lines that empty lines set apart.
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

    /// The same groups, each as an input of its own. Their errors count the whole input's lines.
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
            // A newline follows every block, and is taken along.
            let terminated = &self.terminated[start..=start + block.len()];
            inputs.push(Self { terminated, ..self });
        }
        inputs
    }

    /// Parses each line with [`FromStr`]. An error gains the line's number and text.
    #[track_caller]
    pub fn lines_as<T>(self) -> Result<Vec<T>>
    where
        T: FromStr<Err: Into<Error>>,
    {
        self.parse_lines(|line| line.parse().map_err(Into::into))
    }

    /// Parses each line with a closure. An error gains the line's number and text.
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
                    let place = Place::of(line).map(|place| Place { column: None, ..place });
                    return Err(error.in_place(place).or_raised_at(caller));
                }
            }
        }
        Ok(parsed)
    }

    /// An error that gives the line and column where `piece`, a slice of this input, starts.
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

    /// A number or word that differs between the example and the real input.
    ///
    /// Gives `default` unless the example's `params`, or `--param name=value`, override it.
    #[track_caller]
    pub fn param<T: FromStr<Err: Display>>(self, name: &str, default: T) -> Result<T> {
        let Some(value) = self.read_param(name) else {
            if let Some(names) = UNSET_PARAMS.get() {
                note_unset(names, name);
            }
            return Ok(default);
        };
        match value.parse() {
            Ok(parsed) => Ok(parsed),
            Err(cause) => Err(format!("parameter {name} cannot be {value:?}: {cause}").into()),
        }
    }

    /// Overrides a parameter, for a unit test.
    #[must_use]
    pub fn with_param(self, name: &str, value: impl Display) -> Self {
        let param = Param {
            name: name.to_owned(),
            value: value.to_string(),
            was_read: AtomicBool::new(false),
            older: self.params,
        };
        Self { params: Some(Box::leak(Box::new(param))), ..self }
    }

    /// Whether `part` is going to run, so that `parse` can accept an example that suits only one.
    #[inline]
    pub fn wants(self, part: Part) -> bool {
        self.wanted.contains(part)
    }

    /// Takes text that has been through [`normalise`].
    /// The final newline is missing only for an opponent's wrapped day that needs it so.
    pub(crate) fn from_normalised(terminated: &'static str) -> Self {
        place::register(terminated);
        Self { terminated, params: None, wanted: Parts::Both }
    }

    pub(crate) fn wanting(self, wanted: Parts) -> Self {
        Self { wanted, ..self }
    }

    /// The names of the overrides that the day has never asked for.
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
        std::iter::successors(self.params, |param| param.older)
    }
}

/// For unit tests. The text is leaked, as a real input is.
impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::from(text.to_owned())
    }
}

/// For unit tests. The text is leaked, as a real input is.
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
    fn a_bad_line_is_named_and_quoted() {
        let error = Input::from("1\nx2\n").lines_as::<u8>().unwrap_err().to_string();
        assert_eq!(error, "input line 2: invalid digit found in string\n  | x2");
    }

    #[test]
    fn a_located_error_keeps_its_column_inside_parse_lines() {
        let input = Input::from("ok\néé!");
        let error = input.parse_lines(|line| match line.find('!') {
            Some(at) => Err(input.error_at(&line[at..], "no shouting")),
            None => Ok(()),
        });
        let expected = "input line 2, column 3: no shouting\n  | éé!\n  |   ^";
        assert_eq!(error.unwrap_err().to_string(), expected);
    }

    #[test]
    fn a_piece_from_elsewhere_gives_the_bare_message() {
        assert_eq!(Input::from("a").error_at("b", "odd").to_string(), "odd");
    }

    #[test]
    fn parameters_are_parsed_and_their_use_is_noted() {
        let input = Input::from("x").with_param("size", "big").with_param("typo", 1);
        assert_eq!(input.param("steps", 64).unwrap(), 64);
        let error = input.param("size", 71).unwrap_err().to_string();
        assert!(error.starts_with("parameter size cannot be \"big\""), "{error}");
        assert_eq!(input.unread_params(), ["typo"]);
    }
}

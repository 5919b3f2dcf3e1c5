use std::fmt;
use std::panic::Location;
use std::path::Path;

use super::place::Place;

/// The result of parsing or solving.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a day failed, and at which line of its code.
///
/// Any error or string becomes one through `?` or `.into()`:
///
/// ```
/// # use tinsel::prelude::*;
/// fn width(line: &str) -> Result<u32> {
///     let (_, width) = line.split_once('x').ok_or("expected HEIGHTxWIDTH")?;
///     Ok(width.parse()?)
/// }
/// assert!(width("3 by 4").unwrap_err().to_string().starts_with("expected HEIGHTxWIDTH"));
/// ```
pub struct Error(Box<Details>);

struct Details {
    message: String,
    /// The piece of input at fault, laid out for a terminal.
    excerpt: Option<String>,
    raised_at: &'static Location<'static>,
}

/// How much of a long line is shown, in characters.
const EXCERPT_WIDTH: usize = 72;

impl Error {
    fn new(error: &dyn std::error::Error, raised_at: &'static Location) -> Self {
        let mut message = error.to_string();
        let mut next = error.source();
        while let Some(cause) = next {
            message = format!("{message}: {cause}");
            next = cause.source();
        }
        Self(Box::new(Details { message, excerpt: None, raised_at }))
    }

    /// An error that gives the line and column of `piece`, if that is a slice of an input.
    #[track_caller]
    #[cold]
    pub(crate) fn at(piece: &str, message: impl fmt::Display) -> Self {
        Self::from(message.to_string()).in_place(Place::of(piece))
    }

    /// Pins the error on a place in the input, unless it has its place already.
    pub(super) fn in_place(mut self, place: Option<Place>) -> Self {
        let Some(Place { line, index, column }) = place else { return self };
        if self.0.excerpt.is_some() {
            return self;
        }
        let skipped = column.unwrap_or(0).saturating_sub(EXCERPT_WIDTH / 2);
        let shown: String = line.chars().skip(skipped).take(EXCERPT_WIDTH).collect();
        // A tab is wider than one column, and would push the text away from the caret.
        let mut excerpt = format!("  | {}", shown.replace('\t', " "));
        let mut place = format!("input line {}", index + 1);
        if let Some(column) = column {
            place += &format!(", column {}", column + 1);
            excerpt += &format!("\n  | {}^", " ".repeat(column - skipped));
        }
        self.0.message = format!("{place}: {}", self.0.message);
        self.0.excerpt = Some(excerpt);
        self
    }

    /// Blames `caller` if the error was raised in a library, where the place helps nobody.
    pub(super) fn or_raised_at(mut self, caller: &'static Location) -> Self {
        if !self.is_raised_in_a_day() {
            self.0.raised_at = caller;
        }
        self
    }

    fn is_raised_in_a_day(&self) -> bool {
        let file = Path::new(self.0.raised_at.file());
        // The standard library and downloaded crates are compiled with absolute paths.
        let is_in_a_dependency = file.has_root();
        let is_in_this_folder = file.parent() == Path::new(file!()).parent();
        !is_in_a_dependency && !is_in_this_folder
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    #[track_caller]
    #[cold]
    fn from(error: E) -> Self {
        Self::new(&*error.into(), Location::caller())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(excerpt) = &self.0.excerpt {
            write!(f, "\n{excerpt}")?;
        }
        if self.is_raised_in_a_day() {
            write!(f, "\nat {}", self.0.raised_at)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

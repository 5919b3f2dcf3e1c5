//! The `Error` type, which points to both the input and the day's source line.

use std::fmt;
use std::panic::Location;
use std::path::Path;

use super::place::InputPosition;

/// The result of parsing or solving.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from a day, with the source location where it was raised.
///
/// Any error or string converts to this type with `?` or `.into()`:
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
    /// The offending input line, formatted for a terminal.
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

    /// Creates an error with the line and column of `piece`, if `piece` is a slice of an input.
    #[track_caller]
    #[cold]
    pub(crate) fn at(piece: &str, message: impl fmt::Display) -> Self {
        Self::from(message.to_string()).with_position(InputPosition::of(piece))
    }

    /// Adds an input position and excerpt, unless the error already has them.
    pub(super) fn with_position(mut self, position: Option<InputPosition>) -> Self {
        let Some(InputPosition { line, line_index, column }) = position else { return self };
        if self.0.excerpt.is_some() {
            return self;
        }
        let skipped = column.unwrap_or(0).saturating_sub(EXCERPT_WIDTH / 2);
        let shown: String = line.chars().skip(skipped).take(EXCERPT_WIDTH).collect();
        // A tab is wider than one column, and would push the text away from the caret.
        let mut excerpt = format!("  | {}", shown.replace('\t', " "));
        let mut prefix = format!("input line {}", line_index + 1);
        if let Some(column) = column {
            prefix += &format!(", column {}", column + 1);
            excerpt += &format!("\n  | {}^", " ".repeat(column - skipped));
        }
        self.0.message = format!("{prefix}: {}", self.0.message);
        self.0.excerpt = Some(excerpt);
        self
    }

    /// Replaces a source location in library code, which would not help the user, with `caller`.
    pub(super) fn or_raised_at(mut self, caller: &'static Location) -> Self {
        if !self.is_raised_in_day_code() {
            self.0.raised_at = caller;
        }
        self
    }

    fn is_raised_in_day_code(&self) -> bool {
        let file = Path::new(self.0.raised_at.file());
        // The standard library and downloaded crates are compiled with absolute paths.
        let is_in_dependency = file.has_root();
        let is_in_this_dir = file.parent() == Path::new(file!()).parent();
        !is_in_dependency && !is_in_this_dir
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
        if self.is_raised_in_day_code() {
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

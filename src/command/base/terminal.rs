//! The two output streams, and the spinner that shares standard error with them.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use owo_colors::OwoColorize;

use super::text::{one_line, printable};

/// Work that ends sooner shows no spinner, and so no flicker.
const SPINNER_DELAY: Duration = Duration::from_millis(200);
const SPINNER_TICK: Duration = Duration::from_millis(80);

static VERBOSE: AtomicBool = AtomicBool::new(false);
static SCREEN: Mutex<Console> = Mutex::new(Console {
    activities: Vec::new(),
    bar: None,
    mid_line: false,
    is_lent: false,
    output: Output::Open,
});

/// The state of standard output.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Open,
    /// Its reader has seen enough, as `head` does. That is no failure.
    ReaderLeft,
    /// Results were lost, as on a full disk.
    Failed,
}

struct Console {
    /// What is going on, the innermost last.
    activities: Vec<Activity>,
    bar: Option<ProgressBar>,
    /// A solution has printed part of a line, which a spinner would wipe.
    mid_line: bool,
    /// A question, a pager or an attached day has the terminal.
    is_lent: bool,
    output: Output,
}

struct Activity {
    text: String,
    since: Instant,
    shows_elapsed: bool,
}

impl Console {
    /// The screen, with the spinner out of the way until the guard is dropped.
    fn cleared() -> MutexGuard<'static, Self> {
        let mut screen = SCREEN.lock().unwrap();
        if let Some(bar) = screen.bar.take() {
            bar.finish_and_clear();
        }
        screen
    }

    fn at_line_start() -> MutexGuard<'static, Self> {
        let mut screen = Self::cleared();
        if std::mem::take(&mut screen.mid_line) {
            let _ = writeln!(io::stderr());
        }
        screen
    }

    fn tick(&mut self) {
        let Some(Activity { text, since, shows_elapsed }) = self.activities.last() else { return };
        if since.elapsed() < SPINNER_DELAY || self.mid_line || self.is_lent {
            return;
        }
        let mut message = text.clone();
        if *shows_elapsed {
            message += &format!(" ({:.1} s)", since.elapsed().as_secs_f64());
        }
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("it is valid");
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style));
        bar.set_message(message);
        bar.tick();
    }
}

/// Shows an activity and its elapsed time on a terminal, for as long as it lives.
pub struct Spinner(usize);

impl Spinner {
    pub fn start(activity: impl Display) -> Self {
        let text = one_line(&activity.to_string());
        Self::push(Activity { text, since: Instant::now(), shows_elapsed: true })
    }

    /// For a wait of known length, which is also explained in a log, where there is no spinner.
    pub fn countdown(activity: impl Display) -> Self {
        if !io::stderr().is_terminal() {
            note(&activity);
        }
        Self::push(Activity {
            text: activity.to_string(),
            since: Instant::now(),
            shows_elapsed: false,
        })
    }

    fn push(activity: Activity) -> Self {
        static TICKER: Once = Once::new();
        TICKER.call_once(|| {
            if io::stderr().is_terminal() {
                thread::spawn(|| {
                    loop {
                        thread::sleep(SPINNER_TICK);
                        SCREEN.lock().unwrap().tick();
                    }
                });
            }
        });
        let activities = &mut SCREEN.lock().unwrap().activities;
        activities.push(activity);
        Self(activities.len() - 1)
    }

    pub fn update(&self, activity: impl Display) {
        if let Some(current) = SCREEN.lock().unwrap().activities.get_mut(self.0) {
            current.text = one_line(&activity.to_string());
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        Console::cleared().activities.truncate(self.0);
    }
}

/// Shows no spinner while `work` runs, because something else is using the terminal.
pub fn without_spinner<T>(work: impl FnOnce() -> T) -> T {
    Console::cleared().is_lent = true;
    let result = work();
    Console::cleared().is_lent = false;
    result
}

/// A line that a report has laid out, and what kind of thing it says.
#[derive(Clone, PartialEq)]
pub enum Line {
    Result(String),
    Aside(String),
    Note(String),
    Warning(String),
    Error(String),
}

/// Prints results on standard output, and every other kind of line on standard error.
pub fn print(lines: Vec<Line>) {
    for line in lines {
        match line {
            Line::Result(text) => out(text),
            Line::Aside(text) => aside(text),
            Line::Note(text) => note(text),
            Line::Warning(text) => warn(text),
            Line::Error(text) => error(text),
        }
    }
}

/// Prints a result. If that fails, output stops, but the work goes on and decides the exit code.
pub fn out(text: impl Display) {
    out_bytes(&mut anstream::stdout(), format!("{text}\n").as_bytes());
}

/// Passes on what another program has written to its standard output, as it is.
pub fn pass_on(bytes: &[u8]) {
    out_bytes(&mut io::stdout(), bytes);
}

fn out_bytes(stdout: &mut dyn Write, bytes: &[u8]) {
    let mut screen = Console::at_line_start();
    if screen.output != Output::Open {
        return;
    }
    screen.output = match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => Output::Open,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Output::ReaderLeft,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: cannot write to standard output: {error}");
            Output::Failed
        }
    };
}

pub fn output() -> Output {
    SCREEN.lock().unwrap().output
}

/// Prints a line that is no result. It may hold colours.
pub fn aside(text: impl Display) {
    let _screen = Console::at_line_start();
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Passes on what a solution prints, as it is, unless that would bury a question or a pager.
pub fn relay(bytes: &[u8]) {
    let mut screen = Console::cleared();
    if screen.is_lent {
        return;
    }
    screen.mid_line = !bytes.ends_with(b"\n");
    let _ = io::stderr().write_all(bytes);
}

fn labelled(label: impl Display, text: impl Display) {
    aside(format!("{label} {}", printable(&format!("{text:#}")).replace('\n', "\n  ")));
}

pub fn note(text: impl Display) {
    labelled("note:".cyan().bold(), text);
}

pub fn warn(text: impl Display) {
    labelled("warning:".yellow().bold(), text);
}

pub fn error(text: impl Display) {
    labelled("error:".red().bold(), text);
}

pub fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Relaxed);
}

pub fn is_verbose() -> bool {
    VERBOSE.load(Relaxed)
}

/// Says what is being done, under `--verbose`.
pub fn detail(text: impl Display) {
    if is_verbose() {
        labelled("·".dimmed(), text);
    }
}

/// Asks a question that takes yes or no. Anything but yes is no.
pub fn confirm(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "{} [y/N] ", printable(question))?;
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// The columns of the terminal that standard output is, if it is one.
pub fn width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// The rows of that terminal.
pub fn height() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(rows, _)| rows.into())
}

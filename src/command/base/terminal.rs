//! Prints to stdout and stderr, and keeps the progress spinner out of the way.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once};
use std::thread;
use std::time::{Duration, Instant};

use console::{Key, Term, measure_text_width};
use indicatif::{ProgressBar, ProgressStyle};
use owo_colors::OwoColorize;

use super::text::{one_line, printable};
use super::{screen, system};

/// Faster work shows no spinner, to avoid flicker.
const SPINNER_DELAY: Duration = Duration::from_millis(200);
const SPINNER_TICK: Duration = Duration::from_millis(80);

const CTRL_D: char = '\x04';
const CTRL_U: char = '\x15';
const CTRL_W: char = '\x17';

static VERBOSE: AtomicBool = AtomicBool::new(false);
static CONSOLE: Mutex<Console> = Mutex::new(Console {
    activities: Vec::new(),
    bar: None,
    mid_line: false,
    is_suspended: false,
    output: Output::Open,
});

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Open,
    /// The reader closed the pipe, as `head` does. This is not an error.
    BrokenPipe,
    /// A write failed, for example on a full disk.
    Failed,
}

struct Console {
    /// A stack of running activities. The spinner shows the last one.
    activities: Vec<Activity>,
    bar: Option<ProgressBar>,
    /// A solution has printed part of a line, which a spinner would wipe.
    mid_line: bool,
    /// A prompt, a pager or an attached day is using the terminal.
    is_suspended: bool,
    output: Output,
}

struct Activity {
    text: String,
    since: Instant,
    shows_elapsed: bool,
}

impl Console {
    /// Locks the console and hides the spinner until the guard is dropped.
    fn lock_and_clear() -> MutexGuard<'static, Self> {
        let mut state = CONSOLE.lock().unwrap();
        if let Some(bar) = state.bar.take() {
            bar.finish_and_clear();
        }
        state
    }

    fn lock_at_line_start() -> MutexGuard<'static, Self> {
        let mut state = Self::lock_and_clear();
        if std::mem::take(&mut state.mid_line) {
            let _ = writeln!(io::stderr());
        }
        state
    }

    fn tick(&mut self) {
        let Some(Activity { text, since, shows_elapsed }) = self.activities.last() else { return };
        if since.elapsed() < SPINNER_DELAY || self.mid_line || self.is_suspended {
            return;
        }
        let mut message = text.clone();
        if *shows_elapsed {
            message += &format!(" ({:.1} s)", since.elapsed().as_secs_f64());
        }
        let style =
            ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style));
        bar.set_message(message);
        bar.tick();
    }
}

/// Shows an activity and its elapsed time on the terminal until dropped.
pub struct Spinner(usize);

impl Spinner {
    pub fn start(activity: impl Display) -> Self {
        let text = one_line(&activity.to_string());
        Self::push(Activity { text, since: Instant::now(), shows_elapsed: true })
    }

    /// Starts a spinner for a wait of known length. Prints a note if stderr is not a terminal.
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
                        CONSOLE.lock().unwrap().tick();
                    }
                });
            }
        });
        let activities = &mut CONSOLE.lock().unwrap().activities;
        activities.push(activity);
        Self(activities.len() - 1)
    }

    pub fn update(&self, activity: impl Display) {
        if let Some(current) = CONSOLE.lock().unwrap().activities.get_mut(self.0) {
            current.text = one_line(&activity.to_string());
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        Console::lock_and_clear().activities.truncate(self.0);
    }
}

/// Hides the spinner while `work` uses the terminal.
pub fn without_spinner<T>(work: impl FnOnce() -> T) -> T {
    Console::lock_and_clear().is_suspended = true;
    let result = work();
    Console::lock_and_clear().is_suspended = false;
    result
}

/// A formatted line of a report, tagged with how to print it.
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

/// Prints a line to stdout. After a write error, output is discarded but the command continues.
pub fn out(text: impl Display) {
    out_bytes(&mut anstream::stdout(), format!("{text}\n").as_bytes());
}

/// Forwards another program's output to stdout unchanged.
pub fn pass_on(bytes: &[u8]) {
    out_bytes(&mut io::stdout(), bytes);
}

fn out_bytes(stdout: &mut dyn Write, bytes: &[u8]) {
    let mut state = Console::lock_at_line_start();
    if state.output != Output::Open {
        return;
    }
    state.output = match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => Output::Open,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Output::BrokenPipe,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: cannot write to standard output: {error}");
            Output::Failed
        }
    };
}

pub fn output() -> Output {
    CONSOLE.lock().unwrap().output
}

/// Prints an unlabelled line to stderr. It may contain colours.
pub fn aside(text: impl Display) {
    let _state = Console::lock_at_line_start();
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Forwards a solution's output to stderr, or discards it while a prompt or pager is shown.
pub fn relay(bytes: &[u8]) {
    let mut state = Console::lock_and_clear();
    if state.is_suspended {
        return;
    }
    screen::observe(bytes);
    state.mid_line = !bytes.ends_with(b"\n");
    let _ = io::stderr().write_all(bytes);
}

/// Stops forwarding a solution's output and resets the terminal, just before the process is killed.
pub fn shut_down() {
    Console::lock_and_clear().is_suspended = true;
    screen::reset();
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

/// Prints only with `--verbose`.
pub fn detail(text: impl Display) {
    if is_verbose() {
        labelled("·".dimmed(), text);
    }
}

/// Asks a yes/no question that defaults to no.
pub fn confirm(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "{} [y/N] ", printable(question))?;
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    Ok(is_yes(&reply))
}

pub fn is_yes(reply: &str) -> bool {
    matches!(reply.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Reads a line while the terminal is in key mode, so that text which arrived before the prompt is
/// kept and shown. Ctrl-C, Ctrl-D and Escape cancel it, and return an empty line.
pub fn edit_line(prompt: &str) -> io::Result<String> {
    // Ctrl-C is a key only while one is being read, and a signal in between.
    system::ignoring_ctrl_c(|| {
        let terminal = Term::stderr();
        terminal.write_str(&printable(prompt))?;
        let mut line = String::new();
        loop {
            let kept = match terminal.read_key_raw()? {
                Key::Enter => break,
                Key::CtrlC | Key::Escape | Key::Char(CTRL_D) => {
                    line.clear();
                    break;
                }
                Key::Backspace => line.floor_char_boundary(line.len().saturating_sub(1)),
                Key::Char(CTRL_W) => line.trim_end().rfind(' ').map_or(0, |space| space + 1),
                Key::Char(CTRL_U) => 0,
                Key::Char(c) if !c.is_control() => {
                    line.push(c);
                    terminal.write_str(&c.to_string())?;
                    continue;
                }
                _ => continue,
            };
            terminal.clear_chars(measure_text_width(&line.split_off(kept)))?;
        }
        terminal.write_line("")?;
        Ok(line)
    })
}

/// Returns the width in columns, or `None` if stdout is not a terminal.
pub fn width() -> Option<usize> {
    Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// Returns the height in rows, or `None` if stdout is not a terminal.
pub fn height() -> Option<usize> {
    Term::stdout().size_checked().map(|(rows, _)| rows.into())
}

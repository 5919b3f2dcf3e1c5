//! Reads key presses in `--watch` mode.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use crate::base::system::{KeyMode, read_key};
use crate::base::terminal;
use crate::run::{Event, Events};

pub struct Keys {
    mode: Option<KeyMode>,
    /// Resumes the reader thread, which pauses while a prompt or pager uses the terminal.
    resume: Sender<()>,
}

impl Keys {
    /// Starts the reader thread. Returns `None` if there is no terminal.
    pub fn listen(events: &Arc<Events>) -> Option<Self> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        let mode = Some(KeyMode::enter()?);
        let (resume, resumed) = channel();
        let events = Arc::clone(events);
        thread::spawn(move || {
            while let Some(key) = read_key() {
                match key {
                    'q' => return events.send(Event::Quit),
                    'e' => events.send(Event::ToggleExamples),
                    's' | 'r' => {
                        let event = if key == 's' { Event::Submit } else { Event::Read };
                        if !events.try_send_key(event) {
                            terminal::note(format!("press {key} again once an answer is shown"));
                        } else if resumed.recv().is_err() {
                            return;
                        }
                    }
                    _ => {}
                }
            }
        });
        Some(Self { mode, resume })
    }

    /// Restores the terminal while `work` handles [`Event::Submit`] or [`Event::Read`].
    pub fn with_normal_terminal<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.mode = None;
        let result = terminal::without_spinner(work);
        self.mode = KeyMode::enter();
        let _ = self.resume.send(());
        result
    }
}

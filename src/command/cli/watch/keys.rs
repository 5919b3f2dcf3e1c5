//! Reads key presses in `--watch` mode.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use crate::base::system::{SavedModes, read_key};
use crate::base::terminal;
use crate::run::{Event, Events};

pub struct Keys {
    mode: Option<SavedModes>,
    /// Resumes the reader thread, which pauses while a prompt uses the terminal.
    resume: Sender<()>,
}

impl Keys {
    /// Starts the reader thread. Returns `None` if there is no terminal.
    pub fn listen(events: &Arc<Events>) -> Option<Self> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        let mode = Some(SavedModes::enter_key_mode()?);
        let (resume, resumed) = channel();
        let events = Arc::clone(events);
        thread::spawn(move || {
            while let Some(key) = read_key() {
                let mut opens_prompt = false;
                match key {
                    'q' => return events.send(Event::Quit),
                    'e' => events.send(Event::ToggleExamples),
                    'r' => _ = events.try_send_key(Event::Read),
                    '\n' => _ = events.try_send_key(Event::Rerun),
                    ':' => {
                        events.send(Event::Command);
                        opens_prompt = true;
                    }
                    's' if events.try_send_key(Event::Submit) => opens_prompt = true,
                    's' => terminal::note("press s again once an answer is shown"),
                    _ => {}
                }
                if opens_prompt && resumed.recv().is_err() {
                    return;
                }
            }
        });
        Some(Self { mode, resume })
    }

    /// Restores the terminal while `work` handles [`Event::Submit`] or [`Event::Command`].
    pub fn with_normal_terminal<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.mode = None;
        let result = terminal::without_spinner(work);
        self.mode = SavedModes::enter_key_mode();
        let _ = self.resume.send(());
        result
    }
}

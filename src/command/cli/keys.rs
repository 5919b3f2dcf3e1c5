//! The keys of `--watch`.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use crate::base::system::{KeyMode, read_key};
use crate::base::terminal;
use crate::run::{Event, Events};

pub struct Keys {
    mode: Option<KeyMode>,
    /// The reader waits for this after a key that hands the terminal to a question or a pager.
    go_on: Sender<()>,
}

impl Keys {
    /// `None` where there is no terminal to read.
    pub fn listen(events: &Arc<Events>) -> Option<Self> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        let mode = Some(KeyMode::enter()?);
        let (go_on, may_go_on) = channel();
        let events = Arc::clone(events);
        thread::spawn(move || {
            while let Some(key) = read_key() {
                match key {
                    'q' => return events.send(Event::Quit),
                    'e' => events.send(Event::ToggleExamples),
                    's' | 'r' => {
                        let event = if key == 's' { Event::Submit } else { Event::Read };
                        if !events.send_if_taken(event) {
                            terminal::note(format!("press {key} again once an answer is shown"));
                        } else if may_go_on.recv().is_err() {
                            return;
                        }
                    }
                    _ => {}
                }
            }
        });
        Some(Self { mode, go_on })
    }

    /// Gives `work` the terminal as it was, in answer to [`Event::Submit`] or [`Event::Read`].
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.mode = None;
        let result = terminal::without_spinner(work);
        self.mode = KeyMode::enter();
        let _ = self.go_on.send(());
        result
    }
}

//! What `--watch` waits for: saves and keys.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};

use crate::process::set_interrupted;
use crate::puzzle::PuzzleId;

pub enum Event {
    Saved(Save),
    ToggleExamples,
    Submit,
    Read,
    Quit,
}

pub struct Save {
    /// One of the files that changed.
    pub path: PathBuf,
    /// The day that was saved. It is `None` if several days changed at once, as in a checkout.
    pub day: Option<PuzzleId>,
}

#[derive(Default)]
pub struct Events {
    state: Mutex<Queue>,
    signal: Condvar,
}

#[derive(Default)]
struct Queue {
    queue: VecDeque<Event>,
    takes_keys: bool,
}

impl Events {
    /// Interrupts the run that is going on, which the event makes outdated.
    pub fn send(&self, event: Event) {
        let mut state = self.state.lock().unwrap();
        // One run takes in all saves that have come since the last.
        if matches!(event, Event::Saved(_)) {
            state.queue.retain(|queued| !matches!(queued, Event::Saved(_)));
        }
        state.queue.push_back(event);
        set_interrupted(true);
        self.signal.notify_one();
    }

    /// Sends a key only if there are answers on the screen, and says whether it did.
    pub fn send_if_taken(&self, event: Event) -> bool {
        let mut state = self.state.lock().unwrap();
        let is_taken = state.takes_keys && state.queue.is_empty();
        if is_taken {
            state.queue.push_back(event);
            self.signal.notify_one();
        }
        is_taken
    }

    /// Lets keys through although a run goes on, and gives one that has come.
    pub fn key_during_run(&self) -> Option<Event> {
        let mut state = self.state.lock().unwrap();
        state.takes_keys = true;
        // Any other event ends the run, and makes the answers on the screen outdated.
        if !matches!(state.queue.make_contiguous(), [Event::Submit | Event::Read]) {
            return None;
        }
        state.takes_keys = false;
        state.queue.pop_front()
    }

    /// Waits for an event. Once none is left, workers may run again.
    ///
    /// `on_idle` is called if it has to wait, at a moment from which on no key is missed.
    pub fn next(&self, on_idle: impl FnOnce()) -> Event {
        let mut state = self.state.lock().unwrap();
        if state.queue.is_empty() {
            on_idle();
        }
        state.takes_keys = true;
        loop {
            if let Some(event) = state.queue.pop_front() {
                state.takes_keys = false;
                set_interrupted(!state.queue.is_empty());
                return event;
            }
            state = self.signal.wait(state).unwrap();
        }
    }
}

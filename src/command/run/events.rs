//! What `--watch` waits for: saves and keys.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};

use crate::process::set_interrupted;

pub enum Event {
    Saved(PathBuf),
    ToggleExamples,
    Submit,
    Read,
    Quit,
}

#[derive(Default)]
pub struct Events {
    state: Mutex<Queue>,
    signal: Condvar,
}

#[derive(Default)]
struct Queue {
    queue: VecDeque<Event>,
    is_idle: bool,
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

    /// Sends an event only if nothing runs or is about to, and says whether it did.
    pub fn send_if_idle(&self, event: Event) -> bool {
        let mut state = self.state.lock().unwrap();
        let is_idle = state.is_idle && state.queue.is_empty();
        if is_idle {
            state.queue.push_back(event);
            self.signal.notify_one();
        }
        is_idle
    }

    /// Waits for an event. Once none is left, workers may run again.
    ///
    /// `on_idle` is called if it has to wait, at a moment from which on no key is missed.
    pub fn next(&self, on_idle: impl FnOnce()) -> Event {
        let mut state = self.state.lock().unwrap();
        if state.queue.is_empty() {
            on_idle();
        }
        state.is_idle = true;
        loop {
            if let Some(event) = state.queue.pop_front() {
                state.is_idle = false;
                set_interrupted(!state.queue.is_empty());
                return event;
            }
            state = self.signal.wait(state).unwrap();
        }
    }
}

//! The queue of file saves and key presses that drives `--watch`.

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
    /// The saved day, or `None` if several changed at once, as in a git checkout.
    pub day: Option<PuzzleId>,
}

#[derive(Default)]
pub struct Events {
    state: Mutex<State>,
    signal: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Event>,
    accepts_keys: bool,
}

impl Events {
    /// Queues `event` and interrupts the current run, which is now stale.
    pub fn send(&self, event: Event) {
        let mut state = self.state.lock().unwrap();
        // A single run covers all pending saves.
        if matches!(event, Event::Saved(_)) {
            state.queue.retain(|queued| !matches!(queued, Event::Saved(_)));
        }
        state.queue.push_back(event);
        set_interrupted(true);
        self.signal.notify_one();
    }

    /// Queues a key press only if answers are on screen. Returns whether it was queued.
    pub fn try_send_key(&self, event: Event) -> bool {
        let mut state = self.state.lock().unwrap();
        let is_accepted = state.accepts_keys && state.queue.is_empty();
        if is_accepted {
            state.queue.push_back(event);
            self.signal.notify_one();
        }
        is_accepted
    }

    /// Starts accepting keys during a run, and returns a pending one without blocking.
    pub fn poll_key(&self) -> Option<Event> {
        let mut state = self.state.lock().unwrap();
        state.accepts_keys = true;
        // Any other event interrupts the run and makes the answers on screen stale.
        if !matches!(state.queue.make_contiguous(), [Event::Submit | Event::Read]) {
            return None;
        }
        state.accepts_keys = false;
        state.queue.pop_front()
    }

    /// Waits for the next event, and clears the interrupt flag once the queue is empty.
    ///
    /// `on_idle` is called before blocking. No key pressed after that call is missed.
    pub fn next(&self, on_idle: impl FnOnce()) -> Event {
        let mut state = self.state.lock().unwrap();
        if state.queue.is_empty() {
            on_idle();
        }
        state.accepts_keys = true;
        loop {
            if let Some(event) = state.queue.pop_front() {
                state.accepts_keys = false;
                set_interrupted(!state.queue.is_empty());
                return event;
            }
            state = self.signal.wait(state).unwrap();
        }
    }
}

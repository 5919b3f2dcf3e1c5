//! The queue of file saves and key presses that drives `--watch`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::process::set_interrupted;
use crate::puzzle::PuzzleId;

const TICK: Duration = Duration::from_millis(200);

pub enum Event {
    Saved(Save),
    ToggleExamples,
    Submit,
    Read,
    Rerun,
    /// The user wants to type a command.
    Command,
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
    /// Whether an answer is on screen, so that it can be submitted.
    shows_answer: bool,
    is_idle: bool,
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

    /// Queues a key press without interrupting the run. Returns whether the key applies now.
    pub fn try_send_key(&self, event: Event) -> bool {
        let mut state = self.state.lock().unwrap();
        let is_accepted = state.queue.is_empty()
            && match event {
                Event::Submit => state.shows_answer,
                Event::Rerun => state.is_idle,
                _ => true,
            };
        if is_accepted {
            state.queue.push_back(event);
            self.signal.notify_one();
        }
        is_accepted
    }

    /// Returns a pending key press during a run, without blocking.
    pub fn poll_key(&self, shows_answer: bool) -> Option<Event> {
        let mut state = self.state.lock().unwrap();
        state.shows_answer = shows_answer;
        // Any other event interrupts the run and makes the answers on screen stale.
        if !matches!(state.queue.make_contiguous(), [Event::Submit | Event::Read]) {
            return None;
        }
        state.shows_answer = false;
        state.queue.pop_front()
    }

    /// Waits for the next event, and clears the interrupt flag once the queue is empty.
    ///
    /// `on_idle` is called before blocking, and then periodically. No key pressed after its first
    /// call is missed.
    pub fn next(&self, mut on_idle: impl FnMut()) -> Event {
        let mut state = self.state.lock().unwrap();
        loop {
            let event = state.queue.pop_front();
            (state.shows_answer, state.is_idle) = (event.is_none(), event.is_none());
            if let Some(event) = event {
                set_interrupted(!state.queue.is_empty());
                return event;
            }
            on_idle();
            state = self.signal.wait_timeout(state, TICK).unwrap().0;
        }
    }
}

//! Rate-limits requests across all of a user's processes: a burst of four, then one every 3 s.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::Utc;
use serde::{Deserialize, Serialize};

use crate::base::files;
use crate::base::terminal::Spinner;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::settings::cache_dir;

const INTERVAL_MS: i64 = 3000;
const BURST: i64 = 4;

#[derive(Default, Deserialize, Serialize)]
struct ThrottleState {
    version: i64,
    /// When the whole burst is available again, in Unix milliseconds.
    rested_at_ms: i64,
}

pub fn wait_for_slot() -> Result<()> {
    let mut spinner = None;
    while let Some(wait) = try_take_slot().context("cannot update the request throttle")? {
        let pause = format!("pausing {:.1} s, to keep requests 3 s apart", wait.as_secs_f64());
        spinner.get_or_insert_with(|| Spinner::countdown(pause));
        thread::sleep(wait);
    }
    Ok(())
}

/// Returns `None` if a request may be sent now, or else how long to wait before trying again.
fn try_take_slot() -> Result<Option<Duration>> {
    let path = cache_dir()?.join("throttle.toml");
    let _lock = files::lock(&path.with_extension("lock"))?;
    let before: ThrottleState = match files::read_text(&path)? {
        Some(text) => versioned::parse(&path, &text).context("delete the file to reset it")?,
        None => ThrottleState::default(),
    };
    let Decision { rested_at_ms, wait } =
        schedule(before.rested_at_ms, Utc::now().timestamp_millis());
    if rested_at_ms != before.rested_at_ms {
        let state = ThrottleState { version: FORMAT_VERSION, rested_at_ms };
        files::write(&path, toml_edit::ser::to_string(&state)?)?;
    }
    Ok(wait)
}

struct Decision {
    rested_at_ms: i64,
    /// How long to wait before trying again, or `None` if the request may be sent now.
    wait: Option<Duration>,
}

fn schedule(rested_at_ms: i64, now: i64) -> Decision {
    // The upper bound matters only if the system clock was set back.
    let rested_at_ms = rested_at_ms.clamp(now, now + BURST * INTERVAL_MS);
    let next_slot_at = rested_at_ms - (BURST - 1) * INTERVAL_MS;
    if next_slot_at <= now {
        Decision { rested_at_ms: rested_at_ms + INTERVAL_MS, wait: None }
    } else {
        Decision { rested_at_ms, wait: Some(Duration::from_millis(next_slot_at.abs_diff(now))) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send_times(mut rested_at: i64, count: usize) -> Vec<i64> {
        let (mut now, mut times) = (0, Vec::new());
        while times.len() < count {
            let decision = schedule(rested_at, now);
            rested_at = decision.rested_at_ms;
            match decision.wait {
                Some(wait) => now += wait.as_millis() as i64,
                None => times.push(now),
            }
        }
        times
    }

    #[test]
    fn four_at_once_and_then_one_every_three_seconds() {
        assert_eq!(send_times(0, 7), [0, 0, 0, 0, 3000, 6000, 9000]);
    }

    #[test]
    fn a_clock_set_back_costs_one_interval() {
        assert_eq!(send_times(i64::MAX, 2), [3000, 6000]);
    }
}

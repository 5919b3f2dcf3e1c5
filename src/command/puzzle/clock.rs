//! The current time for unlocks and cooldowns, and countdowns to them.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{DateTime, TimeDelta, Utc};

use super::Date;
use crate::base::terminal::Spinner;
use crate::base::text::format_wait;
use crate::settings::{env_var, test_server};

#[derive(Clone, Copy)]
pub struct Clock {
    shift: TimeDelta,
}

impl Clock {
    /// `AOC_CLOCK_SHIFT` applies only with a test server, so the real site never gets an early
    /// request.
    pub fn new() -> Result<Self> {
        let shift = match env_var("AOC_CLOCK_SHIFT") {
            Some(seconds) if test_server()?.is_some() => {
                seconds.parse::<i32>().context("AOC_CLOCK_SHIFT must be a number of seconds")?
            }
            _ => 0,
        };
        Ok(Self { shift: TimeDelta::seconds(shift.into()) })
    }

    pub fn now(self) -> DateTime<Utc> {
        Utc::now() + self.shift
    }

    pub fn wait_for_unlock(self, date: Date) {
        // Wait an extra second, in case the local clock is slightly fast.
        let unlock = date.unlock() + TimeDelta::seconds(1);
        self.wait_until(unlock, &format!("{date} unlocks"), || false);
    }

    /// Shows a countdown, which ends early once `is_cancelled`. Sleeps in short steps, to stay
    /// correct if the computer is suspended.
    pub fn wait_until(self, moment: DateTime<Utc>, event: &str, is_cancelled: impl Fn() -> bool) {
        let left = || (moment - self.now()).to_std().ok();
        let countdown = |left: Duration| {
            format!("{event} in {}", format_wait(left.as_secs_f64().ceil() as i64))
        };
        let Some(initial) = left() else { return };
        let spinner = Spinner::countdown(countdown(initial));
        while let Some(left) = left()
            && !is_cancelled()
        {
            spinner.update(countdown(left));
            thread::sleep(left.min(Duration::from_millis(100)));
        }
    }
}

//! End-to-end tests of the real binaries against a loopback server. No network or token is needed.

mod attach;
mod build_cache;
mod cargo_config;
mod check;
mod checkout;
mod compatibility;
mod data_safety;
mod debugging;
mod downloads;
#[cfg(unix)]
mod entries;
mod examples;
mod faults;
mod groups;
mod import;
mod import_safety;
mod inputs;
mod manual;
mod new_and_read;
#[cfg(unix)]
mod opponent_safety;
mod opponents;
mod output;
mod portable_entries;
#[cfg(unix)]
mod profile;
mod projects;
mod race;
mod race_history;
mod random_edits;
mod released_projects;
mod retry_after;
mod revisions;
mod running;
mod secrets;
mod shrink;
mod stale_builds;
mod status_and_leaderboard;
mod submit;
mod support;
#[cfg(unix)]
mod terminal;
mod timed_answers;
mod tokens;
mod watch;
#[cfg(unix)]
mod watch_keys;
#[cfg(windows)]
mod windows;
mod wrong_answers;

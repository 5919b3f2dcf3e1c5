//! Drives the real binaries against a server on loopback. Nothing here needs a network or a token.

mod attach;
mod cargo_ways;
mod check;
mod checkout;
mod compatibility;
mod downloads;
#[cfg(unix)]
mod entries;
mod examples;
mod faults;
mod freshness;
mod groups;
mod inputs;
#[cfg(unix)]
mod keys;
mod manual;
mod morning;
mod moving_in;
mod moving_safely;
mod nothing_lost;
mod other_people;
mod output;
mod projects;
mod race;
mod random_edits;
mod released_projects;
mod remembered;
mod retry_after;
mod reuse;
mod revisions;
mod running;
#[cfg(unix)]
mod second_opinions;
mod secrets;
mod shrink;
mod standings;
mod submit;
mod support;
#[cfg(unix)]
mod terminal;
mod timed_answers;
mod tokens;
mod watch;
#[cfg(windows)]
mod windows;
mod wrong_answers;

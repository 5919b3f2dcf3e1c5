//! Drives the real binaries against a server on loopback. Nothing here needs a network or a token.

mod check;
mod checkout;
mod compatibility;
mod downloads;
mod examples;
mod faults;
mod inputs;
mod manual;
mod morning;
mod projects;
mod race;
mod running;
mod secrets;
mod standings;
mod submit;
mod support;
mod tokens;
mod watch;

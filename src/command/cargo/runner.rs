//! The program that `cargo run` starts an executable through, if cargo's settings name one.

use std::env;
use std::ffi::OsString;

use cargo_platform::{Cfg, Platform};
use toml_edit::Item;

use super::Cargo;
use super::config::{ConfigFile, entries_at, item_at};

/// The runner and its arguments. Mostly there is none, and then this is empty.
pub fn of_target(cargo: &Cargo) -> Vec<OsString> {
    let triple = triple(cargo).unwrap_or_default();
    let variable =
        format!("CARGO_TARGET_{}_RUNNER", triple.to_uppercase().replace(['-', '.'], "_"));
    if let Ok(line) = env::var(variable) {
        return line.split_whitespace().map(OsString::from).collect();
    }
    let mut by_condition = Vec::new();
    for file in cargo.users.config.files.iter().rev() {
        for (platform, settings) in entries_at(&file.document, &["target"]) {
            let Some(runner) = settings.get("runner") else { continue };
            if platform == triple {
                return words_of(runner, file);
            }
            if by_condition.is_empty() && holds_for(platform, &triple, cargo) {
                by_condition = words_of(runner, file);
            }
        }
    }
    by_condition
}

/// The target that cargo builds for.
fn triple(cargo: &Cargo) -> Option<String> {
    let configured = env::var("CARGO_BUILD_TARGET").ok().or_else(|| {
        let mut files = cargo.users.config.files.iter().rev();
        let target = files.find_map(|file| item_at(&file.document, &["build", "target"]))?;
        let first = target.get(0).unwrap_or(target);
        Some(first.as_str()?.to_owned())
    });
    if configured.as_ref().is_some_and(|triple| triple != "host-tuple") {
        return configured;
    }
    let mut lines = cargo.compiler.as_ref()?.lines();
    Some(lines.find_map(|line| line.strip_prefix("host: "))?.to_owned())
}

/// Whether a condition such as `cfg(unix)` holds for the target.
fn holds_for(condition: &str, triple: &str, cargo: &Cargo) -> bool {
    let Ok(condition @ Platform::Cfg(_)) = condition.parse() else { return false };
    let facts = cargo.context.ask_rustc(&["--print=cfg", "--target", triple]);
    let facts: Vec<Cfg> = facts.unwrap_or_default().lines().flat_map(str::parse).collect();
    condition.matches(triple, &facts)
}

fn words_of(runner: &Item, file: &ConfigFile) -> Vec<OsString> {
    let words: Vec<_> = match runner.as_array() {
        Some(list) => list.iter().filter_map(|word| word.as_str()).collect(),
        None => runner.as_str().unwrap_or_default().split_whitespace().collect(),
    };
    let mut command: Vec<_> = words.iter().map(OsString::from).collect();
    if words.first().is_some_and(|program| program.contains(['/', '\\'])) {
        command[0] = file.base.join(words[0]).into();
    }
    command
}

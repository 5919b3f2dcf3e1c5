//! Finds the `target.*.runner` that `cargo run` would start an executable with.

use std::env;
use std::ffi::OsString;

use cargo_platform::{Cfg, Platform};
use toml_edit::Item;

use super::Cargo;
use super::config::{ConfigFile, entries_at, item_at};

/// Returns the runner and its arguments, or an empty list if there is none.
pub fn for_target(cargo: &Cargo) -> Vec<OsString> {
    let triple = target_triple(cargo).unwrap_or_default();
    let variable =
        format!("CARGO_TARGET_{}_RUNNER", triple.to_uppercase().replace(['-', '.'], "_"));
    if let Ok(line) = env::var(variable) {
        return line.split_whitespace().map(OsString::from).collect();
    }
    // A runner for the exact triple takes precedence over one for a `cfg(…)`.
    let mut cfg_runner = Vec::new();
    for file in cargo.user.config.files.iter().rev() {
        for (platform, settings) in entries_at(&file.document, &["target"]) {
            let Some(runner) = settings.get("runner") else { continue };
            if platform == triple {
                return runner_command(runner, file);
            }
            if cfg_runner.is_empty() && cfg_matches(platform, &triple, cargo) {
                cfg_runner = runner_command(runner, file);
            }
        }
    }
    cfg_runner
}

fn target_triple(cargo: &Cargo) -> Option<String> {
    let configured = env::var("CARGO_BUILD_TARGET").ok().or_else(|| {
        let mut files = cargo.user.config.files.iter().rev();
        let target = files.find_map(|file| item_at(&file.document, &["build", "target"]))?;
        let first = target.get(0).unwrap_or(target);
        Some(first.as_str()?.to_owned())
    });
    if configured.as_ref().is_some_and(|triple| triple != "host-tuple") {
        return configured;
    }
    let mut lines = cargo.rustc_version.as_ref()?.lines();
    Some(lines.find_map(|line| line.strip_prefix("host: "))?.to_owned())
}

fn cfg_matches(condition: &str, triple: &str, cargo: &Cargo) -> bool {
    let Ok(condition @ Platform::Cfg(_)) = condition.parse() else { return false };
    let cfgs = cargo.context.rustc_output(&["--print=cfg", "--target", triple]);
    let cfgs: Vec<Cfg> = cfgs.unwrap_or_default().lines().flat_map(str::parse).collect();
    condition.matches(triple, &cfgs)
}

fn runner_command(runner: &Item, file: &ConfigFile) -> Vec<OsString> {
    let words: Vec<_> = match runner.as_array() {
        Some(list) => list.iter().filter_map(|word| word.as_str()).collect(),
        None => runner.as_str().unwrap_or_default().split_whitespace().collect(),
    };
    let mut command: Vec<_> = words.iter().map(OsString::from).collect();
    if words.first().is_some_and(|program| program.contains(['/', '\\'])) {
        command[0] = file.base_dir.join(words[0]).into();
    }
    command
}

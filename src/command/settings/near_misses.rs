//! Variables that look meant to hold the token, under a name that is not read.

use std::env;

use super::sources::{AOC_CLI_VARIABLE, VARIABLE};
use super::{Settings, from_environment};

/// A longer name could have a token pasted into it.
const LONGEST_NAME: usize = 32;

impl Settings {
    /// The name and place of each variable that may be meant for `wanted`. No value is given out.
    pub(super) fn near_misses(&self, wanted: &str) -> Vec<String> {
        let mut misses = Vec::new();
        for (name, _) in env::vars_os() {
            let name = name.to_string_lossy();
            if is_near_miss(&name, wanted) && from_environment(&name).is_some() {
                misses.push(format!("{name} in the environment"));
            }
        }
        for name in self.dotenv.names() {
            // In the environment these short names belong to other programs.
            if is_near_miss(name, wanted) || matches!(name, "SESSION" | "TOKEN" | "COOKIE") {
                misses.push(format!("{name} in .env"));
            }
        }
        misses.sort();
        misses.dedup();
        misses
    }
}

fn is_near_miss(name: &str, wanted: &str) -> bool {
    let is_read = [wanted, VARIABLE, AOC_CLI_VARIABLE].contains(&name);
    !is_read && suggests_a_token(name)
}

fn suggests_a_token(name: &str) -> bool {
    let name = name.to_uppercase();
    let is_about_the_site = name.starts_with("AOC") || name.starts_with("ADVENT");
    let is_about_a_token = ["SESSION", "TOKEN", "COOKIE"].iter().any(|word| name.contains(word));
    let is_common = matches!(name.as_str(), "SESSION_COOKIE" | "SESSION_TOKEN");
    is_common || (is_about_the_site && is_about_a_token && name.len() <= LONGEST_NAME)
}

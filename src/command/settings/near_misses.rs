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
            if is_near_miss(name, wanted) || is_bare_name(name) {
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

/// In the environment these names belong to other programs, but in `.env` they do not.
fn is_bare_name(name: &str) -> bool {
    matches!(name.to_uppercase().as_str(), "SESSION" | "SESSIONID" | "TOKEN" | "COOKIE")
}

fn suggests_a_token(name: &str) -> bool {
    let name = name.to_uppercase();
    let is_about_the_site = name.starts_with("AOC") || name.starts_with("ADVENT");
    let is_about_a_token = ["SESSION", "TOKEN", "COOKIE"].iter().any(|word| name.contains(word));
    let is_common =
        matches!(name.as_str(), "SESSION_COOKIE" | "SESSION_TOKEN" | "SESSION_ID" | "SESSION_KEY");
    is_common || (is_about_the_site && is_about_a_token && name.len() <= LONGEST_NAME)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_near_miss_if_it_suggests_the_sites_token_and_is_not_read() {
        for name in ["SESSION_ID", "session_key", "AOC_TOKEN", "ADVENT_COOKIE"] {
            assert!(is_near_miss(name, VARIABLE), "{name}");
        }
        for name in [VARIABLE, "XDG_SESSION_ID", "GITHUB_TOKEN", "AOC_YEAR"] {
            assert!(!is_near_miss(name, VARIABLE), "{name}");
        }
    }
}

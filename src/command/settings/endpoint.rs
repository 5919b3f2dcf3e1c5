//! Chooses the base URL for requests: the real site, or a test server on loopback.

use std::net::IpAddr;

use anyhow::{Context, Result};
use reqwest::Url;

use crate::settings::env_var;

pub const SITE_URL: &str = "https://adventofcode.com";

/// Returns `AOC_BASE_URL`. It is never read from `.env`, which a cloned project could supply.
pub fn test_server() -> Result<Option<String>> {
    let Some(url) = env_var("AOC_BASE_URL") else { return Ok(None) };
    let server = loopback_url(&url)
        .context("AOC_BASE_URL must be a loopback address, such as http://127.0.0.1:8080")?;
    Ok(Some(server))
}

/// Returns the URL without a trailing slash, if it is HTTP(S) on loopback and has no user name.
fn loopback_url(url: &str) -> Option<String> {
    let url = Url::parse(url.trim()).ok()?;
    let host = url.host_str()?.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let is_plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty();
    if !is_local || !is_plain {
        return None;
    }
    Some(url.as_str().trim_end_matches('/').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_hosts_pass() {
        for url in ["http://127.0.0.1:80/", "https://localhost:1", "http://[::1]:9"] {
            assert!(loopback_url(url).is_some(), "{url}");
        }
        for url in [
            "http://localhost.invalid",
            "http://127.0.0.1@host.invalid",
            "http://127.0.0.1.invalid",
            "ftp://localhost",
            "localhost",
        ] {
            assert_eq!(loopback_url(url), None, "{url}");
        }
    }
}
